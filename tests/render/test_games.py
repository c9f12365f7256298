"""A game's handle on a sound: playing it at a place, moving it and stopping it."""
import numpy as np
import pytest

from support.pools import cut, generator, hiss, level_db, loudest_hz, pool, render, render_with_change, sharpest_bend, spans, tone
from support.product import RATE


def manual(folder, **keys):
    return pool(folder, **{"trigger": "manual", "voices": 4, **keys})


def play(product, config, seconds, *script, **more):
    return render(product, config, seconds, script=list(script), only="/clip/start,/clip/end,/fail", audio=True, **more)


def lean_db(audio, start, end):
    """Above 0 to the right."""
    return level_db(cut(audio, start, end)[:, 1:]) - level_db(cut(audio, start, end)[:, :1])


@pytest.mark.parametrize("script", [
    ["0.1 /pool/p/play_at fff -5 0 0", "0.1 /pool/p/play_at fff 5 0 0"],
    ["0.1 /pool/p/bearing f -90", "0.1 /pool/p/play", "0.1 /pool/p/bearing f 90", "0.1 /pool/p/play"],
])
def test_two_footsteps_in_one_frame_each_sound_at_their_own_place(product, script):
    pitches = {"clip00.wav": 300, "clip01.wav": 700}
    made = play(product, manual(product.clip_folder(tone(hz, 1) for hz in pitches.values()), distance_min=5, distance_max=5), 1.2, *script)
    starts = made.log.at("/clip/start")
    assert starts.column(3) == [-5, 5] and starts.times[0] == starts.times[1]
    assert [loudest_hz(made.audio[:, [side]], 0.2, 1.1) for side in (0, 1)] == [pitches[name] for name in starts.column(1)]


def test_more_plays_at_once_than_voices_are_refused(product):
    log = play(product, manual(product.clip_folder([tone(200, 1)]), voices=2), 1, *["0.1 /pool/p/play_at fff 0 0 1"] * 3).log
    assert len(log.at("/clip/start")) == 2 and "voices" in log.at("/fail").column(1)[0]


def test_a_file_is_played_by_its_name_as_people_type_it(product):
    folder = product.clip_folder([])
    for name in ("wood/Step 1.wav", "wood/door.wav", "stone/door.wav"):
        (folder / name).parent.mkdir(exist_ok=True)
        product.sound_file(tone(200, 0.05), path=folder / name)
    typed = ['"wood/Step 1.wav"', '"step 1"', r'"WOOD\\step 1.WAV"', "stone/door"]
    script = [f"{0.1 * i:.1f} /pool/p/play_file s {name}" for i, name in enumerate(typed)]
    log = play(product, manual(folder), 1, *script, "0.5 /pool/p/play_file sfff wood/door 1 2 3", "0.6 /pool/p/play_file s door").log
    assert log.at("/clip/start").column(1) == ["wood/Step 1.wav"] * 3 + ["stone/door.wav", "wood/door.wav"]
    assert log.at("/clip/start").args[-1][3:6] == [1, 2, 3] and "2 files match" in log.at("/fail").column(1)[0]


def test_a_name_is_only_looked_up_in_its_pool(product):
    folder, other = (product.clip_folder([tone(200, 0.1)] * count) for count in (1, 2))
    names = [other / "clip01.wav", f"../{other.name}/clip01.wav", "clip01.wav", folder / "clip00.wav", "*", '""']
    made = play(product, manual(folder) + manual(other, name="q"), 1, *(f"0.1 /pool/p/play_file s {name}" for name in names))
    assert [m.address for m in made.log] == ["/fail"] * len(names) and not made.audio.any()


@pytest.mark.parametrize("script, reason", [
    (["0 /clip/stop i 7"], "no sound has the tag 7"),
    (["0 /clip/move ifff 7 0 0 0"], "no sound has the tag 7"),
    (["0 /pool/p/play_file sff clip00 1 2"], "x, y and z"),
    (["0 /pool/rain/play_file s rain"], "play_at"),
    (["0 /pool/p/mute i 1", "0 /pool/p/play_at fff 0 0 1"], "muted"),
])
def test_a_mistake_is_answered_with_its_remedy(product, script, reason):
    log = play(product, manual(product.clip_folder([tone(200, 0.1)])) + generator("rain", "rain", trigger="manual"), 0.5, *script).log
    assert len(log) == 1 and reason in log.at("/fail").column(1)[0]


def test_a_command_for_a_sound_that_has_just_ended_is_no_mistake(product):
    made = play(product, manual(product.clip_folder([tone(200, 0.1)])), 2, "0 /pool/p/play_at fffi 0 0 1 7", "1 /clip/stop i 7", "1 /clip/move ifff 7 1 1 1")
    assert made.log.addresses == {"/clip/start", "/clip/end"}


def test_a_sound_moves_at_once_or_over_a_time_without_a_click(product):
    audio = play(product, manual(product.clip_folder([tone(100, 8)])), 7, "0 /pool/p/play_at fffi -5 0 5 1", "1 /clip/move ifff 1 5 0 5",
                 "2 /clip/move iffff 1 -5 0 5 4").audio
    leans = [lean_db(audio, time, time + 0.1) for time in (0.5, 1.2, 3, 4, 5, 6.5)]
    assert leans[0] < -6 and leans[1] > leans[2] > leans[3] > leans[4] > leans[5] and abs(leans[3]) < 0.5
    assert leans[5] == pytest.approx(leans[0], abs=0.5) and sharpest_bend(cut(audio, 0.1, 7)) < 0.001


def test_a_sound_in_the_world_is_left_behind_as_the_camera_flies(product):
    folder = product.clip_folder([hiss(4, 1)])
    falls = [np.ptp([level_db(cut(audio, time, time + 0.3)) for time in (0.1, 3.5)]) for anchor in ("listener", "world")
             for audio in [play(product, manual(folder, anchor=anchor), 4, "0 /pool/p/play_at fff 3 0 0",
                                settings={"/terrain/speed": 20, "/mix/rolloff_db": 6}).audio]]
    assert falls[0] < 0.5 and falls[1] > 12


def test_a_stop_reaches_only_its_tag_and_takes_its_time(product):
    tags = (2 ** 31 - 1, 2 ** 31 - 2, 2 ** 31 - 2, -5)
    made = play(product, manual(product.clip_folder([tone(100, 5, 0.1)])), 6, *(f"0 /pool/p/play_at fffi 0 0 2 {tag}" for tag in tags),
                f"1 /clip/stop i {tags[0]}", f"2 /clip/stop if {tags[1]} 1.5", "4 /clip/stop if -5 60")
    assert [end - start for start, end, _ in spans(made.log)] == pytest.approx([1.02, 3.5, 3.5, 5], abs=0.011)
    assert sharpest_bend(cut(made.audio, 0.1, 6)) < 0.001


def test_a_sound_stopped_in_the_frame_of_its_start_is_never_heard(product):
    made = play(product, manual(product.clip_folder([tone(100, 1)]), voices=1), 1, "0.1 /pool/p/play_at fffi 0 0 2 1", "0.1 /clip/stop i 1")
    assert len(spans(made.log)) == 1 and not made.audio.any()


@pytest.mark.parametrize("kind", ["loop", "generator"])
def test_a_loop_or_generator_with_a_tag_goes_on_until_it_is_stopped(product, kind):
    config = manual(product.clip_folder([tone(100, 0.5)]), loop="on") if kind == "loop" else generator("stream", trigger="manual")
    made = play(product, config, 42, "0 /pool/p/play_at fffi 0 0 2 1", "30 /clip/stop if 1 10")
    assert [(end - start, args[2]) for start, end, args in spans(made.log)] == [(pytest.approx(40, abs=0.011), 0)]
    assert np.ptp([level_db(cut(made.audio, time, time + 1)) for time in range(2, 30)]) < (0.01 if kind == "loop" else 10)
    assert level_db(cut(made.audio, 38.5, 39.5)) < level_db(cut(made.audio, 29, 30)) - 10 and not made.audio[41 * RATE:].any()


def test_a_loop_started_again_with_its_tag_is_not_doubled(product):
    log = play(product, manual(product.clip_folder([tone(100, 0.5)]), loop="on"), 3, "0 /pool/p/play_at fffi 0 0 2 1", "1 /pool/p/play_at fffi 0 0 2 1").log
    assert len(log.at("/clip/start")) == 2 and log.at("/clip/end").args == [[0]]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_loop_outlasts_a_reload_unless_its_file_is_replaced(product, replaced):
    folder = product.clip_folder([tone(100, 0.5)])
    config = manual(folder, loop="on") + pool(product.clip_folder([tone(100, 0.01, 0.001)]), "busy")
    log, _ = render_with_change(product, config, lambda: product.sound_file(tone(300, 0.7), path=folder / ("clip00.wav" if replaced else "new.wav")),
                                script=["1 /pool/p/play_at fffi 0 0 2 1"])
    assert any(args[0] == "p" for _, _, args in spans(log)) == replaced


@pytest.mark.parametrize("trigger", ["free", "bed"])
def test_a_stopped_pool_stays_stopped_until_it_is_played(product, trigger):
    config = pool(product.clip_folder([hiss(2, 1)]), trigger=trigger, voices=2, crossfade=0.2)
    state = ("--state-dir", product.folder)
    made = render(product, config, 7, *state, script=["1 /pool/p/stop f 0.5", "3 /state/save s stopped", "5 /pool/p/play"], audio=True)
    assert list(set(made.log.at("/clip/end", end=5).times)) == pytest.approx([1.55], abs=0.01)
    assert not cut(made.audio, 1.6, 5).any()
    assert level_db(cut(made.audio, 6, 7)) > -30
    assert not render(product, config, 4, *state, script=["0 /state/load s stopped"]).log.at("/clip/start", 0.1)
