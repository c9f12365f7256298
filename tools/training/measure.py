"""Scores the daemon's listening on the clips that were held out of training."""
import itertools
from collections import defaultdict

import numpy as np

from .corpus import Clip
from .probe import HOP_FRAMES, Probe
from .sound import RATE, Array

SKIP_S, SETTLED_S = 5, 10
BEFORE_END_S, AFTER_END_S = 20, 22


def matched(true: Array, heard: Array, early_s: float, late_s: float) -> int:
    errors = heard[:, None] - true
    near = (errors >= -early_s) & (errors <= late_s)
    return int(min(near.any(0).sum(), near.any(1).sum()))


def beat_score(true: Array, heard: Array, length_s: float) -> float:
    true, heard = true[(true > SKIP_S) & (true < length_s)], heard[heard > SKIP_S]
    return 2 * matched(true, heard, 0.07, 0.07) / max(len(true) + len(heard), 1)


def beats_on_after_songs(probe: Probe, clips: list[Clip]) -> list[float]:
    """For each end of a song into something that is not music, whether the beats went on for too long."""
    songs = [clip.sound for clip in clips if clip.sound is not None and clip.kind == "recorded" and clip.labels.beats is not None]
    noises = [clip.sound for clip in clips if clip.sound is not None and not clip.labels.music]
    joins = (np.concatenate([song[:BEFORE_END_S * RATE], noise[-AFTER_END_S * RATE:]]) for song, noise in zip(songs, itertools.cycle(noises)))
    return [float((probe.listen(join).beats > len(join) / RATE - AFTER_END_S + SETTLED_S).any()) for join in joins]


def measure(probe: Probe, clips: list[Clip]) -> dict[str, float]:
    means: dict[str, list[float]] = defaultdict(list)
    hits = np.zeros((3, 2))
    for clip in clips:
        if clip.sound is None:
            continue
        heard, labels, length_s = probe.listen(clip.sound), clip.labels, len(clip.sound) / RATE
        means[f"{clip.kind}: taken for music"].append(float(np.mean(heard.music[SETTLED_S * RATE // HOP_FRAMES:] > 0.5)))
        if not labels.music:
            means["no music: has beats"].append(float((heard.beats > SETTLED_S).any()))
        if labels.beats is not None:
            means[f"{clip.kind}: beat F"].append(beat_score(labels.beats, heard.beats, length_s))
            if labels.meter:
                downbeats = heard.beats[heard.places == 0]
                means[f"{clip.kind}: downbeat F"].append(beat_score(labels.beats[::labels.meter], downbeats, length_s))
        if labels.music and labels.drums:
            hits += [(2 * matched(true, sent, 0.03, 0.06), len(true) + len(sent)) for true, sent in zip(labels.drums, heard.drums)]
    means["no music: has beats after a song"] = beats_on_after_songs(probe, clips)
    scores = {name: float(np.mean(values)) for name, values in sorted(means.items())}
    return scores | {f"made up: {drum} F": right / max(every, 1) for drum, (right, every) in zip(("kick", "snare", "hat"), hits)}
