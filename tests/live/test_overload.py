"""More to send than the daemon can, and what it takes from the rest of the machine."""
import os
import re
import time
from pathlib import Path

import pytest

from support import music
from support.osc import pack, pack_bundle
from support.product import wait_for

FIXED = {"/clock/source": "fixed", "/clock/bpm": 240}


def drops(daemon):
    return dict(daemon.client.status().at("/report/drops").args)


@pytest.mark.parametrize("offset_step_ms", [0, 30])
def test_streams_give_way_to_beats_and_replies(product, jack, offset_step_ms):
    sink = product.endpoint()
    daemon = jack.daemon(settings={**FIXED, "/osc/rate": 200}, config="".join(
        f"[target t{i}]\nport = {sink.port}\nsplit = on\nbundles = off\noffset_ms = {i * offset_step_ms}\n" for i in range(64)))
    wait_for(lambda: drops(daemon)["streams"] > 0, "streams to be dropped")
    listener = product.endpoint(daemon)
    listener.subscribe("/beat/tick", "/beat/bpm")
    heard = listener.collect(20, "/beat/tick", 10)
    counts = heard.at("/beat/tick").column()
    assert counts == list(range(counts[0], counts[0] + 10)) and drops(daemon)["events"] == 0
    assert heard.at("/beat/bpm") or listener.expect("/beat/bpm")
    daemon.terminate()
    assert daemon.wait(20) == 0


def test_a_reply_overtakes_thousands_of_spheres(product, jack):
    """A single stall would show as a /pong that comes after the last /spawn/end."""
    daemon = jack.daemon(settings={"/spawn/radius_min": 0.1, "/spawn/radius_max": 0.1, "/spawn/lifetime": 600})
    for _ in range(100):
        product.endpoint(daemon).subscribe("/spawn/end")
    wait_for(lambda: daemon.client.send("/spawn/burst", 500) or daemon.client.status().at("/report/spheres").column()[0] >= 2000, "2,000 spheres")
    listener = product.endpoint(daemon)
    listener.subscribe("/spawn/end", "/done")
    listener.expect("/done")
    listener.send("/spawn/clear")
    listener.expect("/spawn/end")
    listener.send("/ping")
    listener.expect("/pong")
    assert listener.expect("/spawn/end")


def priorities(daemon):
    return {(task / "comm").read_text().strip() if int(task.name) != daemon.pid else "sender": os.sched_getparam(int(task.name)).sched_priority
            for task in sorted(Path(f"/proc/{daemon.pid}/task").iterdir())}


def test_priority_stays_below_jacks_and_is_given_up_in_a_flood(product, jack):
    daemon = jack.daemon(settings=FIXED, config=f"[target named]\nhost = localhost\nport = {product.endpoint().port}\nenabled = off\n")
    daemon.client.subscribe("/beat/tick")
    daemon.client.expect("/beat/tick", 3)
    jack_priority = daemon.client.status().at("/report/priority").column()[0]
    expected = {"engine": 1, "sender": 2} if jack_priority else {"engine": 0, "sender": 0}

    def settle():
        wait_for(lambda: expected.items() <= priorities(daemon).items(), f"the priorities {expected}")

    settle()
    daemon.client.send("/target/named/enabled", 1)
    wait_for(lambda: "resolver" in priorities(daemon), "the look-up")
    assert priorities(daemon)["resolver"] == 0
    flooder, flood, end = product.endpoint(daemon), pack_bundle(*[pack("/ping")] * 1000), time.monotonic() + 20
    while priorities(daemon)["sender"]:
        assert time.monotonic() < end
        for _ in range(20):
            flooder.send_packet(flood)
    settle()


def test_it_stops_at_ordinary_priority(jack):
    daemon = jack.daemon()
    expected = 2 if daemon.client.status().at("/report/priority").column()[0] else 0
    wait_for(lambda: priorities(daemon)["sender"] == expected, "the sender's priority")
    daemon.terminate()
    os.waitid(os.P_PID, daemon.pid, os.WEXITED | os.WNOWAIT)  # Until it is reaped, it shows its last priority.
    assert os.sched_getparam(daemon.pid).sched_priority == 0


@pytest.mark.unsanitized
def test_clips_are_locked_into_memory_until_they_go(product, jack):
    config = product.text_file(f"[pool p]\npath = {product.clip_folder([music.hiss(5, -20, 1)])}\n", ".conf")
    daemon = jack.daemon(config=config)

    def locked_kilobytes():
        return int(re.search(r"VmLck:\s+(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())[1])

    daemon.client.status()
    with_clip = locked_kilobytes()
    config.write_text("")
    daemon.client.send("/reload")
    wait_for(lambda: locked_kilobytes() < with_clip - 900, "the clip's memory to be unlocked")
