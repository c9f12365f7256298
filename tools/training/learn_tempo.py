"""The network of daemon/analysis/tempo_network.c in PyTorch, its training, and its weights as C."""
from typing import Any

import numpy as np

from .cores import on_all_cores
from .corpus import Clip
from .layers import as_c, count_as_c, torch
from .learn import odds_of
from .probe import FRAMES_PER_SECOND, PERIODS_S, Probe
from .sound import Array

FIRST_UNITS, SECOND_UNITS = 32, 16
SIGNALS, NETWORK_SIGNALS, OTHER_INPUTS = 16, 6, 2  # as in struct tempo_row
STEPS, BATCH, RATE, DECAY = 12000, 64, 0.004, 0.05
ODDS = {"recorded": 1, "roughened": 1, "softened": 1, "made up": 1.3, "composed": 1.3}  # of a second being drawn
# Each clip is looked at so many times: in its first seconds, when there is little to go by, and later.
EARLY_LOOKS, LATER_LOOKS, FIRST_S, EARLY_S, LONGEST_S = 3, 9, 0.8, 6, 30
HIDDEN_SHARE, GAIN_SPREAD = 0.1, 0.2  # of the signals, so that none is relied on
NEAR_SHARE = 0.015  # a period this near to the true one is partly right


def looks_at(probe: Probe, clip: Clip, seed: int) -> tuple[Array, Array]:
    """What the network is shown at some moments, and the chance that it should give each period."""
    assert clip.frames is not None and clip.labels.beats is not None
    chance, frames, beats = np.random.default_rng(seed), clip.frames[:LONGEST_S * FRAMES_PER_SECOND], clip.labels.beats
    times = np.sort([*chance.uniform(FIRST_S, EARLY_S, EARLY_LOOKS), *chance.uniform(EARLY_S, len(frames) / FRAMES_PER_SECOND, LATER_LOOKS)])
    rows = probe.tempo_rows(frames, 60 / clip.labels.bpm(), times)
    latest = np.clip(np.searchsorted(beats, times), 4, len(beats) - 1)
    periods_s = (beats[latest] - beats[latest - 4]) / 4
    wanted = np.exp(-0.5 * (np.log(PERIODS_S / periods_s[:, None]) / NEAR_SHARE) ** 2) + 1e-12
    return rows.astype(np.float16), (wanted / wanted.sum(1, keepdims=True)).astype(np.float32)


def disturbed(rows: Any) -> Any:
    gains = (torch.rand(len(rows), SIGNALS) > HIDDEN_SHARE) * (1 + GAIN_SPREAD * torch.randn(len(rows), SIGNALS))
    gains[:, :NETWORK_SIGNALS] *= torch.rand(len(rows), 1) > HIDDEN_SHARE
    multiples = (rows.shape[2] - OTHER_INPUTS) // SIGNALS
    return rows * torch.cat([gains.repeat(1, multiples), torch.ones(len(rows), OTHER_INPUTS)], 1)[:, None]


def has_a_tempo(clip: Clip) -> bool:
    if clip.frames is None or clip.labels.beats is None or len(clip.frames) <= EARLY_S * FRAMES_PER_SECOND:
        return False
    return bool(PERIODS_S[0] < 60 / clip.labels.bpm() < PERIODS_S[-1] and np.isfinite(clip.frames[::8]).all())


def trained_tempo_weights(probe: Probe, clips: list[Clip]) -> str:
    clips = [clip for clip in clips if has_a_tempo(clip)]
    looks = on_all_cores(lambda index: looks_at(probe, clips[index], index), range(len(clips)), "listening for tempos")
    rows, wanted = (torch.from_numpy(np.concatenate(part)) for part in zip(*looks))
    odds = odds_of(clips, ODDS).repeat(EARLY_LOOKS + LATER_LOOKS)

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    first, second, last = (torch.nn.Linear(*shape) for shape in ((rows.shape[2], FIRST_UNITS), (FIRST_UNITS, SECOND_UNITS), (SECOND_UNITS, 1)))
    network = torch.nn.Sequential(first, torch.nn.ReLU(), second, torch.nn.ReLU(), last, torch.nn.Flatten())
    adam = torch.optim.AdamW(network.parameters(), weight_decay=DECAY)
    for step, batch in enumerate(np.random.default_rng(0).choice(len(rows), (STEPS, BATCH), p=odds / odds.sum())):
        adam.param_groups[0]["lr"] = RATE * min((step + 1) / 30, 1, 1.5 * (1 - step / STEPS))
        adam.zero_grad()
        torch.nn.functional.cross_entropy(network(disturbed(rows[batch].float())), wanted[batch]).backward()
        adam.step()
    layers = [(layer.weight, layer.bias) for layer in (first, second, last)]
    return f"static const struct tempo_weights TRAINED = {as_c(layers)};\n" + count_as_c(layers)
