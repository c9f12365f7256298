"""Configs of pools, their renders, and what is measured on those."""
import fcntl
import os
import struct
import subprocess

import numpy as np
import soundfile

from support.osc import read_log
from support.product import RATE

STILL = {"/bird/activity": 0, "/terrain/speed": 0, "/mix/reverb_db": -60}
QUIET = {**STILL, "/day/source": "manual", "/clock/source": "fixed", "/mix/rolloff_db": 0, "/mix/air_distance": 10000}
# Dead ahead and near, so that nothing but the pool's own settings changes a clip's level.
PLAIN = {"gap_min": 0, "gap_max": 0, "gain_spread_db": 0, "arc": 0, "distance_min": 2, "distance_max": 2,
         "height_min": 0, "height_max": 0}


def tone(hz, seconds, level=0.25):
    """It starts at its peak, and so would click."""
    return level * np.cos(2 * np.pi * hz * np.arange(round(seconds * RATE)) / RATE)


def hiss(seconds, seed, level=0.05):
    return level * np.random.default_rng(seed).standard_normal(round(seconds * RATE))


def pool(folder, name="p", **keys):
    return f"[pool {name}]\n" + "".join(f"{key} = {value}\n" for key, value in {"path": folder, **PLAIN, **keys}.items())


def generator(kind, name="p", **keys):
    return pool(None, name, generator=kind, **keys).replace("path = None\n", "")


def render(product, config, seconds, *options, only="/clip/start,/clip/end", settings=None, **more):
    return product.render(*options, config=config, seconds=seconds, only=only, settings={**QUIET, **(settings or {})}, **more)


def plays(count, apart, start=0.0):
    return [f"{start + i * apart:.4f} /pool/p/play" for i in range(count)]


def cut(audio, start, end):
    return audio[round(start * RATE):round(end * RATE)]


def level_db(audio):
    return 10 * np.log10((audio.astype(float) ** 2).sum(1).mean() + 1e-20)


def sharpest_bend(audio):
    """Low tones barely bend from one sample to the next; a click bends by its whole height."""
    return np.abs(np.diff(audio, 2, axis=0)).max()


def spans(log):
    """(start, end, arguments) of each clip that has ended."""
    ends = {m.args[0]: m.time for m in log.at("/clip/end")}
    assert len(ends) == len(log.at("/clip/end"))
    return [(m.time, ends[m.args[6]], m.args) for m in log.at("/clip/start") if m.args[6] in ends]


def most_at_once(log):
    return np.cumsum([{"/clip/start": 1, "/clip/end": -1}.get(m.address, 0) for m in log]).max()


def render_with_change(product, config, change, seed=1, script=()):
    """Renders 12 s with a reload at 6 s. The render cannot get that far until the log's pipe is read,
    which happens only after `change`."""
    out, script = product.new_path(".wav"), product.text_file("".join(f"{line}\n" for line in (*script, "6 /reload")))
    words = [*product.daemon_words(config, STILL, seed), "--render", "--duration", 12, "--script", script, "--out", out, "--log", "-"]
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    with subprocess.Popen([str(word) for word in words], env=product.env, stdout=writer) as daemon, open(reader, "rb") as pipe:
        os.close(writer)
        text = pipe.read(1)
        change()
        text += pipe.read()
    assert daemon.returncode == 0
    return read_log(text.decode()), soundfile.read(out)[0]


def loudest_hz(audio, start, end):
    return np.abs(np.fft.rfft(audio[round(start * RATE):round(end * RATE)].sum(1), RATE)).argmax()


def with_loop_points(path, start_frame, end_frame):
    """Adds a sampler's chunk to a WAV file. The end is the first frame after the loop."""
    chunk = struct.pack("<4sI15I", b"smpl", 60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, start_frame, end_frame - 1, 0, 0)
    body = path.read_bytes()[8:] + chunk
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
