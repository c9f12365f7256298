"""The mixer and its reverb beside scsynth, and its share of a JACK period."""
import shutil
import struct

import numpy as np

from rows import Figure, Ratio, cpu_seconds, middle_turn
from support.osc import pack, pack_bundle
from support.product import BUILD, RATE

LOAD = BUILD / "tests/bench/mixer_load"
REVERB_LOAD = BUILD / "tests/bench/reverb_load"
VOICES, CLIPS, CLIP_SECONDS, PERIOD = 256, 16, 4, 128
SECONDS, TURNS = 8, 15
CONTROL, AUDIO = 1, 2


def counted_text(word):
    return bytes([len(word)]) + word.encode()


def unit(name, rate, inputs, outputs):
    """Each input is a unit's index and its output, or -1 and a constant's index."""
    wires = b"".join(struct.pack(">ii", *wire) for wire in inputs)
    return counted_text(name) + struct.pack(">biih", rate, len(inputs), outputs, 0) + wires + bytes([rate]) * outputs


def synth_definition(constants, controls, units):
    """A synthdef file for the synth named voice."""
    return (b"SCgf" + struct.pack(">ih", 2, 1) + counted_text("voice")
            + struct.pack(f">i{len(constants)}f", len(constants), *constants)
            + struct.pack(f">i{len(controls)}fi", len(controls), *[0] * len(controls), len(controls))
            + b"".join(counted_text(name) + struct.pack(">i", index) for index, name in enumerate(controls))
            + struct.pack(">i", len(units)) + b"".join(units) + struct.pack(">h", 0))


def player_definition():
    """Out.ar(0, Pan2.ar(PlayBuf.ar(1, buffer, rate, 1, start, loop: 1), pan, 0.05))"""
    constants, controls = [0, 1, 0.05], ["buffer", "rate", "start", "pan"]
    zero, one, level = ((-1, index) for index in range(len(constants)))
    buffer, rate, start, pan = ((0, index) for index in range(len(controls)))
    return synth_definition(constants, controls, [unit("Control", CONTROL, [], len(controls)),
                                                  unit("PlayBuf", AUDIO, [buffer, rate, one, start, one, zero], 1),
                                                  unit("Pan2", AUDIO, [(1, 0), pan, level], 2),
                                                  unit("Out", AUDIO, [zero, (2, 0), (2, 1)], 0)])


def noise_definition(with_reverb):
    """Noise in both channels, through FreeVerb2.ar(noise, noise, 0.5, 0.5, 0.5) or not."""
    zero, half, noise = (-1, 0), (-1, 1), (0, 0)
    units, sides = [unit("WhiteNoise", AUDIO, [], 1)], [noise, noise]
    if with_reverb:
        units.append(unit("FreeVerb2", AUDIO, [*sides, half, half, half], 2))
        sides = [(1, 0), (1, 1)]
    return synth_definition([0, 0.5], [], [*units, unit("Out", AUDIO, [zero, *sides], 0)])


def score(timed_messages):
    made = b""
    for seconds, message in timed_messages:
        bundle = pack_bundle(message, tag=seconds << 32)
        made += struct.pack(">i", len(bundle)) + bundle
    return made


def scsynth_cost(product, messages, seconds):
    """The CPU time of a score, and whether it made a sound."""
    path = product.text_file(score([(0, message) for message in messages] + [(seconds, pack("/c_set", 0, 0))]))
    out = product.new_path(".raw")
    cost = cpu_seconds(product, "scsynth", "-i", 0, "-o", 2, "-z", PERIOD, "-D", 0, "-N", path, "_", out, RATE,
                       "raw", "float")
    sounded = np.fromfile(out, np.uint32).any()
    out.unlink()
    return cost, sounded


def freeverb_ns(product):
    """A frame of one FreeVerb2. A run with the noise alone is taken off."""
    synths, seconds, costs = 4, 60, []
    for with_reverb in (False, True):
        messages = [pack("/d_load", str(product.text_file(noise_definition(with_reverb), ".scsyndef")))]
        messages += [pack("/s_new", "voice", 1000 + index, 0, 0) for index in range(synths)]
        cost, sounded = scsynth_cost(product, messages, seconds)
        assert sounded, "scsynth played nothing"
        costs.append(cost)
    return (costs[1] - costs[0]) * 1e9 / (synths * seconds * RATE)


def scsynth_ns(product, semitones):
    """The same voices in scsynth. A run with none is taken off, so its start-up does not count."""
    random = np.random.default_rng(1)
    frames = CLIP_SECONDS * RATE
    setup = [pack("/d_load", str(product.text_file(player_definition(), ".scsyndef")))]
    setup += [pack("/b_allocRead", index, str(product.sound_file(random.uniform(-0.5, 0.5, frames))))
              for index in range(CLIPS)]
    voices = [pack("/s_new", "voice", 1000 + index, 0, 0, "buffer", index % CLIPS, "rate", float(2 ** (pitch / 12)),
                     "start", int(random.integers(frames)), "pan", float(random.uniform(-1, 1)))
              for index, pitch in enumerate(np.linspace(-semitones, semitones, VOICES))]
    idle, _ = scsynth_cost(product, setup, SECONDS)
    busy, sounded = scsynth_cost(product, setup + voices, SECONDS)
    assert sounded, "scsynth played nothing"
    return (busy - idle) * 1e9 / (VOICES * SECONDS * RATE)


def our_figures(product, layout, semitones, seconds, motion):
    """Nanoseconds a voice-sample, then the median and 99.9th percentile in per cent of the period."""
    done = product.run(LOAD, layout, semitones, seconds, motion)
    return [float(word) for word in done.stdout.split()] if done.returncode == 0 else None


def measure(product):
    for semitones, must, aim in ((3, 0.3, 0.15), (12, 0.3, 0.15), (24, 0.45, 0.25)):
        turns = [(our_figures(product, "stereo", semitones, SECONDS, "still")[0],
                  scsynth_ns(product, semitones) if shutil.which("scsynth") else None) for _ in range(TURNS)]
        ours, theirs = middle_turn(turns)
        yield Ratio(f"Mixing {VOICES} voices pitched within {semitones} semitones", "scsynth", "ns a voice-sample",
                    ours, theirs, must, aim)
    ours, theirs = middle_turn([(float(product.run(REVERB_LOAD).stdout),
                                 freeverb_ns(product) if shutil.which("scsynth") else None) for _ in range(TURNS)])
    yield Ratio("The reverb of clips and birds in stereo", "scsynth's FreeVerb2", "ns a frame", ours, theirs,
                must=1, aim=0.5)
    for layout in ("7.1.4", "binaural"):
        figures = our_figures(product, layout, 12, 30, "moving")
        yield Figure(f"The mixer's share of a {PERIOD}-frame period, {VOICES} moving voices, {layout}",
                     f"median {figures[1]:.1f} %, 99.9th percentile {figures[2]:.1f} % (aim: under 25 %)"
                     if figures else "skipped, this build cannot play it")
