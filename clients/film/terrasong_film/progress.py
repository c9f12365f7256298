"""Says how far the film is: on one line of a terminal, and elsewhere with a line now and then."""
import sys
import time

LINE_EVERY_S = 10


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


class Progress:
    def __init__(self) -> None:
        self.on_terminal = sys.stderr.isatty()
        self.line_is_open = False
        self.first_frame_s = self.shown_s = 0.0

    def say(self, text: str) -> None:
        if self.line_is_open:
            print(file=sys.stderr)
        self.line_is_open = False
        print(f"terrasong-film: {text}", file=sys.stderr)

    def count(self, done: int, total: int) -> None:
        now_s = time.monotonic()
        text = f"frame {done} of {total} ({100 * done // total} %)"
        # The first frame also builds the land, so it says little of the others.
        if done == 1:
            self.first_frame_s = now_s
        else:
            text += f", {clock_text((now_s - self.first_frame_s) * (total - done) / (done - 1))} left"
        if self.on_terminal:
            print(f"\rterrasong-film: {text}\x1b[K", end="", file=sys.stderr, flush=True)
            self.line_is_open = True
        elif done in (1, total) or now_s - self.shown_s >= LINE_EVERY_S:
            self.say(text)
            self.shown_s = now_s
