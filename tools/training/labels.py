"""What is known of a clip, and what the network is taught from that."""
from dataclasses import dataclass
from typing import Optional

import numpy as np

from .sound import Array

# The columns of a frame's targets: chances, in the order of struct opinion, and then classes.
BEAT, FORMER_BEAT, KICK, SNARE, HAT, MUSIC, PLACE, PHASE = range(8)
CHANCES, PLACES, PHASES = 6, 7, 12
UNKNOWN = -1


@dataclass
class Labels:
    music: bool = True
    beats: Optional[Array] = None  # in seconds, from before the clip's start to after its end
    meter: int = 0  # if known; the first of the beats is then a downbeat
    drums: Optional[list[Array]] = None

    def bpm(self) -> float:
        return 0 if self.beats is None else 60 / float(np.median(np.diff(self.beats)))

    def sped_up(self, speed: float) -> "Labels":
        return Labels(self.music, None if self.beats is None else self.beats / speed, self.meter,
                      None if self.drums is None else [times / speed for times in self.drums])

    def from_time(self, start_s: float) -> "Labels":
        return Labels(self.music, None if self.beats is None else self.beats - start_s, self.meter,
                      None if self.drums is None else [times - start_s for times in self.drums])


def bumps(times: Array, beats: Array, width_s: float) -> Array:
    result: Array = np.exp(-0.5 * (np.abs(times[:, None] - beats).min(1) / width_s) ** 2)
    return result


def targets(labels: Labels, times: Array) -> Array:
    rows = np.full((len(times), PHASE + 1), UNKNOWN, np.float16)
    rows[:, MUSIC] = labels.music
    if labels.beats is not None:
        rows[:, BEAT] = bumps(times - 0.018, labels.beats, 0.016)
        rows[:, FORMER_BEAT] = bumps(times - 0.285, labels.beats, 0.03)
        count = np.interp(times - 0.01, labels.beats, np.arange(len(labels.beats)))
        rows[:, PHASE] = np.floor(count % 1 * PHASES)
        if labels.meter:
            rows[:, PLACE] = np.floor(count) % labels.meter + (4 if labels.meter == 3 else 0)
    for column, hits in enumerate(labels.drums or [], KICK):
        ages = times[:, None] - hits
        rows[:, column] = 0
        rows[((ages > 0) & (ages < 0.05)).any(1), column] = UNKNOWN
        rows[((ages >= 0.01) & (ages < 0.03)).any(1), column] = 1
    return rows
