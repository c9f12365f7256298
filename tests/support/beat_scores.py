"""The usual measures of beat tracking, after Davies, Degara and Plumbley (2009). Times are in seconds."""
import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.float64]


def distances(times: Times, others: Times) -> Times:
    """From each time to the nearest of the others."""
    return np.asarray(np.abs(np.subtract.outer(times, others)).min(axis=1, initial=np.inf))


def f_measure(true: Times, found: Times, window: float = 0.07) -> float:
    """Twice the pairs within the window, each beat in one pair at most, over all the beats."""
    pairs = at_true = at_found = 0
    while at_true < len(true) and at_found < len(found):
        late = found[at_found] - true[at_true]
        pairs += abs(late) <= window
        at_true += late >= -window
        at_found += late <= window
    return float(2 * pairs / max(len(true) + len(found), 1))


def cmlt(true: Times, found: Times, tolerance: float = 0.175) -> float:
    """The share of beats that are right in both time and interval."""
    if min(len(true), len(found)) < 2:
        return 0.0
    nearest = np.abs(np.subtract.outer(found, true)).argmin(axis=1)
    # A first beat has no interval before it, and is judged by the one after.
    true_intervals = np.diff(true)[np.maximum(nearest - 1, 0)]
    found_intervals = np.diff(found)[np.maximum(np.arange(len(found)) - 1, 0)]
    right = np.abs(found - true[nearest]) < tolerance * true_intervals
    right &= np.abs(found_intervals - true_intervals) < tolerance * true_intervals
    return len(np.unique(nearest[right])) / max(len(true), len(found))


def amlt(true: Times, found: Times) -> float:
    """The best CMLt at the true level, off the beat, or at double or half the tempo."""
    between = (true[:-1] + true[1:]) / 2
    levels = (true, between, np.sort(np.concatenate([true, between])), true[::2], true[1::2])
    return max(cmlt(level, found) for level in levels)
