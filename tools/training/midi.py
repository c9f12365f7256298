"""Reads standard MIDI files. Times are in beats."""
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import mido  # type: ignore[import]


class Note(NamedTuple):
    start: float
    length: float
    channel: int
    pitch: int
    velocity: int


@dataclass
class Song:
    bpm: float = 120  # at the first note
    signatures: set[tuple[int, int]] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)
    programs: dict[int, int] = field(default_factory=dict)


def read(path: Path) -> Song:
    """A file that cannot be read has no notes."""
    song, tick, sounding = Song(), 0, {}
    try:
        file = mido.MidiFile(path, clip=True)
    except (OSError, EOFError, mido.KeySignatureError):
        return song
    for message in mido.merge_tracks(file.tracks):
        tick += message.time
        when = tick / file.ticks_per_beat
        if message.type == "set_tempo" and not song.notes:
            song.bpm = mido.tempo2bpm(message.tempo)
        elif message.type == "time_signature":
            song.signatures.add((message.numerator, message.denominator))
        elif message.type == "program_change":
            song.programs[message.channel] = message.program
        elif message.type == "note_on" and message.velocity:
            sounding[message.channel, message.note] = len(song.notes)
            song.notes.append(Note(when, 0.25, message.channel, message.note, message.velocity))
        elif message.type in ("note_on", "note_off") and (message.channel, message.note) in sounding:
            index = sounding.pop((message.channel, message.note))
            song.notes[index] = song.notes[index]._replace(length=when - song.notes[index].start)
    song.signatures = song.signatures or {(4, 4)}
    return song
