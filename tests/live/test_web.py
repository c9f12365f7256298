"""terrasong-web: OSCQuery and the WebSocket, against the real daemon."""
import signal
import socket
from pathlib import Path

import numpy as np
import pytest
import websocket

from support.namespace import require_private
from support.osc import pack, pack_bundle
from support.product import SOURCE, unused_port, wait_for
from support.table_rows import PARAMETER_KINDS, SENT_KINDS, table_rows
from support.web import PROGRAM, Bridge, needs_bridge

pytestmark = needs_bridge

BROWSER_ACCEPT = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
MEMBERS = {"POOL": "rain", "TARGET": "wall", "BIOME": "dunes", "SCENE": "dusk", "MOD": "sway", "CONTROL": "wind", "BIND": "fader",
           "INPUT": "rain", "BUS": "birds"}
PROPOSED_UNITS = {"m": "distance.m", "degrees": "angle.degree", "dB": "gain.db", "s": "time.second", "ms": "time.ms",
                  "Hz": "time.hz", "BPM": "time.bpm", "m/s": "speed.m/s"}


@pytest.fixture
def daemon(product):
    return product.daemon(settings={"/terrain/speed": 6})


@pytest.fixture
def bridge(product, daemon):
    made = Bridge(product, daemon.port)
    made.await_value("/terrain/speed", [6])
    return made


@pytest.fixture
def full_bridge(product):
    """Its daemon has a member in every scope."""
    folder = product.clip_folder([np.zeros(480)])
    daemon = product.daemon(config=f"[pool rain]\npath = {folder}\n[target wall]\nport = {product.endpoint().port}\n"
                                   "[mod sway]\nfrom = sine\nto = /camera/roll\n[control wind]\n"
                                   "[bind fader]\nfrom = /1/fader1\nto = /terrain/speed\n[input rain]\n[bus birds]\n"
                                   "[biome dunes]\nweight = 2\n[scene dusk]\n/day/hour = 19\n")
    made = Bridge(product, daemon.port)
    made.await_value("/biome/dunes/weight", [2])
    return made


def expected_parameter(kind, *fields):
    *fields, when, help_text = fields
    expected = {"DESCRIPTION": help_text, "ACCESS": 3 if when in ("LIVE", "DIRECT", "MESH") else 1, "TYPE": "s", "RANGE": None}
    if kind in ("NUMBER", "INTEGER"):
        low, high, usual, unit = fields
        expected.update(TYPE="f" if kind == "NUMBER" else "i", RANGE=[{"MIN": low, "MAX": high}],
                        DEFAULT_VALUE=[usual], UNIT_SYMBOL=[unit] if unit else None,
                        UNIT=[PROPOSED_UNITS[unit]] if unit in PROPOSED_UNITS else None)
    elif kind == "SWITCH":
        expected.update(TYPE="i", RANGE=[{"MIN": 0, "MAX": 1}], DEFAULT_VALUE=fields)
    elif kind == "CHOICE":
        expected.update(RANGE=[{"VALS": fields[0]}], DEFAULT_VALUE=[fields[1]])
    return expected


def expected_command(_handler, _sender, _answer, help_text, *arguments):
    plain = {"ARG_PARAMETER": ("ARG_NAME", "address"), "ARG_SOURCE": ("ARG_NAME", "from"),
             "ARG_PORT": ("ARG_INTEGER", "port", 0, 65535)}
    needed = [plain.get(argument, argument) for argument in arguments]
    needed = [argument for argument in needed if argument[0].startswith("ARG_")]
    types = "".join({"ARG_INTEGER": "i", "ARG_NUMBER": "f", "ARG_NAME": "s", "ARG_TEXT": "s"}[argument[0]] for argument in needed)
    return {"DESCRIPTION": help_text, "ACCESS": 2, "TYPE": types or "N",
            "EXTENDED_TYPE": [argument[1] for argument in needed] or None,
            "RANGE": [dict(zip(("MIN", "MAX"), argument[2:])) or None for argument in needed] or None}


def expected_sent(kind, types, _, *rest):
    *span, help_text = rest
    ranges = [{"MIN": span[0], "MAX": span[1]}] * len(types) if span and span[0] != span[1] else None
    return {"DESCRIPTION": help_text, "ACCESS": int(kind != "REPLY"), "TYPE": types.replace("*", ""), "RANGE": ranges}


def test_every_row_is_described(full_bridge):
    expected = {}
    for kind, *fields in table_rows():
        address = fields[2].replace("NAME", MEMBERS.get(fields[0], ""))
        if kind in SENT_KINDS:
            expected[address] = expected_sent(kind, *fields[3:])
        else:
            expected[address] = (
                expected_parameter(kind, *fields[3:]) if kind in PARAMETER_KINDS else expected_command(*fields[3:]))
    expected["/scene/load"]["RANGE"] = [{"VALS": ["dusk"]}]
    methods = full_bridge.methods()
    assert methods.keys() == expected.keys() and len(methods) > 250
    for address, attributes in expected.items():
        assert {name: methods[address].get(name) for name in attributes} == attributes, address
        assert "VALUE" in methods[address] or "parameter" not in methods[address]["TAGS"], address
    assert [overload["TYPE"] for overload in methods["/scene/load"]["OVERLOADS"]] == ["sf", "sfi"]


def test_a_name_has_no_range_while_there_is_none_to_choose(bridge):
    assert bridge.get("/scene/load?RANGE") == {"RANGE": [None]}


def test_every_live_parameter_makes_the_round_trip(full_bridge):
    require_private()  # one of them switches Link on
    link, goals = full_bridge.socket(), {}
    for address, method in full_bridge.methods().items():
        if method["ACCESS"] == 3:
            span = method.get("RANGE", [{}])[0]
            texts = ["#123456"] if method["EXTENDED_TYPE"] == ["colours"] else ["2027-06-21" if address == "/day/date" else "rain"]
            values = span.get("VALS") or list(span.values()) or texts
            goals[address] = next(value for value in values if [value] != method["VALUE"])
    for address, value in goals.items():
        link.command("LISTEN", address)
        link.send(address, value)
        assert link.until(address).at(address).args == [[pytest.approx(value)]], address
        assert full_bridge.value(address) == [value], address
    assert len(goals) > 150


def test_attributes_and_status_codes(bridge, daemon):
    assert bridge.get("/terrain/speed?VALUE") == {"VALUE": [6]}
    assert bridge.get("/terrain/shape?VALUE") == {"VALUE": ["flight"]}
    assert bridge.get("/terrain?TYPE") == {}
    assert bridge.get("/terrain/")["CONTENTS"]["speed"] == bridge.get("/terrain/speed")
    for path, status in {"/no/such": 404, "/terrain/spee": 404, "/terrain/speed/x?VALUE": 404, "/" + "a" * 900: 404,
                         "/terrain/speed?NONSENSE": 400, "/clock/tap?VALUE": 204, "/terrain?VALUE": 204,
                         "/nothing.js": 404, "/pool/NAME/play": 404}.items():
        assert bridge.request(path).status == status, path
    assert bridge.request("/", method="POST").status == 405
    head = bridge.request("/terrain", method="HEAD")
    assert (head.status, head.body) == (200, b"")
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert bridge.get("/", headers=offer).keys() == bridge.get("/").keys()
    info = bridge.get("/any/path?HOST_INFO")
    assert (info["OSC_PORT"], info["OSC_TRANSPORT"], info["EXTENSIONS"]["LISTEN"]) == (daemon.port, "UDP", True)


def test_requests_share_a_connection(bridge):
    with socket.create_connection(("127.0.0.1", bridge.port), 20) as link, link.makefile("rb") as answers:
        for path, status in (("/", b"200"), ("/clock/tap?VALUE", b"204"), ("/none", b"404"), ("/osc", b"200")):
            link.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert answers.readline().split()[1] == status
            headers = dict(line.lower().split(b":", 1) for line in iter(answers.readline, b"\r\n"))
            answers.read(int(headers[b"content-length"]))


def test_the_viewer_is_served(product, bridge):
    files = sorted((SOURCE / "clients/web/viewer").iterdir())
    for path in files:
        assert bridge.request("/" + path.name).body == path.read_bytes(), f"{path.name} is not in make/web.am"
    page = bridge.request("/?HTML")
    assert b"<script" in page.body and "frame-ancestors 'none'" in page.getheader("Content-Security-Policy")
    assert bridge.request("/", BROWSER_ACCEPT).body == page.body
    assert "CONTENTS" in bridge.get("/", headers={"Accept": "*/*"})
    own = Bridge(product, unused_port(), "--three", product.text_file("var THREE;"))
    assert own.request("/three.js").body == b"var THREE;"
    without = Bridge(product, unused_port(), "--three", product.new_path())
    empty = without.request("/three.js")
    assert (empty.status, empty.body) == (200, b"") and "libjs-three" in without.process.output


def test_listen_and_ignore(bridge, daemon):
    link = bridge.socket()
    for address in ("/terrain/speed", "/terrain/shape", "/mesh/view"):
        link.command("LISTEN", address)
    link.settle()
    for address, value in (("/terrain/peak", 99.0), ("/terrain/speed", 7.5), ("/terrain/shape", 1), ("/mesh/view", 1)):
        daemon.client.send(address, value)
    assert [(m.address, m.types, m.args) for m in link.until("/mesh/view")] == [
        ("/terrain/speed", "f", [7.5]), ("/terrain/shape", "s", ["island"]), ("/mesh/view", "i", [1])]
    link.command("IGNORE", "/terrain/speed")
    link.settle()
    link.connection.send_binary(pack_bundle(pack("/terrain/speed", 8.0), pack("/mesh/view", 2)))
    assert link.until("/mesh/view").addresses == {"/mesh/view"}
    assert daemon.client.get("/terrain/speed") == 8


def test_mistakes_are_answered_and_the_socket_lives_on(bridge):
    link = bridge.socket()
    for frame, word in (("{", "JSON"), ('{"COMMAND": 1}', "LISTEN"), ('{"COMMAND": "LISTEN"}', "address"),
                        ('{"COMMAND": "LISTEN", "DATA": "/terrain"}', "address"),
                        ('{"COMMAND": "SUBSCRIBE", "DATA": "/*"}', "/*"), (b"abc", "OSC"),
                        (pack("/bird/pool", "x" * 2000), "1200"), (pack("/terrain/sped", 1), "/terrain/speed")):
        link.connection.send(frame, websocket.ABNF.OPCODE_TEXT if isinstance(frame, str) else websocket.ABNF.OPCODE_BINARY)
        assert word in link.until("/fail")[-1].args[1]
    packet = pack("/terrain/speed", 9.0)
    link.connection.send_frame(websocket.ABNF.create_frame(packet[:5], websocket.ABNF.OPCODE_BINARY, fin=0))
    link.connection.send_frame(websocket.ABNF.create_frame(packet[5:], websocket.ABNF.OPCODE_CONT))
    bridge.await_value("/terrain/speed", [9])


def test_a_frame_that_is_too_large_closes_its_socket_alone(bridge):
    link, other = bridge.socket(), bridge.socket()
    link.connection.send(" " * 65536)
    link.until("/fail")
    link.connection.send(" " * 65537)
    kind, reason = link.connection.recv_data()
    assert (kind, int.from_bytes(reason[:2], "big")) == (websocket.ABNF.OPCODE_CLOSE, websocket.STATUS_MESSAGE_TOO_BIG)
    other.settle()


def test_an_empty_subscription_ends_it(bridge, daemon):
    link = bridge.socket()
    link.command("SUBSCRIBE", "/terrain")
    link.until("/terrain/speed")
    link.command("SUBSCRIBE", "")
    link.settle()
    link.send("/terrain/speed", 7)
    bridge.await_value("/terrain/speed", [7])
    assert link.settle().addresses == {"/pong"}


def test_a_client_chooses_no_port_and_no_subscription(product, bridge, daemon):
    link, other, bystander = bridge.socket(), bridge.socket(), product.endpoint()
    link.send("/PING", bystander.port)
    link.until("/pong")
    link.connection.send_binary(pack_bundle(pack("/get", "/terrain/speed", float(bystander.port))))
    assert link.until("/terrain/speed").args == [[6]]
    clients = daemon.client.status().at("/report/client").column(1)
    for words in (("/subscribe", bystander.port), ("/Unsubscribe", int(clients[0].rsplit(":", 1)[1]))):
        link.send(*words)
        assert "no port" in link.until("/fail")[-1].args[1]
    assert other.settle().addresses == {"/pong"}
    assert daemon.client.status().at("/report/client").column(1) == clients and not bystander.collect(0.1)


def test_a_late_client_gets_the_present_state(product, jack):
    daemon = jack.daemon(settings={"/spawn/lifetime": 600, "/spawn/speed_min": 0, "/spawn/speed_max": 0, "/mesh/view": 1})
    bridge = Bridge(product, daemon.port)
    early = bridge.socket()
    early.command("LISTEN", "/spawn/new")
    early.command("LISTEN", "/mesh/chunk")
    early.until("/mesh/chunk")
    bridge.await_value("/mesh/view", [1])
    early.send("/spawn/burst", 1)
    born = early.until("/spawn/new")
    assert born.addresses <= {"/spawn/new", "/mesh/chunk"}
    late = bridge.socket()
    late.command("SUBSCRIBE", "/,/mesh")
    opening = late.until("/done", "/subscribe")
    assert opening.at("/spawn/new").column() == born.at("/spawn/new").column()
    assert opening.at("/spawn/lifetime").args == [[600]]
    late.until("/mesh/vertices")
    late.until("/terrain/position")
    assert len(bridge.value("/palette/gradient")) == 24
    for link in (early, late):
        link.connection.close()
    wait_for(lambda: len(daemon.client.status().at("/report/client")) == 1, "the subscriptions to end")


def test_a_reload_changes_the_tree(product):
    config = product.text_file("[biome old]\nweight = 2\n", ".conf")
    bridge = Bridge(product, product.daemon(config=config).port)
    bridge.await_value("/biome/old/weight", [2])
    link = bridge.socket()
    config.write_text("[biome new]\nweight = 3\n")
    link.send("/reload")
    wait_for(lambda: link.settle() and link.texts, "PATH_CHANGED")
    assert link.texts == [{"COMMAND": "PATH_CHANGED", "DATA": "/"}]
    bridge.await_value("/biome/new/weight", [3])
    bridge.await_value("/biome/new/density", bridge.get("/biome/new/density")["DEFAULT_VALUE"])
    assert bridge.request("/biome/old").status == 404


@pytest.mark.slow
def test_the_daemon_may_start_late_and_restart(product):
    port = unused_port()
    bridge = Bridge(product, port)
    listener, subscriber = bridge.socket(), bridge.socket()
    listener.command("LISTEN", "/terrain/speed")
    subscriber.command("SUBSCRIBE", "/terrain")
    assert bridge.get("/terrain/speed?VALUE") == {}
    for speed in (3, 4):
        daemon = product.daemon(port=port, settings={"/terrain/speed": speed}, config=f"[biome b{speed}]\nweight = 2\n")
        for link in (listener, subscriber):
            link.until("/terrain/speed", speed)
        bridge.await_value(f"/biome/b{speed}/weight", [2])
        assert list(bridge.get("/biome")["CONTENTS"]) == [f"b{speed}"]
        daemon.kill()
        daemon.wait()
    bridge.await_value("/terrain/speed", None)
    assert "does not answer" in bridge.process.output
    listener.send("/subscribe", 1)
    listener.until("/fail")
    assert len(listener.texts) >= 3 and {text["COMMAND"] for text in listener.texts} == {"PATH_CHANGED"}


@pytest.mark.slow
def test_a_daemon_that_was_held_up_is_mirrored_again(bridge, daemon):
    daemon.send_signal(signal.SIGSTOP)
    try:
        bridge.await_value("/terrain/speed", None)
    finally:
        daemon.send_signal(signal.SIGCONT)
    bridge.await_value("/terrain/speed", [6])


@pytest.mark.slow
def test_a_stalled_browser_holds_up_no_one(product, jack):
    daemon = jack.daemon(settings={"/osc/rate": 200})
    bridge = Bridge(product, daemon.port)
    download = socket.create_connection(("127.0.0.1", bridge.port))
    download.sendall(b"GET /three.js HTTP/1.1\r\nHost: localhost\r\n\r\n")
    mute = socket.create_connection(("127.0.0.1", bridge.port), 60)
    dead, dozing, lively = (bridge.socket() for _ in range(3))
    for link in (dead, dozing):
        link.command("SUBSCRIBE", "/")
    lively.command("LISTEN", "/day/phase")
    frames = 1000
    for _ in range(frames):
        lively.until("/day/phase")
    lively.send("/terrain/speed", 11)
    bridge.await_value("/terrain/speed", [11])
    # One that wakes has missed frames of streams, but no event.
    backlog = dozing.until("/terrain/speed", 11)
    assert len(backlog.at("/day/phase")) < frames / 2
    assert set(np.diff(backlog.at("/daemon/heartbeat").column())) == {1}
    for link in (dozing, lively):
        link.connection.close()
    wait_for(lambda: len(daemon.client.status().at("/report/client")) == 1, "the dead one to be dropped", 60)
    assert bridge.process.output.count("does not take what it is sent") == 1
    assert mute.recv(1) == b""
    for link in (download, mute):
        link.close()


def test_websockets_are_limited_and_leave_nothing_behind(bridge):
    def descriptors():
        return len(list(Path(f"/proc/{bridge.process.pid}/fd").iterdir()))

    before, links = descriptors(), [bridge.socket() for _ in range(64)]
    with pytest.raises(websocket.WebSocketBadStatusException, match="503"):
        bridge.socket()
    for link in links:
        link.settle()
        link.connection.shutdown()
    wait_for(lambda: descriptors() <= before, "the descriptors to close")
    bridge.socket().settle()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_signals_stop_it_cleanly(bridge, daemon, ending):
    link = bridge.socket()
    link.command("SUBSCRIBE", "/")
    link.until("/done")
    bridge.process.send_signal(ending)
    assert bridge.process.wait(20) == 0
    assert not daemon.client.status().at("/report/client")


@pytest.mark.parametrize("words, told", [
    (["--prot", "1"], "did you mean --port"), (["--port"], "needs a value"), (["--port=0"], "1 to 65535"),
    (["--bind", "localhost"], "numeric"), (["--daemon", "7770"], "HOST:PORT"), (["stray"], "--help"),
    (["--allow-view", "phone"], '--allow-view: "phone"'), (["--host-names", "a:80"], "no port"), (["--help=1"], "no value")])
def test_bad_usage(product, words, told):
    done = product.run(PROGRAM, *words)
    assert done.returncode == 2 and told in done.stderr


def test_a_taken_port_is_a_failure(product, bridge, daemon):
    done = product.run(PROGRAM, "--port", bridge.port, "--daemon", f"127.0.0.1:{daemon.port}")
    assert done.returncode == 1 and "another --port" in done.stderr


def test_every_option_is_in_the_manual(product):
    options = [line.split()[0] for line in product.run(PROGRAM, "--help").stdout.splitlines() if line.startswith("  --")]
    page = (SOURCE / "docs/terrasong-web.1").read_text().replace("\\-", "-")
    assert len(options) > 5 and [option for option in options if option not in page] == []
    assert product.run(PROGRAM, "--version").stdout.startswith("terrasong-web ")
