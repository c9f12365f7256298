"""The weather, and what it does to birds, colours and pools."""
import numpy as np
import pytest

from support import music
from support.product import RATE

MANUAL = {"/weather/source": "manual"}
STORM = {**MANUAL, **{f"/weather/manual_{word}": 1 for word in ("cloud", "rain", "wind", "storm")}}
CALM = {**MANUAL, **{f"/weather/manual_{word}": 0 for word in ("cloud", "rain", "wind", "storm")}}
HURRIED = {"/weather/source": "auto", "/weather/pace": 60, "/weather/showers": 0.7, "/weather/storms": 0.5}
AMOUNTS = ("/weather/cloud", "/weather/rain", "/weather/wind", "/weather/storm")
LIT = {"/layer/source": "manual", "/layer/manual": 3, "/layer/tween": 0, "/day/source": "manual", "/day/hour": 12}


def weather(product, seconds, settings, **more):
    return product.render(seconds=seconds, only="/weather", settings={"/osc/rate": 2, **settings}, **more).log


def test_there_is_no_weather_by_default(product):
    log = weather(product, 30, {"/weather/pace": 100})
    assert all(set(log.at(address).column()) == {0} for address in AMOUNTS)


def test_the_weather_follows_its_own_seed(product):
    first, again, other = (weather(product, 30, {**HURRIED, "/terrain/speed": 0, "/seed/weather": seed}) for seed in (7, 7, 8))
    assert first == again and first.at("/weather/cloud").args != other.at("/weather/cloud").args


def test_amounts_set_by_hand_take_two_seconds_to_cross_their_range(product):
    script = ["1 /weather/manual_rain f 1", "4 /weather/source s off"]
    rain = weather(product, 7, MANUAL, script=script).at("/weather/rain")
    assert np.interp([1, 2, 3.5, 5, 6.5], rain.times, rain.column()) == pytest.approx([0, 0.5, 1, 0.5, 0], abs=0.04)


def test_lightning_is_never_a_strobe_and_needs_a_storm(product):
    flashes = weather(product, 600, STORM).at("/weather/lightning")
    assert 20 < len(flashes) < 50 and np.diff(flashes.times).min() >= 4
    assert 0 < min(flashes.column()) < max(flashes.column()) <= 1
    assert not weather(product, 200, {**STORM, "/weather/manual_storm": 0}).at("/weather/lightning")
    assert not weather(product, 200, {**STORM, "/palette/blackout": 1}).at("/weather/lightning")


def test_a_biome_has_its_own_climate(product):
    usual, desert = (weather(product, 100, HURRIED, config=f"[biome land]\n{keys}") for keys in ("weight = 1", "rain = 0\nwind = 0.5"))
    assert max(usual.at("/weather/rain").column()) > 0.5 and max(desert.at("/weather/rain").column()) == 0
    assert max(desert.at("/weather/wind").column()) < 0.5 < max(usual.at("/weather/wind").column())


def test_rain_hushes_the_birds(product):
    def count(settings):
        return len(product.render(seconds=120, only="/bird/song", settings={"/day/source": "manual", "/day/hour": 6, **settings}).log)

    usual = count({})
    assert usual > 50 and count(CALM) == usual == count({**STORM, "/weather/hush": 0})
    assert count({**MANUAL, "/weather/manual_rain": 0.3}) == pytest.approx(0.45 * usual, rel=0.3)
    assert count(STORM) < 0.1 * usual


def test_a_storm_greys_the_colours(product):
    def sky(settings):
        return product.render(seconds=1, only="/palette/sky", settings={**LIT, **settings}).log[-1].args

    clear, grey = sky({}), sky(STORM)
    assert np.ptp(grey) < 0.4 * np.ptp(clear) and max(grey) < max(clear)
    assert sky(MANUAL) == clear == sky({**STORM, "/weather/grey": 0})


@pytest.mark.parametrize("keys, settings, plays", [
    ("rain_min = 0.5", STORM, True), ("rain_min = 0.5", CALM, False),
    ("rain_max = 0.1", STORM, False), ("rain_max = 0.1", {}, True),
    ("weather = only", CALM, True), ("weather = only", {}, False),
    ("shape = island", {"/terrain/shape": "island"}, True), ("shape = island", {}, False),
    ("shape = flight", {"/terrain/shape": "island"}, False), ("shape = flight", {}, True),
])
def test_a_pool_keeps_to_its_weather_and_shape(product, keys, settings, plays):
    config = f"[pool p]\npath = {product.clip_folder([music.tone(440, 0.1)])}\ngap_min = 0\ngap_max = 0\n{keys}"
    assert bool(product.render(seconds=1, only="/clip/start", config=config, settings=settings).log) == plays


def test_pools_keep_to_the_biome_under_the_camera(product):
    folder = product.clip_folder([music.tone(440, 0.1)])
    lists = {"moor": "Moor", "wet": "fen,\u00a0bog"}
    config = "".join(f"[biome {name}]\nweight = 1\n" for name in ("moor", "fen", "bog"))
    config += "".join(f"[pool {name}]\npath = {folder}\ngap_min = 0\ngap_max = 0\nbiomes = {text}\n" for name, text in lists.items())
    seconds = range(5, 120)
    log = product.render(seconds=120, only="/clip/start,/terrain/ground", config=config, settings={"/terrain/speed": 30},
                         script=[f"{second} /terrain/get_ground ff 0 0" for second in seconds]).log
    ground = log.at("/terrain/ground").column(4)
    heard = [set(log.at("/clip/start", second + 0.2, second + 0.9).column()) for second in seconds]
    assert set(ground) == {"moor", "fen", "bog"}
    assert np.mean([pools == {"moor" if biome == "moor" else "wet"} for pools, biome in zip(heard, ground)]) > 0.9


def test_a_misspelt_biome_is_refused_with_the_right_names(product):
    config = product.text_file(f"[pool p]\npath = {product.clip_folder([[0.5] * 100])}\nbiomes = meadow, forrest\n", ".conf")
    done = product.run(*product.daemon_words(config), "--check")
    assert done.returncode != 0 and f"{config}:3" in done.stderr and '"forrest"' in done.stderr and " forest," in done.stderr


def test_a_loaded_state_goes_on_with_the_same_weather(product):
    saved_s = 20.325  # Between two of the weather's steps.

    def since(log, start, address):
        return [(round((m.time - start) * RATE), m.args) for m in log.at(address, start + 0.1, start + 120)]

    settings = {**HURRIED, **LIT, "/weather/storms": 1, "/weather/showers": 1, "/terrain/speed": 60, "/day/hour": 6, "/osc/rate": 40}
    only = "/weather,/bird/song,/palette/main"
    whole = product.render(seconds=saved_s + 121, only=only, settings=settings, script=[f"{saved_s} /state/save s wet"]).log
    resumed = product.render(seconds=123, only=only, seed=9, settings={"/osc/rate": 40}, script=["2 /state/load s wet"]).log
    for address in (*AMOUNTS, "/weather/lightning", "/bird/song", "/palette/main"):
        expected = since(whole, saved_s, address)
        assert expected and since(resumed, 2, address) == expected, address


def generator(product, kind, settings, keys=""):
    return product.render(seconds=6, only="/clip", audio=True, config=f"[pool p]\ngenerator = {kind}\n{keys}",
                          settings={"/bird/activity": 0, **settings}).audio


@pytest.mark.parametrize("kind, amounts, strength", [
    ("wind", {"wind": 0.8}, 0.8), ("rain", {"rain": 0.25}, 0.25), ("surf", {"wind": 0}, 0.25), ("fire", {"rain": 1}, 0.5),
    ("crickets", {"rain": 0.125}, 0.25),
])
def test_the_weather_sets_a_generators_strength(product, kind, amounts, strength):
    settings = {**CALM, **{f"/weather/manual_{word}": amount for word, amount in amounts.items()}}
    driven = generator(product, kind, settings)
    assert driven.any() and np.allclose(driven, generator(product, kind, {}, f"strength = {strength}"), atol=1e-5)


def test_rain_is_heard_without_rain_only_if_the_pool_asks_for_it(product):
    assert not generator(product, "rain", CALM).any() and not generator(product, "rain", {}, "weather = only").any()
    assert generator(product, "rain", CALM, "weather = ignore").any()
