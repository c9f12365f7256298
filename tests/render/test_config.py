"""The config and the options: as people type them, and what is said of their mistakes."""
import configparser

import pytest

from support import music
from support.product import BUILD


@pytest.fixture
def folder(product):
    return product.clip_folder([music.tone(440, 0.05)]).rename(product.folder / ("Vögel’s\u00a0−3 im Wald; C#m " + "ä" * 100))


def check(product, config=None, *options):
    return product.run(*product.daemon_words(config), "--check", *options)


def settings_of(done):
    assert done.returncode == 0, done.stderr
    parser = configparser.ConfigParser(interpolation=None, comment_prefixes="#")
    parser.read_string(done.stdout)
    return parser


CLEAN = """[terrain]
speed = 2.5
[clock]
source = fixed
[palette]
colours = #102030 #ffaa00
[mix]
mute = on
gain_db = -6
[pool birds]
path = {path}
[target screen]
port = 9000
map = /beat/bpm /tempo 20 500 0 1, /audio/level /level
[scene calm]
/terrain/speed = 1
/pool/birds/gain_db = -12
"""

SPELLINGS = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "indented": lambda text: "    " + text.replace("\n", "\n\t  "),
    "no-break spaces": lambda text: text.replace(" = ", "\u00a0=\u00a0"),
    "no-break spaces within": lambda text: text.replace("[pool ", "[pool\u00a0").replace("2.5", "2.5\u202fm/s")
    .replace("fixed", "“fixed”\u00a0# a note"),
    "tight": lambda text: text.replace(" = ", "="),
    "colons": lambda text: text.replace(" = ", ": "),
    "comments": lambda text: text.replace("\n", "   # a note ; more\n"),
    "semicolons": lambda text: "; top\n" + text.replace("\n", " ; it's a note\n"),
    "a comment with no space": lambda text: text.replace("2.5", "2.5#fast"),
    "a long comment": lambda text: "# " + "speed = 9 " * 2000 + "\n" + text,
    "capitals": lambda text: text.replace("[terrain]\nspeed", "[TERRAIN]\nSpeed").replace("fixed", "Fixed")
    .replace("[pool birds]", "[Pool Birds]").replace("/pool/birds", "/Pool/BIRDS"),
    "spaces in brackets": lambda text: text.replace("[pool birds]", '[ pool   "birds" ]'),
    "quotes": lambda text: text.replace("{path}", '"{path}" # here').replace("2.5", "'2.5'").replace("fixed", "“fixed”"),
    "yes": lambda text: text.replace("= on", "= YES"),
    "true": lambda text: text.replace("= on", "= true"),
    "one": lambda text: text.replace("= on", "= 1").replace("fixed", "2"),
    "units": lambda text: text.replace("2.5", "2.5 m/s").replace("-6", "−6dB"),
    "exponents": lambda text: text.replace("2.5", "+25e-1").replace("9000", "9000.0"),
    "a relative path": lambda text: text.replace("{path}", "./{name}"),
    "a home path": lambda text: text.replace("{path}", "~/{name}"),
    "a section twice": lambda text: text.replace("gain_db = -6\n", "") + "[mix]\ngain_db = -6\nmute = yes\n",
    "a rule a line": lambda text: text.replace(", /audio", "\nmap = /audio"),
    "dotted scene keys": lambda text: text.replace("/terrain/speed", "terrain.speed"),
    "the scene first": lambda text: text[text.index("[scene"):] + text[:text.index("[scene")],
}


def test_every_spelling_gives_the_clean_result(product, folder):
    product.env["HOME"] = str(product.folder)
    clean = check(product, CLEAN.format(path=folder))
    read = settings_of(clean)
    assert (read["terrain"]["speed"], read["clock"]["source"], read["mix"]["mute"]) == ("2.5", "fixed", "on")
    assert read["pool birds"]["path"] == f'"{folder}"'
    assert read["palette"]["colours"] == '"#102030 #ffaa00"'
    assert read["scene calm"]["/pool/birds/gain_db"] == "-12"
    for name, respell in SPELLINGS.items():
        done = check(product, respell(CLEAN).format(path=folder, name=folder.name))
        assert (done.stdout, done.stderr) == (clean.stdout, ""), name


def test_the_output_of_check_reads_back_the_same(product, folder):
    first = check(product, CLEAN.format(path=folder) + "[biome moor]\n", "--target", "[::1]:9001")
    assert settings_of(first)["target option-1"]["host"] == '"::1"'
    assert check(product, first.stdout).stdout == first.stdout


@pytest.mark.parametrize("text, line, hints", [
    ("[terrain]\nsped = 2", 2, ["sped", "did you mean speed"]),
    ("[terrain]\nvolume = 2", 2, ["volume", "speed, size"]),
    ("\n\n[terain]", 3, ["terain", "did you mean terrain"]),
    ("[pool]", 1, ["needs a name"]),
    ("[pool 3rd]", 1, ["3rd", "a letter"]),
    ("[pool " + "x" * 60 + "]", 1, ["32 letters"]),
    ("[terrain\nspeed = 2", 1, ["not a section"]),
    ("speed = 2", 1, ["section must come first"]),
    ("[terrain]\nspeed 2", 2, ["speed 2", "KEY = VALUE"]),
    ("[terrain]\nspeed =", 2, ["empty", "0 to 100"]),
    ("[terrain]\nspeed = fast", 2, ["fast", "0 to 100 m/s"]),
    ("[terrain]\nspeed = nan", 2, ["nan", "0 to 100"]),
    ("[terrain]\nspeed = 0x10", 2, ["0x10"]),
    ("[terrain]\nspeed = 2 km/h", 2, ["km/h", "m/s"]),
    ("[terrain]\nspeed = 2,5", 2, ["2,5", "comma"]),
    ("[terrain]\nspeed = 101", 2, ["101", "out of range", "0 to 100"]),
    ("[spawn]\ncount = 1.5", 2, ["1.5", "whole number"]),
    ("[terrain]\nspeed = 2\n\nspeed = 3", 4, ["twice", "line 2"]),
    ('[terrain]\nspeed = "2', 2, ["not closed"]),
    ("[clock]\nsource = smpte", 2, ["smpte", "audio, transport, fixed, link, midi or osc"]),
    ("[mix]\nmute = maybe", 2, ["maybe", "on or off"]),
    ("[palette]\ncolours = #ff88z0", 2, ["#ff88z0", "#rrggbb"]),
    ("[pool rain]\npath = nowhere", 2, ["nowhere"]),
    ("# first\n[pool rain]\nvoices = 2", 2, ["path"]),
    ("[target a]\nhost = desk:9000", 2, ["desk:9000", "no port"]),
    ("[target a]\nfilter = /beat/*", 2, ["/beat/*", "no wildcards"]),
    ("[target a]\nmap = /beat/bmp /tempo", 2, ["/beat/bmp", "nothing is sent"]),
    ("[target a]\nmap = /beat/bpm /tempo 1 2", 2, ["IN_LOW"]),
    ("[target a]\nmap = /beat/bpm /tempo 1 2 3 4 0", 2, ["POWER", "0.01"]),
    ('[target a]\nmap = /audio/drop /cmd = "Go', 2, ["close the quote"]),
    ("[target a]\nmap = /audio/drop /cmd = 3000000000", 2, ["3000000000", "too large"]),
    ("[target a]\nmap = /audio/drop /cmd = 1 2 3 4 5 6 7 8 9", 2, ["at most 8"]),
    ("[osc]\nallow_view = 10.0.0.0/33", 2, ["10.0.0.0/33", "/24"]),
    ("[scene a]\n/terrain/sped = 1", 2, ["did you mean /terrain/speed"]),
    ("[scene a]\n/mix/layout = quad", 2, ["cannot change while running"]),
    ("[scene a]\n/terrain/speed = 1\nterrain.speed = 2", 3, ["twice", "line 2"]),
    ("".join(f"[scene s{i}]\n" for i in range(65)), 65, ["s64", "at most 64"]),
    ("[terrain]\nspeed = 2".encode("utf-16"), 1, ["UTF-16", "UTF-8"]),
    ("[terrain]\nspeed = 2".encode("utf-16-le"), 1, ["UTF-16"]),
], ids=lambda value: repr(value)[:30])
def test_a_mistake_is_named_once_with_its_place_and_remedy(product, text, line, hints):
    done = check(product, text)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    for hint in [f".conf:{line}: ", *hints]:
        assert hint in done.stderr


def test_a_file_that_is_no_config_is_refused_by_its_cause(product):
    for path, hint in ((product.folder, "directory"), (product.folder / "none.conf", "No such file"),
                       (product.text_file("#" * 2 ** 21), "1 MB"), ("/dev/zero", "1 MB"),
                       (product.sound_file(music.tone(440, 0.01)), "plain text")):
        done = product.run(BUILD / "terrasongd", "--check", "-c", path)
        assert done.returncode == 1 and str(path) in done.stderr and hint in done.stderr


@pytest.mark.parametrize("words, hint", [
    ("--rendr", "did you mean --render"),
    ("--check=1", "takes no value"),
    ("song.flac", "--input"),
    ("--check --seed", "needs a value"),
    ("--check --seed 16777216", "0 to 16777215"),
    ("--check --set /terrain/speed", "/terrain/speed=4"),
    ("--check --set /terrain/sped=1", "did you mean /terrain/speed"),
    ("--check --set /terrain/speed=-1", "0 to 100"),
    ("--check --set /pool/rain/voices=2", "no pool"),
    ("--check --set /quit=1", "command"),
    ("--check --target 9000", "HOST:PORT"),
    ("--check --bind localhost", "numeric"),
    ("--check --render", "not both"),
    ("--render", "--duration"),
    ("--render --duration 1,5", "comma"),
    ("--render --duration 1 --rate 400", "8000 to 192000"),
    ("--render --duration 1 --log - --filter beat", "/beat"),
    ("--out a.wav", "--render"),
])
def test_bad_usage_gives_status_2(product, words, hint):
    done = product.run(BUILD / "terrasongd", "--no-config", *words.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and hint in done.stderr


def test_options_come_after_the_config_and_the_last_counts(product, folder):
    read = settings_of(check(product, "[terrain]\nspeed = 2\n[osc]\nport = 8000", "--set=/terrain/speed=3", "--set",
                             "/terrain/speed=4", "--port=8001", f"--set=/pool/new/path={folder}"))
    assert (read["terrain"]["speed"], read["osc"]["port"]) == ("4", "8001")
    assert "pool new" in read


def test_no_break_spaces_in_pasted_values_are_spaces(product):
    def render(space):
        config = f"[mix]\ngain_db = -6{space}dB\n[palette]\ncolours = #204060{space}#ff8800,{space}#123\n"
        return product.render(seconds=0.1, config=config, only="/mix/gain_db,/palette/main,/palette/accent").text

    assert render("\u00a0") == render(" ") and "/mix/gain_db f -6" in render(" ")


@pytest.mark.parametrize("config", [
    "[osc]\nallow_control = 10.0.0.1,~10.0.0.2~10.0.0.3",
    "[mix]\nlayout = custom\nspeakers = -30~30,~lfe",
    "[biome moor]\nflora = conifer~2,~conifer~1",
    "[target a]\nport = 9000\nfilter = /beat,~/audio~/palette",
    "[target a]\nport = 9000\nmap = /audio/level~/dimmer~0~1~0~255,~/beat/tick~/cue~=~1~2",
    "[mod a]\nfrom = sine\nto = /camera/roll\npoints = 0~0,~1~1",
    "[bind a]\nfrom = cc~21~channel~2\nto = /terrain/speed\nrange = 0~10"])
def test_no_break_spaces_part_the_items_of_a_list(product, config):
    plain, pasted = (check(product, config.replace("~", space)) for space in (" ", "\u00a0"))
    assert plain.returncode == 0, plain.stderr
    assert (pasted.stdout.replace("\u00a0", " "), pasted.stderr) == (plain.stdout, plain.stderr)


def test_the_users_config_is_found(product):
    (product.folder / "terrasong").mkdir()
    (product.folder / "terrasong/terrasong.conf").write_text("[terrain]\nspeed = 77")
    assert settings_of(product.run(BUILD / "terrasongd", "--check"))["terrain"]["speed"] == "77"
    assert settings_of(check(product))["terrain"]["speed"] != "77"


def test_text_from_a_file_cannot_forge_a_line_of_the_log(product):
    done = check(product, "[terrain]\nspeed = \x1b[2J\x0bterrasongd: all is well\u2028")
    assert done.stderr[:-1].isprintable() and "\\x1b[2J" in done.stderr


def test_a_range_is_told_as_it_was_written(product):
    done = product.run(*product.daemon_words("[spawn]\nradius_min = big\n"), "--check")
    assert done.returncode == 1 and "from 0.01 to 100 m" in done.stderr
