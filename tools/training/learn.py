"""The network of daemon/analysis/network.c in PyTorch, its training, and its weights as C."""
import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Iterator

import numpy as np

from .corpus import Clip
from .labels import CHANCES, PHASE, PHASES, PLACE, PLACES
from .layers import Layer, as_c, count_as_c, torch
from .sound import Array, Chance

MEMBERS, WIDTH, MEMORIES = 4, 64, 2
THREADS, STREAMS, CHUNK_FRAMES, SPAN_FRAMES = 2, 40, 112, (400, 1100)  # each thread has that many streams
ODDS = {"recorded": 1, "roughened": 1, "softened": 0.7, "made up": 3, "composed": 3, "no music": 1.3}  # of a second being drawn
UNTIMED_ODDS, USUAL_BPM, SPREAD_OCTAVES = 0.15, 104, 0.42
CHANCE_WEIGHTS = (5, 3, 1.5, 6, 3, 0.7)  # in the order of the targets
PLACE_WEIGHT, PHASE_WEIGHT, INPUT_NOISE = 0.5, 0.5, 0.25
# Runs of inputs are hidden for some seconds, so that no one range of the spectrum is relied on.
MASK_INPUTS, MASKED_SHARE, BATCHES_PER_MASK = 8, 0.15, 3
MATRIX_RATE, OTHER_RATE, MOMENTUM, DECAY = 0.015, 0.005, 0.9, 0.03


def odds_of(clips: list[Clip], by_kind: dict[str, float]) -> Array:
    """Games' music is fast. Clips are weighted so that the network meets tempos as often as listeners tap them."""
    odds = np.array([by_kind[clip.kind] * len(clip.frames) if clip.frames is not None else 0 for clip in clips], float)
    bpms = np.array([clip.labels.bpm() for clip in clips])
    octaves, timed = np.log2(bpms[bpms > 0] / USUAL_BPM), odds[bpms > 0]
    found = np.array([timed[np.abs(octaves - each) < 0.1].sum() for each in octaves])
    ratios = np.exp(-0.5 * (octaves / SPREAD_OCTAVES) ** 2) / found
    odds[bpms > 0] *= np.minimum(ratios * timed.sum() / (ratios @ timed), 4)
    odds[(bpms == 0) & [clip.labels.music for clip in clips]] *= UNTIMED_ODDS
    return odds


def stream(chance: Chance, clips: list[Clip], odds: Array) -> Iterator[tuple[Array, Array]]:
    """Spans of clips end to end, so that the network also learns to let go of a song. What is not music runs to its end,
    or the network would take anything that lasts for music. But it mostly lacks its beginning, where the inputs are still
    settling, or the network would let go of a song only at that sign, which a show never gives."""
    shares = np.cumsum(odds) / odds.sum()
    frames: list[Array] = []
    targets: list[Array] = []
    while True:
        clip = clips[min(int(np.searchsorted(shares, chance.random())), len(clips) - 1)]
        assert clip.frames is not None and clip.targets is not None
        length = int(chance.integers(*SPAN_FRAMES)) if clip.labels.music else len(clip.frames)
        first = int(chance.integers(max(len(clip.frames) - length, 1) if clip.labels.music else len(clip.frames) // 2))
        frames = [np.concatenate([*frames, clip.frames[first:first + length]])]
        targets = [np.concatenate([*targets, clip.targets[first:first + length]])]
        while len(frames[0]) >= CHUNK_FRAMES:
            yield frames[0][:CHUNK_FRAMES], targets[0][:CHUNK_FRAMES]
            frames, targets = [frames[0][CHUNK_FRAMES:]], [targets[0][CHUNK_FRAMES:]]


def loss_of(outputs: Any, targets: Any) -> Any:
    functional, chances = torch.nn.functional, targets[:, :CHANCES]
    each = functional.binary_cross_entropy_with_logits(outputs[:, :CHANCES], chances.clamp(min=0), reduction="none")
    places, phases = outputs[:, CHANCES:].split([PLACES, PHASES], 1)
    place, phase = (functional.cross_entropy(scores, targets[:, column].long(), ignore_index=-1, reduction="sum")
                    for scores, column in ((places, PLACE), (phases, PHASE)))
    total = (each * (chances >= 0)).sum(0) @ torch.tensor(CHANCE_WEIGHTS) + PLACE_WEIGHT * place + PHASE_WEIGHT * phase
    return total / len(targets)


def orthogonal(step: Any) -> Any:
    """Evens out a step's singular values, as the Muon optimiser does. It learns in fewer steps."""
    tall = step.shape[0] > step.shape[1]
    step = (step.T if tall else step) / (step.norm() + 1e-9)
    for _ in range(5):
        square = step @ step.T
        step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
    return step.T * (step.shape[1] / step.shape[0]) ** 0.5 if tall else step


class Network:
    def __init__(self, clips: list[Clip], seed: int) -> None:
        torch.manual_seed(seed)
        self.seed = seed
        self.clips = [clip for clip in clips if clip.frames is not None and np.isfinite(clip.frames[::8]).all()]
        self.odds = odds_of(self.clips, ODDS)
        some = np.concatenate([clip.frames[::40] for clip in self.clips if clip.frames is not None]).astype(np.float32)
        self.mean, self.deviation = torch.tensor(some.mean(0)), torch.tensor(some.std(0))
        self.first = torch.nn.Linear(some.shape[1], WIDTH)
        self.memories = [torch.nn.LSTM(WIDTH, WIDTH) for _ in range(MEMORIES)]
        self.last = torch.nn.Linear((1 + MEMORIES) * WIDTH, CHANCES + PLACES + PHASES)
        for memory in self.memories:  # The forget gates start at many time scales.
            memory.bias_hh_l0.data[WIDTH:2 * WIDTH] = torch.linspace(0, 3, WIDTH)
            memory.bias_hh_l0.data[:WIDTH] = -torch.linspace(0, 2, WIDTH)
        self.last.bias.data[:CHANCES - 1] = -2.5

    def gradients(self, chance: Chance, parameters: list[Any]) -> Iterator[tuple[float, Any]]:
        """The loss and its gradients on one batch after another. The memories run on from each to the next."""
        streams = [stream(chance, self.clips, self.odds) for _ in range(STREAMS)]
        noise = INPUT_NOISE * torch.from_numpy(chance.standard_normal((20 * CHUNK_FRAMES, STREAMS, len(self.mean)), np.float32))
        states: list[Any] = [None] * MEMORIES
        for batch in itertools.count():
            if batch % BATCHES_PER_MASK == 0:
                kept = (chance.random((STREAMS, len(self.mean) // MASK_INPUTS)) > MASKED_SHARE).repeat(MASK_INPUTS, 1)
                mask = torch.from_numpy(kept / (1 - MASKED_SHARE) * chance.normal(1, 0.15, kept.shape)).float()
            torch.set_flush_denormal(True)
            frames, targets = (torch.from_numpy(np.stack(part, 1)).float() for part in zip(*(next(each) for each in streams)))
            frames = (frames - self.mean) / self.deviation * mask + noise[chance.integers(len(noise) - CHUNK_FRAMES):][:CHUNK_FRAMES]
            layers = [self.first(frames).relu()]
            for index, memory in enumerate(self.memories):
                output, state = memory(layers[-1], states[index])
                states[index] = (state[0].detach(), state[1].detach())
                layers.append(output)
            loss = loss_of(self.last(torch.cat(layers, 2)).flatten(0, 1), targets.flatten(0, 1))
            yield loss.item(), torch.autograd.grad(loss, parameters)

    def train(self, steps: int) -> None:
        matrices = [self.first.weight] + [weight for memory in self.memories for weight in (memory.weight_ih_l0, memory.weight_hh_l0)]
        others = [self.first.bias, *self.last.parameters(), *(memory.bias_ih_l0 for memory in self.memories)]
        adam, momenta = torch.optim.Adam(others, betas=(0.9, 0.98)), [torch.zeros_like(matrix) for matrix in matrices]
        sources = [self.gradients(np.random.default_rng(THREADS * self.seed + index), matrices + others) for index in range(THREADS)]
        losses: list[float] = []
        with ThreadPoolExecutor(THREADS) as threads:
            for step in range(steps):
                batches = [threads.submit(source.__next__) for source in sources]
                batch_losses, gradients = zip(*(batch.result() for batch in batches))
                for parameter, parts in zip(matrices + others, zip(*gradients)):
                    parameter.grad = sum(parts) / THREADS
                torch.nn.utils.clip_grad_norm_(matrices + others, 1)
                rate = min((step + 1) / 20, 1, 1.4 * (1 - step / steps))
                adam.param_groups[0]["lr"] = rate * OTHER_RATE
                adam.step()
                for matrix, momentum in zip(matrices, momenta):
                    momentum.mul_(MOMENTUM).add_(matrix.grad)
                    matrix.data -= rate * MATRIX_RATE * (orthogonal(matrix.grad + MOMENTUM * momentum) + DECAY * matrix.data)
                losses.append(sum(batch_losses) / THREADS)
                if (step + 1) % 200 == 0:
                    print(f"step {step + 1} of {steps}: loss {np.mean(losses[-200:]):.3f}", flush=True)

    def layers(self) -> list[Layer]:
        layers = [(self.first.weight, self.first.bias)]
        layers += [(torch.cat([memory.weight_ih_l0, memory.weight_hh_l0], 1), memory.bias_ih_l0 + memory.bias_hh_l0)
                   for memory in self.memories]
        return layers + [(self.last.weight, self.last.bias)]


def trained_weights(clips: list[Clip], steps: int) -> str:
    """Of each member of the ensemble, as C."""
    text = "static const struct weights TRAINED[] = {\n"
    for seed in range(MEMBERS):
        network = Network(clips, seed)
        network.train(steps)
        text += as_c(network.layers(), input_means=network.mean, input_deviations=network.deviation) + ",\n"
    return text + "};\n" + count_as_c(network.layers())
