"""Four to the floor, beside parts that pull against it."""
import numpy as np
import pytest

from support import music
from support.beat_scores import distances, f_measure


def hear(product, samples, address):
    log = product.render(music=samples, only=address, settings={"/bird/activity": 0, "/spawn/count": 0}).log
    return np.array(log.at(address).times)


@pytest.mark.slow
@pytest.mark.parametrize("bpm, steps", [(122, "x.."), (142, "x.."), (130, "x...."), (128, "..x..x.."), (135, "...x")])
def test_the_kick_outvotes_a_syncopated_part(product, bpm, steps):
    pluck = music.struck(music.faded(music.note(36, 0.15, 0.08), 0.003), 0.06)
    samples, beats = music.drum_machine([(music.kick(), "x..."), (music.hat(), "..x."), (pluck, steps)], bpm, 18)
    heard = hear(product, samples, "/beat/tick")
    assert f_measure(beats[beats > 7], heard[heard > 7]) > 0.9


def bass_note(hz, seconds, gain, harmonics=(1,)):
    wave = sum(music.tone(hz * harmonic, seconds, 1 / harmonic) for harmonic in harmonics)
    return music.faded(gain * wave / np.abs(wave).max(), 0.005)


def assert_kicks_heard(product, kicks, bass, steps, within_s=0.01):
    bpm, seconds = 126, 12
    samples, beats = music.drum_machine([(music.kick(), kicks), (music.hat(), "..x."), (bass, steps)], bpm, seconds)
    sixteenths = (beats[:, None] + np.arange(4) * 15 / bpm).ravel()
    struck = sixteenths[np.resize([step == "x" for step in kicks], len(sixteenths)) & (sixteenths < seconds)]
    heard = hear(product, samples, "/audio/kick")
    assert f_measure(struck, heard, 0.03) > 0.92
    assert np.median(distances(struck, heard)) <= within_s


SINE, SAW, SQUARE = (1,), range(1, 16), range(1, 16, 2)


@pytest.mark.slow
@pytest.mark.parametrize("hz, steps, sixteenths, gain, harmonics", [
    (49, "..x.", 1.9, 0.2, SINE), (62, ".xxx", 0.9, 0.2, SINE), (55, "..xx", 0.9, 0.2, SINE),
    (41, "..x.", 1.9, 0.35, SAW), (110, "x..", 2, 0.3, SQUARE), (73, "xxxx", 0.8, 0.3, SAW), (37, "x" + 15 * ".", 16, 0.4, SINE)])
def test_a_bass_line_is_no_kick(product, hz, steps, sixteenths, gain, harmonics):
    assert_kicks_heard(product, "x...", bass_note(hz, sixteenths * 15 / 126, gain, harmonics), steps)


def test_a_saw_as_loud_as_the_kick_only_delays_it(product):
    assert_kicks_heard(product, "x...", bass_note(41, 0.226, 0.55, SAW), "..x.", within_s=0.015)


@pytest.mark.parametrize("kicks", ["x.....x...xx....", "x..." * 6 + "x.x.xxxx", "x..." * 8 + "...." * 10 + "x..." * 8],
                         ids=["broken", "fill", "breakdown"])
def test_kicks_need_not_be_even(product, kicks):
    assert_kicks_heard(product, kicks, bass_note(58, 0.2, 0.25, SAW), "..x.")
