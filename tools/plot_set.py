#!/usr/bin/python3
"""Draws what terrasong makes of a song or a DJ set, under its spectrogram."""
import argparse
import io
import math
import shutil
import subprocess
import sys
from array import array
from dataclasses import dataclass
from pathlib import Path

try:
    import numpy as np
    import soundfile  # type: ignore[import]
    from matplotlib.axes import Axes  # type: ignore[import]
    from matplotlib.figure import Figure  # type: ignore[import]
    from matplotlib.ticker import FuncFormatter, MultipleLocator  # type: ignore[import]
    from numpy.typing import NDArray
    from PIL import Image  # type: ignore[import]
except ImportError as missing:
    sys.exit(f"plot_set.py: {missing}; install python3-matplotlib, python3-numpy and python3-soundfile")

Numbers = NDArray[np.float64]

COLUMNS = 1200  # about one for each pixel
LOW_HZ, HIGH_HZ, BANDS = 30.0, 16000.0, 110
WINDOW_SECONDS = 0.085
RANGE_DB = 60
TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)

COLOURS = ("main", "accent", "sky", "horizon")
MARKS = {"drop": "#d62728", "section": "#707070", "track": "#1a8a3a"}
ADDRESSES = ("/terrain/height", "/layer/current", "/audio/intensity", "/audio/build",
             *(f"/audio/{name}" for name in MARKS), *(f"/palette/{name}" for name in COLOURS))


class Problem(Exception):
    """What the user can put right."""


@dataclass
class Span:
    """The part of the song that is drawn, in seconds."""
    start: float
    end: float

    def edges(self) -> Numbers:
        return np.linspace(self.start, self.end, COLUMNS + 1)


@dataclass
class Series:
    """The messages of one address: their times, and a row of arguments for each."""
    seconds: Numbers
    values: Numbers

    def held(self, seconds: Numbers) -> Numbers:
        """The row in force at each of those times."""
        rows: Numbers = self.values[np.maximum(np.searchsorted(self.seconds, seconds, side="right") - 1, 0)]
        return rows


def find_daemon(given: str | None) -> str:
    built = Path(__file__).resolve().parents[1] / "build" / "terrasongd"
    if given:
        found = shutil.which(given)
        if not found:
            raise Problem(f"--daemon {given} is not a program; give the path of terrasongd")
        return found
    found = shutil.which(str(built)) or shutil.which("terrasongd")
    if not found:
        raise Problem("terrasongd is neither in build/ nor on the PATH; build it, or give --daemon PATH")
    return found


def render(options: argparse.Namespace, span: Span) -> dict[str, Series]:
    """Always from the song's beginning, since what is heard depends on what came before."""
    words = [find_daemon(options.daemon), "--render", f"--input={options.song}", f"--seed={options.seed}",
             f"--duration={span.end:.3f}", "--log=-", "--filter=" + ",".join(ADDRESSES)]
    if options.config:
        words.append(f"--config={options.config}")
    if options.no_config:
        words.append("--no-config")
    words += [f"--set={setting}" for setting in options.set]

    times = {address: array("d") for address in ADDRESSES}
    values = {address: array("d") for address in ADDRESSES}
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, errors="replace") as daemon:
        for line in daemon.stdout or ():
            seconds, address, _, *arguments = line.split()
            if address in times:
                times[address].append(float(seconds))
                values[address].extend(map(float, arguments))
    if daemon.returncode:
        raise Problem(f"terrasongd could not render {options.song}")
    return {address: Series(np.array(times[address]), np.array(values[address]).reshape(len(times[address]), -1))
            for address in ADDRESSES if times[address]}


def spectrogram(song: soundfile.SoundFile, span: Span) -> Numbers:
    """Decibels below the loudest, by band and column. Reads one column's sound at a time."""
    rate = song.samplerate
    size = 2 ** round(math.log2(WINDOW_SECONDS * rate))
    window = np.hanning(size)
    bin_hz = np.fft.rfftfreq(size, 1 / rate)
    band_edges_hz = np.geomspace(LOW_HZ, HIGH_HZ, BANDS + 1)
    frames = np.round(span.edges() * rate).astype(int)

    power = np.zeros((BANDS, COLUMNS))
    before = np.zeros(size)
    song.seek(int(frames[0]))
    for column, count in enumerate(np.diff(frames)):
        fresh = song.read(int(count), always_2d=True).mean(axis=1)
        sound = np.concatenate([before, np.nan_to_num(fresh, posinf=0, neginf=0)])
        before = sound[-size:]
        windows = np.lib.stride_tricks.sliding_window_view(sound, size)[::-size // 2]
        windows = windows[:max(len(fresh) // (size // 2), 1)]
        spectrum = np.mean(np.abs(np.fft.rfft(windows * window)) ** 2, axis=0)
        power[:, column] = np.diff(np.interp(band_edges_hz, bin_hz, np.cumsum(spectrum)))
    decibels: Numbers = 10 * np.log10(np.maximum(power / max(power.max(), 1e-6), 1e-12))
    return decibels


def draw_spectrogram(axes: Axes, decibels: Numbers, span: Span) -> None:
    axes.imshow(decibels, origin="lower", aspect="auto", cmap="magma", vmin=-RANGE_DB, vmax=0,
                interpolation="nearest", extent=(span.start, span.end, math.log(LOW_HZ), math.log(HIGH_HZ)))
    axes.set_yticks(np.log([50, 200, 1000, 5000]), ["50 Hz", "200 Hz", "1 kHz", "5 kHz"])


def draw_marks(axes: Axes, others: list[Axes], log: dict[str, Series]) -> None:
    """A row for each kind of event. Drops and tracks also run through the curves below."""
    for row, (name, colour) in enumerate(MARKS.items()):
        series = log.get(f"/audio/{name}")
        if not series:
            continue
        axes.vlines(series.seconds, row - 0.4, row + 0.4, colors=colour, linewidth=2)
        if name != "section":
            for other in others:
                other.vlines(series.seconds, 0, 1, transform=other.get_xaxis_transform(), colors=colour,
                             linewidth=0.7, linestyles="dashed")
    axes.set_yticks(range(len(MARKS)), list(MARKS))
    axes.set_ylim(len(MARKS) - 0.5, -0.5)


def draw_curve(axes: Axes, series: Series, span: Span, colour: str, label: str) -> None:
    """Each column's mean as a line, in a pale band from its least to its most, as a pulse makes."""
    edges = span.edges()
    firsts = np.maximum(np.searchsorted(series.seconds, edges[:-1], side="right") - 1, 0)
    ends = np.maximum(np.searchsorted(series.seconds, edges[1:]), firsts + 1)
    columns = [series.values[first:end, 0] for first, end in zip(firsts, ends)]
    middles = (edges[:-1] + edges[1:]) / 2
    axes.fill_between(middles, [column.min() for column in columns], [column.max() for column in columns],
                      color=colour, alpha=0.25, linewidth=0)
    axes.plot(middles, [column.mean() for column in columns], color=colour, linewidth=1.2, label=label)
    axes.set_ylim(-0.04, 1.04)
    axes.set_yticks([0, 0.5, 1])


def draw_layer(axes: Axes, series: Series) -> None:
    """As steps behind the height, with a scale of its own on the right."""
    layers = series.values[:, 0]
    top = max(int(layers.max()), 1)
    axes.fill_between(series.seconds, layers / top, step="post", color="#dcdcdc", linewidth=0, label="layer")
    scale = axes.secondary_yaxis("right")
    scale.set_yticks(np.linspace(0, 1, top + 1), [f"layer {layer}" for layer in range(top + 1)])


def draw_palette(axes: Axes, log: dict[str, Series], span: Span) -> None:
    strips = np.array([log[f"/palette/{name}"].held(span.edges()[1:]) for name in COLOURS])
    axes.imshow(strips.clip(0, 1), aspect="auto", interpolation="nearest",
                extent=(span.start, span.end, len(COLOURS) - 0.5, -0.5))
    axes.set_yticks(range(len(COLOURS)), COLOURS)


def draw_time(axes: Axes, span: Span) -> None:
    step = next((step for step in TICK_SECONDS if (span.end - span.start) / step <= 21), TICK_SECONDS[-1])
    axes.xaxis.set_major_locator(MultipleLocator(step))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: f"{seconds // 60:.0f}:{seconds % 60:02.0f}"))
    axes.set_xlim(span.start, span.end)
    axes.set_xlabel("minutes")


def draw(title: str, decibels: Numbers, log: dict[str, Series], span: Span) -> Figure:
    figure = Figure(figsize=(13.5, 7.5), dpi=100, layout="constrained")
    sound, marks, heard, land, palette = figure.subplots(
        5, sharex=True, gridspec_kw={"height_ratios": [3, 0.9, 2, 2, 1.3]})
    sound.set_title(title, loc="left", parse_math=False)
    draw_spectrogram(sound, decibels, span)
    draw_curve(heard, log["/audio/intensity"], span, "#1f5fbf", "intensity")
    draw_curve(heard, log["/audio/build"], span, "#f08000", "build")
    draw_layer(land, log["/layer/current"])
    draw_curve(land, log["/terrain/height"], span, "#5a3510", "height")
    draw_marks(marks, [heard, land], log)
    draw_palette(palette, log, span)
    draw_time(palette, span)
    for axes in (heard, land):
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False, borderpad=0, borderaxespad=0.1)
    return figure


def save(figure: Figure, path: Path) -> None:
    """With 256 colours, which makes the file a third of the size."""
    full = io.BytesIO()
    figure.savefig(full, format="png")
    picture = Image.open(full).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, "PNG", optimize=True)


def choose_span(options: argparse.Namespace, song_seconds: float) -> Span:
    if not options.start >= 0:
        raise Problem(f"--from {options.start:g} is before the song; give 0 or more seconds")
    if options.start >= song_seconds:
        raise Problem(f"{options.song} ends at {song_seconds:.1f} s, so there is nothing to draw "
                      f"from {options.start:g} s")
    if not options.end > options.start:
        raise Problem(f"--to {options.end:g} must be later than --from {options.start:g}")
    return Span(options.start, min(options.end, song_seconds))


def plot(options: argparse.Namespace) -> None:
    if options.out.suffix.lower() != ".png":
        raise Problem(f"{options.out} must end in .png; the song comes first, then the picture")
    if not options.out.parent.is_dir():
        raise Problem(f"there is no folder {options.out.parent} for {options.out.name}; make it first")
    options.song.open("rb").close()  # libsndfile would not say why it cannot
    try:
        with soundfile.SoundFile(bytes(options.song)) as song:
            span = choose_span(options, song.frames / song.samplerate)
            log = render(options, span)
            decibels = spectrogram(song, span)
    except soundfile.LibsndfileError as error:
        raise Problem(f"{options.song}: {error.error_string} Give a WAV, AIFF, FLAC, Ogg or MP3 file") from error
    if "/terrain/height" not in log:
        raise Problem(f"{span.end:g} s is too short to draw; give a longer song, or a later --to")
    save(draw(options.song.name, decibels, log, span), options.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("song", metavar="SONG", type=Path, help="the sound file")
    parser.add_argument("out", metavar="OUT.png", type=Path, help="the picture to write")
    configs = parser.add_mutually_exclusive_group()
    configs.add_argument("--config", metavar="FILE", help="the config to play (the one that terrasongd finds)")
    configs.add_argument("--no-config", action="store_true", help="the built-in defaults alone")
    parser.add_argument("--set", metavar="ADDRESS=VALUE", action="append", default=[],
                        help="set a parameter after the config; repeatable")
    parser.add_argument("--seed", metavar="N", type=int, default=1, help="the world's seed (1)")
    parser.add_argument("--daemon", metavar="PATH", help="the terrasongd to run (that in build/, else on the PATH)")
    parser.add_argument("--from", dest="start", metavar="SECONDS", type=float, default=0.0,
                        help="where the picture begins; the song is still heard from its start")
    parser.add_argument("--to", dest="end", metavar="SECONDS", type=float, default=math.inf, help="where it ends")
    try:
        plot(parser.parse_args())
    except Problem as problem:
        sys.exit(f"{parser.prog}: {problem}")
    except OSError as error:
        sys.exit(f"{parser.prog}: {error.filename or 'cannot go on'}: {error.strerror}")


if __name__ == "__main__":
    main()
