"""Slices, loops, a file's own gain, and clips that are fitted to beats."""
import numpy as np
import pytest

from support.pools import (cut, hiss, level_db, loudest_hz, plays, pool, render, render_with_change, sharpest_bend, spans, tone,
                           with_loop_points)
from support.product import RATE


def ramp(seconds):
    """A file whose every sample tells its place."""
    return np.linspace(0.1, 0.5, round(seconds * RATE))


def places_s(made, file_s, after_s=0.1):
    """Where in such a ramp each clip began, if it was heard alone and dead ahead."""
    heard = np.array([np.linalg.norm(made.audio[round((time + after_s) * RATE)]) for time in made.log.at("/clip/start").times
                      if (time + after_s) * RATE < len(made.audio) - 1])
    return (heard - 0.1) / 0.4 * file_s - after_s


def looped_folder(product):
    """A tone of 600 Hz leads into a loop of 200 Hz, and one of 900 Hz follows it."""
    folder = product.clip_folder([np.concatenate([tone(600, 0.5), tone(200, 0.5), tone(900, 0.5)])])
    with_loop_points(folder / "clip00.wav", RATE // 2, RATE)
    return folder


@pytest.mark.parametrize("seed", [1, 2])
def test_slices_come_from_all_over_a_file_and_none_returns_soon(product, seed):
    made = render(product, pool(product.clip_folder([ramp(12)]), slice=0.3), 45, seed=seed, audio=True)
    places = places_s(made, 12)
    assert made.log.at("/clip/start").column(2) == pytest.approx([0.3] * 150, abs=1e-4)
    assert -0.01 < places.min() < 0.5 and 11.2 < places.max() < 11.71 and np.diff(np.sort(places)).max() < 0.6
    assert min(np.abs(places[apart:] - places[:-apart]).min() for apart in range(1, 12)) > 0.29


def test_slices_vary_in_length_and_never_click(product):
    made = render(product, pool(product.clip_folder([tone(100, 5)]), slice=0.3, slice_spread=0.1), 10, audio=True)
    lengths = np.array(made.log.at("/clip/start").column(2))
    assert 0.2 <= lengths.min() < 0.28 and 0.32 < lengths.max() <= 0.4 and sharpest_bend(made.audio) < 0.001


def test_a_file_shorter_than_a_slice_plays_whole(product):
    assert render(product, pool(product.clip_folder([tone(100, 1)]), slice=5), 1).log.column(2) == [1]


def test_a_bed_of_slices_from_one_file_is_even(product):
    made = render(product, pool(product.clip_folder([hiss(12, 1)]), trigger="bed", slice=2, crossfade=0.5), 20, audio=True)
    assert len(made.log.at("/clip/start")) == 14
    assert np.ptp([level_db(cut(made.audio, time, time + 0.1)) for time in np.arange(1, 19.9, 0.1)]) < 1


def test_a_clip_starts_anywhere_and_plays_to_its_end(product):
    made = render(product, pool(product.clip_folder([ramp(1)]), start_anywhere="on"), 20, audio=True)
    places = places_s(made, 1)
    assert places.min() < 0.15 and places.max() > 0.6
    assert places + made.log.at("/clip/start").column(2)[:len(places)] == pytest.approx(1, abs=0.005)


def test_only_a_beds_first_clip_starts_anywhere(product):
    config = pool(product.clip_folder([hiss(2, 1)]), trigger="bed", start_anywhere="on", crossfade=0.1)
    first, second = (render(product, config, 5, seed=seed).log.at("/clip/start").column(2) for seed in (1, 2))
    assert 2 > first[0] != second[0] < 2 and set(first[1:] + second[1:]) == {2}


def test_loop_points_count_only_on_request(product):
    folder = looped_folder(product)
    made = render(product, pool(folder, trigger="bed", loop="on", crossfade=0.05), 30, audio=True)
    assert [m.address for m in made.log] == ["/clip/start"] and loudest_hz(made.audio, 0.1, 0.5) == 600
    assert loudest_hz(made.audio, 29, 30) == 200 and sharpest_bend(cut(made.audio, 0.6, 30)) < 0.0002
    assert np.ptp([level_db(cut(made.audio, time, time + 0.1)) for time in np.arange(1, 29.9, 0.1)]) < 0.01
    assert set(render(product, pool(folder, trigger="bed"), 4).log.at("/clip/start").column(2)) == {1.5}


def test_a_bed_leaves_its_loop_when_that_is_switched_off(product):
    log = render(product, pool(looped_folder(product), trigger="bed", loop="on", crossfade=0.1), 20, script=["10 /pool/p/loop i 0"]).log
    assert log.at("/clip/start", 17).column(2)[-1] == 1.5


def test_a_slice_of_a_loop_may_be_longer_than_its_file(product):
    made = render(product, pool(looped_folder(product), trigger="manual", loop="on", slice=4), 5, script=plays(1, 0), audio=True)
    assert [end - start for start, end, _ in spans(made.log)] == pytest.approx([4]) and loudest_hz(made.audio, 3, 4) == 200


@pytest.mark.parametrize("rules", ["CLIP0[12].wav -6, clip02* -20", "CLIP0[12].wav: -6 dB, clip02* = -20db",
                                   "CLIP0[12].wav\u00a0\u22126\u202fdB\u00a0,\u00a0clip02*\u00a0-20"])
def test_a_file_has_a_gain_of_its_own(product, rules):
    folder = product.clip_folder(tone(200, 0.2) for _ in range(3))
    for matched in ("off", "on"):
        config = pool(folder, gains_db=rules, match_loudness=matched)
        made = render(product, config, 0.7, audio=True)
        levels = {m.args[1]: level_db(cut(made.audio, m.time + 0.05, m.time + 0.15)) for m in made.log.at("/clip/start")[:3]}
        assert [levels[f"clip0{i}.wav"] - levels["clip00.wav"] for i in (1, 2)] == pytest.approx([-6, -20], abs=0.01)


def test_a_reload_brings_a_new_gain_and_pitch_to_a_file_that_is_sounding(product):
    folder = product.clip_folder([tone(200, 30)])
    config = product.text_file(pool(folder), ".conf")
    _, audio = render_with_change(product, config, lambda: config.write_text(pool(folder, gains_db="* -10", pitch=12)))
    assert loudest_hz(audio, 10, 11) == 400
    assert level_db(cut(audio, 10, 11)) - level_db(cut(audio, 4, 5)) == pytest.approx(-10, abs=0.01)


@pytest.mark.parametrize("bpm", [90, 133])
def test_a_loop_is_fitted_to_its_beats_and_misses_no_bar(product, bpm):
    config = pool(product.clip_folder([tone(240, 2)]), trigger="bar", beats=4, gap_min=1, gap_max=4, pitch_spread=3)
    made = render(product, config, 12, only="/clip,/beat/tick", settings={"/clock/bpm": bpm}, audio=True)
    starts = made.log.at("/clip/start")
    assert starts.times == [m.time for m in made.log.at("/beat/tick") if m.args[1] == 1]
    assert starts.column(2) == pytest.approx([240 / bpm] * len(starts), abs=1e-4) and loudest_hz(made.audio, 10, 11) == 2 * bpm


def test_a_fitted_loop_follows_a_change_of_tempo(product):
    config = pool(product.clip_folder([tone(240, 2)]), trigger="bar", beats=4)
    made = render(product, config, 14, only="/clip,/beat/tick", script=["3 /clock/bpm f 150", "7.3 /clock/bpm f 80"], audio=True)
    bars = [m.time for m in made.log.at("/beat/tick") if m.args[1] == 1]
    assert made.log.at("/clip/start").times == bars and made.log.at("/clip/end").times == pytest.approx(bars[1:], abs=0.02)
    assert loudest_hz(made.audio, 3.1, 3.6) == 300


def test_a_bed_fitted_to_beats_goes_round_without_a_crossfade(product):
    config = pool(product.clip_folder([tone(240, 2)]), trigger="bed", loop="on", beats=4)
    made = render(product, config, 12, settings={"/clock/bpm": 100}, audio=True)
    assert len(made.log) == 1 and loudest_hz(made.audio, 11, 12) == 200


@pytest.mark.parametrize("keys", [{"slice": 1, "slice_spread": 0.3, "crossfade": 0.3}, {"loop": "on", "start_anywhere": "on"}])
def test_a_loaded_state_goes_on_with_the_same_slices_and_loop(product, keys):
    folder = product.clip_folder([hiss(6, 1)])
    with_loop_points(folder / "clip00.wav", RATE, 4 * RATE)
    config = pool(folder, trigger="bed", **keys)
    state = ("--state-dir", product.folder)
    whole = render(product, config, 30, *state, script=["15 /state/save s half"], audio=True)
    resumed = render(product, config, 17, *state, script=["2 /state/load s half"], seed=9, audio=True)
    assert np.abs(cut(whole.audio, 19, 29) - cut(resumed.audio, 6, 16)).max() < 1e-4 < np.abs(cut(whole.audio, 28, 29)).max()
