"""What a microphone hears of our speakers, and of visitors."""
import numpy as np

from support import music


def convolved(samples, response):
    size = 2 << len(response).bit_length()
    step, spectrum = size - len(response), np.fft.rfft(response, size)
    result = np.zeros(len(samples) + size)
    for start in range(0, len(samples), step):
        result[start:start + size] += np.fft.irfft(np.fft.rfft(samples[start:start + step], size) * spectrum)
    return result[:len(samples)]


def impulse_response(decay_s, delay_s, seed):
    """Direct sound and a tail of the same power, which add up to 1."""
    times = music.timeline(decay_s)
    tail = np.random.default_rng(seed).normal(size=len(times)) * 10 ** (-3 * times / decay_s)
    tail /= np.linalg.norm(tail)
    tail[0] = 1
    return np.concatenate([music.silence(delay_s), tail]) / np.sqrt(2)


def spill(outputs, db, decay_s=0.8, delay_s=0.02, seed=0):
    """`outputs` is frames by channels. Each speaker has its own way to the microphone."""
    heard = sum(convolved(output, impulse_response(decay_s, delay_s + 0.003 * speaker, seed + speaker))
                for speaker, output in enumerate(outputs.T))
    return at_level(heard, db)


def at_level(samples, db):
    return samples * 10 ** (db / 20) / samples.std()


def knocks(seconds, db, band, gaps_s, seed=0):
    """Steps or claps, at uneven gaps between the two given."""
    times = np.cumsum(np.random.default_rng(seed).uniform(*gaps_s, round(seconds / gaps_s[0])))
    dry = music.strike(music.silence(seconds), times, music.struck(music.hiss(0.15, 0, seed, band), 0.012))
    return at_level(convolved(dry, impulse_response(0.6, 0, seed)), db)
