"""The transport clock, under jack_transport as the timebase master."""
import pytest


def test_beats_follow_a_timebase_master(product, jack):
    daemon = jack.daemon(settings={"/clock/source": "transport"})
    daemon.client.subscribe("/beat/tick")
    daw = product.start("jack_transport")

    def order(*lines):
        daw.stdin.write("".join(line + "\n" for line in lines).encode())
        daw.stdin.flush()

    order("master", "tempo 200", "locate 0")
    assert not daemon.client.collect(1).at("/beat/tick")
    order("play")
    ticks = daemon.client.expect("/beat/tick", 6)
    assert ticks.column(1)[:6] == [1, 2, 3, 4, 1, 2] and ticks.column(2)[-1] == pytest.approx(200)

    order("stop", "locate 36000")  # two and a half beats in
    daemon.client.collect(1)
    assert not daemon.client.collect(0.7).at("/beat/tick")
    order("play")
    assert daemon.client.expect("/beat/tick", 2).column(1)[:2] == [4, 1]
