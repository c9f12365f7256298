"""How many chunks reach the Godot client whole at the first try: tests/run -n0 -s bench/godot_mesh.py"""
import os
import re
import time

import pytest

from support.godot import DEFAULT_BUFFER_BYTES, Godot


@pytest.mark.parametrize("settings", [
    *({"buffer_bytes": DEFAULT_BUFFER_BYTES, "rate": rate} for rate in (1000, 250, 100)), {}], ids=str)
def test_whole_chunks(product, jack, settings):
    daemon = jack.daemon(settings={"/terrain/speed": 0, "/height/override": 1})
    began = time.monotonic()
    godot = Godot(product, daemon.port, (320, 180), fps=60, view=3, **settings)
    report = godot.until(lambda report: report["status"].startswith("49 of 49"), "every chunk", 300)
    repaired = int(re.search(r"(\d+) repaired", report["status"])[1])
    print(f"\n{settings}: {49 - repaired} of 49 needed no repair; all whole after {time.monotonic() - began:.0f} s, "
          f"at {report['fps']:.0f} frames a second and a load of {os.getloadavg()[0]:.0f}")
