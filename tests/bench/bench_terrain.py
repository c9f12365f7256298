"""Perlin noise beside stb_perlin, a whole chunk beside qhull alone, and the camera's share of a hop."""
from itertools import zip_longest
from statistics import median

from rows import Figure, Ratio, middle_turn
from support.product import BUILD


def measure(product):
    done = product.run(BUILD / "tests/bench/terrain")
    assert done.returncode == 0, done.stderr
    rounds = {"stb_perlin": []}
    for name, value in map(str.split, done.stdout.splitlines()):
        rounds.setdefault(name, []).append(float(value))
    ns = {name: median(values) for name, values in rounds.items() if values}
    yield Ratio("Four-octave Perlin noise", "stb_perlin", "ns a sample", *middle_turn(zip_longest(rounds["perlin"], rounds["stb_perlin"])), 0.2, 0.15)
    yield Figure("Four-octave Perlin noise without AVX2", f"{ns['perlin_portable']:.1f} ns a sample")
    yield Ratio("A whole chunk of 1,000 points, with biomes, plants and messages", "qhull's triangulation alone", "ms",
                *(time_ns / 1e6 for time_ns in middle_turn(zip(rounds["chunk"], rounds["qhull"]))), 1.3, 1.1)
    yield Figure("The camera and its streams", f"{ns['camera_second'] / 1e6:.3f} ms for a second of flight")
    yield Figure("The camera while a parameter glides", f"{ns['camera_refresh'] / 1e3:.2f} us more for each hop")
