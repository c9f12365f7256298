"""The fixed clock, the user's corrections, and the streams that follow the beat."""
import numpy as np
import pytest

from support import music
from support.beat_scores import distances

FIXED = {"/clock/source": "fixed", "/bird/activity": 0, "/spawn/count": 0}


def run(product, seconds, *script, only="/beat/tick,/fail,/clock", settings=None, **setup):
    return product.render(seconds=seconds, script=list(script), only=only, settings={**FIXED, **(settings or {})}, **setup).log


def run_audio(product, samples, *script):
    return run(product, None, *script, music=samples, settings={"/clock/source": "audio"})


def ticks(log, start=0, end=np.inf):
    return np.array(log.at("/beat/tick", start, end).times)


def test_the_fixed_clock_never_drifts(product):
    log = run(product, 120, settings={"/clock/bpm": 133.25, "/clock/meter": 7})
    counts, places, tempos = zip(*log.at("/beat/tick").args)
    assert ticks(log) - ticks(log)[0] == pytest.approx(np.arange(len(counts)) * 60 / 133.25, abs=1.2e-5)
    assert counts == tuple(range(267)) and places == tuple(count % 7 + 1 for count in counts) and set(tempos) == {133.25}


def test_streams_turn_over_as_the_beat_plays(product):
    log = run(product, 12, only="/beat,/bar,/phrase", settings={"/clock/phrase_bars": 2, "/engine/lead_ms": 300})
    first = ticks(log)[0]
    wanted = {"/beat/phase": lambda beats: beats % 1, "/bar/phase": lambda beats: beats / 4 % 1,
              "/phrase/phase": lambda beats: beats / 8 % 1, "/beat/pulse": lambda beats: (1 - beats % 1) ** 3,
              "/beat/count": np.floor, "/bar/place": lambda beats: beats // 1 % 4 + 1,
              "/bar/count": lambda beats: beats // 4, "/phrase/count": lambda beats: beats // 8}
    for address, of in wanted.items():
        stream = log.at(address, first)
        assert stream.column() == pytest.approx(of((np.array(stream.times) - first) * 2 + 1e-5), abs=1e-3), address


def test_a_new_tempo_keeps_the_phase(product):
    log = run(product, 30, "2.2 /clock/bpm f 60", "8 /glide sff /clock/bpm 400 5", "15 /clock/bpm f 20")
    gaps = np.diff(ticks(log))
    assert np.all(np.diff(np.diff(ticks(log, 0, 8))) > -1e-4) and np.all(np.diff(np.diff(ticks(log, 8, 15))) < 1e-4)
    assert gaps.min() == pytest.approx(0.15, abs=1e-4) and gaps[-1] == pytest.approx(3, abs=1e-4)


@pytest.mark.parametrize("bpm, jitter", [(97, 0), (140, 0.015), (45, 0.02), (230, 0.005)])
def test_taps_set_the_tempo_and_the_phase(product, bpm, jitter):
    beats = music.beat_times(bpm, 30, first=6.13)
    taps = beats[:8] + np.random.default_rng(bpm).uniform(-jitter, jitter, 8)
    stale, bounce = [1, 1.3], [taps[3] + 0.02]
    log = run(product, 25, *(f"{time:.4f} /clock/tap" for time in sorted([*stale, *taps, *bounce])))
    assert log.at("/clock/bpm").column()[-1] == pytest.approx(bpm, rel=0.01)
    assert distances(ticks(log, taps[-1] + 0.1)[:3], beats).max() < 0.02
    assert np.diff(ticks(log, taps[1])).min() > 0.45 * 60 / max(bpm, 200)


def test_taps_are_refused_on_other_sources(product):
    log = run(product, 2, "1 /clock/tap", settings={"/clock/source": "audio"})
    assert "fixed" in log.at("/fail").column(1)[0]


@pytest.mark.parametrize("early", [-0.2, -0.02, 0.02, 0.2])
def test_downbeat_marks_the_nearest_beat(product, early):
    marked = ticks(run(product, 6))[10]
    log = run(product, 12, f"{marked - early:.4f} /clock/downbeat", only="/beat/tick,/bar/count,/phrase/phase")
    assert log.at("/beat/tick", marked + 0.1).column(1)[:6] == [2, 3, 4, 1, 2, 3]
    assert log.at("/bar/count", marked + 0.3).column()[0] == 0
    assert log.at("/phrase/phase", marked + 4).column()[0] == pytest.approx(0.25, abs=0.002)


def test_a_marked_downbeat_overrules_the_tracker_until_the_song_changes(product):
    (first, beats), (second, later) = music.groove(120, 24), music.groove(140, 20)
    log = run_audio(product, np.concatenate([first, second]), f"{beats[21] + 0.1} /clock/downbeat")
    ones = np.array([tick.time for tick in log.at("/beat/tick") if tick.args[1] == 1])
    assert ones[(ones > 11) & (ones < 24)] == pytest.approx(beats[25::4], abs=0.01)
    assert distances(ones[ones > 37], later[::4] + 24).max() < 0.01


def test_double_and_halve_stay_in_step(product):
    script = ["8.1 /clock/double", "12.1 /clock/halve", "15.1 /clock/halve"]
    samples, beats = music.groove(110, 22)
    fixed = run(product, 22, *script, settings={"/clock/bpm": 110})
    for log, first in ((fixed, ticks(fixed)[0]), (run_audio(product, samples, *script), beats[0])):
        for start, end, bpm in ((8.3, 12, 220), (12.5, 15, 110), (16, 22, 55)):
            assert np.diff(ticks(log, start, end)) == pytest.approx(60 / bpm, abs=0.003)
            assert log.at("/beat/tick", start, end).column(2) == pytest.approx([bpm] * len(ticks(log, start, end)), abs=0.2)
            assert distances(ticks(log, start, end), music.beat_times(bpm, 23, first)).max() < 0.003
    assert "400" in run(product, 2, "1 /clock/double", settings={"/clock/bpm": 300}).at("/fail").column(1)[0]


@pytest.mark.parametrize("ms", [-120, 30])
def test_a_nudge_moves_the_beats_and_loses_none(product, ms):
    samples = music.groove(120, 14)[0]
    for play in (lambda *script: run(product, 14, *script), lambda *script: run_audio(product, samples, *script)):
        plain = ticks(play(), 7, 13.3)
        nudged = ticks(play(f"{plain[4] - 0.07:.4f} /clock/nudge f {ms}"), 7, 13.3)
        assert nudged[5:] == pytest.approx(plain[5:] + ms / 1000, abs=1e-4)


def test_changing_source_never_doubles_a_beat(product):
    script = [f"{6 + 0.77 * index:.2f} /clock/source s {('fixed', 'audio', 'fixed', 'transport', 'audio')[index % 5]}"
              for index in range(40)]
    log = run_audio(product, music.groove(126, 38)[0], *script)
    counts = log.at("/beat/tick").column()
    assert np.diff(ticks(log)).min() > 0.59 * 60 / 126 and len(counts) > 55 and counts == list(range(len(counts)))


def test_a_loaded_state_goes_on_as_the_saved_run_did(product):
    settings = {"/clock/bpm": 101.7, "/clock/meter": 5}
    whole = run(product, 20, "2 /clock/nudge f 13.3", "3 /clock/downbeat", "7 /state/save s here", settings=settings)
    again = run(product, 15, "2 /state/load s here")
    assert again.at("/beat/tick", 2.1).args == whole.at("/beat/tick", 7.1).args
    assert ticks(again, 2.1) + 5 == pytest.approx(ticks(whole, 7.1), abs=2e-6)
