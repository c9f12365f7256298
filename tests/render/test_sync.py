"""The osc clock, and the clocks that a render cannot have."""
import numpy as np
import pytest

OSC = {"/clock/source": "osc"}


def syncs(start, end, bpm, zero=0.0, every=0.5, jitter=0.0):
    late = np.random.default_rng(1).uniform(-jitter, jitter, 1000)
    return [f"{when + late[index]:.4f} /clock/sync ff {(when - zero) * bpm / 60:.5f} {bpm}"
            for index, when in enumerate(np.arange(start, end, every))]


def test_beats_follow_clock_sync_through_jitter_until_it_says_stop(product):
    script = syncs(1, 20, 127, zero=0.3, jitter=0.01) + ["20 /clock/sync ff 0 0"]
    ticks = product.render(seconds=24, settings=OSC, script=script, only="/beat/tick").log.at("/beat/tick", 4)
    beats = (np.array(ticks.times) - 0.3) * 127 / 60
    assert list(beats.round()) == list(range(8, 42)) and ticks.column(1) == [beat % 4 + 1 for beat in range(8, 42)]
    assert np.abs(beats - beats.round()).max() * 60 / 127 < 0.008


def test_the_beats_stop_when_the_sender_goes_and_come_back_with_it(product):
    script = syncs(1, 9, 120) + syncs(20, 24, 90, zero=20)
    log = product.render(seconds=24, settings=OSC, script=script, only="/beat/tick").log
    assert not log.at("/beat/tick", 11, 20) and log.at("/beat/tick", 20).column(1)[:5] == [1, 2, 3, 4, 1]


def test_one_message_a_bar_is_enough_at_a_slow_tempo(product):
    ticks = product.render(seconds=40, settings=OSC, script=syncs(0, 40, 40, every=6), only="/beat/tick").log
    assert np.diff(ticks.times) == pytest.approx([1.5] * 26, abs=0.001)


def test_a_change_of_source_never_doubles_a_beat(product):
    changes = [f"{1 + 0.83 * index:.2f} /clock/source s {('fixed', 'osc')[index % 2]}" for index in range(40)]
    script = sorted(syncs(0, 35, 120, zero=0.1, every=0.05) + changes, key=lambda line: float(line.split()[0]))
    ticks = product.render(seconds=35, settings=OSC, script=script, only="/beat/tick").log
    assert len(ticks) > 50 and np.diff(ticks.times).min() > 0.29


@pytest.mark.parametrize("source, words", [("transport", "JACK transport"), ("link", "Link"), ("midi", "MIDI"), ("osc", "--script")])
def test_a_render_says_when_it_cannot_have_its_clock(product, source, words):
    said = product.render(seconds=1, settings={"/clock/source": source}).stderr
    assert said.count("gives no beats") == 1 and words in said
    assert "gives no beats" not in product.render(seconds=1, settings={"/clock/source": "fixed"}).stderr
