"""The mix under JACK: its ports, and the input passed through."""
import numpy as np
import pytest
import soundfile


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
