"""Makes a film: renders the world, steps the viewer through its log, and encodes the frames."""
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import encoder, output, stopping, world
from .browser import Page, open_viewer
from .options import Options, read_options
from .progress import Progress
from .tools import Failure, Installation, find_tools

# By this time a log has given the whole opening state.
OPENING_S = 0.025


def draw_frames(page: Page, log: world.LogReader, options: Options, total: int, progress: Progress) -> Iterator[bytes]:
    for frame in range(total):
        # Each frame shows the middle of its own span of time.
        time_s = max(options.start_s + (frame + 0.5) / options.fps, OPENING_S)
        for batch in log.batches_until(time_s):
            page.run("read", batch)
        page.run("draw", time_s)
        yield page.screenshot()
        progress.count(frame + 1, total)


def make_film(installation: Installation, options: Options, progress: Progress) -> None:
    tools = find_tools(installation)
    with tempfile.TemporaryDirectory(prefix="terrasong-film-") as folder:
        scratch = Path(folder).absolute()
        log, soundscape = scratch / "world.log", scratch / "soundscape.caf"
        progress.say("listening to the song")
        world.render(installation.daemon, options, log, soundscape)
        duration_s = options.duration_s
        if duration_s is None:
            song_s = encoder.length_s(tools.ffprobe, soundscape)
            if song_s <= options.start_s:
                raise Failure(f"--start {options.start_s:g} is past the song's end, at {song_s:.1f} s")
            duration_s = song_s - options.start_s
        total = max(round(duration_s * options.fps), 1)
        with log.open(encoding="utf-8", errors="replace") as lines, \
                output.writing(options.film, progress) as film, \
                open_viewer(tools.chromium, installation, options, scratch) as page:
            reader = world.LogReader(world.with_looks(lines, installation.daemon, scratch))
            frames = draw_frames(page, reader, options, total, progress)
            encoder.encode(tools.ffmpeg, options, frames, total / options.fps, soundscape, film)


def main(installation: Installation) -> int:
    progress = Progress()
    stopping.listen()
    try:
        options = read_options(installation.version)
        make_film(installation, options, progress)
    except (Failure, OSError) as error:
        progress.say(str(error))
        return 1
    except stopping.Stopped as stopped:
        with contextlib.suppress(OSError):
            progress.say("stopped")
        stopping.die_of(stopped)
        return 1
    progress.say(f"wrote {options.film}")
    return 0
