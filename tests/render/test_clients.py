"""The example configs, the generated reference, and what the command line does with no daemon."""
import re
import shutil

import numpy as np
import pytest

from support.product import BUILD, SOURCE, unused_port

DEMO = BUILD / "sounds/demo.flac"


@pytest.fixture
def terrasong(product):
    """The command line, aimed at a port of ours that never answers."""
    silent = product.endpoint()
    return lambda *words, **options: product.run(BUILD / "terrasong", "--daemon", f"127.0.0.1:{silent.port}",
                                                 "--timeout", 0.05, *words, **options)


def example(product, name):
    """The config beside the pools, as it is installed."""
    (product.folder / "pools").symlink_to(BUILD / "sounds/pools")
    return shutil.copytree(SOURCE / "config/examples", product.folder / "examples") / f"{name}.conf"


def test_club_follows_the_music_through_its_scenes_in_silence(product):
    made = product.render(config=example(product, "club"), music=DEMO, seconds=30, audio=True,
                          settings={"/scene/beats": 8}, only="/beat/tick,/scene/change,/spawn/new")
    assert len(made.log.at("/beat/tick")) > 30 and made.log.at("/spawn/new")
    assert set(made.log.at("/scene/change").column()) == {"cruise", "canyon", "peak"}
    assert not made.audio.any()


def test_club_counts_its_scenes_from_a_drop(product):
    log = product.render(config=example(product, "club"), seconds=60, script=["10.2 /audio/call_drop"], only="/scene/change",
                         settings={"/clock/source": "fixed", "/clock/bpm": 160}).log
    assert np.allclose(log.times, [0, 10.2, 10.2 + 128 * 60 / 160], atol=0.06)


@pytest.mark.slow
@pytest.mark.parametrize("hour, pools", [(7, {"wind", "surf"}), (23, {"wind", "surf", "crickets"})])
def test_gallery_fills_eight_speakers_by_the_hour(product, hour, pools):
    made = product.render(config=example(product, "gallery"), seconds=10, audio=True, only="/clip/start",
                          settings={"/day/source": "manual", "/day/hour": hour, "/scene/advance": "manual"})
    assert set(made.log.at("/clip/start").column()) - {"rain"} == pools
    assert made.audio.shape[1] == 8 and np.sqrt(np.mean(made.audio ** 2, axis=0)).min() > 1e-3


@pytest.mark.parametrize("shape, hour, pools", [("flight", 12, {"wind"}), ("island", 23, {"wind", "surf", "crickets"})])
def test_the_default_config_keeps_its_pools_to_their_places_and_hours(product, shape, hour, pools):
    log = product.render(config=BUILD / "config/terrasong.conf", seconds=10, only="/clip/start",
                         settings={"/terrain/shape": shape, "/day/source": "manual", "/day/hour": hour}).log
    assert set(log.at("/clip/start").column()) - {"rain"} == pools


@pytest.mark.slow
def test_the_default_night_is_quieter_than_noon(product):
    def level(hour):
        return np.std(product.render(config=BUILD / "config/terrasong.conf", seconds=60, audio=True, only="/daemon",
                                     settings={"/day/source": "manual", "/day/hour": hour}).audio)

    assert 0 < level(1) < 0.7 * level(12)


def test_studio_breaks_a_wave_on_every_fourth_bar(product):
    made = product.render(config=example(product, "studio"), seconds=12, audio=True, only="/clip/start,/beat/tick",
                          settings={"/clock/source": "fixed", "/clock/bpm": 240})
    waves = [clip.time for clip in made.log.at("/clip/start") if clip.args[0] == "surf"]
    assert len(waves) >= 2 and np.allclose(np.diff(waves), 4, atol=1e-3)
    assert made.audio.shape[1] == 2 and made.audio.any()


def test_examples_aim_at_this_machine_only():
    configs = [*SOURCE.glob("config/examples/*.conf"), SOURCE / "clients/touchdesigner/target.conf"]
    assert {host for path in configs for host in re.findall(r"^host = (.*)", path.read_text(), re.M)} == {"127.0.0.1"}


def test_reference_is_up_to_date(product):
    template = (SOURCE / "docs/reference/reference.md.in").read_text()
    fresh = product.run(BUILD / "docs/make_reference", "markdown", input=template).stdout
    assert fresh == (SOURCE / "docs/reference.md").read_text(), "run `make update-docs`"


def test_reference_names_every_row():
    tables = "".join(path.read_text() for path in SOURCE.glob("daemon/schema/table/*.def"))
    addresses = set(re.findall(r'^[A-Z]+\([A-Z_0-9, ]+,\s+"(/[^"]+)"', tables, re.M))
    addresses |= {f"/list/{word}" for word in re.findall(r'^SECTION\(\w+, "(\w+)"', tables, re.M)}
    listed = set(re.findall(r"^\| `(/[^`]+)` \|", (SOURCE / "docs/reference.md").read_text(), re.M))
    assert len(addresses) > 200 and listed == addresses, "run `make update-docs`"


@pytest.mark.skipif(not shutil.which("man"), reason="needs man")
@pytest.mark.parametrize("page, holds", [("terrasongd.8", "--state-dir DIR"), ("terrasong.1", "--note TEXT"),
                                         ("terrasong.conf.5", "speed 0..100 m/s (default 8)"),
                                         ("terrasong-osc.7", "/beat/tick iif count place bpm")])
def test_man_page_is_clean(product, page, holds):
    shown = product.run("man", "--warnings=w", "-l", BUILD / "docs" / page, env={**product.env, "MANWIDTH": "80"})
    assert (shown.returncode, shown.stderr) == (0, "")
    assert holds in shown.stdout and "@" not in shown.stdout


@pytest.mark.parametrize("words, status, says", [
    ("status", 1, "no daemon answers at 127.0.0.1:"), ("get /terrain/speed", 1, "no daemon"),
    ("set /mix/gain_db -6", 1, "no daemon"), ("send /reload", 1, "no daemon"), ("watch", 1, "no daemon"),
    ("monitor", 1, "no daemon"), ("replay /dev/null", 1, "no daemon"),
    ("set /terrain/sped 1", 1, "did you mean /terrain/speed?"), ("get /beat/bmp", 1, "did you mean /beat/bpm?"),
    ("send /pool/rain/paly", 1, "did you mean /pool/rain/play?"), ("watch /pallete", 1, "did you mean /palette?"),
    ("send /glide /day/huor 3 1", 1, "did you mean /day/hour?"), ("list /spwan", 1, "did you mean /spawn?"),
    ("set /terrain/speed 1,5", 1, "has a comma"), ("set /terrain/shape round", 1, "flight or island"),
    ("set /terrain/speed", 1, "0 to 100"), ("set /reload 1", 1, "terrasong send /reload"),
    ("get /beat/tick", 1, "watch --count 1"), ("send /spawn/burst", 1, "too few arguments"),
    ("replay /no/such.log", 1, "/no/such.log: cannot be read"),
    ("", 2, "give a verb"), ("stauts", 2, "did you mean status?"), ("status --jsno", 2, "did you mean --json?"),
    ("get", 2, "terrasong get ADDRESS"), ("get /a --json", 2, "no option --json"), ("watch --count x", 2, "a number"),
    ("--daemon nowhere status", 2, "HOST:PORT"), ("monitor --note", 2, "needs a value: TEXT")])
def test_mistakes_are_explained_with_no_daemon(terrasong, words, status, says):
    done = terrasong(*words.split())
    assert (done.returncode, done.stdout) == (status, "") and says in done.stderr


def test_list_falls_back_on_the_tables(terrasong):
    done = terrasong("list")
    assert done.returncode == 0 and "no daemon" in done.stderr
    assert re.search(r"^/terrain/speed +8 +0\.\.100 m/s +The camera", done.stdout, re.M)
    assert "/pool/NAME/play" in done.stdout and "/terrain/speed" not in terrasong("list", "tempo").stdout


@pytest.mark.parametrize("typed, offered", [
    ("mon", ["monitor"]), ("set /terr", ["/terrain/"]), ("set /terrain/shape ", ["flight", "island"]),
    ("send /clock/d", ["/clock/double", "/clock/downbeat"]), ("status --j", ["--json"]), ("get /beat/b", ["/beat/bpm"]),
    ("set /beat/b", []), ("send /glide /day/h", ["/day/hour"]), ("monitor --note ", [])])
def test_bash_completes_from_the_tables(product, typed, offered):
    line = f"terrasong --timeout 0.01 --daemon 127.0.0.1:{product.endpoint().port} {typed}"
    script = 'source "$1"; COMP_LINE=$3 COMP_POINT=${#3}; _terrasong "$2"; echo "${COMPREPLY[@]}"'
    done = product.run("bash", "-c", script, "bash", SOURCE / "clients/shell/terrasong", BUILD / "terrasong", line)
    assert (done.stdout.split(), done.stderr) == (offered, "")


def replay(product, content, *options):
    receiver = product.endpoint()
    path = product.text_file(content, ".log")
    done = product.run(BUILD / "terrasong", "replay", *options, path, f"127.0.0.1:{receiver.port}")
    return done, [(message.address, *message.args) for message in receiver.collect(0.05)], path


LOG = '# cues\n0 /a i 1\n\n0.01 /b fs 0.5 "two w\\u00f6rds"  # why\n0.02 /c'
SENT = [("/a", 1), ("/b", 0.5, "two wörds"), ("/c",)]


@pytest.mark.parametrize("saved", [LOG, "\ufeff" + LOG.replace("\n", "\r\n"), LOG.replace("\n", "\r"),
                                   LOG.replace("\n", " \n\t") + "\n#" + "x" * 50000])
def test_replay_reads_a_log_however_it_was_saved(product, saved):
    done, got, _ = replay(product, saved)
    assert (done.returncode, done.stderr, got) == (0, "", SENT)


@pytest.mark.parametrize("bad", ["0,5 /x i 1", "0.02 /x f nan", "0.02 x", '0.02 /x s "open', "0.02 /x s " + "y" * 2000,
                                 "0.02 /x s " + "y" * 20000], ids=range(6))
def test_replay_names_a_bad_line_and_plays_the_rest(product, bad):
    done, got, path = replay(product, f"{LOG}\n{bad}\n0.03 /d\n".replace("\n", "\r\n"))
    assert done.returncode == 1 and f"{path}:6: " in done.stderr and got == SENT + [("/d",)]


@pytest.mark.parametrize("content, says", [(LOG.encode("utf-16"), ":1: the file is saved as UTF-16"),
                                           ("words\n" * 1000, "is it a log?"), ("", "nothing to send")], ids=range(3))
def test_replay_refuses_what_is_no_log(product, content, says):
    done, got, _ = replay(product, content)
    assert done.returncode == 1 and says in done.stderr and not got


def test_replay_filters_and_starts_part_way(product):
    assert replay(product, LOG, "--filter", "/a,/c")[1] == [SENT[0], SENT[2]]
    assert replay(product, LOG + "\n1000 /late", "--from", 1000)[1] == [("/late",)]


def test_replay_keeps_time_and_loops(product):
    receiver = product.endpoint()
    log = product.text_file("".join(f"{index / 10} /n i {index}\n" for index in range(10)))
    product.start(BUILD / "terrasong", "replay", "--loop", "--speed", 2, log, f"127.0.0.1:{receiver.port}")
    got = receiver.expect("/n", 20)
    assert got.column() == [*range(10)] * 2
    assert np.median(np.diff(got.times)) == pytest.approx(0.05, rel=0.2)


def test_replay_streams_a_log_that_never_ends(product):
    receiver = product.endpoint()
    player = product.start(BUILD / "terrasong", "replay", "-", f"127.0.0.1:{receiver.port}")
    player.stdin.write(b"0 /first\n")
    player.stdin.flush()
    assert receiver.expect("/first") and player.poll() is None


def test_the_variable_names_the_daemon(product):
    port = unused_port()
    done = product.run(BUILD / "terrasong", "--timeout", 0.05, "status",
                       env={**product.env, "TERRASONG_DAEMON": f"127.0.0.1:{port}"})
    assert f"no daemon answers at 127.0.0.1:{port}" in done.stderr
