"""A real loop through JACK, from our outputs to our inputs."""
import numpy as np
import pytest

from support.product import wait_for


@pytest.mark.slow
def test_our_own_sound_is_not_heard_but_another_is(product, jack):
    config = "[audio]\nsource = room\n[pool wind]\ngenerator = wind\ntrigger = bed\n"
    daemon = jack.start(synchronous=True).daemon(config=config, settings={"/day/source": "manual", "/day/hour": 7})
    for channel in (1, 2):
        assert product.run("jack_connect", f"terrasong:out_{channel}", f"terrasong:in_{channel}").returncode == 0
    listener = product.endpoint(daemon)

    def share_active(seconds):
        listener.subscribe("/audio/active")
        listener.flush()
        return np.mean(listener.collect(seconds).at("/audio/active").column())

    wait_for(lambda: daemon.client.status().at("/report/input_db").column()[0] > -50, "the loop to sound")
    wait_for(lambda: share_active(3) == 0, "the loop to be learnt", 40)

    product.start("jack_metro", "--bpm", 300, "--duration", 80, "--amplitude", 0.5)
    jack.await_port("metro:300_bpm")
    assert product.run("jack_connect", "metro:300_bpm", "terrasong:in_1").returncode == 0
    wait_for(lambda: share_active(1) == 1, "the metronome to be heard")
    assert product.run("jack_disconnect", "metro:300_bpm", "terrasong:in_1").returncode == 0
    wait_for(lambda: share_active(1) == 0, "the room to be empty")

    daemon.client.send("/audio/source", "line")
    wait_for(lambda: share_active(1) == 1, "a line to hear the loop")
