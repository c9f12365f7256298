"""Makes the clips, and keeps each in the cache: its frames, or if it is held out, its sound."""
import pickle
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

import numpy as np

from . import scores, sources, venue
from .band import Take
from .cores import on_all_cores
from .labels import Labels, targets
from .model_labels import model_labels
from .probe import Probe
from .sound import RATE, Array, Chance, at_level, read, roughened, softened, sped_up

EXCERPT_S, PIECE_S, SONG_S, VENUE_S, HELD_OUT_S = 135, 45, 22, 40, 30
FASTEST_TRUSTED_BPM = 142
DRUMLESS_HZ = 0.25  # kicks and snares, as they are heard in a piece that has none
SPEEDS = (0.8, 0.84375, 0.9, 0.9375, 1.125, 1.2, 1.25)  # whose transforms are quick
SONG_PAIRS = 500
TALK_LINES, LEAST_LINE_BYTES = 700, 10_000


@dataclass
class Clip:
    kind: str
    labels: Labels
    sound: Optional[Array] = None
    frames: Optional[Array] = None
    targets: Optional[Array] = None


def without_doubtful_beats(clips: list[Clip]) -> Iterator[Clip]:
    """The tracker doubles much slow music, and a network that is taught that doubles still more. So where it has found a
    recording fast, that and the versions after it count only as music."""
    doubtful = False
    for clip in clips:
        if clip.kind not in ("roughened", "softened"):
            doubtful = clip.kind == "recorded" and clip.labels.bpm() > FASTEST_TRUSTED_BPM
        if doubtful:
            clip.labels = Labels()
            if clip.targets is not None:
                clip.targets = targets(clip.labels, np.zeros(len(clip.targets)))
        yield clip


class Corpus:
    def __init__(self, cache: Path, probe: Probe) -> None:
        self.cache, self.probe = cache, probe
        lines = [path for path in sources.recordings(sources.TALK, cache) if path.stat().st_size > LEAST_LINE_BYTES]
        lines = lines[::len(lines) // TALK_LINES]
        self.lines = {held_out: [path for path in lines if sources.is_held_out(path.parent.parent.name) == held_out]
                      for held_out in (False, True)}
        self.tracks = sorted(sources.tracks(cache), key=lambda path: zlib.crc32(path.name.encode()))
        self.compositions = sources.files(sources.SCORES, cache, ".mid")

    def clip(self, kind: str, sound: Array, labels: Labels, held_out: bool) -> Clip:
        if held_out:
            return Clip(kind, labels, sound=sound[:(HELD_OUT_S if labels.music else VENUE_S) * RATE].astype(np.float16))
        heard = self.probe.listen(sound)
        return Clip(kind, labels, frames=heard.frames.astype(np.float16), targets=targets(labels, heard.frame_times))

    def performed(self, chance: Chance, sound: Array, held_out: bool) -> Array:
        """With a voice over it, or before a crowd, or neither."""
        sound, length_s, hall = at_level(sound), len(sound) / RATE, chance.random() < 0.15
        if chance.random() < 0.3:
            sound += at_level(venue.actors(chance, self.lines[held_out], length_s), chance.uniform(-9, 2))
        if hall:
            sound += at_level(venue.background(chance, self.lines[held_out], length_s), chance.uniform(-22, -7))
        return roughened(chance, sound, hall)

    def version(self, chance: Chance, kind: str, sound: Array, labels: Labels, held_out: bool) -> Clip:
        """At another speed and in another place. The labels stay right where the tracker would now go wrong."""
        speed = chance.choice([speed for speed in SPEEDS if 55 < labels.bpm() * speed < 200])
        return self.clip(kind, self.performed(chance, sped_up(sound, speed), held_out), labels.sped_up(speed), held_out)

    def recorded(self, chance: Chance, path: Path) -> Iterator[Clip]:
        sound, held_out = at_level(read(path, EXCERPT_S), -18), sources.is_held_out(path.name)
        heard, length_s = self.probe.listen(sound), len(sound) / RATE
        edges = np.linspace(0, length_s, max(round(length_s / PIECE_S), 1) + 1)
        for index, (start_s, end_s) in enumerate(zip(edges, edges[1:])):
            piece, labels = sound[round(start_s * RATE):round(end_s * RATE)], model_labels(heard, (0, length_s), (start_s, end_s))
            if labels.beats is None and index > 0:
                continue
            if held_out:
                yield self.clip("recorded", piece, labels, held_out)
            else:
                within = (heard.frame_times >= start_s) & (heard.frame_times < end_s)
                yield Clip("recorded", labels, frames=heard.frames[within].astype(np.float16),
                           targets=targets(labels, heard.frame_times[within] - start_s))
            if labels.beats is not None:
                yield self.version(chance, "roughened", piece, labels, held_out)
                if labels.bpm() <= FASTEST_TRUSTED_BPM:
                    yield self.version(chance, "softened", softened(chance, piece), labels, held_out)
            elif sum(np.sum(times < end_s) for times in heard.drums[:2]) < DRUMLESS_HZ * end_s:
                yield from self.mixes(chance, "made up", Take(chance, scores.pattern(chance, SONG_S, with_drums=True), SONG_S, piece), held_out)

    def mixes(self, chance: Chance, kind: str, take: Take, held_out: bool) -> Iterator[Clip]:
        for speed in (1, chance.choice([0.9, 0.9375, 1.125])):
            sound, labels = take.mix(chance, held_out)
            if speed != 1:
                sound = self.performed(chance, sped_up(sound, speed), held_out)
            elif chance.random() < 0.75:
                sound = self.performed(chance, sound, held_out)
            yield self.clip(kind, at_level(sound, -18), labels.sped_up(speed), held_out)

    def made_up(self, chance: Chance, held_out: bool) -> Iterator[Clip]:
        kind, score, draw = "made up", None, chance.random()
        if draw < (0.55 if held_out else 0.25):
            paths = [path for path in self.compositions if sources.is_held_out(path.name, 3) == held_out]
            while not (song := scores.composition(paths[chance.integers(len(paths))])):
                pass
            kind, score = "composed", scores.excerpt(chance, song, SONG_S)
        elif draw > 0.65:
            score = scores.groove(chance, SONG_S)
        return self.mixes(chance, kind, Take(chance, score or scores.pattern(chance, SONG_S), SONG_S), held_out)

    def venue_sound(self, chance: Chance, length_s: float, held_out: bool) -> Array:
        sound = venue.no_music(chance, self.lines[held_out], length_s)
        return roughened(chance, sound, chance.random() < 0.4) if chance.random() < 0.75 else sound

    def no_music(self, chance: Chance, held_out: bool) -> Iterator[Clip]:
        sound = self.venue_sound(chance, VENUE_S, held_out)
        yield self.clip("no music", at_level(sound, -20), Labels(music=False, drums=[np.zeros(0)] * 3), held_out)

    def some_tracks(self, size: float) -> list[Path]:
        return self.tracks[:round(size * len(self.tracks))]

    def jobs(self, size: float) -> Iterator[tuple[str, int]]:
        """A smaller corpus is part of a larger one. Size 1 has all the recordings."""
        for index in range(len(self.some_tracks(size))):
            yield "track", index
        for index in range(round(size * SONG_PAIRS)):
            yield from (("song", 2 * index), ("song", 2 * index + 1))
            yield "ballad" if index % 3 else "venue", index
            if index % 5 == 0:
                yield "solo", index

    def make(self, job: tuple[str, int]) -> Path:
        kind, index = job
        path, held_out = self.cache / "clips" / f"{kind}-{index}", index % sources.HELD_OUT_ONE_IN == 0
        if not path.exists():
            chance = np.random.default_rng([zlib.crc32(kind.encode()), index])
            if kind == "track":
                clips = self.recorded(chance, self.tracks[index])
            elif kind == "song":
                clips = self.made_up(chance, held_out)
            elif kind == "ballad":
                clips = self.mixes(chance, "made up", Take(chance, scores.ballad(chance, SONG_S), SONG_S), held_out)
            elif kind == "solo":
                clips = self.mixes(chance, "made up", Take(chance, scores.tune(chance, SONG_S), SONG_S), held_out)
            else:
                clips = self.no_music(chance, held_out)
            path.with_suffix(".partial").write_bytes(pickle.dumps(list(clips)))
            path.with_suffix(".partial").rename(path)
        return path

    def clips(self, size: float) -> list[Clip]:
        (self.cache / "clips").mkdir(exist_ok=True)
        paths = on_all_cores(self.make, list(self.jobs(size)), "making clips")
        return [clip for path in paths for clip in without_doubtful_beats(pickle.loads(path.read_bytes()))]
