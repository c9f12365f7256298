"""The main job from end to end, offline; and scripts, logs and sound files."""
import os
import pty
import re
import signal
import subprocess

import numpy as np
import pytest
import soundfile

from support import music
from support.product import BUILD, wait_for

FIXED = {"/clock/source": "fixed"}


@pytest.fixture
def chimes(product):
    folder = product.clip_folder(music.faded(music.tone(500 + 70 * i, 0.3)) for i in range(8))
    return f"[pool chimes]\npath = {folder}\ntrigger = beat\ngap_min = 0\ngap_max = 0.1\npitch_spread = 2\n"


def test_music_makes_a_whole_world(product, chimes):
    samples, beats = music.groove(124, 20)
    made = product.render(music=samples, config=chimes, audio=True)
    log = made.log
    assert log.times == sorted(log.times) and log.times[-1] < 20 and len(made.audio) == len(samples)
    ticks = np.array(log.at("/beat/tick", 8).times)
    assert len(ticks) >= 23 and np.abs(ticks[:, None] - beats).min(1).max() < 0.03
    assert set(log.at("/spawn/new").times) == set(log.at("/beat/tick").times) >= set(log.at("/clip/start").times)
    assert len(log.at("/clip/start")) > 15 and 0.01 < np.abs(made.audio).max() <= 1
    heights = log.at("/terrain/height").column()
    assert len(heights) == 1200 and heights[0] < 0.01 and heights[-1] > 0.4
    skies = log.at("/palette/sky").args
    assert sum(skies[-1]) > sum(skies[0]) + 0.2
    assert log.at("/daemon/heartbeat").column() == list(range(1, 20))
    assert not any(address.startswith("/mesh/chunk") for address in log.addresses)


@pytest.mark.parametrize("rate", [44100, 192000])
def test_the_period_never_changes_the_result(product, chimes, rate):
    song = product.sound_file(music.groove(130, 6)[0])
    script = ["0.5 /pool/chimes/play", "1 /bird/sing i 1", "2 /glide sff /mix/gain_db -9 1", "3 /reload"]
    first, *others = (product.render("--rate", rate, "--period", period, music=song, config=chimes, script=script, audio=True)
                      for period in (1024, 7, 8192))
    assert np.abs(first.audio).max() > 0.01
    for other in others:
        assert other.text == first.text and np.array_equal(other.audio, first.audio)


def test_a_drawn_seed_is_told_and_brings_the_world_back(product):
    setup = {"seconds": 3, "settings": FIXED, "only": "/spawn/new,/terrain/profile,/palette/main"}
    drawn = product.render(seed=None, **setup)
    seed = int(re.search(r"seed (\d+)", drawn.stderr)[1])
    assert product.render(seed=seed, **setup).text == drawn.text != product.render(seed=seed ^ 1, **setup).text


def test_no_line_depends_on_later_input(product):
    samples = music.groove(120, 9)[0]
    whole = product.render(music=samples).log
    cut = whole.at("/beat/tick").times[-3]
    samples[round(cut * 48000) + 1:] = 0.5
    assert [m for m in product.render(music=samples).log if m.time <= cut] == [m for m in whole if m.time <= cut]


def test_input_that_is_not_finite_does_no_lasting_harm(product):
    samples = music.groove(120, 16)[0]
    samples[100000:100300] = np.repeat([np.nan, -np.inf, 1e30], 100)
    made = product.render(music=samples, audio=True)
    assert not re.search("nan|inf", made.text) and np.isfinite(made.audio).all()
    assert len(made.log.at("/beat/tick", 10)) >= 11


def test_the_rules_of_the_wire_hold_for_a_script(product):
    log = product.render(seconds=2, script=[
        "0.1 /spawn/count f 2.6", "0.2 /spawn/count i 3", "0.3 /spawn/count h 1000", "0.4 /spawn/count T",
        "0.5 /spawn/count fff 7 8 9", "0.6 /clock/source s FIXED", "0.7 /clock/source f 0", "0.8 /clock/source si fixed 2",
        "0.9 /spawn/c[a-o]u?t i 4", "1.0 /quit f 0", "1.1 /get s /spawn/count",
        "1.2 /bird/sing i 63", "1.3 /ping", "1.5 /quit f 1", "1.6 /spawn/count i 0"]).log
    counts = log.at("/spawn/count", 0.01)
    assert list(zip(counts.times, counts.column())) == [(0.1, 3), (0.3, 64), (0.4, 1), (0.5, 9), (0.9, 4), (1.1, 4)]
    assert log.at("/clock/source").args == [["audio", 0], ["fixed", 2], ["audio", 0], ["fixed", 2]]
    assert log.at("/fail").column() == ["/bird/sing"] and len(log.at("/pong")) == 1
    assert 1.45 < log.times[-1] <= 1.5


def test_a_command_takes_effect_at_once_and_sounds_one_lead_later(product, chimes):
    log = product.render(seconds=2, config=chimes, script=["1.0013 /terrain/speed f 1", "1.0013 /pool/chimes/play"]).log
    assert 1.0013 <= log.at("/terrain/speed", 1).times[0] < 1.0013 + 0.015
    assert 1.0013 + 0.05 <= log.at("/clip/start").times[0] < 1.0013 + 0.08


def test_a_script_as_people_type_it(product):
    clean = "0.2 /clock/source s fixed\n0.5 /terrain/speed f 4.5\n0.7 /palette/colours s \"#102030 #405060\"\n"

    def run(text):
        return product.render("--script", product.text_file(text), seconds=1, only="/clock,/terrain/speed,/palette/colours").text

    expected = run(clean)
    assert '0.700000 /palette/colours s "#102030 #405060"' in expected
    for text in ("\ufeff" + clean.replace("\n", "\r\n"), clean.rstrip(), "# notes\n\n\t" + clean.replace("\n", "  # why\n  "),
                 clean.replace(" /", "\t/").replace("/terrain", "/Terrain"), clean.replace('"', "'"),
                 clean.replace("fixed", "“FIXED”").replace(" f ", " ,f "), "".join(reversed(clean.splitlines(True))),
                 "#" + "x" * 20000 + "\n" + clean):
        assert run(text) == expected, text[:80]


@pytest.mark.parametrize("line, hint", [
    ("/terrain/speed f 1", "seconds"), ("-1 /ping", "seconds"), ("1,5 /ping", "comma"), ("1 terrain/speed f 1", "starts with /"),
    ("1 /terrain/speed 4", "types"), ("1 /terrain/speed f", "more values"), ("1 /terrain/speed f 1 2", "too many"),
    ("1 /terrain/speed f 1,5", "comma"), ("1 /terrain/speed f inf", "finite"), ("1 /terrain/sped f 1", "did you mean /terrain/speed"),
    ("1 /beat/tick iif 1 1 120", "sent by the daemon"), ("1 /pool/rain/play", "no pool"), ("1 /mix/layout s quad", "restart"),
    ('1 /scene/load s "calm', "not closed"), ("1 /state/save s ../up", "not a name"), ("1 /glide sf /terrain/speed 1", "f seconds"),
    ("1 /glide sff /clock/source 1 1", "not numeric"), ("1 /qu*t", "never reach a command"),
    ("1 /scene/load s calm", "[scene calm]"), ("1 /seed/renew s bird", "birds"), ("1 /get s /terrain/*", "wildcard"),
    ("1 /get s " + "x" * 9000, "longer than"),
], ids=lambda value: value[:30])
def test_a_bad_script_line_is_named_before_anything_is_written(product, line, hint):
    script, log = product.text_file(f"0 /ping\n\n{line}\n"), product.text_file("precious")
    done = product.run(*product.daemon_words(), "--render", "--duration", 1, "--script", script, "--log", log)
    assert (done.returncode, done.stderr.count("\n"), log.read_text()) == (1, 1, "precious")
    assert f"{script}:3: " in done.stderr and hint in done.stderr


def test_the_filter_takes_whole_words_and_the_mesh_must_be_named(product):
    def addresses(only):
        return product.render(seconds=0.1, only=only, settings={"/mesh/view": 1, "/terrain/points": 64}).log.addresses

    assert addresses("/beat/ph,/palette/sky/") == {"/palette/sky"}
    assert "/mesh/chunk" not in addresses("/") and {"/mesh/chunk", "/beat/bpm"} <= addresses("/,/mesh")


def test_a_prefix_that_can_never_pass_anything_is_warned_of(product):
    said = product.render(seconds=0.1, only="/baet,/pool/rain/gain_db,/", config="[target a]\nfilter = /beat /palete/sky /scene/x\n").stderr
    assert re.findall(r"warning: (?:.*conf)?(.*): no address is at or under (.*); did you mean (.*)\?", said) == [
        (":2", "/palete/sky", "/palette/sky"), ("--filter", "/baet", "/beat")]


def test_wildcards_take_any_letter_case(product):
    assert product.render(seconds=0.1, only="/terrain/speed", script=["0 /Terrain/S[O-Q]e* f 3"]).log.column()[-1] == 3


def test_chunks_follow_the_camera_and_a_new_land_starts_an_epoch(product):
    chunks = product.render(seconds=6, only="/mesh/chunk", script=["2.5 /terrain/size f 101", "5 /terrain/speed f 0", "5.5 /seed/terrain i 5"], settings={
        "/mesh/view": 1, "/terrain/points": 64, "/terrain/size": 100, "/terrain/speed": 50}).log
    keys = [tuple(args[:3]) for args in chunks.args]
    assert len(set(keys)) == len(keys) and keys[0][1:] == (0, 0)
    assert set(chunks.at("/mesh/chunk", 0, 5).column()) == {1} and set(chunks.at("/mesh/chunk", 5.5).column()) == {2}
    assert set(chunks.at("/mesh/chunk", 0, 5).column(2)) == {-1, 0, 1, 2, 3} and len(chunks.at("/mesh/chunk", 5.5)) == 9


@pytest.mark.parametrize("suffix, subtype", [(".wav", "FLOAT"), (".FLAC", "PCM_24"), (".ogg", "VORBIS"), (".aiff", "PCM_24")])
def test_the_extension_chooses_the_format(product, suffix, subtype):
    out = product.new_path(suffix)
    product.render("--out", out, seconds=0.75)
    assert (soundfile.info(out).subtype, soundfile.info(out).frames) == (subtype, 36000)


def test_files_that_cannot_be_used_are_named(product):
    song = product.sound_file(music.tone(440, 0.1))
    for options, status, hint in ((["--input", "none.wav"], 1, "none.wav"), (["--out", product.new_path(".xyz")], 1, ".flac"),
                                  (["--input", product.text_file("words", ".wav")], 1, ".wav"),
                                  (["--log", product.folder / "no/log"], 1, "no/log"), (["--log", "/dev/full"], 1, "No space"),
                                  (["--input", song, "--out", song], 2, "overwrite")):
        done = product.run(*product.daemon_words(), "--render", "--duration", 1, *options)
        assert (done.returncode, done.stderr.count("\n")) == (status, 1) and hint in done.stderr
    assert soundfile.info(song).frames == 4800


def test_a_refused_render_leaves_earlier_files_as_they_were(product):
    log, opus, wav = (product.text_file("precious", suffix) for suffix in (".log", ".opus", ".wav"))
    for options in (["--log", log, "--out", product.folder / "no/a.wav"], ["--log", log, "--out", opus, "--rate", 44100],
                    ["--log", product.folder / "no/log", "--out", wav], ["--log", wav, "--out", f"{wav.parent}/./{wav.name}"]):
        assert product.run(*product.daemon_words(), "--render", "--duration", 1, *options).returncode == 1
        assert {path.read_text() for path in (log, opus, wav)} == {"precious"}
    product.run(*product.daemon_words(), "--render", "--duration", 1, "--log", log, "--filter", "/clip/start")
    assert log.read_text() == ""


def test_a_log_whose_reader_leaves_ends_the_render_with_its_sound_whole(product):
    out = product.new_path(".wav")
    done = product.run("sh", "-c", '"$@" | head -n 1', "sh", *product.daemon_words(), "--render", "--duration=20000", "--log", "-", "--out", out)
    assert "Broken pipe" in done.stderr and 0 < soundfile.info(out).duration < 100


def test_progress_shows_on_a_terminal_only(product):
    ours, theirs = pty.openpty()
    subprocess.run([BUILD / "terrasongd", "--no-config", "--seed=1", "--render", "--duration=2"], stderr=theirs, check=True)
    assert re.search(rb"rendering: 0:00, \d+ %", os.read(ours, 4096))
    os.close(ours)
    os.close(theirs)
    assert product.render(seconds=2).stderr == ""


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupted_render_leaves_whole_files(product, interruption):
    out, log = product.new_path(".wav"), product.new_path(".log")
    render = product.start(*product.daemon_words(), "--render", "--duration=20000", "--out", out, "--log", log,
                           preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    wait_for(lambda: log.exists() and log.stat().st_size, "the first lines")
    render.send_signal(interruption)
    assert render.wait(20) == 0
    text = log.read_text()
    assert text.endswith("\n") and abs(soundfile.info(out).duration - float(text.splitlines()[-1].split()[0])) < 0.02


def test_an_interruption_ends_the_decoding_of_pools(product):
    folder = product.new_path()
    folder.mkdir()
    (folder / "a.wav").write_text("no sound")
    for index in range(20):
        product.sound_file(np.zeros(100000), 1000, folder / f"b{index}.wav")
    (folder / "z.wav").write_text("no sound")
    render = product.start(*product.daemon_words(f"[pool p]\npath = {folder}"), "--render", "--duration=1", "--log", "/dev/null")
    wait_for(lambda: "a.wav" in render.output, "the first file")
    render.send_signal(signal.SIGINT)
    assert render.wait(20) == 1 and "interrupted" in render.output and "z.wav" not in render.output


@pytest.mark.unsanitized
def test_memory_does_not_grow_with_running_time(product, chimes):
    def peak_megabytes(seconds):
        script = product.text_file("".join(f"{at} /reload\n" for at in range(1, seconds, 10)))
        render = product.start(*product.daemon_words(chimes, FIXED), "--render", "--duration", seconds, "--script", script,
                               "--log", "/dev/null", "--filter", "/clip,/spawn/new,/mesh/chunk", "--set", "/terrain/points=64")
        peak = 0
        while render.poll() is None:
            found = re.search(r"VmHWM:\s+(\d+)", open(f"/proc/{render.pid}/status").read())
            peak = int(found[1]) / 1024 if found else peak
        assert render.returncode == 0
        return peak

    assert peak_megabytes(1500) < peak_megabytes(150) + 2
