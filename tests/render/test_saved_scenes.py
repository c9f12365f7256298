"""Saved scenes, the lists of what is saved, and a state without its rig."""
import numpy as np
import pytest

RIG = {"/mix/gain_db": -5, "/clock/bpm": 90, "/target/wall/offset_ms": -60, "/audio/gate_db": -40}
TARGET = "[target wall]\nport = 7000\n"


def sets(at, values):
    return [f"{at} {address} f {value}" for address, value in values.items()]


def last(log, addresses):
    return {address: log.at(address).column()[-1] for address in addresses}


def saved(product, name, text):
    (product.folder / "terrasong").mkdir(exist_ok=True)
    (product.folder / "terrasong" / f"{name}.scene").write_text(text)


def test_a_look_outlasts_a_restart_and_leaves_the_rig(product):
    look = {"/terrain/speed": 33, "/biome/dunes/weight": 3}
    config = TARGET + "[biome dunes]\n"
    product.render(seconds=3, config=config + "[biome gone]\n", settings={"/day/length": 24},
                   script=sets(1, {**look, **RIG}) + ['1 /palette/colours s "#204060 #fff"', "2 /scene/save s Mine"])
    rig = {address: value + 1 for address, value in RIG.items()}
    log = product.render(seconds=2, config=config, script=sets(0, rig) + ["0.5 /scene/load sf mine 1"]).log
    assert last(log, [*look, *rig, "/palette/colours"]) == {**look, **rig, "/palette/colours": "#204060 #fff"}
    assert log.at("/day/hour").column()[-1] == pytest.approx(10, abs=0.01)
    assert len(log.at("/biome/dunes/weight", 0.1)) == 1


def test_a_saved_scene_covers_the_configs_until_it_is_deleted(product):
    script = ["1 /terrain/speed f 33", "1 /scene/save s a", "1 /scene/save s b", "1 /terrain/speed f 5", "1 /scene/load sf b 0",
              "2 /terrain/speed f 6", "2 /scene/load sf a 0", "3 /scene/delete s a", "3 /scene/load sf a 0", "3 /scene/delete s b",
              "4 /scene/load s b"]
    log = product.render(seconds=5, config="[scene a]\n/terrain/speed = 1\n", script=script, only="/terrain/speed,/fail").log
    assert log.at("/terrain/speed", 0.5).column() == [33, 5, 33, 6, 33, 1] and log.at("/fail").times == [4]


@pytest.mark.parametrize("kind", ["scene", "state"])
def test_what_is_saved_can_be_listed_and_deleted(product, kind):
    script = [f"0 /{kind}/list", f"0 /{kind}/save s b", f"0 /{kind}/save s a", f"1 /{kind}/list", f"2 /{kind}/delete s a",
              f"2 /{kind}/delete s a", f"2 /{kind}/list"]
    log = product.render(seconds=3, script=script, only=f"/{kind}/saved,/fail,/done").log
    assert log.at(f"/{kind}/saved").column() == ["a", "b", "b"] and len(log.at("/done")) == 6
    assert [f"no saved {kind}" in reason for _, reason in log.at("/fail").args] == [True]


def test_a_scene_that_the_config_needs_or_has_no_room_for_is_refused(product):
    saved(product, "mine", "terrasong-scene = 1\n")
    config = "[scene]\nfirst = mine\n" + "".join(f"[scene s{i}]\n" for i in range(63))
    log = product.render(seconds=1, config=config, script=["0 /scene/delete s mine", "0 /scene/save s more"], only="/fail").log
    assert "order or first" in log.args[0][1] and "at most 64" in log.args[1][1]
    assert [path.name for path in (product.folder / "terrasong").iterdir()] == ["mine.scene"]


@pytest.mark.parametrize("text, warning", [
    ("", "bad.scene:1: this is not a saved scene"), ("terrasong-scene = 2\n", "from a newer release"),
    ("terrasong-scene = 1\n\n/terrain/sped = 1\n", "bad.scene:3: there is no address /terrain/sped; did you mean /terrain/speed?"),
    ("terrasong-scene = 1\n/terrain/speed = 1e6\n", "bad.scene:2: /terrain/speed:")])
def test_a_faulty_scene_is_left_out_and_kept(product, text, warning):
    saved(product, "bad", text)
    saved(product, "good", "\ufeffterrasong-scene = 1\r\n# by hand\r\n/Terrain/Speed: 7 m/s\r\n")
    done = product.render(seconds=1, script=["0 /list", "0 /scene/load sf good 0"], only="/list,/terrain/speed")
    assert warning in done.stderr and done.log.at("/list/scene").column() == ["good"]
    assert last(done.log, ["/terrain/speed"]) == {"/terrain/speed": 7} and (product.folder / "terrasong/bad.scene").exists()


@pytest.mark.parametrize("keep_rig", [0, 1])
def test_a_state_can_be_loaded_without_its_rig(product, keep_rig):
    before = {address: value + 1 for address, value in RIG.items()}
    script = sets(0, before) + ["0 /glide sff /mix/clips_db -20 3", "0.3 /state/save s a", "1 /mix/clips_db f -1", "1 /terrain/speed f 33",
                                *sets(1, RIG), f"3.1 /state/load si a {keep_rig}"]
    log = product.render(seconds=7, config=TARGET, script=script, settings={"/clock/source": "fixed", "/terrain/speed": 4}).log
    rig = {**RIG, "/mix/clips_db": -1} if keep_rig else {**before, "/mix/clips_db": -20}
    assert last(log, [*rig, "/terrain/speed"]) == {**rig, "/terrain/speed": 4}
    assert np.allclose(np.diff(log.at("/beat/tick", 1.5).times), 60 / 90, atol=0.001) == bool(keep_rig)


def test_a_look_holds_the_settings_of_mods_and_controls_and_not_what_they_add(product):
    config = "[control wind]\n[mod gust]\nfrom = /control/wind/value\nto = /terrain/speed\ndepth = 10\n"
    look = {"/control/wind/value": 0.5, "/mod/gust/depth": 20, "/terrain/speed": 3}
    product.render(seconds=2, config=config, script=sets(0, look) + ["1 /scene/save s mine"])
    log = product.render(seconds=2, config=config, script=["0 /scene/load sf mine 1"], only=",".join(look)).log
    assert last(log, look) == look
