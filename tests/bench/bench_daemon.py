"""The whole daemon in a render: beside aubiotrack, and with ten times the work. Also the fan-out of streams.

TERRASONG_BENCH_MUSIC names the music; the default is the demo.
"""
import os
import shutil
import statistics

import numpy as np
import soundfile

from rows import Figure, Ratio, cpu_seconds
from support import music
from support.product import BUILD


def song_file(product, seconds):
    samples, rate = soundfile.read(os.environ.get("TERRASONG_BENCH_MUSIC", BUILD / "sounds/demo.flac"), dtype="int16", always_2d=True)
    path = product.new_path(".wav")
    soundfile.write(path, np.resize(samples, (seconds * rate, samples.shape[1])), rate)
    return path


def cost(product, *options, **setup):
    """CPU seconds and peak megabytes of a render, the least of three."""
    report, out = product.new_path(), product.new_path(".wav")
    words = ["/usr/bin/time", "-o", report, "-f", "%M", *product.daemon_words(**setup), "--render", "--out", out, *options]
    seconds = min(cpu_seconds(product, *words) for _ in range(3))
    out.unlink()
    return seconds, int(report.read_text()) / 1024


def whole_world(product):
    song, out = song_file(product, 300), product.new_path(".wav")
    ours, theirs = [], []
    for _ in range(5):
        ours.append(cpu_seconds(product, *product.daemon_words(), "--render", "--input", song, "--out", out) / 0.3)
        if shutil.which("aubiotrack"):
            theirs.append(cpu_seconds(product, "aubiotrack", song) / 0.3)
    return Ratio("The whole default world", "aubiotrack", "ms a second", statistics.median(ours), statistics.median(theirs) if theirs else None, 2, 1)


def tenfold(product):
    def clips(count):
        return cost(product, "--duration", 10, config=f"[pool p]\npath = {product.clip_folder(music.hiss(2, -20, i) for i in range(count))}")

    def voices(count):
        return cost(product, "--duration", 60, config=f"[pool p]\npath = {folder}\nvoices = {count}\ngap_min = 0\ngap_max = 0\npitch_spread = 3")

    folder = product.clip_folder(music.hiss(2, -40, i) for i in range(8))
    for what, run, small in (("seconds of music", lambda seconds: cost(product, "--input", song_file(product, seconds)), 120),
                             ("clips", clips, 50), ("voices", voices, 25)):
        (few_seconds, few_megabytes), (many_seconds, many_megabytes) = run(small), run(10 * small)
        yield Figure(f"From {small} to {10 * small} {what}", f"time x{many_seconds / few_seconds:.1f}; memory {few_megabytes:.0f} to {many_megabytes:.0f} MB")


def measure(product):
    yield whole_world(product)
    ours, theirs, messages = product.run(BUILD / "tests/bench/fan_out", check=True).stdout.split()
    yield Ratio(f"One frame of {messages} streams to 64 clients", "lo_send", "us", float(ours), float(theirs), 0.25, 0.1)
    yield from tenfold(product)
