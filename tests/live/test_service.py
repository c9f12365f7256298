"""systemd: the units, and what the daemon tells a socket of the test's own."""
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import time

import pytest

from support.product import BUILD, unused_port

pytestmark = pytest.mark.skipif("define HAVE_SYSTEMD 1" not in (BUILD / "config.h").read_text(), reason="built without libsystemd")


class Manager:
    def __init__(self):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.env = {"NOTIFY_SOCKET": f"@terrasong-test-{os.getpid()}", "WATCHDOG_USEC": "400000"}
        self.socket.bind(self.env["NOTIFY_SOCKET"].replace("@", "\0"))

    def hear(self, seconds, until=None):
        lines, end = [], time.monotonic() + seconds
        while not (until and any(re.match(until, line) for line in lines)) and select.select([self.socket], [], [], max(0, end - time.monotonic()))[0]:
            lines += self.socket.recv(4096).decode().splitlines()
        assert not until or any(re.match(until, line) for line in lines), f"no {until} in {lines}"
        return lines


@pytest.fixture
def manager():
    made = Manager()
    yield made
    made.socket.close()


def test_it_tells_of_each_stage_of_its_life(product, jack, manager):
    daemon = product.daemon(env=manager.env)
    assert "STATUS=Waiting for JACK; clients: 0 ! JACK is away: start a JACK server" in "\n".join(manager.hear(20, "READY=1"))
    manager.hear(20, "WATCHDOG=1")
    jack.start()
    manager.hear(20, "STATUS=JACK running at 48000 Hz, period 1024")
    daemon.client.send("/mix/mute", 1)
    manager.hear(20, "STATUS=JACK running.* ! The output is muted: set /mix/mute to 0")
    daemon.send_signal(signal.SIGHUP)
    manager.hear(20, "RELOADING=1")
    manager.hear(20, "READY=1")
    daemon.terminate()
    manager.hear(20, "STOPPING=1")
    assert daemon.wait(20) == 0


@pytest.mark.unsanitized
def test_the_watchdog_goes_hungry_while_the_engine_hangs(product, manager):
    freeze = product.new_path()
    product.daemon(env={**manager.env, "LD_PRELOAD": str(BUILD / "tests/tools/trap.so"), "TRAP_FREEZE": str(freeze)})
    manager.hear(20, "WATCHDOG=1")
    freeze.touch()
    manager.hear(1)
    assert "WATCHDOG=1" not in manager.hear(1)
    freeze.unlink()
    manager.hear(20, "WATCHDOG=1")


def test_lines_carry_priorities_in_the_journal_only(product):
    def said(named_stream):
        with product.new_path().open("w+") as journal:
            status = os.fstat(journal.fileno())
            stream = f"{status.st_dev}:{status.st_ino + (not named_stream)}"
            subprocess.run([BUILD / "terrasongd", "--no-config", "--render", "--input", "none.wav"], stderr=journal,
                           env={**product.env, "JOURNAL_STREAM": stream})
            journal.seek(0)
            return journal.read()

    assert re.fullmatch(r"<6>seed .*\n<3>none.wav.*\n", said(True)) and "<" not in said(False)


def unit_for_this_build(product, name):
    text = (BUILD / "config/systemd" / name).read_text()
    path = product.folder / name
    path.write_text(re.sub(r'"[^"]*/(terrasongd|terrasong-web)"', rf'"{BUILD}/\1"', text))
    return path


@pytest.mark.parametrize("name, instance, options", [("terrasong.service", "", ["--user"]), ("terrasong-web.service", "", ["--user"]),
                                                     ("terrasong@.service", "root", [])])
def test_the_units_verify(product, name, instance, options):
    if not shutil.which("systemd-analyze") or not (BUILD / "config/systemd" / name).exists():
        pytest.skip("systemd, or this unit's program, is missing")
    path = unit_for_this_build(product, name)

    def verify():
        return product.run("systemd-analyze", *options, "verify", "--man=no", "--recursive-errors=no", str(path).replace("@.", f"@{instance}."),
                           env={**product.env, "XDG_RUNTIME_DIR": str(product.folder)})

    assert (verify().returncode, verify().stderr) == (0, "")
    path.write_text(path.read_text().replace("Restart=", "Restrat="))
    assert verify().returncode != 0


def test_the_system_units_command_runs_the_daemon_as_its_main_process(product, manager):
    line = re.search(r"ExecStart=/bin/sh -c '(.*)'", unit_for_this_build(product, "terrasong@.service").read_text())[1]
    port, states = unused_port(), product.new_path()
    daemon = product.start("/bin/sh", "-c", line.replace("$$", "$"), env={
        **manager.env, "STATE_DIRECTORY": str(states), "TERRASONG_LAUNCHER": "env", "TERRASONG_OPTIONS": f"--no-config --port {port}"})
    daemon.port = port
    manager.hear(20, "READY=1")
    product.endpoint(daemon).ask("/done", "/state/save", "a")
    assert (states / "a.state").exists() and os.readlink(f"/proc/{daemon.pid}/exe") == str((BUILD / "terrasongd").resolve())
    assert f"XDG_RUNTIME_DIR=/run/user/{os.getuid()}\0" in open(f"/proc/{daemon.pid}/environ").read()
