"""Generated dance tracks whose sections are known exactly. Samples are mono, at RATE."""
from dataclasses import dataclass

import numpy as np

from support import music
from support.product import RATE

KICK_ROWS = {"four": "x...x...x...x...", "broken": "x.....x...x.....", "half": "x.........x....."}
CLUB = (("intro", 8), ("groove", 16), ("breakdown", 12), ("build", 8), ("drop", 12), ("groove", 12),
        ("kick build", 8), ("drop", 8))


@dataclass
class Section:
    name: str
    start: float
    end: float


def band(samples, low_hz, high_hz):
    hz = np.fft.rfftfreq(len(samples), 1 / RATE) + 1e-3
    slopes = np.sqrt((1 + (low_hz / hz) ** 4) * (1 + (hz / high_hz) ** 4))
    return np.fft.irfft(np.fft.rfft(samples) / slopes, len(samples))


def saw(semitones, seconds, gain, high_hz):
    ramp = 2 * (55 * 2 ** (semitones / 12) * music.timeline(seconds) % 1) - 1
    return gain * music.faded(band(ramp, 20, high_hz), 0.005)


def track(bpm, seed, form=CLUB, kicks="four", rises_by="riser", gap_beats=2):
    """A build rises by a `riser` of noise, a snare `roll`, or a `filter` that opens on a synth, and ends in a
    gap. The seed picks the key, the chords and the sounds. Returns the samples and the sections."""
    chance = np.random.default_rng(seed)
    beat, key, roots = 60 / bpm, int(chance.integers(-3, 8)), chance.choice([0, 3, 5, 7, 8, 10], 4, replace=False)
    kick, snare, hat = music.kick(chance.uniform(45, 62)), music.snare(seed), music.hat(seed)
    bars, sections, start = [], [], 0
    for name, length in form:
        sections.append(Section(name, start * 4 * beat, (start + length) * 4 * beat))
        for index in range(length):
            bar, root, done = music.silence(4 * beat), key + roots[(start + index) % 4], (index + 1) / length

            def play(row, sound):
                music.strike(bar, [step * beat / 4 for step in range(16) if row[step % len(row)] == "x"], sound)

            if name not in ("breakdown", "build"):
                play(KICK_ROWS[kicks], kick)
            if name != "breakdown":
                play("x" if name == "drop" else "..x.", hat)
            if name != "intro":
                play("x" + "." * 15, sum(saw(root + 24 + step, 4 * beat, 0.02, 1200) for step in (0, 3, 7)))
            if name in ("groove", "drop"):
                play("....x...", snare)
                play("..x.", saw(root % 12 - 3, beat / 2, 0.2 if name == "drop" else 0.1, 700))
            if name == "drop":
                play("x..x", sum(saw(root + 36 + step, beat / 3, 0.04, 6000) for step in (0, 3, 7)))
            if name.endswith("build"):
                if rises_by == "riser":
                    bar += music.hiss(4 * beat, -42 + 20 * done, seed + index, (1500, 5000 + 10000 * done))
                elif rises_by == "roll":
                    play(["x...", "x.", "x"][min(int(3 * done), 2)], (0.2 + 0.8 * done) * snare)
                else:
                    play("x.", saw(root + 36, beat / 2, 0.05 + 0.1 * done, 900 * 12 ** done))
                if index == length - 1 and gap_beats:
                    bar[-round(gap_beats * beat * RATE):] = 0
            bars.append(bar)
        start += length
    samples = music.silence(start * 4 * beat + 0.01)
    for index, bar in enumerate(bars):
        music.strike(samples, index * 4 * beat, bar)
    # Every track is played on the same few instruments, so a short echo gives each a timbre of its own.
    return 0.7 * (samples + 0.6 * np.roll(samples, int(chance.integers(30, 150)))), sections


def crossfade(tracks, seconds):
    """The set, and when each crossfade begins."""
    fade = np.sin(np.linspace(0, np.pi / 2, round(seconds * RATE)))
    mix, starts = tracks[0], []
    for following in tracks[1:]:
        starts.append((len(mix) - len(fade)) / RATE)
        both = mix[-len(fade):] * fade[::-1] + following[:len(fade)] * fade
        mix = np.concatenate([mix[:-len(fade)], both, following[len(fade):]])
    return mix, np.array(starts)
