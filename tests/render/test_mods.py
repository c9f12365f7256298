"""Mods and controls, and the recipes of docs/wiring.md."""
import re

import numpy as np
import pytest

from support import music
from support.product import SOURCE
from support.table_rows import table_rows

FIXED = {"/clock/source": "fixed", "/clock/bpm": 120, "/bird/activity": 0}


def mod(name="m", source="sine", to="/camera/roll", **keys):
    return f"[mod {name}]\nfrom = {source}\nto = {to}\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


def track(log, address, index=0, start=0, end=float("inf")):
    stream = log.at(address, start, end)
    return np.array(stream.times), np.array(stream.column(index))


def output(product, config, seconds=8, name="m", **setup):
    setup.setdefault("settings", FIXED)
    return track(product.render(config=config, seconds=seconds, only="/mod", **setup).log, f"/mod/{name}/output")


def recipe(title):
    return re.search(rf"### {title}\n.*?```ini\n(.*?)```", (SOURCE / "docs/wiring.md").read_text(), re.S)[1]


@pytest.mark.parametrize("wave, shape", [("sine", lambda x: np.sin(2 * np.pi * x)), ("saw", lambda x: 2 * x - 1),
                                         ("triangle", lambda x: np.interp(x, [0, 0.25, 0.75, 1], [0, 1, -1, 0])),
                                         ("square", lambda x: np.where(x < 0.5, 1, -1))])
def test_an_oscillator_is_locked_to_the_bar_through_a_change_of_tempo(product, wave, shape):
    log = product.render(config=mod(source=wave, depth=10), seconds=14, settings=FIXED, script=["3.3 /clock/bpm f 87"], only="/mod,/bar").log
    phases, values = (track(log, address, start=6)[1] for address in ("/bar/phase", "/mod/m/output"))
    away_from_edges = np.abs((phases + 0.25) % 0.5 - 0.25) > 0.01
    assert np.abs(values - 10 * shape(phases))[away_from_edges].max() < 0.2


def test_an_oscillator_goes_on_without_beats_and_never_jumps_when_they_come(product):
    _, values = output(product, mod(beats=8), seconds=12, settings={}, script=["5.3 /clock/source s fixed"])
    assert np.ptp(values[:280]) > 1.99 and np.abs(np.diff(values)).max() < 0.08


def test_seconds_and_phase(product):
    times, values = output(product, mod(seconds=3, phase=0.25))
    assert np.abs(values - np.cos(2 * np.pi * times / 3)).max() < 0.02


def test_random_ones_follow_the_seed_and_the_name(product):
    config = mod(source="random", beats=1) + mod("other", "random", beats=1) + mod("w", "wander", beats=1)
    first, again, reseeded = (output(product, config, seed=seed)[1] for seed in (1, 1, 2))
    assert list(first) == list(again) != list(reseeded) and 16 <= len(set(first)) <= 18
    assert list(output(product, config, name="other")[1]) != list(first)
    wander = output(product, config, name="w")[1]
    assert np.ptp(wander) > 0.8 and np.abs(np.diff(wander)).max() < 0.15


@pytest.mark.parametrize("keys, expected", [({}, 0.25), ({"curve": 2}, 0.0625), ({"points": "0 0, 0.5 -1, 1 0"}, -0.5),
                                            ({"from_min": 0.2, "from_max": 0.3}, 0.5), ({"from_min": 1, "from_max": 0}, 0.75),
                                            ({"enabled": "off"}, 0)])
def test_shaping(product, keys, expected):
    _, values = output(product, "[control c]\nvalue = 0.25\n" + mod(source="/Control/C/value", **keys), seconds=0.2)
    assert values == pytest.approx([expected] * len(values), abs=1e-5)


def test_attack_and_release(product):
    times, values = output(product, "[control c]\n" + mod(source="/control/c/value", attack_ms=200, release_ms=1000),
                           script=["1 /control/c/value f 1", "4 /control/c/value f 0"])
    assert np.interp([1.2, 5], times, values) == pytest.approx([1 - 1 / np.e, 1 / np.e], abs=0.03)


def test_mods_add_up_drive_each_other_and_are_not_echoed(product):
    config = ("[control c]\n[scene calm]\n/mod/b/enabled = off\n" + mod("a", "/control/c/value", depth=0) + mod("b", "/mod/z/output", depth=2)
              + mod("z", "/control/c/value", "/mod/a/depth", depth=30))
    script = ["1 /control/c/value f 0.5", "2 /camera/roll f 170", "3 /camera/roll f 1", "3 /scene/load sf calm 0"]
    log = product.render(config=config, seconds=4, script=script, only="/camera,/mod").log
    rolls = log.at("/camera/view").column()
    assert [roll for i, roll in enumerate(rolls) if i == 0 or roll != rolls[i - 1]][:3] == [0, 37.5, 180] and rolls[-1] == 8.5
    assert log.at("/camera/roll", 0.1).column() == [170, 1] and not log.at("/mod/a/depth", 0.1)


def test_any_stream_is_a_source_whatever_the_rate_the_period_and_the_clients(product):
    sources = [("/audio/loudness", {}), ("/audio/spectrum", {"argument": 3}), ("/palette/sky", {"argument": 3}), ("/beat/phase", {}),
               ("/terrain/profile", {"argument": 32}), ("/spawn/slot/life", {}), ("/terrain/position", {"argument": 4, "from_max": 1})]
    config = "".join(mod(f"m{i}", source, "/spawn/box_x", depth=10, **keys) for i, (source, keys) in enumerate(sources))
    samples = music.groove(120, 8)[0]
    whole = product.render(config=config, music=samples, settings=FIXED).log
    sparse = product.render("--period", 1000, config=config, music=samples, settings={**FIXED, "/osc/rate": 7}, only="/spawn/new").log
    assert len(sparse) > 10 and sparse == whole.at("/spawn/new")
    for i, (source, keys) in enumerate(sources):
        heard = track(whole, source, keys.get("argument", 1) - 1, start=1)[1]
        heard = heard / 70 + 1 if source == "/audio/loudness" else heard
        assert heard.max() > 0 and np.median(np.abs(track(whole, f"/mod/m{i}/output", start=1)[1] - 10 * heard)) < 0.1, source


def test_a_state_goes_on_as_the_unbroken_run_and_switches_off_a_mod_that_it_lacks(product):
    config = mod(source="wander", seconds=0.7, release_ms=500) + mod("n", beats=3)
    first = product.render(config=config, seconds=6, settings=FIXED, script=["1 /mod/m/depth f 9", "3 /state/save s half"], only="/camera/view").log
    second = product.render(config=config + mod("new", depth=50), seconds=4, script=["1 /state/load s half"], only="/camera/view", seed=5).log
    unbroken, resumed = first.at("/camera/view", 3.1, 5.9).column(), second.at("/camera/view", 1.1, 3.9).column()
    assert np.ptp(unbroken) > 2 and resumed == pytest.approx(unbroken, abs=1e-4)


@pytest.mark.parametrize("config, line, words", [
    (mod(source="sin"), 2, "did you mean sine"), (mod(source="/audio/levl"), 2, "did you mean /audio/level"),
    (mod(source="/audio/kick"), 2, "/audio/pulse/kick"), (mod(source="/mix/layout"), 2, "not numeric"),
    (mod(source="/beat/count"), 2, "from_min"), (mod(source="/control/wnd/value") + "[control wind]", 2, "did you mean wind"),
    (mod(source="/palette/sky", argument=4), 4, "at most 3"), (mod(to="/terrain/sped"), 3, "did you mean /terrain/speed"),
    (mod(to="/terrain/points"), 3, "rebuilds the mesh"), (mod(to="/terrain/height"), 3, "/height/add"),
    (mod(to="/spawn/burst"), 3, "is a command"), (mod(to="/pool/rain/pitch"), 3, "[pool rain]"), (mod(to="/height/freeze"), 3, "not a number"),
    ("\n[mod m]\nfrom = saw", 2, "no destination"), ("[mod m]", 1, "no source"),
    (mod(points="0 0, 2 1"), 4, '"2 1" is no point'), (mod(points="1 0, 0 1"), 4, "out of order"), (mod(points="0 0"), 4, "one point"),
    (mod(to="/mod/m/depth"), 3, "loop"), (mod(source="/camera/roll"), 3, "loop"),
    (mod(to="/mod/n/depth") + mod("n", to="/mod/m/depth"), 3, "m is driven by n, which is driven by m")])
def test_wrong_wiring_is_refused_with_its_line(product, config, line, words):
    done = product.run(*product.daemon_words(config), "--check")
    assert done.returncode == 1 and f".conf:{line}: " in done.stderr and words in done.stderr, done.stderr


def test_every_parameter_that_is_accepted_can_be_driven_from_end_to_end(product):
    folder = product.clip_folder([music.hiss(0.4, -20)])
    rows = [row for row in table_rows() if row[0] in ("NUMBER", "INTEGER") and row[1] in ("WORLD", "POOL") and row[8] == "LIVE"]
    assert len(rows) > 100
    for first in range(0, len(rows), 64):
        config = f"[pool p]\npath = {folder}\ntrigger = bed\n" + "".join(
            mod(f"m{i}", "wander", row[3].replace("NAME", "p"), depth=min(row[5] - row[4], 20000), seconds=0.3)
            for i, row in enumerate(rows[first:first + 64]))
        done = product.render(config=config, music=music.groove(120, 3)[0], audio=True)
        assert np.isfinite(done.audio).all() and not re.search(r" -?(nan|inf)\b", done.text)


def test_recipe_the_kick_drives_the_height(product):
    log = product.render(config=recipe("The kick drives the height"), music=music.kicks(60, 6)[0], only="/terrain/height,/audio/kick",
                         settings={"/layer/source": "manual", "/height/pulse": 0}).log
    kicks = log.at("/audio/kick", 1, 5).times
    assert len(kicks) == 4
    for time in kicks:
        assert max(log.at("/terrain/height", time, time + 0.03).column()) > 0.15
        assert max(log.at("/terrain/height", time + 0.7, time + 0.9).column()) < 0.01


def test_recipe_hats_drive_the_spheres(product):
    config = recipe("Hats drive the spheres")
    wired, plain = (product.render(config=config, music=music.groove(120, 10)[0], only="/spawn/new,/audio/hat",
                                   settings={"/mod/sparkle/enabled": on}).log for on in (1, 0))
    assert len(wired.at("/audio/hat")) > 10 and abs(len(wired.at("/spawn/new")) - len(wired.at("/audio/hat"))) <= 1
    assert np.mean(wired.at("/spawn/new").column(4)) > 1.05 * np.mean(plain.at("/spawn/new").column(4))


def test_recipe_the_bass_drives_the_fog(product):
    samples = np.concatenate([music.silence(2), music.tone(100, 3), music.silence(7)])
    times, metres = track(product.render(config=recipe("The bass drives the fog"), music=samples, only="/camera/view").log, "/camera/view", 3)
    before, during, after = np.interp([1.9, 4.5, 11.9], times, metres)
    assert before == 600 and during < 300 and after > 590


def test_recipe_a_slow_sway_moves_the_camera(product):
    log = product.render(config=recipe("A slow sway moves the camera"), seconds=17, settings=FIXED, only="/terrain/position").log
    assert np.interp([4, 8, 12, 16], *track(log, "/terrain/position", 5)) == pytest.approx([20, 0, -20, 0], abs=0.6)
