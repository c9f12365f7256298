"""tools/plot_set.py: the picture shows the song and what the daemon made of it."""
import sys

import numpy as np
import pytest
from PIL import Image

from support import music
from support.product import BUILD, SOURCE


def run_plot(product, song, out, *options):
    return product.run(sys.executable, SOURCE / "tools/plot_set.py", song, out, "--daemon", BUILD / "terrasongd",
                       *options)


def test_the_picture_has_the_sound_and_the_colours_of_the_span(product):
    sound = np.concatenate([music.tone(1000, 2), music.silence(4), music.tone(1000, 4), music.silence(2)])
    song, out = product.sound_file(sound, path=product.folder / "a $set$.wav"), product.new_path(".png")
    config = product.text_file("[palette]\nfixed_sky = 00ffff\n", ".conf")
    done = run_plot(product, song, out, "--config", config, "--from", 2, "--to", 10)
    assert (done.returncode, done.stderr) == (0, "")
    red, green, blue = np.asarray(Image.open(out).convert("RGB")).transpose(2, 0, 1)
    sky = np.flatnonzero(((red < 30) & (green > 225) & (blue > 225)).any(axis=0))
    tone = np.flatnonzero(((red > 240) & (green > 200) & (blue < 200))[:len(red) // 3].any(axis=0))
    assert len(sky) > 1000
    assert (tone[[0, -1]] - sky[0]) / len(sky) == pytest.approx([0.5, 1], abs=0.02)


@pytest.mark.parametrize("song, out, options, words", [
    ("absent.wav", "out.png", [], "absent.wav: No such file"),
    ("text.wav", "out.png", [], "text.wav: Format not recognised"),
    ("song.wav", "text.wav", [], "must end in .png"),
    ("song.wav", "out.png", ["--from", 5], "ends at 1.0 s"),
    ("song.wav", "out.png", ["--config", "absent.conf"], "absent.conf"),
])
def test_a_mistake_is_named_and_nothing_is_written(product, song, out, options, words):
    product.sound_file(music.tone(440, 1), path=product.folder / "song.wav")
    (product.folder / "text.wav").write_text("These words are not a sound.")
    done = run_plot(product, product.folder / song, product.folder / out, *options)
    assert done.returncode == 1 and words in done.stderr and "Traceback" not in done.stderr
    assert not (product.folder / "out.png").exists()
    assert (product.folder / "text.wav").read_text() == "These words are not a sound."
