"""Music with true beats that anyone can have: Debian's openttd-openmsx, played by FluidSynth."""
import shutil
import subprocess
from pathlib import Path
from typing import Iterator

import numpy as np
import soundfile

SONGS = Path("/usr/share/games/openttd/baseset/openmsx")
SOUNDFONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")
PACKAGES = "openttd-openmsx, fluidsynth and timgm6mb-soundfont"
RATE = 48000
TEMPO, TIME_SIGNATURE = 0x51, 0x58


def songs() -> list[Path]:
    """The scores, or none if a package is missing."""
    return sorted(SONGS.glob("*.mid")) if SOUNDFONT.exists() and shutil.which("fluidsynth") else []


def take_quantity(data: Iterator[int]) -> int:
    value = 0
    while (byte := next(data)) & 0x80:
        value = (value | byte & 0x7F) << 7
    return value | byte


def meta_events(track: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The tick, kind and data of each meta event in a MIDI track."""
    data, tick, status = iter(track), 0, 0
    try:
        while True:
            tick += take_quantity(data)
            first = next(data)
            if first >= 0xF0:
                kind = next(data) if first == 0xFF else -1
                yield tick, kind, bytes([next(data) for _ in range(take_quantity(data))])
                continue
            status = first if first & 0x80 else status
            for _ in range((1 if 0xC0 <= status < 0xE0 else 2) - (first < 0x80)):
                next(data)
    except StopIteration:
        return


def score_beats(path: Path, seconds: float) -> list[tuple[float, int]]:
    """The time and the place in the bar of each beat. In 6/8 and its like, a beat is three quavers."""
    midi, events = path.read_bytes(), list[tuple[int, int, bytes]]()
    ticks_per_crotchet, rest = int.from_bytes(midi[12:14], "big"), midi[14:]
    while rest[:4] == b"MTrk":
        end = 8 + int.from_bytes(rest[4:8], "big")
        events += [event for event in meta_events(rest[8:end]) if event[1] in (TEMPO, TIME_SIGNATURE)]
        rest = rest[end:]
    events.sort(key=lambda event: event[0])

    beats, time, tick, next_beat = [], 0.0, 0.0, 0.0
    crotchet_s, beat_ticks, meter, place = 0.5, float(ticks_per_crotchet), 4, 0
    while time < seconds:
        until = min(next_beat, events[0][0]) if events else next_beat
        time, tick = time + (until - tick) * crotchet_s / ticks_per_crotchet, until
        if events and events[0][0] == tick:
            _, kind, data = events.pop(0)
            if kind == TEMPO:
                crotchet_s = int.from_bytes(data, "big") / 1e6
            else:
                group = 3 if data[1] == 3 and data[0] % 3 == 0 else 1
                beat_ticks, meter = group * 4 * ticks_per_crotchet / 2 ** data[1], data[0] // group
                next_beat, place = tick, 0
        else:
            beats.append((time, place + 1))
            next_beat, place = tick + beat_ticks, (place + 1) % meter
    return beats


def render(score: Path, folder: Path, seconds: float = 30) -> None:
    """Writes the song's opening as NAME.wav, and its beats as NAME.beats."""
    words = ["fluidsynth", "-niq", "-R0", "-C0", "-g0.4", f"-r{RATE}", "-Traw", "-Ofloat", "-F-", SOUNDFONT, score]
    with subprocess.Popen([str(word) for word in words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as player:
        assert player.stdout
        samples = np.frombuffer(player.stdout.read(round(seconds * RATE) * 8), np.float32).reshape(-1, 2)
        player.kill()
    soundfile.write(folder / f"{score.stem}.wav", samples.mean(axis=1), RATE, "FLOAT")
    length = len(samples) / RATE
    lines = [f"{time:.4f} {place}\n" for time, place in score_beats(score, length) if time < length]
    (folder / f"{score.stem}.beats").write_text("".join(lines))
