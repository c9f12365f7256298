"""aubio's beat tracker behind the gate and the clock."""
import numpy as np
import pytest

from support import music

AUBIO = {"/clock/tracker": "aubio"}
METHODS = ("specflux", "energy", "hfc", "complex", "phase", "wphase", "specdiff", "kl", "mkl")


def ticks(product, samples, settings, script=None):
    return product.render(music=samples, settings=settings, script=script, only="/beat/tick").log


def test_its_beats_are_on_time_and_stop_with_the_music(product):
    samples, beats = music.groove(124, 30)[:2]
    log = ticks(product, np.concatenate([samples, music.hiss(10, -70)]), AUBIO)
    steady = [message for message in log if 12 < message.time < 29]
    assert len(steady) in (35, 36) and max(np.abs(beats - message.time).min() for message in steady) < 0.04
    assert np.median([message.args[2] for message in steady]) == pytest.approx(124, abs=0.5)
    assert set(np.diff([message.args[1] for message in steady[-16:]])) == {1, -3} and log[-1].time < 33
    assert log.times != ticks(product, samples, {}).times


def test_hiss_gives_no_beats(product):
    assert not ticks(product, music.hiss(15, -30), AUBIO)


def test_the_range_folds_its_tempo(product):
    log = ticks(product, music.groove(124, 16)[0], {**AUBIO, "/clock/bpm_min": 50, "/clock/bpm_max": 100})
    assert log[-1].args[2] == pytest.approx(62, abs=1)


def test_each_onset_method_gives_beats_of_its_own(product):
    samples = music.groove(124, 10)[0]
    heard = {tuple(ticks(product, samples, {**AUBIO, "/clock/aubio_onset": method}).times) for method in METHODS}
    assert len(heard) == len(METHODS) and all(heard)


def test_the_tracker_can_be_switched_while_the_music_plays(product):
    samples, beats = music.groove(124, 36)[:2]
    times = np.array(ticks(product, samples, {}, ["10 /clock/tracker s aubio", "26 /clock/tracker s terrasong"]).times)
    errors = np.array([np.abs(beats - time).min() for time in times])
    assert np.diff(times).min() > 0.19 and np.diff(times).max() < 4
    assert errors[(times > 20) & (times < 26)].max() < 0.04 and errors[(times > 27) & (times < 35)].max() < 0.01
