"""Leading and following over real JACK MIDI ports, and as JACK's timebase master."""
import re
import signal

import numpy as np
import pytest

from support.product import BUILD, RATE, wait_for

FIXED = {"/clock/source": "fixed", "/clock/bpm": 187, "/bird/activity": 0}


def warnings(daemon):
    return {message.args[0]: message.args[1] for message in daemon.client.status().at("/report/warning")}


def follower_of(jack, **setup):
    """A second daemon, which follows the MIDI clock of the first."""
    return jack.daemon(config="[jack]\nname = follower\nmidi_inputs = terrasong:midi_out\n[clock]\nsource = midi\n", **setup)


def test_midi_clock_is_sent_to_the_sample_between_start_and_stop(product, jack):
    jack.start(synchronous=True)
    dump = product.start("stdbuf", "-oL", "jack_midi_dump", "-a", "drums")
    daemon = jack.daemon(config="[jack]\nmidi_outputs = drums:*\n", settings=FIXED)
    wait_for(lambda: "drums:input" in jack.ports("-c", "terrasong:midi_out"), "the connection")

    def heard():
        return [(int(frame), status) for frame, status in re.findall(r"^ *(\d+): (f.)", dump.output, re.M)]

    daemon.client.send("/clock/send_midi", 1)
    wait_for(lambda: len(heard()) > 150, "pulses")
    daemon.stop()
    wait_for(lambda: heard()[-1][1] == "fc", "a Stop")
    dump.send_signal(signal.SIGINT)  # It leaves the server in order only on this signal.
    dump.wait(20)
    assert [status for _, status in heard() if status != "f8"] == ["fa", "fc"]
    gaps = np.diff([frame for frame, status in heard() if status == "f8"])
    assert np.percentile(np.abs(gaps - RATE * 60 / 187 / 24), 90) < 1


def test_midi_clock_is_followed_and_missed(product, jack):
    follower = follower_of(jack.start(synchronous=True))
    wait_for(lambda: "No MIDI clock" in warnings(follower).get("clock", ""), "a warning")
    follower.client.subscribe("/beat/tick")
    leader = jack.daemon(settings=FIXED)
    wait_for(lambda: "follower" in jack.ports("-c", "terrasong:midi_out"), "the connection")
    leader.client.send("/clock/send_midi", 1)
    assert follower.client.expect("/beat/tick", 10).column(2)[-1] == pytest.approx(187, abs=0.1)
    assert "clock" not in warnings(follower)
    follower.client.send("/clock/send_midi", 1)
    wait_for(lambda: "leading" in warnings(follower), "a warning")
    product.run("jack_disconnect", "terrasong:midi_out", "follower:midi_in")
    wait_for(lambda: "clock" in warnings(follower), "a warning")
    assert not follower.client.collect(0.7).at("/beat/tick")


def test_the_timebase_is_led_and_given_up(product, jack):
    follower = jack.daemon(config="[jack]\nname = follower\n[clock]\nsource = transport\n")
    follower.client.subscribe("/beat/tick")
    leader = jack.daemon(settings={**FIXED, "/clock/meter": 3, "/clock/send_transport": "on"})
    ticks = follower.client.expect("/beat/tick", 7)
    assert ticks.column(2)[-1] == pytest.approx(187, abs=0.01) and set(ticks.column(1)[-3:]) == {1, 2, 3}

    leader.client.send("/clock/send_transport", 0)
    wait_for(lambda: not follower.client.collect(0.7).at("/beat/tick"), "the transport to stop")
    product.run("jack_transport", input="play\nquit\n")
    wait_for(lambda: "No timebase master" in warnings(follower).get("clock", ""), "a warning")
    follower.client.subscribe("/beat/confidence")
    assert follower.client.expect("/beat/confidence").column()[-1] == 0


@pytest.mark.unsanitized
def test_midi_and_the_timebase_never_allocate_lock_print_or_wait(product, jack):
    trap = {"LD_PRELOAD": str(BUILD / "tests/tools/trap.so")}
    follower = follower_of(jack.start(period=256), env=trap, settings={"/clock/send_transport": "on"})
    follower.client.subscribe("/beat/tick")
    leader = jack.daemon(env=trap, settings={**FIXED, "/clock/send_midi": "on"})
    follower.client.expect("/beat/tick", 3)
    leader.client.send("/clock/downbeat")
    follower.client.expect("/beat/tick", 3)
    for daemon in (leader, follower):
        daemon.stop()
        assert re.search(r"trap: \d+ periods, 0 calls", daemon.output), daemon.output
    assert int(re.search(r"(\d+) of the timebase", follower.output)[1]) > 50
