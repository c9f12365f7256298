"""Buses, and their stems."""
import numpy as np
import pytest
import soundfile

BUSES = "[bus birds]\n[bus Hiss]\n[bird]\nbus = birds\n[pool hiss]\nbus = hiss\n"
SONG = ["0.1 /bird/sing i 0"]


@pytest.fixture
def pools(product):
    noise = 0.05 * np.random.default_rng(1).standard_normal(24000)
    return "".join(f"[pool {name}]\npath = {product.clip_folder([clip])}\ngap_min = 0\ngap_max = 0\n"
                   for name, clip in (("hum", 0.1 * np.sin(np.arange(24000) / 20)), ("hiss", noise)))


def render_stems(product, *options, script=SONG, **setup):
    folder = product.new_path() / "take/1"
    product.render("--stems", folder, *options, seconds=3, script=script, **setup)
    return {path.stem: soundfile.read(path, dtype="float32", always_2d=True)[0] for path in folder.iterdir()}


@pytest.mark.parametrize("layout", ["stereo", "5.1", "binaural"])
def test_the_stems_add_up_to_the_mix_at_any_period(product, pools, layout):
    settings = {"/mix/layout": layout}
    if product.run(*product.daemon_words(settings=settings), "--check").returncode:
        pytest.skip("built without libmysofa")
    whole = product.render(seconds=3, script=SONG, audio=True, config=pools, settings=settings).audio
    stems = render_stems(product, config=pools + BUSES, settings=settings)
    assert sorted(stems) == ["birds", "hiss", "out"] and all(stem.std() > 1e-4 for stem in stems.values())
    assert np.abs(sum(stems.values()) - whole).max() < 1e-4
    again = render_stems(product, "--period", 37, config=pools + BUSES, settings=settings)
    assert all(np.array_equal(stems[name], again[name]) for name in stems)


def test_the_mute_and_the_limiter_reach_a_bus(product, pools):
    loud = {"/mix/gain_db": 24, "/mix/clips_db": 24}
    stems = render_stems(product, config=pools + BUSES, settings=loud, script=SONG + ["2 /mix/mute i 1"])
    assert 0.9 < np.abs(stems["hiss"]).max() < 0.99
    assert not any(stem[-24000:].any() for stem in stems.values())


@pytest.mark.parametrize("config, words", [
    ("[bus out]\n", ':1: a bus cannot be called "out"'),
    ("\n[bus IN]\n", ':2: a bus cannot be called "in"'),
    ("[bird]\nbus = trees\n", "add a section [bus trees]"),
    ("[bus trees]\n[bird]\nbus = tres\n", "trees"),
    ("[bird]\nspecies = 2\n", "--stems needs a bus"),
])
def test_faults_are_named_and_nothing_is_written(product, config, words):
    folder = product.new_path()
    done = product.run(*product.daemon_words(config=config), "--render", "--duration", 1, "--stems", folder)
    assert done.returncode and words in done.stderr and not folder.exists()


@pytest.mark.parametrize("option", ["--input", "--out"])
def test_a_stem_never_overwrites_another_file_of_the_render(product, option):
    folder = product.new_path()
    folder.mkdir()
    path = product.sound_file(np.ones(4800) / 4, path=folder / "birds.wav")
    before = path.read_bytes()
    done = product.run(*product.daemon_words(config="[bus birds]\n"), "--render", "--duration", 1, "--stems", folder, option, path)
    assert done.returncode == 1 and "would overwrite" in done.stderr and path.read_bytes() == before
