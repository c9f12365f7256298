"""What the birds cost: the voice alone, and their share of a render beside aubiotrack."""
import resource
import shutil

import numpy as np

from rows import Figure, Ratio, cpu_seconds
from support.product import BUILD, RATE

SECONDS = 300
PEER_SECONDS = 120
RUNS = 8


def render_ms(product, hour, activity):
    """User time for a second of audio. The system's time to write the file would drown the birds' share."""
    settings = {"/day/source": "manual", "/day/hour": hour, "/bird/activity": activity}
    words = [*product.daemon_words(settings=settings), "--render", "--duration", SECONDS,
             "--out", product.folder / "birds.wav"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    for _ in range(RUNS):
        product.run(*words, check=True)
    return 1000 * (resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before) / RUNS / SECONDS


def peer_ms(product):
    if not shutil.which("aubiotrack"):
        return None
    seconds = np.arange(PEER_SECONDS * RATE) / RATE
    beats = np.random.default_rng(1).normal(0, 0.2, len(seconds)) * np.exp(-20 * (seconds % 0.5))
    path = product.sound_file(np.column_stack([beats, beats]))
    return 1000 * min(cpu_seconds(product, "aubiotrack", "-i", path) for _ in range(3)) / PEER_SECONDS


def measure(product):
    times_ns = product.run(BUILD / "tests/bench/birds", check=True).stdout.split()
    yield Figure("A bird's oscillator", "{} ns a sample; {} in portable code".format(*times_ns[:2]))
    yield Figure("A bird's grains", "{} ns a sample; {} in portable code".format(*times_ns[2:]))

    without, peer = render_ms(product, 8, 0), peer_ms(product)
    yield Ratio("The birds at the default hour: deciding, singing and mixing", "aubiotrack", "ms a second",
                render_ms(product, 8, 0.5) - without, peer, must=0.3, aim=0.2)
    yield Figure("The birds at the height of dawn", f"{render_ms(product, 6, 0.5) - without:.2f} ms a second")
