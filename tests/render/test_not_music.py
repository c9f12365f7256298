"""Talk, applause and noise between songs."""
import subprocess

import numpy as np
import pytest
import soundfile

from support import music
from support.product import BUILD, RATE

SONG_S, BETWEEN_S = 10, 14
WORDS = ("Thank you very much. We need a minute to change a string, so let me say who is on stage tonight. On the left "
         "is my sister, who also drove the van. Behind her is a man we met this morning at the station, and who turned "
         "out to own a tambourine. Please be kind to him, and please mind the cables on your way out.")


def talk(folder):
    subprocess.run(["espeak-ng", "-w", folder / "talk.wav", WORDS], check=True)
    samples, rate = soundfile.read(folder / "talk.wav")
    return np.interp(music.timeline(BETWEEN_S) * rate, np.arange(len(samples)), samples)


def applause(folder):
    samples, chance = music.silence(BETWEEN_S), np.random.default_rng(0)
    for pair in range(15):
        clap = music.struck(music.hiss(0.04, -20, pair, (600, 5000)), 0.004)
        claps = np.cumsum(chance.normal(chance.uniform(0.22, 0.35), 0.03, 70))
        music.strike(samples, claps[claps < BETWEEN_S - 0.1], clap)
    return samples


def clatter(folder):
    """Things are put down on a stage, at no tempo, and ring."""
    samples, chance = music.hiss(BETWEEN_S, -55, 0, (60, 8000)), np.random.default_rng(0)
    for thing in range(12):
        low_hz = chance.uniform(80, 2000)
        knock = music.struck(music.hiss(0.5, chance.uniform(-25, -12), thing, (low_hz, 3 * low_hz)), chance.uniform(0.02, 0.12))
        music.strike(samples, chance.uniform(0, BETWEEN_S - 0.6, 2), knock)
    return samples


def hear(product, samples, settings=None):
    return product.render(music=samples, only="/beat/tick,/audio/music,/terrain/height",
                          settings={"/bird/activity": 0, "/spawn/count": 0, **(settings or {})}).log


def mean(log, address, start, end=np.inf):
    return np.mean(log.at(address, start, end).column())


def between_songs(sound):
    song = music.groove(122, SONG_S)[0]
    return np.concatenate([song, 0.06 * sound / sound.std(), song])


@pytest.mark.slow
@pytest.mark.parametrize("make", [talk, applause, clatter])
def test_the_beats_stop_and_the_land_sinks_until_the_next_song(product, tmp_path, make):
    log, late, back = hear(product, between_songs(make(tmp_path))), SONG_S + 10, SONG_S + BETWEEN_S
    assert mean(log, "/audio/music", 5, SONG_S) > 0.7 and mean(log, "/audio/music", late, back) < 0.3
    assert not log.at("/beat/tick", late, back) and len(log.at("/beat/tick", back + 6)) >= 7
    assert mean(log, "/terrain/height", late + 2, back) < mean(log, "/terrain/height", SONG_S - 2, SONG_S) / 2


def test_only_intensity_sinks_for_talk(product, tmp_path):
    log = hear(product, between_songs(talk(tmp_path)), {"/layer/source": "music"})
    assert mean(log, "/terrain/height", SONG_S + 10, SONG_S + BETWEEN_S) > 0.6


@pytest.mark.slow
def test_words_over_a_beat_in_a_hall_are_music(product, tmp_path):
    song, words = music.groove(92, BETWEEN_S)[0], talk(tmp_path)
    log = hear(product, music.in_a_hall(song + words * song.std() / words.std()))
    assert mean(log, "/audio/music", 6) > 0.7 and len(log.at("/beat/tick", 8, BETWEEN_S)) >= 8


@pytest.mark.slow
def test_slow_chords_without_drums_are_music(product):
    samples = 3 * music.pads(np.arange(0, 20, 5.0), 20, fade=1)
    log = hear(product, samples)
    assert mean(log, "/audio/music", 8) > 0.6


@pytest.mark.slow
def test_talk_after_a_long_and_full_song_stops_the_beats(product, tmp_path):
    demo, rate = soundfile.read(BUILD / "sounds/demo.flac", always_2d=True)
    song, words = demo[:40 * rate].mean(1), talk(tmp_path)
    assert rate == RATE
    log = hear(product, np.concatenate([song, 0.06 * words / words.std()]))
    assert log.at("/beat/tick", 35, 40) and not log.at("/beat/tick", 50)
