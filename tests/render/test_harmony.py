"""The chroma and the key, and the colours, pools and birds that follow the key."""
import numpy as np
import pytest

from support import music
from support.product import RATE

C, D, E_FLAT, F_SHARP, G, A = 0, 2, 3, 6, 7, 9
CADENCES = {"major": ((0, 4), (5, 4), (7, 4), (0, 4)), "minor": ((0, 3), (5, 3), (7, 4), (0, 3))}
NO_BIRDS = {"/bird/activity": 0}


def song(tonic, seconds, scale="major", cents=0):
    """Chords over their roots and a kick, a chord a second."""
    from_a = (tonic + 3) % 12 + cents / 100
    bars = [music.faded(music.note(from_a + root, 1, 0.05)
                        + sum(music.note(from_a + 24 + (root + step) % 12, 1, 0.03) for step in (0, third, 7)))
            for root, third in CADENCES[scale]]
    track = np.resize(np.concatenate(bars), seconds * RATE)
    music.strike(track, music.beat_times(120, seconds), music.kick())
    return track


def keys_named(log):
    """Each change of the key once it is known, with its time."""
    changes = []
    for message in log.at("/audio/key"):
        if (changes or message.args[2] > 0.4) and (not changes or changes[-1][1] != tuple(message.args[:2])):
            changes.append((message.time, tuple(message.args[:2])))
    return changes


def strongest_note(samples):
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 8 * RATE))
    return 69 + 12 * np.log2(spectrum.argmax() / 8 / 440)


def test_the_chroma_shows_a_chord_and_ends_with_it(product):
    chord = sum(music.tone(hz, 2, 0.1) for hz in (293.66, 369.99, 440))
    log = product.render(music=np.concatenate([chord, music.silence(3)]), only="/audio/chroma").log
    chroma = np.array(log.at("/audio/chroma", 1.5)[0].args)
    assert chroma[[D, F_SHARP, A]].min() > 0.6 and np.delete(chroma, [D, F_SHARP, A]).max() < 0.1
    assert max(log[-1].args) == 0


@pytest.mark.parametrize("tonic, scale, cents", [(C, "major", 0), (F_SHARP, "minor", 0), (E_FLAT, "major", 40),
                                                 (A, "minor", -40)])
def test_the_key_is_named_once_even_when_detuned(product, tonic, scale, cents):
    log = product.render(music=song(tonic, 20, scale, cents), only="/audio/key").log
    (when, key), = keys_named(log)
    assert key == (tonic, scale == "minor") and when < 12 and log[-1].args[2] > 0.7


@pytest.mark.slow
@pytest.mark.parametrize("second, within_s", [(E_FLAT, 20), (G, 38)])
def test_the_key_follows_a_change(product, second, within_s):
    log = product.render(music=np.concatenate([song(C, 40), song(second, 40)]), only="/audio/key").log
    changes = keys_named(log)
    assert [key for _, key in changes] == [(C, 0), (second, 0)] and 40 < changes[1][0] < 40 + within_s


def test_noise_has_no_key_and_silence_keeps_the_last(product):
    log = product.render(music=np.concatenate([music.hiss(12, -20), song(D, 20), music.silence(10)]), only="/audio/key").log
    assert max(message.args[2] for message in log if message.time < 12) < 0.2
    assert log[-1].args == [D, 0, 0]


def test_the_key_turns_the_hues_by_fifths_and_a_state_keeps_that(product):
    still = {"/day/source": "manual", "/layer/source": "manual", "/palette/renewal": "manual", "/palette/build_glow": 0}
    turned = product.render(music=song(D, 16), settings={**still, "/palette/follow_key": 0.5}, only="/palette/main",
                            script=["15 /state/save s turned"]).log
    shifted = product.render(music=song(D, 16), settings={**still, "/palette/hue_shift": 30}, only="/palette/main").log
    assert turned[-1].args == pytest.approx(shifted[-1].args, abs=1e-3)
    assert np.abs(np.diff([message.args for message in turned if message.time > 3], axis=0)).max() < 0.02
    loaded = product.render(seconds=3, script=["0 /state/load s turned"], only="/palette/main").log
    assert loaded[-1].args == pytest.approx(turned[-1].args, abs=1e-3)


@pytest.mark.parametrize("keys, note", [("", 69), ("follow_key = on\n", 74.3), ("follow_key = on\nscale = minor\n", 71.3)])
def test_a_sounding_clip_goes_to_the_key_and_its_tuning(product, keys, note):
    config = f"[pool p]\npath = {product.clip_folder([music.tone(440, 30)])}\ntrigger = manual\nroot = a\n{keys}"
    audio = product.render(music=song(D, 16, cents=30), config=config, script=["0 /pool/p/play"], settings=NO_BIRDS,
                           audio=True).audio.sum(1)
    assert strongest_note(audio[RATE:2 * RATE]) == pytest.approx(69, abs=0.05)
    assert strongest_note(audio[14 * RATE:15 * RATE]) == pytest.approx(note, abs=0.1)


def test_tuned_birds_sing_the_same_songs_in_the_scale(product):
    track = song(E_FLAT, 60)
    free, tuned = (product.render(music=track, only="/bird/song", audio=True,
                                  settings={"/bird/activity": 1, "/bird/follow_key": follow}) for follow in (0, 1))
    assert free.log.times == tuned.log.times and [m.args for m in free.log] == [m.args for m in tuned.log]
    assert len(free.log.at("/bird/song")) > 10

    def share_in_scale(render):
        samples = render.audio[12 * RATE:].sum(1)
        power = np.abs(np.fft.rfft(samples))[1:] ** 2
        notes = 69 + 12 * np.log2(np.fft.rfftfreq(len(samples), 1 / RATE)[1:] / 440)
        return power[np.isin((np.round(notes) - E_FLAT) % 12, (0, 2, 4, 7, 9))].sum() / power.sum()

    assert share_in_scale(tuned) > share_in_scale(free) + 0.25
