"""Makes up music for the kick's judges: dance tracks whose bass gets in the way, drummers, and mere rumble."""
import zlib

import numpy as np
from scipy import signal  # type: ignore[import]

from . import band
from .sound import RATE, Array, Chance, add, at_level, equaliser, filtered, noise, roughened, seconds, silence

LENGTH_S = 6
BASS_LINES = ("..x.", "..x.", ".xxx", "..xx", "x..", "xxxx", "x.x.", ".x.x..x.", "x..x..x.", "x" + 15 * ".", "x.......")
BROKEN_KICKS = ("x.....x...x.....", "x.........x.....", "x..x..x...x..x..", "x.x.......xx....", "x......x..x.....")


def between(chance: Chance, low: float, high: float) -> float:
    return float(np.exp(chance.uniform(np.log(low), np.log(high))))


def low_passed(sound: Array, hz: float) -> Array:
    result: Array = signal.lfilter(*signal.butter(2, min(hz, 11000), fs=RATE), sound).astype(np.float32)
    return result


def peaking_at_one(sound: Array) -> Array:
    result: Array = (sound / (np.abs(sound).max() + 1e-9)).astype(np.float32)
    return result


def sampled(chance: Chance, kind: str, held_out: bool) -> Array:
    drums = [drum for drum in band.drums()[kind] if (zlib.crc32(drum[0].name.encode()) % 4 == 0) == held_out]
    drums = drums or band.drums()[kind]
    drum = drums[chance.integers(len(drums))]
    return peaking_at_one(band.tuned(chance, [drum[chance.integers(len(drum))]])[-1])


def retuned(sound: Array, speed: float) -> Array:
    return peaking_at_one(np.interp(np.arange(0, len(sound), speed), np.arange(len(sound)), sound))


def acoustic_kick(chance: Chance, held_out: bool) -> Array:
    """A sample, or a tom tuned down as an undamped kick is, or the modes of a drumhead with a thud."""
    kind = chance.random()
    if kind < 0.5:
        return retuned(sampled(chance, "kick", held_out), between(chance, 0.8, 1.3))
    if kind < 0.62:
        tom = sampled(chance, "tom", held_out)
        tom_hz = max(int(np.abs(np.fft.rfft(tom, RATE // 4)).argmax()) * 4, 40)
        return retuned(tom, chance.uniform(50, 95) / tom_hz)[:RATE]
    t, hz, decay_s = seconds(0.5), between(chance, 45, 95), between(chance, 0.02, 0.15)
    cycles = hz * (t + chance.uniform(0, 0.015) * (1 - np.exp(-t / 0.025)))
    sound = np.sin(2 * np.pi * cycles) * np.exp(-t / decay_s)
    for ratio in (1.6, 2.2, 2.9, 3.6):
        sound += chance.normal(0, 0.7 / ratio) * np.sin(2 * np.pi * cycles * ratio) * np.exp(-t * ratio / decay_s)
    for corner_hz, gain in ((between(chance, 120, 600), 1.2), (between(chance, 1500, 6000), 0.3)):
        thud = peaking_at_one(low_passed(noise(chance, len(t)), corner_hz) * np.exp(-t / between(chance, 0.004, 0.04)))
        sound += gain * between(chance, 0.1, 1) * thud
    return peaking_at_one(sound * np.minimum(t / between(chance, 0.0005, 0.008), 1) * (1 - t / 0.5))


def kick(chance: Chance, held_out: bool) -> Array:
    if chance.random() < 0.4:
        return sampled(chance, "kick", held_out) if chance.random() < 0.6 else acoustic_kick(chance, held_out)
    t, sweep_s = seconds(between(chance, 0.15, 0.5)), between(chance, 0.006, 0.045)
    sweep_hz = 0 if chance.random() < 0.06 else between(chance, 40, 450)
    cycles = chance.uniform(40, 68) * t + sweep_hz * sweep_s * (1 - np.exp(-t / sweep_s))
    if chance.random() < 0.25:
        cycles += chance.uniform(0.5, 4) * (1 - np.exp(-t / 0.002))
    decay = np.exp(-np.maximum(t - chance.choice([0, 0, 0.03]), 0) / between(chance, 0.03, 0.2 if sweep_hz else 0.07))
    sound = np.tanh(between(chance, 0.2, 3) * np.sin(2 * np.pi * cycles) * decay) * (1 - t / t[-1])
    sound = peaking_at_one(sound)
    if chance.random() < 0.45:
        click = low_passed(noise(chance, len(t)), between(chance, 1500, 11000)) * np.exp(-t / between(chance, 0.001, 0.008))
        sound += between(chance, 0.05, 0.5) * click
    result: Array = sound * np.float32(chance.choice([-1, 1]))
    return result


def line(chance: Chance, steps: Array, pattern: str, root_hz: float, ratios: tuple[float, ...] = (1,)) -> Array:
    """A sine, saw or square, plucked or held, through a filter that may close."""
    harmonics = np.arange(1, chance.choice([2, 2, 5, 20, 40]), chance.choice([1, 1, 2]))
    cycle = (np.sin(2 * np.pi * np.outer(np.arange(1024) / 1024, harmonics)) / harmonics).sum(1)
    struck = [i for i in range(len(steps)) if pattern[i % len(pattern)] == "x"]
    room = min(np.diff(struck)) * (steps[1] - steps[0])
    t = seconds(room * (chance.uniform(0.35, 0.5) if pattern == "..x." else min(chance.uniform(0.5, 1.2), 1)))
    envelope = np.minimum(t / between(chance, 0.0007, 0.02), 1) * np.minimum(t[::-1] / between(chance, 0.002, 0.03), 1)
    envelope *= np.exp(-t / between(chance, 0.07, 4))
    corner_hz, opening = between(chance, 3, 40) * root_hz, chance.choice([0, 1]) * np.exp(-t / between(chance, 0.015, 0.1))
    detunes = (1,) if chance.random() < 0.6 else (0.995, 1.005)
    intervals, starts = chance.choice([0, 0, 0, -4, -2, 3, 5, 7, 12], 4), chance.choice([0, 1]) * chance.random(8)
    notes = []
    for start, semitones in zip(starts, np.tile(intervals, 2)):
        hz = max(root_hz * 2 ** (semitones / 12), 33)
        wave = sum(np.take(cycle, ((t * hz * ratio * detune + start) * 1024).astype(int) % 1024)
                   for ratio in ratios for detune in detunes) + 0 * t
        dull = low_passed(wave, corner_hz)
        notes.append(((dull + opening * (wave - dull)) * envelope).astype(np.float32))
    track, steps_per_pitch = silence(LENGTH_S), chance.choice([1, 4, 16, 16])
    for i in struck:
        add(track, steps[i], notes[i // steps_per_pitch % 4 + 4 * chance.integers(2)])
    return peaking_at_one(track)


def kick_times(chance: Chance, steps: Array, four: bool) -> Array:
    """With a fill, or a breakdown, or both, or neither."""
    pattern = "x..." if four else str(chance.choice(BROKEN_KICKS))
    struck = np.array([pattern[i % len(pattern)] == "x" for i in range(len(steps))])
    if chance.random() < 0.35:
        struck[chance.integers(len(steps)):][:8:chance.integers(1, 4)] = True
    if chance.random() < 0.35:
        struck[chance.choice([0, chance.integers(len(steps))]):][:chance.integers(8, 32)] = False
    result: Array = steps[struck]
    return result


def track(chance: Chance, held_out: bool) -> tuple[Array, Array]:
    """The sound, and the times of its kicks."""
    four = chance.random() < 0.65
    steps = np.arange(chance.uniform(0.02, 0.3), LENGTH_S - 0.1, 15 / (chance.uniform(112, 155) if four else chance.uniform(80, 165)))
    kicks, parts = kick_times(chance, steps, four), silence(LENGTH_S)
    if chance.random() < 0.88:
        pattern = str(chance.choice(BASS_LINES))
        parts += between(chance, 0.2, 1.4) * line(chance, steps, pattern, between(chance, 35, 125))
    for _ in range(chance.integers(3)):
        chord = (1, 1.19, 1.5) if chance.random() < 0.6 else (1,)
        pattern = str(chance.choice(BASS_LINES))
        parts += between(chance, 0.08, 0.7) * line(chance, steps, pattern, between(chance, 110, 500), chord)
    if chance.random() < 0.35:
        duck, gains = chance.uniform(0.5, 1) * np.linspace(1, 0, round(between(chance, 0.08, 0.3) * RATE)), silence(LENGTH_S)
        for when in kicks:
            add(gains, when, duck * np.minimum(np.arange(len(duck)) / (0.003 * RATE), 1))
        parts *= np.maximum(1 - gains, 0)
    hats = str(chance.choice(["..x.", "x.", "x"]))
    for kind, pattern, loudest in (("snare", "....x...", 1.2), ("clap", "....x...", 0.8), ("hat", hats, 0.4)):
        if chance.random() < (0.25 if kind == "clap" else 0.6):
            machine = kind != "clap" and chance.random() < 0.4
            sound = peaking_at_one(band.drum_machine(chance, kind)) if machine else sampled(chance, kind, held_out)
            sound *= loudest * between(chance, 0.2, 1)
            for i, when in enumerate(steps):
                if pattern[i % len(pattern)] == "x":
                    add(parts, when, sound)
    sound, unevenness = kick(chance, held_out), chance.choice([0, 0, 0, 0.3, 0.6])
    for when in kicks:
        add(parts, when, sound * np.float32(1 - unevenness * chance.random()))
    if chance.random() < 0.4:
        return roughened(chance, parts, chance.random() < 0.1), kicks
    return at_level(parts, -18), kicks


def acoustic_snare(chance: Chance, held_out: bool) -> Array:
    """Some are deep, or close to the microphone, which gives a thump."""
    t = seconds(0.3)
    shell = np.sin(2 * np.pi * between(chance, 135, 260) * t) * np.exp(-t / between(chance, 0.02, 0.08))
    thump = peaking_at_one(low_passed(noise(chance, len(t)), 200) * np.exp(-t / between(chance, 0.01, 0.06)))
    sound = np.append(retuned(sampled(chance, "snare", held_out), between(chance, 0.75, 1.15)), 0 * t)
    sound[:len(t)] += between(chance, 0.03, 1) * shell + between(chance, 0.02, 0.4) * thump
    return peaking_at_one(sound)


def drummer(chance: Chance, held_out: bool) -> tuple[Array, Array]:
    """A kit alone, played loosely and unevenly. The other drums shake the kick, and its beater may bounce."""
    steps = np.arange(chance.uniform(0.05, 0.3), 2 * LENGTH_S - 0.1, chance.uniform(0.1, 0.2))
    kit, kicks, boom = silence(2 * LENGTH_S), np.zeros(0), acoustic_kick(chance, held_out)
    for kind, share, loudest in (("kick", 0.4, 1), ("snare", 0.6, 3), ("hat", 1, 1), ("ride", 0.5, 1), ("crash", 0.04, 2), ("tom", 0.1, 1.5)):
        if kind not in ("kick", "snare") and chance.random() < 0.5:
            continue
        sound = silence(1)
        if kind == "kick":
            add(sound, 0, boom)
            add(sound, chance.uniform(0.04, 0.16), chance.choice([0, 1]) * chance.uniform(0.05, 0.3) * boom)
        else:
            struck = acoustic_snare(chance, held_out) if kind == "snare" else sampled(chance, kind, held_out)
            add(sound, 0, struck * loudest * between(chance, 0.1, 1))
            shaken = between(chance, 0.02, 0.3 if kind == "snare" else 0.12) * low_passed(boom, between(chance, 100, 400))
            add(sound, chance.uniform(0, 0.005), shaken)
        times = steps[chance.random(len(steps)) < share * chance.uniform(0.3, 1)]
        times, softest = times + chance.normal(0, 0.006, len(times)), chance.uniform(0.4 if kind == "kick" else 0.15, 0.95)
        for when in times:
            add(kit, when, sound * np.float32(between(chance, softest, 1)))
        if kind == "kick":
            kicks = times
    kit = filtered(kit, equaliser(chance, 3, between(chance, 15, 70)))
    return roughened(chance, kit, False) if chance.random() < 0.7 else at_level(kit, -18), kicks


def rumble(chance: Chance) -> Array:
    sound = at_level(low_passed(noise(chance, LENGTH_S * RATE), between(chance, 40, 5000)))
    return at_level(sound + between(chance, 0.05, 10) * np.sin(2 * np.pi * between(chance, 35, 130) * seconds(LENGTH_S)), -18)
