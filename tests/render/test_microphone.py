"""With /audio/source = room, only what the room adds counts.

A render cannot hear itself, so the speakers are recorded first. While nothing that is played depends on what is heard,
the second render plays the same again."""
import numpy as np
import pytest
import soundfile
from support.product import RATE

from support import music, room

FOREST = """
[audio]
source = room
[day]
source = manual
hour = 7
[bird]
response = 0
[pool wind]
generator = wind
trigger = bed
[pool surf]
generator = surf
trigger = bed
gain_db = -6
"""
HITS = ("/audio/onset", "/audio/kick", "/audio/snare", "/audio/hat", "/audio/drop")
WATCHED = ",".join([*HITS, "/terrain/height", "/beat/tick", "/bird/song", "/audio/active"])


def speakers(product, seconds, config=FOREST, **setup):
    return product.render(seconds=seconds, config=config, audio=True, only="/daemon", **setup).audio


def hear(product, microphone, *options, config=FOREST, **setup):
    hiss = music.hiss(len(microphone) / RATE, -66)
    return product.render(*options, music=microphone + hiss, config=config, only=WATCHED, **setup).log


def height(log, start, end=np.inf):
    return np.mean(log.at("/terrain/height", start, end).column())


def assert_empty(log, start, end=np.inf):
    assert height(log, start, end) < 0.05
    assert {address: len(log.at(address, start, end)) for address in (*HITS, "/beat/tick")
            if log.at(address, start, end)} == {}


@pytest.mark.slow
@pytest.mark.parametrize("layout, decay_s, delay_s, db", [("stereo", 0.4, 0.01, -30), ("quad", 2, 0.25, -42)])
def test_an_empty_room_is_as_silence(product, layout, decay_s, delay_s, db):
    settings = {"/mix/layout": layout, "/bird/response": 1}
    silent = product.render(seconds=40, config=FOREST, audio=True, only="/bird/song", settings=settings)
    microphone = room.spill(silent.audio, db, decay_s, delay_s)
    log = hear(product, microphone, settings=settings)
    assert_empty(log, 15)
    assert len(log.at("/bird/song")) == len(silent.log.at("/bird/song")) > 0
    as_a_line = hear(product, microphone, settings={**settings, "/audio/source": "line"})
    assert as_a_line.at("/audio/onset", 15) and all(as_a_line.at("/audio/active", 15).column())


def test_the_speakers_of_a_bus_are_known_too(product):
    """The main outputs, with the wind, are out of earshot."""
    config, stems = FOREST + "bus = far\n[bus far]\n", product.new_path()
    settings = {"/bird/bus": "far"}
    stems.mkdir()
    product.render("--stems", stems, seconds=55, config=config, settings=settings, only="/daemon")
    microphone = room.spill(soundfile.read(stems / "far.wav")[0], -35)
    assert_empty(hear(product, microphone, config=config, settings=settings), 40)


@pytest.mark.slow
def test_steps_and_claps_raise_the_land_and_give_no_beats(product):
    visitors = np.concatenate([music.silence(15), room.knocks(12, -42, (80, 900), (0.45, 0.75)), music.silence(12),
                               room.knocks(12, -42, (800, 4000), (0.3, 1.5)), music.silence(12)])
    log = hear(product, room.spill(speakers(product, 63), -42) + visitors)
    assert min(height(log, 20, 27), height(log, 44, 51)) > 0.3
    assert not log.at("/beat/tick")
    assert_empty(log, 36, 39)
    assert_empty(log, 60)


@pytest.mark.slow
def test_a_fan_and_a_turn_of_the_volume_are_learnt(product):
    microphone = room.spill(speakers(product, 80), -48)
    microphone[12 * RATE:] *= 3
    microphone[45 * RATE:] += music.hiss(35, -38, 1, (50, 1500)) + music.tone(100, 35, 0.01)
    log = hear(product, microphone)
    assert_empty(log, 38, 45)
    assert height(log, 47, 51) > 0.2
    assert_empty(log, 72)


@pytest.mark.slow
def test_music_keeps_its_beats_for_minutes(product):
    song, beats = music.groove(124, 135)
    played = room.at_level(room.convolved(song, room.impulse_response(0.6, 0, 9)), -34)
    log = hear(product, room.spill(speakers(product, 150), -42) + np.concatenate([music.silence(15), played]))
    ticks = np.array(log.at("/beat/tick", 120, 149).times) - 15
    assert len(ticks) == pytest.approx(29 * 124 / 60, abs=1)
    assert np.abs(ticks[:, None] - beats).min(axis=1).max() < 0.02
    assert height(log, 120) > 0.4


def test_the_period_changes_no_byte(product):
    microphone = product.sound_file(music.hiss(8, -60) + np.concatenate([music.silence(6), music.hiss(2, -30, 1)]))
    setup = dict(music=microphone, config=FOREST, settings={"/audio/source": "line", "/bird/response": 1},
                 script=["1.01 /audio/source s room", "7.5 /audio/source s line"])
    first, second = (product.render("--period", period, audio=True, **setup) for period in (64, 4096))
    assert first.log.at("/audio/active", 6.5, 7.4).column()[0] == 1
    assert first.log == second.log == product.render(**setup).log
    assert first.audio.tobytes() == second.audio.tobytes()


def test_a_saved_state_knows_the_room(product):
    """Else a sound that is there from the start is taken for the room's steady noise."""
    quiet, crowd = {"/mix/mute": "on"}, music.hiss(3, -40, 1, (200, 3000))
    hear(product, music.silence(8), script=["7 /state/save s empty"], settings=quiet)
    for script, active in ((None, 0), (["0 /state/load s empty"], 1)):
        assert hear(product, crowd, script=script, settings=quiet).at("/audio/active", 2).column()[0] == active


@pytest.mark.parametrize("rate", [22050, 44100, 192000])
def test_any_rate_tells_a_new_sound_from_steady_noise(product, rate):
    microphone = music.hiss(7, -45, 2, (100, 8000)) * np.where(music.timeline(7) < 6, 1, 10)
    log = hear(product, microphone, "--rate", rate, config="[audio]\nsource = room\n[mix]\nmute = on\n")
    assert not any(log.at("/audio/active", 2, 6).column())
    assert all(log.at("/audio/active", 6.1).column())
