"""Controllers on the wire: oscsend, JACK MIDI ports, colours and time tags."""
import time

from support.controller_recipes import recipe
from support.namespace import make_lan
from support.osc import pack, pack_bundle, pack_text
from support.product import BUILD, wait_for

SPEED = "/terrain/speed"


def await_value(daemon, address, value):
    wait_for(lambda: daemon.client.get(address) == value, f"{address} to be {value}")


def test_the_touchosc_recipe_and_a_reload(product):
    config = product.text_file(recipe("TouchOSC"), ".conf")
    daemon = product.daemon(config=config)
    product.run(*recipe("TouchOSC", "sh").replace("localhost 7770", f"127.0.0.1 {daemon.port}").split())
    await_value(daemon, SPEED, 25)
    config.write_text(recipe("TouchOSC").replace("0 50", "0 80"))
    daemon.client.ask("/done", "/reload")
    config.write_text(recipe("TouchOSC").replace("0 50", "0 800"))
    assert "out of range" in daemon.client.ask("/fail", "/reload")[1]
    daemon.client.send("/1/fader1", 0.5)
    await_value(daemon, SPEED, 40)


def test_a_midi_port_is_connected_when_it_appears_and_its_notes_act(product, jack):
    config = recipe("A MIDI controller").replace("physical", "pads*").replace("channel 10", "channel 1")
    daemon = jack.daemon(config=config, settings={"/spawn/trigger": "manual"})
    daemon.client.subscribe("/spawn/new", "/bind/learned")
    product.start("jack_midiseq", "pads", 12000, 0, 36, 3000)
    daemon.client.expect("/spawn/new", count=10)
    assert list(daemon.client.ask("/bind/learned", "/bind/learn", SPEED)) == ["note 36 channel 1", SPEED]
    await_value(daemon, SPEED, 0)


def test_a_control_is_learned_from_the_command_line_and_outlives_the_daemon(product):
    daemon = product.daemon()

    def send(*words):
        return product.run(BUILD / "terrasong", "--daemon", f"127.0.0.1:{daemon.port}", "send", *words)

    assert "did you mean /terrain/speed" in send("/bind/learn", "/terrain/sped").stderr
    assert send("/bind/learn", SPEED).returncode == 0
    product.run("oscsend", "127.0.0.1", daemon.port, "/2/rotary1", "f", 0.1)
    wait_for(lambda: '"/2/rotary1" "/terrain/speed"' in send("/bind/list").stdout, "the learned binding")
    daemon.stop()
    daemon = product.daemon()
    product.run("oscsend", "127.0.0.1", daemon.port, "/2/rotary1", "f", 0.75)
    await_value(daemon, SPEED, 75)


def test_a_fast_fader_keeps_what_it_has_picked_up(product):
    daemon = product.daemon(config=f"[bind a]\nfrom = /f\nto = {SPEED}\npickup = on\n[terrain]\nspeed = 0\n")
    daemon.client.send_packet(pack_bundle(*(pack("/f", step / 16) for step in range(13))))
    await_value(daemon, SPEED, 75)


def test_a_host_that_may_only_view_neither_fires_nor_teaches(product):
    make_lan("binds", "10.14.4", hosts=(1,))
    daemon = product.daemon("--bind", "0.0.0.0", config=recipe("TouchOSC") + "[osc]\nallow_view = 10.14.4.1\n[terrain]\nspeed = 3\n")
    viewer = product.endpoint(daemon, "10.14.4.1")
    daemon.client.send("/bind/learn", SPEED)
    for message in (("/1/fader1", 1.0), ("/midi/cc", 1, 1), ("/bind/learn", SPEED)):
        assert "may only view" in viewer.ask("/fail", *message)[1]
    viewer.ask("/fail", "/other", 1.0)
    viewer.send("/bind/list")
    assert not viewer.collect(20, "/done").at("/bind/entry") and daemon.client.get(SPEED) == 3


def test_colours_of_the_type_r(product):
    daemon = product.daemon()
    head = pack_text("/palette/colours") + pack_text(",rr")
    daemon.client.send_packet(head + bytes([255, 128, 0, 255, 0, 1, 2, 3]))
    await_value(daemon, "/palette/colours", "#ff8000 #000102")
    daemon.client.send_packet(head + bytes(4))
    daemon.client.expect("/fail")


def test_time_tags_are_obeyed_on_request(product):
    def send_dated(ahead_s, speed):
        daemon.client.send_packet(pack_bundle(pack(SPEED, speed), tag=int((time.time() + ahead_s + 2208988800) % 2**32 * 2**32)))

    daemon = product.daemon()
    send_dated(50, 1.0)
    await_value(daemon, SPEED, 1)
    daemon.client.send("/osc/time_tags", 1)
    await_value(daemon, "/osc/time_tags", 1)
    send_dated(3600, 9.0)
    daemon.client.expect("/fail")
    daemon.client.ask(SPEED, "/subscribe", daemon.client.port, SPEED)
    start = time.time()
    for ahead_s, speed in ((-5, 2.0), (55, 5.0), (2, 4.0), (1, 3.0)):
        send_dated(ahead_s, speed)
    assert daemon.client.collect(20, SPEED, 3).at(SPEED).column() == [2, 3, 4] and time.time() - start > 1.99


def test_a_reload_takes_a_mod_away_and_brings_another(product, jack):
    config = "[control c]\nvalue = 1\n[mod {}]\nfrom = /control/c/value\nto = {}\ndepth = {}\n"
    path = product.text_file(config.format("m", "/camera/roll", 5), ".conf")
    client = jack.daemon(config=path).client
    client.subscribe("/camera/view")
    assert client.expect("/camera/view", 3).args[-1][:2] == [5, 0]
    path.write_text(config.format("n", "/camera/pitch", 7))
    client.send("/reload")
    wait_for(lambda: client.expect("/camera/view", 3).args[-1][:2] == [0, 7], "the new wiring")
