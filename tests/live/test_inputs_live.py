"""Named inputs on real JACK ports."""
import re

import pytest

from support import music
from support.product import BUILD, wait_for


def await_note(product, daemon, name, note):
    address = f"/input/{name}/pitch"
    listener = product.endpoint(daemon)
    listener.subscribe(address)
    wait_for(lambda: any(abs(heard - note) < 0.3 and confidence > 0.8
                         for heard, confidence in listener.collect(0.2).at(address).args), f"note {note} on {name}")


def warnings(daemon):
    daemon.client.send("/warnings")
    return str(daemon.client.collect(20, "/report/warning_count").at("/report/warning").args)


def start_source(product, jack):
    """Another daemon, which passes an A on to its outputs."""
    return jack.daemon("--input", product.sound_file(music.tone(440, 1)), settings={"/jack/name": "daw", "/bird/activity": 0})


@pytest.mark.unsanitized
def test_a_reload_adds_connects_and_removes_inputs_and_the_callback_stays_clean(product, jack):
    start_source(product, jack)
    config = product.text_file("[input lead]\nports = daw:out_*\n[input bass]\n", ".conf")
    daemon = jack.daemon("--input", f"bass={product.sound_file(music.tone(110, 1))}", config=config,
                         env={"LD_PRELOAD": str(BUILD / "tests/tools/trap.so")})
    await_note(product, daemon, "lead", 69)
    await_note(product, daemon, "bass", 45)
    assert "daw:out_2" in jack.ports("-c", "terrasong:lead_2")

    config.write_text("[input voice]\nports = daw:out_1\n[input bass]\n")
    daemon.client.ask("/done", "/reload")
    await_note(product, daemon, "voice", 69)
    await_note(product, daemon, "bass", 45)
    wait_for(lambda: "terrasong:lead_1" not in jack.ports(), "the former ports to go")
    daemon.stop()
    periods, calls = map(int, re.search(r"trap: (\d+) periods, (\d+) calls", daemon.output).groups())
    assert periods > 0 and calls == 0, daemon.output


def test_the_ports_come_back_with_a_server_at_another_rate(product, jack):
    start_source(product, jack)
    daemon = jack.daemon(config="[input lead]\nports = daw:out_*\n")
    await_note(product, daemon, "lead", 69)
    jack.process.stop()
    jack.start(rate=44100, period=300)
    wait_for(lambda: "daw:out_1" in jack.ports("-c", "terrasong:lead_1"), "the connection")
    await_note(product, daemon, "lead", 69)


def test_the_status_names_an_input_that_gets_nothing(jack):
    daemon = jack.daemon(config="[input drums]\nports = ardour:Drums/*\n[audio]\nhits_from = drums\n")
    wait_for(lambda: "No port matches ardour:Drums/*, in /input/drums/ports" in warnings(daemon), "the pattern's warning")
    assert "Nothing is connected to the input drums" in warnings(daemon)
    daemon.client.send("/audio/beat_from", "click")
    wait_for(lambda: "There is no input click" in warnings(daemon), "the name's warning")
