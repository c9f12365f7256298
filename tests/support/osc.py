"""OSC for the tests, written apart from the product's codec so that each checks the other."""
import json
import re
import select
import socket
import struct
import time
from dataclasses import dataclass

SO_TIMESTAMPNS = 35
TIMESPEC = struct.Struct("ll")


@dataclass
class Message:
    time: float
    address: str
    types: str
    args: list


class Messages(list):
    def at(self, address, start=float("-inf"), end=float("inf")):
        return Messages(m for m in self if m.address == address and start <= m.time < end)

    @property
    def times(self):
        return [m.time for m in self]

    @property
    def args(self):
        return [m.args for m in self]

    def column(self, index=0):
        return [m.args[index] for m in self]

    @property
    def addresses(self):
        return {m.address for m in self}


def read_log(text):
    messages = Messages()
    for line in text.splitlines():
        seconds, address, types, rest = (line.split(" ", 3) + ["", ""])[:4]
        words = re.findall(r'"(?:\\.|[^"\\])*"|[^ ]+', rest) if "s" in types else rest.split()
        assert len(words) == len(types), line
        args = [json.loads(word) if tag == "s" else int(word) if tag == "i" else float(word)
                for tag, word in zip(types, words)]
        messages.append(Message(float(seconds), address, types, args))
    return messages


def pack_text(text):
    raw = text if isinstance(text, bytes) else text.encode()
    return raw.ljust(len(raw) // 4 * 4 + 4, b"\0")


def pack(address, *args, types=None):
    """Without `types`, Python's own types choose i, f or s."""
    if types is None:
        types = "".join({int: "i", float: "f"}.get(type(arg), "s") for arg in args)
    packet, left = pack_text(address) + pack_text("," + types), iter(args)
    for tag in types:
        if tag in "sS":
            packet += pack_text(next(left))
        elif tag in "ifhd":
            packet += struct.pack("!" + tag.replace("h", "q"), next(left))
    return packet


def pack_bundle(*packets, tag=1):
    return b"#bundle\0" + tag.to_bytes(8, "big") + b"".join(len(p).to_bytes(4, "big") + p for p in packets)


def unpack(packet, when=0.0):
    if packet[:1] == b"#":
        found, rest = Messages(), packet[16:]
        while rest:
            size = int.from_bytes(rest[:4], "big")
            found += unpack(rest[4:4 + size], when)
            rest = rest[4 + size:]
        return found

    def take_text(data):
        raw = data.split(b"\0", 1)[0]
        return raw.decode(errors="replace"), data[len(pack_text(raw)):]

    address, rest = take_text(packet)
    types, rest = take_text(rest)
    args = []
    for tag in types[1:]:
        assert tag in "ifs", f"{address} has the type {tag}"
        arg, rest = take_text(rest) if tag == "s" else (struct.unpack("!" + tag, rest[:4])[0], rest[4:])
        args.append(arg)
    return Messages([Message(when, address, types[1:], args)])


class Endpoint:
    """A UDP socket. `packets` keeps the datagrams that the last `collect` took."""

    def __init__(self, daemon=None, host="127.0.0.1"):
        self.daemon, self.packets = daemon, []
        self.socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        self.socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        self.socket.bind((host, 0))
        self.port = self.socket.getsockname()[1]

    def close(self):
        self.socket.close()

    def send_packet(self, packet):
        self.socket.sendto(packet, self.daemon)

    def send(self, address, *args, types=None):
        self.send_packet(pack(address, *args, types=types))

    def receive(self):
        """A datagram, and the time.monotonic() at which it arrived, however late it is read."""
        packet, ((_, _, stamp),), _, _ = self.socket.recvmsg(65536, socket.CMSG_SPACE(TIMESPEC.size))
        seconds, nanoseconds = TIMESPEC.unpack(stamp)
        return packet, seconds + nanoseconds / 1e9 - time.time() + time.monotonic()

    def collect(self, seconds, until=None, count=1):
        """What arrives for that long, or up to the count-th message at the address `until`."""
        found, self.packets, end = Messages(), [], time.monotonic() + seconds
        while count > 0 and select.select([self.socket], [], [], max(0, end - time.monotonic()))[0]:
            packet, arrived = self.receive()
            assert len(packet) <= 1200
            self.packets.append(packet)
            fresh = unpack(packet, arrived)
            found += fresh
            count -= len(fresh.at(until))
        return found

    def flush(self):
        self.collect(0)

    def expect(self, address, count=1, seconds=20):
        """The next messages at an address; they must come."""
        found = self.collect(seconds, address, count).at(address)
        assert len(found) >= count, f"{len(found)} of {count} {address} within {seconds} s"
        return found

    def ask(self, reply, address, *args, types=None):
        self.flush()
        self.send(address, *args, types=types)
        return self.expect(reply)[0].args

    def get(self, address):
        return self.ask(address, "/get", address)[0]

    def subscribe(self, *prefixes):
        self.send("/subscribe", self.port, *prefixes)

    def status(self):
        self.flush()
        self.send("/status")
        return self.collect(20, "/done")
