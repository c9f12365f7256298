"""The Godot client in the real Godot 3, which draws in software on a display of its own."""
import base64
import json
import re
import shutil

import numpy as np
import pytest

from support.product import SOURCE, wait_for

PROJECT = SOURCE / "clients/godot"
DEFAULT_BUFFER_BYTES = 65536
needs_godot = pytest.mark.skipif(not (shutil.which("godot3") and shutil.which("Xvfb")), reason="needs godot3 and Xvfb")


def start_display(product):
    """The words that run Godot there. Only an abstract socket is opened, which stays in the tests' network."""
    server = product.start("Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-screen", 0, "1024x600x24")
    number = wait_for(lambda: re.search(r"^(\d+)\n", server.output, re.M), "a display", 60)[1]
    return ["env", f"DISPLAY=:{number}", f"HOME={product.folder}", f"XDG_DATA_HOME={product.folder}",
            f"XDG_CACHE_HOME={product.folder}", "godot3", "--audio-driver", "Dummy", "--path", PROJECT]


class Godot:
    """`settings` are those of godot_probe.gd."""

    def __init__(self, product, port, size, **settings):
        self.size = size
        self.process = product.start(*start_display(product), "--resolution", "{}x{}".format(*size), "--script",
                                     SOURCE / "tests/support/godot_probe.gd", f"--daemon=127.0.0.1:{port}",
                                     env={"PROBE": json.dumps(settings)})

    def report(self):
        output = self.process.output
        assert self.process.poll() is None and not re.search("(SCRIPT|SHADER) ERROR|terrasong: ", output), output[:3000]
        lines = re.findall(r"^report (.*)\n", output, re.M)
        report = json.loads(lines[-1]) if lines else {}
        for key in {"picture", "bare_picture"} & set(report):
            report[key] = np.frombuffer(base64.b64decode(report[key]), np.uint8).reshape(*self.size[::-1], 3).astype(int)
        return report

    def until(self, holds, what, seconds=90):
        return wait_for(lambda: (report := self.report()) and holds(report) and report, what, seconds)
