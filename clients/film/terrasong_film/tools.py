"""Finds and runs the programs that make a film, and sees that none of them outlives it."""
import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from . import stopping

LAST_WORDS_LINES = 8
LINGER_S = 5


class Failure(Exception):
    """Why there is no film, in words for the user."""


@dataclass(frozen=True)
class Installation:
    version: str
    daemon: Path
    viewer: Path
    three: Path


@dataclass(frozen=True)
class Tools:
    chromium: str
    ffmpeg: str
    ffprobe: str


def find_tools(installation: Installation) -> Tools:
    """Names all that is missing at once."""
    missing = []

    def find(package: str, *names: str) -> str:
        for name in names:
            if path := shutil.which(name):
                return os.path.abspath(path)
        missing.append(f"{names[0]} is not on the PATH: install the package {package}")
        return ""

    tools = Tools(chromium=find("chromium", "chromium", "chromium-browser", "google-chrome"),
                  ffmpeg=find("ffmpeg", "ffmpeg"), ffprobe=find("ffmpeg", "ffprobe"))
    for path, package in ((installation.three, "libjs-three"), (installation.daemon, "terrasong"),
                          (installation.viewer / "film.html", "terrasong")):
        if not path.is_file():
            missing.append(f"{path} is missing: install the package {package}")
    if missing:
        raise Failure("\n".join(missing))
    return tools


@dataclass(frozen=True)
class Child:
    name: str
    process: "subprocess.Popen[bytes]"
    stderr_path: Path

    def said(self) -> str:
        return self.stderr_path.read_text(errors="replace")

    def failure(self) -> Failure:
        return Failure("\n".join([f"{self.name} failed:", *self.said().splitlines()[-LAST_WORDS_LINES:]]))


def await_release(file: IO[bytes]) -> None:
    """Waits until no other process holds the file's lock."""
    deadline_s = time.monotonic() + LINGER_S
    while time.monotonic() < deadline_s:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except BlockingIOError:
            time.sleep(0.02)


def end(child: Child) -> None:
    process = child.process
    with stopping.put_off():
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        for pipe in (process.stdin, process.stdout):
            with contextlib.suppress(BrokenPipeError):
                if pipe:
                    pipe.close()
        with child.stderr_path.open("rb") as stderr:
            await_release(stderr)


@contextlib.contextmanager
def running(name: str, words: Sequence[str | Path], scratch: Path, stdin: int = subprocess.DEVNULL,
            stdout: int = subprocess.DEVNULL, cwd: Path | None = None,
            env: dict[str, str] | None = None) -> Iterator[Child]:
    """Runs a program in a process group of its own, which is killed at the end of the block.

    All that it starts inherits its standard error, and with it a lock, which shows when the last of them has gone."""
    with contextlib.ExitStack() as ending:
        with stopping.put_off(), tempfile.NamedTemporaryFile(dir=scratch, delete=False) as stderr:
            fcntl.flock(stderr, fcntl.LOCK_EX)
            process = subprocess.Popen(words, stdin=stdin, stdout=stdout, stderr=stderr, cwd=cwd, env=env,
                                       start_new_session=True, preexec_fn=stopping.unblock)
            child = Child(name, process, Path(stderr.name))
            ending.callback(end, child)
        yield child


def output_of(name: str, words: Sequence[str | Path], scratch: Path) -> str:
    with running(name, words, scratch, stdout=subprocess.PIPE) as child:
        output, _ = child.process.communicate()
        if child.process.returncode != 0:
            raise child.failure()
    return output.decode(errors="replace")
