"""The rules of the wire, subscriptions, and packets that are damaged or too many."""
import configparser
import random
import re
import struct
import time

import numpy as np
import pytest

from support import music
from support.namespace import require_private
from support.osc import pack, pack_bundle, pack_text, unpack
from support.product import wait_for

FIXED = {"/clock/source": "fixed", "/clock/bpm": 240}


def resident_megabytes(process):
    return int(re.search(r"VmRSS:\s+(\d+)", open(f"/proc/{process.pid}/status").read())[1]) / 1024


def test_any_numeric_type_serves_and_is_rounded_and_clamped(product):
    client = product.daemon().client
    for address, types, args, wanted in (
            ("/spawn/count", "f", [2.5], 3), ("/spawn/count", "d", [4.4], 4), ("/spawn/count", "h", [2 ** 40], 64),
            ("/spawn/count", "F", [], 0), ("/spawn/count", "T", [], 1), ("/terrain/speed", "i", [-5], 0),
            ("/terrain/speed", "fif", [1.0, 2, 3.5], 3.5), ("/terrain/speed", "s", ["4.5"], 4.5), ("/mix/mute", "s", ["yes"], 1),
            ("/clock/source", "f", [1.2], "transport"), ("/clock/source", "S", ["Fixed"], "fixed"), ("/clock/source", "i", [-1], "audio")):
        client.send(address, *args, types=types)
        assert client.get(address) == wanted
    for args in ([float("nan")], [float("inf")], ["fast"], []):
        assert client.ask("/fail", "/terrain/speed", *args)[0] == "/terrain/speed"
    assert client.get("/terrain/speed") == 4.5
    assert "did you mean /terrain/speed" in client.ask("/fail", "/get", "/terrain/sped")[1]
    assert "restart" in client.ask("/fail", "/osc/port", 9000)[1]
    assert "config" in client.ask("/fail", "/jack/inputs", "*")[1]


def test_a_change_is_echoed_once_to_all_and_no_change_to_none(product):
    daemon = product.daemon()
    clients = [daemon.client, product.endpoint(daemon)]
    for client in clients:
        client.subscribe("/terrain/speed", "/terrain/peak")
        client.expect("/terrain/peak")
    for address, value in (("/terrain/speed", 8), ("/terrain/speed", 4), ("/terrain/speed", 4.0), ("/terrain/peak", 1)):
        daemon.client.send(address, value)
    for client in clients:
        assert client.collect(20, "/terrain/peak").at("/terrain/speed").args == [[4]]


def test_buttons_bundles_and_wildcards(product):
    folder = product.clip_folder([music.tone(440, 0.01)])
    daemon = product.daemon(config=f"[pool a]\npath = {folder}\n[pool b]\npath = {folder}")
    client = daemon.client
    client.send_packet(pack_bundle(pack("/terrain/speed", 1), pack_bundle(pack("/terrain/speed", 2), tag=2 ** 63)))
    assert client.get("/terrain/speed") == 2
    client.send("/pool/*/gain_db", -7)
    assert client.get("/pool/a/gain_db") == client.get("/pool/b/gain_db") == -7
    for pattern in ("/*", "/qui?", "/{quit,reload}", "/pool/a/pla[y]"):
        assert "never reach a command" in client.ask("/fail", pattern, 1)[1]
    client.send("/quit", 0.0)
    client.send("/quit", types="F")
    client.send_packet(pack_text("/ping"))
    client.expect("/pong")
    client.send("/quit", 1.0)
    assert daemon.wait(20) == 0


def test_quit_can_be_turned_off(product):
    assert "quit = off" in product.daemon(config="[osc]\nquit = off").client.ask("/fail", "/quit")[1]


def test_replies_go_to_the_port_given_and_verdicts_to_that_hosts_clients(product):
    other, target = product.endpoint(), product.endpoint()
    daemon = product.daemon(config=f"[target t]\nport = {target.port}\nfilter = /fail /done")
    daemon.client.send("/ping", other.port)
    other.expect("/pong")
    assert daemon.client.ask("/pong", "/ping", 22)
    daemon.client.send("/get", "/clock/source", float(other.port))
    assert other.expect("/clock/source").args == [["audio", 0]]
    for name in ("../up", "/etc/passwd", "a.b", ""):
        assert "not a name" in daemon.client.ask("/fail", "/state/save", name)[1]
    daemon.client.ask("/done", "/state/save", "good")
    assert [m.address for m in target.collect(20, "/done")] == ["/fail"] * 4 + ["/done"]
    daemon.client.send("/subscribe", daemon.port)
    assert "daemon's own" in target.expect("/fail").args[0][1]


def test_every_parameter_goes_through_config_osc_and_a_saved_state(product):
    require_private()  # one of them switches Link on
    folder = product.clip_folder([music.tone(440, 0.01)])
    config = f"[pool p]\npath = {folder}\n[target t]\nport = {product.endpoint().port}\nfilter = /pong\n[biome b]\n[scene s]\n"
    config += "[input p]\n[control c]\n[mod m]\nfrom = /control/c/value\nto = /camera/roll\n"
    printed = configparser.ConfigParser(interpolation=None)
    printed.read_string(product.run(*product.daemon_words(config), "--check").stdout)
    addresses = [f"/{section.replace(' ', '/')}/{key}" for section in printed.sections() for key in printed[section]]
    client = product.daemon(config=config).client
    live, lines = {}, {}
    for address in addresses:
        before = client.get(address)
        for attempt in (1e9, -1e9, "#123456", "p"):
            client.send(address, attempt)
            if (now := client.get(address)) != before:
                live[address] = now
                section, key = address[1:].rsplit("/", 1)
                lines.setdefault(section.replace("/", " "), []).append(f"{key} = {now}\n")
                break
    assert len(addresses) > 200 and len(live) > 150
    client.ask("/done", "/state/save", "all")
    loaded = product.daemon(config=config).client
    loaded.ask("/done", "/state/load", "all")
    configured = product.daemon(seed=None, config=config + "".join(f"[{name}]\n" + "".join(keys) for name, keys in lines.items())).client
    assert {address: configured.get(address) for address in live} == live
    assert {address: loaded.get(address) for address in live} == {**live, "/palette/blackout": 0}  # A state leaves that alone.


def test_a_late_subscriber_gets_the_present_state_first(product, jack):
    daemon = jack.daemon(config="[scene calm]", settings={
        "/spawn/lifetime": 60, "/spawn/speed_min": 0.1, "/spawn/speed_max": 0.2, "/terrain/speed": 0, "/mesh/view": 1})
    early, late = daemon.client, product.endpoint(daemon)
    early.subscribe("/spawn/new", "/daemon/heartbeat")
    early.send("/scene/load", "calm")
    early.send("/spawn/burst", 40)
    born = {args[0]: args for args in early.expect("/spawn/new", 40).args}
    early.send("/spawn/remove", min(born))
    early.expect("/daemon/heartbeat", 2)
    late.subscribe("/", "/mesh")
    heard = late.collect(20, "/mesh/chunk", 9)
    order = [m.address for m in heard]
    assert order.index("/mesh/rate") < order.index("/audio/level")
    assert heard.at("/spawn/lifetime").args == [[60]] and heard.at("/scene/change").column() == ["calm"]
    assert sorted(heard.at("/spawn/new").column()) == sorted(born)[1:] and heard.at("/done").args == [["/subscribe"]]
    for now in heard.at("/spawn/new").args:
        then = born[now[0]]
        age = then[8] - now[8]
        assert age > 0.5 and np.allclose(now[1:4], np.add(then[1:4], np.multiply(then[5:8], age)), atol=1e-3)
    assert {tuple(args[1:3]) for args in heard.at("/mesh/chunk").args} == {(c, r) for c in (-1, 0, 1) for r in (-1, 0, 1)}
    late.subscribe("/", "/mesh")
    assert not {"/spawn/lifetime", "/mesh/chunk"} & late.collect(20, "/daemon/heartbeat", 2).addresses
    late.subscribe("/spawn/lifetime")
    late.expect("/spawn/lifetime")
    assert not late.collect(0.3)
    late.send("/mesh/get", 4000000, -7)
    assert late.expect("/mesh/chunk").args[0][1:3] == [4000000, -7]


def test_streams_travel_in_bundles_and_events_alone_to_128_clients(product, jack):
    daemon = jack.daemon(settings={**FIXED, "/osc/rate": 10})
    crowd = [product.endpoint(daemon) for _ in range(128)]
    for client in crowd:
        client.subscribe("/beat", "/palette/sky", "/terrain/profile")
    for client in crowd:
        client.expect("/beat/tick")
    assert "128 subscriptions" in daemon.client.ask("/fail", "/subscribe", daemon.client.port)[1]
    crowd[0].collect(20, "/beat/tick", 3)
    for packet in crowd[0].packets:
        addresses = unpack(packet).addresses
        assert addresses == {"/beat/tick"} if packet[:1] == b"/" else packet[8:16] == bytes(7) + b"\1" and "/beat/tick" not in addresses
    crowd[0].send("/unsubscribe", crowd[0].port)
    crowd[0].ask("/pong", "/ping")
    assert not crowd[0].collect(0.5)


@pytest.mark.slow
def test_a_subscription_lapses_unless_repeated(product):
    daemon = product.daemon()
    faithful, forgetful = daemon.client, product.endpoint(daemon)
    for client in (faithful, forgetful):
        client.subscribe("/daemon/heartbeat")
    faithful.expect("/daemon/heartbeat", 30, seconds=60)
    faithful.subscribe("/daemon/heartbeat")
    faithful.expect("/daemon/heartbeat", 34, seconds=60)
    assert len(forgetful.collect(0)) in (59, 60, 61)


def test_damaged_packets_are_refused_by_their_cause(product):
    client = product.daemon().client
    good = nested = pack("/terrain/speed", 1.0)
    for _ in range(9):
        nested = pack_bundle(nested)
    for packet, hint in ((b"", "not an OSC"), (b"hello", "not an OSC"), (b"GET / HTTP/1.1\r\n", "no address"), (nested, "8 deep"),
                         (pack_bundle(good, b""), "not an OSC"), (pack_bundle(good, good)[:-4], "cut short"),
                         (pack_bundle(*[good] * 1100), "1024 messages"), (good[:-4], "do not match"),
                         (pack_text("/terrain/speed") + pack_text(",b"), "type b"), (pack("/" + "a" * 60000), "159 letters"),
                         (pack("/terrain/speed", *[1] * 300), "256 arguments"), (pack("/" + "*?" * 70 + "/*", 1), "matches no"),
                         (pack_bundle(good)[:16] + struct.pack("!i", -4) + good, "cut short")):
        client.send_packet(packet)
        assert hint in client.expect("/fail").args[0][1]
    client.send("/fail", "/a", "an answer is never answered")
    assert client.get("/terrain/speed") == 8 and not client.collect(0.1)


def test_text_from_the_network_cannot_forge_a_log_line(product):
    daemon = product.daemon()
    daemon.client.ask("/fail", "/get", "%n%s\nterrasongd: forged\r\x1b[2K")
    wait_for(lambda: "forged" in daemon.output, "the refusal")
    assert all(line.isprintable() and not line.startswith("terrasongd: forged") for line in daemon.output.split("\n"))


@pytest.mark.unsanitized
def test_a_flood_costs_no_beat_no_memory_and_few_log_lines(product, jack):
    daemon = jack.daemon(settings=FIXED)
    listener, flooder, chance = product.endpoint(daemon), product.endpoint(daemon), random.Random(1)
    listener.subscribe("/beat/tick", "/terrain/speed")
    calm = np.abs(np.diff(listener.expect("/beat/tick", 9).times) - 0.25)
    before = resident_megabytes(daemon)
    burst = [pack("/terrain/speed", chance.uniform(0, 50)) for _ in range(30)]
    burst += [pack("/terrain/sped", 1), pack("/*/*/*?*?", 1), pack("/status"), pack("/mesh/get", 1, 1), pack("/reload", 0), pack("/spawn/burst", 1)]
    burst += [bytes(chance.randrange(256) if chance.random() < 0.2 else byte for byte in burst[0]) for _ in range(4)]
    ticks, began = [], time.monotonic()
    for turn in range(1500):
        for packet in burst:
            flooder.send_packet(packet)
        ticks += listener.collect(began + (turn + 1) / 500 - time.monotonic()).at("/beat/tick")
    counts = [tick.args[0] for tick in ticks]
    assert len(counts) >= 8 and counts == list(range(counts[0], counts[0] + len(counts)))
    # A beat that waited behind the flood would be late by a good part of its own length.
    assert np.median(np.abs(np.diff([tick.time for tick in ticks]) - 0.25)) < np.median(calm) + 0.25 / 10
    assert np.abs(np.diff([tick.time for tick in ticks]) - 0.25).max() < calm.max() + 0.25 / 2
    wait_for(lambda: daemon.client.send("/terrain/speed", 77.0) or [77] in listener.collect(0.2).at("/terrain/speed").args, "the last echo")
    assert resident_megabytes(daemon) < before + 25 and daemon.output.count("\n") < 100


def test_each_limit_refuses_what_is_past_it_and_the_daemon_goes_on(product):
    daemon = product.daemon(settings={"/terrain/points": 4096})
    for messages, hint in (([pack("/terrain/sp*", 1)] * 1000, "300 a second"), ([pack("/mesh/get", 0, 0)] * 120, "too many questions"),
                           ([pack("/state/save", "a")] * 100, "too many saves")):
        client = product.endpoint(daemon)
        wait_for(lambda: client.send_packet(pack_bundle(*messages)) or any(hint in reason for reason in client.collect(0.5).at("/fail").column(1)), hint)
    assert daemon.client.get("/terrain/speed") == 1
