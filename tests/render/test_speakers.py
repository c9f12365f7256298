"""The reverb, trims, delays and the crossover, from the config to rendered sound."""
import numpy as np
import pytest
import soundfile

from support.product import RATE

QUIET = {"/bird/activity": 0}


def energy_db(audio):
    return 10 * np.log10(np.sum(np.square(audio, dtype=float), axis=0) + 1e-30)


def speaker_test(product, mix):
    """The burst on the second channel of 5.1."""
    return product.render(seconds=1.2, script=["0 /mix/test_channel i 2"], audio=True, settings=QUIET,
                          config=f"[mix]\nlayout = 5.1\n{mix}\n").audio


@pytest.mark.parametrize("trims, delays", [
    ("0 -6", "0 2.5"), ("0,-6,0,0,0,0", "0,2.5,"), ("+0 dB, \u22126 dB", "0ms,\u00a02.5 MS"), ("0\t-6.0", "0 ,  2.5")])
def test_lists_as_people_write_them_trim_and_delay_their_channel(product, trims, delays):
    plain, aligned = speaker_test(product, ""), speaker_test(product, f"trims_db = {trims}\ndelays_ms = {delays}")
    frames = round(0.0025 * RATE)
    assert np.abs(plain).max() > 0.05
    assert np.abs(aligned[frames:] - plain[:-frames] * 10 ** (-6 / 20)).max() < 1e-6


def test_the_lowest_trim_is_off(product):
    assert not speaker_test(product, "trims_db = 0 -60").any()


def test_the_crossover_moves_the_bass_to_the_lfe_channel(product):
    plain, split = (np.abs(np.fft.rfft(speaker_test(product, mix)[:RATE], axis=0)) for mix in ("", "crossover_hz = 120"))
    bass, treble = energy_db(split[10:50]) - energy_db(plain[10:50, 1]), energy_db(split[500:]) - energy_db(plain[500:, 1])
    assert abs(bass[3]) < 0.5 and bass[1] < -25
    assert abs(treble[1]) < 0.1 and treble[3] < -45


@pytest.mark.parametrize("line, complaint", [
    ("trims_db = 0 loud", '"loud" will not do as the trim of channel 2; give numbers from -60 to 24 dB'),
    ("trims_db = 25", '"25" will not do as the trim of channel 1'),
    ("trims_db = nan", '"nan" will not do'),
    ("trims_db = dB", '"dB" will not do'),
    ("trims_db = 0 -1,5", "has a comma that could mean two things"),
    ("trims_db = 0,,3", "leaves a channel out; write 0 for it"),
    ("trims_db = 0 0 0", "there are 3 trims, but the layout ends at channel 2"),
    ("delays_ms = 0 -1", '"-1" will not do as the delay of channel 2; give numbers from 0 to 250 ms'),
    ("delays_ms = 1 2 3", "there are 3 delays, but the layout ends at channel 2"),
    ("delays_ms =" + " 1" * 33, "there are more than 32 delays"),
    ("crossover_hz = 80", "has no LFE channel to feed"),
    ("crossover_hz = 5", "5 Hz is too low; give 20 or more"),
])
def test_a_bad_setup_is_refused_with_its_line(product, line, complaint):
    config = product.text_file(f"[mix]\n{line}\n", ".conf")
    for mode in (["--check"], ["--render", "--duration", 0.1, "--out", product.new_path(".wav")]):
        done = product.run(*product.daemon_words(config=config), *mode)
        assert done.returncode != 0 and f"{config}:2" in done.stderr and complaint in done.stderr, done.stderr


def song(product, *options, script=(), config=None, settings=None):
    """One song's sound, and the frame at which it is over."""
    made = product.render(*options, seconds=9, script=["0 /bird/sing i 0", *script], only="/bird/song", audio=True,
                          config=config, settings={**QUIET, **(settings or {})})
    return made.audio, round((made.log[0].time + made.log[0].args[2] + 0.05) * RATE)


def test_a_song_has_a_tail_unless_the_reverb_or_its_send_is_off(product):
    wet, end = song(product)
    dry, unsent = (song(product, settings={address: -60})[0] for address in ("/mix/reverb_db", "/bird/send_db"))
    assert dry.any() and not dry[end:].any() and np.array_equal(dry, unsent)
    assert wet[end:].any() and -15 < energy_db((wet - dry).ravel()) - energy_db(dry.ravel()) < 0


@pytest.mark.parametrize("change, silences", [("mute i 1", True), ("birds_db f -60", True), ("clips_db f -60", False)])
def test_the_faders_include_the_tail(product, change, silences):
    audio, _ = song(product, script=[f"8 /mix/{change}"], settings={"/mix/reverb_time": 20})
    assert np.abs(audio[7 * RATE:8 * RATE]).max() > 1e-5
    assert audio[round(8.2 * RATE):].any() != silences


def test_a_bus_takes_the_tail_along_and_has_no_trims(product):
    folder = product.new_path("")
    main, _ = song(product, "--stems", folder, config="[bus far]\n[bird]\nbus = far\n[mix]\ntrims_db = -6\n")
    assert not main.any()
    assert np.array_equal(soundfile.read(folder / "far.wav", dtype="float32")[0], song(product)[0])
