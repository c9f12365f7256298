"""Spawning beside a search that tests every sphere, and the cost of layers, colours and spawns."""
from rows import Figure, Ratio
from support.product import BUILD


def measure(product):
    done = product.run(BUILD / "tests/bench/world")
    assert done.returncode == 0, done.stderr
    for name, *figures in map(str.split, done.stdout.splitlines()):
        if name == "spawn":
            alive, ours, theirs = map(float, figures)
            yield Ratio(f"A moving spawn among {alive:,.0f} alive, box 5 % full", "testing every sphere", "µs",
                        ours, theirs, 0.25, 0.1)
        elif name == "flood":
            yield Figure("The longest hop in a flood of bursts", f"{float(figures[0]):.2f} ms")
        else:
            yield Figure("Day, layers, palette and spawns of the default world", f"{float(figures[0]):.3f} ms a second")
