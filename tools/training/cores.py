"""Work on all cores, by forking, since what it needs is large or cannot be pickled."""
import multiprocessing
from typing import Any, Callable, Sequence, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

inherited: dict[str, Any] = {}


def work_on(index: int) -> Any:
    return inherited["work"](inherited["items"][index])


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item], what: str) -> list[Result]:
    inherited.update(work=work, items=items)
    results = []
    with multiprocessing.get_context("fork").Pool() as pool:
        for result in pool.imap(work_on, range(len(items))):
            results.append(result)
            if len(results) % 200 == 0:
                print(f"{what}: {len(results)} of {len(items)}", flush=True)
    return results
