"""Trains the two judges of daemon/analysis/kick.c, and writes their weights."""
import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator, NamedTuple

import numpy as np

from . import club, scores
from .band import Take
from .sound import RATE, Array, Chance, at_level, roughened

HOPS_PER_SECOND, REST_S = 200, 0.089
CLUB_MIXES, DRUMMERS, RUMBLES, SONGS, SONG_S = 2000, 1400, 60, 130, 10
PASSES, BATCH = 8, 512

Clip = tuple[Array, Array]  # the sound, and the times of its kicks
Judge = list[Array]  # each layer's biases, then its weights


class Rises(NamedTuple):
    times: Array
    verdicts: Array
    early: Array
    late: Array


class Probe:
    def __init__(self, root: Path) -> None:
        sources = [Path(__file__).with_name("kick_probe.c")]
        sources += [root / "daemon" / name for name in ("analysis/kick.c", "analysis/front_end.c", "base/polarity.c")]
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["cc", "-std=c11", "-O2", "-ftree-vectorize", "-fno-math-errno", "-D_GNU_SOURCE", "-shared", "-fPIC",
                            f"-I{root}/daemon", *map(str, sources), "-o", f"{folder}/probe.so", "-lm"], check=True)
            self.library = ctypes.CDLL(f"{folder}/probe.so")
        sizes = np.zeros(4, np.int32)
        self.library.kick_probe_sizes(sizes.ctypes)
        self.early_cues, self.late_cues, *self.units = sizes.tolist()

    def new_judge(self, chance: Chance, cues: int) -> Judge:
        sizes = [cues, *self.units, 1]
        return [chance.normal(0, count ** -0.5, (1 + count, units)).astype(np.float32) for count, units in zip(sizes, sizes[1:])]

    def listen(self, sound: Array, early: Judge, late: Judge) -> Rises:
        room = np.zeros((self.late_cues - self.early_cues, self.units[0]), np.float32)
        weights = np.concatenate([layer.ravel() for layer in (early[0], room, *early[1:], *late)])
        samples, hops = sound.astype(np.float32), len(sound) * HOPS_PER_SECOND // RATE
        rows = [np.empty(shape, np.float32) for shape in ([hops], [hops], [hops, self.early_cues], [hops, self.late_cues])]
        count = self.library.kick_probe_listen(samples.ctypes, hops, weights.ctypes, *(row.ctypes for row in rows))
        return Rises(rows[0][:count] / HOPS_PER_SECOND, *(row[:count].copy() for row in rows[1:]))


def club_mixes(count: int, held_out: bool) -> Iterator[Clip]:
    """Each cuts from one track to another, so that what is remembered can be wrong."""
    for seed in range(count):
        chance = np.random.default_rng([1, int(held_out), seed])
        (first, kicks), (second, more) = club.track(chance, held_out), club.track(chance, held_out)
        sound = np.append(first, second * np.float32(club.between(chance, 0.6, 1.5)))
        yield sound.astype(np.float16), np.append(kicks, more + len(first) / RATE)


def drummers(count: int, held_out: bool) -> Iterator[Clip]:
    for seed in range(count):
        sound, kicks = club.drummer(np.random.default_rng([3, int(held_out), seed]), held_out)
        yield sound.astype(np.float16), kicks


def rumbles(count: int) -> Iterator[Clip]:
    for seed in range(count):
        yield club.rumble(np.random.default_rng([4, seed])).astype(np.float16), np.zeros(0)


def songs(count: int, held_out: bool) -> Iterator[Clip]:
    for seed in range(count):
        chance = np.random.default_rng([2, int(held_out), seed])
        score = scores.groove(chance, SONG_S) if chance.random() < 0.65 else None
        take = Take(chance, score or scores.pattern(chance, SONG_S), SONG_S)
        for _ in range(4):
            take.parts = take.parts if chance.random() < 0.85 else 0 * take.parts
            sound, labels = take.mix(chance, held_out)
            sound = roughened(chance, sound, chance.random() < 0.1) if chance.random() < 0.7 else at_level(sound, -18)
            assert labels.drums is not None
            yield sound.astype(np.float16), labels.drums[0]


def ages(times: Array, kicks: Array) -> Array:
    """How long after a kick each time is."""
    kicks = np.append(-1, kicks)
    result: Array = times - kicks[np.searchsorted(kicks, times) - 1]
    return result


def fit(chance: Chance, judge: Judge, cues: Array, wanted: Array, weights: Array) -> Judge:
    """By Adam, on whitened cues, as the bands are much alike. The whitening is folded into the first layer."""
    cues, wanted, weights = (values[weights > 0].astype(np.float32) for values in (cues, wanted, weights))
    mean = cues.mean(0)
    variances, axes = np.linalg.eigh(np.cov(cues[::8].T))
    whiten = (axes / np.sqrt(variances + 0.15)).astype(np.float32)
    cues = (cues - mean) @ whiten
    means, squares = ([np.zeros_like(layer) for layer in judge] for _ in range(2))
    steps = PASSES * len(cues) // BATCH
    for step in range(steps):
        batch = chance.integers(len(cues), size=BATCH)
        values = [cues[batch]]
        for layer in judge:
            sums = values[-1] @ layer[1:] + layer[0]
            values.append(np.maximum(sums, 0))
        error = (0.5 + 0.5 * np.tanh(sums / 2) - wanted[batch, None]) * weights[batch, None] / BATCH
        rate = 0.005 * min(step / 200, 1 - step / steps)
        for layer, inputs, slope, square in reversed(list(zip(judge, values, means, squares))):
            gradient = np.vstack([error.sum(0), inputs.T @ error])
            if layer is not judge[0]:
                error = error @ layer[1:].T * (inputs > 0)
            slope += 0.1 * (gradient - slope)
            square += 0.005 * (gradient ** 2 - square)
            layer -= rate * (slope / (np.sqrt(square) + 1e-7) + 0.05 * layer)
    first = whiten @ judge[0][1:]
    return [np.vstack([judge[0][0] - mean @ first, first]), *judge[1:]]


def train(probe: Probe, clips: list[Clip]) -> tuple[Judge, Judge]:
    """The late judge comes first, since the early one is shown what it has remembered."""
    chance = np.random.default_rng(0)
    early, late = probe.new_judge(chance, probe.early_cues), probe.new_judge(chance, probe.late_cues)
    heard = [probe.listen(sound, early, late) for sound, _ in clips]
    age = np.concatenate([ages(rises.times, kicks) for rises, (_, kicks) in zip(heard, clips)])
    late = fit(chance, late, np.concatenate([rises.late for rises in heard]), age < 0.02, (age < 0.02) | (age > 0.035))
    cues = np.concatenate([probe.listen(sound, early, late).early for sound, _ in clips])
    # An early verdict counts most. Those in the rest that follows it are never asked for.
    weights = np.select([age < 0.002, age < 0.011, age < 0.03, age < REST_S], [0.1, 1, 0.4, 0], 1)
    return fit(chance, early, cues, age < 0.03, weights), late


def measure(probe: Probe, clips: list[Clip], early: Judge, late: Judge) -> str:
    delays: list[float] = []
    calls = 0
    for sound, kicks in clips:
        rises, sent = probe.listen(sound, early, late), [-1.0]
        for when in rises.times[rises.verdicts > 0]:
            if when - sent[-1] > REST_S:
                sent.append(when)
        calls += len(sent) - 1
        delays += [age for age in ages(np.array(sent[1:]), kicks) if age < 0.05]
    count = sum(len(kicks) for _, kicks in clips)
    return (f"F {2 * len(delays) / (calls + count):.3f}: {len(delays)} of {count} kicks in {calls} calls, "
            f"half within {1000 * np.median(delays):.1f} ms and {np.mean(np.array(delays) <= 0.01):.0%} within 10")


def write(path: Path, early: Judge, late: Judge) -> None:
    lines = ["/* Written by tools/train_kick. */", '#include "analysis/kick.h"', "", "/* clang-format off */",
             "const struct kick_judges KICK_JUDGES = {"]
    for judge_name, judge in (("early", early), ("late", late)):
        for name, layer in zip(("first", "second", "last"), judge):
            numbers = [f"{value:.4f}f," for value in layer.ravel()]
            lines += [f".{judge_name}.{name} = {{", *("".join(numbers[i:i + 10]) for i in range(0, len(numbers), 10)), "},"]
    path.write_text("\n".join([*lines, "};", ""]))


def main(root: Path) -> None:
    probe = Probe(root)
    early, late = train(probe, [*club_mixes(CLUB_MIXES, False), *drummers(DRUMMERS, False), *rumbles(RUMBLES), *songs(SONGS, False)])
    write(root / "daemon/analysis/kick_weights.c", early, late)
    print("Held-out dance music:", measure(probe, list(club_mixes(120, True)), early, late))
    print("Held-out drummers:", measure(probe, list(drummers(80, True)), early, late))
    print("Held-out songs:", measure(probe, list(songs(15, True)), early, late))
