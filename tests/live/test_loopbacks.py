"""localhost is 127.0.0.1 to some clients, and ::1 to others."""
import socket

import pytest

from support.product import wait_for
from support.web import Bridge, needs_bridge

LOOPBACKS = ("127.0.0.1", "::1")


@pytest.mark.parametrize("bind", ["127.0.0.1", "::1", "0.0.0.0", "::"])
def test_the_daemon_answers_and_takes_subscribers_on_both(product, bind):
    daemon = product.daemon("--bind", bind)
    for speed, host in enumerate(LOOPBACKS):
        client = product.endpoint(daemon, host)
        client.socket.connect(client.daemon)  # It then hears only the address and port that it wrote to.
        client.send("/terrain/speed", float(speed))
        assert client.get("/terrain/speed") == speed
        client.subscribe("/daemon/heartbeat")
        client.expect("/daemon/heartbeat")
    client.send("/subscribe", daemon.port)
    wait_for(lambda: "is the daemon's own" in daemon.output, "the refusal of a loop")


def test_a_program_on_the_other_loopback_is_named_and_stops_nothing(product):
    with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as other:
        other.bind(("::1", 0))
        port = other.getsockname()[1]
        assert f"another program listens on [::1]:{port}" in product.daemon(port=port).output


@needs_bridge
@pytest.mark.parametrize("bind", LOOPBACKS)
def test_the_bridge_serves_both(product, bind):
    bridge = Bridge(product, product.daemon().port, "--bind", bind)
    assert [bridge.request("/", host=host).status for host in LOOPBACKS] == [200, 200]
