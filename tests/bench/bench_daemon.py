"""The whole daemon in a render: beside aubiotrack, and with ten times the work. Also the fan-out of streams.

TERRASONG_BENCH_MUSIC names the music; the default is the demo.
"""
import os
import shutil

import numpy as np
import soundfile

from rows import Figure, Ratio, cpu_seconds, middle_turn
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


def beside_aubiotrack(product, work, config, must, aim):
    song, out = song_file(product, 300), product.new_path(".wav")
    words = [*product.daemon_words(config), "--render", "--input", song, "--out", out]
    ours, theirs = middle_turn([(cpu_seconds(product, *words) / 0.3,
                                 cpu_seconds(product, "aubiotrack", song) / 0.3 if shutil.which("aubiotrack") else None)
                                for _ in range(5)])
    return Ratio(work, "aubiotrack", "ms a second", ours, theirs, must, aim)


def many_mods(product):
    """The depths are small, so that the world does the same work with the mods as without."""
    sources = ["sine", "/audio/pulse/kick", "triangle", "/audio/band/bass", "wander", "/beat/phase", "saw", "/audio/level", "random",
               "/audio/intensity", "square", "/control/c/value", "/audio/spectrum"]
    destinations = ["/height/add", "/palette/brightness", "/palette/saturation", "/palette/hue_shift", "/camera/roll", "/camera/pitch",
                    "/camera/fov", "/camera/fog", "/camera/heading", "/terrain/speed", "/spawn/radius_max", "/spawn/speed_max",
                    "/spawn/box_x", "/bird/activity", "/mix/birds_db", "/day/tint"]
    config = "[control c]\nvalue = 0.5\n" + "".join(
        f"[mod m{i}]\nfrom = {sources[i % len(sources)]}\nto = {destinations[i % len(destinations)]}\ndepth = 0.01\nrelease_ms = {i % 3 * 100}\n"
        for i in range(64))
    song, out = song_file(product, 300), product.new_path(".wav")

    def ms_a_second(config):
        return cpu_seconds(product, *product.daemon_words(config), "--render", "--input", song, "--out", out) / 0.3

    ours, theirs = middle_turn([(ms_a_second(config), ms_a_second(None)) for _ in range(5)])
    return Ratio("The built-in world with 64 mods", "the same without", "ms a second", ours, theirs, 1.25, 1.1)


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
    installed = (BUILD / "config/terrasong.conf").read_text()
    storm = "[weather]\nsource = manual\nmanual_rain = 0.8\nmanual_wind = 0.8\nmanual_storm = 1\n[terrain]\nshape = island\n"
    yield beside_aubiotrack(product, "The built-in world", None, 1.6, 1)
    yield beside_aubiotrack(product, "The installed config", installed, 4, 2)
    yield beside_aubiotrack(product, "The same in a storm on the island", installed.replace("[weather]\nsource = auto\n", storm), 4, 2)
    yield many_mods(product)
    ours, theirs, messages = product.run(BUILD / "tests/bench/fan_out", check=True).stdout.split()
    yield Ratio(f"One frame of {messages} streams to 64 clients", "lo_send", "us", float(ours), float(theirs), 0.25, 0.1)
    ours, theirs, messages = product.run(BUILD / "tests/bench/fan_out", "split", check=True).stdout.split()
    yield Ratio(f"One frame, split into {messages} messages, to 64 targets", "lo_send", "us", float(ours), float(theirs), 0.1, 0.05)
    yield from tenfold(product)
