"""terrasong-web: where it listens, whom it lets in, and how it is found."""
import os
import shutil
import socket
from pathlib import Path

import pytest
import websocket

from support.namespace import in_own_mounts, ip, make_lan
from support.product import BUILD, unused_port, wait_for
from support.skips import not_here
from support.web import PROGRAM, Bridge, needs_bridge

pytestmark = needs_bridge

# Each pytest worker has a wire of its own.
WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
WIRE, SUBNET = f"web{WORKER}", f"10.171.{WORKER}"
SERVER, VIEWER, CONTROLLER, STRANGER = (f"{SUBNET}.{host}" for host in (1, 2, 3, 4))

BUS_CONFIG = """<busconfig><listen>unix:path={path}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>"""


@pytest.fixture
def lan():
    make_lan(WIRE, SUBNET, hosts=(1, 2, 3, 4))
    yield
    ip(f"link delete {WIRE}")


def listening_addresses(bridge):
    """Of the bridge's TCP and UDP sockets that have no peer."""
    inodes = {path.readlink().name for path in Path(f"/proc/{bridge.process.pid}/fd").iterdir()}
    rows = [line.split() for table in ("tcp", "tcp6", "udp", "udp6") if Path(f"/proc/net/{table}").exists()
            for line in Path(f"/proc/net/{table}").read_text().splitlines()[1:]]
    return {row[1].split(":")[0] for row in rows if f"socket:[{row[9]}]" in inodes}


def test_it_listens_on_loopback_alone(product):
    assert listening_addresses(Bridge(product, unused_port())) == {"0100007F", "0" * 24 + "01000000"}


def test_it_listens_on_the_one_address_given(product, lan):
    bridge = Bridge(product, unused_port(), "--bind", SERVER, env={"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={product.new_path()}"})
    assert bridge.request("/", host=SERVER).status == 403 and "--allow-view" in bridge.process.output
    for elsewhere in ("127.0.0.1", VIEWER):
        with pytest.raises(ConnectionRefusedError):
            bridge.request("/", host=elsewhere)


def test_pages_of_other_sites_are_refused(product):
    bridge = Bridge(product, unused_port(), "--host-names", "stage.example, Wall.Example.")
    own = f"127.0.0.1:{bridge.port}"
    for host, origin, welcome in [
            (own, None, True), (own, f"http://{own}", True), ("localhost:8", "http://localhost:8", True),
            ("[::1]:8", "http://[::1]:8", True), ("wall.example", "https://wall.example", True),
            (socket.gethostname().split(".")[0] + ".local", None, True),
            (own, "http://elsewhere.example", False), (own, "null", False), (own, "http://127.0.0.1:1", False),
            (own, "http://" + "a" * 900, False), ("elsewhere.example", None, False),
            ("elsewhere.example:8", "http://elsewhere.example:8", False), ("localhost.elsewhere.example", None, False)]:
        headers = {"Host": host, **({"Origin": origin} if origin else {})}
        assert bridge.request("/?HOST_INFO", headers).status == (200 if welcome else 403), headers
        options = {"host": host, "origin": origin, "suppress_origin": not origin}
        if welcome:
            bridge.socket(**options)
        else:
            with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
                bridge.socket(**options)


def test_only_the_listed_origins_are_let_in(product):
    bridge = Bridge(product, unused_port(), "--allow-origin", "http://localhost:8000/, HTTPS://Sketch.Example:443",
                    "--allow-origin", "http://[::1]:08000")
    for origin in ("http://localhost:8000", "https://sketch.example", "http://[::1]:8000"):
        for method in ("GET", "OPTIONS"):
            response = bridge.request("/?HOST_INFO", {"Origin": origin}, method)
            assert (response.status, response.getheader("Access-Control-Allow-Origin")) == (200, origin)
        bridge.socket(origin=origin)
    for origin in ("http://localhost:8001", "http://localhost:800", "https://localhost:8000", "http://sketch.example",
                   "https://sketch.example.elsewhere.example", "https://sub.sketch.example", "null"):
        for method in ("GET", "OPTIONS"):
            response = bridge.request("/?HOST_INFO", {"Origin": origin}, method)
            assert (response.status, response.getheader("Access-Control-Allow-Origin")) == (403, None)
            assert b"--allow-origin" in response.body
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            bridge.socket(origin=origin)
    assert bridge.request("/?HOST_INFO").getheader("Access-Control-Allow-Origin") is None
    assert bridge.request("/?HOST_INFO", {"Origin": "http://localhost:8000", "Host": "elsewhere.example"}).status == 403


@pytest.mark.parametrize("origins, hint", [
    ("*", "wildcard"), ("https://*.example", "wildcard"), ("null", "http.server"), ("file:///sketch/index.html", "http.server"),
    ("localhost:8000", "a scheme and a host"), ("http://", "a scheme and a host"), ("http://localhost:70000", "65535"),
    ("http://localhost:8000/sketch/", 'give "http://localhost:8000"'), (" ", "empty"), ("http://" + "a" * 300, "too long"),
    (",".join(f"http://localhost:{port}" for port in range(1, 34)), "32 fit")], ids=lambda text: text[:20])
def test_a_bad_origin_is_explained(product, origins, hint):
    done = product.run(PROGRAM, "--daemon", f"127.0.0.1:{unused_port()}", "--port", unused_port(socket.SOCK_STREAM),
                       "--allow-origin", origins, timeout=20)
    assert done.returncode == 2 and "--allow-origin" in done.stderr and hint in done.stderr


@pytest.mark.parametrize("everywhere", ["0.0.0.0", "::"])
def test_allow_lists(product, lan, everywhere):
    if everywhere == "::" and not Path("/proc/net/if_inet6").exists():
        pytest.skip(not_here("this kernel has no IPv6"))
    daemon = product.daemon(settings={"/terrain/speed": 6})
    bridge = Bridge(product, daemon.port, "--bind", everywhere, "--allow-view", f"{SUBNET}.2/31",
                    "--allow-control", CONTROLLER, "--allow-control", "fd00::/8",
                    env={"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={product.new_path()}"})
    refusal = bridge.request("/?HTML", host=SERVER, source=STRANGER)
    assert refusal.status == 403 and b"--allow-view" in refusal.body and STRANGER in bridge.process.output
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        bridge.socket(SERVER, STRANGER)
    for source, accesses in ((VIEWER, [1, 0, 2]), (CONTROLLER, [3, 2, 2])):
        assert accesses == [bridge.get(path, host=SERVER, source=source)["ACCESS"]
                            for path in ("/terrain/speed", "/quit", "/ping")]

    viewer = bridge.socket(SERVER, VIEWER)
    for words in (("/terrain/speed", 1), ("/terrain/*", 1), ("/glide", "/terrain/speed", 1, 0), ("/quit",), ("/bird/sing", 0)):
        viewer.send(*words)
        assert "may only view" in viewer.until("/fail", words[0])[-1].args[1]
    viewer.send("/get", "/terrain/speed")
    assert viewer.until("/terrain/speed").args == [[6]]
    viewer.command("SUBSCRIBE", "/terrain")
    viewer.until("/terrain/peak")
    bridge.socket(SERVER, CONTROLLER).send("/terrain/speed", 7)
    viewer.until("/terrain/speed", 7)
    for _ in range(1000):
        viewer.send("/ping")
    assert "limited to 50 a second" in viewer.until("/fail")[-1].args[1]


def test_the_daemon_may_be_on_another_address(product, lan):
    daemon = product.daemon("--bind", SERVER, host=SERVER, config=f"[osc]\nallow_control = {SUBNET}.0/24\n",
                            settings={"/terrain/speed": 6})
    bridge = Bridge(product, daemon.port, "--daemon", f"{SERVER}:{daemon.port}")
    bridge.await_value("/terrain/speed", [6])
    bridge.socket().send("/terrain/speed", 7)
    bridge.await_value("/terrain/speed", [7])
    assert bridge.get("/?HOST_INFO")["OSC_IP"] == SERVER


@pytest.mark.slow
@pytest.mark.skipif("#define HAVE_AVAHI" not in (BUILD / "config.h").read_text(), reason="built without Avahi")
def test_avahi_advertises_it_beyond_loopback(product, lan):
    if not all(map(shutil.which, ("dbus-daemon", "avahi-daemon", "avahi-browse"))):
        pytest.skip("needs dbus-daemon, avahi-daemon and avahi-browse")
    if Path("/proc/self/uid_map").read_text().split()[2] == "1":
        pytest.skip(not_here("avahi-daemon gives its folder to the user avahi, which a namespace of one user lacks"))
    bus = product.new_path()
    product.env["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={bus}"
    product.start("dbus-daemon", "--nofork", "--config-file", product.text_file(BUS_CONFIG.format(path=bus)))
    wait_for(bus.exists, "D-Bus")
    hidden = Bridge(product, unused_port())
    bridges = [Bridge(product, unused_port(), "--bind", address) for address in ("0.0.0.0", SERVER)]

    def advertised_ports():
        lines = product.run("avahi-browse", "--parsable", "--resolve", "--terminate", "_oscjson._tcp").stdout
        return {int(line.split(";")[8]) for line in lines.splitlines() if line.startswith("=")}

    for _ in ("avahi-daemon starts after the bridges", "it restarts"):
        avahi = product.start(*in_own_mounts("mount -t tmpfs tmpfs /run"), "avahi-daemon", "--no-drop-root", "--no-chroot",
                              "--no-rlimits", "--file", product.text_file(f"[server]\nuse-ipv6=no\nallow-interfaces={WIRE}\n"))
        wait_for(lambda: advertised_ports() == {bridge.port for bridge in bridges}, "both advertisements", 40)
        avahi.stop()
    assert "advertised" not in hidden.process.output
    for bridge in bridges:
        bridge.process.terminate()
        assert bridge.process.wait(20) == 0
