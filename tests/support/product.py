"""Runs the programs of the build under test, in a scratch folder."""
import itertools
import os
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from support.osc import Endpoint, Messages, read_log

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TERRASONG_BUILD", SOURCE / "build"))
RATE = 48000
# One name for each pytest worker: JACK never forgets a killed server's name, and has room for eight.
JACK_SERVER = "terrasong-test-" + os.environ.get("PYTEST_XDIST_WORKER", "gw0")


def wait_for(probe, what, seconds=20):
    """Polls until the probe gives something true, and returns that."""
    end = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < end, f"waited {seconds} s for {what}"
        time.sleep(0.05)
    return found


def unused_port(kind=socket.SOCK_DGRAM):
    with socket.socket(type=kind) as holder:
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]


@dataclass
class Render:
    log: Messages
    text: str
    stderr: str
    audio: np.ndarray  # frames by channels; None unless asked for


class Process(subprocess.Popen):
    """A program in the background. `output` is all that it has printed."""

    def __init__(self, words, env, output_path, **options):
        self.output_path = output_path
        with output_path.open("wb") as sink:
            super().__init__([str(word) for word in words], env=env, stdin=subprocess.PIPE, stdout=sink,
                             stderr=sink, **options)

    @property
    def output(self):
        return self.output_path.read_text(errors="replace")

    def stop(self):
        self.terminate()
        try:
            self.wait(10)
        except subprocess.TimeoutExpired:
            self.kill()
            self.wait()
        self.stdin.close()


class Product:
    def __init__(self, folder):
        self.folder, self.numbers = folder, itertools.count(1)
        self.processes, self.endpoints = [], []
        self.env = dict(os.environ, XDG_CONFIG_HOME=str(folder), XDG_STATE_HOME=str(folder),
                        JACK_DEFAULT_SERVER=JACK_SERVER, JACK_NO_START_SERVER="1", JACK_NO_AUDIO_RESERVATION="1")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop_all()
        for endpoint in self.endpoints:
            endpoint.close()
        for process in self.processes:
            print(f"{Path(process.args[0]).name} ended with {process.returncode}:", process.output[-1000:])
        for process in self.processes:
            assert "Sanitizer" not in process.output and "runtime error:" not in process.output, process.output

    def stop_all(self):
        for process in reversed(self.processes):
            process.stop()

    def new_path(self, suffix=""):
        return self.folder / f"file{next(self.numbers)}{suffix}"

    def text_file(self, content, suffix=".txt"):
        path = self.new_path(suffix)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def sound_file(self, samples, rate=RATE, path=None):
        path = path or self.new_path(".wav")
        soundfile.write(path, samples, rate, "FLOAT")
        return path

    def clip_folder(self, clips):
        """A pool's folder, with clip00.wav and so on."""
        folder = self.new_path()
        folder.mkdir()
        for index, samples in enumerate(clips):
            self.sound_file(samples, path=folder / f"clip{index:02}.wav")
        return folder

    def run(self, *words, timeout=300, **options):
        options.setdefault("env", self.env)
        return subprocess.run([str(word) for word in words], capture_output=True, text=True, errors="replace",
                              timeout=timeout, **options)

    def start(self, *words, env=None, **options):
        """Starts a program that is stopped when the test ends."""
        self.processes.append(Process(words, {**self.env, **(env or {})}, self.new_path(".out"), **options))
        return self.processes[-1]

    def daemon_words(self, config=None, settings=None, seed=1):
        """`config` is text or a path; `settings` maps addresses to values."""
        if isinstance(config, (str, bytes)):
            config = self.text_file(config, ".conf")
        words = [BUILD / "terrasongd", *(["--config", config] if config else ["--no-config"])]
        words += [] if seed is None else ["--seed", seed]
        return words + [f"--set={address}={value}" for address, value in (settings or {}).items()]

    def render(self, *options, music=None, seconds=None, script=None, only=None, audio=False, **setup):
        """`music` is samples or a path, `script` a list of lines, `only` prefixes with commas between."""
        log, out = self.new_path(".log"), self.new_path(".wav")
        if isinstance(music, np.ndarray):
            music = self.sound_file(music)
        given = {"--input": music, "--duration": seconds, "--filter": only, "--out": out if audio else None,
                 "--script": script and self.text_file("\n".join(script) + "\n")}
        words = [word for option, value in given.items() if value for word in (option, value)]
        done = self.run(*self.daemon_words(**setup), "--render", "--log", log, *words, *options)
        assert done.returncode == 0, done.stderr
        text = log.read_text()
        samples = soundfile.read(out, dtype="float32", always_2d=True)[0] if audio else None
        return Render(read_log(text), text, done.stderr, samples)

    def endpoint(self, daemon=None, host="127.0.0.1"):
        self.endpoints.append(Endpoint(daemon and (host, daemon.port), host))
        return self.endpoints[-1]

    def daemon(self, *options, port=None, env=None, host="127.0.0.1", launcher=(), **setup):
        """A live daemon that answers. It has a `port`, and an Endpoint as `client`."""
        port = port or unused_port()
        daemon = self.start(*launcher, *self.daemon_words(**setup), "--port", port, *options, env=env)
        daemon.port = port
        daemon.client = self.endpoint(daemon, host)

        def answers():
            assert daemon.poll() is None, daemon.output
            daemon.client.send("/ping")
            return daemon.client.collect(0.1, "/pong")

        wait_for(answers, "/pong")
        return daemon
