"""Saved states: going on exactly, and never losing or half-loading one."""
import random
import shutil
import time

import pytest

from support import music
from support.namespace import in_own_mounts
from support.osc import read_log
from support.product import SOURCE, wait_for

CHOICES = ("/beat/tick", "/spawn/new", "/clip/start", "/bird/song", "/scene/change", "/layer/change", "/terrain/speed")


@pytest.fixture
def show(product):
    folder = product.clip_folder(music.faded(music.tone(300 + 40 * i, 0.2 + 0.05 * i)) for i in range(9))
    return product.text_file(f"""[pool free]\npath = {folder}\nvoices = 2\ngap_max = 1\npitch_spread = 3
[pool bars]\npath = {folder}\ntrigger = bar\npicker = queue\nchance = 0.7
[scene a]\n/terrain/speed = 30\n/layer/manual = 3\n[scene b]\n/terrain/speed = 2\n/layer/manual = 1
[scene c]\n/spawn/count = 3\n[scene d]\n/spawn/count = 1\n/palette/harmony = triadic\n""", ".conf")


LIVELY = {"/clock/source": "fixed", "/clock/bpm": 137, "/layer/source": "manual", "/scene/advance": "beats", "/scene/beats": 8,
          "/palette/renewal": "bars", "/palette/bars": 3, "/day/length": 600, "/day/hour": 5.5, "/spawn/lifetime": 5}


def since(log, start, address, ids_too=True):
    """Without the first 0.1 s, in which a loaded world announces its spheres again."""
    return [(round((m.time - start) * 48000), m.args if ids_too else m.args[:-1]) for m in log.at(address, start + 0.1, start + 20)]


@pytest.mark.parametrize("seed", [3, 4])
def test_on_the_fixed_clock_a_loaded_state_goes_on_as_the_unbroken_run(product, show, seed):
    whole = product.render(seconds=32, config=show, settings=LIVELY, seed=seed, script=["11 /state/save s half"]).log
    resumed = product.render(seconds=23, config=show, seed=99, script=["2 /state/load s half"]).log
    assert whole.at("/done").args == [["/state/save"]] and resumed.at("/done").args == [["/state/load"]]
    for address in CHOICES:
        expected = since(whole, 11, address, address != "/clip/start")
        assert expected and since(resumed, 2, address, address != "/clip/start") == expected, address
    for address in ("/terrain/position", "/terrain/height", "/palette/gradient", "/day/phase", "/spawn/slot/x"):
        assert since(resumed, 2, address)[-1][1] == pytest.approx(since(whole, 11, address)[-1][1], abs=2e-3), address


def test_a_state_is_text_and_holds_no_path_or_start_only_setting(product, show):
    product.render(seconds=1, config=show, settings={"/mix/layout": "quad", "/terrain/speed": 0.1}, script=["0.5 /state/save s Mine"])
    text = (product.folder / "terrasong/mine.state").read_text()
    assert text.startswith("terrasong-state 1\n") and '\nset "/terrain/speed" 0.1\n' in text
    assert "/mix/layout" not in text and "/osc/port" not in text and str(product.folder) not in text
    assert [path.name for path in (product.folder / "terrasong").iterdir()] == ["mine.state"]


def test_a_state_loads_at_another_rate_and_without_its_pools(product, show):
    whole = product.render(seconds=8, config=show, settings=LIVELY, script=["3 /state/save s a"], only="/beat/tick").log
    other = product.render("--rate", 96000, seconds=5, script=["0 /state/load s a"], only="/beat/tick,/fail").log
    assert other.addresses == {"/beat/tick"}
    assert other.at("/beat/tick", 0.1).times == pytest.approx([t - 3 for t in whole.at("/beat/tick", 3.1).times], abs=1e-4)


def test_a_damaged_or_newer_state_is_refused_whole(product):
    product.render(seconds=1, settings={"/terrain/speed": 9}, script=["0.5 /state/save s a"])
    path = product.folder / "terrasong/a.state"
    good = path.read_text()
    edited = good[:good.rindex("end ")] + "end edited\n"

    def load(content):
        path.write_text(content)
        log = product.render(seconds=0.1, script=["0 /state/load s a"], only="/fail,/terrain/speed").log
        return log.at("/terrain/speed").column()[-1], "".join(log.at("/fail").column(1))

    assert load(good) == load("\ufeff" + good.replace("\n", "\r\n")) == (9, "")
    assert load(edited.replace('speed" 9', 'speed" 7')) == (7, "")
    for content, hint in ((good[:len(good) // 2].rsplit("\n", 1)[0], "cut short"), (good[:-4], "checksum"), ("", "not a saved state"),
                          (good.replace("rate 48000", "rate 48001"), "checksum"), (good.replace("state 1", "state 2", 1), "newer release"),
                          (good + good, "text follows"), (edited.replace('"/osc/rate"', '"/osc/port"'), "not a live parameter"),
                          (edited.replace('"audio"', '"sundial"'), "sundial"), (good.replace("\n", "\0", 3), "NUL")):
        speed, reason = load(content)
        assert speed == 8 and hint in reason and "a.state:" in reason


def test_a_state_of_format_1_opens_whole(product, show):
    """The two files in tests/data stay as they are for good."""
    (product.folder / "terrasong").mkdir()
    shutil.copy(SOURCE / "tests/data/format1.state", product.folder / "terrasong")
    log = product.render(seconds=11, config=show, seed=99, script=["0 /state/load s format1"]).log
    expected = read_log((SOURCE / "tests/data/format1.log").read_text())
    assert not log.at("/fail") and len(expected.addresses) >= 5
    for address in expected.addresses:
        assert log.at(address, 0.1, 10).times == pytest.approx(expected.at(address).times, abs=0.006), address
        for ours, kept in zip(log.at(address, 0.1, 10).args, expected.at(address).args):
            compared = slice(6 if address == "/clip/start" else len(kept))
            assert ours[compared] == pytest.approx(kept[compared], rel=1e-3, abs=1e-2), address


def test_a_state_of_format_1_switches_off_what_is_newer(product, show):
    (product.folder / "terrasong").mkdir()
    shutil.copy(SOURCE / "tests/data/format1.state", product.folder / "terrasong")
    newer = {"/clock/phrase_sync": 1, "/palette/build_glow": 1}
    plain, keen = (product.render(seconds=8, config=show, settings=settings, script=["0 /state/load s format1", "3.3 /audio/call_drop"]).log
                   for settings in ({}, newer))
    for address in newer:
        assert keen.at(address).column() == [1, 0]
    for address in (*CHOICES, "/palette/horizon"):
        assert keen.at(address, 0.1) == plain.at(address, 0.1), address


def test_what_a_state_leaves_out_does_nothing_and_a_pool_that_it_lacks_keeps_its_config(product, show):
    product.render(seconds=1, config=show, script=["0.5 /state/save s a"])
    path = product.folder / "terrasong/a.state"
    given = {"/palette/renewal": "drop", "/palette/fixed_sky": "#123456", "/pool/free/gain_db": -7, "/pool/bars/gain_db": -7}
    kept = [line for line in path.read_text().splitlines()[:-1] if not any(f'"{address}' in line for address in (*given, "/pool/bars/"))]
    path.write_text("\n".join([*kept, "end edited\n"]))
    product.render(seconds=1, config=show, settings=given, script=["0 /state/load s a", "0.5 /state/save s a"])
    for line in ('"/palette/renewal" "manual"', '"/palette/fixed_sky" ""', '"/pool/free/gain_db" 0', '"/pool/bars/gain_db" -7'):
        assert f"\nset {line}\n" in path.read_text()


def test_a_kill_at_any_moment_leaves_the_last_state_whole(product):
    script = product.text_file("".join(f"{i / 100} /state/save s a\n" for i in range(20000)))
    chance = random.Random(1)
    for _ in range(8):
        saver = product.start(*product.daemon_words(), "--render", "--duration", 200, "--script", script)
        wait_for((product.folder / "terrasong/a.state").exists, "the first save")
        time.sleep(chance.uniform(0.1, 0.2))
        saver.kill()
        saver.wait()
        assert product.render(seconds=0.1, script=["0 /state/load s a"], only="/done,/fail").log.addresses == {"/done"}


def test_a_full_disk_leaves_the_last_state_whole(product):
    disk = product.new_path()
    disk.mkdir()
    script = product.text_file("0 /state/save s a\n0.1 /spawn/burst i 2000\n3 /terrain/speed f 1\n3 /state/save s a\n3.1 /state/load s a\n")
    done = product.run(*in_own_mounts(f"mount -t tmpfs -o size=64k tmpfs {disk}"), *product.daemon_words(), "--render", "--duration", 4,
                       "--script", script, "--state-dir", disk, "--log", "-", "--filter", "/done,/fail,/terrain/speed")
    log = read_log(done.stdout)
    assert "No space left" in log.at("/fail").args[0][1]
    assert log.at("/done").column() == ["/state/save", "/state/load"] and log.at("/terrain/speed").column() == [8, 1, 8]
