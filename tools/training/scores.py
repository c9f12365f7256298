"""Made-up music as notes: the grooves of mma, games' MIDI files, and patterns of our own. Times are in beats."""
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

import numpy as np

from . import midi
from .midi import Note
from .sound import Chance
from .sources import SHARE

DRUMS, MELODY = 9, 0  # MIDI channels
KICK, STICK, SNARE, CLAP, HAT, OPEN_HAT, CRASH, RIDE = 36, 37, 38, 39, 42, 46, 49, 51
TOMS, PERCUSSION = (41, 45, 48), (54, 56, 62, 63, 64, 70, 75)
SCALE = (0, 2, 4, 5, 7, 9, 11)
NAMES = "C Db D Eb E F Gb G Ab A Bb B".split()
LEADS = (0, 4, 11, 22, 24, 26, 29, 30, 40, 52, 53, 54, 56, 65, 66, 71, 73, 80, 81, 85)
CHORDS = (0, 0, 2, 4, 6, 16, 18, 24, 25, 25, 27, 27, 28, 29, 30, 30, 45, 46, 48, 49, 50, 52, 61, 62, 81, 88, 89, 90, 95)


@dataclass
class Score:
    bpm: float
    meter: int
    machine: bool = False  # exact in time, and partly played by oscillators
    notes: list[Note] = field(default_factory=list)
    programs: dict[int, int] = field(default_factory=dict)


def pitch_of(key: int, degree: int) -> int:
    return key + 12 * (degree // 7) + SCALE[degree % 7]


def progression(chance: Chance, bars: int) -> list[int]:
    """A degree for each half bar."""
    halves = chance.choice([1, 2, 4, 16], p=[0.15, 0.55, 0.2, 0.1])
    loop = np.repeat(chance.choice([0, 0, 1, 2, 3, 3, 4, 4, 5, 5], chance.choice([2, 4, 4, 8])), halves)
    return [int(degree) for degree in np.resize(loop, 2 * bars)]


def add_melody(chance: Chance, score: Score, key: int, bars: int) -> None:
    score.programs[MELODY] = int(chance.choice(LEADS))
    when, degree, loose = 0.0, 0, chance.uniform(0, 0.06)
    lengths = chance.choice([0.25, 0.5, 0.5, 0.5, 1, 1, 1, 1.5, 2, 3], 5)
    while when < bars * score.meter:
        length, degree = chance.choice(lengths), int(np.clip(degree + chance.integers(-2, 3), -3, 9))
        score.notes.append(Note(max(when + chance.normal(0, loose), 0), 0.95 * length, MELODY,
                                pitch_of(60 + key, degree), int(chance.integers(65, 110))))
        when += length
        if chance.random() < 0.2:
            when = np.ceil(when) + chance.integers(3)


@cache
def styles() -> list[tuple[Path, int, list[str]]]:
    """Each file of grooves in three or four, with its meter and the grooves that can be looped."""
    found = []
    for path in sorted((SHARE / "mma/lib").glob("*/*.mma")):
        text = path.read_text(errors="replace")
        meters = set(re.findall(r"(?im)^\s*Time\s+(\d+)", text))
        names = [name for name in re.findall(r"(?im)^\s*DefGroove\s+(\S+)", text)
                 if not re.search("(?i)intro|end|fill|metronome|count|none", path.stem + name)]
        if names and meters in ({"3"}, {"4"}):
            found.append((path, int(meters.pop()), names))
    return found


def groove(chance: Chance, length_s: float) -> Optional[Score]:
    """None if mma cannot play the groove that was drawn."""
    path, meter, names = styles()[chance.integers(len(styles()))]
    slow, fast = re.search("ballad|bald|slow|128|68", path.stem), re.search("fast|quick|bebop|punk|ska", path.stem)
    score = Score(chance.uniform(*((62, 100) if slow else (135, 190) if fast else (85, 150))), meter)
    bars, key = int(length_s * score.bpm / 60 / meter) + 2, int(chance.integers(12))
    chords = [NAMES[pitch_of(key, degree) % 12] + ("m" if degree in (1, 2, 5) else "") for degree in progression(chance, bars)]
    lines = [f"RndSeed {chance.integers(1 << 30)}", f"Use {path}"]
    for bar in range(bars):
        lines += [f"Groove {chance.choice(names)}"] if bar % 8 == 0 else []
        lines.append(f"{chords[2 * bar]} / {chords[2 * bar + 1]}" if meter == 4 else chords[2 * bar])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "song.mma").write_text("\n".join(lines) + "\n")
        if subprocess.run(["mma", "-M0", "song.mma"], cwd=folder, capture_output=True).returncode:
            return None
        song = midi.read(Path(folder, "song.mid"))
    score.notes, score.programs = song.notes, song.programs
    if chance.random() < 0.7:
        add_melody(chance, score, key, bars)
    return score if score.notes else None


@cache
def composition(path: Path) -> Optional[midi.Song]:
    """None unless the file's beats and bars are the music's: it was not played in freely, and has no pick-up."""
    song = midi.read(path)
    if song.signatures not in ({(3, 4)}, {(4, 4)}) or not song.notes or not 60 <= song.bpm <= 190:
        return None
    meter, starts = min(song.signatures)[0], np.array([note.start for note in song.notes])
    twelfths = np.round(12 * starts).astype(int)
    weights = [min(note.length, 2) for note in song.notes]
    in_bar = np.bincount(twelfths % (12 * meter), weights, 12 * meter)
    on_grid = np.mean(np.abs(12 * starts - twelfths) < 0.2)
    return song if on_grid > 0.7 and in_bar[0] >= 0.95 * in_bar.max() else None


def excerpt(chance: Chance, song: midi.Song, length_s: float) -> Score:
    score = Score(song.bpm * chance.uniform(0.85, 1.15), min(song.signatures)[0], programs=dict(song.programs))
    beats, shift = length_s * score.bpm / 60 + score.meter, int(chance.integers(-4, 5))
    first = score.meter * chance.integers(max(int((max(note.start for note in song.notes) - beats) / score.meter), 1))
    score.notes = [note._replace(start=note.start - first, pitch=note.pitch + (0 if note.channel == DRUMS else shift))
                   for note in song.notes if first <= note.start < first + beats]
    return score


class Style(NamedTuple):
    """Rhythms are in sixteenths: x is always played, and a digit so many times in ten."""
    bpm: tuple[int, int]
    machine: bool
    kick: str
    snare: str
    chords: tuple[str, ...]
    bass: tuple[str, ...]


HATS = ("x.x.x.x.x.x.x.x.", "x.x.x.x.x.x.x.x.", "x...x...x...x...", "xxxxxxxxxxxxxxxx", "..x...x...x...x.", "x3x3x3x3x3x3x3x3")
HELD, EIGHTHS, OFF_BEAT, LOOSE = "x.......4.......", "x.x.x.x.x.x.x.x.", "..x...x...x...x.", "x.2341526.334152"
GHOST_NOTES, STRUMMED = ".323.223.423.224", "x.85x.8645x5x.86"
CLUB = Style((112, 150), True, "x...x...x...x...", "....x.......x...", (HELD, OFF_BEAT, "x..", LOOSE), (OFF_BEAT, ".xx", ".xxx", "x..", LOOSE))
ROCK = Style((80, 175), False, "x.21..4.8.51..21", "....x..1.1..x..1", (HELD, EIGHTHS, LOOSE, "x...x.x...x.x.x."), (EIGHTHS, LOOSE, "x..."))
STYLES = (
    CLUB, CLUB, ROCK, ROCK, ROCK, ROCK,
    Style((78, 112), True, "x.23..342.72.221", "....x.......x...", (HELD, LOOSE), (HELD, LOOSE)),  # hip-hop
    Style((85, 125), False, "x.33..423.52.221", "....x..3.3..x.12", (LOOSE, OFF_BEAT), (LOOSE,)),  # funk
    Style((65, 100), False, "5...x...5...x...", "....8.......8..1", (OFF_BEAT, "..xx"), (LOOSE,)),  # reggae
    Style((85, 135), False, "x...x..2x...x.2.", OFF_BEAT, (OFF_BEAT, EIGHTHS), ("x...", EIGHTHS)),  # two-beat
    Style((150, 178), True, "x.2.......x..2..", "....x..2.2..x...", (HELD,), (HELD, LOOSE)),  # drum and bass
    Style((60, 140), False, "", "", (HELD, EIGHTHS, "x...", LOOSE), (HELD, "x...")),
    Style((60, 130), True, "", "", ("x" + 31 * ".", HELD), ("x" + 31 * ".",)),  # ambient
)


def steps_of(chance: Chance, rhythm: str, count: int) -> list[int]:
    """Draws about two bars of the rhythm, and repeats them."""
    loop = [sign == "x" or sign != "." and chance.random() < int(sign) / 10 for sign in rhythm * (32 // len(rhythm))]
    return [step for step in range(count) if loop[step % len(loop)]]


def drum_steps(chance: Chance, style: Style, count: int) -> Iterator[tuple[int, int, float]]:
    """The step, the drum and the velocity of each hit."""
    snare = chance.choice([SNARE, CLAP] if style.machine else [SNARE] * 9 + [STICK])
    hat = chance.choice([HAT, HAT, HAT, OPEN_HAT, RIDE])
    fills = {step for end in range(64, count, 64) for step in range(end - chance.choice([0, 0, 2, 4, 8]), end)}
    parts = [(KICK, style.kick, 110, 0.97), (snare, style.snare, 110, 0.88), (hat, chance.choice(HATS), 90, 0.9),
             (OPEN_HAT, "......3.......5.", 85, 0.3), (chance.choice(PERCUSSION), LOOSE, 80, 0.3), (CRASH, "x" + 63 * ".", 100, 0.5),
             (SNARE, GHOST_NOTES, 55, 0 if style.machine else 0.35)]
    for drum, rhythm, velocity, share in parts:
        if chance.random() < share:
            steps = list(range(0, count, 64)) if drum == CRASH else steps_of(chance, rhythm, count)
            for step in steps:
                if step not in fills or drum == KICK:
                    yield step, int(drum), velocity * (1, 0.7, 0.87, 0.7)[step % 4]
    for step in sorted(fills):
        yield step, int(chance.choice([SNARE, SNARE, SNARE, *TOMS])), chance.uniform(75, 115)


def pattern(chance: Chance, length_s: float, with_drums: bool = False) -> Score:
    styles = [style for style in STYLES if style.kick or not with_drums]
    return play_style(chance, styles[chance.integers(len(styles))], length_s)


def ballad(chance: Chance, length_s: float) -> Score:
    """Slow, with so much between the beats that it could be taken for twice as fast."""
    style = STYLES[chance.integers(2, len(STYLES) - 1)]
    return play_style(chance, style._replace(bpm=(62, 100), chords=(*style.chords, EIGHTHS, STRUMMED, "x")), length_s)


def tune(chance: Chance, length_s: float) -> Score:
    """For one voice or instrument alone."""
    score = Score(chance.uniform(70, 140), 4)
    add_melody(chance, score, int(chance.integers(12)), int(length_s * score.bpm / 240) + 2)
    return score


def play_style(chance: Chance, style: Style, length_s: float) -> Score:
    score = Score(chance.uniform(*style.bpm), 4, style.machine)
    bars, key = int(length_s * score.bpm / 240) + 2, int(chance.integers(12))
    degrees, count = progression(chance, bars), 16 * bars
    swing = chance.choice([0, 1, 2], p=[0.75, 0.13, 0.12])

    def beat_of(step: int) -> float:
        places = ((0, 0.25, 0.5, 0.75), (0, 0.31, 0.5, 0.81), (0, 0.33, 0.66, 0.83))[swing]
        return float(step // 4 + places[step % 4])

    if style.kick:
        score.notes += [Note(beat_of(step), 0.25, DRUMS, drum, int(velocity)) for step, drum, velocity in drum_steps(chance, style, count)]
    for channel, rhythms in enumerate((style.bass, style.chords, style.chords)[:chance.integers(2, 4)], 1):
        score.programs[channel] = int(chance.integers(32, 40) if channel == 1 else chance.choice(CHORDS))
        steps, held, broken = steps_of(chance, chance.choice(rhythms), count), chance.uniform(0.5, 1.3), chance.random() < 0.3
        for index, (step, after) in enumerate(zip(steps, steps[1:] + [count])):
            degree = degrees[step // 8]
            pitches = [pitch_of(48 + key, degree + third) for third in (0, 2, 4, 7)]
            if channel == 1:
                pitches = [28 + pitch_of(key, degree + (4 if broken and index % 2 else 0)) % 12 + 8 - 12 * (key > 5)]
            elif broken and after - step < 8:
                pitches = [pitches[index % 4]]
            score.notes += [Note(beat_of(step), min(held, 1) * (after - step) / 4, channel, pitch, 100 if step % 4 == 0 else 88)
                            for pitch in pitches]
    if chance.random() < 0.6:
        add_melody(chance, score, key, bars)
    return score
