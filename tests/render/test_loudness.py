"""/audio/loudness, against the figures of EBU Tech 3341 and ITU-R BS.1770."""
import numpy as np
import pytest

from support import music
from support.product import RATE


def sine(db, seconds, rate=RATE, hz=1000):
    return 10 ** (db / 20) * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


def loudness(product, left, right=None, rate=RATE):
    song = product.sound_file(np.column_stack([left, left if right is None else right]), rate)
    return product.render("--rate", rate, music=song, only="/audio/loudness").log


@pytest.mark.parametrize("rate, db", [(48000, -23), (48000, -33), (22050, -23), (44100, -23), (96000, -23), (192000, -23)])
def test_a_stereo_sine_reads_its_level_from_the_start(product, rate, db):
    log = loudness(product, sine(db, 4, rate), rate=rate)
    assert len(log) > 230 and np.array(log.column()) == pytest.approx(db, abs=0.1)


def test_the_window_is_three_seconds(product):
    cycle = np.concatenate([sine(-20, 1.34), sine(-30, 1.66)])
    log = loudness(product, np.tile(cycle, 3))
    assert np.array(log.at("/audio/loudness", 3).column()) == pytest.approx(-23, abs=0.1)


def test_each_side_counts_whatever_its_phase(product):
    tone = sine(-23, 1)
    assert loudness(product, tone, -tone).column()[-1] == pytest.approx(-23, abs=0.1)
    assert loudness(product, 0 * tone, tone).column()[-1] == pytest.approx(-26, abs=0.1)


def test_treble_weighs_more(product):
    assert loudness(product, sine(-23, 1, hz=10000)).column()[-1] == pytest.approx(-23 + 4.04 - 0.69, abs=0.1)


def test_it_keeps_to_its_range_and_comes_back_from_any_input(product):
    wild = np.tile([1e30, np.nan, 3, -3, np.inf, -1000], RATE // 6)
    log = loudness(product, np.concatenate([music.silence(1), wild, music.silence(4)]))
    assert set(log.at("/audio/loudness", 0, 1).column()) == set(log.at("/audio/loudness", 5.3).column()) == {-70}
    assert max(log.column()) == 0


def test_neither_the_period_nor_taking_it_changes_anything(product):
    song = product.sound_file(music.groove(seconds=8)[0])
    others = "/audio/level,/audio/intensity,/beat,/terrain/height,/palette,/spawn,/bird"
    without, short, long = (product.render("--period", period, music=song, only=only, audio=True) for period, only in (
        (256, others), (64, others + ",/audio/loudness"), (1000, others + ",/audio/loudness")))
    assert short.text == long.text and len(set(short.log.at("/audio/loudness").column())) > 100
    assert [line for line in short.text.splitlines() if "/audio/loudness" not in line] == without.text.splitlines()
    assert np.array_equal(short.audio, without.audio)
