"""The live daemon under a private dummy JACK server: its callback, its timing, what it costs when idle, and outages."""
import contextlib
import re
import signal
import time
from pathlib import Path

import numpy as np

from rows import Figure
from support import music
from support.jack import JackServer
from support.product import BUILD, unused_port

SECONDS = 20


def default_config():
    return (BUILD / "config/terrasong.conf").read_text()


def callback_load(product, jack):
    folder = product.clip_folder(music.hiss(3, -40, i) for i in range(8))
    crowd = f"[pool p]\npath = {folder}\nvoices = 256\ngap_min = 0\ngap_max = 0\npitch_spread = 3\nanchor = world\n[mix]\nlayout = "
    jack.start(period=128)
    for what, config in (("installed config", default_config()), ("256 voices, 7.1.4", crowd + "7.1.4"), ("256 voices, binaural", crowd + "binaural")):
        if product.run(*product.daemon_words(config), "--check").returncode:
            yield Figure(f"Callback, {what}", "skipped, this build cannot play it")
            continue
        daemon = jack.daemon("--input", BUILD / "sounds/demo.flac", config=config)
        time.sleep(SECONDS)
        status = daemon.client.status()
        median, high, _ = status.at("/report/load").args[0]
        yield Figure(f"Callback, {what}", f"median {median:.2f} %, 99.9th percentile {high:.1f} % of a 128-frame period; "
                                          f"{status.at('/report/voices').column()[0]} voices at the end")
        daemon.stop()


def probe(product, client, mode, port, address):
    """When the probe saw each sound, and how many milliseconds from then its message came."""
    running = product.start(BUILD / "tests/bench/jack_probe", mode, port, SECONDS)
    client.flush()
    arrivals = np.array(client.collect(SECONDS + 1).at(address).times)
    assert running.wait(20) == 0
    marks = np.array(running.output.split()[2:-1], float)
    apart = arrivals[None] - marks[:, None]
    return arrivals, 1000 * apart[np.arange(len(marks)), np.abs(apart).argmin(1)]


def timing(product, jack, period):
    click = product.clip_folder([np.full(200, 0.5)])
    jack.start(period=period)
    daemon = jack.daemon(config=f"[pool p]\npath = {click}\ntrigger = beat\ngap_min = 0\ngap_max = 0",
                         settings={"/clock/source": "fixed", "/clock/bpm": 217, "/bird/activity": 0, "/mix/reverb_db": -60})
    for _ in range(31):
        product.endpoint(daemon).subscribe()
    daemon.client.subscribe("/beat/tick", "/audio/kick")
    arrivals, late = probe(product, daemon.client, "hear", "terrasong:out_1", "/beat/tick")
    uneven = 1000 * np.abs(np.diff(arrivals) - 60 / 217)
    yield Figure(f"/beat/tick after its sample, period {period}, 32 clients",
                 f"median {np.median(late):.2f} ms, 95th percentile {np.percentile(late, 95):.2f} ms; "
                 f"median interval error {np.median(uneven):.3f} ms (must 0.5)")
    late = probe(product, daemon.client, "kick", "terrasong:in_1", "/audio/kick")[1]
    yield Figure(f"/audio/kick after the period that brings it, period {period}", f"median {np.median(late):.1f} ms, 95th percentile {np.percentile(late, 95):.1f} ms")


def usage(daemon, wait=time.sleep):
    """Percent of a core, and wake-ups a second, over five seconds."""
    def totals():
        return sum(np.array(path.read_text().split(), float) for path in Path(f"/proc/{daemon.pid}/task").glob("*/schedstat"))

    wait(1)
    before = totals()
    wait(5)
    running_ns, _, slices = (totals() - before) / 5
    return running_ns / 1e7, slices


def own_megabytes(process):
    return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def seconds_to_answer(product, config):
    began, port = time.monotonic(), unused_port()
    daemon = product.start(*product.daemon_words(config), "--port", port)
    daemon.port = port
    client = product.endpoint(daemon)
    while not client.send("/ping") and not client.collect(0.002, "/pong"):
        assert daemon.poll() is None
    took = time.monotonic() - began
    daemon.stop()
    return took


def idle(product, jack):
    daemon = product.daemon()
    yield Figure("Idle, waiting for JACK", "{:.2f} % of a core, {:.0f} wake-ups a second".format(*usage(daemon)))
    jack.start().await_port("terrasong:in_1")
    yield Figure("Idle, silence at period 1024, no client",
                 "{:.2f} % of a core, {:.0f} wake-ups a second (must 1.2 and 144, aim 0.5 and 60)".format(*usage(daemon)))
    # A daemon that waits for its config has loaded its libraries and done nothing else.
    bare = product.start(BUILD / "terrasongd", "--config", "/dev/stdin")
    time.sleep(1)
    yield Figure("Memory beyond the libraries', with no pools", f"{own_megabytes(daemon) - own_megabytes(bare):.1f} MB")
    costs, subscribed = [], 0
    for clients in (12, 120):
        for subscribed in range(subscribed + 1, clients + 1):
            product.endpoint(daemon).subscribe()
        costs.append((usage(daemon)[0], own_megabytes(daemon)))
    yield Figure("From 12 to 120 clients", f"time x{costs[1][0] / costs[0][0]:.1f}; memory {costs[0][1]:.1f} to {costs[1][1]:.1f} MB")
    daemon.stop()
    for what, config in (("no pools", None), ("the installed config", default_config())):
        yield Figure(f"Start to first answer, {what}", f"{np.median([seconds_to_answer(product, config) for _ in range(5)]):.2f} s")


def split_targets(product, jack):
    sinks = [product.endpoint() for _ in range(64)]
    daemon = jack.daemon("--input", BUILD / "sounds/demo.flac",
                         config="".join(f"[target t{i}]\nport = {sink.port}\nsplit = on\n" for i, sink in enumerate(sinks)))

    def drain(seconds):
        """As visual clients do, once a frame. Unread buffers would have the kernel find new memory all the time."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            time.sleep(1 / 60)
            for sink in sinks:
                with contextlib.suppress(BlockingIOError):
                    while sink.socket.recv(1):
                        pass

    for sink in sinks:
        sink.socket.setblocking(False)
    yield Figure("The whole daemon with 64 split targets at 60 Hz", f"{usage(daemon, drain)[0]:.1f} % of a core (must 10)")


def outages(product, jack):
    daemon = jack.daemon(settings={"/clock/source": "fixed", "/clock/bpm": 400})
    listener, waits = product.endpoint(daemon), []
    listener.subscribe("/beat/tick")
    for rate in (48000, 44100, 96000, 48000, 48000):
        jack.process.kill()
        jack.process.wait()
        listener.collect(1)
        began = time.monotonic()
        jack.start(rate)
        waits.append(listener.expect("/beat/tick").times[0] - began)
    yield Figure("From the start of a killed JACK server to the next beat", f"median {np.median(waits):.2f} s, longest of five {max(waits):.2f} s (must 3)")
    jack.process.send_signal(signal.SIGSTOP)
    began = time.monotonic()
    daemon.stop()
    yield Figure("From SIGTERM to the exit, with a frozen server", f"{time.monotonic() - began:.2f} s (must 3)")
    jack.process.send_signal(signal.SIGCONT)


def measure(product):
    for stage, *arguments in ((callback_load,), (timing, 128), (timing, 1024), (idle,), (split_targets,), (outages,)):
        with JackServer(product) as jack:
            yield from stage(product, jack, *arguments)
