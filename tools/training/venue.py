"""What is not music: talk, applause, a crowd, and the noises of a turntable or a cable."""
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from .sound import RATE, Array, Chance, add, at_level, equaliser, filtered, head, noise, read, seconds, silence, sped_up
from .sources import SHARE

WORDS_FROM = Path(__file__).resolve().parents[2] / "COPYING"
VOICES = ("en", "en-us", "en+f3", "de+m3", "fr+f2", "es+m1", "it+f4", "en+klatt")


@cache
def line(path: Path) -> Array:
    return at_level(head(path, 8))


def actors(chance: Chance, lines: list[Path], length_s: float) -> Array:
    track, when, pause_s = silence(length_s), 0.0, chance.choice([0.01, 0.3, 1])
    while when < length_s:
        sound = line(lines[chance.integers(len(lines))])
        add(track, when, sound)
        when += len(sound) / RATE + chance.uniform(0, pause_s)
    return track


def reader(chance: Chance, length_s: float) -> Array:
    words = WORDS_FROM.read_text().split()
    first, track = chance.integers(len(words) - 100), silence(length_s)
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        subprocess.run(["espeak-ng", "-w", file.name, "-v", chance.choice(VOICES), "-s", str(chance.integers(130, 210)),
                        "-p", str(chance.integers(25, 75))], input=" ".join(words[first:first + 70]), text=True, check=True)
        add(track, 0, read(Path(file.name), length_s))
    return track


def talk(chance: Chance, lines: list[Path], length_s: float) -> Array:
    if chance.random() < 0.2:
        return reader(chance, length_s)
    speed = chance.choice([0.8, 0.9, 1, 1, 1.125])
    return np.resize(sped_up(actors(chance, lines, length_s * speed), speed), round(length_s * RATE))


def crowd(chance: Chance, lines: list[Path], length_s: float) -> Array:
    track = silence(length_s)
    for _ in range(chance.integers(3, 12)):
        track += at_level(actors(chance, lines, length_s), chance.normal(0, 4))
    return track


def applause(chance: Chance, length_s: float) -> Array:
    track, t = silence(length_s), seconds(0.04)
    for _ in range(chance.choice([4, 8, 20, 50])):
        hands = equaliser(chance, 6, chance.uniform(400, 1500), chance.uniform(2500, 9000))[:128]
        clap = at_level(np.convolve(noise(chance, len(t)) * np.exp(-t / chance.uniform(0.002, 0.009)), hands), chance.normal(0, 5))
        for when in np.cumsum(chance.uniform(0.18, 0.4) * chance.normal(1, 0.12, int(6 * length_s))) - 1:
            if 0 < when < length_s:
                add(track, when, clap)
    return track


def crackle(chance: Chance, length_s: float) -> Array:
    track = at_level(noise(chance, round(length_s * RATE)), chance.uniform(-45, -15))
    count = int(length_s * chance.choice([3, 15, 80, 400]))
    track[chance.integers(len(track), size=count)] += chance.standard_t(3, count)
    if chance.random() < 0.5:  # the run-out groove
        for when in np.arange(chance.random(), length_s, 60 / chance.choice([100 / 3, 45])):
            add(track, when, (chance.uniform(1, 3) * np.hanning(chance.integers(5, 90))).astype(np.float32))
    return filtered(track, equaliser(chance, 6))


def steady_noise(chance: Chance, length_s: float) -> Array:
    t = seconds(length_s)
    hiss = filtered(noise(chance, len(t)), equaliser(chance, 9, 15, np.exp(chance.uniform(5, 10))))
    knots = np.linspace(0, length_s, chance.integers(3, 50))
    track = at_level(hiss * np.exp(np.interp(t, knots, chance.normal(0, chance.uniform(0, 0.8), len(knots)))))
    if chance.random() < 0.4:
        track += at_level(np.tanh(chance.uniform(1, 20) * np.sin(2 * np.pi * chance.choice([50, 60]) * t) + 0.3), chance.uniform(-5, 30))
    return track.astype(np.float32)


def clatter(chance: Chance, length_s: float) -> Array:
    """Things are knocked and dropped, at no tempo."""
    paths = sorted(path for name in ("vinyl_*", "perc_door*", "perc_till*", "perc_snap*", "perc_sw*", "perc_impact*", "misc_*")
                   for path in (SHARE / "sonic-pi/samples").glob(name))
    track = at_level(steady_noise(chance, length_s), -20)
    for when in chance.uniform(0, length_s, chance.integers(8, 40)):
        add(track, when, at_level(line(paths[chance.integers(len(paths))]), chance.normal(-6, 6)))
    return track


def background(chance: Chance, lines: list[Path], length_s: float) -> Array:
    kind = chance.integers(7)
    if kind < 2:
        return applause(chance, length_s)
    if kind < 4:
        return crowd(chance, lines, length_s)
    if kind == 4:
        return crackle(chance, length_s)
    if kind == 5:
        return clatter(chance, length_s)
    return steady_noise(chance, length_s)


def no_music(chance: Chance, lines: list[Path], length_s: float) -> Array:
    sound = at_level(talk(chance, lines, length_s) if chance.random() < 0.45 else background(chance, lines, length_s))
    if chance.random() < 0.4:
        sound += at_level(background(chance, lines, length_s), chance.uniform(-25, -3))
    return sound
