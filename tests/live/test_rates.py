"""Reloads and the time of day, while JACK is away and when it is back at another rate."""
import time

import pytest

from support import music
from support.product import wait_for

MEGABYTES_A_SECOND = 48000 * 4 / 2 ** 20


def report(daemon, figure):
    return daemon.client.status().at(f"/report/{figure}").args[0][0]


def reload(daemon):
    daemon.client.flush()
    daemon.client.send("/reload")
    answers = wait_for(lambda: [m for m in daemon.client.collect(0.02) if m.address in ("/done", "/fail")], "an answer")
    assert answers[0].address == "/done", answers


def leave(jack, daemon):
    jack.process.stop()
    wait_for(lambda: report(daemon, "jack") == "waiting", "JACK to be away")


def bed(folder, memory_mb):
    return f"[clip]\nmemory_mb = {memory_mb}\n[pool p]\npath = {folder}\ntrigger = beat\n"


@pytest.mark.parametrize("rate, share", [(44100, 44100 / 48000), (96000, 1)])
def test_reloads_go_on_near_the_memory_limit_at_another_rate(product, jack, rate, share):
    daemon = jack.daemon(config=bed(product.clip_folder([music.tone(500, 70)]), 16))
    leave(jack, daemon)
    jack.start(rate)
    wait_for(lambda: report(daemon, "rate") == rate, "the new rate")
    reload(daemon)
    wait_for(lambda: report(daemon, "clip_memory") == pytest.approx(70 * MEGABYTES_A_SECOND * share, rel=0.01), "one copy")


@pytest.mark.parametrize("has_played", [False, True])
def test_reloads_without_jack_free_the_clips_that_they_replace(product, jack, has_played):
    folder = product.clip_folder([music.tone(500, 35)])
    setup = {"config": bed(folder, 16), "settings": {"/clock/source": "fixed", "/clock/bpm": 300, "/bird/activity": 0}}
    daemon = jack.daemon(**setup) if has_played else product.daemon(**setup)
    listener = product.endpoint(daemon)
    listener.subscribe("/clip/start")
    if has_played:
        wait_for(lambda: report(daemon, "voices") > 0, "a clip to sound")
        leave(jack, daemon)
    for hz in (600, 700, 800, 900):
        product.sound_file(music.tone(hz, 35), path=folder / "clip00.wav")
        reload(daemon)
    wait_for(lambda: report(daemon, "clip_memory") == pytest.approx(35 * MEGABYTES_A_SECOND, rel=0.01), "one copy")
    jack.start()
    wait_for(lambda: report(daemon, "jack") == "running", "JACK")
    listener.flush()
    daemon.client.send("/pool/p/play")
    listener.expect("/clip/start")


def test_a_change_of_rate_keeps_the_wall_clock_and_the_input_file(product, jack):
    zone = f"ZZZ{time.gmtime().tm_hour - 15:+}"  # There it is between 15:00 and 16:00.
    daemon = jack.daemon("--input", product.sound_file(music.tone(500, 1)), settings={"/day/source": "wall"}, env={"TZ": zone})
    listener = product.endpoint(daemon)
    listener.subscribe("/day/phase")
    leave(jack, daemon)
    listener.flush()
    jack.start(44100)
    assert all(15 <= 24 * phase < 16.1 for phase in listener.expect("/day/phase", 90).column())
    assert report(daemon, "rate") == 44100 and "memory" not in daemon.output
