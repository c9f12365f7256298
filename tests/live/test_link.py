"""Ableton Link against a real peer. Link multicasts, so each test has a network of its own.
The capitals name items of Link's TEST-PLAN.md."""
import os
import signal
import time
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest

from support import music
from support.namespace import own_network
from support.product import BUILD, wait_for

HAS_LINK = "#define HAVE_LINK 1" in (BUILD / "config.h").read_text()
FOLLOW = {"/clock/source": "link"}
LEAD = {"/clock/source": "fixed", "/clock/bpm": 200, "/clock/send_link": "on"}
NEAR_BEATS = 0.1

Reading = namedtuple("Reading", "time peers bpm beat is_playing")


class Peer:
    def __init__(self, product, bpm, meter):
        self.meter = meter
        self.process = product.start(BUILD / "tests/tools/link_peer", bpm, meter, env={"TERRASONG_PRIVATE_NETWORK": "1"})
        self.order()

    def order(self, line=""):
        count = self.process.output.count("\n")
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        wait_for(lambda: self.process.output.count("\n") > count, "the peer's answer")
        *numbers, playing = self.process.output.splitlines()[-1].split()
        return Reading(*map(float, numbers), playing == "playing")

    def await_that(self, condition, what):
        wait_for(lambda: condition(self.order()), what)

    def leave(self):
        self.process.stdin.close()
        self.process.wait(20)

    def error_beats(self, ticks):
        """How far the ticks lie from the same place in the peer's bar."""
        now, half = self.order(), self.meter / 2
        beats = now.beat + (np.array(ticks.times) - now.time) * now.bpm / 60
        return np.median(np.abs((beats - (np.array(ticks.column(1)) - 1) + half) % self.meter - half))


@pytest.fixture
def peer(product):
    if not HAS_LINK:
        pytest.skip("built without Link")
    with own_network():
        yield lambda bpm=200, meter=4: Peer(product, bpm, meter)


def listening(jack, settings, *options):
    daemon = jack.daemon(*options, settings=settings)
    daemon.client.subscribe("/beat/tick")
    return daemon


def fresh_ticks(daemon, count=3):
    daemon.client.flush()
    return daemon.client.expect("/beat/tick", count)


def await_step(daemon, other, bpm, count=3):
    def is_in_step():
        ticks = fresh_ticks(daemon, count)
        tempi = [ticks.column(2)[-1], other.order().bpm]
        return tempi == pytest.approx([bpm, bpm], rel=0.002) and other.error_beats(ticks) < NEAR_BEATS

    wait_for(is_in_step, f"both on one beat at {bpm} BPM")


def await_silence(daemon):
    wait_for(lambda: not daemon.client.collect(0.7).at("/beat/tick"), "the beats to stop")


def warnings(daemon):
    daemon.client.flush()
    daemon.client.send("/warnings")
    return " ".join(str(args) for args in daemon.client.collect(20, "/report/warning_count").at("/report/warning").args)


def sockets(daemon):
    """The inodes of its UDP sockets."""
    udp = {f"socket:[{line.split()[9]}]" for line in Path(f"/proc/{daemon.pid}/net/udp").read_text().splitlines()[1:]}
    return udp & {os.path.basename(os.path.realpath(path)) for path in Path(f"/proc/{daemon.pid}/fd").iterdir()}


def test_follows_tempo_and_bar_and_never_sets_them(jack, peer):
    """TEMPO-1 to 4 and BEATTIME-2."""
    other = peer(210, meter=3)
    jack.start()
    other.await_that(lambda now: now.beat > 3, "the peer's session to be the older one")
    daemon = listening(jack, {**FOLLOW, "/clock/meter": 3, "/clock/send_link": "on"})
    await_step(daemon, other, 210)
    daemon.client.send("/clock/bpm", 90.0)
    before = other.order()
    peer(77)
    other.await_that(lambda now: now.peers == 2, "the newcomer")
    await_step(daemon, other, 210)
    after = other.order()
    assert after.beat - before.beat == pytest.approx((after.time - before.time) * 210 / 60, abs=NEAR_BEATS)
    other.order("tempo 999")
    wait_for(lambda: fresh_ticks(daemon).column(2)[-1] == pytest.approx(999, abs=0.1), "999 BPM")
    other.order("tempo 20")
    await_step(daemon, other, 20, count=1)


def test_follows_stop_and_start_and_stops_when_the_peer_has_gone(jack, peer):
    """STARTSTOPSTATE-1."""
    other = peer()
    daemon = listening(jack, {**FOLLOW, "/clock/bpm": 200})
    await_step(daemon, other, 200)
    other.order("start")

    def places_after_a_start_within_a_bar():
        other.order("stop")
        await_silence(daemon)
        other.await_that(lambda now: 0.2 < now.beat % 4 < 1.5, "the start of a bar")
        other.order("start")
        return daemon.client.expect("/beat/tick", 2).column(1)[:2]

    # A machine that stands still for a moment loses the beats of that moment.
    assert [1, 2] in (places_after_a_start_within_a_bar() for _ in range(3))
    other.order("stop")
    await_silence(daemon)
    daemon.client.send("/clock/link_start_stop", 0)
    await_step(daemon, other, 200)
    assert "Link" not in warnings(daemon)
    other.leave()
    await_silence(daemon)
    wait_for(lambda: "Link" in warnings(daemon), "the warning that the peer has gone")


def test_stops_when_the_last_answers_of_a_peer_are_read_after_its_goodbye(jack, peer):
    """They come through another socket, so on a busy machine the goodbye overtakes them. Link miscounts when
    exactly one is overtaken, so several numbers are tried."""
    daemon = listening(jack, {**FOLLOW, "/clock/bpm": 200})
    for pause_s in (0.6, 0.75, 0.9):
        other = peer()
        await_step(daemon, other, 200)
        other.process.send_signal(signal.SIGSTOP)
        time.sleep(pause_s)  # the daemon's calls pile up, four a second
        daemon.send_signal(signal.SIGSTOP)
        other.process.send_signal(signal.SIGCONT)
        other.order()
        other.leave()
        daemon.send_signal(signal.SIGCONT)
        wait_for(lambda: "Link" in warnings(daemon), "the warning that the peer has gone")
        await_silence(daemon)


def test_leads_tempo_bar_start_and_stop(jack, peer):
    """TEMPO-1 and 2, and STARTSTOPSTATE-2. The osc clock has no beat, as nothing drives it."""
    other = peer(133)
    jack.start()
    other.await_that(lambda now: now.beat > 2, "the peer's session to be the older one")
    other.order("start")
    daemon = listening(jack, {**LEAD, "/clock/source": "osc"})
    other.await_that(lambda now: now.peers == 1, "the daemon")
    assert other.order().is_playing and other.order().bpm == pytest.approx(133, abs=0.01)
    daemon.client.send("/clock/source", "fixed")
    await_step(daemon, other, 200)
    daemon.client.send("/clock/bpm", 240.0)
    await_step(daemon, other, 240)
    other.order("tempo 100")
    await_step(daemon, other, 240)
    daemon.client.send("/clock/source", "osc")
    other.await_that(lambda now: not now.is_playing, "a stop")
    daemon.client.send("/clock/source", "fixed")
    other.await_that(lambda now: now.is_playing, "a start")
    await_step(daemon, other, 240)


@pytest.mark.slow
def test_leads_from_the_music(product, jack, peer):
    other = peer(90)
    song = product.sound_file(music.groove(126, 30)[0])
    daemon = listening(jack, {"/clock/send_link": "on"}, "--input", song)
    await_step(daemon, other, 126)


def test_has_sockets_only_while_asked_and_alone_keeps_our_beat(jack, peer):
    """TEMPO-5 and BEATTIME-1."""
    daemon = listening(jack, {**LEAD, "/clock/send_link": "off"})
    own = sockets(daemon)
    ticks = fresh_ticks(daemon, 1)
    for address, on, off in [("/clock/send_link", 1, 0), ("/clock/source", "link", "fixed")]:
        daemon.client.send(address, on)
        wait_for(lambda: sockets(daemon) > own, "Link's sockets")
        if address == "/clock/send_link":
            ticks += daemon.client.expect("/beat/tick", 4)
            assert set(ticks.column(2)) == {200} and set(np.diff(ticks.column(1)) % 4) == {1}
            assert "Link" in warnings(daemon)
        daemon.client.send(address, off)
        wait_for(lambda: sockets(daemon) == own, "Link's sockets to close")


@pytest.mark.parametrize("setting", ["/clock/source=link", "/clock/send_link=on"])
def test_is_refused_only_by_a_build_without_it(product, setting):
    done = product.run(*product.daemon_words(), f"--set={setting}", "--check")
    assert (done.returncode == 0) == HAS_LINK
    assert ("install ableton-link-dev" in done.stderr) != HAS_LINK
