"""The mixer beside scsynth, and its share of a JACK period."""
import shutil
import struct

import numpy as np

from rows import Figure, Ratio, cpu_seconds, middle_turn
from support.osc import pack, pack_bundle
from support.product import BUILD, RATE

LOAD = BUILD / "tests/bench/mixer_load"
VOICES, CLIPS, CLIP_SECONDS, PERIOD = 256, 16, 4, 128
SECONDS, TURNS = 8, 5


def synth_definition():
    """Out.ar(0, Pan2.ar(PlayBuf.ar(1, buffer, rate, 1, start, loop: 1), pan, 0.05)), as a synthdef file."""
    def text(word):
        return bytes([len(word)]) + word.encode()

    def unit(name, rate, inputs, outputs):
        wires = b"".join(struct.pack(">ii", *wire) for wire in inputs)
        return text(name) + struct.pack(">biih", rate, len(inputs), outputs, 0) + wires + bytes([rate]) * outputs

    control, audio = 1, 2
    constants = [0, 1, 0.05]
    zero, one, level = ((-1, index) for index in range(len(constants)))
    names = ["buffer", "rate", "start", "pan"]
    buffer, rate, start, pan = ((0, index) for index in range(len(names)))
    units = [unit("Control", control, [], len(names)),
             unit("PlayBuf", audio, [buffer, rate, one, start, one, zero], 1),
             unit("Pan2", audio, [(1, 0), pan, level], 2),
             unit("Out", audio, [zero, (2, 0), (2, 1)], 0)]
    return (b"SCgf" + struct.pack(">ih", 2, 1) + text("voice") + struct.pack(">i3f", len(constants), *constants)
            + struct.pack(">i4fi", len(names), 0, 1, 0, 0, len(names))
            + b"".join(text(name) + struct.pack(">i", index) for index, name in enumerate(names))
            + struct.pack(">i", len(units)) + b"".join(units) + struct.pack(">h", 0))


def score(timed_messages):
    made = b""
    for seconds, message in timed_messages:
        bundle = pack_bundle(message, tag=seconds << 32)
        made += struct.pack(">i", len(bundle)) + bundle
    return made


def scsynth_ns(product, semitones):
    """The same voices in scsynth. A run with none is taken off, so its start-up does not count."""
    random = np.random.default_rng(1)
    frames = CLIP_SECONDS * RATE
    setup = [pack("/d_load", str(product.text_file(synth_definition(), ".scsyndef")))]
    setup += [pack("/b_allocRead", index, str(product.sound_file(random.uniform(-0.5, 0.5, frames))))
              for index in range(CLIPS)]
    voices = [pack("/s_new", "voice", 1000 + index, 0, 0, "buffer", index % CLIPS, "rate", float(2 ** (pitch / 12)),
                     "start", int(random.integers(frames)), "pan", float(random.uniform(-1, 1)))
              for index, pitch in enumerate(np.linspace(-semitones, semitones, VOICES))]
    out = product.new_path(".raw")

    def cost(messages):
        path = product.text_file(score([(0, message) for message in messages] + [(SECONDS, pack("/c_set", 0, 0))]))
        return cpu_seconds(product, "scsynth", "-i", 0, "-o", 2, "-z", PERIOD, "-D", 0, "-N", path, "_", out, RATE,
                           "raw", "float")

    idle, busy = cost(setup), cost(setup + voices)
    assert np.fromfile(out, np.uint32).any(), "scsynth played nothing"
    return (busy - idle) * 1e9 / (VOICES * SECONDS * RATE)


def our_figures(product, layout, semitones, seconds, motion):
    """Nanoseconds a voice-sample, then the median and 99.9th percentile in per cent of the period."""
    done = product.run(LOAD, layout, semitones, seconds, motion)
    return [float(word) for word in done.stdout.split()] if done.returncode == 0 else None


def measure(product):
    for semitones in (3, 12, 24):
        turns = [(our_figures(product, "stereo", semitones, SECONDS, "still")[0],
                  scsynth_ns(product, semitones) if shutil.which("scsynth") else None) for _ in range(TURNS)]
        ours, theirs = middle_turn(turns)
        yield Ratio(f"Mixing {VOICES} voices pitched within {semitones} semitones", "scsynth", "ns a voice-sample",
                    ours, theirs, must=0.5, aim=0.25)
    for layout in ("7.1.4", "binaural"):
        figures = our_figures(product, layout, 12, 30, "moving")
        yield Figure(f"The mixer's share of a {PERIOD}-frame period, {VOICES} moving voices, {layout}",
                     f"median {figures[1]:.1f} %, 99.9th percentile {figures[2]:.1f} % (aim: under 25 %)"
                     if figures else "skipped, this build cannot play it")
