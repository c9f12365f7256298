"""Gives the film its name once it is whole, at the cost of no other file."""
import contextlib
import itertools
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from . import stopping
from .progress import Progress


def move_aside(path: Path) -> Path:
    """Renames NAME.mp4 to NAME.old1.mp4, or the first such name that is free."""
    names = (path.with_name(f"{path.stem}.old{number}{path.suffix}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


@contextlib.contextmanager
def writing(film: Path, progress: Progress) -> Iterator[Path]:
    """Gives a path to write to. That file becomes the film if the block ends well, and is removed if not."""
    target = Path(os.path.realpath(film))
    partial = target.with_name(f".terrasong-film-{secrets.token_hex(8)}{film.suffix}")
    try:
        yield partial
        with stopping.put_off():
            if target.exists() and target.stat().st_size > 0:
                progress.say(f"the earlier {target.name} is now {move_aside(target).name}")
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
