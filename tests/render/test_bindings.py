"""Bindings, learning, and the forms in which controllers send things."""
import pytest

from support import music
from support.controller_recipes import recipe

QUIET = {"/spawn/trigger": "manual", "/clock/source": "fixed", "/clock/bpm": 120}
SPEED = "/terrain/speed"


def play(product, config, *script, seconds=None, only=SPEED):
    seconds = seconds or float(script[-1].split()[0]) + 1
    return product.render(config=config, settings=QUIET, script=list(script), seconds=seconds, only=only + ",/fail")


def changes(render, address=SPEED):
    return render.log.at(address, 0.1).column()


def bind(source, **keys):
    return f"[bind a]\nfrom = {source}\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


def test_faders_pads_and_buttons(product):
    done = play(product, recipe("TouchOSC"), "1 /1/fader1 f 0.5", "1.5 /1/Fader1/ s 7", "2 /1/xy ff 0.25 1", "2.5 /1/fader1",
                "3 /1/push1 f 1", "3.2 /1/push1 f 0", "4 /1/push1", "5 /1/push1 s 0", only=SPEED + ",/camera,/spawn/new")
    assert (changes(done), changes(done, "/camera/x"), changes(done, "/camera/z")) == ([25, 50], [-0.5], [1])
    assert len(done.log.at("/spawn/new")) == 10
    assert done.log.at("/fail").column() == ["/1/fader1"]


@pytest.mark.parametrize("config, line, address, value", [
    (bind("/f", to=SPEED, range="40, 0"), "/f f 0.25", SPEED, 30),
    (bind("/f", to=SPEED, from_range="0 200"), "/f i 50", SPEED, 25),
    (bind("/pad 3", to=SPEED), "/pad if 3 0.5", SPEED, 50),
    (bind("/f", to="/terrain/shape"), "/f s island", "/terrain/shape", "island"),
    (bind("/f", to="/palette/fixed_sky"), "/f fff 1 0 1", "/palette/fixed_sky", "#ff00ff"),
    (bind("/f", do="/palette/colours #f00 #0f0 # two"), "/f", "/palette/colours", "#f00 #0f0"),
    (bind("/f", do=SPEED + " f 9"), "/f T", SPEED, 9),
    (bind("/f", do="/terrain/sp* 9"), "/f T", SPEED, 9),
    (bind("cc 21", to="/camera/x " + SPEED, range="0 1 0 20"), "/midi/cc iii 21 127 16", SPEED, 20),
    (bind("note 1", to="/scene/on_bar"), "/midi/note ii 1 5", "/scene/on_bar", 1),
    (bind("bend channel 2", to=SPEED), "/midi/bend ii 16383 2", SPEED, 100),
    (bind("program 0", do=SPEED + " 9"), "/midi/program i 0", SPEED, 9),
    ("", SPEED + "/ f 9", SPEED, 9),
    ("", "/palette/fixed_sky fff 1 0.502 0", "/palette/fixed_sky", "#ff8000"),
    ("", "/palette/fixed_sky ffff 255 128 0 255", "/palette/fixed_sky", "#ff8000"),
    ("", '/palette/colours ss "#ff0000" "#00ff00"', "/palette/colours", "#ff0000 #00ff00"),
    ("", "/palette/colours ffffff 1 0 0 0 1 0", "/palette/colours", "#ff0000 #00ff00"),
])
def test_a_message_sets(product, config, line, address, value):
    assert changes(play(product, config, "1 " + line, only=address), address) == [value]


def test_alpha_is_ignored_and_a_button_may_send_text(product):
    skies = [play(product, "", f'1 /palette/fixed_sky s "{text}"', seconds=9, only="/palette/sky").text
             for text in ("#ff8000", "#FF800040", "#800040")]
    assert skies[0] == skies[1] != skies[2]
    assert play(product, "", "1 /audio/call_drop s 0", "2 /audio/call_drop s 1", only="/audio/drop").log.at("/audio/drop", 2).times \
        == play(product, "", "2 /audio/call_drop", only="/audio/drop").log.times != []


def test_other_controls_channels_and_disabled_bindings_do_nothing(product):
    done = play(product, bind("cc 21 channel 2", to=SPEED), "1 /midi/cc iii 21 9 1", "1 /midi/cc iii 22 9 2", "1 /midi/note iii 21 9 2",
                "2 /midi/cc iii 21 127 2", "3 /bind/a/enabled i 0", "3 /midi/cc iii 21 9 2")
    assert changes(done) == [100]


def test_the_drop_changes_the_look_alike_at_every_period(product):
    one, other = (product.render("--period", period, config=recipe("The drop changes the look") + "[scene calm]\n/day/tint = 0\n",
                                 settings=QUIET, script=["1 /scene/load s calm", "2 /audio/call_drop"], seconds=6) for period in (64, 1000))
    assert one.text == other.text
    assert one.log.at("/scene/change").column() == ["calm", "peak"] and changes(one)[-1] == 40
    assert len(one.log.at("/spawn/new")) == len(one.log.at("/spawn/new", 2)) == 20


def test_a_sound_that_an_event_starts_falls_on_it(product):
    config = f"[pool p]\npath = {product.clip_folder([music.tone(400, 0.2)])}\ntrigger = manual\n" + bind("/beat/tick", do="/pool/p/play")
    log = play(product, config + "[bind b]\nfrom = /clip/end\ndo = /spawn/burst 1\n", seconds=120.1, only="/beat/tick,/clip,/spawn/new").log
    assert len(log.at("/clip/start")) >= 239
    assert log.at("/clip/start").times == pytest.approx(log.at("/beat/tick").times, abs=0.011)
    assert log.at("/spawn/new").times == pytest.approx(log.at("/clip/end").times, abs=0.011)


@pytest.mark.parametrize("event, action, line", [("/spawn/new", "/spawn/burst 3", "/spawn/burst i 1"),
                                                 ("/scene/change", "/scene/load s", "/scene/load s s"),
                                                 ("/audio/drop", "/audio/call_drop", "/audio/call_drop")])
def test_a_binding_that_fires_itself_comes_to_rest(product, event, action, line):
    done = play(product, "[scene s]\n/day/tint = 0\n" + bind(event, do=action), "1 " + line, seconds=20, only=event)
    assert 1 < len(done.log.at(event)) < 80 and not done.log.at(event, 2)


def test_a_fader_picks_the_value_up_and_loses_it_again(product):
    lines = [f"{SPEED} f 50", "/f f 0.1", "/f f 0.4", "/f f 0.6", "/f f 0.1", f"{SPEED} f 30", "/f f 0.2", "/f f 0.35", "/f f 0.9"]
    done = play(product, bind("/f", to=SPEED, pickup="on"), *(f"{1 + at / 50} {line}" for at, line in enumerate(lines)))
    assert changes(done) == pytest.approx([50, 60, 10, 30, 35, 90])


def test_what_is_learned_is_kept_listed_and_forgotten(product):
    first = play(product, "", f"1 /bind/learn s {SPEED}", "2 /page", "2 /fader f 0.1", "3 /fader f 0.2",
                 f'4 /bind/learn s "{SPEED} 7"', "5 /midi/note ii 35 0", "5 /midi/note iii 36 90 10", only=SPEED + ",/bind/learned")
    entries = [["/fader", SPEED], ["note 36 channel 10", SPEED + " 7"]]
    assert changes(first) == [20] and [list(args) for args in first.log.at("/bind/learned").args] == entries
    second = play(product, "", "1 /fader f 0.3", "2 /midi/note iii 36 1 10", "3 /bind/list", '4 /bind/forget s "note 36"',
                  "5 /bind/forget s /nothing", only=SPEED + ",/bind/entry")
    assert changes(second) == pytest.approx([30, 7]) and second.log.at("/fail").column() == ["/bind/forget"]
    assert [list(args[:2]) for args in second.log.at("/bind/entry").args] == entries
    assert changes(play(product, "", "1 /midi/note iii 36 1 10", "2 /fader f 1", "3 /bind/forget s all", "4 /fader f 0")) == [100]
    assert next(product.folder.rglob("learned.bindings")).read_text() == "terrasong-bindings 1\n"


def test_learning_gives_up_after_a_minute(product):
    assert not changes(play(product, "", f"1 /bind/learn s {SPEED}", "62 /midi/cc ii 1 1", "63 /midi/cc ii 1 127"))


@pytest.mark.parametrize("text, line", [("terrasong-bindings 2\n", 1), ('terrasong-bindings 1\n"cc 900" "/terrain/speed"\n', 2)])
def test_a_file_that_cannot_be_read_is_left_alone(product, text, line):
    play(product, "", "1 /bind/forget s all")
    path = next(product.folder.rglob("learned.bindings"))
    path.write_text(text)
    done = play(product, "", f"1 /bind/learn s {SPEED}", "2 /midi/cc ii 1 1")
    assert f"learned.bindings:{line}" in done.log.at("/fail").column(1)[0] and path.read_text() == text


@pytest.mark.parametrize("config, line, words", [
    (bind("/f", to="/terrain/sped"), 3, "did you mean /terrain/speed"),
    (bind("/f", to="/mix/layout"), 3, "cannot change"),
    (bind("/f", to="/scene/next"), 3, "do = /scene/next"),
    (bind("/f", do="/scene/nxt"), 3, "did you mean /scene/next"),
    (bind("/f", do="/spawn/burst"), 3, "too few"),
    (bind("/f", do="/midi/cc 1 1"), 3, "another binding"),
    (bind("/f", to=SPEED, range="0 500"), 4, "out of range"),
    (bind("/f", to=SPEED, range="1"), 4, "two values"),
    (bind("/f", to=SPEED, from_range="1 1"), 4, "different"),
    (bind("/f"), 1, "does nothing"),
    ("[bind a]\nto = /terrain/speed\n", 1, "missing"),
    (bind("/audio/dorp", to=SPEED), 2, "did you mean /audio/drop"),
    (bind("/audio/level", to=SPEED), 2, "[mod]"),
    (bind(SPEED, to=SPEED), 2, "daemon's own"),
    (bind("cc 128", to=SPEED), 2, "0 to 127"),
    (bind("cc 1 channel 0", to=SPEED), 2, "1 to 16"),
    (bind("progam 1", to=SPEED), 2, "did you mean program"),
])
def test_a_wrong_binding_is_refused_with_its_line(product, config, line, words):
    done = product.run(*product.daemon_words(config), "--check")
    assert done.returncode == 1 and f".conf:{line}:" in done.stderr and words in done.stderr, done.stderr


def test_a_script_may_use_only_what_is_bound(product):
    done = product.run(*product.daemon_words(bind("/f1", to=SPEED)), "--check", "--script", product.text_file("1 /f1 f 1\n2 /f f 1\n"))
    assert done.returncode == 1 and ":2: there is no address /f" in done.stderr
