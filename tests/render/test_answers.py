"""How palettes, scenes, spheres and the count of beats answer drops, sections and tracks, called by hand."""
import numpy as np
import pytest

from support import music

SCENES = "".join(f"[scene s{i}]\n/terrain/speed = {i}\n" for i in range(4))
FIXED = {"/clock/source": "fixed", "/clock/bpm": 120, "/bird/activity": 0}
SYNCED = {**FIXED, "/clock/phrase_sync": "on"}
FIRST_BEAT = 0.055  # of the fixed clock: one lead and one hop in
CALLS = ["1 /audio/call_section", "8 /audio/call_drop", "15 /audio/call_track", "22 /audio/call_drop", "22 /audio/call_section"]


def beat(number, bpm=120):
    return FIRST_BEAT + number * 60 / bpm


def drop_at(*times):
    return [f"{time:.3f} /audio/call_drop" for time in times]


def bar_lines(log, start=0, end=np.inf):
    return [tick.time for tick in log.at("/beat/tick", start, end) if tick.args[1] == 1]


@pytest.mark.parametrize("cause, seconds", [("drop", [8, 22]), ("section", [1, 8, 22]), ("track", [15])])
def test_palettes_scenes_and_spheres_answer_their_cause_once(product, cause, seconds):
    settings = dict.fromkeys(("/palette/renewal", "/scene/advance", "/spawn/trigger"), cause)
    log = product.render(seconds=23, config=SCENES, settings=settings, script=CALLS, only="/palette/number,/scene/change,/spawn/new").log
    for address in ("/palette/number", "/scene/change", "/spawn/new"):
        assert log.at(address, 0.5).times == pytest.approx(seconds, abs=0.07), address


def test_a_section_s_scene_waits_for_the_bar_line_and_a_drop_s_does_not(product):
    log = product.render(seconds=10, config=SCENES, settings={**FIXED, "/scene/advance": "section", "/scene/on_bar": "on"},
                         script=["1 /audio/call_section", "8.3 /audio/call_drop"], only="/scene/change").log
    assert log.times == pytest.approx([beat(4), 8.3], abs=0.011)


def successive_main_colours(product, command, seed):
    script = [f"{0.1 * i + 0.1:.1f} {command}" for i in range(60)]
    log = product.render(seconds=6.2, seed=seed, script=script, settings={"/palette/blend": 0}, only="/palette/main").log
    return np.array([log.at("/palette/main", 0.1 * i + 0.05)[0].args for i in range(61)])


@pytest.mark.parametrize("seed", [1, 2])
def test_by_default_each_track_has_a_plainly_different_main_colour(product, seed):
    def least_change(command):
        return np.abs(np.diff(successive_main_colours(product, command, seed), axis=0)).max(1).min()

    assert least_change("/palette/renew") < 0.1 < 0.15 < least_change("/audio/call_track")


def test_with_a_given_main_colour_a_track_skips_no_number(product):
    log = product.render(seconds=16, script=CALLS, settings={"/palette/colours": "#264653"}, only="/palette/number").log
    assert log.column() == [0, 1]


@pytest.mark.parametrize("bpm, late", [(120, -0.15), (120, -0.03), (120, 0), (120, 0.3), (150, 0.3), (174, 0.25), (70, 0.4), (70, -0.4)])
def test_all_counts_start_from_the_drop_s_beat_and_no_beat_moves(product, bpm, late):
    settings = {**SYNCED, "/clock/bpm": bpm, "/scene/advance": "beats", "/scene/beats": 16, "/palette/renewal": "bars", "/palette/bars": 4,
                "/spawn/every": 16}
    folder = product.clip_folder([music.faded(music.tone(440, 0.1))])
    pool = f"[pool p]\npath = {folder}\ntrigger = bar\nevery = 4\ngap_min = 0\ngap_max = 0\n"
    log = product.render(seconds=beat(43, bpm), config=SCENES + pool, settings=settings, script=drop_at(beat(10, bpm) + late),
                         only="/beat/tick,/scene/change,/palette/number,/spawn/new,/clip/start,/phrase/phase").log
    assert log.at("/beat/tick").times[:43] == pytest.approx([beat(number, bpm) for number in range(43)], abs=1e-4)
    assert log.at("/beat/tick").column()[:43] == list(range(43))
    for address in ("/scene/change", "/palette/number", "/spawn/new"):
        on_drop, *later = log.at(address, 1).times
        assert abs(on_drop - beat(10, bpm)) < abs(late) + 0.07, address
        assert later == pytest.approx([beat(26, bpm), beat(42, bpm)], abs=0.006), address
    assert log.at("/clip/start", beat(11, bpm)).times == pytest.approx([beat(26, bpm), beat(42, bpm)], abs=0.006)
    assert log.at("/phrase/phase", beat(18, bpm))[0].args[0] == pytest.approx(0.25, abs=0.01)


def test_without_phrase_sync_a_drop_leaves_the_count_alone(product):
    log = product.render(seconds=10, settings=FIXED, script=drop_at(beat(10)), only="/beat/tick").log
    assert log.column(1) == [count % 4 + 1 for count in log.column()]


@pytest.mark.parametrize("drops", [[beat(16) + 0.1], [beat(16) - 0.12], [beat(16) - 0.15, beat(16) - 0.1, beat(16) + 0.2]])
def test_a_drop_on_a_change_that_was_due_anyway_makes_one_change(product, drops):
    settings = {**SYNCED, "/scene/advance": "beats", "/scene/beats": 16, "/palette/renewal": "bars", "/palette/bars": 4, "/spawn/every": 16}
    log = product.render(seconds=12, config=SCENES, settings=settings, script=drop_at(*drops), only="/scene/change,/palette/number,/spawn/new").log
    assert [len(log.at(address, 1)) for address in ("/scene/change", "/palette/number", "/spawn/new")] == [1, 1, 1]


def test_a_state_keeps_a_drop_whose_beat_is_still_to_come(product):
    script = [*drop_at(beat(10) - 0.15), f"{beat(10) - 0.1:.3f} /state/save s a"]
    product.render(seconds=6, settings=SYNCED, script=script)
    assert product.render(seconds=2, script=["0 /state/load s a"], only="/beat/tick").log.column(1) == [1, 2, 3, 4]


def test_a_drop_overrules_the_tracker_s_bar_line_until_the_next_track(product):
    samples, beats = music.groove(124, 40)
    script = [*drop_at(beats[34] + 0.1), f"{beats[56]:.3f} /audio/call_track"]
    free, synced = (product.render(music=samples, script=script, settings={"/clock/phrase_sync": on}, only="/beat/tick").log for on in (0, 1))
    assert synced.times == free.times
    assert bar_lines(free, beats[35], beats[55]) == pytest.approx(beats[36:55:4], abs=0.03)
    assert bar_lines(synced, beats[35], beats[55]) == pytest.approx(beats[38:55:4], abs=0.03)
    assert bar_lines(synced, beats[59]) == bar_lines(free, beats[59]) != []


def test_beats_that_are_found_only_after_a_drop_count_from_it(product):
    samples, beats = music.groove(124, 24, first=2)
    log = product.render(music=samples, config=SCENES, script=drop_at(beats[0] + 0.05), only="/beat/tick,/scene/change",
                         settings={"/clock/phrase_sync": "on", "/scene/advance": "beats", "/scene/beats": 32}).log
    assert log.at("/beat/tick").times[0] > beats[1]
    assert log.at("/scene/change").times == pytest.approx(beats[[0, 32]], abs=0.07)
