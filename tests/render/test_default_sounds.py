"""The pools and the demo music that the build makes."""
import itertools

import numpy as np
import pytest
import soundfile

from support.product import BUILD, RATE

SOUNDS = BUILD / "sounds"
BAR_FRAMES = 4 * RATE * 60 // 125


def clips(name):
    return [soundfile.read(path, always_2d=True, dtype="float32")[0]
            for path in sorted((SOUNDS / "pools" / name).glob("*.flac"))]


def levels_db(audio, frames):
    blocks = audio[:len(audio) // frames * frames].reshape(-1, frames * audio.shape[1])
    return 10 * np.log10(np.mean(blocks ** 2, axis=1) + 1e-12)


def colour_db(audio):
    blocks = audio[:len(audio) // 1024 * 1024, 0].reshape(-1, 1024) * np.hanning(1024)
    power = np.mean(np.abs(np.fft.rfft(blocks)) ** 2, axis=0)
    return 10 * np.log10(np.add.reduceat(power, np.geomspace(3, 300, 20).astype(int)) / power.sum())


@pytest.mark.parametrize("name", ["wind", "surf", "rain", "crickets"])
def test_a_pool_has_six_different_clean_clips(name):
    found = clips(name)
    assert len(found) == 6
    for audio in found:
        assert 0.05 < np.abs(audio).max() < 0.95 and np.abs(audio[[0, -1]]).max() < 1e-3
    for first, second in itertools.combinations(map(colour_db, found), 2):
        assert np.abs(first - second).max() > 2


@pytest.mark.parametrize("name", ["wind", "rain"])
def test_a_bed_has_no_holes(name):
    assert np.ptp(np.concatenate([levels_db(audio, RATE) for audio in clips(name)])) < 12


def test_the_same_name_gives_the_same_bytes(product):
    assert product.run(BUILD / "tools/sounds/make_sounds", product.folder / "surf2.flac").returncode == 0
    assert (product.folder / "surf2.flac").read_bytes() == (SOUNDS / "pools/surf/surf2.flac").read_bytes()
    done = product.run(BUILD / "tools/sounds/make_sounds", product.folder / "surf7.flac")
    assert done.returncode == 1 and "surf7.flac" in done.stderr


def test_the_demo_loops_and_has_its_four_parts():
    audio, rate = soundfile.read(SOUNDS / "demo.flac", dtype="float32")
    assert rate == RATE and audio.shape == (48 * BAR_FRAMES, 2) and np.abs(audio).max() < 0.95
    assert np.abs(audio[0] - audio[-1]).max() <= 1.5 * np.abs(np.diff(audio[-200:], axis=0)).max()
    bars = levels_db(audio, BAR_FRAMES)
    intro, build, breakdown, drop = bars[1:8].mean(), bars[8:24].mean(), bars[25:32].mean(), bars[32:].mean()
    assert max(intro, breakdown) + 3 < build < drop - 2


def test_the_daemon_finds_the_demos_beat(product):
    log = product.render(music=SOUNDS / "demo.flac", seconds=30, only="/beat/tick").log
    beats = np.array(log.at("/beat/tick", 6).times) * 125 / 60
    assert len(beats) >= 49 and np.abs(beats - beats.round()).max() < 0.05
