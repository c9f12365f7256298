"""The emulated Arm build beside the ordinary one: tests/arm/run starts these."""
import os
from pathlib import Path

import numpy as np
import pytest

from support import music, product as product_module
from support.product import BUILD

NATIVE = Path(os.environ["TERRASONG_NATIVE_BUILD"]).resolve()
CHOICES = ("/beat/tick", "/spawn/new", "/clip/start", "/bird/song")
FIXED = {"/clock/source": "fixed", "/day/length": 600, "/day/hour": 5.5}


@pytest.fixture
def render_on(product, monkeypatch):
    """Renders the installed config, and a pool of clips, with either build."""
    folder = product.clip_folder(music.faded(music.tone(300 + 40 * i, 0.2 + 0.05 * i)) for i in range(9))
    config = (BUILD / "config/terrasong.conf").read_text() + f"[pool tones]\npath = {folder}\ngap_max = 1\npitch_spread = 3\n"

    def render(build, **options):
        monkeypatch.setattr(product_module, "BUILD", build)
        return product.render(config=config, **options)
    return render


def assert_same_choices(ours, theirs):
    for address in CHOICES:
        assert ours.at(address), address
        assert ours.at(address).times == pytest.approx(theirs.at(address).times, abs=1e-4), address
        for one, other in zip(ours.at(address).args, theirs.at(address).args):
            assert one == pytest.approx(other, rel=1e-3, abs=1e-3), address


def test_a_seed_gives_the_same_world_and_sound(render_on):
    arm, native = (render_on(build, seconds=15, settings=FIXED, audio=True) for build in (BUILD, NATIVE))
    assert_same_choices(arm.log, native.log)
    assert np.std(arm.audio - native.audio) < 1e-3 * np.std(native.audio)


def test_music_gives_the_same_beats_and_choices(render_on):
    arm, native = (render_on(build, seconds=25, music=NATIVE / "sounds/demo.flac") for build in (BUILD, NATIVE))
    assert_same_choices(arm.log, native.log)


@pytest.mark.parametrize("saver", [BUILD, NATIVE], ids=["saved on Arm", "saved natively"])
def test_a_state_goes_on_alike_on_both(render_on, saver):
    render_on(saver, seconds=6, settings=FIXED, script=["5 /state/save s a"])
    arm, native = (render_on(build, seconds=10, seed=99, script=["0 /state/load s a"]).log for build in (BUILD, NATIVE))
    assert arm.at("/done").args == native.at("/done").args == [["/state/load"]]
    assert_same_choices(arm, native)
