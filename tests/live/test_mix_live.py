"""The mix under JACK: its ports, and the input passed through."""
import numpy as np
import pytest
import soundfile

from support import music
from support.product import wait_for


@pytest.mark.slow
def test_the_input_reaches_the_front_pair_at_its_fader(product, jack):
    daemon = jack.start(synchronous=True).daemon(settings={"/mix/layout": "quad", "/bird/activity": 0})
    assert jack.ports().count("terrasong:out_") == 4
    product.start("jack_metro", "--bpm", 600, "--duration", 80, "--amplitude", 0.5)
    jack.await_port("metro:600_bpm")
    assert product.run("jack_connect", "metro:600_bpm", "terrasong:in_2").returncode == 0

    def record():
        path = product.new_path(".wav")
        ports = ["metro:600_bpm", *(f"terrasong:out_{channel}" for channel in range(1, 5))]
        assert product.run("jack_rec", "-f", path, "-d", 1, "-b", 32, *ports, timeout=30).returncode == 0
        audio = soundfile.read(path)[0]
        return np.abs(audio[len(audio) // 2:]).max(axis=0)

    assert record() == pytest.approx([0.5, 0, 0, 0, 0], abs=0.01)
    daemon.client.send("/mix/input_db", -6.0)
    assert record() == pytest.approx([0.5, 0, 0.25, 0, 0], abs=0.01)


def test_a_bus_has_ports_a_level_and_a_warning_and_outlasts_a_reload(product, jack):
    text = "[bird]\nbus = birds\nactivity = 0\n[bus birds]\n"
    config = product.text_file(text, ".conf")
    daemon = jack.daemon(config=config)

    def warnings():
        return daemon.client.status().at("/report/warning").column()

    assert jack.ports().count("terrasong:birds_") == 2
    daemon.client.send("/bird/sing", 0)
    wait_for(lambda: max(daemon.client.status().at("/report/bus_db").column(2)) > -80, "a song on the bus")
    assert daemon.client.status().at("/report/output_db").column(1) == [-120, -120]
    wait_for(lambda: "buses" in warnings(), "the warning")
    config.write_text(text + "ports = system:playback_*\n")
    daemon.client.ask("/done", "/reload")
    wait_for(lambda: "system:playback_2" in jack.ports("-c", "terrasong:birds_2"), "the connection")
    wait_for(lambda: not {"buses", "speakers"} & set(warnings()), "the warning to go")
    config.write_text(text + "[bus more]\n")
    assert "[bus more] has been added, which takes a restart" in daemon.client.ask("/fail", "/reload")[1]


def test_a_reload_changes_the_trims_or_is_refused(product, jack):
    config = product.text_file("[mix]\ntrims_db = 0 -6\n", ".conf")
    daemon = jack.start(synchronous=True).daemon("--input", product.sound_file(music.tone(1000, 0.1)), config=config,
                                                 settings={"/bird/activity": 0})

    def right_against_left():
        path = product.new_path(".wav")
        ports = ["terrasong:out_1", "terrasong:out_2"]
        assert product.run("jack_rec", "-f", path, "-d", 1, "-b", 32, *ports, timeout=30).returncode == 0
        left, right = np.abs(soundfile.read(path)[0][-10000:]).max(axis=0)
        return right / left

    config.write_text("[mix]\ntrims_db = 0 0 0\n")
    assert "there are 3 trims" in daemon.client.ask("/fail", "/reload")[1]
    assert right_against_left() == pytest.approx(0.5, abs=0.01)
    config.write_text("[mix]\n")
    daemon.client.ask("/done", "/reload")
    wait_for(lambda: right_against_left() == pytest.approx(1, abs=0.01), "the trim to go")
