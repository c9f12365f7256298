"""Named inputs and pitch, from files."""
import numpy as np
import pytest

from support import music

TWO = "[input drums]\n[input lead]\n"


def stems(product, **sounds):
    return [word for name, samples in sounds.items() for word in ("--input", f"{name}={product.sound_file(samples)}")]


def struck(times, sound, seconds):
    track = music.silence(seconds)
    music.strike(track, times, sound)
    return track


def assert_at(messages, times, late_s=0.03):
    assert len(messages) == len(times)
    lateness = np.array(messages.times) - times
    assert lateness.min() >= 0 and lateness.max() < late_s


def sawtooth(note, seconds):
    hz = 440 * 2 ** ((note - 69) / 12)
    return sum(music.tone(hz * partial, seconds, 0.2 / partial) for partial in range(1, 9) if hz * partial < 3900)


def test_each_input_has_its_own_hits_levels_and_bands(product):
    times = np.arange(0.3, 3.8, 0.5)
    log = product.render(*stems(product, drums=struck(times, music.kick(), 4), lead=music.tone(1000, 4)),
                         config=TWO + "[input unfed]\n", only="/input,/audio/level,/audio/kick").log
    assert_at(log.at("/input/drums/kick"), times)
    assert_at(log.at("/input/drums/onset"), times, 0.04)
    assert log.at("/input/drums/kick").column(1) == list(range(len(times)))
    assert max(log.at("/input/drums/pulse/kick").column()) > 0.5
    assert not log.at("/input/lead/kick", 0.2) and not log.at("/audio/kick")
    assert min(log.at("/input/lead/band/mid", 1).column()) > 0.9
    assert max(log.at("/input/lead/band/sub", 1).column()) < 0.05
    assert set(log.at("/input/unfed/level").column()) == set(log.at("/audio/level").column()) == {0}


def test_an_input_has_its_own_gate_and_channel(product):
    left = np.stack([music.tone(440, 1), music.silence(1)], axis=1)
    config = "[input a]\nchannel = left\n[input b]\nchannel = right\n[input c]\ngate_db = -6\n"
    log = product.render(*stems(product, a=left, b=left, c=left), config=config, only="/input").log
    assert [max(log.at(f"/input/{name}/active").column()) for name in "abc"] == [1, 0, 0]
    assert [round(log.at(f"/input/{name}/pitch").column()[-1]) for name in "abc"] == [69, 0, 0]


@pytest.mark.parametrize("rate", [8000, 44100, 48000, 192000])
def test_pitch_follows_a_tune_and_holds_its_last_note(product, rate):
    notes = [28, 40, 57.5, 69, 81]
    tune = np.concatenate([*(sawtooth(note, 0.4) for note in notes), music.silence(0.5)])
    log = product.render("--rate", rate, *stems(product, lead=tune), music=tune, config=TWO,
                         only="/audio/pitch,/input/lead/pitch").log
    for address in "/audio/pitch", "/input/lead/pitch":
        for index, note in enumerate(notes):
            heard = np.array(log.at(address, 0.4 * index + 0.3, 0.4 * index + 0.4).args)
            assert np.abs(heard[:, 0] - note).max() < 0.2 and heard[:, 1].min() > 0.8
        assert log.at(address).args[-1] == [pytest.approx(notes[-1], abs=0.3), 0]


def test_noise_has_no_pitch(product):
    heard = np.array(product.render(music=music.hiss(2, -20), only="/audio/pitch").log.at("/audio/pitch", 0.3).args)
    assert heard[:, 1].max() < 0.5


def test_the_drums_come_from_the_input_that_is_named(product):
    ours, theirs = np.arange(0.3, 3.8, 0.5), np.arange(0.55, 3.8, 0.5)
    log = product.render(*stems(product, drums=struck(ours, music.kick(), 4)), music=struck(theirs, music.kick(), 4),
                         config=TWO + "[audio]\nhits_from = Drums\n", script=['2.2 /audio/hits_from s ""'],
                         only="/audio/kick").log
    assert_at(log.at("/audio/kick"), np.concatenate([ours[ours < 2.2], theirs[theirs > 2.2]]))


def test_the_beat_comes_from_the_input_that_is_named(product):
    script = ['10 /audio/beat_from s ""', "13 /audio/beat_from s drums"]
    log = product.render(*stems(product, drums=music.groove(132, 22)[0]), music=music.groove(100, 22)[0],
                         config=TWO + "[audio]\nbeat_from = drums\n", script=script, only="/beat/tick").log
    beats = music.beat_times(132, 23)
    for start, end in (7, 10), (19, 22):
        ticks = log.at("/beat/tick", start, end).times
        assert len(ticks) >= 6 and max(np.abs(beats - tick).min() for tick in ticks) < 0.02
    assert log.at("/beat/tick", 11, 13).column(2)[-1] == pytest.approx(100, abs=1)
    assert np.diff(log.at("/beat/tick").times).min() > 0.2


WIRED = TWO + """
[mod pump]
from = /input/drums/level
to = /height/add
[mod tune]
from = /input/lead/pitch
to = /palette/hue_shift
depth = 127
[mod sure]
from = /audio/pitch
argument = 2
from_max = 1
to = /terrain/speed
"""


def test_inputs_feed_mods_and_bindings_with_no_client(product):
    times = np.arange(0.3, 1.8, 0.5)
    drums, tone = struck(times, music.kick(), 2), music.tone(440, 2)
    config = WIRED + "[input toms]\n[bind tom]\nfrom = /input/toms/kick\ndo = /audio/call_section\n"
    log = product.render(*stems(product, drums=drums, lead=tone, toms=drums), music=tone, config=config,
                         only="/mod,/audio/section").log
    assert max(log.at("/mod/pump/output").column()) > 0.5
    assert log.at("/mod/tune/output").column()[-1] == pytest.approx(69, abs=0.1)
    assert log.at("/mod/sure/output").column()[-1] > 0.9
    assert_at(log.at("/audio/section"), times, 0.05)


def test_a_client_that_listened_earlier_sways_nothing(product):
    drums = music.groove(120, 4)[0] * np.linspace(1, 0.1, 4 * 48000)
    words = stems(product, drums=drums)
    logs = [product.render(*words, config=TWO, script=["2.013 /audio/hits_from s drums"], only=only).log
            for only in ("/audio/pulse", "/audio/pulse,/input")]
    assert max(logs[0].at("/audio/pulse/kick").column()) > 0
    for address in "/audio/pulse/kick", "/audio/pulse/snare", "/audio/pulse/hat":
        assert logs[0].at(address).args == logs[1].at(address).args


def test_the_length_is_the_main_inputs_or_else_the_longest(product):
    words = stems(product, drums=music.tone(100, 0.5), lead=music.tone(440, 1.003))
    assert len(product.render(*words, config=TWO, audio=True).audio) == len(music.tone(440, 1.003))
    assert len(product.render(*words, config=TWO, audio=True, music=music.silence(0.75)).audio) == 36000


def test_a_file_with_an_equals_sign_is_still_the_main_input(product):
    product.sound_file(music.tone(440, 0.5), path=product.folder / "take=2.wav")
    done = product.run(*product.daemon_words(config=TWO), "--render", "--input", "take=2.wav", "--log", "-",
                       "--filter", "/audio/active", cwd=product.folder)
    assert done.returncode == 0 and done.stdout.split()[-1] == "1"


@pytest.mark.parametrize("config, options, says", [
    ("[input in]\n", [], "another name"),
    (TWO + "[bus drums]\n", [], "drums_1 is taken"),
    (TWO + "[bus a]\n", ["--input", "drums=a.wav", "--stems", "."], "would overwrite"),
    ("[input OUT]\n", [], "another name"),
    ("".join(f"[input i{number}]\n" for number in range(9)), [], "at most 8"),
    (TWO + "[audio]\nhits_from = drum\n", [], "did you mean drums?"),
    (TWO + "[audio]\nbeat_from = click\n", [], "[input click]"),
    (TWO + "[bind b]\nfrom = /input/drum/kick\ndo = /audio/call_drop\n", [], "did you mean drums?"),
    (TWO + "[bind b]\nfrom = /input/drums/kik\ndo = /audio/call_drop\n", [], "no event /input/drums/kik"),
    (TWO + "[mod m]\nfrom = /input/drums/kick\nto = /height/add\n", [], "/input/drums/pulse/kick"),
    (TWO, ["--input", "drum=a.wav"], "did you mean drums?"),
    (TWO, ["--input", "drums="], "is empty"),
    (TWO, ["--input", "drums=absent.wav"], "absent.wav"),
    (TWO, ["--input", "drums=a.wav", "--input", "drums=a.wav"], "a file already"),
    (TWO, ["--input", "drums=a.wav", "--out", "a.wav"], "overwritten"),
    (TWO, ["--input", "a.wav", "--input", "drums=b.wav", "--log", "a.wav"], "overwritten"),
])
def test_a_mistake_is_explained(product, config, options, says):
    sound = product.sound_file(music.tone(440, 0.1), path=product.folder / "a.wav")
    before = sound.read_bytes()
    done = product.run(*product.daemon_words(config=config), "--render", "--duration", 0.1, *options, cwd=product.folder)
    assert done.returncode != 0 and says in done.stderr, done.stderr
    assert sound.read_bytes() == before
