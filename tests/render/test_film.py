"""terrasong-film, with the real daemon, Chromium and ffmpeg."""
import os
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from support import music
from support.product import BUILD, RATE, wait_for

pytestmark = [pytest.mark.slow,
              pytest.mark.skipif(not (shutil.which("chromium") and shutil.which("ffmpeg")), reason="needs chromium and ffmpeg")]

PROGRAM = BUILD / "terrasong-film"
WIDTH, HEIGHT = 96, 54
SMALL_WORLD = {"/mesh/view": 1, "/terrain/points": 64, "/terrain/plants": 0, "/day/source": "manual", "/day/hour": 12,
               "/layer/source": "manual", "/layer/manual": 7, "/layer/tween": 0, "/palette/blend": 0, "/bird/activity": 0}
DRAFT = ["--size", f"{WIDTH}x{HEIGHT}", "--quality", "low", "--seed", 1,
         *(f"--set={address}={value}" for address, value in SMALL_WORLD.items())]


@pytest.fixture
def desk(product):
    """An empty folder, which is also the command's home and its place for temporary files."""
    folder = product.new_path()
    folder.mkdir()
    product.env.update(HOME=str(folder), TMPDIR=str(folder))
    return folder


def decoded(product, film, *options):
    raw = product.new_path()
    done = product.run("ffmpeg", "-i", f"file:{film}", *options, raw)
    assert done.returncode == 0, done.stderr
    return raw.read_bytes()


def frames_of(product, film):
    return np.frombuffer(decoded(product, film, "-f", "rawvideo", "-pix_fmt", "gray"), np.uint8).reshape(-1, HEIGHT, WIDTH)


def start_of(hz, samples):
    """When a tone first reaches half of its greatest level, in seconds."""
    turned = samples * np.exp(-2j * np.pi * hz * np.arange(len(samples)) / RATE)
    level = np.abs(np.convolve(turned, np.hanning(RATE // 200), "same"))
    return np.argmax(level > level.max() / 2) / RATE


def processes_of(desk):
    """Those that have the folder in their command line or their environment."""
    def mentions(process):
        try:
            return any(bytes(desk) in (process / part).read_bytes() for part in ("cmdline", "environ"))
        except OSError:
            return False

    return [process.name for process in Path("/proc").glob("[0-9]*") if mentions(process)]


def test_the_picture_the_song_and_the_soundscape_keep_together(product, desk):
    song, film = desk / "-it's 100%d: a \"song\" $(x) é.wav", desk / "-pipe:1 %03d 'é'.MP4"
    soundfile.write(song, np.concatenate([music.silence(1.5), music.tone(1000, 0.7)])[::2], RATE // 2)
    film.write_text("an earlier film")
    film.with_suffix(".old1.MP4").write_text("the first film")
    config = product.text_file(f"""[mix]\nlayout = quad\ninput_db = 0
        [pool beep]\npath = {product.clip_folder([music.tone(3000, 0.3)])}\ntrigger = manual\n""", ".conf")
    script = ["1.5 /palette/blackout i 1", "1.7 /pool/beep/play"]
    done = product.run(PROGRAM, *DRAFT, "--config", config, "--script", product.text_file("\n".join(script)), "--start", 1,
                       "--fps", 10, "--", song.name, film.name, cwd=desk)
    assert done.returncode == 0 and "frame 12 of 12 (100 %)" in done.stderr and "warning" not in done.stderr, done.stderr
    assert [frame.max() < 8 for frame in frames_of(product, film)] == [False] * 5 + [True] * 7

    sound = np.frombuffer(decoded(product, film, "-f", "f32le", "-ar", RATE), np.float32).reshape(-1, 2).mean(1)
    clip, = product.render(config=config, script=script, seconds=2.2, only="/clip/start").log.at("/clip/start").times
    assert len(sound) / RATE == pytest.approx(1.2, abs=0.03)
    assert [start_of(1000, sound), start_of(3000, sound)] == pytest.approx([0.5, clip - 1], abs=0.015)
    assert 0.15 < np.abs(sound[int(0.55 * RATE):int(0.7 * RATE)]).max() < 0.28, "the song is there once"

    assert [film.with_suffix(f".old{number}.MP4").read_text() for number in (1, 2)] == ["the first film", "an earlier film"]
    assert len(list(desk.iterdir())) == 4 and processes_of(desk) == []


def test_a_slow_machine_gives_the_same_frames(product, desk):
    song = product.sound_file(music.groove(seconds=1)[0])
    script = product.text_file("0 /bird/sing i 1\n0 /spawn/burst i 8\n0 /weather/manual_rain f 1\n")
    words = [PROGRAM, *DRAFT, "--no-config", "--set=/weather/source=manual", "--script", script, "--fps", 8, "--duration", 1.5, song]
    quick, slow = product.start(*words, desk / "quick.mkv"), product.start(*words, desk / "slow.mkv")
    wait_for(lambda: "frame 1 " in slow.output or slow.poll() is not None, "the first frame", 200)
    while slow.poll() is None:
        slow.send_signal(signal.SIGSTOP)
        time.sleep(0.1)
        slow.send_signal(signal.SIGCONT)
        time.sleep(0.02)
    assert (quick.wait(200), slow.returncode) == (0, 0)
    frames = frames_of(product, desk / "quick.mkv")
    assert len({frame.tobytes() for frame in frames}) == 12
    assert np.array_equal(frames, frames_of(product, desk / "slow.mkv"))


@pytest.mark.parametrize("number, after, seconds", [(signal.SIGINT, "frame 1 ", 30), (signal.SIGTERM, "listening", 80000)])
def test_stopped_it_leaves_nothing_behind(product, desk, number, after, seconds):
    film = desk / "film.mp4"
    film.write_text("an earlier film")
    running = product.start(PROGRAM, *DRAFT, "--no-config", "--duration", seconds, product.sound_file(music.tone(440, 1)), film)
    wait_for(lambda: after in running.output and len(processes_of(desk)) > 1, after, 200)
    running.send_signal(number)
    assert running.wait(60) == -number and running.output.endswith("terrasong-film: stopped\n")
    assert list(desk.iterdir()) == [film] and film.read_text() == "an earlier film" and processes_of(desk) == []


@pytest.mark.parametrize("words, status, advice", [
    ("--size 321x180 song.wav film.mp4", 2, "try 322x180"),
    ("--size 99999x2 song.wav film.mp4", 2, "3840x2160"),
    ("--fps nan song.wav film.mp4", 2, "from 1 to 120"),
    ("--duration 0 song.wav film.mp4", 2, "--duration"),
    ("lost.wav film.mp4", 2, "lost.wav: there is no such song"),
    ("film.mp4 song.wav", 2, "must end in .mp4"),
    ("film.mp4 ./film.mp4", 2, "would overwrite the song"),
    ("song.wav lost/film.mp4", 2, "there is no folder"),
    ("--start 5 song.wav film.mp4", 1, "past the song's end"),
    ("--seed x song.wav film.mp4", 1, "--seed"),
    ("--config lost.conf song.wav film.mp4", 1, "lost.conf"),
    ("film.mp4 other.mp4", 1, "film.mp4")])
def test_bad_input_is_named_and_costs_no_file(product, desk, words, status, advice):
    product.sound_file(music.tone(440, 0.2), path=desk / "song.wav")
    (desk / "film.mp4").write_text("an earlier film")
    before = {path: path.read_bytes() for path in desk.iterdir()}
    done = product.run(PROGRAM, *([] if "--config" in words else ["--no-config"]), *words.split(), cwd=desk)
    assert done.returncode == status and advice in done.stderr and "Traceback" not in done.stderr, done.stderr
    assert {path: path.read_bytes() for path in desk.iterdir()} == before


def test_a_missing_or_broken_tool_is_named(product, desk):
    tools = product.new_path()
    tools.mkdir()
    words = [PROGRAM, *DRAFT, "--no-config", product.sound_file(music.tone(440, 0.2)), desk / "film.mp4"]
    said = product.run(*words, env={**product.env, "PATH": str(tools)}).stderr
    assert "install the package chromium" in said and "install the package ffmpeg" in said

    (tools / "chromium").write_text("#!/bin/sh\necho no such library >&2\nexit 127\n")
    (tools / "chromium").chmod(0o755)
    done = product.run(*words, env={**product.env, "PATH": f"{tools}:{os.environ['PATH']}"})
    assert done.returncode == 1 and "chromium failed:\nno such library" in done.stderr
    assert list(desk.iterdir()) == []
