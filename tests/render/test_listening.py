"""What the daemon hears: beats, bars, features and hits."""
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from bench import beats as benchmark
from support import music, openmsx
from support.beat_scores import amlt, cmlt, distances, f_measure
from support.product import BUILD, RATE, SOURCE

QUIET_WORLD = {"/bird/activity": 0, "/spawn/count": 0}


def hear(product, samples, only="/beat/tick", *options, settings=None, **setup):
    return product.render(*options, music=samples, only=only, settings={**QUIET_WORLD, **(settings or {})}, **setup).log


def times(log, address="/beat/tick", start=0, end=np.inf):
    return np.array(log.at(address, start, end).times)


def values(log, address, start=0, end=np.inf):
    return np.array(log.at(address, start, end).column())


def worst_error(true, log, start, end):
    """The furthest that a true beat is from a tick, or a tick from a true beat, within a span."""
    due = true[(true >= start) & (true < end)]
    assert len(due) > 2
    return max(distances(due, times(log)).max(), distances(times(log, start=start, end=end), true).max(initial=0))


def downbeats(log, start=0):
    return np.array([tick.time for tick in log.at("/beat/tick", start) if tick.args[1] == 1])


def with_breakdown(bpm, seed, fade, bars=8):
    """Eight bars of groove, a breakdown of pads alone, and the groove again; also its beats and when it returns."""
    samples, beats = music.groove(bpm, (12 + bars) * 240 / bpm, seed)
    start, end = beats[32], beats[32 + 4 * bars]
    span = slice(round(start * RATE), round(end * RATE))
    samples[span] = 2 * music.pads(beats[::4], len(samples) / RATE, seed, fade)[span]
    return samples, beats, end


@pytest.mark.parametrize("make, bpm", [(music.kicks, 71.3), (music.kicks, 133), (music.groove, 96.5),
                                       (music.groove, 126), (music.groove, 171)])
def test_machine_music_is_exact(product, make, bpm):
    samples, beats = make(bpm, 25)
    log = hear(product, samples, "/beat/tick,/beat/bpm", settings={"/clock/bpm_min": bpm / 1.4, "/clock/bpm_max": bpm * 1.4})
    assert worst_error(beats, log, 12, 24) < 0.002
    assert np.abs(values(log, "/beat/bpm", 18) - bpm).max() < 0.02


@pytest.mark.parametrize("bpm, swing, kicks, snares, hats, bass", [
    pytest.param(126, 0.5, "x...", "....x...", "..x.", "..x.", id="house"),
    pytest.param(174, 0.5, "x.........x.....", "....x...", "x.", ".", id="drum and bass"),
    pytest.param(104, 0.67, "x.......", "....x...", "x.", "x...", id="shuffle"),
    pytest.param(88, 0.56, "x......x..x.....", "....x...", "x.", ".", id="hip-hop")])
def test_other_rhythms_are_followed_in_a_hall(product, bpm, swing, kicks, snares, hats, bass):
    plucked = music.struck(music.faded(music.note(0, 0.2, 0.2), 0.003), 0.15)
    lines = [(music.kick(), kicks), (music.snare(), snares), (music.hat(), hats), (plucked, bass)]
    samples, beats = music.drum_machine(lines, bpm, 18, swing)
    log = hear(product, music.in_a_hall(samples), "/beat/tick,/audio/drop")
    assert worst_error(beats, log, 7, 17.5) < 0.02 and not log.at("/audio/drop")
    assert distances(downbeats(log, 12), beats[::4]).max() < 0.02


@pytest.mark.parametrize("old, new", [(118, 137), (140, 98), (125, 125), (100, 112)])
def test_a_cut_is_followed_within_two_seconds(product, old, new):
    second, beats = music.groove(new, 10, seed=2)
    log = hear(product, np.concatenate([music.groove(old, 12.1)[0], second]))
    assert worst_error(beats + 12.1, log, 14.1, 21.5) < 0.04


@pytest.mark.parametrize("between", [music.silence(0.1), music.silence(1.6), music.hiss(12.1, -40)], ids=len)
def test_a_much_quieter_song_at_the_same_tempo_is_no_breakdown(product, between):
    (second, beats), start = music.groove(120, 14, seed=2, first=0.25), 12 + len(between) / RATE
    log = hear(product, np.concatenate([music.groove(120, 12)[0], between, 0.05 * second]))
    assert worst_error(beats + start, log, start + 7, start + 13.5) < 0.02


@pytest.mark.parametrize("bpm, end_bpm", [(105, 135), (130, 100)])
def test_a_gradual_change_of_tempo_is_followed(product, bpm, end_bpm):
    samples, beats = music.groove(bpm, 30, end_bpm=end_bpm)
    assert worst_error(beats, hear(product, samples), 6, 29) < 0.03


@pytest.mark.parametrize("bpm, seed, fade, bars", [(124, 0, 0.4, 8), (138, 1, 0.02, 16), (96, 2, 1, 4)])
def test_a_breakdown_keeps_the_beat_and_ends_in_one_drop(product, bpm, seed, fade, bars):
    samples, beats, back = with_breakdown(bpm, seed, fade, bars)
    log = hear(product, samples, "/beat/tick,/audio/drop,/audio/energy")
    assert worst_error(beats, log, 8, beats[-2]) < 0.02
    assert distances(downbeats(log, 12), beats[::4]).max() < 0.02
    assert times(log, "/audio/drop") == pytest.approx([back], abs=0.05)
    assert values(log, "/audio/energy", back - 0.5, back).max() < 0.75 * values(log, "/audio/energy")[-1]


@pytest.mark.parametrize("bpm", [122, 140])
def test_off_beat_hats_alone_do_not_turn_the_beat_round(product, bpm):
    kicks = "x..." * 32 + "...." * 24 + "x..." * 16
    samples, beats = music.drum_machine([(music.kick(), kicks), (music.open_hat(), "..x.")], bpm, 72 * 60 / bpm)
    log = hear(product, samples, "/beat/tick,/audio/drop")
    assert worst_error(beats, log, 8, beats[-2]) < 0.02
    assert times(log, "/audio/drop") == pytest.approx([beats[56]], abs=0.05)


def test_a_band_that_plays_loosely_keeps_its_beat_through_a_breakdown(product):
    beats = music.beat_times(112, 36)
    played = (beats + np.random.default_rng(1).normal(0, 0.008, len(beats)))[(beats < 18) | (beats > 26)]
    samples = music.strike(music.pads(np.arange(0, 36, 2.7), 36, fade=0.6), played, music.kick())
    music.strike(samples, played[1::2], music.snare())
    assert worst_error(beats, hear(product, samples), 6, 35) < 0.07


@pytest.mark.slow
def test_steady_music_has_no_drop(product):
    for samples in (music.groove(128, 30)[0], music.waltz(100, 30)[0], music.kicks(45, 30)[0],
                    np.concatenate([music.groove(120, 10)[0], music.silence(6), music.groove(130, 6)[0]])):
        assert not hear(product, samples, "/audio/drop")


@pytest.mark.parametrize("bpm, seed", [(90, 0), (120, 1), (150, 2), (180, 3)])
def test_a_waltz_has_three_beats_to_the_bar(product, bpm, seed):
    """A waltz at 180 is heard at half its tempo, unless the range rules that out."""
    samples, beats = music.waltz(bpm, 25, seed)
    log = hear(product, samples, "/beat/tick,/bar/meter", settings={"/clock/bpm_min": 100} if bpm > 170 else {})
    assert f_measure(beats[::3][beats[::3] > 14.9], downbeats(log, 14.9)) > 0.9
    assert worst_error(beats, log, 15, 24) < 0.03
    assert set(values(log, "/bar/meter", 15)) == {3}


@pytest.mark.parametrize("skipped", range(4))
def test_downbeats_are_found_wherever_the_music_is_joined(product, skipped):
    samples, beats = music.groove(122, 22, seed=skipped)
    start = beats[skipped] - 0.1
    log = hear(product, samples[round(start * RATE):])
    assert len(downbeats(log, 10)) >= 5 and distances(downbeats(log, 10), beats[::4] - start).max() < 0.01


def test_the_meter_follows_the_music_or_the_setting(product):
    samples = np.concatenate([music.groove(120, 15)[0], music.waltz(140, 20)[0], music.groove(110, 20)[0]])
    log = hear(product, samples, "/bar/meter")
    assert [set(values(log, "/bar/meter", end - 5, end)) for end in (15, 35, 55)] == [{4}, {3}, {4}]
    assert set(hear(product, samples[:15 * RATE], settings={"/clock/meter": 5}).at("/beat/tick").column(1)) == {1, 2, 3, 4, 5}


IDLE_INPUTS = {
    "hiss": lambda: music.hiss(20, -35),
    "hiss at the gate": lambda: music.hiss(20, -55),
    "rumble": lambda: music.hiss(20, -30, band=(20, 300)),
    "buzz": lambda: sum(music.tone(60 * harmonic, 20, 0.05 / harmonic) for harmonic in range(1, 12)),
    "hum and hiss": lambda: music.tone(50, 20, 0.03) + music.hiss(20, -50),
    "tone": lambda: music.tone(440, 20),
    "offset": lambda: music.silence(20) + 0.2,
}


@pytest.mark.parametrize("name", IDLE_INPUTS)
def test_an_idle_input_has_no_beats(product, name):
    idle = IDLE_INPUTS[name]()
    log = hear(product, np.concatenate([music.silence(1), idle]), "/beat,/audio/kick,/audio/snare,/audio/hat,/audio/onset")
    assert not log.at("/beat/tick") and not values(log, "/beat/bpm").any() and not values(log, "/beat/confidence").any()
    assert not [message for message in log if message.address.startswith("/audio") and message.time > 3]
    assert 11 < times(hear(product, np.concatenate([music.groove(120, 10)[0], idle])))[-1] < 20


@pytest.mark.parametrize("coast", [0, 2, 20])
def test_beats_coast_through_silence_at_their_tempo(product, coast):
    samples, beats = music.groove(120, 12)
    log = hear(product, samples, "/beat/tick,/beat/bpm", seconds=40, settings={"/clock/coast": coast})
    assert 12 + coast - 0.55 < times(log)[-1] < 12 + max(coast, 0.5) + 0.2
    assert distances(times(log, start=10), music.beat_times(120, 40)).max() < 0.01
    assert values(log, "/beat/bpm")[-1] == pytest.approx(120, abs=0.1)


def test_the_first_tempo_is_soon_and_right(product):
    for bpm in (88, 120, 145):
        told = hear(product, music.groove(bpm, 6)[0], "/beat/bpm")
        assert values(told, "/beat/bpm", 4.5).all()
        assert all(value == 0 or abs(value / bpm - 1) < 0.03 for value in values(told, "/beat/bpm"))


def test_confidence_is_high_on_a_beat_and_low_on_chance(product):
    chance = music.strike(music.silence(25), np.random.default_rng(2).uniform(0, 25, 90), music.snare())
    assert values(hear(product, music.groove(120, 15)[0], "/beat"), "/beat/confidence", 10).min() > 0.85
    assert values(hear(product, chance, "/beat"), "/beat/confidence", 10).mean() < 0.5


@pytest.mark.parametrize("low, high, wanted", [(50, 100, 64), (200, 400, 256), (20, 40, 32), (135, 120, 128),
                                               (60, 70, 64), (128, 128, 128)])
def test_the_tempo_folds_into_its_range(product, low, high, wanted):
    samples, beats = music.groove(128, 22)
    log = hear(product, samples, settings={"/clock/bpm_min": low, "/clock/bpm_max": high})
    assert np.diff(times(log, start=13)) == pytest.approx(60 / wanted, abs=0.005)
    assert distances(times(log, start=13), music.beat_times(max(wanted, 128), 23)).max() < 0.01


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 88200, 192000])
def test_every_rate_gives_the_same(product, rate):
    samples, beats = music.groove(117, 12)
    usual, log = (hear(product, samples, "/beat/tick,/audio", "--rate", hz) for hz in (RATE, rate))
    assert worst_error(beats, log, 7, 11.5) < 0.002
    if rate >= 44100:
        assert log.at("/beat/tick", 7).column(1) == usual.at("/beat/tick", 7).column(1)
        for address in ("/audio/level", "/audio/band/bass", "/audio/band/air", "/audio/brightness", "/audio/energy"):
            assert values(log, address, 5).mean() == pytest.approx(values(usual, address, 5).mean(), abs=0.04), address


@pytest.mark.slow
def test_gain_channels_and_lead_make_no_difference(product):
    samples, beats = music.groove(117, 14)
    usual = values(hear(product, samples, "/audio/level"), "/audio/level", 6).mean()
    for sound, settings in ((samples * 0.05, {}), (np.column_stack([0 * samples, samples * 0.05]), {}),
                            (np.column_stack([samples, -samples]), {"/audio/channel": "left"}), (samples + 0.2, {}),
                            (samples, {"/engine/lead_ms": 20}), (samples, {"/engine/lead_ms": 500})):
        log = hear(product, sound, "/beat/tick,/audio/level", settings=settings)
        assert worst_error(beats, log, 8, 13.5) < 0.002
        assert values(log, "/audio/level", 6).mean() == pytest.approx(usual, abs=0.05)


@pytest.mark.slow
def test_automatic_gain_settles_in_seconds_and_never_lifts_noise(product):
    loop = music.groove(120, 12)[0]
    samples = np.concatenate([loop, loop * 0.05, loop, music.hiss(15, -45), music.hiss(3, -62)])
    log = hear(product, samples, "/audio")
    for address in ("/audio/level", "/audio/band/bass", "/audio/band/mid", "/audio/band/air"):
        usual = values(log, address, 6, 10).mean()
        assert values(log, address, 17.5, 21.5).mean() == pytest.approx(usual, abs=0.08), address
        assert values(log, address, 25, 29).mean() == pytest.approx(usual, abs=0.08), address
        assert values(log, address, 53).max() < 0.01
    assert values(log, "/audio/energy", 23, 24).mean() > 0.6 < values(log, "/audio/energy", 10, 12).mean()
    assert values(log, "/audio/level", 38).max() < 0.05 and values(log, "/audio/energy", 50).max() < 0.05
    assert values(log, "/audio/active", 1, 51).all() and not values(log, "/audio/active", 52).any()


def test_attack_release_and_plain_gain(product):
    samples = np.concatenate([music.silence(1), music.tone(700, 4, 0.5), music.silence(2)])
    log = hear(product, samples, "/audio/level",
               settings={"/audio/auto_gain": 0, "/audio/attack_ms": 500, "/audio/release_ms": 1000})
    at = [values(log, "/audio/level", time)[0] for time in (1.52, 4.99, 6.02)]
    assert at == pytest.approx([0.5 * (1 - 1 / np.e), 0.5, 0.5 / np.e], abs=0.02)


def test_a_tone_shows_in_its_band_and_in_the_brightness(product):
    bands = {"sub": 40, "bass": 110, "lowmid": 400, "mid": 1200, "highmid": 3000, "presence": 5000, "air": 15000}
    log = hear(product, np.concatenate([music.tone(hz, 1.5) for hz in bands.values()]), "/audio")
    for index, (name, hz) in enumerate(bands.items()):
        levels = {band: values(log, f"/audio/band/{band}", 1.5 * index + 1.3)[0] for band in bands}
        assert levels.pop(name) > 0.8 and sorted(levels.values())[-2] < 0.1
        wanted = np.clip(np.log(hz / 100) / np.log(80), 0, 1)
        assert values(log, "/audio/brightness", 1.5 * index + 1.3)[0] == pytest.approx(wanted, abs=0.05)


@pytest.mark.parametrize("bpm, seed, gain", [(92, 0, 1), (124, 1, 0.05), (150, 4, 1)])
def test_each_drum_is_told_from_the_others(product, bpm, seed, gain):
    steps = music.beat_times(4 * bpm, 16)
    place = np.arange(len(steps)) % 16
    parts = {"kick": steps[np.isin(place, [0, 7, 10])], "snare": steps[np.isin(place, [4, 12])],
             "hat": steps[np.isin(place, [0, 2, 4, 6, 8, 9, 12, 14, 15])]}
    samples = music.pads(steps[::16], 16, seed)
    for name, sound in (("kick", music.kick(45 + 5 * seed)), ("snare", music.snare(seed)), ("hat", music.hat(seed))):
        music.strike(samples, parts[name], sound)
    parts["onset"] = np.unique(np.concatenate(list(parts.values())))
    log = hear(product, samples * gain, "/audio")
    for name, true in parts.items():
        heard = log.at(f"/audio/{name}")
        assert f_measure(true, np.array(heard.times), 0.03) >= 0.9, name
        assert heard.column(1) == list(range(len(heard))) and all(0 < value <= 1 for value in heard.column())
    assert np.median(distances(parts["kick"], times(log, "/audio/kick"))) <= 0.01
    snare = log.at("/audio/snare")[3]
    pulse = values(log, "/audio/pulse/snare", snare.time + 0.001, snare.time + 0.6)
    assert pulse[0] > 0.8 * snare.args[0] and np.all(np.diff(pulse) < 0) and pulse[-1] < 0.05


def test_a_snare_alone_is_no_hat(product):
    samples, beats = music.drum_machine([(music.snare(), "....x..."), (music.hat(), "..x.")], 120, 10)
    assert f_measure(beats + 0.25, times(hear(product, samples, "/audio/hat"), "/audio/hat"), 0.03) > 0.9


def test_wild_input_and_settings_stay_in_range(product):
    chance = np.random.default_rng(5)
    samples = np.concatenate([music.groove(120, 8)[0] * 40, chance.normal(size=RATE) * 1e-30, music.groove(200, 8)[0],
                              np.tile([4.0, -4.0], RATE), music.groove(60, 12)[0]])
    ends = {"/audio/gate_db": (-90, 0), "/audio/attack_ms": (0, 5000), "/audio/release_ms": (0, 10000),
            "/audio/energy_time": (0.1, 60), "/clock/bpm_min": (20, 400), "/clock/bpm_max": (20, 400),
            "/clock/coast": (0, 600), "/clock/meter": (0, 1, 12), "/clock/offset_ms": (-500, 500),
            "/clock/double": (1,), "/clock/halve": (1,), "/clock/downbeat": (1,), "/clock/phrase_bars": (1, 256)}
    script = [f"{time:.2f} {(address := chance.choice(list(ends)))} f {chance.choice(ends[address])}"
              for time in np.arange(4, 31, 0.2)]
    log = hear(product, samples, "/beat,/bar/phase,/phrase/phase,/audio/level,/audio/band,/audio/energy", script=script)
    assert len(log.at("/beat/tick")) > 10 and np.diff(times(log)).min() > 0.05
    unit = [m.args[0] for m in log if m.address not in ("/beat/tick", "/beat/bpm", "/beat/count")]
    assert 0 <= np.min(unit) and np.max(unit) <= 1 and values(log, "/beat/bpm").max() <= 420


def test_the_measures_of_the_benchmark():
    true = np.arange(0, 20, 0.5)
    assert (f_measure(true, true + 0.06), f_measure(true, true + 0.08), f_measure(true, true[::2])) == (1, 0, 2 / 3)
    assert (cmlt(true, true + 0.06), cmlt(true, true[::2]), amlt(true, true[::2]), amlt(true, true[::3])) == (1, 0, 1, 0)


def test_the_benchmark_scores_a_folder(product, tmp_path):
    folder, (samples, beats) = tmp_path / "music", music.groove(120, 15)
    folder.mkdir()
    product.sound_file(samples, path=folder / "a song.wav")
    words = [sys.executable, "-B", SOURCE / "tests/bench/beats.py", "--daemon", BUILD / "terrasongd", folder]
    (folder / "a song.beats").write_text("".join(f"{time}\t{i % 4 + 1}\r\n" for i, time in enumerate(beats)))
    assert product.run(*words).stdout.splitlines()[1].split()[:5] == ["terrasongd", "1.000", "1.000", "1.000", "1.000"]
    (folder / "a song.beats").write_text("0.5\nsoon\n")
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 1 and "a song.beats:2: 'soon'" in done.stderr


@pytest.mark.skipif(not shutil.which("aubiotrack"), reason="needs aubio-tools")
def test_the_benchmark_is_fair_to_aubiotrack_at_a_low_rate(tmp_path):
    samples, beats = music.groove(130, 15)
    soundfile.write(tmp_path / "song.wav", (samples[::2] + samples[1::2]) / 2, RATE // 2, "FLOAT")
    np.savetxt(tmp_path / "song.beats", beats)
    assert benchmark.score_folder(BUILD / "terrasongd", tmp_path)["aubiotrack"].mean("CMLt") > 0.8


@pytest.mark.slow
@pytest.mark.skipif(not openmsx.songs(), reason=f"needs {openmsx.PACKAGES}")
def test_accuracy_on_a_quarter_of_the_benchmark():
    result = benchmark.score_openmsx(BUILD / "terrasongd", every=4, with_aubio=False)["terrasongd"]
    assert result.mean("F") >= 0.85 and result.mean("downbeat F") >= 0.4, result.clips
