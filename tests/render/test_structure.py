"""The world follows the shape of a track and of a set, with nothing configured."""
import numpy as np
import pytest

from support import arrangements, music
from support.product import RATE

WATCHED = ("/terrain/height,/layer/change,/beat/tick,/audio/intensity,/audio/build,/audio/drop,/audio/section,"
           "/audio/track")
SHORT = (("groove", 12), ("breakdown", 6), ("build", 8), ("drop", 6))


def hear(product, samples, *options, only=WATCHED, **setup):
    return product.render(*options, music=samples, only=only, **setup).log


def times(log, address):
    return np.array([message.time for message in log if message.address == address])


def values(log, address, start=0, end=np.inf):
    return np.array([m.args[0] for m in log if m.address == address and start <= m.time < end])


@pytest.mark.parametrize("bpm, seed, kicks, rises_by, gap_beats", [
    (126, 1, "four", "riser", 2), (174, 2, "broken", "roll", 4), (140, 3, "half", "filter", 4),
    (100, 4, "four", "roll", 1), (132, 5, "four", "riser", 0)])
@pytest.mark.slow
def test_the_land_tells_breakdown_build_and_drop(product, bpm, seed, kicks, rises_by, gap_beats):
    samples, sections = arrangements.track(bpm, seed, kicks=kicks, rises_by=rises_by, gap_beats=gap_beats)
    log = hear(product, samples)

    def late_means(address, name):
        return np.array([values(log, address, (s.start + 2 * s.end) / 3, s.end).mean()
                         for s in sections if s.name.endswith(name)])

    drops = np.array([section.start for section in sections if section.name == "drop"])
    late = times(log, "/audio/drop") - drops
    assert late.min() > -0.02 and late.max() < (0.1 if gap_beats >= 2 else 60 / bpm + 0.3)
    assert late_means("/terrain/height", "breakdown")[0] < 0.35
    assert late_means("/terrain/height", "drop").min() > late_means("/terrain/height", "groove")[1] + 0.1
    assert late_means("/audio/build", "build").min() > 0.4
    assert max(late_means("/audio/build", name).max() for name in ("groove", "drop", "breakdown")) < 0.1
    for drop in times(log, "/audio/drop"):
        assert values(log, "/terrain/height", drop + 0.4, drop + 4).min() > 0.89
        assert values(log, "/terrain/height", drop - 0.3, drop).max() >= values(
            log, "/terrain/height", drop - 3, drop - 2).min()
    calls = times(log, "/audio/section")
    heard = [np.any((calls >= section.start - 0.1) & (calls < section.start + 5)) for section in sections[1:]]
    assert sum(heard) >= len(heard) - 2 and len(calls) <= len(heard) + 2
    assert len(times(log, "/audio/track")) == 0


@pytest.mark.slow
def test_layers_change_on_bar_lines_and_stay(product):
    log = hear(product, arrangements.track(124, 6)[0])
    bar_lines = [m.time for m in log if m.address == "/beat/tick" and m.args[1] == 1]
    allowed = np.concatenate([bar_lines, times(log, "/audio/drop")])
    changes = times(log, "/layer/change")[times(log, "/layer/change") > bar_lines[0]]
    assert set(values(log, "/layer/change")) == {0, 1, 2, 3}
    assert np.abs(changes[:, None] - allowed).min(1).max() < 0.011
    assert np.median(np.diff(changes)) > 6


@pytest.mark.slow
def test_intensity_does_not_depend_on_the_playing_level(product):
    samples = arrangements.track(128, 7, SHORT)[0]
    loud, quiet = (hear(product, samples * gain) for gain in (1, 0.2))
    assert np.ptp(values(loud, "/audio/intensity", 10)) > 0.8
    assert np.abs(values(loud, "/audio/intensity", 10) - values(quiet, "/audio/intensity", 10)).mean() < 0.02
    assert times(quiet, "/audio/drop") == pytest.approx(times(loud, "/audio/drop"), abs=0.02)


@pytest.mark.slow
def test_structure_is_causal_and_the_same_at_any_period(product):
    samples = arrangements.track(128, 8, SHORT)[0]
    whole = hear(product, samples, "--period", 1024)
    cut = hear(product, samples[:50 * RATE], "--period", 100)
    assert len(times(cut, "/audio/drop")) == 1
    assert [m for m in cut if m.time < 49.9] == [m for m in whole if m.time < 49.9]


@pytest.mark.parametrize("bpm, kicks", [(122, "four"), (172, "broken")])
@pytest.mark.slow
def test_a_steady_loop_stays_put(product, bpm, kicks):
    log = hear(product, arrangements.track(bpm, 9, [("groove", 56)], kicks)[0])
    for address in ("/layer/change", "/audio/drop", "/audio/section", "/audio/track"):
        assert not np.any(times(log, address) > 20), address
    assert 0.5 < values(log, "/audio/intensity", 20).mean() < 0.8
    assert values(log, "/audio/build").max() < 0.1
    ticks = times(log, "/beat/tick")[30:40]
    lifts = [values(log, "/terrain/height", t, t + 0.05).max() - values(log, "/terrain/height", t - 0.05, t).min()
             for t in ticks]
    assert np.median(lifts) == pytest.approx(0.09, abs=0.02)


@pytest.mark.slow
def test_hiss_and_silence_have_no_structure(product):
    steps = np.repeat([0.02, 1, 0, 0.2, 0.02], 12 * RATE)
    swell = np.geomspace(0.01, 1, 40 * RATE)
    for samples in (music.hiss(60, -20) * steps, music.hiss(40, -20, band=(2000, 12000)) * swell):
        log = hear(product, samples)
        assert [m for m in log if m.address in ("/audio/drop", "/audio/section", "/audio/track")] == []
        assert values(log, "/audio/build").max() < 0.1
    log = hear(product, np.concatenate([music.groove(120, 12)[0], music.silence(14)]))
    assert values(log, "/terrain/height", 8, 12).min() > 0.4
    assert values(log, "/terrain/height", 22).max() == 0


@pytest.mark.slow
@pytest.mark.parametrize("tempos, crossfade_s", [((124, 140, 100), 8), ((126, 126, 126), 4 * 240 / 126)])
def test_each_new_track_is_heard_once_and_brings_a_palette(product, tempos, crossfade_s):
    form = (("groove", 16), ("breakdown", 8), ("drop", 16), ("groove", 16))
    tracks = [arrangements.track(bpm, 20 + index, form)[0] for index, bpm in enumerate(tempos)]
    samples, starts = arrangements.crossfade(tracks, crossfade_s)
    log = hear(product, samples, only="/audio/track,/palette/number")
    late = times(log, "/audio/track") - starts
    assert late.min() > 0 and late.max() < 25
    assert list(values(log, "/audio/track")) == [0, 1]
    assert times(log, "/palette/number")[-2:] == pytest.approx(times(log, "/audio/track"), abs=0.01)


def test_a_drop_called_by_hand_is_not_heard_again(product):
    samples, sections = arrangements.track(128, 10, SHORT)
    early = sections[-1].start - 0.3
    log = hear(product, samples, only=WATCHED + ",/audio/pulse/drop", script=[f"{early} /audio/call_drop"])
    assert times(log, "/audio/drop") == pytest.approx([early], abs=0.011)
    assert values(log, "/audio/pulse/drop", early + 1.45, early + 1.55).mean() == pytest.approx(np.exp(-1), abs=0.02)
    assert values(log, "/terrain/height", early + 0.4, early + 4).min() > 0.89


def test_after_a_restart_a_breakdown_is_still_low(product):
    samples, sections = arrangements.track(128, 11, (("groove", 16), ("breakdown", 12)))
    cut = round(sections[1].start + 6)
    product.render(music=samples, script=[f"{cut} /state/save s show"], only="/done")
    resumed = hear(product, samples[cut * RATE:], script=["0 /state/load s show"])
    afresh = hear(product, samples[cut * RATE:])
    assert values(resumed, "/audio/intensity", 6, 12).max() < 0.2 < values(afresh, "/audio/intensity", 6, 12).mean()


@pytest.mark.parametrize("band", [5, 13, 20, 30])
def test_the_spectrum_peaks_in_the_band_of_a_tone(product, band):
    samples = music.tone(40 * 2 ** ((band + 0.5) / 4), 2, 0.1)
    log = hear(product, samples, only="/audio/spectrum", settings={"/audio/auto_gain": 0})
    levels = np.array(log[-5].args)
    assert len(levels) == 32 and levels.argmax() == band
    assert 0.5 < levels.max() < 0.61  # -20 dB, on a scale of 50
    assert levels[np.abs(np.arange(32) - band) > 5].max() < 0.05


@pytest.mark.parametrize("source", ["kick", "snare", "hat", "intensity", "build"])
def test_the_height_can_follow_a_drum_or_the_structure(product, source):
    stream = f"/audio/{source}" if source in ("intensity", "build") else f"/audio/pulse/{source}"
    log = hear(product, arrangements.track(150, 12, (("groove", 4), ("build", 8)))[0], only=f"/terrain/height,{stream}",
               settings={"/height/pulse": 1, "/height/pulse_source": source})
    assert values(log, stream).max() > 0.5
    assert values(log, "/terrain/height") == pytest.approx(values(log, stream), abs=0.04)
