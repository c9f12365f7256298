"""Starts the web bridge, and speaks HTTP and WebSocket to it."""
import http.client
import json
import socket
import time

import pytest
import websocket

from support.osc import Messages, pack, unpack
from support.product import BUILD, unused_port, wait_for

PROGRAM = BUILD / "terrasong-web"
needs_bridge = pytest.mark.skipif(not PROGRAM.exists(), reason="built without the web bridge")


def methods_of(node):
    found = {node["FULL_PATH"]: node} if "TYPE" in node else {}
    for name, child in node.get("CONTENTS", {}).items():
        assert child["FULL_PATH"] == node["FULL_PATH"].rstrip("/") + "/" + name
        found.update(methods_of(child))
    return found


class Bridge:
    def __init__(self, product, daemon_port, *options, port=None, **start_options):
        self.port = port or unused_port(socket.SOCK_STREAM)
        self.process = product.start(PROGRAM, "--daemon", f"127.0.0.1:{daemon_port}", "--port", self.port, *options,
                                     **start_options)
        wait_for(lambda: "the viewer is at" in self.process.output or self.process.poll() is not None, "the bridge")
        assert self.process.poll() is None, self.process.output

    def request(self, path, headers=None, method="GET", host="127.0.0.1", source=None):
        """The response, with its `body` read."""
        connection = http.client.HTTPConnection(host, self.port, timeout=20, source_address=source and (source, 0))
        try:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def get(self, path, **options):
        response = self.request(path, **options)
        assert (response.status, response.getheader("Content-Type")) == (200, "application/json"), response.body
        return json.loads(response.body)

    def methods(self):
        return methods_of(self.get("/"))

    def value(self, address):
        response = self.request(address + "?VALUE")
        return json.loads(response.body).get("VALUE") if response.status == 200 else None

    def await_value(self, address, value):
        wait_for(lambda: self.value(address) == value, f"{address} to be {value}")

    def socket(self, address="127.0.0.1", source=None, **options):
        link = socket.create_connection((address, self.port), 20, source and (source, 0))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return Socket(websocket.create_connection(f"ws://{address}:{self.port}/", 20, socket=link, **options))


class Socket:
    """A WebSocket. `texts` gathers the JSON that has come."""

    def __init__(self, connection):
        self.connection, self.texts = connection, []

    def command(self, command, data):
        self.connection.send(json.dumps({"COMMAND": command, "DATA": data}))

    def send(self, address, *args):
        self.connection.send_binary(pack(address, *args))

    def until(self, address, *args):
        """All that comes up to a message at that address, and with those first arguments."""
        found, end = Messages(), time.monotonic() + 20
        while True:
            assert time.monotonic() < end, f"no {address} {args}"
            frame = self.connection.recv()
            if isinstance(frame, str):
                self.texts.append(json.loads(frame))
                continue
            fresh = unpack(frame)
            found += fresh
            if any(message.args[:len(args)] == list(args) for message in fresh.at(address)):
                return found

    def settle(self):
        """All that comes until the bridge and the daemon have read what was sent so far."""
        self.send("/ping")
        return self.until("/pong")
