"""The Godot client, against a live daemon."""
import re

import numpy as np
import pytest

from support.godot import DEFAULT_BUFFER_BYTES, PROJECT, Godot, needs_godot, start_display
from support.product import SOURCE, unused_port

# Red land under a blue sky. A burst puts a green sphere right of the middle, where it stays.
WORLD = {"/osc/rate": 15, "/terrain/speed": 0, "/terrain/points": 128, "/height/override": 1, "/palette/blend": 0,
         "/day/source": "manual", "/day/hour": 12, "/palette/fixed_gradient": "#ff0000", "/palette/fixed_light": "#ffffff",
         **{f"/palette/fixed_{word}": "#0000ff" for word in ("sky", "horizon", "fog")},
         **{f"/spawn/box_{word}": 0 for word in ("width", "height", "depth")},
         "/spawn/box_x": 3, "/spawn/box_y": 1, "/spawn/box_z": 8, "/spawn/radius_min": 1.4, "/spawn/speed_min": 0,
         "/spawn/speed_max": 0, "/spawn/lifetime": 600, "/palette/colours": "#00ff00 #00ff00 #00ff00"}
WIDTH, HEIGHT = 160, 90


def led_by(pixels, channel, margin=15):
    return pixels[..., channel] > np.delete(pixels, channel, -1).max(-1) + margin


def sphere_columns(report):
    return np.nonzero(led_by(report["bare_picture"], 1, margin=100))[1]


def await_land(godot, daemon):
    """Until it draws just what the daemon has in the nine chunks round the camera."""
    column, row = daemon.client.ask("/terrain/position", "/subscribe", 0, "/terrain/position")[:2]
    daemon.client.send("/unsubscribe", 0)
    heads = [daemon.client.ask("/mesh/chunk", "/mesh/get", column + across, row + ahead)
             for across in (-1, 0, 1) for ahead in (-1, 0, 1)]
    wanted = [sum(head[index] for head in heads) for index in (4, 5)]
    return godot.until(lambda report: [report["triangles"], report["plants"]] == wanted
                       and report["status"].startswith("9 of 9"), f"{wanted} triangles and plants")


@needs_godot
@pytest.mark.slow
def test_it_draws_the_world_despite_losses_and_a_restart(product, jack):
    daemon = jack.daemon(settings=WORLD)
    daemon.client.send("/spawn/burst", 1)
    godot = Godot(product, daemon.port, (WIDTH, HEIGHT), fps=15, view=1, loss=0.1, buffer_bytes=DEFAULT_BUFFER_BYTES,
                  pictures=True)
    report = await_land(godot, daemon)
    assert int(re.search(r"(\d+) repaired", report["status"])[1]) > 0
    picture, bare = report["picture"], report["bare_picture"]
    assert led_by(bare[-10:], 0).mean() > 0.9 and led_by(bare[:10, 70:90], 2).mean() > 0.9
    assert (picture != bare).any(-1).mean() > 0.02
    assert len(sphere_columns(report)) > 100 and sphere_columns(report).min() > WIDTH / 2
    for x, y, z in report["feet"][::5]:
        assert daemon.client.ask("/terrain/ground", "/terrain/get_ground", float(x), float(-z))[1] == pytest.approx(y, abs=0.5)

    daemon.client.send("/camera/heading", 40)
    daemon.client.send("/palette/fixed_gradient", "#0000ff")
    godot.until(lambda report: 0 < sphere_columns(report).max(initial=0) < WIDTH / 2
                and led_by(report["bare_picture"][-10:], 2).mean() > 0.9, "the sphere on the left of blue land")
    daemon.client.send("/palette/blackout", 1)
    godot.until(lambda report: not report["picture"].any(), "a blackout")
    daemon.client.send("/spawn/clear")
    daemon.client.send("/palette/blackout", 0)
    godot.until(lambda report: report["picture"].any() and not len(sphere_columns(report)), "a picture with no sphere")

    daemon.stop()
    assert await_land(godot, jack.daemon(settings=WORLD, seed=2, port=daemon.port))["plants"] != report["plants"]


@needs_godot
@pytest.mark.slow
def test_a_bad_option_is_explained(product):
    done = product.run(*start_display(product), "--resolution", "64x64", f"--daemon={unused_port()}", timeout=90)
    assert done.returncode == 2 and "write it like --daemon=" in done.stderr and "SCRIPT ERROR" not in done.stderr


def test_every_file_of_the_project_is_installed():
    listed = set(re.findall(r"clients/godot/(\S+)", (SOURCE / "make/clients.am").read_text()))
    assert listed == {path.name for path in PROJECT.iterdir() if not path.name.startswith(".")}
