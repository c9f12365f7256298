"""A pool with a generator in place of files is a pool in every other way."""
import numpy as np
import pytest
import soundfile

from support.pools import cut, generator, hiss, level_db, pool, render, render_with_change, spans
from support.product import RATE


def levels_db(audio, start, end, step=0.5):
    return np.array([level_db(cut(audio, time, time + step)) for time in np.arange(start, end, step)])


def centroid_hz(audio):
    power = np.abs(np.fft.rfft(audio[:, 0])) ** 2
    return np.average(np.fft.rfftfreq(len(audio), 1 / RATE), weights=power)


@pytest.mark.parametrize("kind", ["wind", "rain", "surf", "crickets", "stream", "fire", "thunder"])
def test_every_generator_is_a_bed_unless_told_otherwise(product, kind):
    made = render(product, generator(kind), 5, audio=True)
    assert [args[:2] for args in made.log.at("/clip/start").args] == [["p", kind]]
    assert -60 < level_db(cut(made.audio, 2, 5)) < -10
    assert not render(product, generator(kind), 1, settings={"/pool/p/trigger": "manual"}).log


def test_a_bed_goes_on_evenly_into_a_piece_that_is_new(product):
    made = render(product, generator("stream", slice=4, crossfade=1), 14, audio=True)
    assert np.diff(made.log.at("/clip/start").times) == pytest.approx([3] * 4, abs=1e-4)
    levels = levels_db(made.audio, 2, 14, 0.2)
    assert levels.min() > np.median(levels) - 8
    first, second = (cut(made.audio, start, start + 1.5)[:, 0] for start in (4.2, 7.2))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.1


def test_the_sound_follows_from_the_seed_and_the_name_at_any_period(product):
    def sound(*options, name="p", **setup):
        return render(product, generator("rain", name), 2, *options, audio=True, **setup).audio

    assert np.array_equal(sound("--period", 64), sound("--period", 1000))
    assert not np.array_equal(sound(), sound(seed=2)) and not np.array_equal(sound(), sound(name="q"))


def test_gain_filter_pitch_and_mute_reach_a_sounding_generator(product):
    def late(*script):
        return cut(render(product, generator("rain", crossfade=0.1), 3, script=list(script), audio=True).audio, 2, 3)

    plain = late()
    assert level_db(late("1 /pool/p/gain_db f -12")) == pytest.approx(level_db(plain) - 12, abs=0.01)
    assert centroid_hz(late("1 /pool/p/lowpass_hz f 300")) < centroid_hz(plain) / 3
    assert centroid_hz(late("1 /pool/p/pitch f -12")) < centroid_hz(plain) * 0.75
    assert level_db(late("1 /pool/p/mute i 1")) < level_db(plain) - 30


@pytest.mark.parametrize("config, script", [
    ("", "4 /pool/p/strength f 1"),
    ("[scene storm]\n/pool/p/strength = 1\n", "3 /scene/load sf storm 1"),
    ("[control wet]\nvalue = 0\n[mod wet]\nfrom = /control/wet/value\nto = /pool/p/strength\ndepth = 0.9\n", "4 /control/wet/value f 1"),
])
def test_strength_is_moved_by_hand_by_a_scene_and_by_a_mod(product, config, script):
    audio = render(product, generator("rain", strength=0.1, crossfade=0.1) + config, 9, script=[script], audio=True).audio
    assert level_db(cut(audio, 7, 9)) > level_db(cut(audio, 1, 3)) + 6


def test_a_generator_with_no_strength_gives_up_its_voice_until_it_has_some(product):
    made = render(product, generator("wind", crossfade=0.5), 14, script=["1 /pool/p/strength f 0", "11 /pool/p/strength f 0.5"], audio=True)
    assert made.log.at("/clip/end").times == pytest.approx([6.55], abs=0.02)
    assert made.log.at("/clip/start").times == pytest.approx([0.05, 11.05], abs=0.02)
    assert level_db(cut(made.audio, 10, 11)) < -100 < -60 < level_db(cut(made.audio, 13, 14))


def test_triggers_start_pieces_of_a_generator_at_their_place(product):
    config = generator("fire", trigger="bar", slice=0.5, bearing=-90, distance_min=10, distance_max=10)
    made = render(product, config, 7, only="/clip,/beat/tick", audio=True)
    played = spans(made.log)
    assert len(played) >= 3 and {start for start, _, _ in played} <= {m.time for m in made.log.at("/beat/tick") if m.args[1] == 1}
    assert [end - start for start, end, _ in played] == pytest.approx([0.5] * len(played), abs=1e-4)
    assert level_db(made.audio[:, :1]) > level_db(made.audio[:, 1:]) + 6


def test_a_generator_keeps_to_its_hours_and_its_bus(product):
    config = "[bus far]\n" + generator("surf", bus="far", hour_from=10, hour_to=12, crossfade=0.2)
    made = render(product, config, 6, "--stems", product.folder, settings={"/day/hour": 11}, script=["2 /day/hour f 13"], audio=True)
    stem = soundfile.read(product.folder / "far.wav")[0]
    assert not made.audio.any() and level_db(cut(stem, 1, 2)) > max(-70, level_db(cut(stem, 5, 6)) + 30)


def test_a_generator_is_ducked_by_the_music(product):
    plain, ducked = (render(product, generator("stream"), 3, music=hiss(3, 1), settings={"/mix/duck_db": db}, audio=True).audio for db in (0, 20))
    assert level_db(cut(plain, 2, 3)) - level_db(cut(ducked, 2, 3)) == pytest.approx(20, abs=1.5)


def test_a_reload_leaves_a_generator_playing_and_can_change_its_kind(product):
    kept = generator("stream", "kept")
    config = product.text_file(kept + generator("rain"), ".conf")
    log, _ = render_with_change(product, config, lambda: config.write_text(generator("fire") + kept))
    assert [args[:2] for args in log.at("/clip/start").args] == [["kept", "stream"], ["p", "rain"], ["p", "fire"]]
    assert log.at("/clip/end").times == pytest.approx([7.05], abs=0.05)


def test_a_reload_can_put_a_generator_in_place_of_files(product):
    config = product.text_file(pool(product.clip_folder([hiss(1, 1)])), ".conf")
    log, audio = render_with_change(product, config, lambda: config.write_text(generator("stream")))
    assert [args[1:3] for args in log.at("/clip/start", 6.04).args] == [["stream", 120]] and level_db(cut(audio, 10, 12)) > -60


def test_a_loaded_state_goes_on_with_the_same_pieces(product):
    config = generator("stream", slice=4, slice_spread=1, crossfade=0.5) + generator("fire", "q", trigger="free", slice=1, gap_max=1)
    state = ("--state-dir", product.folder)
    whole = render(product, config, 20, *state, script=["8 /state/save s half"], audio=True)
    resumed = render(product, config, 14, *state, script=["2 /state/load s half"], seed=9, audio=True)
    assert whole.log.at("/clip/start", 8.1, 19.9).args == resumed.log.at("/clip/start", 2.1, 13.9).args
    assert levels_db(resumed.audio, 1, 8).min() > -50
    assert level_db(cut(whole.audio, 17, 19.9) - cut(resumed.audio, 11, 13.9)) < level_db(cut(whole.audio, 17, 19.9)) - 30


def test_status_names_the_generator(product):
    report = render(product, generator("surf"), 1, script=["0.5 /status"], only="/report").log
    assert report.at("/report/pool").args == [["p", 0, 0, "surf"]]


STORM = {"/weather/source": "manual", "/weather/manual_storm": 1}
THUNDER = generator("thunder", trigger="lightning", voices=6, distance_min=10, distance_max=110)


@pytest.mark.parametrize("seed", [1, 2])
def test_thunder_follows_each_flash_and_a_strong_one_is_near(product, seed):
    log = render(product, THUNDER, 120, only="/clip/start,/weather/lightning", settings=STORM, seed=seed).log
    due = sorted((m.time + 6 - 5 * m.args[0], 110 - 100 * m.args[0]) for m in log.at("/weather/lightning"))
    due = np.array([thunder for thunder in due if thunder[0] < 119])
    assert len(due) >= 3
    assert np.array([(m.time, m.args[5]) for m in log.at("/clip/start", end=119)]) == pytest.approx(due, abs=1e-3)
    assert not render(product, THUNDER, 30, settings={**STORM, "/weather/manual_storm": 0}).log


def test_thunder_that_is_on_its_way_is_saved(product):
    def storm(seconds, line, **more):
        return render(product, THUNDER, seconds, "--state-dir", product.folder, only="/clip/start,/weather/lightning",
                      script=line and [line], settings=STORM, **more).log

    saved_at = round(storm(60, None).at("/weather/lightning", 5).times[0] + 0.5, 2)
    whole = storm(saved_at + 7, f"{saved_at} /state/save s flash").at("/clip/start", saved_at)
    resumed = storm(8, "1 /state/load s flash", seed=9).at("/clip/start", 1)
    assert whole and resumed.args == whole.args
    assert np.array(whole.times) - saved_at + 1 == pytest.approx(resumed.times, abs=1e-4)
