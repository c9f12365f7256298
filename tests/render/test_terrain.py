"""The land and the camera as a client sees them."""
import re
from dataclasses import dataclass

import numpy as np
import pytest

from support.product import SOURCE

SIZE, PEAK = 200, 180
FULL_HEIGHT = {"/height/override": 1}
ISLAND = {"/terrain/shape": "island", **FULL_HEIGHT}


@dataclass
class Chunk:
    sea_level: float
    vertices: np.ndarray
    triangles: np.ndarray
    cover: np.ndarray
    biomes: dict  # number: (name, four colours)
    kinds: list
    plants: np.ndarray

    def height_at(self, x, z):
        a, b, c = self.vertices[self.triangles].transpose(1, 0, 2)

        def area(p, q):
            return (p[:, 0] - x) * (q[:, 2] - z) - (p[:, 2] - z) * (q[:, 0] - x)

        weights = np.stack([area(b, c), area(c, a), area(a, b)], 1)
        under = weights.min(1).argmax()
        return weights[under] @ self.vertices[self.triangles[under], 1] / weights[under].sum()


def assemble(log, column, row):
    """Does what the manual tells a client to do, and insists that the counts are met."""
    def bodies(name):
        return [args[3:] for args in log.at("/mesh/" + name).args if args[1:3] == [column, row]]

    def gather(name, count, width, head=1):
        items = np.full((count, width), np.nan)
        for body in bodies(name):
            part = np.reshape(body[head:], (-1, width))
            items[body[0]:body[0] + len(part)] = part
        assert np.isfinite(items).all(), f"/mesh/{name} has holes"
        return items

    vertices, triangles, plants, biome_count, sea_level = bodies("chunk")[0]
    biomes = {body[0]: (body[1], np.reshape(body[2:], (4, 3))) for body in bodies("biome")}
    kinds = {body[0] + i: body[1] for body in bodies("plants") for i in range(len(body[3:]) // 5)}
    chunk = Chunk(sea_level, gather("vertices", vertices, 3), gather("triangles", triangles, 3).astype(int),
                  gather("cover", vertices, 1).astype(int).ravel(), biomes, [kinds[i] for i in range(plants)],
                  gather("plants", plants, 5, head=3))
    assert len(biomes) == biome_count and set(biomes) == {*chunk.cover, *chunk.plants[:, 4]}
    return chunk


def ask(product, questions, settings=None, **setup):
    return product.render(seconds=0.5, script=[f"0.2 {question}" for question in questions], only="/mesh,/terrain,/fail",
                          settings={"/mesh/view": 1, **(settings or {})}, **setup).log


def chunk_of(product, column, row, **setup):
    return assemble(ask(product, [f"/mesh/get ii {column} {row}"], **setup), column, row)


def place(position):
    """x and z in chunks."""
    return np.array([position[0] + position[2], position[1] + position[3]])


def last_position(product, script=None, seconds=0.5, **setup):
    return product.render(seconds=seconds, script=script, only="/terrain/position", **setup).log.at(
        "/terrain/position")[-1].args


def test_plants_and_points_lie_on_the_triangles(product):
    places = np.random.default_rng(1).random((8, 2))
    log = ask(product, ["/mesh/get ii 1 4000000", *(f"/mesh/get_point iiff 1 4000000 {x} {z}" for x, z in places)])
    chunk, points = assemble(log, 1, 4000000), log.at("/mesh/point").args
    assert len(points) == 8 and len(chunk.plants) > 20 and chunk.sea_level == 0
    for x, y, z in [*chunk.plants[:, :3], *(point[3:6] for point in points)]:
        assert y == pytest.approx(chunk.height_at(x, z), abs=1e-5)


def test_the_ground_is_given_in_metres_from_the_camera(product):
    log = ask(product, ["/terrain/get_ground ff 0 0", "/terrain/get_ground ff -30 410", "/mesh/get ii -1 -1"],
              settings={**ISLAND, "/height/manual": 0.5})
    below, far = log.at("/terrain/ground").args
    camera = log.at("/terrain/position")[-1].args
    assert below[1] == pytest.approx(-1.7, abs=1e-3)
    x, z = place(camera) + np.array([-30, 410]) / SIZE + 1
    altitude = assemble(log, -1, -1).height_at(x, z) * PEAK * 0.5
    assert far[:4] == pytest.approx([-30, altitude - camera[4], 410, altitude], abs=1e-2)


def test_grids_share_borders_and_pass_through_the_mesh(product):
    log = ask(product, ["/mesh/get_grid ii 1 2", "/mesh/get_grid iii 2 2 129", "/mesh/get ii 2 2"])
    coarse, fine = (np.array([args[5:] for args in log.at("/mesh/grid").args if args[1] == column]) for column in (1, 2))
    assert coarse.shape == (33, 33) and fine.shape == (129, 129)
    assert np.array_equal(coarse[:, -1], fine[::4, 0])
    x, y, z = assemble(log, 2, 2).vertices.T
    assert np.abs(fine[np.rint(z * 128).astype(int), np.rint(x * 128).astype(int)] - y).max() < 0.015


@pytest.mark.parametrize("heading", [0, 90, 215])
def test_the_profile_is_the_mesh_from_left_to_right(product, heading):
    settings = {**FULL_HEIGHT, "/height/manual": 0.5, "/terrain/speed": 0, "/camera/heading": heading,
                "/terrain/points": 4096}
    log = product.render(seconds=0.5, only="/terrain", settings=settings).log
    angle = np.radians(heading)
    ahead, right = np.array([np.sin(angle), np.cos(angle)]), np.array([np.cos(angle), -np.sin(angle)])
    line = place(log.at("/terrain/position")[-1].args) + ahead + np.linspace(-2, 2, 32)[:, None] * right
    questions = [f"/mesh/get_point iiff {x // 1:.0f} {z // 1:.0f} {x % 1} {z % 1}" for x, z in line]
    mesh = np.array(ask(product, questions, settings=settings).at("/mesh/point").column(4))
    error = np.abs(log.at("/terrain/profile")[-1].args - 0.5 * mesh)
    assert np.ptp(mesh) > 0.2 and error.max() < 0.01 and np.median(error) < 0.001


def test_the_flight_keeps_its_speed_and_can_follow_the_bends(product):
    log = product.render(seconds=20, only="/terrain/position",
                         settings={"/terrain/speed": 60, "/camera/follow": 1, "/camera/heading": 10}).log
    positions = log.at("/terrain/position")[::30]
    steps = np.diff([place(position.args) for position in positions], axis=0) * SIZE
    assert np.hypot(*steps.T) / np.diff([position.time for position in positions]) == pytest.approx(60, rel=0.02)
    headings = np.array([position.args[5] for position in positions]) - 10
    assert np.ptp(headings) > 10
    assert (headings[1:] + headings[:-1]) / 2 == pytest.approx(np.degrees(np.arctan2(*steps.T)), abs=0.5)


def test_size_and_peak_move_no_chunk_and_no_camera(product):
    log = product.render(seconds=3, only="/terrain/position,/mesh/chunk", settings={"/terrain/speed": 100, "/mesh/view": 1},
                         script=["1 /terrain/speed f 0", "1.2 /glide sff /terrain/size 17 1", "1.2 /terrain/peak f 900",
                                 "2.5 /mesh/get ii 0 0"]).log
    assert len({tuple(args[:4]) for args in log.at("/terrain/position", 1.1).args}) == 1
    assert len(set(log.at("/mesh/chunk").column(0))) == 1


def test_a_client_walks_and_turns_the_listener(product):
    start = last_position(product, settings=ISLAND)
    end = last_position(product, ["0.1 /camera/turn f -270", "0.1 /camera/walk ff 10 30", "0.1 /camera/walk ff -50 0"],
                        settings=ISLAND)
    assert (place(end) - place(start)) * SIZE == pytest.approx([30, 40], abs=1e-2) and end[5] == 90
    assert "island" in ask(product, ["/camera/walk ff 1 1"]).at("/fail")[0].args[1]


@pytest.mark.parametrize("shape", ["flight", "island"])
def test_the_camera_goes_on_from_a_saved_state(product, shape):
    script = ["1 /height/manual f 0.4", "1 /camera/x f 0.2", "5 /state/save s here"]
    unbroken = last_position(product, script, 10, settings={**FULL_HEIGHT, "/terrain/shape": shape})
    assert last_position(product, ["1 /state/load s here"], 6, seed=2) == pytest.approx(unbroken, abs=1e-4)


def test_the_island_has_a_coast_and_nothing_grows_in_the_sea(product):
    chunk = chunk_of(product, -1, -2, settings=ISLAND)
    assert chunk.sea_level == pytest.approx(0.1)
    assert 0.1 < np.mean(chunk.vertices[:, 1] < chunk.sea_level) < 0.9
    assert len(chunk.plants) > 10 and chunk.plants[:, 1].min() > chunk.sea_level - 0.005


def test_the_manuals_biomes_reach_the_client(product):
    config = next(block for block in re.findall(r"```ini\n(.*?)```", (SOURCE / "docs/terrain.md").read_text(), re.S)
                  if "[biome" in block)
    chunk = chunk_of(product, 0, 0, config=config, settings={"/terrain/biome_scale": 0.2})
    colours = dict(chunk.biomes.values())
    assert colours["dunes"] * 255 == pytest.approx(
        np.array([[0xE0, 0xB8, 0x78], [0xD4, 0xA5, 0x60], [0xA8, 0x68, 0x3C], [0x6F, 0x8F, 0x4A]]))
    assert np.array_equal(colours["oasis"][0], colours["oasis"][1])
    grown = {(chunk.biomes[plant[4]][0], kind) for plant, kind in zip(chunk.plants, chunk.kinds)} - {("mesa", "rock")}
    assert grown == {("dunes", "cactus"), ("dunes", "rock"), ("dunes", "grass"), ("oasis", "palm"), ("oasis", "bush")}


def test_a_mistake_in_the_flora_is_located(product):
    config = product.text_file("[biome wood]\nflora = pine 3, triffid\n", ".conf")
    done = product.run(*product.daemon_words(config), "--check")
    assert done.returncode == 1 and f"{config}:2" in done.stderr and "triffid" in done.stderr and "birch" in done.stderr


def figures(product, seed, settings, column, row):
    log = ask(product, [f"/mesh/get ii {column} {row}"], seed=seed, settings={**FULL_HEIGHT, **settings})
    chunk, camera = assemble(log, column, row), log.at("/terrain/position")[-1].args
    return {"camera": [*place(camera), camera[4] / PEAK], "heights": [*np.percentile(chunk.vertices[:, 1], [0, 50, 100])],
            "last vertex": [*chunk.vertices[-1]], "first plant": [*chunk.plants[0, :4]],
            "counts": [len(chunk.triangles), len(chunk.plants), chunk.kinds.count("conifer")],
            "cover": [*np.bincount(chunk.cover, minlength=8)]}


# What these seeds mean. Shows depend on it: if this fails, mend the code and not the figures.
WORLDS = [
    ((1, {}, 1, 0),
     {"camera": [0.0809, 0.0187, 0.1167], "heights": [0.2433, 0.4917, 0.7188],
      "last vertex": [0.6131, 0.4919, 0.7737], "first plant": [0.2636, 0.3792, 0.0066, 15.4449],
      "counts": [942, 104, 44], "cover": [290, 0, 0, 105, 0, 50, 48, 19]}),
    ((16777215, {"/terrain/scatter": "random", "/terrain/mix": 0.7, "/terrain/octaves": 7}, -4000000, 4000000),
     {"camera": [0.2942, 0.0179, 0.1583], "heights": [0.1985, 0.3935, 0.7046],
      "last vertex": [0.5778, 0.5364, 0.3457], "first plant": [0.5999, 0.534, 0.1761, 16.2414],
      "counts": [942, 202, 134], "cover": [165, 0, 18, 98, 0, 45, 186, 0]}),
    ((3, {"/terrain/shape": "island"}, -1, -1),
     {"camera": [0.125, -2.25, 0.2208], "heights": [0.1568, 0.3636, 0.882],
      "last vertex": [0.4148, 0.2483, 0.0549], "first plant": [0.3249, 0.2423, 0.0395, 14.8129],
      "counts": [942, 268, 174], "cover": [68, 0, 0, 54, 14, 117, 244, 15]}),
    ((77, {"/terrain/shape": "island", "/seed/biomes": 5}, 0, -3),
     {"camera": [0.125, -2.25, 0.2415], "heights": [0.0234, 0.0669, 0.2979],
      "last vertex": [0.4564, 0.1143, 0.8654], "first plant": [0.1237, 0.2179, 0.5368, 16.4874],
      "counts": [942, 43, 18], "cover": [0, 390, 10, 0, 0, 66, 46, 0]}),
]


@pytest.mark.parametrize("world, wanted", WORLDS)
def test_a_seed_keeps_its_meaning(product, world, wanted):
    for name, found in figures(product, *world).items():
        assert found == pytest.approx(wanted[name], abs=2 if name in ("counts", "cover") else 1e-3), name
