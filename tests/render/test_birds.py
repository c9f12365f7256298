"""The birds, as the log and the sound of a render show them."""
import numpy as np
import pytest

from support.product import RATE

SILENT_WET = {"/bird/activity": 0, "/terrain/speed": 0, "/day/source": "manual"}
SILENT = {**SILENT_WET, "/mix/reverb_db": -60}
DAWN = {"/day/source": "manual", "/day/hour": 6}
NEAR = {"/bird/distance_min": 10, "/bird/distance_max": 10}


def songs(product, seconds, settings, **options):
    return product.render(seconds=seconds, only="/bird/song", settings=settings, **options).log


def solos(product, species, settings=None, every=6.2, **options):
    """The sound of one song for each of `species`, sung in turn."""
    made = product.render(seconds=len(species) * every + 0.2, only="/bird/song", audio=True,
                          script=[f"{i * every:.2f} /bird/sing i {number}" for i, number in enumerate(species)],
                          settings={**SILENT, **(settings or {})}, **options)
    assert [song.args[0] for song in made.log] == list(species)
    return [made.audio[round(song.time * RATE):round((song.time + song.args[2]) * RATE)] for song in made.log]


def powers(audio, size=512):
    """Power by frame and frequency, under a window whose leakage is below -110 dB."""
    mono = audio.sum(1).astype(float)
    frames = np.lib.stride_tricks.sliding_window_view(mono, size)[::size // 2]
    return np.abs(np.fft.rfft(frames * np.kaiser(size, 15))) ** 2


def loud_frames(power, within_db):
    return power[power.sum(1) > power.sum(1).max() * 10 ** (-within_db / 10)]


def pool_of(product, *partials):
    """A config whose pool holds a recording of (hertz, level) partials."""
    turns = 2 * np.pi * np.arange(RATE // 2) / RATE
    folder = product.clip_folder([0.1 * sum(level * np.sin(hz * turns) for hz, level in partials)])
    return f"[pool takes]\npath = {folder}\ntrigger = manual\n[bird]\npool = takes\n"


def test_a_song_sounds_from_its_message_for_its_seconds_and_no_longer(product):
    made = product.render(seconds=8, only="/bird", audio=True, script=["1 /bird/sing ii 2 3"], settings=SILENT)
    (song,) = [message for message in made.log if message.address == "/bird/song"]
    assert list(song.args[:2]) == [2, 3] and 1 < song.time <= 1.08
    heard = np.flatnonzero(np.abs(made.audio).max(1) > 1e-5) / RATE
    assert heard[0] == pytest.approx(song.time, abs=0.01)
    assert heard[-1] == pytest.approx(song.time + song.args[2], abs=0.02)
    singing = [message.time for message in made.log if message.address == "/bird/singing" and message.args[0]]
    assert [singing[0], singing[-1]] == pytest.approx([song.time, song.time + song.args[2]], abs=0.02)


def test_birds_told_to_sing_at_places_in_one_frame_each_sing_at_their_own(product):
    script = ["1 /bird/sing_at ifff 2 -5 0 0", "1 /bird/sing_at ifffi 2 60 1 2 3", "1 /bird/sing_at ifff 8 0 0 0"]
    log = product.render(seconds=2, only="/bird/song,/fail", script=script, settings={**SILENT, "/bird/individuals": 4}).log
    places = {song.args[1]: song.args[3:] for song in log.at("/bird/song")}
    assert places.pop(3) == [60, 1, 2] and list(places.values()) == [[-5, 0, 0]]
    assert "no species 8" in log.at("/fail")[0].args[1]


def test_a_placed_song_is_heard_from_its_side_and_changes_no_other_song(product):
    placed, plain = (product.render(seconds=9, only="/bird/song", audio=True, settings=SILENT,
                                    script=[f"0.1 {first}", "7 /bird/sing ii 2 0"])
                     for first in ("/bird/sing_at ifffi 2 5 0 0 0", "/bird/sing ii 2 0"))
    left, right = placed.audio[:6 * RATE].std(0)
    assert right > 3 * left and placed.log[1] == plain.log[1]


def test_a_state_keeps_a_place_that_is_yet_to_be_sung_from(product):
    product.render(seconds=1, settings=SILENT, script=["0.5 /bird/sing_at ifff 2 7 8 9", "0.5 /state/save s told"])
    assert [song.args[3:] for song in songs(product, 1, SILENT, script=["0.2 /state/load s told"])] == [[7, 8, 9]]


def test_a_bird_that_does_not_exist_is_refused(product):
    script = ["0.1 /bird/sing i 8", "0.2 /bird/sing i -1", "0.3 /bird/sing ii 0 4", "0.4 /bird/species i 9",
              "0.5 /bird/sing i 8"]
    log = product.render(seconds=1, only="/bird/song,/fail", script=script, settings=SILENT).log
    assert [message.address for message in log] == ["/fail"] * 3 + ["/bird/song"]
    assert "no species 8" in log[0].args[1] and "0 to 7" in log[0].args[1] and "no individual 4" in log[2].args[1]


def test_a_lone_bird_breaks_off_to_sing_again_without_a_click(product):
    made = product.render(seconds=4, only="/bird/song", audio=True, settings={**SILENT, "/bird/individuals": 1},
                          script=[f"{i * 0.23:.2f} /bird/sing i 7" for i in range(12)])
    assert len(made.log) == 12
    power = powers(made.audio)
    assert power[:, 100:].sum(1).max() < 1e-7 * power.sum(1).max()  # The owl has nothing above 9 kHz.


def test_a_song_at_ten_metres_peaks_near_minus_18_db(product):
    peaks = [20 * np.log10(np.abs(audio).max()) for audio in solos(product, range(8), NEAR)]
    assert np.median(peaks) == pytest.approx(-18, abs=2) and np.ptp(peaks) < 10


def test_species_can_be_told_apart_by_ear(product):
    species = np.arange(32) % 8
    marks = []
    for audio in solos(product, species, {"/bird/song_limit": 3}, every=3.1):
        power = powers(audio, 256)
        rhythm = np.abs(np.fft.rfft(np.sqrt(power) - np.sqrt(power).mean(0), 2048, axis=0)) ** 2
        rhythm = np.add.reduceat(rhythm.sum(1), 2 ** np.arange(3, 10))
        marks.append(np.sqrt([*power.sum(0) / power.sum(), *rhythm / rhythm.sum()]))
    apart = np.linalg.norm(np.array(marks)[:, None] - marks, axis=2) + 9 * np.eye(len(marks))
    assert np.mean(species[apart.argmin(1)] == species) >= 0.75


def test_no_song_stops_dead_with_the_default_reverb(product):
    made = product.render(seconds=8 * 4, only="/bird/song", audio=True, settings={**SILENT_WET, "/bird/song_limit": 2},
                          script=[f"{4 * number} /bird/sing i {number}" for number in range(8)])
    assert len(made.log) == 8
    for song in made.log:
        end = round((song.time + song.args[2]) * RATE)
        last, after = made.audio[end - RATE // 5:end], made.audio[end + RATE // 20:end + RATE // 4]
        assert -35 < 20 * np.log10(after.std() / last.std()) < 0


@pytest.mark.parametrize("seed, crier", [(0, 0), (1, 1)])
def test_the_crier_is_noisy_and_the_owl_is_a_low_pure_hoot(product, seed, crier):
    cry, hoot = (loud_frames(powers(audio, 1024), 10) for audio in solos(product, [crier, 7], NEAR, seed=seed))

    ratios = np.arange(cry.shape[1]) / cry.argmax(1)[:, None]
    between_harmonics = cry[(ratios > 0.6) & (ratios < 0.9)]
    assert 2400 < np.median(cry.argmax(1)) * RATE / 1024 < 5500
    assert 10 * np.log10(between_harmonics.sum() / cry.sum()) > -19
    assert hoot[:, :1500 * 1024 // RATE].sum() > 0.999 * hoot.sum()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_no_two_hoots_match_wave_for_wave(product, seed):
    """Of the pairs among twelve songs' openings, the five that are most alike."""
    hoots = [audio[:RATE // 3:12].sum(1) for audio in solos(product, [7] * 12, {"/bird/individuals": 1}, seed=seed)]
    hoots = [hoot / np.linalg.norm(hoot) for hoot in hoots]
    likeness = sorted(np.abs(np.correlate(one, other, "full")).max() for i, one in enumerate(hoots) for other in hoots[:i])
    assert np.mean(likeness[-5:]) < 0.75


def test_strangeness_fills_out_the_pure_tones_of_life(product):
    def purity(strangeness):
        sung = solos(product, range(7), {"/bird/strangeness": strangeness, "/bird/song_limit": 2}, every=2.1)
        power = np.concatenate([loud_frames(powers(audio), 20) for audio in sung])
        near_peak = np.abs(np.arange(power.shape[1]) - power.argmax(1)[:, None]) <= 5
        return np.mean((power * near_peak).sum(1) / power.sum(1))

    assert purity(0) > purity(0.5) > purity(1) and purity(0) > 0.9 and purity(1) < 0.85


@pytest.mark.parametrize("seed", [1, 2])
def test_the_oscillator_adds_nothing_at_a_low_rate_that_a_high_one_lacks(product, seed):
    def picture(rate):
        settings = {**SILENT, **NEAR, "/bird/strangeness": 0.7, "/bird/song_limit": 2, "/mix/air_distance": 10000}
        made = product.render("--rate", rate, seconds=17, audio=True, only="/bird/song", settings=settings, seed=seed,
                              script=[f"{i * 2.1:.1f} /bird/sing i {i}" for i in range(8)])
        power = powers(made.audio, 256 * rate // 24000)[:, :129]
        return power / power.sum()

    low, high = picture(24000), picture(96000)
    near = np.lib.stride_tricks.sliding_window_view(np.pad(high, 1), (3, 3)).max((2, 3))
    assert np.maximum(low - 10 * near, 0).sum() < 1e-7


@pytest.mark.parametrize("seed", [1, 2])
def test_no_grain_folds_over_to_below_a_high_song(product, seed):
    config = pool_of(product, *((3000 * n, n ** -1.5) for n in range(1, 8)))
    settings = {**NEAR, "/bird/source": "grains", "/bird/pitch": 12, "/bird/song_limit": 2, "/mix/air_distance": 10000}
    for audio in solos(product, range(7), settings, every=2.1, config=config, seed=seed):
        power = powers(audio)
        lowest = loud_frames(power, 40).argmax(1).min()
        assert power[:, :lowest // 3].sum() < 1e-6 * power.sum()


def test_grains_carry_the_timbre_of_the_recording(product):
    def fifth_db(audio):
        """The level at one and a half times the pitch, where the oscillator has nothing."""
        power = loud_frames(powers(audio), 10)
        pitches, frames = power.argmax(1), np.arange(len(power))
        return np.median(10 * np.log10(power[frames, pitches * 3 // 2] / power[frames, pitches]))

    def is_grainy(**settings):
        sung = solos(product, range(4), {**NEAR, "/bird/song_limit": 2, **settings}, every=2.1, config=config, seed=3)
        return [bool(-20 < fifth_db(audio) < -5) for audio in sung]

    config = pool_of(product, (3000, 1), (4500, 0.35))
    assert is_grainy(**{"/bird/source": "grains"}) == [True] * 4
    assert is_grainy() == [False, True, False, True]
    assert is_grainy(**{"/bird/source": "oscillator"}) == [False] * 4


def test_without_a_recording_to_cut_the_oscillator_sings(product):
    plain = solos(product, [1])[0]
    missing = solos(product, [1], {"/bird/source": "grains", "/bird/pool": "nowhere"})[0]
    silent = solos(product, [1], {"/bird/source": "grains"}, config=pool_of(product, (3000, 0)))[0]
    assert np.abs(plain).max() > 0.01 and np.array_equal(plain, missing) and np.array_equal(plain, silent)


def test_a_grain_song_outlives_the_reload_of_its_pool(product):
    config = pool_of(product, (3000, 1))
    whole, reloaded = (product.render(seconds=4, audio=True, config=config, settings=SILENT, only="/bird/song",
                                      script=["0 /bird/sing i 1", *more]).audio for more in ([], ["0.3 /reload"]))
    assert np.abs(whole[RATE // 2:]).max() > 0.01 and np.array_equal(whole, reloaded)


def test_dawn_is_loud_noon_is_calm_and_the_night_is_the_owls(product):
    dawn, noon, night = (songs(product, 180, {**DAWN, "/day/hour": hour}) for hour in (6, 13, 1))
    assert len(dawn) > 120 and len(dawn) > 2.5 * len(noon) and len(noon) > 1.5 * len(night)
    assert np.mean([song.args[0] == 7 for song in night]) > 0.5
    assert {song.args[0] for song in dawn} >= set(range(7))
    assert max(song.args[2] for song in dawn) <= 6


def test_activity_sets_how_much_they_sing_and_voices_how_many_at_once(product):
    none, some, many = (songs(product, 60, {**DAWN, "/bird/activity": activity, "/bird/voices": 5})
                        for activity in (0, 0.2, 1))
    assert not none and 0 < 2 * len(some) < len(many)
    at_once = [[other.args[:2] for other in many if other.time <= song.time < other.time + other.args[2] - 1e-4]
               for song in many]
    assert max(map(len, at_once)) == 5
    assert all(len(set(map(tuple, birds))) == len(birds) for birds in at_once)


def test_neighbours_answer(product):
    def answered(chance):
        log = songs(product, 240, {**DAWN, "/bird/activity": 0.15, "/bird/answer": chance})
        return np.mean([any(other.args[0] == song.args[0] and other.args[1] != song.args[1] and
                            -0.31 < other.time - song.time - song.args[2] < 1.31 for other in log) for song in log])

    assert answered(0) < 0.15 and answered(1) > 0.7


def test_music_rouses_or_hushes_them(product):
    seconds = np.arange(40 * RATE) / RATE
    music = product.sound_file(np.random.default_rng(1).normal(0, 0.2, len(seconds)) * np.exp(-6 * (seconds % 0.25)))
    hushed, deaf, roused = (songs(product, 40, {**DAWN, "/bird/response": response, "/bird/answer": 0}, music=music)
                            for response in (-1, 0, 1))
    assert 1.5 * len(hushed) < len(deaf) < len(roused) / 1.5


@pytest.mark.parametrize("trigger", ["beat", "bar"])
def test_songs_start_on_the_beat(product, trigger):
    settings = {**DAWN, "/bird/trigger": trigger, "/clock/source": "fixed", "/clock/bpm": 133}
    log = product.render(seconds=40, only="/bird/song,/beat/tick", settings=settings).log
    beats = {tick.time for tick in log if tick.address == "/beat/tick" and (trigger == "beat" or tick.args[1] == 1)}
    starts = [song.time for song in log if song.address == "/bird/song"]
    assert len(starts) > 15 and set(starts) <= beats


def test_with_no_beats_they_do_not_wait_for_one(product):
    assert len(songs(product, 30, {**DAWN, "/bird/trigger": "bar"})) > 15


@pytest.mark.parametrize("world", [{"/terrain/speed": 0, "/terrain/peak": 0}, {"/terrain/speed": 100},
                                   {"/terrain/shape": "island"}, {"/terrain/plants": 0, "/camera/altitude": 500}])
def test_birds_are_near_and_some_overhead_in_every_world(product, world):
    places = np.array([song.args[3:6] for song in songs(product, 60, {**DAWN, **world})])
    away = np.linalg.norm(places, axis=1)
    assert away.min() > 2.99 and away.max() < 40.1
    assert 0.1 < np.mean(places[:, 1] > 0.7 * away) < 0.5


def test_the_birds_have_a_seed_of_their_own_that_can_change(product):
    def sung(**setup):
        script = [*setup.pop("before", []), *(f"{2 + i} /bird/sing i {i % 8}" for i in range(10))]
        return [song.args[:3] for song in songs(product, 13, SILENT, script=script, **setup) if song.time > 2]

    assert sung(seed=5) == sung(seed=1, before=["0 /bird/sing i 1", "1 /seed/birds i 5"]) != sung(seed=1)


@pytest.mark.parametrize("trigger", ["free", "beat"])
def test_a_loaded_state_sings_on_as_the_unbroken_run(product, trigger):
    settings = {"/day/hour": 5.5, "/bird/voices": 4, "/bird/trigger": trigger, "/clock/source": "fixed"}
    whole = songs(product, 70, settings, script=["30.37 /state/save s half"])
    resumed = songs(product, 43, {}, script=["3.37 /state/load s half"], seed=9)
    first, second = ([(song.time - start, *song.args) for song in log if song.time > start + 0.5]
                     for log, start in ((whole, 30), (resumed, 3)))
    assert len(first) > 20 and np.array(second) == pytest.approx(np.array(first), abs=1e-4)


@pytest.mark.parametrize("rate", [8000, 192000])
@pytest.mark.parametrize("end", [0, 1])
def test_every_parameter_is_safe_at_either_end(product, rate, end):
    ends = {"species": (1, 64), "individuals": (1, 8), "voices": (1, 32), "answer": (0, 1), "strangeness": (0, 1),
            "song_limit": (0.5, 30), "pitch": (-24, 12), "distance_min": (200, 1), "distance_max": (1, 1)}
    settings = {**DAWN, "/bird/activity": 1, **{f"/bird/{key}": pair[end] for key, pair in ends.items()}}
    made = product.render("--rate", rate, seconds=5, only="/bird/song", audio=True, settings=settings,
                          config=pool_of(product, (1000, 1)))
    assert made.log and 1e-3 < np.abs(made.audio).max() <= 1


def test_the_send_sets_how_much_of_a_song_rings_on(product):
    def tail(send_db):
        made = product.render(seconds=8, only="/bird/song", audio=True, script=["0.1 /bird/sing i 2"],
                              settings={**SILENT_WET, "/bird/send_db": send_db})
        return made.audio[round((made.log[0].time + made.log[0].args[2] + 0.05) * RATE):].std()

    assert tail(-60) == 0 and tail(6) / tail(-6) == pytest.approx(10 ** (12 / 20), rel=0.01)
