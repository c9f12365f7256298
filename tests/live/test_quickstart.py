"""./quickstart.sh, on the build that it has made."""
import os
import signal
import socket
from pathlib import Path

import pytest

from support import music
from support.product import BUILD, SOURCE, unused_port, wait_for
from support.skips import not_here

pytestmark = [pytest.mark.slow, pytest.mark.skipif(
    BUILD.resolve() != SOURCE / "build" or not (BUILD / "quickstart.stamp").exists(), reason=not_here("the build is not the quickstart's"))]


def group_members(group):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            found += [status.parent.name] if int(status.read_text().rsplit(")", 1)[1].split()[2]) == group else []
        except OSError:
            pass
    return found


def test_it_plays_shows_and_leaves_nothing_running(product, jack):
    if list(Path("/dev/snd").glob("pcm*p")):
        pytest.skip(not_here("it would take the sound card"))

    def play(*words):
        web_port = unused_port(socket.SOCK_STREAM)
        script = product.start(SOURCE / "quickstart.sh", *words, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                               env={"TERRASONG_PORT": str(unused_port()), "TERRASONG_WEB_PORT": str(web_port)})
        wait_for(lambda: script.poll() is not None or all(word in script.output.lower() for word in ("bpm", "clip", "spawn", "height")), "the show", 120)
        assert script.poll() is None and f"http://127.0.0.1:{web_port}/" in script.output, script.output
        os.killpg(script.pid, signal.SIGINT)
        assert script.wait(30) == 0 and not group_members(script.pid)
        return script.output

    assert "dummy driver" in play()
    assert not jack.ports()
    jack.start()
    assert "joined the running JACK" in play(product.sound_file(music.groove(130, 20)[0], path=product.folder / "my song.wav"))
    assert "system:playback_1" in jack.ports()


def test_a_song_that_is_not_there_is_named(product):
    done = product.run(SOURCE / "quickstart.sh", "none.flac")
    assert done.returncode == 2 and "none.flac" in done.stderr
