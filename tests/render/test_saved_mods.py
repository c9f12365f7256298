"""Mods that are added while the daemon runs, and what the config gave a parameter."""
import pytest

ADD = "1 /mod/add sssf Lean square /camera/roll 5"


def roll(log, start, end=99):
    return {abs(value) for value in log.at("/camera/view", start, end).column()}


def test_an_added_mod_acts_outlasts_a_restart_and_can_be_replaced_and_removed(product):
    log = product.render(seconds=2, script=[ADD], only="/camera/view,/fail").log
    assert roll(log, 0, 0.9) == {0} and roll(log, 1.2) == {5} and not log.at("/fail")
    script = ["1 /mod/add sssf lean square /camera/roll 7", "2 /mod/remove s lean"]
    log = product.render(seconds=3, script=script, only="/camera/view").log
    assert (roll(log, 0.2, 0.9), roll(log, 1.2, 1.9), roll(log, 2.2)) == ({5}, {7}, {0})
    assert roll(product.render(seconds=1, only="/camera/view").log, 0) == {0}


def test_adding_a_mod_leaves_what_was_set_live(product):
    script = ["0.5 /mod/own/depth f 3", "0.5 /terrain/speed f 33", ADD, "1.5 /mod/list"]
    log = product.render(seconds=2, script=script, config="[mod own]\nfrom = saw\nto = /camera/pitch\n").log
    assert log.at("/mod/own/depth").column()[-1] == 3 and log.at("/terrain/speed").column()[-1] == 33
    assert sorted(log.at("/mod/entry").args) == [["lean", "square", "/camera/roll", 1], ["own", "saw", "/camera/pitch", 0]]


@pytest.mark.parametrize("line, reason", [
    ("/mod/add sss own sine /camera/roll", "choose another name"),
    ("/mod/add sss a sinus /camera/roll", "sine"),
    ("/mod/add sss a sine /seed/world", "no mod can drive it"),
    ("/mod/add sss a /mod/own/output /mod/own/depth", "loop"),
    ("/mod/remove s own", "no saved mod")])
def test_a_refused_mod_saves_nothing(product, line, reason):
    log = product.render(seconds=1, script=[f"0.5 {line}"], config="[mod own]\nfrom = saw\nto = /camera/pitch\n").log
    assert reason in log.at("/fail").args[0][1] and not list(product.folder.rglob("*.mod"))


@pytest.mark.parametrize("text, reason", [
    ("terrasong-mod = 1\nfrom = sine\nto = /pool/gone/gain_db\n", "gone"),
    ("terrasong-mod = 1\nfrom = sine\ndeph = 2\n", "bad.mod:3"),
    ("terrasong-mod = 2\n", "newer release"),
    ("", "not a saved mod")])
def test_a_saved_mod_that_does_not_fit_costs_only_itself(product, text, reason):
    (product.folder / "terrasong").mkdir()
    (product.folder / "terrasong/bad.mod").write_text(text)
    (product.folder / "terrasong/good.mod").write_bytes(b"\xef\xbb\xbfterrasong-mod = 1\r\nfrom = square\r\nto = /camera/roll\r\ndepth = 4\r\n")
    made = product.render(seconds=1, only="/camera/view")
    assert roll(made.log, 0.2) == {4} and '"bad" is left out' in made.stderr and reason in made.stderr


def test_the_configs_value_is_told_whatever_was_set_since(product):
    asked = {"/terrain/speed": "12.5", "/clock/source": "audio", "/mix/mute": "off"}
    script = ["0.1 /terrain/speed f 40", *(f"0.5 /config/get s {address}" for address in asked)]
    assert dict(product.render(seconds=1, script=script, config="[terrain]\nspeed = 12.5\n").log.at("/config/value").args) == asked
