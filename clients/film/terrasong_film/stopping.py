"""Turns Ctrl-C and its like into an exception, so that every `finally` runs."""
import contextlib
import os
import signal
from collections.abc import Iterator
from types import FrameType

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


class Stopped(BaseException):
    """Its argument is the signal."""


def stop(number: int, _: FrameType | None) -> None:
    # A second Ctrl-C must not interrupt the cleaning up.
    for each in SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise Stopped(number)


def listen() -> None:
    for number in SIGNALS:
        # Under nohup, a hangup stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


def unblock() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)


@contextlib.contextmanager
def put_off() -> Iterator[None]:
    """A stop waits for the end of the block. A program that is started in it must call `unblock`."""
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)
    try:
        yield
    finally:
        unblock()


def die_of(stopped: Stopped) -> None:
    """A shell's loop ends only if its command died of the signal."""
    signal.signal(stopped.args[0], signal.SIG_DFL)
    os.kill(os.getpid(), stopped.args[0])
