"""The daemon's warnings, as the command line and the bridge give them."""
import fcntl
import json
import os
import re

import pytest

from support import music
from support.product import BUILD, SOURCE, unused_port, wait_for
from support.web import Bridge, needs_bridge

# These depend on the machine and on how busy it is.
OF_THE_MACHINE = {"priority", "load", "xruns", "late", "drops"}
NO_MUSIC = "[layer]\nsource = manual\n[spawn]\ntrigger = manual\n[bird]\nactivity = 0\n"


def warnings(daemon):
    daemon.client.flush()
    daemon.client.send("/warnings")
    said = daemon.client.collect(20, "/report/warning_count").at("/report/warning").args
    return {key: problem for key, problem, _ in said if key not in OF_THE_MACHINE}


def await_keys(daemon, *keys):
    wait_for(lambda: set(warnings(daemon)) == set(keys), f"just the warnings {keys}", 40)
    return warnings(daemon)


def status(product, daemon, *options):
    return product.run(BUILD / "terrasong", "--daemon", f"127.0.0.1:{daemon.port}", "status", *options)


@pytest.fixture
def hum(product):
    """A show that needs no music, and sounds all the time."""
    folder = product.clip_folder([music.tone(300, 2)])
    return NO_MUSIC + f"[jack]\noutputs = physical\n[pool hum]\npath = {folder}\ntrigger = bed\ncrossfade = 0.1\n"


def test_the_mute_the_faders_and_silence_are_told_apart(product, jack, hum):
    def levels():
        return daemon.client.status().at("/report/output_db").args

    daemon = jack.daemon(config=hum + "[mix]\nsilence_warning = 2\n")
    wait_for(lambda: -60 < max(db for _, db in levels()) < 0, "a level")
    assert [channel for channel, _ in levels()] == [1, 2]
    await_keys(daemon)
    daemon.client.send("/mix/mute", 1)
    wait_for(lambda: levels() == [[1, -120], [2, -120]], "the levels to fall")
    assert set(warnings(daemon)) == {"mute"} and daemon.client.status().at("/report/silence").column()[0] > 2
    assert re.search(r"Outputs +-120.0 -120.0 dBFS; all silent for \d+ s", status(product, daemon).stdout)
    daemon.client.send("/mix/mute", 0)
    for fader in ("/mix/gain_db", "/mix/clips_db"):
        daemon.client.send(fader, -60)
        wait_for(lambda: f"({fader})" in warnings(daemon).get("faders", ""), fader)
        daemon.client.send(fader, 0)
    daemon.client.send("/mix/birds_db", -60)
    await_keys(daemon)
    daemon.client.send("/pool/hum/gain_db", -60)
    daemon.client.send("/mix/clips_db", -59)
    await_keys(daemon, "silence")
    daemon.client.send("/mix/clips_db", 0)
    daemon.client.send("/pool/hum/gain_db", 0)
    await_keys(daemon)


def test_loose_speakers_are_named_but_not_those_that_are_off(product, jack, hum):
    daemon = jack.daemon(config=hum + "[mix]\nlayout = custom\nspeakers = -30 30 off 110 lfe\n")
    wait_for(lambda: "1 of 3 (out_4)" in warnings(daemon).get("speakers", ""), "the loose speaker")
    product.run("jack_connect", "terrasong:out_4", "system:playback_1")
    await_keys(daemon)


def test_a_pattern_that_matches_nothing_is_named_until_it_is_mended(product, jack):
    text = "[jack]\ninputs = system:capture_1, {}\noutputs = physical\n"
    config = product.text_file(text.format("Mixer:out_*"), ".conf")
    daemon = jack.daemon(config=config)
    assert wait_for(lambda: warnings(daemon).get("pattern"), "the warning") == "No port matches Mixer:out_*, in /jack/inputs"
    config.write_text(text.format("system:capture_2"))
    daemon.client.ask("/done", "/reload")
    wait_for(lambda: "pattern" not in warnings(daemon), "the warning to go")


@pytest.mark.parametrize("name", ["gallery.conf", "club.conf"])
def test_the_examples_are_not_warned_of_what_they_mean(product, jack, name):
    sound = BUILD / "sounds/demo.flac" if name == "club.conf" else product.sound_file(music.hiss(5, -70))
    daemon = jack.daemon("--input", sound, config=SOURCE / "config/examples" / name)
    if name == "gallery.conf":
        wait_for(lambda: "6 of 8" in warnings(daemon).get("speakers", ""), "the speakers that the card lacks")
        for channel in range(3, 9):
            product.run("jack_connect", f"terrasong:out_{channel}", "system:playback_1")
    await_keys(daemon)


def test_a_mute_is_a_fault_only_within_the_opening_hours(product, jack, hum):
    hours = ("[day]\nsource = manual\nhour = 20\n[scene]\nadvance = hour\nglide = 0\n"
             "[scene open]\nhour_from = 10\nhour_to = 18\n/mix/mute = off\n"
             "[scene closed]\nhour_from = 18\nhour_to = 10\n/mix/mute = on\n")
    daemon = jack.daemon(config=hum + hours)
    wait_for(lambda: daemon.client.get("/mix/mute"), "closing time")
    await_keys(daemon)
    daemon.client.send("/day/hour", 12.0)
    wait_for(lambda: not daemon.client.get("/mix/mute"), "opening time")
    daemon.client.send("/mix/mute", 1)
    await_keys(daemon, "mute")


@needs_bridge
def test_the_command_line_and_the_bridge_say_the_same(product, jack):
    def agree():
        answer, check = bridge.request("/health"), status(product, daemon, "--json", "--check")
        said, told = json.loads(answer.body), json.loads(check.stdout)
        assert (answer.status, check.returncode) == (503 if said["warnings"] else 200, 1 if told["warnings"] else 0)
        return all(said[key] == told[key] for key in ("warnings", "warning")) and said

    port = unused_port()
    bridge = Bridge(product, port)
    absent = bridge.request("/health")
    assert (absent.status, json.loads(absent.body)["warning"][0]["key"]) == (503, "daemon")
    daemon = jack.daemon(port=port, config=NO_MUSIC)
    assert not {warning["key"] for warning in wait_for(agree, "one verdict")["warning"]} - OF_THE_MACHINE
    daemon.client.send("/mix/mute", 1)
    await_keys(daemon, "mute")
    sentence = wait_for(agree, "one verdict")["warnings"][0]
    plain = status(product, daemon)
    assert "muted" in sentence and f"! {sentence}." in plain.stdout and plain.returncode == 0
    daemon.stop()
    wait_for(lambda: b'"daemon"' in bridge.request("/health").body, "the bridge to miss the daemon")


def test_a_dead_log_is_warned_of(product):
    assert "/dev/full" in await_keys(product.daemon("--log", "/dev/full"), "jack", "log")["log"]


def test_failing_autosaves_warn_until_one_works_and_fail_the_exit(product):
    states = product.new_path()
    obstacle = states / "auto.state"
    obstacle.mkdir(parents=True)
    daemon = product.daemon("--state-dir", states, config="[state]\nautosave = 1\n")
    assert "auto.state" in await_keys(daemon, "jack", "autosave")["autosave"]
    obstacle.rmdir()
    await_keys(daemon, "jack")
    states.rename(product.new_path())
    states.touch()
    daemon.terminate()
    assert daemon.wait(20) == 1 and "without the last autosave" in daemon.output


def test_a_blocked_autosave_warns_and_fails_the_exit(product):
    states = product.folder / "terrasong"
    states.mkdir()
    with (states / ".auto.state.draft").open("w") as draft:
        fcntl.flock(draft, fcntl.LOCK_EX)
        daemon = product.daemon(config="[state]\nautosave = 1\n")
        assert "blocked" in await_keys(daemon, "jack", "autosave")["autosave"]
        daemon.terminate()
        assert daemon.wait(20) == 1 and "the last autosave is blocked" in daemon.output


def test_the_keys_that_a_resumed_state_overrode_are_named(product):
    text = "[state]\nautosave = 60\nresume = on\n[terrain]\nspeed = {}\n[bird]\nspecies = 3\n"
    config = product.text_file(text.format(5), ".conf")
    first = product.daemon(config=config)
    first.client.send("/spawn/count", 7)
    assert first.client.get("/spawn/count") == 7
    first.terminate()
    assert first.wait(20) == 0
    config.write_text(text.format(9))
    daemon = product.daemon(config=config)
    assert "(/terrain/speed)" in await_keys(daemon, "jack", "overridden")["overridden"]
    assert f"{config}:5: the resumed state overrode /terrain/speed" in daemon.output
    daemon.client.send("/terrain/speed", 9)
    await_keys(daemon, "jack")


def test_the_units_reload_fails_when_the_daemon_refuses(product):
    def reload(text):
        config.write_text(text)
        return product.run("/bin/sh", SOURCE / "config/systemd/reload", timeout=60,
                           env={**os.environ, **runtime, "MAINPID": str(daemon.pid)})

    runtime, config = {"RUNTIME_DIRECTORY": str(product.folder)}, product.text_file("", ".conf")
    daemon = product.daemon(config=config, env=runtime)
    for _ in range(2):
        refused = reload("[terrain]\nsped = 3\n")
        assert refused.returncode == 1 and f"{config}:2" in refused.stderr
        assert f"{config}:2" in warnings(daemon)["reload"]
    assert reload("[terrain]\nspeed = 3\n").returncode == 0 and daemon.client.get("/terrain/speed") == 3
    assert "reload" not in warnings(daemon)


def test_the_manual_lists_every_key():
    keys = re.findall(r'\{"(\w+)", (?:ALWAYS|WHILE_PLAYING)', (SOURCE / "daemon/control/warnings.c").read_text())
    manual = (SOURCE / "docs/service.md").read_text()
    assert "mute" in keys and [key for key in keys if f"| `{key}` |" not in manual] == []
