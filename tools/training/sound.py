"""Mono sound at the rate that listening works at, and what rooms and equipment do to it."""
from pathlib import Path
from typing import Any

import numpy as np
import soundfile  # type: ignore[import]
from numpy.typing import NDArray
from scipy import fft, ndimage, signal  # type: ignore[import]

Array = NDArray[Any]
Chance = np.random.Generator

RATE = 24000


def silence(length_s: float) -> Array:
    return np.zeros(round(length_s * RATE), np.float32)


def seconds(length_s: float) -> Array:
    return np.arange(round(length_s * RATE), dtype=np.float32) / RATE


def noise(chance: Chance, count: int) -> Array:
    return chance.standard_normal(count, dtype=np.float32)


def at_level(sound: Array, db: float = 0) -> Array:
    return sound * np.float32(10 ** (db / 20) / (sound.std() + 1e-7))


def add(track: Array, when_s: float, sound: Array) -> None:
    room = track[max(round(when_s * RATE), 0):][:len(sound)]
    room += sound[:len(room)]


def sped_up(sound: Array, speed: float) -> Array:
    """As on a tape. The speed is kept to about one part in the sound's length."""
    before = fft.next_fast_len(len(sound) + 64, True)
    after = round(before / speed)
    if len(sound) > RATE:
        # A ratio of small numbers, so that both transforms are quick.
        unit = fft.next_fast_len(len(sound) // round(speed * 160) + 1, True)
        before, after = unit * round(speed * 160), unit * 160
    result: Array = fft.irfft(fft.rfft(sound, before), after)[:int(len(sound) / speed)] * (after / before)
    return result.astype(np.float32)


def read(path: Path, length_s: float) -> Array:
    """The middle of a file that is longer."""
    with soundfile.SoundFile(path) as file:
        count = min(round(length_s * file.samplerate), file.frames)
        file.seek((file.frames - count) // 2)
        sound = file.read(count, "float32", always_2d=True)
        return sped_up(np.nan_to_num(sound[:, 0] + sound[:, -1]), file.samplerate / RATE)


def head(path: Path, length_s: float) -> Array:
    with soundfile.SoundFile(path) as file:
        sound = file.read(round(length_s * file.samplerate), "float32", always_2d=True)
        return sped_up(sound[:, 0] + sound[:, -1], file.samplerate / RATE)


def filtered(sound: Array, response: Array) -> Array:
    block = 4 * RATE
    size = fft.next_fast_len(block + len(response), True)
    gains, result = fft.rfft(response.astype(np.float32), size), np.zeros_like(sound)
    for start in range(0, len(sound), block):
        add(result, start / RATE, fft.irfft(fft.rfft(sound[start:start + block], size) * gains, size))
    return result


def equaliser(chance: Chance, spread_db: float, low_hz: float = 15, high_hz: float = 30000) -> Array:
    """The response of a random one. It has minimum phase, so that attacks stay where they are."""
    size = 2048
    hz = np.maximum(np.arange(size // 2 + 1) * RATE / size, 5)
    db = np.interp(np.log(hz), np.linspace(np.log(40), np.log(12000), 8), chance.normal(0, spread_db, 8))
    db -= 10 * np.log10((1 + (low_hz / hz) ** 4) * (1 + (hz / high_hz) ** 8))
    cepstrum = fft.irfft(np.maximum(db, -70) * np.log(10) / 20)
    cepstrum[1:size // 2] *= 2
    cepstrum[size // 2 + 1:] = 0
    response: Array = fft.irfft(np.exp(fft.rfft(cepstrum))).astype(np.float32)
    return response


def room(chance: Chance, decay_s: float, wet_db: float) -> Array:
    t = seconds(0.7 * decay_s)
    tail = noise(chance, len(t)) * np.exp(-6.9 * t / decay_s) * (t > chance.uniform(0.004, 0.03))
    response: Array = np.convolve(tail, np.hanning(chance.integers(3, 8))).astype(np.float32)
    response *= 10 ** (wet_db / 20) / np.linalg.norm(response)
    response[0] = 1
    return response


def compressed(sound: Array, ratio: float) -> Array:
    block = 240
    blocks = sound[:len(sound) // block * block].reshape(-1, block)
    powers = np.convolve(np.square(blocks).mean(1), 0.1 * 0.9 ** np.arange(40))[:len(blocks)]
    gains = np.maximum(powers / (0.5 * powers.mean() + 1e-12), 1) ** ((1 / ratio - 1) / 2)
    ramps = np.append(1, gains[:-1])[:, None] + np.diff(gains, prepend=1)[:, None] * np.linspace(0, 1, block)
    result: Array = (blocks * ramps.astype(np.float32)).ravel()
    return result


def softened(chance: Chance, sound: Array) -> Array:
    """With whatever is brief taken down, so that the drums sink behind the held notes."""
    size, around_frames = 1024, int(chance.integers(15, 40))
    spectra = signal.stft(sound, nperseg=size, noverlap=3 * size // 4)[2]
    logs = np.log(np.abs(spectra) + np.float32(1e-7))
    above_usual = np.maximum(logs - ndimage.uniform_filter1d(logs, around_frames, axis=1), 0)
    spectra *= np.exp(np.float32(-chance.uniform(0.5, 1)) * above_usual)
    result: Array = signal.istft(spectra, nperseg=size, noverlap=3 * size // 4)[1][:len(sound)].astype(np.float32)
    return result


def roughened(chance: Chance, sound: Array, hall: bool) -> Array:
    """Through some studio or other, or through a microphone in a hall."""
    low_hz = chance.uniform(40, 250) if chance.random() < (0.6 if hall else 0.15) else 15
    high_hz = chance.uniform(3500, 10000) if chance.random() < 0.25 else 30000
    response = equaliser(chance, chance.uniform(1, 5), low_hz, high_hz)
    if hall:
        response = filtered(room(chance, chance.uniform(0.6, 2.2), chance.uniform(-8, 4)), response)
    elif chance.random() < 0.6:
        response = filtered(room(chance, chance.uniform(0.3, 1.8), chance.uniform(-22, -6)), response)
    sound = at_level(filtered(sound, response))
    if chance.random() < 0.5:
        sound = at_level(compressed(sound, chance.uniform(1.5, 6)))
    if chance.random() < 0.4:
        sound = at_level(np.tanh(sound / np.float32(chance.uniform(1.5, 4))))
    if chance.random() < 0.5:
        sound += at_level(noise(chance, len(sound)), chance.uniform(-55, -25))
    return at_level(sound, -18)
