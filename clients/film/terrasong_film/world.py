"""Has terrasongd render the world, and hands out its log a little at a time."""
import math
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from .options import Options
from .tools import output_of, running

# All that the picture follows.
FILTER = ("/seed,/terrain/position,/terrain/height,/terrain/size,/terrain/peak,/camera,/mesh,/palette,/day,/weather,"
          "/spawn/new,/spawn/end,/bird/song,/beat/pulse,/audio/energy")
STREAM_RATE_MIN_HZ = 60
SPECIES_MAX = 64
BATCH_CHARACTERS = 1 << 20


def render(daemon: Path, options: Options, log: Path, soundscape: Path) -> None:
    """The soundscape is in stereo and without the song, whatever the config says."""
    # With a whole number of updates in each frame, motion is even.
    rate_hz = options.fps * math.ceil(STREAM_RATE_MIN_HZ / options.fps)
    words: list[str | Path] = [
        daemon, "--render", "--input", options.song, "--log", log, "--filter", FILTER, "--out", soundscape,
        "--set=/mix/layout=stereo", "--set=/mix/input_db=-60", f"--set=/osc/rate={rate_hz}", *options.daemon_words]
    if options.duration_s is not None:
        words.append(f"--duration={options.start_s + max(options.duration_s, 1 / options.fps):f}")
    with running("terrasongd", words, log.parent) as child:
        if child.process.wait() != 0:
            raise child.failure()
        sys.stderr.write(child.said())


def describe_species(daemon: Path, seed: int, scratch: Path) -> dict[int, list[str]]:
    """The lines that give each species' look, without their times."""
    script = scratch / "looks.txt"
    script.write_text("".join(f"0 /bird/look i {species}\n" for species in range(SPECIES_MAX)))
    log = output_of("terrasongd", [
        daemon, "--render", "--no-config", f"--seed={seed}", f"--set=/bird/species={SPECIES_MAX}", "--duration=0.1",
        "--script", script, "--log=-", "--filter=/look"], scratch)
    looks: dict[int, list[str]] = {}
    for line in log.splitlines(keepends=True):
        looks.setdefault(int(line.split()[3]), []).append(line.split(" ", 1)[1])
    return looks


def with_looks(lines: Iterable[str], daemon: Path, scratch: Path) -> Iterator[str]:
    """A live viewer asks how a bird looks when it hears it. This puts the answer after each song."""
    seeds = {"/seed/world": 0, "/seed/birds": 0}
    described_seed, looks = None, {}
    for line in lines:
        yield line
        time, address, *rest = line.split(maxsplit=4)
        if address in seeds:
            seeds[address] = int(rest[1])
        elif address == "/bird/song":
            seed = seeds["/seed/birds"] or seeds["/seed/world"]
            if seed != described_seed:
                described_seed, looks = seed, describe_species(daemon, seed, scratch)
            yield from (f"{time} {look}" for look in looks[int(rest[1])])


class LogReader:
    def __init__(self, lines: Iterator[str]) -> None:
        self.lines = lines
        self.next_line = next(lines, "")

    def batches_until(self, time_s: float) -> Iterator[str]:
        """The lines up to that time that have not been given yet, in texts of a bounded size."""
        batch = ""
        while self.next_line and float(self.next_line.split(" ", 1)[0]) <= time_s:
            batch += self.next_line
            self.next_line = next(self.lines, "")
            if len(batch) > BATCH_CHARACTERS:
                yield batch
                batch = ""
        if batch:
            yield batch
