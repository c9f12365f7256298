"""Labels for recordings, from the tracker's own beats.

Most recorded game music keeps one tempo. So where many of the tracker's beats lie on one even grid, the grid is right
also where the tracker was not, and those are the places to learn from. The same goes for the bars."""
from typing import NamedTuple, Optional

import numpy as np

from .labels import Labels
from .probe import Heard
from .sound import Array

NEAR_S, LEAST_BEATS = 0.035, 30
Span = tuple[float, float]  # in seconds


class Grid(NamedTuple):
    first_s: float
    period_s: float

    def numbers(self, times: Array) -> Array:
        nearest: Array = np.round((times - self.first_s) / self.period_s).astype(int)
        return nearest

    def has(self, times: Array, span: Span) -> Array:
        near: Array = np.abs(times - self.first_s - self.numbers(times) * self.period_s) < NEAR_S
        return near & (times >= span[0]) & (times < span[1])

    def share_heard(self, times: Array, span: Span) -> float:
        return float(self.has(times, span).sum() * self.period_s / (span[1] - span[0]))


class Bars(NamedTuple):
    meter: int
    downbeat: int  # the number of one
    share: float  # of the beats, that agree


def fit_grid(heard: Heard, span: Span, least_share: float) -> Optional[Grid]:
    beats = heard.beats[(heard.beats >= span[0]) & (heard.beats < span[1])]
    if len(beats) < LEAST_BEATS:
        return None
    periods = np.median(np.diff(beats)) * np.linspace(0.97, 1.03, 1500)
    sums = np.exp(2j * np.pi * beats / periods[:, None]).sum(1)
    best = np.abs(sums).argmax()
    grid = Grid(np.angle(sums[best]) / (2 * np.pi) * periods[best], periods[best])
    edges = np.linspace(*span, 4)
    thirds = [grid.share_heard(beats, third) for third in zip(edges, edges[1:])]
    if np.mean(thirds) < least_share or min(thirds) < 0.2:
        return None
    near = beats[grid.has(beats, span)]
    period_s, first_s = np.polyfit(grid.numbers(near), near, 1)
    return Grid(first_s, period_s)


def vote_bars(heard: Heard, grid: Grid, span: Span) -> Bars:
    near = grid.has(heard.beats, span)
    meter = int(np.median(heard.meters[near]))
    votes = np.bincount((grid.numbers(heard.beats) - heard.places)[near & (heard.meters == meter)] % meter, minlength=meter)
    return Bars(meter, int(votes.argmax()), votes.max() / near.sum())


def model_labels(heard: Heard, whole: Span, piece: Span) -> Labels:
    """Of a piece of a recording. A grid that lasts through the whole needs fewer of the beats to be believed."""
    grid = fit_grid(heard, whole, 0.5)
    if grid and grid.share_heard(heard.beats, piece) > 0.2:
        bars, overall = vote_bars(heard, grid, piece), vote_bars(heard, grid, whole)
        knows_bars = overall.share > 0.5 if bars[:2] == overall[:2] else overall.share < 0.6 and bars.share > 0.8
    elif grid := fit_grid(heard, piece, 0.6):
        bars = vote_bars(heard, grid, piece)
        knows_bars = bars.share > 0.7
    else:
        return Labels()
    before = int((piece[0] - grid.first_s) / grid.period_s) // bars.meter - 2
    numbers = np.arange(bars.downbeat + before * bars.meter, (piece[1] - grid.first_s) / grid.period_s + 3)
    return Labels(beats=grid.first_s + grid.period_s * numbers, meter=bars.meter if knows_bars else 0).from_time(piece[0])
