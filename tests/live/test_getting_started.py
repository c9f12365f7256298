"""The commands of docs/getting-started.md, as they stand on the page."""
import re
import shlex
import sys

import pytest

from support.music import groove
from support.product import BUILD, SOURCE, unused_port, wait_for

PAGE = (SOURCE / "docs/getting-started.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.S)


def commands(program):
    lines = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    return [words[1:] for words in lines if words[0] == program]


def connections(daemon):
    return daemon.client.status().at("/report/connections").args[0]


def test_the_daemon_connects_to_a_sound_card_and_to_a_daw(product, jack):
    _, sound_card, daw, _ = commands("terrasongd")
    daemon = jack.daemon(*sound_card)
    wait_for(lambda: connections(daemon)[0] == 2, "the sound card")
    daemon.stop()

    # jack_metro names its own port, so its client's name holds what a DAW's port would.
    product.start("jack_metro", "--name", "ardour:Master/audio_out 1", "--bpm", 120)
    daemon = jack.daemon(*daw)
    wait_for(lambda: connections(daemon)[0] >= 1, "the DAW")


@pytest.mark.slow
def test_own_music_and_clips_reach_an_own_client(product, jack):
    port = str(unused_port())
    show, target = (block.replace("7000", port) for block in blocks("ini"))
    show = show.replace("~/sounds/forest", str(product.clip_folder([[0.1] * 9600] * 3)))
    config = product.text_file(show, ".conf")
    daemon = jack.daemon("--input", product.sound_file(groove()[0]), config=config)
    listener = product.endpoint(daemon)
    listener.subscribe("/clip/start")
    client = product.start(sys.executable, "-c", blocks("python")[0].replace("7000", port))

    config.write_text(show + target)
    for words in commands("terrasong"):
        done = product.run(BUILD / "terrasong", "--daemon", f"127.0.0.1:{daemon.port}", "--timeout", 20, *words)
        assert done.returncode == 0, done.stderr
    wait_for(lambda: "forest" in listener.collect(0.1).at("/clip/start").column(), "a clip")
    wait_for(lambda: len(set(re.findall(r"\[38;2;[1-9]\d*;\d+;\d+m(#+)", client.output))) > 15, "a coloured bar that moves")
