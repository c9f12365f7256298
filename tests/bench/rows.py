"""What a benchmark reports, and how it times a program."""
import resource
from dataclasses import dataclass


@dataclass
class Ratio:
    """Our cost beside a peer's, measured in one run. `theirs` is None when the peer is missing."""
    work: str
    peer: str
    unit: str
    ours: float
    theirs: float
    must: float
    aim: float

    def __str__(self):
        if self.theirs is None:
            return f"{self.work}: {self.ours:.3g} {self.unit}; skipped, {self.peer} is missing"
        ratio = self.ours / self.theirs
        verdict = "aim met" if ratio <= self.aim else "must met" if ratio <= self.must else "MISSED"
        return (f"{self.work}: {self.ours:.3g} against {self.theirs:.3g} {self.unit} for {self.peer}: "
                f"{ratio:.3f}x (must {self.must}, aim {self.aim}: {verdict})")


@dataclass
class Figure:
    what: str
    value: str

    def __str__(self):
        return f"{self.what}: {self.value}"


def cpu_seconds(product, *words):
    """User and system time of one run, which must succeed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = product.run(*words, timeout=3600)
    assert done.returncode == 0, done.stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime


def middle_turn(turns):
    """Of pairs (ours, theirs) that were each timed together, the one with the median ratio. A busy machine slows both of a pair alike."""
    ordered = sorted(turns, key=lambda turn: turn[0] / (turn[1] or 1))
    return ordered[len(ordered) // 2]
