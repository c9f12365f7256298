"""Beat accuracy on openttd-openmsx, and what listening costs beside aubiotrack."""
import shutil

import numpy as np

import beats
from rows import Figure, Ratio, cpu_seconds
from support import music, openmsx
from support.product import BUILD

SECONDS = 300


def measure(product):
    if openmsx.songs():
        for tracker, result in beats.score_openmsx(BUILD / "terrasongd").items():
            scores = ((name, result.mean(name)) for name in beats.MEASURES)
            yield Figure(f"Beats of {len(result.clips)} OpenMSX songs, {tracker}",
                         ", ".join(f"{name} {score:.3f}" for name, score in scores if not np.isnan(score)))
    else:
        yield Figure("Beats of the OpenMSX songs", f"skipped, it needs {openmsx.PACKAGES}")

    # The daemon listens to silence almost for free, so the difference is what listening costs.
    sounds = [product.sound_file(samples) for samples in
              (np.tile(music.groove(seconds=30)[0], SECONDS // 30), music.silence(SECONDS))]
    words = product.daemon_words(settings={"/clock/source": "fixed", "/bird/activity": 0, "/spawn/count": 0})
    awake, asleep = (min(cpu_seconds(product, *words, "--render", "--input", sound) for _ in range(3))
                     for sound in sounds)
    theirs = shutil.which("aubiotrack") and min(cpu_seconds(product, "aubiotrack", sounds[0]) for _ in range(3))
    yield Ratio("Listening, over a render of silence", "aubiotrack", "% of a core",
                100 * (awake - asleep) / SECONDS, theirs and 100 * theirs / SECONDS, 1, 0.8)
