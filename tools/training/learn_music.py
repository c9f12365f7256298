"""The unit that tells music from the activities of the network's members, its training, and its weights as C.

The members learn from joined frames, which never show how the inputs settle after a song, and from few sounds that are not
music. One unit is quick to train, so it can hear many more, each joined to songs as sound."""
from pathlib import Path

import numpy as np

from . import sources
from .cores import on_all_cores
from .corpus import Clip, Corpus
from .layers import as_c, torch
from .learn import MEMBERS
from .probe import FRAMES_PER_SECOND, Probe
from .sound import RATE, Array, at_level, read

Examples = tuple[Array, Array]  # rows of activities, and whether each is of music

INTRO_S, SONG_S, BREAK_S, RETURN_S, LONGEST_S = 12, 12, 20, 6, 24
BREAKS_PER_TRACK, COLD_SHARE = 2, 0.2  # a cold break has no song before it
FIRST_S, GRACE_S = 0.6, 2  # nothing is asked so soon after the start, and after a join
BREAK_STRIDE_FRAMES, CLIP_STRIDE_FRAMES = 10, 40
MUSIC_WEIGHT = 4  # stopping the beats in a song is worse than going on after one
DECAY, STEPS = 3e-5, 150


def of_clip(probe: Probe, clip: Clip) -> Examples:
    assert clip.frames is not None
    rows = probe.activities(clip.frames[:LONGEST_S * FRAMES_PER_SECOND])[round(FIRST_S * FRAMES_PER_SECOND)::CLIP_STRIDE_FRAMES]
    return rows.astype(np.float16), np.full(len(rows), clip.labels.music)


def of_break(probe: Probe, corpus: Corpus, track: Path, seed: int) -> Examples:
    """A song gives way to something that is not music, and comes back."""
    chance = np.random.default_rng(seed)
    song = at_level(read(track, INTRO_S + SONG_S + RETURN_S), -18)[-(SONG_S + RETURN_S) * RATE:]
    before, after = song[:0 if chance.random() < COLD_SHARE else SONG_S * RATE], song[SONG_S * RATE:]
    between = at_level(corpus.venue_sound(chance, BREAK_S, held_out=False), chance.normal(-20, 5))
    heard = probe.listen(np.concatenate([before, between, after]))
    rows, times = probe.activities(heard.frames)[::BREAK_STRIDE_FRAMES], heard.frame_times[::BREAK_STRIDE_FRAMES] - len(before) / RATE
    is_music = times > BREAK_S + GRACE_S
    is_asked = is_music | (times > GRACE_S) & (times < BREAK_S)
    return rows[is_asked].astype(np.float16), is_music[is_asked]


def trained_music_weights(probe: Probe, corpus: Corpus, clips: list[Clip], size: float) -> str:
    clips = [clip for clip in clips if clip.frames is not None and np.isfinite(clip.frames).all()]
    tracks = BREAKS_PER_TRACK * [track for track in corpus.some_tracks(size) if not sources.is_held_out(track.name)]
    examples = on_all_cores(lambda clip: of_clip(probe, clip), clips, "listening to clips")
    examples += on_all_cores(lambda job: of_break(probe, corpus, job[1], job[0]), list(enumerate(tracks)), "listening to breaks")
    rows, wanted = (torch.from_numpy(np.concatenate(part)).float() for part in zip(*examples))

    torch.manual_seed(0)
    unit = torch.nn.Linear(rows.shape[1], 1)
    search = torch.optim.LBFGS(unit.parameters(), max_iter=STEPS, line_search_fn="strong_wolfe")
    cost = torch.nn.BCEWithLogitsLoss(pos_weight=torch.tensor(MUSIC_WEIGHT))

    def loss() -> float:
        search.zero_grad()
        total = cost(unit(rows)[:, 0], wanted) + DECAY * unit.weight.square().sum()
        total.backward()
        return float(total)

    search.step(loss)
    layers = [(weight, unit.bias / MEMBERS) for weight in unit.weight.chunk(MEMBERS, 1)]
    return f"static const struct music_weights TRAINED_MUSIC = {as_c(layers)};\n"
