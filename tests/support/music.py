"""Generated music whose beats are known exactly. Samples are mono, at RATE; times are in seconds."""
import numpy as np

from support.product import RATE

# Roots of a chord sequence, in semitones above the key; the flag is set for a minor chord.
CHORDS = [(0, False), (9, True), (5, False), (7, False), (2, True), (10, False), (4, True)]


def timeline(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def tone(hz, seconds, gain=0.25):
    return gain * np.sin(2 * np.pi * hz * timeline(seconds))


def hiss(seconds, db, seed=0, band=None):
    """White noise at an RMS level in dBFS, or the part of it between two frequencies."""
    samples = np.random.default_rng(seed).normal(size=round(seconds * RATE))
    if band:
        bins, hz = np.fft.rfft(samples), np.fft.rfftfreq(len(samples), 1 / RATE)
        bins[(hz < band[0]) | (hz > band[1])] = 0
        samples = np.fft.irfft(bins, len(samples))
    return samples * 10 ** (db / 20) / np.sqrt(np.mean(samples ** 2))


def struck(samples, half_life):
    """The sound, dying away to nothing."""
    return samples * 0.5 ** (np.arange(len(samples)) / RATE / half_life) * np.linspace(1, 0, len(samples))


def kick(hz=55):
    pitch = hz * (1 + 1.8 * 0.5 ** (timeline(0.25) / 0.012))
    return struck(0.55 * np.sin(2 * np.pi * np.cumsum(pitch) / RATE), 0.045)


def snare(seed=0):
    return struck(hiss(0.2, -18, seed, (400, 8000)) + tone(210, 0.2, 0.1), 0.03)


def hat(seed=0):
    return struck(hiss(0.08, -27, seed, (7000, 17000)), 0.012)


def note(semitones, seconds, gain):
    """A tone with three harmonics, so many semitones above 55 Hz."""
    hz = 55 * 2 ** (semitones / 12)
    return sum(tone(hz * harmonic, seconds, gain / harmonic ** 1.5) for harmonic in (1, 2, 3))


def chord(bar, seconds, seed=0, gain=0.02):
    root, minor = CHORDS[(bar + seed) % len(CHORDS)]
    return sum(note(24 + root + step, seconds, gain) for step in (0, 4 - minor, 7))


def faded(samples, seconds=0.03):
    ramp = np.minimum(np.arange(len(samples)) / (seconds * RATE), 1)
    return samples * ramp * ramp[::-1]


def strike(track, times, sound):
    """Mixes the sound into the track at each time."""
    for start in np.rint(np.atleast_1d(times) * RATE).astype(int):
        if start < len(track):
            track[start:start + len(sound)] += sound[:len(track) - start]
    return track


def beat_times(bpm, seconds, first=0.2, end_bpm=None):
    """Even beats, or those of a tempo that moves evenly to `end_bpm`."""
    times = [first]
    while times[-1] < seconds:
        times.append(times[-1] + 60 / np.interp(times[-1], [0, seconds], [bpm, end_bpm or bpm]))
    return np.array(times[:-1])


def kicks(bpm, seconds, first=0.2):
    """Dry kicks with digital silence between them. Returns the samples and the beats."""
    beats = beat_times(bpm, seconds, first)
    return strike(silence(seconds), beats, kick()), beats


def pads(downbeats, seconds, seed=0, fade=0.03):
    """A held chord for each bar."""
    track = silence(seconds)
    for bar, (start, end) in enumerate(zip(downbeats, [*downbeats[1:], seconds])):
        strike(track, start, faded(chord(bar, end - start, seed), fade))
    return track


def groove(bpm=120, seconds=20, seed=0, first=0.2, end_bpm=None):
    """Dance music in 4/4, starting on a downbeat. Returns the samples and the beats."""
    beats = beat_times(bpm, seconds, first, end_bpm)
    track = pads(beats[::4], seconds, seed)
    strike(track, beats, kick(48 + 3 * (seed % 5)))
    strike(track, beats[1::2], snare(seed))
    strike(track, np.concatenate([beats, (beats[1:] + beats[:-1]) / 2]), hat(seed))
    return track, beats


def drum_machine(lines, bpm, seconds, swing=0.5, first=0.2):
    """Bars of 4/4 over pads, from pairs of a sound and a row such as "x..." that repeats in sixteenths.

    `swing` is the share of a beat that its first half takes. Returns the samples and the beats."""
    beats = beat_times(bpm, seconds, first)
    steps = (beats[:, None] + np.array([0, swing / 2, swing, (1 + swing) / 2]) * 60 / bpm).ravel()
    track = pads(beats[::4], seconds)
    for sound, row in lines:
        strike(track, steps[np.resize([step == "x" for step in row], len(steps))], sound)
    return track, beats


def open_hat(seed=0):
    return struck(hiss(0.25, -23, seed, (5000, 18000)), 0.06)


def in_a_hall(samples, decay_s=1.6, wet=0.5):
    tail = hiss(decay_s, 0, band=(40, 7000)) * 1e-3 ** (timeline(decay_s) / decay_s)
    length = 1 << (len(samples) + len(tail)).bit_length()
    echoes = np.fft.irfft(np.fft.rfft(samples, length) * np.fft.rfft(tail / np.linalg.norm(tail), length))
    return samples + wet * echoes[:len(samples)]


def waltz(bpm=150, seconds=20, seed=0, first=0.2):
    """Oom-pah-pah in 3/4, starting on a downbeat. Returns the samples and the beats."""
    track, beats = silence(seconds), beat_times(bpm, seconds, first)
    for index, when in enumerate(beats):
        bar, place = divmod(index, 3)
        root = CHORDS[(bar + seed) % len(CHORDS)][0]
        sound = chord(bar, 0.3, seed, 0.06) if place else note(root, 0.6, 0.25)
        strike(track, when, struck(faded(sound, 0.003), 0.08 if place else 0.2))
    return track, beats
