"""Layers, height, palettes, the day and the species' looks, as a client is sent them."""
import numpy as np
import pytest

from support import music

ROLES = ["main", "secondary", "accent"]
AIR = ["sky", "horizon", "fog", "light"]
NOON = {"/day/source": "manual", "/day/hour": 12}
TOP = {"/layer/source": "manual", "/layer/manual": 3}
FIXED = {"/clock/source": "fixed", "/clock/bpm": 120}


def render(product, only, settings=(), **options):
    return product.render(only=only, settings={"/bird/activity": 0, "/height/pulse": 0, **dict(settings)}, **options).log


def value(log, address, time):
    return np.array(log.at(address, time)[0].args)


def colours(log, time=0, names=(*ROLES, *AIR, "gradient")):
    return np.concatenate([value(log, f"/palette/{name}", time) for name in names]).reshape(-1, 3)


def largest_step(log, address):
    return np.abs(np.diff(log.at(address).args, axis=0)).max()


def from_hex(text):
    return np.array([list(bytes.fromhex(word)) for word in text.replace("#", "").split()]) / 255


def oklab(srgb):
    """By way of CIE XYZ, which the product does not use."""
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    xyz = linear @ np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]).T
    cones = xyz @ np.array([[0.8189, 0.3619, -0.1289], [0.0330, 0.9293, 0.0361], [0.0482, 0.2644, 0.6339]]).T
    return np.cbrt(cones) @ np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506],
                                      [0.0259, 0.7828, -0.8087]]).T


def lightness(srgb):
    return oklab(srgb)[..., 0]


@pytest.mark.parametrize("source, least", [("music", 0.75), ("intensity", 0.6)])
def test_layers_follow_a_song_and_change_on_its_bar_lines(product, source, least):
    song = np.concatenate([music.silence(2), music.groove(126, 22)[0], music.silence(10)])
    log = render(product, "/layer,/beat/tick,/terrain/height,/palette/sky", {**NOON, "/layer/source": source}, music=song)
    heights = [value(log, "/terrain/height", time)[0] for time in (1.9, 23, 33)]
    assert heights[0] == heights[2] == 0 and heights[1] > least
    assert largest_step(log, "/terrain/height") < 0.03 and largest_step(log, "/palette/sky") < 0.03
    assert lightness(value(log, "/palette/sky", 23)) > lightness(value(log, "/palette/sky", 1)) + 0.4 * least

    ticks = log.at("/beat/tick")
    bar_lines = {tick.time for tick in ticks if tick.args[1] == 1}
    with_beats = log.at("/layer/change", ticks[0].time, ticks[-1].time)
    assert with_beats and set(with_beats.times) <= bar_lines
    assert len(log.at("/layer/change")) <= 6
    for change in log.at("/layer/change"):
        assert value(log, "/layer/current", change.time + 1e-5) == change.args


@pytest.mark.parametrize("unit, seconds", [("beats", 1.5), ("seconds", 3)])
def test_height_and_colours_tween_together(product, unit, seconds):
    settings = {**NOON, **FIXED, "/layer/source": "manual", "/layer/tween": 3, "/layer/tween_unit": unit}
    log = render(product, "/layer/change,/terrain/height,/palette", settings, seconds=5, script=["1.3 /layer/manual i 7"])
    change, = log.at("/layer/change")
    assert change.args == [3] and change.time == pytest.approx(1.3, abs=0.015)
    assert value(log, "/terrain/height", 1.3 + seconds / 2) == pytest.approx(0.5, abs=0.03)
    for address in ["/terrain/height", "/palette/gradient", *(f"/palette/{name}" for name in AIR)]:
        stream = log.at(address)
        moves = np.array(stream.times[1:])[np.diff(stream.args, axis=0).any(axis=1)]
        assert [moves[0], moves[-1]] == pytest.approx([1.3, 1.3 + seconds], abs=0.1), address


def test_a_world_that_starts_on_a_layer_says_so(product):
    log = render(product, "/layer/change,/terrain/height", TOP, seconds=0.5)
    assert log.at("/layer/change").args == [[3]] and set(log.at("/terrain/height").column()) == {1}


def test_the_gradient_s_upper_colours_appear_with_the_layers(product):
    script = [f"{layer} /layer/manual i {layer}" for layer in range(4)]
    log = render(product, "/palette", {**NOON, "/layer/source": "manual", "/layer/tween": 0}, seconds=4, script=script)
    gradients = np.array([lightness(colours(log, layer + 0.5, ["gradient"])) for layer in range(4)])
    assert np.all(np.diff(gradients[:, -1]) > 0) and gradients[3, -1] > 0.95 > 0.7 > gradients[0, -1]
    assert gradients[1, 0] == gradients[3, 0]


def test_a_beat_or_a_band_pulses_the_height(product):
    settings = {**FIXED, **TOP, "/layer/manual": 1, "/height/pulse": 0.3}
    log = render(product, "/terrain/height,/beat/tick", settings, seconds=3)
    for beat in log.at("/beat/tick", 1, 2.5).times:
        assert value(log, "/terrain/height", beat + 0.005) > value(log, "/terrain/height", beat - 0.03) + 0.15
    log = render(product, "/terrain/height,/audio/band/bass", {**settings, "/height/pulse_source": "bass"},
                 music=music.kicks(120, 3)[0])
    assert np.corrcoef(log.at("/terrain/height").column(), log.at("/audio/band/bass").column())[0, 1] > 0.99


def test_the_height_is_frozen_overridden_and_faded(product):
    script = ["0.5 /layer/manual i 3", "1.5 /height/freeze i 1", "3 /height/override f 1", "4 /height/fade f 0.5",
              "5 /height/override f 0", "5 /height/fade f 0", "6 /height/freeze i 0", "7 /height/fade f 1"]
    settings = {**FIXED, "/layer/source": "manual", "/height/manual": 0.2}
    log = render(product, "/terrain/height", settings, seconds=8, script=script)
    heights = [value(log, "/terrain/height", time + 0.9)[0] for time in range(2, 8)]
    assert heights == pytest.approx([0.5, 0.2, 0.1, 0.5, 1, 0], abs=0.01)
    assert heights[0] == heights[3] and largest_step(log, "/terrain/height") < 0.1


@pytest.mark.parametrize("harmony, turns", [("analogous", [35, 70]), ("complementary", [15, 180]), ("split", [150, 150]),
                                            ("triadic", [120, 120]), ("monochrome", [0, 0])])
def test_harmonies_keep_their_angles(product, harmony, turns):
    script = [f"{i / 10} /palette/renew" for i in range(1, 40)]
    log = render(product, "/palette", {"/palette/harmony": harmony, "/palette/blend": 0}, seconds=4, script=script)
    lab = oklab(np.array([colours(log, i / 10 + 0.04, ROLES) for i in range(40)]))
    hues = lab[..., 1] + 1j * lab[..., 2]
    assert np.abs(np.abs(np.angle(hues[:, 1:] / hues[:, :1], deg=True)) - turns).max() < 1
    assert abs(np.mean(hues[:, 0] / np.abs(hues[:, 0]))) < 0.4, "the main hues are not spread round the circle"


def test_hex_colours_are_sent_as_given(product):
    own = "#264653 #2a9d8f #ff0000"
    script = [f'1 /palette/fixed_{name} s "#10203{index}"' for index, name in enumerate(AIR)]
    script += ['1 /palette/fixed_gradient s "#000 #fff"', '4 /palette/fixed_sky s ""', "4 /day/hour f 12"]
    log = render(product, "/palette", {**NOON, **TOP, "/palette/colours": own}, seconds=7, script=script)
    assert colours(log, 0, ROLES) == pytest.approx(from_hex(own), abs=1e-3)
    assert colours(log, 3.5, AIR) == pytest.approx(from_hex("102030 102031 102032 102033"), abs=1e-3)
    assert lightness(colours(log, 3.5, ["gradient"])) == pytest.approx(np.linspace(0, 1, 8), abs=2e-3)
    assert np.array_equal(colours(log, 6.5, ["sky"]), colours(log, 0, ["sky"]))
    assert largest_step(log, "/palette/sky") < 0.05


def test_one_hex_colour_is_enough_and_grey_makes_a_grey_world(product):
    log = render(product, "/palette", {**TOP, "/palette/colours": "808080"}, seconds=0.1)
    assert np.ptp(colours(log), axis=1).max() < 0.005 < np.ptp(colours(log))


def test_palettes_are_renewed_on_bar_lines_and_can_be_recalled(product):
    settings = {**FIXED, "/palette/renewal": "bars", "/palette/bars": 2, "/palette/blend": 1}
    log = render(product, "/palette,/beat/tick", settings, seconds=11, script=["9.5 /palette/number i 0"])
    bar_lines = [tick.time for tick in log.at("/beat/tick") if tick.args[1] == 1]
    renewals = log.at("/palette/number", 0.1, 9)
    assert renewals.times == [bar_lines[2], bar_lines[4]] and renewals.column() == [1, 2]
    first = colours(log, 0, ROLES)
    assert np.array_equal(colours(log, bar_lines[2] - 0.02, ROLES), first)
    assert np.abs(colours(log, bar_lines[2] + 1.1, ROLES) - first).max() > 0.1
    assert np.array_equal(colours(log, 10.8, ROLES), first)


def test_colours_are_frozen_and_faded_to_black(product):
    script = ["1 /palette/freeze i 1", "1.2 /palette/renew", "1.2 /layer/manual i 0", "1.2 /day/hour f 0",
              "3 /palette/fade f 1", "4 /palette/fade f 0", "5 /palette/freeze i 0"]
    log = render(product, "/palette", {**NOON, **TOP}, seconds=8, script=script)
    for time in (2.9, 4.9):
        assert colours(log, time) == pytest.approx(colours(log, 0.5), abs=1e-3)
    assert not colours(log, 3.5).any()
    assert np.abs(colours(log, 7.5) - colours(log, 0.5)).max() > 0.3
    assert largest_step(log, "/palette/horizon") < 0.1


def test_the_cycle_runs_and_is_moved_without_echoing_the_hour(product):
    script = ["4 /day/hour f 23", "6 /day/jump f 23", "8 /day/source s manual"]
    log = render(product, "/day", {"/day/length": 24}, seconds=9, script=script)
    hours = [24 * value(log, "/day/phase", time)[0] for time in (0, 3.5, 4.5, 5.5, 6.5, 8.5)]
    assert hours == pytest.approx([8, 11.5, 23.5, 0.5, 23.5, 1], abs=0.04)
    assert log.at("/day/hour", 0.1).column() == pytest.approx([23, 1], abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_the_hour_tints_smoothly_and_night_is_not_black(product, seed):
    log = render(product, "/palette", {**TOP, "/day/hour": 0, "/day/length": 12}, seconds=12.1, seed=seed)
    night, noon, sunset = (colours(log, hour / 2, AIR) for hour in (0, 12, 17.7))
    assert np.all(lightness(noon) > lightness(night) + 0.1) and lightness(night)[1:].min() > 0.45
    assert sunset[1, 0] > sunset[1, 2] + 0.3, "the sunset's horizon is not warm"
    assert max(largest_step(log, f"/palette/{name}") for name in [*AIR, "gradient"]) < 0.12


def test_with_no_tint_it_is_always_noon(product):
    untinted = render(product, "/palette", {**TOP, "/day/hour": 0, "/day/tint": 0}, seconds=0.1)
    assert np.array_equal(colours(untinted), colours(render(product, "/palette", {**TOP, **NOON}, seconds=0.1)))


def looks(product, species, seed=1, **settings):
    script = [f"0 /bird/look i {index}" for index in species]
    return render(product, "/look,/done,/fail", settings, seconds=0.1, script=script, seed=seed)


def test_every_species_has_a_name_and_a_look_of_its_own(product):
    log = looks(product, range(64), **{"/bird/species": 64})
    names = log.at("/look/name").column(1)
    assert len({name.split(" ", 1)[1] for name in names}) == 64 == len(log.at("/done"))
    assert [number for number, name in enumerate(names) if name.endswith(" Owl")] == list(range(7, 64, 8))
    palettes = oklab(np.array(log.at("/look/palette").args)[:, 1:].reshape(64, 3, 3))
    parts = log.at("/look/part")
    assert parts.column(1) == "body head beak eye crest wing tail legs".split() * 64
    assert len({tuple(part.args[1:4]) for part in parts}) == 32
    for species, part, _, _, size, tilt, *paint in parts.args:
        distances = np.linalg.norm(oklab(np.reshape(paint, (2, 1, 3))) - palettes[species], axis=2)
        assert 0.4 <= size <= 1.6 and abs(tilt) <= 40 and 0 <= min(paint) <= max(paint) <= 1
        assert np.all((0 < distances.min(axis=1)) & (distances.min(axis=1) < 0.1))
        assert part not in ("crest", "tail") or distances[0, 2] < 0.1


def test_a_look_depends_on_the_birds_seed_alone(product):
    look = looks(product, [5]).at("/look/part").args
    assert looks(product, [2, 5], seed=9, **{"/seed/birds": 1, "/bird/species": 6}).at("/look/part").args[8:] == look
    assert looks(product, [5], seed=9).at("/look/part").args != look
    refused = looks(product, [8, -1])
    assert refused.addresses == {"/fail"} and "0 to 7" in refused[0].args[1] and len(refused) == 2


# What these seeds mean. No release may change the figures.
@pytest.mark.parametrize("seed, number, hour, layer, wanted", [
    (1, 0, 12, 3,
     "0084a5 f8c177 ff7085 2096d4 ffdfe1 ccd4ef fff7ef 0b5877 0084a5 4ab2b1 ebba6f febb83 ffb1ae ffdad4 fff2ef"),
    (2, 0, 0, 2,
     "c2834f bea6ec 00bba3 1a0c3b 009e95 107099 c4c8ec 704664 a86987 b880a2 a08ec8 9e9ace 7fb3d4 aec1d1 bbb3c5"),
    (77, 5, 17.5, 1,
     "238c6a 5bced6 1cb7ff 003f5e ec9b68 d57765 f3c099 025e5b 148c74 46b19b 57c6cf 5bc0d1 51aabe 4b9399 227f82"),
    (16777215, 1, 5.8, 0,
     "9c4991 d6a2e6 1fd173 110822 583260 43264e 8f8da9 4c2961 522d67 57306c 5d3372 633678 683a7d 6e3d83 744089"),
])
def test_a_seed_keeps_its_palettes(product, seed, number, hour, layer, wanted):
    settings = {**NOON, **TOP, "/day/hour": hour, "/layer/manual": layer, "/palette/number": number}
    log = render(product, "/palette", settings, seconds=0.1, seed=seed)
    assert colours(log) == pytest.approx(from_hex(wanted), abs=0.015)


@pytest.mark.parametrize("seed, species, name, variants, tail", [
    (1, 0, "Moss-backed Stone Piper", [0, 1, 0, 1, 1, 1, 3, 0],
     [0.978, 2.667, 0.983, 0.55, 0.001, 0.632, 0.716, 0.439]),
    (2, 7, "Moss-headed Thorn Owl", [2, 3, 1, 1, 2, 2, 0, 3],
     [1.04, -12.96, 0.634, 0.624, 1.0, 0.923, 0.619, 0.825]),
    (16777215, 3, "Rose-winged Thorn Warbler", [3, 2, 1, 3, 0, 2, 1, 3],
     [1.318, 2.499, 0.153, 0.762, 0.564, 0.646, 0.319, 0.459]),
])
def test_a_seed_keeps_its_looks(product, seed, species, name, variants, tail):
    log = looks(product, [species], seed)
    assert log.at("/look/name").args == [[species, name]] and log.at("/look/part").column(3) == variants
    assert log.at("/look/part")[6].args[4:] == pytest.approx(tail, abs=0.015)
