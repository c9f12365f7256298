"""What each generator sounds like. tests/property/generators.c has their levels."""
import numpy as np
import pytest

from support.product import RATE

BEDS = ["wind", "rain", "surf", "crickets", "stream", "fire"]


def sound(product, kind, seconds, strength=0.5, rate=RATE, seed=1):
    made = product.render("--rate", rate, seconds=seconds + 4, audio=True, only="/clip", seed=seed,
                          config=f"[pool p]\ngenerator = {kind}\nstrength = {strength}\n",
                          settings={"/bird/activity": 0, "/mix/reverb_db": -60})
    return made.audio[4 * rate:]


def levels_db(audio, seconds):
    frames = round(seconds * RATE)
    return 10 * np.log10(np.mean(audio[:len(audio) // frames * frames].reshape(len(audio) // frames, -1) ** 2, axis=1) + 1e-15)


def spectrum(audio, rate=RATE):
    """Power in steps of 20 Hz, of both channels."""
    size = rate // 20
    blocks = audio[:len(audio) // size * size].T.reshape(-1, size)
    return 2 * np.mean(np.abs(np.fft.rfft(blocks * np.hanning(size))) ** 2, axis=0) / size ** 2 * 8 / 3


def peaks_of(values, reach):
    """Where a value is the largest within `reach` either way."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(values, reach, constant_values=np.inf), 2 * reach + 1)
    return np.flatnonzero(values == around.max(1))


@pytest.mark.parametrize("kind", BEDS)
def test_no_stretch_comes_round_again(product, kind):
    """Over a change of the bed's piece. Spectrum and level are flattened, since any two tones or clicks are alike."""
    audio = sound(product, kind, 136)[:, 0][::4]
    size, whole = RATE // 4, np.fft.rfft(audio)
    flat = np.fft.irfft(whole / np.repeat(np.add.reduceat(np.abs(whole), np.arange(0, len(whole), 200)), 200)[:len(whole)])
    flat = np.sign(flat)
    whole = np.fft.rfft(flat)
    for start in (2 * size, 60 * size):
        alike = np.fft.irfft(whole * np.fft.rfft(flat[start:start + size], len(flat)).conj()) / size
        assert alike[start] == pytest.approx(1, abs=0.05)
        alike[start - size:start + size] = 0
        assert np.abs(alike).max() < 0.25


def test_they_are_about_equally_loud(product):
    hz = np.arange(RATE // 40 + 1) * 20.0
    k_weighting = hz ** 4 / (hz ** 2 + 38 ** 2) ** 2 * (1 + 2.5 * (hz / 1680) ** 4) / (1 + (hz / 1680) ** 4)
    loudness = [10 * np.log10(spectrum(sound(product, kind, 30)) @ k_weighting) for kind in BEDS]
    assert np.ptp(loudness) < 6


@pytest.mark.parametrize("kind", BEDS)
def test_the_colour_is_the_same_at_any_rate(product, kind):
    def bands_db(rate):
        return 10 * np.log10(np.add.reduceat(spectrum(sound(product, kind, 25, rate=rate), rate), [2, 15, 100, 600])[:-1])

    usual = bands_db(RATE)
    for rate in (44100, 96000):
        assert bands_db(rate) == pytest.approx(usual, abs=3)


@pytest.mark.parametrize("strength", [0.1, 0.7])
def test_rain_has_near_drops(product, strength):
    levels = levels_db(np.diff(sound(product, "rain", 10, strength), axis=0), 0.002)
    assert 5 < np.sum(levels[peaks_of(levels, 3)] > np.median(levels) + 7) / 10 < 100


def test_surf_has_a_floor_and_no_two_waves_alike(product):
    levels = levels_db(sound(product, "surf", 110), 0.25)
    assert 6 < np.ptp(levels) < 22
    crests = peaks_of(np.convolve(levels, np.hanning(9), "same"), 12)
    assert 9 <= len(crests) <= 20 and np.diff(crests).std() > 3 and levels[crests].std() > 0.8


def test_crickets_are_several_uneven_and_at_different_distances(product):
    audio = sound(product, "crickets", 40)
    power = spectrum(audio)
    assert power[4000 // 20:5500 // 20].sum() > 0.95 * power.sum()
    levels = levels_db(audio, 0.004)
    pulses = peaks_of(levels, 2)
    pulses = pulses[levels[pulses] > np.percentile(levels, 10) + 12]
    assert np.ptp(np.percentile(levels[pulses], [10, 90])) > 8
    assert np.ptp(np.percentile((levels_db(audio[:, 0], 0.004) - levels_db(audio[:, 1], 0.004))[pulses], [10, 90])) > 4
    swing = levels_db(audio, 0.02) - levels_db(audio, 0.02).mean()
    assert (np.correlate(swing, swing, "full")[len(swing) + 10:] / (swing @ swing)).max() < 0.5


def test_wind_gusts_and_rises_in_pitch_as_it_grows(product):
    weak, strong = (sound(product, "wind", 40, strength) for strength in (0.1, 1))
    assert np.ptp(levels_db(weak, 1)) > 4
    middles = [np.searchsorted(np.cumsum(spectrum(audio)), spectrum(audio).sum() / 2) for audio in (weak, strong)]
    assert middles[1] > 1.3 * middles[0]


def test_a_fire_snaps_and_a_stream_does_not(product):
    fire, stream = (levels_db(np.diff(sound(product, kind, 15), axis=0), 0.02) for kind in ("fire", "stream"))
    assert fire.max() - np.median(fire) > 20 > stream.max() - np.median(stream)


def test_thunder_is_low_and_rolls_with_silence_between(product):
    audio = sound(product, "thunder", 110, 1)
    power, sounding = spectrum(audio), levels_db(audio, 1) > -80
    assert power[:500 // 20].sum() > 0.85 * power.sum()
    assert 0.1 < sounding.mean() < 0.7 and np.sum(np.diff(sounding.astype(int)) > 0) >= 1
