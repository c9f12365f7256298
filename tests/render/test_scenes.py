"""Glides, scenes, the order in which they follow, and seeds."""
import numpy as np
import pytest

from support import music

SCENES = """[scene calm]
/terrain/speed = 1
/spawn/count = 0
/day/source = manual
/palette/colours = #204060
[scene wild]
/terrain/speed = 41
/spawn/count = 8
"""
FIXED = {"/clock/source": "fixed", "/clock/bpm": 120}


def numbered(count):
    return "".join(f"[scene s{i}]\n/terrain/speed = {i}\n" for i in range(count))


def test_a_glide_is_a_straight_line_that_ends_on_its_value(product):
    steps = product.render(seconds=4, only="/terrain/speed", script=["1 /glide sff /terrain/speed 1000 2"],
                           settings={"/terrain/speed": 20}).log.at("/terrain/speed", 1)
    assert len(steps) > 100 and (steps.times[-1], steps.column()[-1]) == (3, 100)
    assert np.allclose(steps.column(), 20 + 40 * (np.array(steps.times) - 1), atol=0.01)


def test_a_set_or_another_glide_takes_over(product):
    log = product.render(seconds=6, only="/terrain", script=[
        "0 /glide sff /terrain/speed 100 5", "1 /terrain/speed f 3",
        "0 /glide sff /terrain/peak 1000 5", "1 /glide sff /terrain/peak 0 1"]).log
    assert log.at("/terrain/speed", 1.001).args == [] and log.at("/terrain/speed").column()[-1] == 3
    peaks = log.at("/terrain/peak", 1)
    assert peaks.column() == sorted(peaks.column(), reverse=True) and (peaks.times[-1], peaks.column()[-1]) == (2, 0)


@pytest.mark.parametrize("address, start, goal, commands, value, settings", [
    ("/clock/bpm", 120, 130, ["1.25 /clock/tap", "2 /clock/tap"], 80, FIXED),
    ("/clock/bpm", 120, 130, ["2 /clock/halve"], 60.5, FIXED),
    ("/clock/bpm", 120, 130, ["2 /clock/double"], 242, FIXED),
    ("/clock/offset_ms", 0, 100, ["2 /clock/nudge f -30"], -20, {}),
    ("/camera/heading", 0, 100, ["2 /camera/turn f 90"], 100, {}),
    ("/camera/x", 0, 0.5, ["2 /camera/walk ff 0 1"], 0.05, {"/terrain/shape": "island"}),
    ("/day/hour", 8, 18, ["2 /day/jump f 22"], 22, {"/day/source": "manual"}),
    ("/palette/number", 0, 100, ["2 /palette/renew"], 11, {}),
])
def test_a_command_that_writes_a_value_ends_its_glide(product, address, start, goal, commands, value, settings):
    echoes = product.render(seconds=3, only=address, settings={**settings, address: start},
                            script=[f"0 /glide sff {address} {goal} 20", *commands]).log.at(address)
    assert len(echoes.at(address, 0.1, 2)) > 5 and echoes.times[-1] < 2.02
    assert echoes.column()[-1] == pytest.approx(value, rel=0.01)


def test_an_echo_that_is_sent_back_leaves_the_glide_running(product):
    counts = product.render(seconds=4, only="/spawn/count", settings={"/spawn/count": 1},
                            script=["0 /glide sff /spawn/count 4 3", "1 /spawn/count i 2"]).log.at("/spawn/count", 0.1)
    assert counts.column() == [2, 3, 4]


def test_a_scene_ends_exactly_on_its_values(product):
    log = product.render(seconds=8, config=SCENES, script=["1 /scene/load sf wild 2", "4 /scene/load s CALM"]).log
    assert log.at("/scene/change").args == [["wild", 2], ["calm", 2]]
    assert log.at("/terrain/speed", 0, 4).column()[-1] == 41 and log.at("/terrain/speed").column()[-1] == 1
    assert log.at("/spawn/count", 1, 4).column() == list(range(2, 9)) and log.at("/spawn/count").column()[-1] == 0
    assert (log.at("/day/source").times[-1], log.at("/palette/colours").args[-1]) == (4, ["#204060"])


def test_a_loaded_state_announces_its_scene(product):
    script = ["0 /scene/load sf wild 1", "2 /state/save s a", "3 /scene/load sf calm 1", "5 /state/load s a"]
    assert product.render(seconds=6, config=SCENES, script=script, only="/scene/change").log.args == [["wild", 1], ["calm", 1], ["wild", 0]]


def test_a_scene_waits_for_the_bar_only_while_there_are_beats(product):
    script = ["2.3 /scene/load sfi wild 1 1"]
    log = product.render(seconds=6, config=SCENES, script=script, settings=FIXED, only="/scene/change,/beat/tick").log
    bar = next(tick.time for tick in log.at("/beat/tick", 2.4) if tick.args[1] == 1)
    assert log.at("/scene/change").times == [pytest.approx(bar, abs=0.006)]
    assert product.render(seconds=3, config=SCENES, script=script, only="/scene/change").log.times == [2.3]


@pytest.mark.parametrize("count", [2, 3, 4, 7])
def test_scenes_follow_every_n_beats_without_early_repeats(product, count):
    changes = product.render(seconds=60, seed=count, config=numbered(count) + "[scene aside]\nfollows = off\n", only="/scene/change",
                             settings={**FIXED, "/clock/bpm": 240, "/scene/advance": "beats", "/scene/beats": 2}).log
    names, apart = changes.column(), min((count + 1) // 2, count - 1) + 1
    assert len(names) == 120 and np.allclose(np.diff(changes.times), 0.5, atol=0.006)
    assert set(names) == {f"s{i}" for i in range(count)}
    assert all(len(set(names[i:i + apart])) == apart for i in range(len(names) - apart))
    assert count < 4 or names[:60] != names[count:60 + count]


def test_scenes_follow_the_hours(product):
    config = "[scene day]\nhour_from = 6.5\nhour_to = 18\n[scene night]\nhour_from = 18\nhour_to = 6.5\n"
    changes = product.render(seconds=30, config=config, only="/scene/change",
                             settings={"/scene/advance": "hour", "/day/length": 24, "/day/hour": 8}).log
    assert changes.column() == ["day", "night", "day"] and np.allclose(changes.times, [0, 10, 22.5], atol=0.1)


def test_a_drop_brings_the_next_scene(product):
    beat = music.groove(126, 24)[0]
    song = np.concatenate([beat, music.pads(np.arange(0, 12, 1.9), 12), beat[:len(beat) // 4]])
    log = product.render(music=song, config=SCENES, settings={"/scene/advance": "drop"}, only="/scene/change,/audio/drop").log
    assert log.at("/scene/change").times == log.at("/audio/drop").times != []


@pytest.mark.parametrize("part, address", [("terrain", "/terrain/profile"), ("palette", "/palette/main"), ("spawns", "/spawn/new"),
                                           ("birds", "/bird/song"), ("pools", "/clip/start")])
def test_a_part_is_reseeded_alone(product, part, address):
    folder = product.clip_folder(music.tone(400, 0.01) for _ in range(9))
    # Only what each part chooses by itself: places and colours depend on other parts too.
    chosen = {"/terrain/profile": slice(None), "/palette/main": slice(None), "/spawn/new": slice(1, 8),
              "/bird/song": slice(0, 3), "/clip/start": slice(0, 2)}
    actions = [f"{at} {action}" for at in range(2, 8) for action in ("/spawn/burst i 1", f"/bird/sing i {at}", "/pool/p/play")]

    def choices(script):
        log = product.render(seconds=9, config=f"[pool p]\npath = {folder}\ntrigger = manual", script=script + actions,
                             settings={"/bird/activity": 0, "/height/override": 1}, only=",".join(chosen)).log
        return {name: [args[span] for args in log.at(name, 1.5).args] for name, span in chosen.items()}

    before, after = choices([]), choices([f"1 /seed/renew s {part}"])
    assert [name for name in chosen if before[name] != after[name]] == [address]


def changes(product, config, script, seconds=10, **setup):
    return product.render(seconds=seconds, config=config, script=script, only="/scene/change", **setup).log


def test_a_button_loads_a_scene_with_its_own_glide(product):
    script = ["1 /scene/wild/load f 1", "2 /scene/wild/load f 0", "3 /scene/calm/load", "4 /scene/load sf wild 5"]
    assert changes(product, SCENES + "glide = 0.5\n", script, 5).args == [["wild", 0.5], ["calm", 2], ["wild", 5]]


def test_scenes_follow_a_set_list_also_after_a_state_is_loaded(product):
    config = numbered(5) + "[scene]\nfirst = s2\norder = s2,\u00a0s0 S2,s3 s1\n"
    script = [f"{at} /scene/next" for at in (1, 2, 3, 4, 5, 7, 9)] + ["2.5 /state/save s a", "6 /state/load s a", "8 /scene/load s s0"]
    assert changes(product, config, script).column() == ["s2", "s0", "s2", "s3", "s1", "s2", "s3", "s0", "s2"]


def test_the_first_scene_is_there_from_the_start_and_lasts_its_beats(product):
    log = product.render(seconds=5, config=SCENES + "[scene]\nfirst = wild\nadvance = beats\nbeats = 8\n", settings=FIXED,
                         script=["0 /spawn/count i 3"], only="/scene/change,/terrain/speed,/spawn/count").log
    assert log.at("/scene/change").column() == ["wild", "calm"] and log.at("/scene/change").times == pytest.approx([0, 4], abs=0.1)
    assert log.at("/terrain/speed", 0, 0.1).column()[-1] == 41 and log.at("/spawn/count", 0, 3).column()[-1] == 3


def test_a_scene_is_picked_only_in_its_layers(product):
    config = "[scene a]\nlayer_max = 1\n[scene b]\nlayer_max = 1\n[scene top]\nlayer_min = 7\n"
    script = [f"{at} /scene/next" for at in range(1, 9)] + ["6.5 /layer/manual i 3"]
    names = changes(product, config, script, settings={"/layer/source": "manual"}).column()
    assert set(names[:6]) == {"a", "b"} and names[6:] == ["top"]


@pytest.mark.parametrize("reset, ends", [("", [41, 5, -9, -3]), ("reset = on", [12, 1, 0, -3]), ("[scene]\nreset = on", [12, 1, 0, -3])])
def test_a_scene_can_reset_what_it_does_not_name(product, reset, ends):
    config = f"[terrain]\nspeed = 12\n[scene wild]\n/terrain/speed = 41\n/mix/birds_db = -9\n[scene bare]\n/day/tint = 0\n{reset}\n"
    script = ["0 /scene/load sf wild 0", "1 /spawn/count i 5", "1 /mix/gain_db f -3", "2 /scene/load sf bare 1"]
    addresses = ["/terrain/speed", "/spawn/count", "/mix/birds_db", "/mix/gain_db"]
    log = product.render(seconds=4, config=config, script=script, only=",".join(addresses)).log
    assert [log.at(address).column()[-1] for address in addresses] == ends


def hours(product, script, **settings):
    phases = product.render(seconds=8, config="[scene night]\n/day/hour = 2\n[scene still]\n/day/hour = 2\n/day/source = manual\n",
                            script=script, only="/day/phase", settings={f"/day/{key}": value for key, value in settings.items()}).log
    return np.array(phases.times), np.unwrap(24 * np.array(phases.column()), period=24)


@pytest.mark.parametrize("command", ["/scene/load sf night 2", "/scene/load sf still 2", "/glide sff /day/hour 2 2"])
def test_the_running_hour_goes_the_shorter_way_round(product, command):
    times, hour = hours(product, [f"3 {command}", "4 /state/save s a", "4 /state/load s a"], hour=8, length=4.8)
    assert np.interp([2.99, 4, 5], times, hour) == pytest.approx([23, 24.5, 26], abs=0.15) and np.abs(np.diff(hour)).max() < 0.2


@pytest.mark.parametrize("command", ["/scene/load sf night 0.5", "/day/hour f 2"])
def test_the_same_hour_can_be_set_again(product, command):
    times, hour = hours(product, [f"1 {command}", f"6 {command}"], hour=2, length=48)
    assert np.interp(5.9, times, hour) > 4 and np.interp(6.5, times, hour) == pytest.approx(2.1, abs=0.2)


def test_changing_the_source_of_the_hour_does_not_jump(product):
    script = ["1 /day/source s manual", "2 /day/source s cycle", "3 /day/source s wall", "7.5 /day/source s manual"]
    times, hour = hours(product, script, length=24)
    assert np.interp([1, 2, 3], times, hour) == pytest.approx([9, 9, 10], abs=0.05) and np.abs(np.diff(hour)).max() < 0.07


def test_clients_are_told_which_scene_waits_for_its_bar(product):
    log = product.render(seconds=7, config=SCENES, settings=FIXED, only="/scene/wait,/scene/change", script=[
        "0.2 /state/save s a", "0.5 /scene/load sfi calm 0 1", "1 /scene/load sfi wild 0 1", "2.5 /scene/load sfi calm 0 1",
        "3 /state/load s a", "5 /scene/load s calm"]).log
    waits = log.at("/scene/wait")
    assert waits.column() == ["calm", "wild", "", "calm", ""] and log.at("/scene/change").column() == ["wild", "calm"]
    assert waits.times == pytest.approx([0.5, 1, log.at("/scene/change").times[0], 2.5, 3], abs=0.02)


def test_a_scene_ends_when_it_is_deleted_or_a_state_without_one_is_loaded(product):
    log = product.render(seconds=6, config=SCENES, only="/scene/end", script=[
        "0.2 /state/save s a", "0.5 /state/load s a", "1 /scene/load s calm", "1.5 /scene/load s wild", "2 /state/load s a",
        "3 /scene/save s mine", "4 /scene/load s mine", "5 /scene/delete s mine"]).log
    assert log.column() == ["wild", "mine"] and log.times == pytest.approx([2, 5], abs=0.02)
