"""What pools promise, measured on the log and the sound of renders."""
import numpy as np
import pytest

from support.pools import cut, hiss, level_db, most_at_once, plays, pool, render, sharpest_bend, spans, tone
from support.product import RATE


@pytest.mark.parametrize("seed", [1, 2])
def test_rests_follow_a_bell_curve_and_grow_with_the_clip(product, seed):
    folder = product.clip_folder(tone(200, 0.02 * (i + 1)) for i in range(5))
    played = spans(render(product, pool(folder, gap_min=0.16, gap_max=0.04, gap_by_length=0.5), 60, seed=seed).log)
    rests = np.array([after[0] - end - 0.5 * args[2] for (_, end, args), after in zip(played, played[1:])])
    assert len(rests) > 250 and 0.04 <= rests.min() and rests.max() <= 0.16
    assert 0.58 < np.mean(np.abs(rests - 0.1) < 0.02) < 0.76
    assert all(abs(end - start - args[2]) < 3e-6 for start, end, args in played)


def test_a_rest_under_way_follows_the_gaps(product):
    config = pool(product.clip_folder([tone(200, 0.1)]), gap_min=3000, gap_max=3000)
    log = render(product, config, 4, script=["0 /pool/p/play", "1 /pool/p/gap_min f 2", "1 /pool/p/gap_max f 2"]).log
    assert np.diff(log.at("/clip/start").times) == pytest.approx([2.1], abs=1e-4)


@pytest.mark.parametrize("picker", ["guarded", "history", "queue"])
def test_a_sounding_clip_is_not_picked_while_another_is_free(product, picker):
    folder = product.clip_folder(tone(200, seconds) for seconds in (0.05, 0.06, 0.07, 0.3, 1.1))
    for voices in (3, 9):
        log = render(product, pool(folder, picker=picker, voices=voices, gap_max=0.1), 10).log
        played = spans(log)
        assert most_at_once(log) == voices
        for start, _, args in played:
            sounding = {a[1] for s, e, a in played if s < start - 0.005 and e > start + 0.005}
            near = {a[1] for s, e, a in played if s <= start + 0.005 and e >= start - 0.005}
            assert args[1] not in sounding or len(near) == 5 or start > 8.5


def test_weights_come_from_the_config(product):
    folder = product.clip_folder(tone(200, 0.002) for _ in range(8))
    made = render(product, pool(folder, picker="history", weights="CLIP00.wav 0, clip0[12]* 0.05, no such.wav 2"), 5)
    files = made.log.at("/clip/start").column(1)
    assert "clip00.wav" not in files and 0 < files.count("clip01.wav") < files.count("clip05.wav") / 2
    assert "no such.wav" in made.stderr
    for weights in ("clip00.wav", "clip00.wav -1", "* 0"):
        done = product.run(*product.daemon_words(pool(folder, weights=weights)), "--render", "--duration", 1)
        assert done.returncode == 1 and "weigh" in done.stderr


def test_beats_and_bars_are_thinned_by_every_offset_and_chance(product):
    folder = product.clip_folder([tone(200, 0.02)])
    config = (pool(folder, "back", trigger="beat", every=2, offset=1) + pool(folder, "bar", trigger="bar", every=2)
              + pool(folder, "maybe", trigger="beat", chance=0.3) + pool(folder, "never", chance=0))
    log = render(product, config, 48, only="/clip/start,/beat/tick", settings={"/clock/bpm": 400}).log
    places = {m.time: m.args[1] for m in log.at("/beat/tick")}
    starts = {name: [m.time for m in log.at("/clip/start") if m.args[0] == name] for name in ("back", "bar", "maybe", "never")}
    assert starts["back"] == [time for time, place in places.items() if place in (2, 4)]
    assert starts["bar"] == [time for time, place in places.items() if place == 1][::2]
    assert set(starts["maybe"]) <= set(places) and 0.2 < len(starts["maybe"]) / len(places) < 0.4
    assert not starts["never"]


def test_a_loop_cut_to_the_beat_misses_none(product):
    config = pool(product.clip_folder([tone(200, 60 / 131)]), trigger="beat")
    log = render(product, config, 20, only="/clip/start,/beat/tick", settings={"/clock/bpm": 131}).log
    assert log.at("/clip/start").times == log.at("/beat/tick").times


def test_onsets_start_clips(product):
    music = np.zeros(6 * RATE)
    hits = [1.0, 1.7, 2.9, 3.4, 4.8]
    for seed, time in enumerate(hits):
        music[round(time * RATE):][:4800] = hiss(0.1, seed, 0.3) * np.exp(-np.arange(4800) / 800)
    log = render(product, pool(product.clip_folder([tone(200, 0.02)]), trigger="onset"), 6, music=music).log
    assert np.array(log.at("/clip/start").times) - hits == pytest.approx([0.07] * 5, abs=0.03)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_spawn_clip_follows_its_sphere(product, seed):
    box = {"/spawn/box_width": 16, "/spawn/box_height": 4, "/spawn/box_depth": 16, "/spawn/box_x": 0, "/spawn/box_y": 0,
           "/spawn/box_z": 0, "/spawn/speed_min": 3, "/spawn/speed_max": 4, "/spawn/lifetime": 2, "/spawn/count": 0}
    made = render(product, pool(product.clip_folder([tone(500, 2.5)]), trigger="spawn"), 12, seed=seed, audio=True,
                  only="/clip,/spawn/new", script=[f"{3 * i} /spawn/burst i 1" for i in range(4)],
                  settings={**box, "/mix/layout": "ambix", "/terrain/speed": 10})
    assert made.log.at("/clip/start").times == made.log.at("/spawn/new").times
    turned = []
    for born, clip in zip(made.log.at("/spawn/new"), made.log.at("/clip/start")):
        assert clip.args[3:6] == born.args[1:4]
        heard = []
        for age in np.arange(0.1, 2.45, 0.1):
            place = np.array(born.args[1:4]) + np.array(born.args[5:8]) * min(age, born.args[8])
            w, left, up, ahead = cut(made.audio, born.time + age - 0.005, born.time + age + 0.005).T
            heard.append(np.array([-left @ w, up @ w, ahead @ w]) / np.linalg.norm([left @ w, up @ w, ahead @ w]))
            assert np.linalg.norm(place) < 2 or heard[-1] @ place / np.linalg.norm(place) > np.cos(np.radians(4))
        turned.append(np.degrees(np.arccos(heard[0] @ heard[-1])))
    assert max(turned) > 20


def test_pitch_and_level_vary_within_their_spreads(product):
    config = pool(product.clip_folder([tone(1000, 0.1)]), gap_min=0.05, gap_max=0.05, pitch_spread=7, gain_spread_db=6)
    made = render(product, config, 15, audio=True)
    semitones, levels = [], []
    for start, end, args in spans(made.log):
        sound = cut(made.audio, start + 0.005, end - 0.01)
        hz = np.abs(np.fft.rfft(sound.sum(1), RATE)).argmax()
        assert hz * args[2] == pytest.approx(100, rel=0.005)
        assert level_db(cut(made.audio, end + 0.005, end + 0.04)) < -90
        semitones.append(12 * np.log2(hz / 1000))
        levels.append(level_db(sound) - level_db(tone(1000, 0.1)[:, None]))
    assert np.abs(semitones).max() <= 7 and np.std(semitones) == pytest.approx(7 / 3, rel=0.25)
    assert np.abs(levels).max() <= 6 and np.std(levels) == pytest.approx(2, rel=0.25)


def test_fades_shape_a_clip_and_shrink_to_fit(product):
    folder = product.clip_folder([tone(500, 1)])
    whole = level_db(tone(500, 1)[:, None])
    for fade_in, fade_out, halfway_in, halfway_out in ((0.2, 0.4, 0.1, 0.8), (20, 60, 0.125, 0.625)):
        made = render(product, pool(folder, trigger="manual", fade_in=fade_in, fade_out=fade_out), 1.5, script=plays(1, 0), audio=True)
        for time in made.log.at("/clip/start").times[0] + np.array([halfway_in, halfway_out]):
            assert level_db(cut(made.audio, time - 0.005, time + 0.005)) - whole == pytest.approx(-3, abs=0.3)


def test_clips_of_a_few_frames_play(product):
    folder = product.clip_folder(np.full(frames, 0.5) for frames in (1, 2, 3, 10, 100))
    made = render(product, pool(folder, trigger="manual"), 1, script=plays(5, 0.1), audio=True)
    assert sorted(round(args[2] * RATE) for _, _, args in spans(made.log)) == [1, 2, 3, 10, 100]
    assert all(np.abs(cut(made.audio, start, start + 0.003)).max() > 0.05 for start, _, _ in spans(made.log))


def test_taking_over_level_and_mute_never_click(product):
    folder = product.clip_folder(tone(100 + 7 * i, 1) for i in range(4))
    script = [*plays(8, 0.0731), "2 /pool/p/play", "2.2 /pool/p/gain_db f -12", "2.5 /pool/p/mute i 1", "2.7 /pool/p/play"]
    made = render(product, pool(folder, trigger="manual", voices=2), 3.5, script=script, audio=True, only="/clip,/fail")
    played = spans(made.log)
    assert len(played) == len(made.log.at("/clip/start")) == 9 and most_at_once(made.log) == 2
    assert [end for _, end, _ in played[:6]] == [start for start, _, _ in played[2:8]]
    assert sharpest_bend(made.audio) < 0.005
    assert level_db(cut(made.audio, 2.1, 2.2)) - level_db(cut(made.audio, 2.35, 2.5)) == pytest.approx(12, abs=0.3)
    assert 2.5 < played[-1][1] < 2.65 and level_db(cut(made.audio, played[-1][1] + 0.01, 3.5)) < -100
    assert "muted" in made.log.at("/fail")[0].args[1]


@pytest.mark.parametrize("voices", [1, 256])
def test_a_flood_of_plays_stays_bounded_and_smooth(product, voices):
    folder = product.clip_folder(tone(60 + i, 0.5, 0.002) for i in range(3))
    config = pool(folder, trigger="manual", voices=voices, fade_in=0.01)
    made = render(product, config, 1.2, script=plays(5000, 0.0001), audio=True)
    starts = made.log.at("/clip/start")
    assert len(spans(made.log)) == len(starts) >= 100 and most_at_once(made.log) == voices
    assert starts[-1].time < 0.6 and sharpest_bend(made.audio) < 0.01 * np.abs(made.audio).max()


def test_all_pools_share_256_voices_and_a_bed_keeps_its_own(product):
    folder = product.clip_folder([tone(100, 3, 0.001)])
    config = pool(folder, "a", voices=200, gap_max=1) + pool(folder, "b", voices=200, gap_max=1) + pool(folder, "bed", trigger="bed")
    log = render(product, config, 4).log
    assert most_at_once(log) == 256
    assert [end - start for start, end, args in spans(log) if args[0] == "bed"] == pytest.approx([3])


@pytest.mark.parametrize("lengths", [[3], [0.4, 5, 2, 1, 7]])
def test_a_bed_is_even_whatever_its_clips(product, lengths):
    folder = product.clip_folder(hiss(seconds, seed, 0.1 / 4 ** (seed % 3)) for seed, seconds in enumerate(lengths))
    config = pool(folder, trigger="bed", match_loudness="on", gain_spread_db=12, gap_max=9, chance=0, arc=360, distance_max=90)
    made = render(product, config, 25, audio=True)
    assert np.ptp([level_db(cut(made.audio, time, time + 0.1)) for time in np.arange(2.2, 24.9, 0.1)]) < 1
    assert most_at_once(made.log) <= 3


def test_loudness_is_matched_to_the_target(product):
    folder = product.clip_folder([tone(997, 1, 0.5), tone(997, 0.1, 0.01), np.stack([tone(997, 1, 0.05)] * 2, 1), np.zeros(100)])
    made = render(product, pool(folder, match_loudness="on", loudness_lufs=-30, width=0), 2.5, audio=True)
    levels = {args[1]: level_db(cut(made.audio, start + 0.01, end - 0.01)) for start, end, args in spans(made.log) if args[2] > 0.05}
    assert list(levels.values()) == pytest.approx([-30] * 3, abs=0.3)


def test_clips_lie_in_their_region(product):
    config = pool(product.clip_folder([tone(200, 0.01)]), bearing=-90, arc=60, distance_min=20, distance_max=10, height_min=5, height_max=8)
    x, y, z = np.array([args[3:6] for args in render(product, config, 3).log.at("/clip/start").args]).T
    for values, low, high in ((np.degrees(np.arctan2(x, z)), -120, -60), (np.hypot(x, z), 10, 20), (y, 5, 8)):
        assert low - 1e-3 <= values.min() and values.max() <= high + 1e-3 and np.ptp(values) > 0.9 * (high - low)


def test_a_clip_in_the_world_is_left_behind(product):
    folder = product.clip_folder([tone(300, 3)])
    for anchor, loss_db in (("listener", (-0.1, 0.1)), ("world", (6, 30))):
        audio = render(product, pool(folder, anchor=anchor), 3, audio=True, settings={"/terrain/speed": 30, "/mix/rolloff_db": 3}).audio
        assert loss_db[0] < level_db(cut(audio, 0.1, 0.2)) - level_db(cut(audio, 2.8, 2.9)) < loss_db[1]


def test_a_pool_sounds_from_the_coast_where_there_is_one(product):
    config = pool(product.clip_folder([tone(300, 0.5)]), anchor="coast")
    island, flight = (render(product, config, 1, settings={"/terrain/shape": shape}).log.at("/clip/start")[-1].args[3:6]
                      for shape in ("island", "flight"))
    assert np.hypot(island[0], island[2]) > 10 and island[1] < 0 and flight == [0, 0, 2]


def test_a_bed_leaves_out_the_silence_at_its_clips_ends(product):
    folder = product.clip_folder(np.pad(hiss(1.5, i), (RATE // 2 * i, RATE)) for i in range(3))
    setup = dict(config=pool(folder, trigger="bed", crossfade=0.2), seconds=8, audio=True)
    whole = render(product, script=["3.3 /state/save s bed"], **setup)
    resumed = render(product, script=["3.3 /state/load s bed"], seed=2, **setup)
    for made in whole, resumed:
        assert np.ptp([level_db(cut(made.audio, start, start + 0.1)) for start in np.arange(0.4, 7.9, 0.1)]) < 1.5
    assert np.abs(cut(whole.audio - resumed.audio, 4, 8)).max() < 1e-5
    lengths = render(product, pool(folder, voices=3), 0.2).log.at("/clip/start").column(2)
    assert sorted(lengths) == [2.5, 3, 3.5]


def direction(audio, start, end):
    """Right, up and ahead, from a stretch of AmbiX."""
    w, y, z, x = cut(audio, start, end).astype(float).T
    towards = np.array([-w @ y, w @ z, w @ x])
    return towards / np.linalg.norm(towards)


def test_a_sound_stays_in_the_world_when_the_listener_leaps_across_the_island(product):
    config = pool(product.clip_folder([hiss(3, 1)]), trigger="manual", anchor="world", distance_min=50, distance_max=50)
    audio = render(product, config, 2, audio=True, script=["0 /pool/p/play", "1 /camera/walk ff 50 50"],
                   settings={"/terrain/shape": "island", "/mix/layout": "ambix", "/height/pulse": 0}).audio
    assert direction(audio, 0.5, 1) == pytest.approx([0, 0, 1], abs=0.05)
    assert direction(audio, 1.5, 2) == pytest.approx([-1, 0, 0], abs=0.05)


def test_gliding_the_size_of_the_land_sweeps_no_sound_away(product):
    config = pool(product.clip_folder([hiss(3, 1)]), trigger="manual", anchor="world")
    audio = render(product, config, 2, audio=True, script=["0 /pool/p/play", "0.5 /glide sff /terrain/size 100 1"],
                   settings={"/terrain/shape": "island", "/mix/layout": "ambix", "/height/pulse": 0}).audio
    assert direction(audio, 1.6, 2) == pytest.approx([0, 0, 1], abs=0.05)


def test_a_long_bed_follows_the_coast_and_its_own_bearing(product):
    folder = product.clip_folder([hiss(10, 1)])
    island = {"/terrain/shape": "island", "/island/raggedness": 0, "/mix/layout": "ambix", "/camera/x": 0, "/camera/z": 1.6}
    audio = render(product, pool(folder, trigger="bed", anchor="coast", bed_width=0, crossfade=0.1), 3, audio=True,
                   script=["1 /glide sff /camera/x 1.6 1", "1 /glide sff /camera/z 0 1"], settings=island).audio
    place = render(product, pool(folder, anchor="coast"), 0.2, settings={**island, "/camera/x": 1.6, "/camera/z": 0}
                   ).log.at("/clip/start")[0].args[3:6]
    assert direction(audio, 0.5, 1)[2] < -0.8 and place[0] < 0
    assert direction(audio, 2.5, 3) == pytest.approx(place / np.linalg.norm(place), abs=0.05)
    audio = render(product, pool(folder, trigger="bed", bed_width=0, crossfade=0.1), 2, audio=True,
                   script=["1 /pool/p/bearing f 90"], settings={"/mix/layout": "ambix"}).audio
    assert direction(audio, 1.3, 2) == pytest.approx([1, 0, 0], abs=0.05)


@pytest.mark.parametrize("keys, address, inside, outside", [
    ({"hour_from": 22, "hour_to": 4}, "/day/hour", 1, 12), ({"layer_min": 1, "layer_max": 1}, "/layer/manual", 1, 2)])
def test_a_pool_keeps_to_its_hours_and_layers(product, keys, address, inside, outside):
    config = (pool(product.clip_folder([tone(200, 0.1)]), **keys)
              + pool(product.clip_folder([hiss(20, 1)]), "bed", trigger="bed", crossfade=0.5, **keys))
    made = render(product, config, 6, audio=True, script=[f"1 {address} f {inside}", f"3 {address} f {outside}"],
                  settings={address: outside, "/layer/source": "manual", "/clock/source": "audio"})
    starts = made.log.at("/clip/start").times
    assert 1 < min(starts) < 1.2 and 2.9 < max(starts) < 3.2 and len(spans(made.log)) == len(starts)
    assert level_db(cut(made.audio, 3.25, 3.35)) > -35 and level_db(cut(made.audio, 3.7, 6)) < -100


def test_a_pool_has_its_own_streams(product):
    folder = product.clip_folder(tone(200, 0.05) for _ in range(9))

    def choices(config, **setup):
        log = render(product, config, 5, **setup).log
        return [(m.time, m.args[1:6]) for m in log.at("/clip/start") if m.args[0] == "p"]

    own = pool(folder, gap_max=0.2, arc=360, pitch_spread=2)
    alone = choices(own)
    assert alone == choices(pool(folder, "other", voices=4) + own) == choices(own, seed=5, settings={"/seed/pools": 1})
    assert alone != choices(own, seed=5)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_loaded_state_goes_on_as_the_unbroken_run(product, seed):
    short = product.clip_folder(tone(200, 0.1 + 0.3 * i, 0) for i in range(7))
    config = (pool(short, "a", voices=3, gap_max=1, pitch_spread=3, arc=360, chance=0.8, every=2)
              + pool(short, "b", trigger="beat", picker="queue", voices=2, gap_max=0.5)
              + pool(short, "c", picker="history", voices=9)
              + pool(product.clip_folder(hiss(3 + i, i) for i in range(3)), "bed", trigger="bed", pitch_spread=1))
    state = ("--state-dir", product.folder)
    whole = render(product, config, 20, *state, script=["8 /state/save s half"], seed=seed, audio=True)
    resumed = render(product, config, 15, *state, script=["3 /state/load s half"], seed=seed + 7, audio=True)
    first, second = whole.log.at("/clip/start", 8.1, 19.9), resumed.log.at("/clip/start", 3.1, 14.9)
    assert len(first) > 50 and first.args == second.args
    assert np.array(first.times) - second.times == pytest.approx(5, abs=1e-5)
    assert np.ptp([level_db(cut(resumed.audio, time, time + 0.1)) for time in np.arange(2.2, 5, 0.1)]) < 2
    assert np.abs(cut(whole.audio, 14, 19) - cut(resumed.audio, 9, 14)).max() < 1e-4


def test_a_state_outlives_its_pools_and_files(product):
    folder = product.clip_folder(tone(200, 0.05) for _ in range(12))
    state = ("--state-dir", product.folder)
    config = pool(folder, trigger="manual")
    before = render(product, config + pool(folder, "gone"), 2, *state, script=[*plays(8, 0.1), "1.5 /state/save s old"]).log
    heard = [args[1] for args in before.at("/clip/start").args if args[0] == "p"]
    (folder / heard[0]).rename(folder / "a new name.wav")
    after = render(product, pool(folder, "fresh", chance=0) + config, 2, *state, script=["0 /state/load s old", *plays(3, 0.1, 0.5)], seed=9).log
    assert len(after.at("/clip/start")) == 3 and not set(after.at("/clip/start").column(1)) & set(heard)


def test_a_pools_send_sets_its_tail_and_reaches_a_clip_that_is_sounding(product):
    folder = product.clip_folder([hiss(2, 1)])

    def tail_db(*script, **keys):
        made = render(product, pool(folder, trigger="manual", **keys), 2.5, script=[*plays(1, 0), *script],
                      settings={"/mix/reverb_db": -10, "/mix/reverb_time": 0.5}, audio=True)
        return level_db(cut(made.audio, 2.1, 2.3))

    usual = tail_db()
    assert [tail_db(send_db=-12), tail_db("0.5 /pool/p/send_db f 6")] == pytest.approx([usual - 12, usual + 6], abs=0.1)
    assert tail_db(send_db=-60) < -150 < -70 < usual


@pytest.mark.parametrize("decorrelate, least, most", [("off", 0.99, 1.01), ("on", 0, 0.3)])
def test_a_bed_differs_in_each_speaker_on_request(product, decorrelate, least, most):
    config = pool(product.clip_folder([hiss(4, 1)]), trigger="bed", decorrelate=decorrelate)
    audio = render(product, config, 3, settings={"/mix/layout": "quad"}, audio=True).audio
    assert least <= np.abs(np.corrcoef(audio.T) - np.eye(4)).max() <= most
