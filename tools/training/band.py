"""Plays a score with soundfonts, oscillators, a voice and sampled drums. Every label is exact."""
import ctypes
import re
from functools import cache
from pathlib import Path
from typing import Optional
from xml.etree import ElementTree

import numpy as np

from . import scores
from .labels import Labels
from .midi import Note
from .scores import DRUMS, MELODY, Score
from .singer import sing
from .sound import RATE, Array, Chance, add, at_level, equaliser, filtered, head, noise, seconds, silence
from .sources import SHARE

# What a kit calls each drum, and the General MIDI notes that it plays.
KINDS = {
    "stick": ("stick|rim click", (37,)),
    "kick": ("kick|bass ?drum|^bd_|drum_bass", (35, 36)),
    "snare": ("snare(?! roll)|^sn_", (38, 40)),
    "clap": ("clap", (39,)),
    "open hat": ("(hh|hat).*(op|swish|free)|open hh|cymbal_open", (46,)),
    "hat": ("hh|hat|cymbal_(closed|pedal)", (42, 44)),
    "ride": ("ride|cymbal_(soft|hard)", (51, 53, 59)),
    "crash": ("crash|splash", (49, 52, 55, 57)),
    "tom": ("tom", (41, 43, 45, 47, 48, 50)),
}
KIND_OF = {pitch: kind for kind, (_, pitches) in KINDS.items() for pitch in pitches}
LABELLED = (("kick",), ("snare", "clap", "stick"), ("hat", "open hat", "ride", "crash"))
USUAL_DB = {"kick": 0, "snare": 0, "clap": -2, "stick": -5, "tom": -2, "hat": -12, "open hat": -11, "ride": -13, "crash": -8}
HELD_OUT_KIT = "BJA_Pacific"
ELECTRONIC = re.compile("Electr|VariBreaks|/bd_|/elec_|/sn_")

Drum = list[Path]  # from soft to hard


@cache
def drums() -> dict[str, list[Drum]]:
    named = [(path.stem, [path]) for path in sorted((SHARE / "sonic-pi/samples").glob("*.flac"))]
    for kit in sorted((SHARE / "hydrogen/data/drumkits").glob("*/drumkit.xml")):
        for instrument in ElementTree.parse(kit).iterfind(".//{*}instrument"):
            layers = [kit.parent / name.text for name in instrument.iterfind(".//{*}filename") if name.text]
            named.append(((instrument.findtext("{*}name") or "").lower(), [path for path in layers if path.is_file()]))
    found: dict[str, list[Drum]] = {kind: [] for kind in KINDS}
    for name, layers in named:
        kinds = [kind for kind, (words, _) in KINDS.items() if re.search(words, name)]
        if kinds and layers:
            found[kinds[0]].append(layers)
    return found


@cache
def sample(path: Path) -> Array:
    sound = head(path, 1.5)
    sound = sound[max(int(np.argmax(np.abs(sound) > 0.08 * np.abs(sound).max())) - 12, 0):]
    fade = np.minimum(np.arange(len(sound), dtype=np.float32)[::-1] / (0.2 * len(sound)), 1)
    result: Array = sound * fade / (sound[:RATE // 25].std() + 1e-6)
    return result


def tuned(chance: Chance, drum: Drum) -> list[Array]:
    speed, response = np.exp(chance.normal(0, 0.12)), equaliser(chance, 4)[:512]
    damping_hz = chance.choice([0, 0, 3, 12])
    sounds = []
    for path in drum[len(drum) // 3:][-4:]:
        sound = sample(path)
        sound = np.interp(np.arange(0, len(sound), speed), np.arange(len(sound)), sound)
        sound = np.convolve(sound, response[:256]) * np.exp(-damping_hz * np.arange(len(sound) + 255) / RATE)
        sounds.append((sound / (sound[:RATE // 25].std() + 1e-6)).astype(np.float32))
    return sounds


def drum_machine(chance: Chance, kind: str) -> Array:
    t = seconds(0.4)
    if kind == "kick":
        sweep_s = chance.uniform(0.008, 0.04)
        phase = chance.uniform(42, 65) * t + chance.uniform(60, 250) * sweep_s * (1 - np.exp(-t / sweep_s))
        sound = np.sin(2 * np.pi * phase) * np.exp(-t / chance.uniform(0.03, 0.15))
    else:
        snare = kind == "snare"
        low_hz, high_hz = (chance.uniform(200, 1200), chance.uniform(5000, 11000)) if snare else (chance.uniform(6000, 12000), 30000)
        response = equaliser(chance, 2, low_hz, high_hz)
        hiss = filtered(filtered(noise(chance, len(t)), response), response)
        sound = hiss * np.exp(-t / (chance.uniform(0.025, 0.08) if snare else chance.uniform(0.008, 0.03)))
    result: Array = (sound * (1 - t / 0.4) / sound[:RATE // 25].std()).astype(np.float32)
    return result


def play_drums(chance: Chance, notes: list[Note], length_s: float, machine: bool, held_out: bool) -> Array:
    track = silence(length_s)
    for kind in KINDS:
        hits = [note for note in notes if KIND_OF[note.pitch] == kind]
        if not hits:
            continue
        choices = [drum for drum in drums()[kind] if (HELD_OUT_KIT in str(drum[0])) == (held_out and not machine)]
        choices = choices or drums()[kind]
        if not machine and chance.random() < 0.85:
            choices = [drum for drum in choices if not ELECTRONIC.search(str(drum[0]))]
        if machine and kind in ("kick", "snare", "hat") and chance.random() < 0.35:
            sounds = [drum_machine(chance, kind)]
        else:
            sounds = tuned(chance, choices[chance.integers(len(choices))])
        gain, hardest = 10 ** (chance.normal(USUAL_DB[kind], 3.5) / 20), max(note.velocity for note in hits)
        for note in hits:
            force = note.velocity / hardest * (1 if machine else chance.uniform(0.85, 1))
            layer = np.clip(round(force * len(sounds) - 1 + (0 if machine else chance.normal(0, 0.6))), 0, len(sounds) - 1)
            add(track, note.start, sounds[layer] * np.float32(gain * force ** 1.7))
    return track


def play_oscillators(chance: Chance, notes: list[Note], length_s: float) -> Array:
    slow = min(note.length for note in notes) > 1
    attack_s, decay_s = chance.uniform(0.01, 0.8) if slow else 0.004, 30 if slow else chance.choice([0.08, 0.3, 5])
    harmonics, tilt, detune = chance.choice([1, 4, 10, 30]), chance.uniform(0.8, 2), chance.choice([0, 0.004])
    cycle = sum(np.sin(2 * np.pi * k * np.arange(1024) / 1024) / k ** tilt for k in range(1, harmonics + 1))

    @cache
    def tone(pitch: int, held_s: float) -> Array:
        t, hz = seconds(held_s + 0.02), 440 * 2 ** ((pitch - 69) / 12)
        wave = sum(np.take(cycle, (t * hz * 1024 * ratio).astype(int) % 1024) for ratio in (1 - detune, 1 + detune))
        result: Array = (wave * np.minimum(t / attack_s, 1) * np.minimum(t[::-1] / 0.02, 1) * np.exp(-t / decay_s)).astype(np.float32)
        return result

    track = silence(length_s)
    for note in notes:
        add(track, note.start, tone(note.pitch, round(note.length, 2)))
    return track


class Synth:
    """FluidSynth's library, which unlike its command reads the soundfont only once."""

    def __init__(self, soundfont: str) -> None:
        self.fluid = fluid = ctypes.CDLL("libfluidsynth.so.3")
        fluid.new_fluid_settings.restype = fluid.new_fluid_synth.restype = ctypes.c_void_p
        for level in (1, 2):  # a soundfont need not have every instrument
            fluid.fluid_set_log_function(level, None, None)
        settings = ctypes.c_void_p(fluid.new_fluid_settings())
        fluid.fluid_settings_setnum(settings, b"synth.sample-rate", ctypes.c_double(RATE))
        for name, value in ((b"reverb.active", 0), (b"chorus.active", 0), (b"polyphony", 40), (b"lock-memory", 0)):
            fluid.fluid_settings_setint(settings, b"synth." + name, value)
        self.synth = ctypes.c_void_p(fluid.new_fluid_synth(settings))
        if fluid.fluid_synth_sfload(self.synth, bytes(SHARE / "sounds" / soundfont), 1) < 0:
            raise FileNotFoundError(soundfont)

    def play(self, chance: Chance, notes: list[Note], programs: dict[int, int], length_s: float) -> Array:
        fluid, synth, block, volume, linear = self.fluid, self.synth, 64, 7, 1
        fluid.fluid_synth_system_reset(synth)
        fluid.fluid_synth_set_interp_method(synth, -1, linear)
        for channel, program in programs.items():
            fluid.fluid_synth_program_change(synth, channel, program)
            fluid.fluid_synth_cc(synth, channel, volume, int(chance.integers(75, 127)))
        events = [(note.start, note.velocity, note.channel, note.pitch) for note in notes]
        events += [(note.start + max(note.length - 0.004, 0.02), 0, note.channel, note.pitch) for note in notes]
        sides, done = np.zeros((2, round(length_s * RATE)), np.float32), 0
        left, right = (ctypes.c_void_p(side.ctypes.data) for side in sides)
        for when, velocity, channel, pitch in sorted(events) + [(length_s + 1, 0, 0, 0)]:
            due = min(int(when * RATE) // block * block, sides.shape[1])
            if due > done:
                fluid.fluid_synth_write_float(synth, due - done, left, done, 1, right, done, 1)
                done = due
            fluid.fluid_synth_noteon(synth, channel, pitch, velocity)
        result: Array = sides[0] + sides[1]
        return result


@cache
def synths() -> list[Synth]:
    return [Synth("sf2/FluidR3_GM.sf2"), Synth("sf3/MuseScore_General_Lite.sf3"), Synth("sf2/TimGM6mb.sf2")]


@cache
def studio_kits() -> list[Synth]:
    return [Synth("sf2/Black_Pearl_4_LV2.sf2"), Synth("sf2/Red_Zeppelin_4_LV2.sf2")]


def play_studio_kit(chance: Chance, hits: list[Note], length_s: float) -> Array:
    """These kits are on the first program, and have cymbals on two of General MIDI's toms."""
    pitches = {35: 36, 48: 45, 50: 47, 52: 49, 55: 57, 59: 51}
    notes = [note._replace(channel=0, pitch=pitches.get(note.pitch, note.pitch), length=1) for note in hits]
    return studio_kits()[chance.integers(2)].play(chance, notes, {0: 0}, length_s)


def overdriven(chance: Chance, sound: Array) -> Array:
    return filtered(np.tanh(at_level(sound, chance.uniform(6, 26))), equaliser(chance, 4, 90, chance.uniform(3500, 6000)))


class Take:
    """One performance, which can be mixed in many ways."""

    def __init__(self, chance: Chance, score: Score, length_s: float, backing: Optional[Array] = None) -> None:
        """A backing takes the place of all but the drums."""
        counts = np.arange(int(length_s * score.bpm / 60) + 4 * score.meter)
        drift = np.cumsum(chance.normal(0, 0 if score.machine else chance.choice([0.001, 0.004, 0.009]), len(counts)))
        beats = np.cumsum(60 / score.bpm * np.exp(drift))
        beats -= beats[0] + chance.uniform(0, beats[score.meter] - beats[0])
        loose_s = 0 if score.machine else chance.uniform(0.002, 0.012)
        starts = np.interp([note.start for note in score.notes], counts, beats) + chance.normal(0, loose_s, len(score.notes))
        notes = [note._replace(start=start, length=note.length * 60 / score.bpm)
                 for note, start in zip(score.notes, starts) if 0 < start < length_s]
        self.hits = [note for note in notes if note.channel == DRUMS and note.pitch in KIND_OF]
        others = [note for note in notes if note.channel != DRUMS or note.pitch not in KIND_OF]
        self.beats, self.score, self.length_s = beats, score, length_s
        self.parts = silence(length_s)
        self.has_backing = backing is not None
        if backing is not None:
            add(self.parts, 0, backing)
            return
        for channel in (1, 2, 3):
            part = [note for note in others if note.channel == channel]
            if part and score.machine and chance.random() < 0.55:
                self.parts += at_level(play_oscillators(chance, part, length_s), chance.normal(0 if channel == 1 else -5, 3))
                others = [note for note in others if note.channel != channel]
        synth = synths()[chance.choice(3, p=[0.45, 0.4, 0.15])]
        if (part := [note for note in others if note.channel == 2]) and chance.random() < 0.2:
            guitar = synth.play(chance, part, {2: int(chance.choice([27, 28, 29, 30]))}, length_s)
            self.parts += at_level(overdriven(chance, guitar), chance.normal(1, 3))
            others = [note for note in others if note.channel != 2]
        if len(part := sorted(note for note in others if note.channel == MELODY)) > 1 and chance.random() < (0.55 if len(score.programs) > 1 else 0.85):
            self.parts += at_level(sing(chance, part, length_s), chance.normal(-1, 3))
            others = [note for note in others if note.channel != MELODY]
        self.parts += at_level(synth.play(chance, others, score.programs, length_s))

    def mix(self, chance: Chance, held_out: bool) -> tuple[Array, Labels]:
        hits, parts, layout = self.hits, at_level(self.parts), chance.random()
        if layout < 0.1 and not self.has_backing:
            hits = []
        elif layout < 0.18 and hits:
            parts = silence(self.length_s)
            hits = [note for note in hits if note.pitch == scores.KICK or layout < 0.15] or hits
        if hits and not self.score.machine and chance.random() < 0.2:
            kit = play_studio_kit(chance, hits, self.length_s)
        elif hits and chance.random() < 0.2:
            kit = synths()[chance.integers(3)].play(chance, hits, {DRUMS: int(chance.choice([0, 8, 16, 24, 25, 32]))}, self.length_s)
        else:
            kit = play_drums(chance, hits, self.length_s, self.score.machine, held_out)
        struck = [np.array(sorted(note.start for note in hits if KIND_OF[note.pitch] in kinds)) for kinds in LABELLED]
        return parts + at_level(kit, chance.normal(-2, 4)), Labels(True, self.beats, self.score.meter, struck)
