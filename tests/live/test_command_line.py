"""The command line and the recipes, against a live daemon."""
import fcntl
import json
import os
import pty
import re
import select
import shutil
import signal
import struct
import subprocess
import termios

import pytest

from support.osc import pack, read_log, unpack
from support.product import BUILD, SOURCE, wait_for

FAST_BEAT = {"/clock/source": "fixed", "/clock/bpm": 300, "/height/override": 1}
LEAVE = b"\033[?25h\033[?1049l"


def words(daemon, *rest):
    return [BUILD / "terrasong", "--daemon", f"127.0.0.1:{daemon.port}", "--timeout", "20", *rest]


def config(product):
    return f"[pool rain]\npath = {product.clip_folder([[0.1] * 96000])}\ntrigger = manual\n[scene calm]\n/terrain/speed = 2\n"


def subscriptions(daemon):
    return daemon.client.status().at("/report/client")


def test_get_set_send_and_list(product, jack):
    daemon = jack.daemon(config=config(product), settings=FAST_BEAT)

    def run(*rest):
        done = product.run(*words(daemon, *rest))
        return done.returncode, done.stdout.strip(), done.stderr

    for given, address, value in [("/terrain/speed 4.5", "/terrain/speed", "4.5"),
                                  ("/Mix/Gain_db=-6", "/mix/gain_db", "-6"), ("mix/mute = on", "/mix/mute", "1"),
                                  ("/terrain/shape 1", "/terrain/shape", "island"),
                                  ("/pool/*/gain_db -3", "/pool/rain/gain_db", "-3"),
                                  ("/seed/birds 16777215", "/seed/birds", "16777215"),
                                  ("/palette/colours #102030 #ff8800", "/palette/colours", "#102030 #ff8800")]:
        assert run("set", *given.split()) == (0, "", "") and run("get", address) == (0, value, "")
    assert "is now 100" in run("set", "/terrain/speed", 400)[2]
    assert run("get", "/beat/bpm")[1] == "300" and len(run("get", "/palette/sky")[1].split()) == 3

    for given, says in [("set /pool/rian/gain_db 0", "did you mean rain?"), ("get /pool/rian/mute", "did you mean rain?"),
                        ("send /scene/load wild", "no scene"), ("send /state/load none", "no saved state"),
                        ("set /no/* 1", "matches no")]:
        status, _, error = run(*given.split())
        assert status == 1 and says in error
    for given in ("/scene/load calm 0", "/scene/load sf calm 0", "/state/save one", "/reload", "/pool/rain/play 1"):
        assert run("send", *given.split()) == (0, "", "")
    assert run("send", "/terrain/get_ground", 0, 10)[1].startswith("/terrain/ground ffffs 0 ")
    assert run("send", "/list")[1].splitlines()[0] == '/list/pool s "rain"'
    assert re.search(r"^/pool/rain/gain_db +-3 +-60\.\.24 dB", run("list")[1], re.M)
    assert run("complete", "--daemon", f"127.0.0.1:{daemon.port}", "send", "/scene/load", "")[1] == "calm"
    assert not subscriptions(daemon)
    assert run("send", "/quit")[0] == 0 and daemon.wait(20) == 0


def test_status_points_at_what_is_wrong(product, jack):
    daemon = product.daemon(config=config(product))
    assert "! JACK is away" in product.run(*words(daemon, "status")).stdout

    jack.start()
    wait_for(lambda: '"running"' in product.run(*words(daemon, "status", "--json")).stdout, "JACK")
    status = json.loads(product.run(*words(daemon, "status", "--json")).stdout)
    assert (status["rate"], status["period"], status["client"]) == (48000, 1024, [])
    assert [(pool["name"], pool["clips"]) for pool in status["pool"]] == [("rain", 1)]
    assert status["warnings"][0].startswith("Nothing is connected to the inputs")


def test_a_recording_replays_the_moves(product, jack):
    daemon = jack.daemon(settings={**FAST_BEAT, "/terrain/speed": 33})
    watcher = product.start(*words(daemon, "watch"))
    wait_for(lambda: watcher.output.count("/beat/tick") >= 3, "three beats")
    watcher.stop()
    log = read_log(watcher.output)
    assert watcher.returncode == 0 and log.times == sorted(log.times) and not subscriptions(daemon)

    daemon.client.send("/terrain/speed", 1.0)
    done = product.run(*words(daemon, "replay", watcher.output_path))
    assert (done.returncode, done.stderr, daemon.client.get("/terrain/speed")) == (0, "", 33)
    done = product.run(*words(daemon, "replay", product.text_file("0 /terrain/sped f 1\n1 /ping")))
    assert done.returncode == 1 and "did you mean /terrain/speed?" in done.stderr
    assert read_log(product.run(*words(daemon, "watch", "--count", 2, "/beat/tick")).stdout).column(2) == [300, 300]


def test_watch_takes_the_root_beside_other_prefixes(product, jack):
    daemon = jack.daemon(settings=FAST_BEAT)
    for prefixes in (["/", "/mesh"], ["/mesh,/"]):
        watcher = product.start(*words(daemon, "watch", *prefixes))
        wait_for(lambda: all(address in watcher.output for address in ("/beat/tick", "/audio/level", "/mesh/chunk")),
                 "an event, a stream and a chunk")
        watcher.stop()
        assert watcher.returncode == 0 and not subscriptions(daemon)


@pytest.mark.parametrize("verb", ["list", "status", "watch", "monitor"])
def test_a_full_disk_is_a_failure_and_a_closed_pipe_is_not(product, verb):
    daemon = product.daemon()
    full = product.run("sh", "-c", '"$@" >/dev/full', "sh", *words(daemon, verb), timeout=60)
    assert full.returncode == 1 and "No space left" in full.stderr
    reader, writer = os.pipe()
    os.close(reader)
    closed = subprocess.run(words(daemon, verb), stdout=writer, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(writer)
    assert closed.stderr == "" and not subscriptions(daemon)


@pytest.mark.slow
def test_plain_monitor_tells_of_the_world_and_of_a_restart(product, jack):
    daemon = product.daemon()
    monitor = product.start(*words(daemon, "monitor", "--note", "Look here"))
    wait_for(lambda: "JACK is away" in monitor.output, "word of JACK")
    daemon.stop()
    wait_for(lambda: "is away; waiting for it" in monitor.output, "word of the daemon")
    daemon = jack.daemon(port=daemon.port, config=config(product), settings=FAST_BEAT)
    wait_for(lambda: re.search(r"^beat \d+ .*300.0 BPM  height 1.00  colour #[0-9a-f]{6}  intensity 0.00  build 0.00$",
                               monitor.output, re.M), "a beat")
    daemon.client.send("/pool/rain/play")
    daemon.client.send("/bird/sing", 2)
    for event in ("drop", "section", "track"):
        daemon.client.send(f"/audio/call_{event}")
    for line in ("Look here\n", "\nclip rain  clip00.wav  2.0 s\n", "\nsong of species 2,", "\nspawn ",
                 "\ndrop 0  strength 1.00\n", "\nsection 0  strength 1.00\n", "\ntrack 0\n"):
        wait_for(lambda: line in monitor.output, line)
    assert "\033" not in monitor.output


def as_from_a_shell():
    """A run under nohup or in the background would hand on signals as ignored."""
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in (signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    """The monitor in a pseudo-terminal of its own."""

    def __init__(self, product, daemon, rows=24, columns=80, locale="C.UTF-8"):
        self.master, self.slave = pty.openpty()
        self.modes, self.seen = termios.tcgetattr(self.slave), b""
        self.resize(rows, columns)
        self.process = subprocess.Popen(
            words(daemon, "monitor", "--note", "A note"), stdin=self.slave, stdout=self.slave, start_new_session=True,
            preexec_fn=as_from_a_shell, cwd=product.folder,
            env={**product.env, "TERM": "xterm", "LC_ALL": locale, "COLORTERM": "truecolor", "NO_COLOR": ""})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def expect(self, *texts):
        def shown():
            while select.select([self.master], [], [], 0)[0]:
                self.seen += os.read(self.master, 65536)
            return all((text if isinstance(text, bytes) else text.encode()) in self.seen for text in texts)

        wait_for(shown, texts)


def test_monitor_draws_the_world_at_any_size(product, jack):
    daemon = jack.daemon(config=config(product), settings={**FAST_BEAT, "/palette/fixed_fog": "#123456"})
    with Terminal(product, daemon) as terminal:
        terminal.expect("A note", "300.0 BPM", "bar ", "height", " 1.00", "spheres 2", "▄", "48;2;18;52;86m")
        daemon.client.send("/pool/rain/play")
        terminal.expect("rain  clip00.wav", "clips 1")
        daemon.client.send("/bird/sing", 0)
        terminal.expect("♪", "intensity", "build", "section")
        dark, lit = "\033[0;2m·\033[0m \033[0;2m", "●\033[0m \033[0;2m"
        terminal.expect(dark + "section")
        daemon.client.send("/audio/call_section")
        terminal.expect(lit + "section", dark + "track")
        for rows, columns in ((1, 1), (3, 500), (200, 7), (14, 50), (42, 140)):
            terminal.seen = b""
            terminal.resize(rows, columns)
            terminal.expect("\033[2J", f"\033[{min(rows, 120)};1H")
        terminal.expect("presence", "fog #123456")
    with Terminal(product, daemon, locale="C") as terminal:
        terminal.expect("300.0 BPM", "###")
        assert terminal.seen.isascii()


@pytest.mark.parametrize("end, status", [(b"q", 0), (b"\x03", 0), (signal.SIGTERM, 0), (signal.SIGHUP, 0),
                                         pytest.param(signal.SIGUSR1, -signal.SIGUSR1, marks=pytest.mark.unsanitized)])
def test_monitor_gives_the_terminal_back(product, end, status):
    daemon = product.daemon()
    with Terminal(product, daemon) as terminal:
        terminal.expect("JACK is away")
        assert termios.tcgetattr(terminal.slave) != terminal.modes
        if isinstance(end, bytes):
            os.write(terminal.master, end)
        else:
            terminal.process.send_signal(end)
        terminal.expect(LEAVE)
        assert terminal.process.wait(20) == status and termios.tcgetattr(terminal.slave) == terminal.modes
    assert status or not subscriptions(daemon)


def test_monitor_takes_and_shows_intensity_and_build(product):
    stand_in = product.endpoint()
    with Terminal(product, stand_in) as terminal:
        asked = None
        while not asked or asked.address != "/subscribe":
            assert select.select([stand_in.socket], [], [], 20)[0]
            packet, client = stand_in.socket.recvfrom(2000)
            stand_in.socket.sendto(pack("/pong", "0"), client)
            asked = unpack(packet)[0]
        for address, value in (("/audio/intensity", 0.62), ("/audio/build", 0.37)):
            assert address in asked.args
            stand_in.socket.sendto(pack(address, value), client)
        terminal.expect(" 0.62", " 0.37")
        assert re.search(r"intensity.* 0\.62.*build.* 0\.37", terminal.seen.decode(errors="replace"))


def test_text_from_the_daemon_stays_text(product):
    """A stand-in for the daemon sends controls, stray bytes and messages of the wrong shape."""
    stand_in, name = product.endpoint(), b"x\033]0;title\007\xc2\x9b\x9by"

    def serve(last):
        while True:
            assert select.select([stand_in.socket], [], [], 20)[0]
            packet, client = stand_in.socket.recvfrom(2000)
            stand_in.socket.sendto(pack("/pong", "0"), client)
            if unpack(packet)[0].address == last:
                break
        for message in (("/clip/start", 1), ("/spawn/new", -1e30, float("nan")), ("/bird/song", "a"), ("/\033[2J",),
                        ("/clip/start", name, name, 9.0), ("/report/pool", name, 0, 0.0), ("/done", last)):
            stand_in.socket.sendto(pack(*message), client)

    for verb, last in (("status", "/status"), ("status --json", "/status"), ("watch", "/subscribe"),
                       ("monitor", "/subscribe"), ("send /list", "/list")):
        stand_in.flush()
        client = product.start(*words(stand_in, *verb.split()))
        serve(last)
        wait_for(lambda: "title" in client.output, verb)
        client.stop()
        assert not re.search("[\033\007\x9b\ufffd]", client.output)
    stand_in.flush()
    with Terminal(product, stand_in) as terminal:
        serve("/subscribe")
        terminal.expect("x?]0;title???y")


RECIPES = dict(re.findall(r"^## ([^\n]*)\n(?:(?!^## ).)*?```sh\n(.*?)```", (SOURCE / "docs/recipes.md").read_text(),
                          re.M | re.S))
# What a subscriber hears once the recipe has worked: an address, and how its arguments start.
OUTCOMES = {
    "Fly faster": ("/terrain/speed", [12]),
    "Run without music": ("/beat/bpm", [96]),
    "Tap the tempo": ("/clock/bpm", []),
    "Use your own colours": ("/palette/colours", ["#1b3a4b #e07a5f #f2cc8f"]),
    "Call the dawn chorus": ("/bird/song", [3]),
    "Throw spheres": ("/spawn/new", []),
    "Call up a storm": ("/weather/storm", [1]),
    "Set every pool's volume": ("/pool/rain/gain_db", [-12]),
    "Keep a world, and come back to it": ("/done", ["/state/load"]),
    "Black out at once": ("/palette/accent", [0, 0, 0]),
    "Fade to black and silence": ("/mix/gain_db", [-60]),
    "Get the beats on a port": ("/beat/tick", []),
}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("oscsend"), reason="needs oscsend")
def test_recipes_do_what_the_page_says(product, jack):
    assert RECIPES.keys() == OUTCOMES.keys()
    daemon = jack.daemon(config=config(product), settings={"/spawn/trigger": "manual", "/bird/activity": 0})
    for title, lines in RECIPES.items():
        (address, start), listener = OUTCOMES[title], product.endpoint(daemon)
        if "/subscribe" not in lines:
            listener.subscribe(address, "/done")
            listener.expect("/done")
        lines = lines.replace(" 7770 ", f" {daemon.port} ").replace(" 9000 ", f" {listener.port} ")
        assert product.run("sh", "-e", "-c", lines).returncode == 0
        wait_for(lambda: any(args[:len(start)] == start for args in listener.collect(0.1).at(address).args), title)
        listener.send("/unsubscribe", listener.port)
    assert daemon.client.status().at("/report/refused").column() == [0] and daemon.client.get("/seed/world") == 1
