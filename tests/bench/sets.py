#!/usr/bin/python3
"""How well the world follows a DJ set: tests/bench/sets.py [--keep SET.wav] SONG SONG...

The songs are crossfaded in the order given, at one level, each cut to 230 s or looped to 100 s."""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.product import Product  # noqa: E402

RATE = 24000
CROSSFADE_S, DEADLINE_S = 8, 25


def decode(path):
    words = ["ffmpeg", "-v", "error", "-i", path, "-t", "230", "-ac", "1", "-ar", str(RATE), "-f", "f32le", "-"]
    samples = np.frombuffer(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout, np.float32)
    samples = np.resize(samples, max(100, len(samples) // RATE) * RATE)
    return samples / samples.std() / 8


def crossfaded(songs):
    """The set, and the second at which each crossfade begins."""
    fade = np.sin(np.linspace(0, np.pi / 2, CROSSFADE_S * RATE, dtype=np.float32))
    starts = np.cumsum([0] + [len(song) - len(fade) for song in songs])
    mix = np.zeros(starts[-1] + len(fade), np.float32)
    for start, song in zip(starts, songs):
        mix[start:start + len(song)] += song * np.concatenate([fade, np.ones(len(song) - 2 * len(fade)), fade[::-1]])
    return mix, starts[1:-1] / RATE


def fullness(mix):
    """For each second, the mean level in dB of half-octave bands from 45 Hz up."""
    seconds = np.array([np.abs(np.fft.rfft(second)) ** 2 for second in mix.reshape(-1, RATE)], np.float32)
    bands = np.add.reduceat(seconds, (45 * 2 ** np.arange(0, 8, 0.5)).astype(int), axis=1)
    return 10 * np.log10(bands + bands.mean(0) / 1000).mean(1)


def ranks_of_swing(series):
    """The rank of each 4 s mean against the median of the two minutes round it."""
    smooth = np.convolve(np.pad(series, 2, "edge"), np.ones(4) / 4, "valid")[:len(series)]
    swing = [value - np.median(smooth[max(i - 60, 0):i + 60]) for i, value in enumerate(smooth)]
    return np.argsort(np.argsort(swing))


def score(product, mix, changes, path=None):
    log = product.render(music=product.sound_file(mix, RATE, path), settings={"/osc/rate": 20},
                         only="/terrain/height,/layer/change,/audio/build,/audio/drop,/audio/section,/audio/track").log

    def times(address):
        return np.array([message.time for message in log if message.address == address])

    def each_second(address):
        values = [message.args[0] for message in log if message.address == address]
        return np.resize(values, (len(mix) // RATE, 20)).mean(1)

    height, calls, hours = each_second("/terrain/height"), times("/audio/track"), len(mix) / RATE / 3600
    full, high = ranks_of_swing(fullness(mix)), ranks_of_swing(height)
    alike = max(np.corrcoef(full[:len(full) - lag], high[lag:])[0, 1] for lag in range(4))
    heard = sum(np.any((calls >= change) & (calls <= change + DEADLINE_S)) for change in changes)
    builds = np.sum(np.diff((each_second("/audio/build") > 0.5).astype(int)) > 0)
    return (f"{hours * 60:.0f} min; height {np.percentile(height, 10):.2f} to {np.percentile(height, 90):.2f}, "
            f"r {alike:.2f}; a layer lasts {np.median(np.diff(times('/layer/change'))):.0f} s; "
            f"{heard} of {len(changes)} tracks in {len(calls)} calls; in an hour {builds / hours:.0f} builds, "
            f"{len(times('/audio/drop')) / hours:.0f} drops, {len(times('/audio/section')) / hours:.0f} sections")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", nargs="+")
    parser.add_argument("--keep", type=Path, help="write the set there, for tools/plot_set.py")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Product(Path(folder)) as product:
        print(score(product, *crossfaded([decode(song) for song in options.songs]), options.keep))


if __name__ == "__main__":
    main()
