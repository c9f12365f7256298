"""JACK comes and goes, freezes, freewheels and changes its mind."""
import shutil
import signal
import sys
import time

import numpy as np
import pytest

from support import music
from support.product import BUILD, wait_for

FIXED = {"/clock/source": "fixed", "/clock/bpm": 300}


def report(daemon, figure):
    return daemon.client.status().at(f"/report/{figure}").args[0]


def await_state(daemon, state):
    wait_for(lambda: report(daemon, "jack") == [state], f"JACK to be {state}")


def beats(product, daemon, count=4):
    listener = product.endpoint(daemon)
    listener.subscribe("/beat/tick")
    return listener.expect("/beat/tick", count)


def connections(jack, port):
    return jack.ports("--connections", port).split()[1:]


def test_it_starts_before_the_server_and_outlives_each_end_of_one(product, jack):
    folder = product.clip_folder([music.tone(1000, 0.1)])
    daemon = product.daemon(config=f"[pool p]\npath = {folder}\ntrigger = beat\ngap_max = 0\ngap_min = 0", settings=FIXED)
    await_state(daemon, "waiting")
    daemon.client.send("/terrain/speed", 3.0)
    assert daemon.client.ask("/done", "/state/save", "early") == ["/state/save"]
    daemon.client.subscribe("/daemon/heartbeat")
    daemon.client.expect("/daemon/heartbeat")
    last_count = -1
    for ending, rate, period in ((signal.SIGKILL, 48000, 1024), (signal.SIGTERM, 96000, 512), (signal.SIGTERM, 44100, 300)):
        jack.start(rate, period)
        ticks = beats(product, daemon, 12)
        # A stale rate would be off by a factor of two. A busy machine slows the dummy driver by less.
        assert ticks.column()[0] > last_count and 0.15 < np.median(np.diff(ticks.times)) < 0.3
        last_count = ticks.column()[-1]
        assert (report(daemon, "rate"), report(daemon, "period"), daemon.client.get("/terrain/speed")) == ([rate], [period], 3)
        wait_for(lambda: report(daemon, "pool")[2] == pytest.approx(0.1 * rate * 4 / 2 ** 20, rel=0.05), "the pool at this rate")
        if ending == signal.SIGKILL:
            product.run("jack_connect", "system:capture_2", "terrasong:in_1")
            wait_for(lambda: report(daemon, "connections") == [1, 0], "the connection to be seen")
        wait_for(lambda: connections(jack, "terrasong:in_1") == ["system:capture_2"], "the connection made by hand")
        jack.process.send_signal(ending)
        jack.process.wait(20)
        await_state(daemon, "waiting")
    assert daemon.output.count("waiting for a JACK server") <= 4


@pytest.mark.unsanitized
def test_it_rejoins_though_jacks_own_thread_was_busy_as_the_server_stopped(product, jack):
    daemon = jack.daemon(env={"LD_PRELOAD": str(BUILD / "tests/tools/slow_jack.so")})
    jack.process.stop()
    await_state(daemon, "waiting")
    assert "slow_jack: unmapping" in daemon.output
    jack.start()
    await_state(daemon, "running")


@pytest.mark.unsanitized
def test_it_rejoins_a_server_that_stopped_while_it_joined(product, jack):
    hold = product.text_file("")
    jack.start()
    daemon = product.daemon(env={"LD_PRELOAD": str(BUILD / "tests/tools/slow_jack.so"), "SLOW_JACK_HOLD": str(hold)})
    wait_for(lambda: "slow_jack: holding" in daemon.output, "the first port")
    jack.process.terminate()
    wait_for(lambda: "slow_jack: unmapping" in daemon.output, "the server to take its own clients away")
    hold.unlink()
    jack.process.stop()
    jack.start()
    await_state(daemon, "running")
    assert "--port-max" not in daemon.output


def test_patterns_connect_whenever_the_other_side_appears(product, jack):
    config = product.text_file("[jack]\ninputs = absent:left, met*:*\noutputs = physical\n", ".conf")
    daemon = jack.daemon(config=config)
    wait_for(lambda: connections(jack, "terrasong:out_2") == ["system:playback_2"], "the sound card")
    for _ in range(2):
        metro = product.start("jack_metro", "--bpm", 100)
        wait_for(lambda: connections(jack, "terrasong:in_2") == ["metro:100_bpm"], "the pattern's port")
        assert connections(jack, "terrasong:in_1") == []
        metro.stop()
        wait_for(lambda: "metro" not in jack.ports(), "the metronome to go")
    product.run("jack_disconnect", "terrasong:out_1", "system:playback_1")
    time.sleep(1.5)
    assert connections(jack, "terrasong:out_1") == []
    config.write_text("[jack]\ninputs = physical\n")
    daemon.client.ask("/done", "/reload")
    wait_for(lambda: report(daemon, "connections") == [2, 0], "the new patterns")


PORT_RENEWER = """
import ctypes, sys
jack = ctypes.CDLL("libjack.so.0")
jack.jack_client_open.restype = jack.jack_port_register.restype = ctypes.c_void_p
client = ctypes.c_void_p(jack.jack_client_open(b"daw", 1, None))
jack.jack_set_process_callback(client, ctypes.CDLL(None).sched_yield, None)  # any function that returns 0
jack.jack_activate(client)
while True:
    port = ctypes.c_void_p(jack.jack_port_register(client, b"out", b"32 bit float mono audio", ctypes.c_ulong(2), ctypes.c_ulong(0)))
    print("made", flush=True)
    sys.stdin.readline()
    jack.jack_port_unregister(client, port)
"""


def test_a_port_that_is_back_at_once_was_not_disconnected_by_hand(product, jack):
    jack.daemon(config="[jack]\ninputs = daw:out\n")
    daw = product.start(sys.executable, "-c", PORT_RENEWER)
    for made in range(1, 7):
        wait_for(lambda: daw.output.count("made") == made, "the port")
        time.sleep(0.3)
        wait_for(lambda: connections(jack, "terrasong:in_1") == ["daw:out"], "its connection", 10)
        time.sleep(0.3)
        daw.stdin.write(b"\n")
        daw.stdin.flush()


def test_beats_go_on_through_xruns_and_changes_of_period(product, jack):
    daemon = jack.daemon(settings=FIXED)
    listener = product.endpoint(daemon)
    listener.subscribe("/beat/tick")
    counts = listener.expect("/beat/tick").column()
    for period in (64, 4096, 300):
        # A busy server can refuse a change.
        wait_for(lambda: product.run("jack_bufsize", period) and str(period) in product.run("jack_bufsize").stdout.split(), "the period")
        daemon.send_signal(signal.SIGSTOP)
        time.sleep(0.2)
        daemon.send_signal(signal.SIGCONT)
        counts += listener.expect("/beat/tick", 4).column()
        assert report(daemon, "period") == [period]
        assert report(daemon, "lead_ms")[0] == pytest.approx(max(50, 2 * period / 48 + 5), abs=0.1)
    assert counts == list(range(counts[0], counts[0] + len(counts))) and report(daemon, "xruns")[0] > 0


def test_an_export_pauses_the_world_and_floods_no_client(product, jack):
    jack.start(synchronous=True)
    daemon = jack.daemon(settings=FIXED)
    before = beats(product, daemon).column()[-1]
    began = time.monotonic()
    product.run("jack_freewheel", "y")
    await_state(daemon, "freewheeling")
    time.sleep(1)
    product.run("jack_freewheel", "n")
    after = beats(product, daemon).column()[0]
    assert 0 < after - before <= (time.monotonic() - began) * 5


def test_a_frozen_server_stops_neither_answers_nor_the_exit(product, jack):
    daemon = jack.daemon(settings=FIXED)
    try:
        jack.process.send_signal(signal.SIGSTOP)
        await_state(daemon, "stalled")
        jack.process.send_signal(signal.SIGCONT)
        beats(product, daemon)
        jack.process.send_signal(signal.SIGSTOP)
        late = product.daemon()
        assert report(late, "jack") == ["waiting"]
        for process in (daemon, late):
            process.terminate()
        assert daemon.wait(20) == late.wait(20) == 0
    finally:
        jack.process.kill()


DEVICE = """
import ctypes, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
jack = ctypes.CDLL("libjack.so.0")
jack.jack_client_open.restype = ctypes.c_void_p
client = ctypes.c_void_p(jack.jack_client_open(sys.argv[1].encode(), 1, None))
jack.jack_set_process_callback(client, ctypes.CDLL(None).sched_yield, None)
for port in (b"L", b"R"):
    jack.jack_port_register(client, port, b"32 bit float mono audio", ctypes.c_ulong(2), ctypes.c_ulong(0))
assert jack.jack_activate(client) == 0
print("active", flush=True)
signal.sigwait([signal.SIGTERM])
jack.jack_client_close(client)
"""


def test_device_names_are_tried_as_they_stand_and_then_as_patterns(product, jack):
    hdmi, acme = "HDMI Audio [Model 470/480]", "Acme, Inc. USB Audio"
    config = product.text_file("", ".conf")
    daemon = jack.daemon(config=config)
    for name in (hdmi, acme):
        device = product.start(sys.executable, "-c", DEVICE, name)
        wait_for(lambda: "active" in device.output, name)

    def sources():
        return [[line.strip() for line in jack.ports("--connections", f"terrasong:in_{port}").splitlines()[1:]] for port in (1, 2)]

    for inputs, expected in ((f'"{hdmi}:*"', [[f"{hdmi}:L"], [f"{hdmi}:R"]]),
                             (f"{acme}:R, {hdmi}:L", [[f"{acme}:R"], [f"{hdmi}:L"]]),
                             (f'"{acme}:L", "{acme}:R"', [[f"{acme}:L"], [f"{acme}:R"]]),
                             (f"Away, Ltd.:L, {acme}:?", [[f"{acme}:R"], [f"{acme}:L"]]),
                             ("system:capture_[2-9],Acme*:L", [["system:capture_2"], [f"{acme}:L"]])):
        config.write_text(f"[jack]\ninputs = {inputs}\n")
        daemon.client.ask("/done", "/reload")
        wait_for(lambda: sources() == expected, inputs)


def use_a_private_pipewire(product):
    if not shutil.which("pw-jack"):
        pytest.skip("PipeWire's JACK layer is not installed")
    del product.env["JACK_DEFAULT_SERVER"]
    runtime = product.new_path()
    runtime.mkdir(0o700)
    product.env.update(XDG_RUNTIME_DIR=str(runtime), PIPEWIRE_RUNTIME_DIR=str(runtime), DISABLE_RTKIT="1",
                       DBUS_SESSION_BUS_ADDRESS=f"unix:path={runtime}/none", DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={runtime}/none")


@pytest.mark.unsanitized
@pytest.mark.parametrize("own_properties", [{}, {"PIPEWIRE_PROPS": "{ node.nick = mine }"}])
def test_it_follows_pipewires_late_rate_and_leaves_its_quantum_free(product, own_properties):
    use_a_private_pipewire(product)
    (product.folder / "pipewire/pipewire.conf.d").mkdir(parents=True)
    (product.folder / "pipewire/pipewire.conf.d/rate.conf").write_text("context.properties = { default.clock.rate = 44100 }\n")
    product.start("pipewire")
    daemon = product.daemon(launcher=["pw-jack"], settings=FIXED, env={"PIPEWIRE_LATENCY": "1024/48000", **own_properties})
    beats(product, daemon)
    assert report(daemon, "rate") == [44100] and daemon.output.count("joined") == 1
    assert ('"mine"' in product.run("pw-dump").stdout) == bool(own_properties)
    period = report(daemon, "period")[0]
    product.start("pw-jack", "jack_metro", "--bpm", 200,
                  env={"PIPEWIRE_LATENCY": "256/44100", "PIPEWIRE_PROPS": "{ node.lock-quantum = false }"})
    wait_for(lambda: report(daemon, "period")[0] == 256 < period, "the buffer size that another program asks for")


@pytest.mark.unsanitized
def test_it_rejoins_pipewire(product):
    use_a_private_pipewire(product)
    daemon = product.daemon(launcher=["pw-jack"], config="[jack]\ninputs = metro:*", settings=FIXED)
    for ending in (signal.SIGKILL, signal.SIGTERM):
        await_state(daemon, "waiting")
        server = product.start("pipewire")
        await_state(daemon, "running")
        metro = product.start("pw-jack", "jack_metro", "--bpm", 200)
        beats(product, daemon)
        wait_for(lambda: report(daemon, "input_db")[0] > -60, "the metronome at the input")
        metro.stop()
        server.send_signal(ending)
        server.wait(20)
    daemon.terminate()
    assert daemon.wait(20) == 0
