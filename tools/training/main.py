"""Makes the weights of the listening networks from Debian packages, and scores them on held-out music."""
import argparse
import sys
from pathlib import Path

from . import sources
from .corpus import Corpus
from .measure import measure
from .probe import ROOT, Probe

WEIGHTS = ROOT / "daemon/analysis/network_weights.inc"
MUSIC_WEIGHTS = ROOT / "daemon/analysis/music_weights.inc"
TEMPO_WEIGHTS = ROOT / "daemon/analysis/tempo_weights.inc"


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/train", description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="how much music: 1 has all the recordings, and more adds made-up songs")
    parser.add_argument("--steps", type=int, default=4500, help="how long to train each member; 0 only scores the present weights")
    parser.add_argument("--only", choices=("music", "tempo"), help="keep the present members, and train only that from them")
    parser.add_argument("--afresh", action="store_true", help="label without the present weights, as after a change of the network's inputs")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build folder")
    parser.add_argument("--cache", type=Path, help="where packages and clips are kept (default: BUILD/training)")
    options = parser.parse_args()
    if options.size < 0.05 or options.steps < 0:
        parser.error("--size must be at least 0.05, and --steps at least 0")
    if not (options.build / "config.h").exists():
        sys.exit(f"tools/train: {options.build} has no config.h; run configure there, or give --build")
    missing = [package for package in sources.INSTRUMENTS if not (sources.SHARE / "doc" / package).exists()]
    if missing:
        sys.exit(f"tools/train: install {' '.join(missing)}")
    cache = (options.cache or options.build / "training").resolve()
    cache.mkdir(parents=True, exist_ok=True)

    corpus = Corpus(cache, Probe(options.build, cache / "label.so", with_network=not options.afresh))
    clips = corpus.clips(options.size)
    if options.steps and not options.only:
        from .learn import trained_weights
        heading = f"/* Made by `tools/train --size {options.size:g} --steps {options.steps}`. Do not edit. */\n"
        WEIGHTS.write_text(heading + trained_weights(clips, options.steps))
    heading = f"/* Made by `tools/train --size {options.size:g}`. Do not edit. */\n"
    if options.steps and options.only != "tempo":
        from .learn_music import trained_music_weights
        probe = Probe(options.build, cache / "music.so", with_network=True)
        MUSIC_WEIGHTS.write_text(heading + trained_music_weights(probe, corpus, clips, options.size))
    if options.steps and options.only != "music":
        from .learn_tempo import trained_tempo_weights
        TEMPO_WEIGHTS.write_text(heading + trained_tempo_weights(Probe(options.build, cache / "tempo.so", with_network=True), clips))
    for name, score in measure(Probe(options.build, cache / "listen.so", with_network=True), clips).items():
        print(f"{score:.3f} {name}")
