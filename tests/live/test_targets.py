"""Targets that fit any receiver, and hosts beyond loopback. Every network here is the test's own."""
import re
import socket
import struct
from pathlib import Path

import numpy as np
import pytest

from support import music
from support.namespace import in_own_mounts, ip, make_lan, require_private
from support.osc import Endpoint, unpack
from support.product import SOURCE, wait_for

FIXED = {"/clock/source": "fixed", "/clock/bpm": 240}


def targets(**sections):
    return "".join(f"[target {name}]\nport = {endpoint.port}\n{keys}\n" for name, (endpoint, keys) in sections.items())


def states(daemon):
    return {args[0]: args[2] for args in daemon.client.status().at("/report/client").args}


def test_loudness_is_measured_for_whoever_comes_to_take_it(product, jack):
    desk = product.endpoint()
    config = product.text_file(targets(desk=(desk, "mapped_only = on\nmap = /audio/level /level")), ".conf")
    daemon = jack.daemon("--input", product.sound_file(music.tone(1000, 2, gain=0.1)), config=config)
    desk.expect("/level", 10)
    daemon.client.subscribe("/audio/loudness")
    wait_for(lambda: abs(daemon.client.expect("/audio/loudness").column()[-1] + 20) < 0.2, "-20 LUFS")
    daemon.client.send("/unsubscribe", daemon.client.port)
    config.write_text(config.read_text() + "map = /audio/loudness /lufs\n")
    daemon.client.send("/reload")
    wait_for(lambda: abs(desk.expect("/lufs").column()[-1] + 20) < 0.2, "-20 LUFS at the target")


def test_each_target_is_shaped_in_its_own_way(product, jack):
    plain, prefixed, single, split, mapped, slow = (product.endpoint() for _ in range(6))
    daemon = jack.daemon(settings=FIXED, config=targets(
        plain=(plain, "filter = /beat/bpm, /beat/tick"), prefixed=(prefixed, "prefix = /show/A\nfilter = /beat/tick /mesh/chunk"),
        single=(single, "bundles = off\nfilter = /palette"), split=(split, "split = on\nfilter = /palette/sky /beat /terrain/profile /clock"),
        mapped=(mapped, "mapped_only = on\nmap = /beat/bpm /composition/tempo 20 500 0 1\nmap = /beat/tick/place /Step 1 2 10 0, /beat/tick /tick"),
        slow=(slow, "rate = 15\nfilter = /beat/bpm /beat/tick")))
    assert prefixed.collect(20, "/show/A/beat/tick", 3).addresses == {"/show/A/beat/tick", "/show/A/mesh/chunk"}
    single.expect("/palette/sky", 3)
    assert all(len(unpack(packet)) == 1 and packet[:1] == b"/" for packet in single.packets)
    heard = split.collect(20, "/beat/tick/bpm", 2)
    assert all(len(m.args) == 1 for m in heard)
    assert {"/palette/sky/g", "/beat/bpm", "/beat/tick/place", "/terrain/profile/31", "/clock/source/index"} <= heard.addresses
    heard = mapped.collect(20, "/tick", 5)
    assert heard.addresses == {"/composition/tempo", "/Step", "/tick"} and heard.at("/tick")[0].types == "iif"
    assert heard.at("/composition/tempo").column()[-1] == pytest.approx(220 / 480) and set(heard.at("/Step").column()) == {10, 0}

    def frames_in_four_beats(endpoint):
        endpoint.flush()
        endpoint.expect("/beat/tick")
        return len(endpoint.collect(20, "/beat/tick", 4).at("/beat/bpm"))

    assert (frames_in_four_beats(plain), frames_in_four_beats(slow)) == (pytest.approx(60, abs=3), pytest.approx(15, abs=1))
    daemon.client.send("/target/plain/enabled", 0)
    wait_for(lambda: states(daemon)["plain"] == "off", "the target to be switched off")
    plain.flush()
    assert not plain.collect(0.3)


def test_a_rule_can_curve_a_value_or_send_constants(product, jack):
    desk = product.endpoint()
    jack.daemon(settings=FIXED, config=targets(desk=(desk, """mapped_only = on
map = /beat/tick/bpm /curved 0 480 0 100 2
map = /beat/tick /cmd = "Go Cue 5" 2 2.0 word "7"
map = /beat/tick /button = 1, /beat/tick /button = 0
map = /beat/tick /go =""")))
    heard = desk.collect(20, "/curved")
    assert [(m.address, m.types, m.args) for m in heard] == [
        ("/cmd", "sifss", ["Go Cue 5", 2, 2, "word", "7"]), ("/button", "i", [1]), ("/button", "i", [0]), ("/go", "", []), ("/curved", "f", [25])]


def test_changes_only_leaves_out_what_stands_still_for_that_target_alone(product, jack):
    sparing, full = product.endpoint(), product.endpoint()
    keys = "filter = /beat/bpm /beat/phase /beat/tick\nsplit = on\n"
    daemon = jack.daemon(settings=FIXED, config=targets(sparing=(sparing, keys + "changes_only = on"), full=(full, keys)))
    heard = sparing.collect(20, "/beat/tick/bpm", 4)
    assert heard.at("/beat/bpm").column().count(240) == 1 and heard.at("/beat/tick/bpm").column() == [240] * 4
    assert len(heard.at("/beat/phase")) > 10 and full.expect("/beat/bpm", 10).column()[9] == 240
    daemon.client.send("/clock/bpm", 200)
    assert sparing.expect("/beat/bpm").column() == [200]
    daemon.client.send("/target/sparing/changes_only", 0)
    assert sparing.expect("/beat/bpm", 3).column()[:3] == [200] * 3


def test_the_club_example_gives_resolume_its_tempo_only_with_beats_and_resyncs_each_bar(product, jack):
    resolume = product.endpoint()
    text = (Path(__file__).parents[2] / "config/examples/club.conf").read_text()
    daemon = jack.daemon(config=text[text.index("[target resolume]"):].replace("port = 7000", f"port = {resolume.port}"))
    tempo, resync = "/composition/tempocontroller/tempo", "/composition/tempocontroller/resync"
    assert not resolume.collect(20, "/composition/dashboard/link8").addresses & {tempo, resync}
    for address, value in reversed(FIXED.items()):
        daemon.client.send(address, value)
    heard = resolume.collect(20, tempo, 9)
    assert heard.at(tempo).column()[-1] == pytest.approx(220 / 480) and sorted(heard.at(resync).column()[-4:]) == [0, 0, 0, 1]


def test_offsets_move_beats_early_and_late(product, jack):
    shared = product.endpoint()
    offsets = {"early": -200, "exact": 0, "late": 350}
    daemon = jack.daemon(settings=FIXED, config=targets(**{
        name: (shared, f"offset_ms = {offset}\nprefix = /{name}\nfilter = /beat/tick") for name, offset in offsets.items()}))
    heard = shared.collect(30, "/late/beat/tick", 12)
    arrivals = {name: {m.args[0]: m.time for m in heard.at(f"/{name}/beat/tick")} for name in offsets}
    for name, offset in offsets.items():
        apart = [arrivals[name][count] - arrivals["exact"][count] for count in list(arrivals["late"])[2:]]
        assert np.median(apart) * 1000 == pytest.approx(offset, rel=0.2)
    assert daemon.client.status().at("/report/lead_ms").column()[0] > 240


def test_an_early_target_gets_the_phase_of_the_beat_early_too(product, jack):
    shared = product.endpoint()
    offsets = {"first": -200, "same": -200, "second": -100, "exact": 0}
    jack.daemon(settings={**FIXED, "/clock/bpm": 120}, config=targets(**{
        name: (shared, f"offset_ms = {offset}\nprefix = /{name}\nfilter = /beat") for name, offset in offsets.items()}))
    heard = shared.collect(30, "/exact/beat/tick", 5)
    exact = np.array(heard.at("/exact/beat/phase").column()[60:120])
    for name, offset in offsets.items():
        ahead = np.array(heard.at(f"/{name}/beat/phase").column()[60:120]) - exact
        assert np.median(ahead % 1) == pytest.approx(-offset / 500, abs=0.001)


def test_ipv6_and_host_names(product):
    six, named = product.endpoint(host="::1"), product.endpoint()
    daemon = product.daemon("--bind", "::1", "--target", f"[::1]:{six.port}", "--target", f"localhost:{named.port}", host="::1")
    daemon.client.subscribe("/daemon")
    for endpoint in (six, named, daemon.client):
        endpoint.expect("/daemon/heartbeat")


def test_broadcast_and_multicast(product):
    make_lan("cast", "192.0.2")
    ip("address add 2001:db8::1/64 dev cast nodad")
    everyone, group, group6 = product.endpoint(host="0.0.0.0"), product.endpoint(host="0.0.0.0"), product.endpoint(host="::")
    group.socket.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton("239.1.2.3") + socket.inet_aton("192.0.2.1"))
    group6.socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP,
                             socket.inet_pton(socket.AF_INET6, "ff15::7") + struct.pack("@I", socket.if_nametoindex("cast")))
    product.daemon(config=targets(everyone=(everyone, "host = 192.0.2.255"), group=(group, "host = 239.1.2.3\ninterface = cast"),
                                  six=(group6, "host = ff15::7\ninterface = cast")))
    for endpoint in (everyone, group, group6):
        endpoint.expect("/daemon/heartbeat")


def test_a_target_finds_its_interface_again_when_that_is_plugged_back_in(product):
    make_lan("usb", "198.18.0")
    group = product.endpoint(host="0.0.0.0")
    daemon = product.daemon(config=targets(group=(group, "host = 239.1.2.4\ninterface = usb")))
    for _ in range(2):
        group.socket.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton("239.1.2.4") + socket.inet_aton("198.18.0.1"))
        group.flush()
        group.expect("/daemon/heartbeat")
        ip("link delete usb")
        make_lan("usb", "198.18.0")
    assert daemon.output.count("target group") == 1


def test_a_switched_off_or_unresolvable_target_delays_no_other(product, jack):
    make_lan("dark", "198.51.100")
    with socket.socket(type=socket.SOCK_DGRAM) as silent_name_server:
        silent_name_server.bind(("198.51.100.1", 53))
        resolver = product.text_file("nameserver 198.51.100.1\noptions timeout:30\n")
        hosts = product.text_file("127.0.0.1 desk\n")
        present = product.endpoint()
        mounts = in_own_mounts(f"mount --bind {resolver} /etc/resolv.conf && mount --bind {hosts} /etc/hosts")
        daemon = jack.daemon(launcher=mounts, settings=FIXED, config=targets(
            a=(present, "host = slow.invalid"), b=(present, "host = 198.51.100.9\nbundles = off"),
            c=(present, "host = desk\nfilter = /beat/tick /beat/bpm"), d=(present, "host = 239.1.1.1\ninterface = none0")))
        heard = present.collect(20, "/beat/tick", 13)
        ticks = heard.at("/beat/tick")
        assert ticks.column() == list(range(ticks.column()[0], ticks.column()[0] + 13))
        assert len(heard.at("/beat/bpm", ticks.times[0], ticks.times[-1])) == pytest.approx(180, abs=5)
        assert silent_name_server.recv(512) and states(daemon)["a"] == states(daemon)["d"] == "unreachable"
        assert "none0" in daemon.output
        daemon.terminate()
        assert daemon.wait(20) == 0


def test_the_allow_lists_decide_who_controls_and_who_views(product):
    require_private()
    make_lan("club", "203.0.113", hosts=(1, 20, 130, 200))
    daemon = product.daemon("--bind", "::", config="[osc]\nallow_control = 203.0.113.0/25\nallow_view = 203.0.113.130\n")
    desk, screen, stranger = (Endpoint(("203.0.113.1", daemon.port), f"203.0.113.{host}") for host in (20, 130, 200))
    product.endpoints += [desk, screen, stranger]
    desk.send("/terrain/speed", 5)
    assert desk.get("/terrain/speed") == screen.get("/terrain/speed") == 5
    screen.subscribe("/daemon/heartbeat")
    screen.expect("/daemon/heartbeat")
    for message in (["/terrain/speed", 6], ["/terrain/s*", 6], ["/quit"], ["/state/save", "a"], ["/spawn/burst", 1]):
        assert "only view" in screen.ask("/fail", *message)[1]
        stranger.send(*message)
    stranger.send("/ping")
    stranger.subscribe()
    assert not stranger.collect(1.2) and daemon.client.get("/terrain/speed") == 5
    assert "203.0.113.200" in daemon.output and "allow_control" in daemon.output


def test_neighbouring_targets_each_get_their_own_part_of_an_update(product, jack):
    keys = ["filter = /day/phase", "filter = /day/phase", "filter = /beat/bpm", "filter = /beat/bpm\nbundles = off"]
    sinks = [product.endpoint() for _ in keys]
    jack.daemon(config="".join(f"[target t{i}]\nport = {sink.port}\n{keys[i]}\n" for i, sink in enumerate(sinks)))
    for sink, address in zip(sinks, ["/day/phase", "/day/phase", "/beat/bpm"]):
        sink.expect(address, 3)
        assert {message.address for message in sink.collect(0.2)} <= {address}
    sinks[3].socket.settimeout(20)
    assert all(sinks[3].socket.recv(1200).startswith(b"/beat/bpm") for _ in range(5))


def test_the_manuals_target_for_chataigne_sends_events_value_by_value(product, jack):
    receiver = product.endpoint()
    config = re.search(r"\[target chataigne\].*?(?=```)", (SOURCE / "docs/oscquery.md").read_text(), re.S)[0]
    daemon = jack.daemon(config=config.replace("12000", str(receiver.port)), settings={"/clock/source": "fixed", "/clock/bpm": 300})
    heard = receiver.collect(20, "/beat/tick/count", 2)
    daemon.client.send("/audio/call_drop")
    heard += receiver.collect(20, "/audio/drop/count")
    assert {"/beat/tick/count", "/audio/drop/strength", "/audio/drop/count"} <= heard.addresses
    assert {len(args) for args in heard.args} == {1} and "matches no" not in daemon.output
