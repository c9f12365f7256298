"""The latency that JACK reports, our own, and subscribers' offsets."""
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from support.product import wait_for

CARD = Path(__file__).parent.parent / "support/card.py"
PORTS = {"/jack/inputs": "card:capture_1", "/jack/outputs": "card:playback_1", "/bird/activity": 0}


@pytest.fixture
def declare(product, jack):
    """Sets the card's latency in ms, and waits until the daemon has read it."""
    jack.start()
    card = product.start(sys.executable, CARD)
    jack.await_port("card:playback_1")

    def tell(daemon, capture_ms, playback_ms):
        card.stdin.write(f"{48 * capture_ms} {48 * playback_ms}\n".encode())
        card.stdin.flush()
        wait_for(lambda: figures(daemon)[:2] == pytest.approx([capture_ms, playback_ms]), "the card's latency")

    yield tell
    card.stdin.close()


def figures(daemon):
    return list(daemon.client.status().at("/report/latency_ms")[0].args)


def seconds_to_song(daemon):
    began = time.monotonic()
    daemon.client.ask("/bird/song", "/bird/sing", 0)
    return time.monotonic() - began


def test_a_message_waits_for_its_sound_and_follows_a_change(jack, declare):
    daemon = jack.daemon(settings=PORTS)
    daemon.client.subscribe("/bird/song")
    declare(daemon, 0, 600)
    assert seconds_to_song(daemon) > 0.6
    declare(daemon, 0, 10)
    wait_for(lambda: seconds_to_song(daemon) < 0.4, "messages to catch up")
    declare(daemon, 0, 600)
    assert seconds_to_song(daemon) > 0.6
    daemon.client.send("/jack/compensate", 0)
    wait_for(lambda: seconds_to_song(daemon) < 0.4, "messages not to wait")


@pytest.mark.slow
def test_beats_from_a_capture_port_leave_when_they_sound_in_the_room(product, jack, declare):
    daemon = jack.daemon(settings=PORTS)
    declare(daemon, 150, 100)
    product.start("jack_metro", "--bpm", 120, "--frequency", 60, "--duration", 80, "--amplitude", 0.8)
    jack.await_port("metro:120_bpm")
    wait_for(lambda: product.run("jack_connect", "metro:120_bpm", "card:line").returncode == 0, "the metronome")
    daemon.client.subscribe("/beat/tick", "/audio/onset")

    def ticks_lead_onsets_by_the_capture_latency():
        heard = daemon.client.collect(30, "/beat/tick", 4)
        ticks, onsets = np.array(heard.at("/beat/tick").times), heard.at("/audio/onset").times
        leads = [onset - ticks[ticks < onset].max() for onset in onsets if (ticks < onset).any()]
        return len(leads) >= 2 and 0.13 < np.median(leads) < 0.23  # An onset waits for its period.

    wait_for(ticks_lead_onsets_by_the_capture_latency, "beats that are moved back", 60)


def test_the_lead_is_declared_except_under_transport(jack, declare):
    daemon = jack.daemon(settings={**PORTS, "/engine/lead_ms": 100})
    declare(daemon, 10, 20)
    wait_for(lambda: "capture latency = [ 480 5280 ]" in jack.ports("-l", "terrasong:out_1"), "our own latency")
    assert "playback latency = [ 960 960 ]" in jack.ports("-l", "terrasong:in_1")
    assert figures(daemon)[2] == 100
    daemon.client.send("/clock/source", "transport")
    wait_for(lambda: "capture latency = [ 480 480 ]" in jack.ports("-l", "terrasong:out_1"), "no latency of our own")


def test_subscribers_have_offsets_of_their_own(product, jack):
    daemon = jack.daemon(settings={"/clock/source": "fixed", "/bird/activity": 0, "/clock/bpm": 60})
    early, late = product.endpoint(daemon), product.endpoint(daemon)
    assert "/subscribe first" in late.ask("/fail", "/subscription/offset_ms", 600.0)[1]
    for client, offset_ms in ((early, -200.0), (late, 600.0)):
        client.subscribe("/beat/phase")
        client.ask("/done", "/subscription/offset_ms", offset_ms)
    wait_for(lambda: daemon.client.status().at("/report/lead_ms").column()[0] > 200, "a longer lead")
    daemon.client.subscribe("/beat/phase")

    def phases_differ_by_the_offsets():
        phases = []
        for client in (early, daemon.client, late):
            client.flush()
            phases.append(client.expect("/beat/phase")[0].args[0])
        return np.diff(phases[::-1]) % 1 == pytest.approx([0.6, 0.2], abs=0.07)

    wait_for(phases_differ_by_the_offsets, "an early and a late phase")
    late.subscribe("/bird/song")
    began = time.monotonic()
    late.ask("/bird/song", "/bird/sing", 0)
    assert time.monotonic() - began > 0.6
    early.send("/unsubscribe", early.port)
    wait_for(lambda: daemon.client.status().at("/report/lead_ms").column()[0] < 100, "the usual lead")
