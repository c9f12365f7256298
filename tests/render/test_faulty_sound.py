"""Sound as faulty gear gives it: one lead wired the wrong way, and samples that are wild."""
import numpy as np
import pytest

from support import music
from support.product import RATE

HEARD = "/beat/tick,/audio/level,/audio/kick"


def played(product, clip, layout="stereo", width=0):
    config = f"[mix]\nlayout = {layout}\n[pool p]\npath = {product.clip_folder([clip])}\nwidth = {width}\n"
    return product.render(config=config, settings={"/mix/birds_db": -60}, script=["0 /pool/p/play"], seconds=1.5,
                          only="/clip", audio=True).audio


def test_an_inverted_input_is_heard_exactly_as_a_sound_one(product):
    song = music.groove(seconds=10)[0]
    sound, inverted = (product.render(music=np.stack([song, sign * song], 1), only=HEARD) for sign in (1, -1))
    assert len(sound.log.at("/beat/tick")) > 10 and inverted.text == sound.text


def level(product, left, right):
    return product.render(music=np.stack([left, right], 1), only="/audio/level", settings={"/audio/auto_gain": 0}).log


@pytest.mark.parametrize("spread, gain, offset", [(0.8, 1, 0), (0, 0.5, 0), (0, 1, 0.2)])
def test_a_wide_uneven_or_offset_input_is_turned_over_too(product, spread, gain, offset):
    middle, side = music.hiss(5, -25, seed=1), spread * music.hiss(5, -25, seed=2)
    left, right = middle + side / 2, gain * (middle - side / 2)
    sound, inverted = (level(product, left + offset, sign * right + offset).at("/audio/level", 4).column() for sign in (1, -1))
    assert min(sound) > 0 and inverted == pytest.approx(sound, rel=0.01)


def test_a_lead_that_is_turned_and_mended_while_playing_is_followed(product):
    tone = music.tone(440, 6)
    signs = np.repeat([1, -1, 1], 2 * RATE)
    log = level(product, tone, signs * tone)
    levels = [np.mean(log.at("/audio/level", start + 1.2, start + 1.9).column()) for start in (0, 2, 4)]
    assert levels[0] > 0 and levels == pytest.approx([levels[0]] * 3, rel=0.02)


def test_unrelated_channels_are_summed_as_they_are(product):
    left, right = music.hiss(5, -25, seed=1), music.hiss(5, -25, seed=2)
    middle = (left + right) / 2
    assert level(product, left, right).column() == pytest.approx(level(product, middle, middle).column(), rel=1e-3)


@pytest.mark.parametrize("layout, width", [("stereo", 0), ("stereo", 0.5), ("ring8", 1), ("ambix", 1)])
def test_an_inverted_clip_plays_as_a_sound_one(product, layout, width):
    tone = music.tone(500, 1)
    sound, inverted = (played(product, np.stack([tone, sign * tone], 1), layout, width) for sign in (1, -1))
    assert np.abs(sound).max() > 0.001 and np.array_equal(inverted, sound)


def test_the_channels_of_a_surround_clip_do_not_cancel(product):
    tone = music.tone(500, 1)
    sound, inverted = (played(product, np.outer(tone, [1, 1, sign, sign]), width=1) for sign in (1, -1))
    assert np.abs(sound).max() > 0.001 and np.array_equal(inverted, sound)


@pytest.mark.parametrize("wild", [1e30, -1e5, 100])
def test_a_wild_stretch_of_a_clip_is_silence(product, wild):
    damaged, cut = music.tone(300, 1, 0.01), music.tone(300, 1, 0.01)
    damaged[RATE // 4:RATE // 2], cut[RATE // 4:RATE // 2] = wild, 0
    expected = played(product, cut)
    assert np.abs(expected).max() > 0 and np.array_equal(played(product, damaged), expected)
