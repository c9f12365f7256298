"""Layouts, distance and the master section, measured on rendered sound."""
import re

import numpy as np
import pytest

from support.pools import cut
from support.product import BUILD, RATE

QUIET = {"/bird/activity": 0, "/terrain/speed": 0, "/mix/reverb_db": -60}
SPEAKER_NAMES = {
    "stereo": "left, right",
    "quad": "front left, front right, back left, back right",
    "5.1": "front left, front right, centre, lfe, surround left, surround right",
    "7.1": "front left, front right, centre, lfe, back left, back right, side left, side right",
    "7.1.4": "front left, front right, centre, lfe, back left, back right, side left, side right, "
             "top front left, top front right, top back left, top back right",
    "ring8": "front, front right, right, back right, back, back left, left, front left",
    "ambix": "W, Y, Z, X",
}


def config_value(name):
    found = re.search(rf'#define {name} "?([^"\n]*)', (BUILD / "config.h").read_text())
    return found and found[1]


needs_binaural = pytest.mark.skipif(not config_value("HAVE_BINAURAL"), reason="built without libmysofa")


def noise(seconds, level=0.1, channels=1):
    return np.random.default_rng(1).normal(0, level, (round(seconds * RATE), channels))


def tone(seconds, hz=200, level=0.2):
    return level * np.sin(2 * np.pi * hz * np.arange(round(seconds * RATE)) / RATE)


def db(audio):
    return 10 * np.log10(np.mean(np.square(audio, dtype=float), axis=0) + 1e-30)


def total_db(audio):
    return db(audio.ravel()) + 10 * np.log10(audio.shape[1])


def band_db(audio, low, high):
    spectrum = np.abs(np.fft.rfft(audio, axis=0)[low * len(audio) // RATE:high * len(audio) // RATE])
    return db(spectrum)


def pool(product, clip, **keys):
    keys = {"path": product.clip_folder([clip]), "trigger": "manual", "gain_spread_db": 0, "arc": 0, **keys}
    return "[pool p]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


def play_from(product, places, settings, clip=None, **keys):
    """A fifth of a second from each (bearing, elevation, metres): its place as logged, and its sound."""
    script = []
    for index, (bearing, elevation, metres) in enumerate(places):
        out, up = metres * np.cos(np.radians(elevation)), metres * np.sin(np.radians(elevation))
        region = {"bearing": bearing, "distance_min": out, "distance_max": out, "height_min": up, "height_max": up}
        script += [f"{index / 4} /pool/p/{key} f {value:.6f}" for key, value in region.items()]
        script.append(f"{index / 4} /pool/p/play")
    made = product.render(seconds=len(places) / 4 + 0.2, script=script, only="/clip/start", audio=True,
                          config=pool(product, noise(0.2) if clip is None else clip, **keys),
                          settings={**QUIET, **settings})
    assert len(made.log) == len(places)
    return [(np.array(m.args[3:6]), cut(made.audio, m.time, m.time + 0.2)) for m in made.log]


def test_ambix_encodes_each_direction(product):
    random = np.random.default_rng(4)
    places = [(random.uniform(-180, 180), random.uniform(-85, 85), random.uniform(1, 30)) for _ in range(12)]
    for (right, up, ahead), audio in play_from(product, places, {"/mix/layout": "ambix"}):
        w = audio[:, 0].astype(float)
        assert w @ audio / (w @ w) == pytest.approx(
            [1, *np.array([-right, up, ahead]) / np.linalg.norm([right, up, ahead])], abs=1e-3)


@pytest.mark.parametrize("layout, angles", [
    ("stereo", [(-90, 0), (90, 0)]),
    ("quad", [(-45, 0), (45, 0), (-135, 0), (135, 0)]),
    ("5.1", [(-30, 0), (30, 0), (0, 0), None, (-110, 0), (110, 0)]),
    ("7.1.4", [(-30, 0), (30, 0), (0, 0), None, (-150, 0), (150, 0), (-90, 0), (90, 0),
               (-45, 45), (45, 45), (-135, 45), (135, 45)]),
    ("ring8", [(45 * index, 0) for index in range(8)]),
    ("custom", [(100, 0), None, (-20, 60), None, (200, -10)]),
])
def test_a_sound_at_a_speaker_comes_from_it_alone(product, layout, angles):
    placed = [channel for channel, angle in enumerate(angles) if angle]
    heard = play_from(product, [(*angles[channel], 5) for channel in placed] + [(17, 23, 5)],
                      {"/mix/layout": layout, "/mix/speakers": "100, lfe, -20/60, off, 200/-10"})
    for channel, (_, audio) in zip(placed, heard):
        levels = db(audio)
        assert len(levels) == len(angles) and np.delete(levels, channel).max() < levels[channel] - 55
    assert np.ptp([total_db(audio) for _, audio in heard]) < 0.05


def test_distance_lowers_level_and_treble(product):
    places = [(0, 0, metres) for metres in (1, 10, 20, 40, 80)]
    sounds = [audio[:, 0] for _, audio in play_from(product, places, {})]
    bass = np.array([band_db(audio, 100, 400) for audio in sounds])
    treble = np.array([band_db(audio, 8000, 16000) for audio in sounds]) - bass
    assert np.diff(bass)[1:] == pytest.approx(-3, abs=0.3) and bass[3] - bass[0] == pytest.approx(-10, abs=0.5)
    assert (np.diff(treble) < -0.5).all() and treble[-1] - treble[0] < -5
    steep = [band_db(audio[:, 0], 100, 400) for _, audio in play_from(product, places, {"/mix/rolloff_db": 6})]
    assert steep[4] - steep[3] == pytest.approx(-6, abs=0.2)


@pytest.mark.parametrize("layout", ["stereo", pytest.param("binaural", marks=needs_binaural)])
def test_a_wide_clip_keeps_its_stereo_and_its_level_wherever_it_is(product, layout):
    clip = noise(0.2, channels=2) * [1, 0.25]
    for _, audio in play_from(product, [(0, 0, 1), (120, 30, 300)], {"/mix/layout": layout}, clip, width=1):
        assert db(audio) == pytest.approx(db(clip), abs=0.3)


@needs_binaural
def test_binaural_has_the_cues_of_a_head(product):
    bearings = [-90, -45, -10, 0, 10, 45, 90, 180]
    places = [(bearing, 0, 2) for bearing in bearings] + [(0, 60, 2)]
    sounds = [audio for _, audio in play_from(product, places, {"/mix/layout": "binaural"})]
    (_, stereo), = play_from(product, [(0, 0, 2)], {})

    def left_lag_ms(audio):
        cross = np.fft.rfft(audio[:, 0]) * np.fft.rfft(audio[:, 1]).conj()
        cross[1200 * len(audio) // RATE:] = 0
        return (np.argmax(np.roll(np.fft.irfft(cross), 100)[:200]) - 100) * 1000 / RATE

    lags = np.array([left_lag_ms(audio) for audio in sounds[:7]])
    louder_right = np.array([np.diff(db(audio))[0] for audio in sounds[:7]])
    assert (np.diff(lags) > 0).all() and lags[3] == 0 and 0.55 < lags[-1] < 0.9
    assert (np.sign(louder_right.round()) == np.sign(bearings[:7])).all() and louder_right[-1] > 10
    assert np.abs([total_db(audio) - total_db(stereo) for audio in sounds]).max() < 4.5

    def colour(audio):
        return np.array([band_db(audio[:, 0], hz, hz + 1000) for hz in range(1000, 12000, 1000)])

    ahead, behind, above = (colour(sounds[index]) for index in (3, 7, 8))
    assert np.ptp(ahead - behind) > 5 and np.ptp(ahead - above) > 5
    onsets = [np.argmax(np.abs(audio).max(axis=1) > 1e-4) for audio in [stereo, *sounds]]
    assert np.ptp(onsets) < RATE / 5000


@needs_binaural
def test_another_sofa_file_is_read_and_a_bad_one_is_named(product):
    whole = open(config_value("DEFAULT_SOFA_FILE"), "rb").read()
    settings = {"/mix/layout": "binaural"}
    (_, usual), = play_from(product, [(40, 0, 2)], settings)
    (_, copied), = play_from(product, [(40, 0, 2)], {**settings, "/mix/sofa_file": product.text_file(whole, ".sofa")})
    assert np.array_equal(usual, copied)
    for path in (product.new_path(".sofa"), product.folder, product.text_file("words"), product.text_file(b""),
                 product.text_file(whole[:len(whole) // 2])):
        words = product.daemon_words(f"[mix]\nlayout = binaural\nsofa_file = {path}\n")
        done = product.run(*words, "--render", "--duration", 1, "--out", product.new_path(".wav"))
        assert done.returncode == 1 and ".conf:3" in done.stderr and str(path) in done.stderr, done.stderr


@pytest.mark.parametrize("lines, line, said", [("layout = custom\nspeakers = -30 left", 3, '"left"'),
                                               ("layout = custom", 2, "no speakers")])
def test_a_bad_custom_layout_is_refused(product, lines, line, said):
    done = product.run(*product.daemon_words(f"[mix]\n{lines}\n"), "--check")
    assert done.returncode == 1 and f".conf:{line}" in done.stderr and said in done.stderr, done.stderr


@pytest.mark.parametrize("layout", SPEAKER_NAMES)
def test_the_speaker_test_sounds_each_channel_in_turn(product, layout):
    names = SPEAKER_NAMES[layout].split(", ")
    made = product.render(seconds=len(names) + 1, script=["0 /mix/test"], only="/mix/testing", audio=True,
                          settings={**QUIET, "/mix/layout": layout})
    assert made.log.args == [[index + 1, name] for index, name in enumerate(names)]
    for channel, start in enumerate(made.log.times):
        burst = cut(made.audio, start, start + 1)
        assert db(cut(burst, 0.1, 0.6))[channel] == pytest.approx(-26, abs=2.5)
        assert not np.delete(burst, channel, axis=1).any()


def test_one_channel_is_tested_and_a_test_is_ended(product):
    script = ["0 /mix/test_channel i 3", "2 /mix/test", "2.5 /mix/test_channel i 0", "4 /mix/test_channel i 5",
              "4.5 /mix/mute i 1", "5 /mix/test"]
    log = product.render(seconds=6, script=script, only="/mix,/fail", settings={**QUIET, "/mix/layout": "quad"}).log
    assert log.at("/mix/testing").column() == [3, 1]
    assert log.at("/fail").column(1) == ["there is no channel 5; use 1 to 4",
                                         "the output is muted; set /mix/mute to 0"]


def test_faders_and_mute_glide(product):
    script = ["0 /pool/p/play", "1 /mix/gain_db f -6", "2 /mix/clips_db f 10", "3 /mix/birds_db f -60",
              "4 /mix/mute i 1", "5 /mix/mute i 0", "6 /mix/clips_db f -60"]
    audio = product.render(seconds=7, script=script, audio=True, settings=QUIET,
                           config=pool(product, tone(8), width=1)).audio[:, 0]
    levels = np.array([db(cut(audio, second + 0.2, second + 1)) for second in range(7)])
    assert (levels - levels[0])[[1, 2, 3, 5]] == pytest.approx([-6, 4, 4, 4], abs=0.01)
    assert levels[[4, 6]].max() < -200
    assert np.abs(np.diff(audio[RATE // 2:], 2)).max() < 0.001


def test_birds_have_their_own_fader(product):
    def sing(settings):
        return product.render(seconds=3, script=["0 /bird/sing i 0"], audio=True, settings={**QUIET, **settings}).audio

    usual = sing({})
    assert usual.any() and np.array_equal(usual, sing({"/mix/clips_db": -60}))
    assert total_db(sing({"/mix/birds_db": -12})) - total_db(usual) == pytest.approx(-12, abs=0.01)
    assert not sing({"/mix/mute": 1}).any()


def test_clips_duck_under_the_music(product):
    silence = np.zeros((2 * RATE, 1))
    music = np.concatenate([silence, noise(3), silence, silence, noise(2, level=0.001)])

    def levels(settings):
        audio = product.render(music=music, script=["0 /pool/p/play"], audio=True, settings={**QUIET, **settings},
                               config=pool(product, tone(12), width=1)).audio[:, 0]
        assert np.abs(np.diff(audio[RATE // 2:], 2)).max() < 0.001
        found = np.array([db(cut(audio, start, start + 0.05)) for start in (1.9, 2.4, 4.9, 5.5, 8.9, 10.9)])
        return found - found[0]

    assert levels({}) == pytest.approx(0, abs=0.01)
    _, soon, under, letting_go, after, below_threshold = levels({"/mix/duck_db": 15, "/mix/duck_release_ms": 600})
    assert soon < -14.5 and under == pytest.approx(-15, abs=0.05)
    assert -14 < letting_go < -4 and after > -0.2 and below_threshold > -0.01


@pytest.mark.parametrize("layout", ["7.1.4", pytest.param("binaural", marks=needs_binaural)])
def test_256_moving_voices_give_the_same_bytes_at_any_period(product, layout):
    config = pool(product, noise(1, 0.3), voices=256, pitch_spread=24, anchor="world", arc=360, gain_db=12)
    script = [f"{index / 400} /pool/p/play" for index in range(300)]
    short, long = (product.render("--period", period, seconds=1.5, script=script, only="/clip/start", audio=True,
                                  config=config, settings={"/mix/layout": layout, "/terrain/speed": 30})
                   for period in (17, 8192))
    assert len(short.log) == 300 and 0.9 < np.abs(short.audio).max() <= 1
    assert np.array_equal(short.audio, long.audio)
