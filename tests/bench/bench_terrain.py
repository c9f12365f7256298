"""Perlin noise beside stb_perlin, a whole chunk beside qhull alone, and the camera's share of a hop."""
from rows import Figure, Ratio
from support.product import BUILD


def measure(product):
    done = product.run(BUILD / "tests/bench/terrain")
    assert done.returncode == 0, done.stderr
    ns = {name: float(value) for name, value in map(str.split, done.stdout.splitlines())}
    yield Ratio("Four-octave Perlin noise", "stb_perlin", "ns a sample", ns["perlin"], ns.get("stb_perlin"), 0.2, 0.15)
    yield Figure("Four-octave Perlin noise without AVX2", f"{ns['perlin_portable']:.1f} ns a sample")
    yield Ratio("A whole chunk of 1,000 points, with biomes, plants and messages", "qhull's triangulation alone", "ms",
                ns["chunk"] / 1e6, ns["qhull"] / 1e6, 1.3, 1.1)
    yield Figure("The camera and its streams", f"{ns['camera_second'] / 1e6:.3f} ms for a second of flight")
    yield Figure("The camera while a parameter glides", f"{ns['camera_refresh'] / 1e3:.2f} us more for each hop")
