"""When and where spheres are spawned, as a client is sent them. That they never touch is in property/spawns.c."""
import numpy as np
import pytest

from support import music

FIXED = {"/clock/source": "fixed", "/clock/bpm": 120}
BOX = {"box_width": 20, "box_height": 8, "box_depth": 12, "box_x": 5, "box_y": 1, "box_z": 30}
LOW, HIGH = np.array([-5, -3, 24]), np.array([15, 5, 36])
SMALL = {"radius_min": 0.1, "radius_max": 0.1, "gap": 0}
PLACE, RADIUS, VELOCITY, SECONDS, COLOUR = slice(1, 4), 4, slice(5, 8), 8, slice(9, 12)
EVENTS = "/spawn/new,/spawn/end,/spawn/hit,/beat/tick,/fail"


def render(product, spawn, others=(), only=EVENTS, **options):
    settings = {"/bird/activity": 0, **dict(others), **{f"/spawn/{key}": value for key, value in spawn.items()}}
    return product.render(only=only, settings=settings, **options).log


def spheres(log):
    return np.array(log.at("/spawn/new").args)


def one_by_one(product, count=400, **spawn):
    """Each sphere is gone before the next is born."""
    script = [f"{i / 50} /spawn/burst i 1" for i in range(count)]
    found = spheres(render(product, {**BOX, **SMALL, "lifetime": 0.01, **spawn}, seconds=count / 50 + 1, script=script))
    assert len(found) == count and np.all((found[:, PLACE] >= LOW) & (found[:, PLACE] <= HIGH))
    return found[:, PLACE]


@pytest.mark.parametrize("trigger, every, stride", [("beat", 1, 1), ("beat", 3, 3), ("bar", 1, 4), ("bar", 2, 8)])
def test_spheres_are_born_on_their_beats(product, trigger, every, stride):
    log = render(product, {"trigger": trigger, "every": every, "count": 2, "lifetime": 0.7}, FIXED, seconds=9.9)
    assert log.at("/spawn/new").times == list(np.repeat(log.at("/beat/tick").times[::stride], 2))
    ends = {end.args[0]: end.time for end in log.at("/spawn/end")}
    for new in log.at("/spawn/new", end=9):
        assert ends[new.args[0]] == pytest.approx(new.time + 0.7, abs=1e-4) == new.time + new.args[SECONDS]


@pytest.mark.parametrize("trigger, every", [("onset", 1), ("kick", 2), ("snare", 1), ("hat", 3)])
def test_spheres_follow_what_is_heard(product, trigger, every):
    log = render(product, {"trigger": trigger, "every": every}, only=f"/spawn/new,/audio/{trigger}",
                 music=music.groove(120, 5)[0], seconds=5.5)
    heard = np.array(log.at(f"/audio/{trigger}").times)[::every]
    assert len(heard) >= 3 and log.at("/spawn/new").times == pytest.approx(heard + 0.05, abs=0.011)


def test_size_and_count_follow_the_music(product):
    spawn = {"count": 8, "follow": "level", "follow_size": 1, "follow_count": 1, "lifetime": 0.2}
    sound = np.concatenate([music.silence(2), music.tone(200, 3, 0.5), music.tone(200, 3, 0.1)])
    log = render(product, spawn, {**FIXED, "/audio/auto_gain": 0}, music=sound)
    loud, soft = (log.at("/spawn/new", start, start + 2) for start in (2.9, 5.9))
    assert not log.at("/spawn/new", 0, 2) and len(loud) > 2 * len(soft) > 0
    assert min(loud.column(RADIUS)) > max(soft.column(RADIUS)) + 0.2


def test_the_whole_box_is_used_evenly(product):
    places = one_by_one(product, recent=0)
    for axis in range(3):
        assert np.histogram(places[:, axis], 4, (LOW[axis], HIGH[axis]))[0].min() > 70


def test_edges(product):
    places = one_by_one(product, distribution="edges")
    on_side = np.concatenate([places[:, :2] == LOW[:2], places[:, :2] == HIGH[:2]], axis=1)
    assert on_side.any(axis=1).all() and on_side.sum(axis=0).min() > 30


def test_one_height_is_kept_all_life(product):
    found = spheres(render(product, {**BOX, **SMALL, "distribution": "height", "height": 0.25}, seconds=0.1,
                           script=["0 /spawn/burst i 30"]))
    assert len(found) == 30 and np.all(found[:, 2] == -1) and not found[:, 6].any() and found[:, 5].all()


def test_a_grid_uses_all_its_points_and_no_others(product):
    places = one_by_one(product, distribution="grid", grid_step=6)
    assert set(map(tuple, places)) == {(x, y, z) for x in (-4, 2, 8, 14) for y in (-2, 4) for z in (24, 30, 36)}


def test_near_walks_in_short_steps(product):
    places = one_by_one(product, distribution="near", near_reach=1.5, recent=0)
    steps = np.linalg.norm(np.diff(places, axis=0), axis=1)
    assert 0.2 <= steps.min() and 1.5 < steps.max() <= 1.71 and np.ptp(places, axis=0).min() > 4


def test_recent_places_are_avoided_while_there_is_room(product):
    def closest(places):
        return min(np.linalg.norm(places[age:] - places[:-age], axis=1).min() for age in range(1, 7))

    assert closest(one_by_one(product, recent=6, recent_distance=4)) >= 4
    assert closest(one_by_one(product, recent=0, recent_distance=4)) < 2
    one_by_one(product, 50, recent=6, recent_distance=100)


def test_a_long_path_is_slowed_before_its_life_is_cut(product):
    def burst(speed_min):
        spawn = {**BOX, **SMALL, "lifetime": 10, "speed_min": speed_min, "speed_max": 30}
        found = spheres(render(product, spawn, seconds=0.1, script=["0 /spawn/burst i 50"]))
        ends = found[:, PLACE] + found[:, VELOCITY] * found[:, SECONDS, None]
        assert len(found) == 50 and np.all((ends >= LOW) & (ends <= HIGH))
        return np.linalg.norm(found[:, VELOCITY], axis=1), found[:, SECONDS]

    assert burst(0)[1] == pytest.approx(10, abs=1e-3)
    speeds, lives = burst(5)
    assert speeds == pytest.approx(5, abs=1e-3) and lives.max() < 5


@pytest.mark.parametrize("box_z, overrun_s", [(35, 0), (60, 0), (25, 0.25), (-25, 0.25)])
def test_approaching_spheres_reach_the_listener_s_plane_on_a_beat(product, box_z, overrun_s):
    spawn = {"motion": "approach", "approach_beats": 3, "box_z": box_z}
    script = ["1.21 /spawn/burst i 2", "2.4 /spawn/burst i 2"]
    log = render(product, spawn, FIXED, seconds=7, script=script)
    beats, born = np.array(log.at("/beat/tick").times), log.at("/spawn/new", end=5)
    assert len(born) == 4 + np.sum(beats < 5)
    for new in born:
        flight = -new.args[3] / new.args[7]
        assert new.time + flight == pytest.approx(beats[np.abs(beats - new.time).argmin() + 3], abs=1e-4)
        assert new.args[SECONDS] == pytest.approx(flight * (1 + overrun_s / 1.5), abs=1e-4)


def test_a_client_removes_one_sphere_or_all(product):
    script = ["0 /spawn/burst i 3", "1 /spawn/remove i 2", "1.5 /spawn/remove i 2", "2 /spawn/clear"]
    log = render(product, {}, seconds=5, script=script)
    second, (hit,) = log.at("/spawn/new")[1], log.at("/spawn/hit")
    place = np.add(second.args[PLACE], np.multiply(second.args[VELOCITY], hit.time - second.time))
    assert hit.args == pytest.approx([2, *place], abs=1e-4)
    assert log.at("/spawn/end").column() == [2, 1, 3]
    assert log.at("/spawn/end").times == pytest.approx([1, 2, 2], abs=0.015)
    assert [fail.args[0] for fail in log.at("/fail")] == ["/spawn/remove"]


def test_the_slots_show_the_newest_sixteen(product):
    log = render(product, {"count": 5, "lifetime": 2.2}, FIXED, only="/spawn", seconds=6, script=["3 /spawn/count i 0"])
    lists = [log.at(f"/spawn/slot/{name}") for name in "id x y z radius life red green blue".split()]
    counts = set()
    for frame in zip(*lists):
        time = frame[0].time
        living = [new for new in log.at("/spawn/new", end=time + 1e-7) if time < new.time + new.args[SECONDS] - 1e-6]
        wanted = np.zeros((16, 9))
        for new in living[-16:]:
            args, age = np.array(new.args), time - new.time
            wanted[(new.args[0] - 1) % 16] = [args[0], *(args[PLACE] + args[VELOCITY] * age), args[RADIUS],
                                              1 - age / args[SECONDS], *args[COLOUR]]
        assert np.abs(np.transpose([message.args for message in frame]) - wanted).max() < 1e-4
        counts.add(len(living))
    assert counts >= {0, 10, 25}


def test_a_loaded_state_brings_back_its_spheres_where_they_were(product):
    options = ("--state-dir", product.folder)
    setup = {"only": EVENTS, "settings": {**FIXED, "/spawn/count": 2, "/spawn/distribution": "near"}}
    whole = product.render(*options, seconds=8, script=["2.99 /state/save s half"], **setup).log
    resumed = product.render(*options, seconds=9, script=["3.99 /state/load s half"], seed=5, **setup).log
    living, ids = {}, set()
    for message in resumed:
        if message.address == "/spawn/new":
            assert living.setdefault(message.args[0], message) is message
        elif message.address == "/spawn/end":
            del living[message.args[0]]
    saved = {new.args[0]: new for new in whole.at("/spawn/new")}
    for new in resumed.at("/spawn/new", 3.98, 4.4):
        old = saved[new.args[0]]
        age = new.time - 1 - old.time
        assert new.args[PLACE] == pytest.approx(np.add(old.args[PLACE], np.multiply(old.args[VELOCITY], age)), abs=1e-4)
        assert new.args[SECONDS] == pytest.approx(old.args[SECONDS] - age, abs=1e-4)
        ids.add(new.args[0])
    assert ids == set(whole.at("/spawn/new", 0, 3.4).column()) != set()
    assert resumed.at("/spawn/new", 4.4).args == whole.at("/spawn/new", 3.4).args


# What these seeds mean: the twentieth sphere of a burst. No release may change the figures.
@pytest.mark.parametrize("seed, spawn, wanted", [
    (1, {},
     [4.743, 10.714, 40.457, 0.798, -1.125, -2.171, 0.318, 4.0, 1.0, 0.441, 0.52]),
    (2, {"distribution": "edges"},
     [-3.297, -5.0, 23.219, 0.649, 1.046, 0.15, 1.461, 4.0, 0.743, 0.651, 0.927]),
    (3, {"distribution": "grid"},
     [-12.0, 7.0, 5.0, 1.284, 0.531, 0.851, 1.333, 4.0, 0.904, 0.761, 0.004]),
    (77, {"distribution": "near"},
     [4.045, -0.884, 21.294, 0.748, 1.982, 1.457, 0.749, 4.0, 0.983, 0.731, 0.473]),
    (16777215, {"motion": "approach"},
     [16.345, 1.13, 70.0, 1.037, 0.0, 0.0, -35.0, 2.0, 0.601, 0.511, 1.0]),
])
def test_a_seed_keeps_its_spheres(product, seed, spawn, wanted):
    found = spheres(render(product, spawn, seconds=0.1, script=["0 /spawn/burst i 20"], seed=seed))
    assert found[19, 1:] == pytest.approx(wanted, abs=0.015)
