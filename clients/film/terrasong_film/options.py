"""The command line, checked before any work begins."""
import argparse
import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv")
SIDE_MIN, SIDE_MAX, PIXELS_MAX = 16, 3840, 3840 * 2160
SECONDS_MAX = 86400

# Leaves room for the longer name of a file that is moved aside.
NAME_BYTES_MAX = 245


@dataclass(frozen=True)
class Options:
    song: Path
    film: Path
    width: int
    height: int
    fps: float
    start_s: float
    duration_s: float | None
    quality: str
    daemon_words: list[str]  # the options that terrasongd takes as they are


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see --help\n")


def number_between(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"'{text}' is not a number from {low:g} to {high:g}")
        return value
    return parse


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not a width and a height, such as 1280x720")
    width, height = int(match[1]), int(match[2])
    if min(width, height) < SIDE_MIN or max(width, height) > SIDE_MAX or width * height > PIXELS_MAX:
        raise argparse.ArgumentTypeError(f"'{text}' is not between 16x16 and 3840x2160, or 2160x3840")
    if width % 2 or height % 2:
        raise argparse.ArgumentTypeError(
            f"'{text}' has an odd side, which H.264 cannot have: try {width + width % 2}x{height + height % 2}")
    return width, height


def make_parser(version: str) -> Parser:
    parser = Parser(prog="terrasong-film", usage="%(prog)s [OPTION]... SONG OUT.mp4", allow_abbrev=False,
                    description="Renders a music video: the world that a song makes, with the song and the soundscape.")
    add = parser.add_argument
    add("song", metavar="SONG", help="any sound file that terrasongd plays")
    add("film", metavar="OUT.mp4", help=f"the film to write: {', '.join(SUFFIXES)}")
    add("-c", "--config", metavar="FILE", help="the config to read (terrasongd's usual one)")
    add("--no-config", action="store_true", help="the built-in defaults alone")
    add("--set", metavar="ADDRESS=VALUE", action="append", default=[], help="set a parameter; repeatable")
    add("--script", metavar="FILE", help="timed commands, in the log format")
    add("--seed", metavar="N", help="the world's seed, 0 to 16777215")
    add("--start", metavar="SECONDS", type=number_between(0, SECONDS_MAX), default=0.0,
        help="where in the song the film begins (0)")
    add("--duration", metavar="SECONDS", type=number_between(0.01, SECONDS_MAX),
        help="the film's length (the rest of the song)")
    add("--size", metavar="WxH", type=parse_size, default=(1280, 720), help="the picture, in pixels (1280x720)")
    add("--fps", metavar="N", type=number_between(1, 120), default=30.0, help="frames a second, 1 to 120 (30)")
    add("--quality", choices=("high", "low"), default="high",
        help="low is a quicker draft, with no shadows, reflections or antialiasing (high)")
    add("--version", action="version", version=f"%(prog)s {version}")
    return parser


def fault_of_files(song: Path, film: Path) -> str | None:
    if not song.exists():
        return f"{song}: there is no such song"
    if not song.is_file():
        return f"{song}: the song must be a file"
    if film.exists() and film.samefile(song):
        return f"{film}: the film would overwrite the song, so give it another name"
    if film.suffix.lower() not in SUFFIXES:
        return f"{film}: the film's name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}"
    if film.exists() and not film.is_file():
        return f"{film}: this is not a file, so give the film another name"
    folder = Path(os.path.realpath(film)).parent
    if not folder.is_dir():
        return f"{film}: there is no folder {folder}"
    if len(os.fsencode(film.name)) > NAME_BYTES_MAX:
        return f"{film}: the film's name must not be longer than {NAME_BYTES_MAX} bytes"
    if not os.access(folder, os.W_OK):
        return f"{film}: you may not write there"
    return None


def read_options(version: str) -> Options:
    parser = make_parser(version)
    given = parser.parse_args()
    song, film = Path(given.song), Path(given.film)
    fault = fault_of_files(song, film)
    if fault:
        parser.error(fault)
    words = [f"--set={setting}" for setting in given.set]
    words += [f"--{name}={getattr(given, name)}" for name in ("config", "script", "seed")
              if getattr(given, name) is not None]
    if given.no_config:
        words.append("--no-config")
    return Options(song=song.absolute(), film=film, width=given.size[0], height=given.size[1], fps=given.fps,
                   start_s=given.start, duration_s=given.duration, quality=given.quality, daemon_words=words)
