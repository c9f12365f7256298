"""Nothing that is shipped flashes the whole picture more than three times a second."""
import re

import numpy as np
import pytest

from support import music
from support.product import BUILD, SOURCE

CONFIGS = [None, SOURCE / "config/terrasong.conf.in", *sorted(SOURCE.glob("config/examples/*.conf"))]
STREAMS = ["/palette/" + name for name in "main secondary accent sky horizon fog light gradient".split()]
# As in WCAG 2: a flash is two opposite changes, each of a tenth of white's luminance.
SWING = 0.1


def swing_times(times, luminances):
    found, rising, low, high = [], None, luminances[0], luminances[0]
    for time, now in zip(times, luminances):
        low, high = min(low, now), max(high, now)
        if (now - low >= SWING and rising is not True) or (high - now >= SWING and rising is not False):
            rising = bool(now - low >= SWING and rising is not True)
            found.append(time)
            low = high = now
    return np.array(found)


def most_flashes_a_second(log):
    most = 0
    for address in STREAMS:
        stream = log.at(address)
        srgb = np.array(stream.args).reshape(len(stream), -1, 3)
        linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
        swings = swing_times(stream.times, (linear @ [0.2126, 0.7152, 0.0722]).mean(1))
        most = max([most, *(np.sum((swings >= start) & (swings < start + 1)) / 2 for start in swings)])
    return most


def test_the_measure_sees_a_strobe(product):
    script = [f"{i / 8} /palette/fade f {i % 2}" for i in range(24)]
    assert most_flashes_a_second(product.render(seconds=3, script=script, only="/palette").log) >= 4


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.name if path else "defaults")
def test_fast_music_and_a_flurry_of_calls_do_not_flash(product, path):
    config = path and re.sub(r'path = .*/pools/(\w+)"?', rf'path = "{BUILD}/sounds/pools/\1"', path.read_text())
    samples = music.groove(215, 30)[0]
    seconds = music.timeline(30)
    samples[(seconds > 12) & (seconds < 18) & (seconds % 0.25 < 0.125)] = 0
    calls = [f"{20 + i / 8} /audio/call_{('drop', 'section', 'track')[i % 3]}" for i in range(48)]
    log = product.render(music=samples, config=config, script=calls, only="/palette", settings={"/day/source": "manual", "/day/hour": 12}).log
    print("flashes a second:", most_flashes_a_second(log))
    assert most_flashes_a_second(log) <= 3
