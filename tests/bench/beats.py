#!/usr/bin/python3
"""Scores terrasongd and aubiotrack on a folder of music whose beats are known.

Each sound file has a NAME.beats beside it, with a beat a line: its time in seconds and, if known, its place in
the bar from 1. Without a folder, the music is Debian's openttd-openmsx, played by FluidSynth.
"""
import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import openmsx  # noqa: E402
from support.beat_scores import Times, amlt, cmlt, distances, f_measure  # noqa: E402

SOUND_SUFFIXES = {".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff", ".au"}
MEASURES = ("F", "CMLt", "AMLt", "downbeat F")
SETTLE_S = 5  # what comes before is not scored
CONFIDENCE_EDGES = (0, 0.5, 0.7, 0.85, 1.001)


class Unusable(Exception):
    """Why the benchmark cannot go on, in words for the user."""


@dataclass
class Beats:
    times: Times
    places: Times  # 0 where not known

    def after(self, start: float) -> "Beats":
        return Beats(self.times[self.times >= start], self.places[self.times >= start])


@dataclass
class Result:
    finds_bars: bool = True
    clips: dict[str, dict[str, float]] = field(default_factory=dict)
    cpu_s: float = 0
    music_s: float = 0
    verdicts: list[tuple[float, bool]] = field(default_factory=list)  # each beat's confidence, and if it was right

    def mean(self, measure: str) -> float:
        scores = [clip[measure] for clip in self.clips.values() if measure in clip]
        return float(np.mean(scores)) if scores else float("nan")

    def add(self, name: str, true: Beats, found: Beats) -> None:
        true, found = true.after(SETTLE_S), found.after(SETTLE_S)
        scores = {"F": f_measure(true.times, found.times), "CMLt": cmlt(true.times, found.times),
                  "AMLt": amlt(true.times, found.times)}
        if self.finds_bars and true.places.any():
            scores["downbeat F"] = f_measure(true.times[true.places == 1], found.times[found.places == 1])
        self.clips[name] = scores


def read_beats(path: Path) -> Beats:
    rows = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig", errors="replace").splitlines(), 1):
        if words := line.split("#")[0].replace(",", " ").split():
            try:
                rows.append((float(words[0]), float(words[1]) if words[1:] else 0))
            except ValueError:
                raise Unusable(f"{path}:{number}: {line!r} is not SECONDS or SECONDS PLACE") from None
    table = np.array(sorted(rows), dtype=float).reshape(-1, 2)
    return Beats(table[:, 0], table[:, 1])


def timed_run(*words: object) -> tuple[str, float]:
    """A program's output and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, errors="replace")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise Unusable(f"{words[0]} failed: {done.stderr.strip()}")
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run_ours(daemon: Path, sound: Path, name: str, true: Beats, result: Result) -> None:
    log, cpu_s = timed_run(daemon, "--render", "--no-config", "--input", sound, "--log", "-",
                           "--filter", "/beat/tick,/beat/confidence", "--set", "/osc/rate=10",
                           "--set", "/bird/activity=0", "--set", "/spawn/count=0")
    ticks, confidence = [], 0.0
    for time, address, _, *arguments in map(str.split, log.splitlines()):
        if address == "/beat/tick":
            ticks.append((float(time), float(arguments[1]), confidence))
        else:
            confidence = float(arguments[0])
    times, places, confidences = np.array(ticks, dtype=float).reshape(-1, 3).T
    result.add(name, true, Beats(times, places))
    result.cpu_s += cpu_s
    scored = times >= SETTLE_S
    result.verdicts += zip(confidences[scored], distances(times[scored], true.times) <= 0.07)


def run_aubio(sound: Path, rate: int, name: str, true: Beats, result: Result) -> None:
    # Its default sizes are counts of samples, made for 44.1 kHz. At half that rate they would halve the tempo.
    hop = 2 ** round(np.log2(512 * rate / 44100))
    output, cpu_s = timed_run("aubiotrack", "--hopsize", hop, "--bufsize", 2 * hop, sound)
    times = np.array(output.split(), dtype=float)
    result.add(name, true, Beats(times, np.zeros_like(times)))
    result.cpu_s += cpu_s


def score_folder(daemon: Path, folder: Path, with_aubio: bool = True) -> dict[str, Result]:
    """A result for each tracker that is installed."""
    sounds = [path for path in sorted(folder.glob("*"))
              if path.suffix.lower() in SOUND_SUFFIXES and path.with_suffix(".beats").exists()]
    if not sounds:
        raise Unusable(f"{folder} holds no sound file with a .beats file of the same name")
    results = {"terrasongd": Result()}
    if with_aubio and shutil.which("aubiotrack"):
        results["aubiotrack"] = Result(finds_bars=False)
    with tempfile.TemporaryDirectory() as scratch:
        for path in sounds:
            # Both read the same plain file, so that decoding is no part of their CPU time.
            plain, true = Path(scratch, "plain.wav"), read_beats(path.with_suffix(".beats"))
            try:
                samples, rate = soundfile.read(path, dtype="float32")
            except RuntimeError as error:
                raise Unusable(f"{path} cannot be read as sound: {error}") from None
            soundfile.write(plain, samples, rate, "FLOAT")
            run_ours(daemon, plain, path.name, true, results["terrasongd"])
            if "aubiotrack" in results:
                run_aubio(plain, rate, path.name, true, results["aubiotrack"])
            for result in results.values():
                result.music_s += len(samples) / rate
    return results


def score_openmsx(daemon: Path, every: int = 1, with_aubio: bool = True) -> dict[str, Result]:
    if not openmsx.songs():
        raise Unusable(f"give a folder of music, or install {openmsx.PACKAGES}")
    with tempfile.TemporaryDirectory() as folder:
        for song in openmsx.songs()[::every]:
            openmsx.render(song, Path(folder))
        return score_folder(daemon, Path(folder), with_aubio)


def cells(scores: list[float]) -> str:
    return "".join(f"{'-':>12}" if np.isnan(score) else f"{score:12.3f}" for score in scores)


def report(results: dict[str, Result], each_clip: bool) -> None:
    ours = results["terrasongd"]
    print(f"{f'{len(ours.clips)} clips':32}" + "".join(f"{title:>12}" for title in (*MEASURES, "CPU %")))
    if each_clip:
        for name, scores in ours.clips.items():
            print(f"{name[:31]:32}" + cells([scores.get(measure, np.nan) for measure in MEASURES]))
    for tracker, result in results.items():
        print(f"{tracker:32}" + cells([*map(result.mean, MEASURES), 100 * result.cpu_s / result.music_s]))
    if "aubiotrack" not in results:
        print("aubiotrack: skipped, aubio-tools is not installed")
    print()
    for low, high in zip(CONFIDENCE_EDGES, CONFIDENCE_EDGES[1:]):
        if rights := [right for confidence, right in ours.verdicts if low <= confidence < high]:
            print(f"confidence {low:.2f} to {high:.2f}: {np.mean(rights):.0%} of {len(rights)} beats were right")


def main() -> None:
    built = Path(os.environ.get("TERRASONG_BUILD", Path(__file__).resolve().parents[2] / "build"), "terrasongd")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--daemon", default=built if built.exists() else "terrasongd",
                        help="the terrasongd to score; by default the build's, or else the installed one")
    parser.add_argument("--clips", action="store_true", help="also print a row for each clip")
    options = parser.parse_args()
    try:
        if not (daemon := shutil.which(options.daemon)):
            raise Unusable(f"there is no program {options.daemon}; build it, or give --daemon")
        results = score_folder(Path(daemon), options.folder) if options.folder else score_openmsx(Path(daemon))
    except Unusable as reason:
        sys.exit(f"{parser.prog}: {reason}")
    report(results, options.clips)


if __name__ == "__main__":
    main()
