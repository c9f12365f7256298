"""The main job under a real JACK server."""
import fcntl
import os
import re
import signal
import time

import numpy as np
import pytest
import soundfile

from support import music
from support.osc import pack, pack_bundle, read_log
from support.product import BUILD, unused_port, wait_for

FIXED = {"/clock/source": "fixed", "/clock/bpm": 240}


@pytest.fixture
def chimes(product):
    folder = product.clip_folder(music.faded(music.tone(500 + 70 * i, 0.2)) for i in range(8))
    return f"[pool chimes]\npath = {folder}\ntrigger = beat\ngap_min = 0\ngap_max = 0\npitch_spread = 2\n"


def record(product, seconds, *ports):
    path = product.new_path(".wav")
    assert product.run("jack_rec", "-f", path, "-d", seconds, "-b", 32, *ports).returncode == 0
    return soundfile.read(path, always_2d=True)[0]


def test_music_at_the_ports_makes_a_world_and_sound(product, jack, chimes):
    target = product.endpoint()
    daemon = jack.daemon("--target", f"127.0.0.1:{target.port}", config=chimes + "[jack]\ninputs = metro:*\n")
    assert {"terrasong:in_1", "terrasong:in_2", "terrasong:out_1", "terrasong:out_2"} <= set(jack.ports().split())
    assert f" 0100007F:{daemon.port:04X} " in open("/proc/net/udp").read()
    product.start("jack_metro", "--bpm", 120, "--duration", 30, "--frequency", 200)
    heard = target.collect(40, "/beat/tick", 12)
    assert heard.at("/beat/tick").args[-1][2] == pytest.approx(120, abs=1)
    assert {"/spawn/new", "/clip/start", "/terrain/height", "/terrain/profile", "/palette/sky", "/daemon/heartbeat"} <= heard.addresses
    assert np.abs(record(product, 1, "terrasong:out_1", "terrasong:out_2")).max() > 0.01
    product.run("oscsend", "127.0.0.1", daemon.port, "/terrain/speed", "f", 7.5)
    assert target.expect("/terrain/speed").args == [[7.5]]


@pytest.mark.parametrize("rate, period", [(48000, 256), (44100, 1024), (192000, 2048)])
def test_live_makes_the_choices_of_a_render(product, jack, chimes, rate, period):
    song = product.sound_file(music.groove(140, 8)[0])
    script = product.text_file("0 /spawn/count i 2\n0.31 /bird/sing i 3\n1.234 /pool/chimes/play\n2 /glide sff /spawn/gap 1 1\n5.5 /quit\n")
    setup = {"config": chimes, "settings": {"/engine/lead_ms": 100}}
    options = ["--input", song, "--script", script, "--filter", "/beat/tick,/spawn/new,/clip/start,/bird/song,/audio/kick,/palette/sky"]
    log = product.new_path(".log")
    jack.start(rate, period)
    assert product.daemon(*options, "--log", log, **setup).wait(60) == 0
    live, rendered = read_log(log.read_text()), product.render(*options, "--rate", rate, **setup).log
    assert live.times == sorted(live.times) and len(rendered.addresses) == 6
    for address in rendered.addresses:
        assert live.at(address, 0, 5.3).args[:len(rendered.at(address, 0, 5))] == rendered.at(address, 0, 5).args, address


def test_the_input_file_loops_and_is_heard(product, jack):
    jack.daemon("--input", product.sound_file(music.tone(1000, 0.1)), settings={"/bird/activity": 0})
    heard = record(product, 1, "terrasong:out_1")[:, 0]
    assert np.std(heard) == pytest.approx(0.25 / np.sqrt(2), rel=0.1)


@pytest.mark.unsanitized
@pytest.mark.parametrize("layout, provoked", [("7.1.4", False), ("binaural", False), ("stereo", True)])
def test_the_callback_never_allocates_locks_prints_or_waits(product, jack, chimes, layout, provoked):
    if product.run(*product.daemon_words(settings={"/mix/layout": layout}), "--check").returncode:
        pytest.skip("built without libmysofa")
    jack.start(period=256)
    trap = {"LD_PRELOAD": str(BUILD / "tests/tools/trap.so"), **({"TRAP_PROVOKE": "1"} if provoked else {})}
    daemon = jack.daemon(*(["--input", product.sound_file(music.groove(120, 1)[0])] if layout == "binaural" else []), env=trap, config=chimes,
                         settings={**FIXED, "/mix/layout": layout, "/pool/chimes/voices": 40, "/bird/pool": "chimes", "/mix/input_db": 0,
                                   "/bus/birds/ports": "system:playback_*", "/bird/bus": "birds", "/pool/chimes/width": 0.5,
                                   "/pool/chimes/decorrelate": "on", "/pool/rain/generator": "rain", "/pool/rain/trigger": "bed",
                                   "/mix/trims_db": "0 -3", "/mix/delays_ms": "5 0", "/mix/crossover_hz": 80 if layout == "7.1.4" else 0})
    for round_number in range(30):
        for message in (["/pool/chimes/play"], ["/bird/sing", round_number % 8], ["/mix/gain_db", round_number % 25], ["/mix/test"]):
            daemon.client.send(*message)
        if round_number % 10 == 0:
            daemon.client.ask("/done", "/reload")
            product.run("jack_bufsize", 128 << round_number // 10)
        time.sleep(0.05)
    assert daemon.client.status().at("/report/voices").column()[0] > 0
    daemon.stop()
    periods, calls = map(int, re.search(r"trap: (\d+) periods, (\d+) calls", daemon.output).groups())
    assert periods > 50 and calls == (2 * periods if provoked else 0), daemon.output


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, "/quit"])
def test_it_stops_with_status_0_and_takes_its_ports_along(jack, ending):
    daemon = jack.daemon()
    daemon.client.send(ending) if ending == "/quit" else daemon.send_signal(ending)
    assert daemon.wait(20) == 0
    wait_for(lambda: "terrasong" not in jack.ports(), "the ports to go")


def test_a_port_in_use_is_a_clear_error(product):
    taken = product.endpoint()
    done = product.run(*product.daemon_words(), "--port", taken.port)
    assert done.returncode == 1 and f"127.0.0.1:{taken.port}" in done.stderr and "--port" in done.stderr


def test_a_reload_applies_what_changed_and_a_bad_one_nothing(product, jack, chimes):
    config = product.text_file(chimes + "[terrain]\nspeed = 2\npeak = 50\n", ".conf")
    daemon = jack.daemon(config=config, settings=FIXED)
    client, watcher = daemon.client, product.endpoint(daemon)
    watcher.subscribe("/beat/tick", "/clip/start", "/daemon/reloaded")
    client.send("/terrain/peak", 60.0)
    config.write_text("[mix]\nlayout = quad\n[scene new]\n" + chimes + "[terrain]\nspeed = 5\npeak = 50\n")
    before = watcher.collect(20, "/beat/tick", 3)
    daemon.send_signal(signal.SIGHUP)
    during = watcher.collect(20, "/daemon/reloaded")
    assert [client.get(a) for a in ("/terrain/speed", "/terrain/peak", "/mix/layout")] == [5, 60, "stereo"]
    assert client.ask("/list/scene", "/list") == ["new"] and ".conf:2: /mix/layout" in daemon.output
    for text, line in (("[terrain]\nspeed = 9\n[clock]\nsource = ?\n", 4), ("[terrain]\nspeed = 9\n[pool b]\npath = gone\n", 4)):
        config.write_text(text)
        assert f".conf:{line}: " in client.ask("/fail", "/reload")[1]
        assert client.get("/terrain/speed") == 5 and client.ask("/list/pool", "/list") == ["chimes"]
    heard = type(before)(before + during + watcher.collect(20, "/beat/tick", 4))
    counts = heard.at("/beat/tick").column()
    assert counts == list(range(counts[0], counts[0] + len(counts))) and len(heard.at("/daemon/reloaded")) == 1
    assert len(heard.at("/clip/start")) >= len(counts) - 1


def test_it_saves_by_itself_and_resumes(product):
    config = "[state]\nautosave = 1\nresume = on\n"
    first = product.daemon(config=config, seed=None)
    seed = first.client.get("/seed/world")
    wait_for((product.folder / "terrasong/auto.state").exists, "a save by the clock")
    first.client.send("/terrain/speed", 33.0)
    assert first.client.get("/terrain/speed") == 33
    first.stop()
    second = product.daemon(config=config, seed=None)
    wait_for(lambda: second.client.get("/terrain/speed") == 33, "the state that was saved on the way out")
    assert second.client.get("/seed/world") == seed and re.findall(r"seed (\d+)", second.output) == [str(seed)]


def test_a_state_that_cannot_be_resumed_is_kept(product):
    states = product.folder / "terrasong"
    states.mkdir()
    for number in (1, 2):
        (states / "auto.state").write_text(f"terrasong-state 9\n{number}")
        daemon = product.daemon(config="[state]\nautosave = 1\nresume = on\n", seed=None)
        seed = daemon.client.get("/seed/world")
        daemon.stop()
        assert re.findall(r"seed (\d+)", daemon.output) == [str(seed)] and f"kept as auto-refused-{number}.state" in daemon.output
    assert [path.read_text()[-1] for path in sorted(states.glob("auto-refused-*"))] == ["1", "2"]


SAVES_AMONG_SETS = [["/terrain/speed", 1], ["/state/save", "a"], ["/terrain/speed", 2], ["/state/save", "b"], ["/terrain/speed", 3],
                    ["/state/load", "a"], ["/terrain/pea?", 40], ["/state/save", "c"], ["/state/load", "b"], ["/terrain/peak", 50]]


@pytest.mark.parametrize("scripted", [False, True])
def test_saves_and_loads_keep_their_place_among_commands(product, jack, scripted):
    script = "".join(f"0.5 {address} {'s' if isinstance(value, str) else 'i'} {value}\n" for address, value in SAVES_AMONG_SETS)
    daemon = jack.daemon(*(["--script", product.text_file(script)] if scripted else []), settings={"/terrain/peak": 30})
    if not scripted:
        daemon.client.send_packet(pack_bundle(*(pack(*message) for message in SAVES_AMONG_SETS)))
    wait_for(lambda: (daemon.client.get("/terrain/speed"), daemon.client.get("/terrain/peak")) == (2, 50), "the last command")
    wait_for((product.folder / "terrasong/c.state").exists, "the last save")
    saved = [dict(re.findall(r'"/terrain/(speed|peak)" (\d+)', (product.folder / f"terrasong/{name}.state").read_text())) for name in "abc"]
    assert [(state["speed"], state["peak"]) for state in saved] == [("1", "30"), ("2", "30"), ("1", "40")]


def test_a_stuck_disk_holds_no_command_for_long(product):
    states = product.folder / "terrasong"
    states.mkdir()
    held = os.open(states / ".a.state.draft", os.O_WRONLY | os.O_CREAT)
    fcntl.flock(held, fcntl.LOCK_EX)
    client = product.daemon().client
    for message in (["/state/save", "a"], ["/state/save", "b"], ["/terrain/speed", 9]):
        client.send(*message)
    assert client.get("/terrain/speed") == 9 and not list(states.glob("*.state"))
    os.close(held)
    assert len(client.expect("/done", 2)) == len(list(states.glob("*.state")))


def test_a_reload_finds_a_config_that_the_user_has_made_since(product):
    daemon = product.start(BUILD / "terrasongd", "--port", port := unused_port(), "--set", "/jack/outputs=")
    daemon.port = port
    client, config = product.endpoint(daemon), product.folder / "terrasong/terrasong.conf"
    wait_for(lambda: client.send("/ping") or client.collect(0.1, "/pong"), "/pong")
    config.parent.mkdir()
    config.write_text("[terrain]\nspeed = 77\n")
    client.ask("/done", "/reload")
    assert client.get("/terrain/speed") == 77 and f"reloaded {config}" in daemon.output


def test_status_tells_the_figures_of_health(product, jack, chimes):
    daemon = jack.daemon("--input", product.sound_file(music.tone(1000, 0.1)), config=chimes + "[jack]\noutputs = physical\n[target off]\nenabled = no\n")
    daemon.client.subscribe("/beat/tick")
    daemon.client.ask("/fail", "/no/such")
    wait_for(lambda: daemon.client.status().at("/report/connections").args == [[0, 2]], "the outputs' connections")
    status = wait_for(lambda: (s := daemon.client.status()).at("/report/input_db").column()[0] > -17 and s, "the input's level")
    one = {m.address[len("/report/"):]: m.args for m in status}
    assert (one["rate"], one["period"], one["refused"], one["pool"][:2]) == ([48000], [1024], [1], ["chimes", 8])
    assert one["lead_ms"] == [50] and one["input_db"][0] < -10 and 0 < one["load"][0] <= one["load"][1] <= one["load"][2]
    assert one["pool"][2] == pytest.approx(8 * 0.2 * 48000 * 4 / 2 ** 20, rel=0.1) and one["uptime"][0] > 0
    assert sorted(status.at("/report/client").column(2)) == ["off", "sending"]
    assert {"input", "events", "streams", "log"} <= set(status.at("/report/drops").column())


def test_a_log_that_nobody_reads_holds_up_nothing(product, jack):
    pipe = product.new_path()
    assert product.run("mkfifo", pipe).returncode == 0
    product.start("sh", "-c", f"exec sleep 100 < {pipe}")
    daemon = jack.daemon("--log", pipe, settings=FIXED)
    daemon.client.subscribe("/beat/tick")
    daemon.client.expect("/beat/tick", 8)
    daemon.terminate()
    assert daemon.wait(20) == 0


def test_a_full_standard_error_holds_up_nothing(product):
    pipe = product.new_path()
    os.mkfifo(pipe)
    both_ends = os.open(pipe, os.O_RDWR | os.O_NONBLOCK)
    client = product.daemon(launcher=["sh", "-c", f'exec "$@" 2> {pipe}', "sh"]).client
    with pytest.raises(BlockingIOError):
        while True:
            os.write(both_ends, b"-" * 4096)
    assert client.ask("/fail", "/no/such") and client.ask("/pong", "/ping")
    os.read(both_ends, 1 << 20)
    client.ask("/fail", "/no/such")
    assert b"found no room" in os.read(both_ends, 4096)
    os.close(both_ends)
