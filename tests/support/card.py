"""A JACK client that stands for a sound card with latency. Run as a program.

What is fed to card:line comes out of card:capture_1. Each line of standard input gives the capture
and the playback latency in frames.
"""
import ctypes
import sys
from ctypes import c_char_p, c_int, c_uint32, c_ulong, c_void_p

AUDIO = b"32 bit float mono audio"
IS_INPUT, IS_OUTPUT, NO_START_SERVER = 1, 2, 1
CAPTURE, PLAYBACK = 0, 1


def main() -> None:
    jack = ctypes.CDLL("libjack.so.0")
    for function in (jack.jack_client_open, jack.jack_port_register, jack.jack_port_get_buffer):
        function.restype = c_void_p
    client = c_void_p(jack.jack_client_open(b"card", NO_START_SERVER, None))
    assert client, "no JACK server"

    def register(name: bytes, flags: int) -> c_void_p:
        return c_void_p(jack.jack_port_register(client, name, c_char_p(AUDIO), c_ulong(flags), c_ulong(0)))

    line = register(b"line", IS_INPUT)
    ports = {CAPTURE: register(b"capture_1", IS_OUTPUT), PLAYBACK: register(b"playback_1", IS_INPUT)}
    frames = {CAPTURE: 0, PLAYBACK: 0}

    def process(count: int, _: int) -> int:
        ctypes.memmove(jack.jack_port_get_buffer(ports[CAPTURE], count), jack.jack_port_get_buffer(line, count), 4 * count)
        return 0

    def declare(mode: int, _: int) -> None:
        jack.jack_port_set_latency_range(ports[mode], mode, (c_uint32 * 2)(frames[mode], frames[mode]))

    on_process = ctypes.CFUNCTYPE(c_int, c_uint32, c_void_p)(process)
    on_latency = ctypes.CFUNCTYPE(None, c_int, c_void_p)(declare)
    jack.jack_set_process_callback(client, on_process, None)
    jack.jack_set_latency_callback(client, on_latency, None)
    jack.jack_activate(client)
    for text in sys.stdin:
        frames[CAPTURE], frames[PLAYBACK] = map(int, text.split())
        for _ in range(3):  # The card is both before and after its clients, so one pass is too few.
            jack.jack_recompute_total_latencies(client)
    jack.jack_client_close(client)


if __name__ == "__main__":
    main()
