"""The parameters that are made for mods to drive: each acts at once."""
import numpy as np
import pytest

from support import music
from support.product import RATE

NOON = {"/day/source": "manual", "/day/hour": 12, "/layer/source": "manual", "/layer/manual": 3, "/palette/blend": 60}
DRY = {"/bird/activity": 0, "/mix/reverb_db": -60}


def pool(product, clips, **keys):
    return f"[pool p]\npath = {product.clip_folder(clips)}\ngain_spread_db = 0\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


def sound(product, config, seconds, script, *options):
    done = product.render(*options, config=config, seconds=seconds, script=script, settings=DRY, only="/clip", audio=True)
    return done.audio.sum(1), done.log


def part(samples, start, end):
    return samples[int(start * RATE):int(end * RATE)]


def strongest_hz(samples):
    return np.abs(np.fft.rfft(samples * np.hanning(len(samples)))).argmax() * RATE / len(samples)


def test_added_height_is_held_by_a_freeze_and_lowered_by_the_fade(product):
    script = ["1 /height/add f 0.5", "2 /height/freeze i 1", "2.5 /height/add f 0.25", "3 /height/override f 1", "4 /height/fade f 1"]
    log = product.render(seconds=5, script=script, settings={"/height/pulse": 0, "/height/manual": 0.5}, only="/terrain/height").log
    assert [log.at("/terrain/height", time)[0].args[0] for time in (0.9, 1.01, 2.9, 3.9, 4.9)] == [0, 0.5, 0.5, 0.75, 0]


def test_the_grade_acts_at_once_and_comes_back_exactly(product):
    script = ["1 /palette/brightness f 0", "2 /palette/brightness f 1", "2 /palette/saturation f 0", "3 /palette/saturation f 1",
              "3 /palette/hue_shift f 180", "4 /palette/hue_shift f 0", "4 /palette/fog_brightness f 0.5", "5 /palette/fog_brightness f 1"]
    log = product.render(seconds=6, script=script, settings={**NOON, "/palette/colours": "#b06060"}, only="/palette").log
    main, fog = ([np.array(log.at(address, time + 0.01)[0].args) for time in range(6)] for address in ("/palette/main", "/palette/fog"))
    assert main[1].max() == 0 and np.ptp(main[2]) < 1e-3 and main[3].argmin() == 0
    assert list(main[0]) == list(main[4]) == list(main[5]) and list(fog[0]) == list(fog[5]) and fog[4].sum() < 0.55 * fog[0].sum()


def test_the_view(product):
    script = ["1 /camera/roll f 10", "1 /camera/pitch f -20", "1 /camera/fov f 50", "1 /camera/fog f 1"]
    log = product.render(seconds=2, script=script, only="/camera/view").log
    assert log[0].args == [0, 0, 86, 600] and log.at("/camera/view", 1.01)[0].args == pytest.approx([10, -20, 50, 30])


@pytest.mark.parametrize("semitones, end", [(12, 2.5), (-12, 7)])
def test_pitch_reaches_a_sounding_clip_and_moves_its_end(product, semitones, end):
    config = pool(product, [music.tone(440, 4)], trigger="manual")
    samples, log = sound(product, config, 8, ["0 /pool/p/play", f"1 /pool/p/pitch f {semitones}"])
    assert strongest_hz(part(samples, 0.2, 0.9)) == pytest.approx(440, abs=2)
    assert strongest_hz(part(samples, 1.2, 2.2)) == pytest.approx(440 * 2 ** (semitones / 12), abs=2)
    assert log.at("/clip/end").times == pytest.approx([end + 0.055], abs=0.02)
    assert np.flatnonzero(np.abs(samples) > 1e-4)[-1] / RATE == pytest.approx(log.at("/clip/end").times[0], abs=0.005)
    steepest = 2 * np.pi * max(440, 440 * 2 ** (semitones / 12)) / RATE * np.abs(samples).max()
    assert np.abs(np.diff(part(samples, 0.9, 1.2))).max() < 1.02 * steepest


def test_a_bed_stays_level_while_its_pitch_swings_and_is_the_same_at_any_period(product):
    config = (pool(product, [music.hiss(3, -20, seed, (100, 2000)) for seed in range(3)], trigger="bed", crossfade=0.5)
              + "[mod m]\nfrom = sine\nseconds = 1.7\nto = /pool/p/pitch\ndepth = 12\n")
    (samples, log), (again, _) = (sound(product, config, 30, None, "--period", period) for period in (64, 1000))
    levels = 20 * np.log10(part(samples, 1, 30).reshape(-1, RATE // 10).std(1))
    assert len(log.at("/clip/start")) > 10 and np.abs(levels - np.median(levels)).max() < 2.5 and np.array_equal(samples, again)


def test_a_retuned_bed_goes_on_from_a_state(product):
    config = pool(product, [music.hiss(4, -20, seed, (100, 2000)) for seed in range(3)], trigger="bed", crossfade=0.5)
    _, first = sound(product, config, 16, ["1 /pool/p/pitch f -7", "2 /state/save s low"])
    _, second = sound(product, config, 15, ["1 /state/load s low"])
    assert np.add(second.at("/clip/start", 1.5).times, 1) == pytest.approx(first.at("/clip/start", 2.5).times, abs=1e-3)


def test_the_filter_reaches_a_sounding_clip_and_opens_fully_again(product):
    config = pool(product, [music.tone(100, 4) + music.tone(4000, 4)], trigger="manual")
    plain, _ = sound(product, config, 4, ["0 /pool/p/play"])
    filtered, _ = sound(product, config, 4, ["0 /pool/p/play", "1 /pool/p/lowpass_hz f 1000", "3 /pool/p/lowpass_hz f 20000"])
    spectra = [np.abs(np.fft.rfft(part(samples, 1.5, 2.5)))[[100, 4000]] for samples in (filtered, plain)]
    assert 20 * np.log10(spectra[0] / spectra[1]) == pytest.approx([0, -24.5], abs=0.5)
    assert np.array_equal(part(filtered, 3.2, 4), part(plain, 3.2, 4)) and np.abs(filtered).max() < 1.1 * np.abs(plain).max()


def test_the_offset_of_spheres_counts_beats_and_what_is_heard(product):
    log = product.render(seconds=8, settings={"/clock/source": "fixed", "/spawn/every": 4, "/spawn/offset": 1}, only="/spawn/new,/beat/tick").log
    assert log.at("/spawn/new").times == log.at("/beat/tick").times[1::4]
    log = product.render(seconds=12, script=[f"{2 * i + 1} /audio/call_track" for i in range(6)], only="/spawn/new",
                         settings={"/spawn/trigger": "track", "/spawn/every": 3, "/spawn/offset": 2}).log
    assert log.times == pytest.approx([5, 11], abs=0.1)
