"""Sings a melody on made-up syllables. Debian has few songs, and a voice has soft, loose attacks, vibrato and hiss
that the network must learn to hear past."""
import numpy as np
from scipy import signal  # type: ignore[import]

from .midi import Note
from .sound import RATE, Array, Chance, add, at_level, equaliser, filtered, noise, seconds, silence

VOWELS_HZ = ((730, 1090, 2440), (530, 1840, 2480), (300, 2200, 3000), (570, 840, 2410), (320, 870, 2240))


def syllable(chance: Chance, pitch: float, glide_from: float, length_s: float, vibrato: float) -> Array:
    t = seconds(length_s + 0.06)
    pitches = pitch + (glide_from - pitch) * np.exp(-t / 0.05) + vibrato * np.minimum(t / 0.4, 1) * np.sin(2 * np.pi * 5.5 * t)
    breath = signal.sawtooth(2 * np.pi * np.cumsum(440 * 2 ** ((pitches - 69) / 12)) / RATE) + 0.1 * noise(chance, len(t))
    vowel = VOWELS_HZ[chance.integers(len(VOWELS_HZ))]
    sound = 0.05 * breath + sum(signal.lfilter(*signal.iirpeak(hz * chance.normal(1.05, 0.05), 6, RATE), breath) for hz in vowel)
    shape = np.minimum(t / chance.uniform(0.01, 0.08), 1) * np.minimum(t[::-1] / 0.07, 1)
    return at_level((sound * shape).astype(np.float32), chance.normal(0, 2))


def sing(chance: Chance, notes: list[Note], length_s: float) -> Array:
    """Times are in seconds."""
    track, vibrato, loose_s = silence(length_s), chance.uniform(0.1, 0.8), chance.uniform(0.01, 0.04)
    hisses = [at_level(filtered(noise(chance, RATE), equaliser(chance, 4, low_hz))) for low_hz in (1500, 3000, 5500)]
    octave = 12 * round((chance.uniform(52, 68) - np.median([note.pitch for note in notes])) / 12)
    for before, note in zip(notes, notes[1:]):
        if note.start - before.start < 0.1:
            continue
        start_s, glide = note.start + chance.normal(0, loose_s), np.clip(before.pitch - note.pitch, -3, 2)
        add(track, start_s, syllable(chance, note.pitch + octave, note.pitch + octave + glide, min(note.length, 3), vibrato))
        if chance.random() < 0.4:
            count = round(chance.uniform(0.02, 0.12) * RATE)
            hiss = hisses[chance.integers(len(hisses))][-count:] * np.hanning(count) * chance.uniform(0.1, 0.5)
            add(track, start_s - count / RATE, hiss.astype(np.float32))
    return track
