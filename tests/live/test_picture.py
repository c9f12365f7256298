"""What the viewer draws, in headless Chromium: the walk, the notebook, the weather and the log player."""
import base64
import json

import numpy as np
import pytest

from support.product import unused_port
from support.web import Bridge, needs_bridge

pytestmark = [needs_bridge, pytest.mark.slow]

WIDTH, HEIGHT = 160, 90
SMALL_PICTURE = "quality=low&fps=2"

# A small, bare world at noon that stands still and follows its parameters at once.
STILL_WORLD = {"/osc/rate": 10, "/terrain/speed": 0, "/terrain/points": 128, "/terrain/plants": 0, "/mesh/view": 1,
               "/day/source": "manual", "/day/hour": 12, "/layer/source": "manual", "/layer/manual": 7, "/layer/tween": 0,
               "/palette/blend": 0, "/height/override": 1, "/height/manual": 0, "/bird/activity": 0}
CHUNK_M = RADIUS_M = 200
ISLAND = {**STILL_WORLD, "/terrain/shape": "island", "/island/radius": 1, "/camera/x": 0, "/camera/z": 0}
FIRS = "[biome firs]\nflora = conifer 1\ndensity = 1\n"

# Without these, the daemon's colours would show the weather and the hour, whatever the viewer did.
FIXED_COLOURS = {"/palette/fixed_light": "#c0c0c0", "/palette/fixed_sky": "#2040a0", "/palette/fixed_horizon": "#4060a0",
                 "/palette/fixed_fog": "#606060", "/palette/fixed_gradient": "#208020", "/weather/grey": 0}
FINE_WEATHER = {**STILL_WORLD, **FIXED_COLOURS, "/weather/source": "manual", "/weather/manual_cloud": 0,
                "/weather/manual_wind": 0}
SKY, GROUND = np.s_[:25], np.s_[70:]

DRAW_FRAMES = """
    const [steps, done] = arguments, canvas = document.getElementById("world");
    import("./film.js").then(film => {
        film.open("low");
        done(steps.map(([lines, seconds]) => {
            film.read(lines);
            film.draw(seconds);
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
            copy.drawImage(canvas, 0, 0);
            const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
            return btoa(Array.from(data, value => String.fromCharCode(value)).join(""));
        }));
    });
"""


def open_page(product, browser, page, width=WIDTH, height=HEIGHT):
    """One of the pages that need no daemon."""
    bridge = Bridge(product, unused_port())
    browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                   {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    browser.wait(lambda: browser.load(f"http://127.0.0.1:{bridge.port}/{page}"), "the page")


def frames_at(product, browser, render, times):
    """The picture at each time of a render's log: frames of rows of r g b."""
    open_page(product, browser, "film.html")
    lines = [(float(line.split()[0]), line) for line in render.text.splitlines()]
    steps = [("\n".join(line for time, line in lines if start < time <= end), end) for start, end in zip([-1, *times], times)]
    raw = b"".join(map(base64.b64decode, browser.driver.execute_async_script(DRAW_FRAMES, steps)))
    return np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT, WIDTH, 4)[..., :3].astype(int)


def render_world(product, settings, seconds, script=None, **setup):
    return product.render(settings=settings, seconds=seconds, script=script, only="/,/mesh", **setup)


def firs_of(product, settings):
    """The tall firs on the chunk at the origin, as x and z in metres."""
    log = render_world(product, settings, 0.1, config=FIRS).log
    plants = np.concatenate([np.reshape(args[6:], (-1, 5)) for args in log.at("/mesh/plants").args if args[1:3] == [0, 0]])
    return plants[plants[:, 3] > 6][:, [0, 2]] * CHUNK_M


def place_of(daemon):
    return RADIUS_M * np.array([daemon.client.get("/camera/x"), daemon.client.get("/camera/z")])


def open_island(product, browser, daemon, phone=False):
    browser.open(Bridge(product, daemon.port), f"clean&{SMALL_PICTURE}", 320, 240, phone=phone)
    browser.find("#world[aria-busy=false]")
    browser.wait(lambda: browser.driver.execute_script("return !document.getElementById('walk-hint').hidden"), "the hint")


def bearing_of_walk(browser, daemon, press, release, metres=2):
    """Walks at least so far, and gives the direction in degrees from +z towards +x."""
    def rests():
        before = place_of(daemon)
        daemon.client.collect(0.2)
        return np.array_equal(before, place_of(daemon))

    start = place_of(daemon)
    press()
    browser.wait(lambda: np.hypot(*place_of(daemon) - start) > metres, "a walk")
    release()
    browser.wait(rests, "the walk's end")
    return np.degrees(np.arctan2(*place_of(daemon) - start))


def bearing_of_key(browser, daemon, key, **more):
    return bearing_of_walk(browser, daemon, browser.hand().key_down(key).perform, browser.hand().key_up(key).perform, **more)


def test_keys_walk_where_the_page_looks_and_round_a_tree(product, jack, browser):
    wooded = {**ISLAND, "/terrain/plants": 40}
    firs = firs_of(product, wooded)
    daemon = jack.daemon(config=FIRS, settings={**wooded, "/camera/heading": 30, "/camera/x": 0.9, "/camera/z": 0.9})
    open_island(product, browser, daemon)
    assert bearing_of_key(browser, daemon, "w") == pytest.approx(30, abs=2)
    assert bearing_of_key(browser, daemon, "d") == pytest.approx(120, abs=2)
    # A drag of the screen's height turns the view by one radian.
    browser.hand().click_and_hold(browser.find("#world")).move_by_offset(-120, 0).release().perform()
    looking = 30 + np.degrees(0.5)
    assert bearing_of_key(browser, daemon, browser.keys.DOWN) == pytest.approx(looking - 180, abs=2)

    x, z = firs[0]
    daemon.client.send("/camera/heading", float(30 - looking))
    daemon.client.send("/camera/x", float(x / RADIUS_M))
    daemon.client.send("/camera/z", float((z - 3) / RADIUS_M))
    daemon.client.collect(0.5)
    bearing_of_key(browser, daemon, "w", metres=6)
    assert 1.4 < abs(place_of(daemon)[0] - x) < 3


def test_a_held_finger_walks_and_typing_does_not(product, jack, browser):
    def touch(kind, *points):
        browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    daemon = jack.daemon(settings={**ISLAND, "/camera/heading": -70})
    open_island(product, browser, daemon, phone=True)
    assert bearing_of_walk(browser, daemon, lambda: touch("touchStart", {"x": 160, "y": 150}),
                           lambda: touch("touchEnd")) == pytest.approx(-70, abs=2)
    stands = place_of(daemon)
    browser.driver.execute_script(f"location.hash = '{SMALL_PICTURE}'")
    browser.find("nav")
    assert not browser.all("aside"), "with no tab open, the panel leaves the picture to the finger"
    browser.driver.execute_script("location.hash += '&tab=controls'")
    search = browser.find("[type=search]")
    browser.driver.execute_script("arguments[0].focus()", search)
    browser.hand().key_down("w").pause(0.3).key_up("w").perform()
    assert search.get_property("value") == "w" and np.array_equal(place_of(daemon), stands)


def test_no_view_of_the_island_is_one_flat_colour(product, browser):
    """The listener is put in the very trunks of trees, and faces the summit from the slopes round it."""
    steep = {**ISLAND, **FIXED_COLOURS, "/height/manual": 1, "/terrain/peak": 300, "/terrain/plants": 40}
    stands = [(x, z, 0) for x, z in firs_of(product, steep)[:3]]
    stands += [(-50 * np.sin(angle), -50 * np.cos(angle), np.degrees(angle)) for angle in np.arange(6.0)]
    script = [f"{4 * turn} /camera/{word} f {value}" for turn, (x, z, heading) in enumerate(stands)
              for word, value in (("x", x / RADIUS_M), ("z", z / RADIUS_M), ("heading", heading))]
    render = render_world(product, {**steep, "/osc/rate": 1}, 4 * len(stands), script, config=FIRS)
    frames = frames_at(product, browser, render, [4 * turn + 3.9 for turn in range(len(stands))])
    sky_shares = np.mean(frames[..., 2] > frames[..., 1] + 30, axis=(1, 2))
    assert np.all((0.03 < sky_shares) & (sky_shares < 0.97)), sky_shares


def test_the_notebook_survives_a_reload(product, jack, browser):
    def stored():
        return json.loads(browser.driver.execute_script("return localStorage['terrasong-notebook']"))

    def reload_with(text):
        browser.driver.execute_script("localStorage['terrasong-notebook'] = arguments[0]", text)
        browser.open(bridge, page)
        browser.wait(lambda: len(browser.all(".card:enabled")) == 8, "the cards")

    def await_names(names):
        browser.wait(lambda: browser.texts(".card:not(.unheard) strong") == names, names)

    daemon = jack.daemon(settings={**STILL_WORLD, "/bird/species": 8})
    bridge, page = Bridge(product, daemon.port), "tab=notebook&quality=off&fps=10"
    browser.open(bridge, page)
    reload_with("{damaged")
    owl = daemon.client.ask("/look/name", "/bird/look", 7)[1]
    daemon.client.send("/bird/sing", 7)
    await_names([owl])
    assert owl.endswith(" Owl") and stored()["version"] == 1
    browser.open(bridge, page)
    await_names([owl])
    assert browser.texts(".card[data-species='7'] small") == ["1 song"]
    daemon.client.send("/seed/birds", 5)
    await_names([])
    daemon.client.send("/seed/birds", 0)
    await_names([owl])

    reload_with('{"version": 2}')
    daemon.client.send("/bird/sing", 0)
    await_names([daemon.client.ask("/look/name", "/bird/look", 0)[1]])
    assert stored() == {"version": 2}


def test_cloud_closes_the_sky_rain_falls_and_wind_bends_the_trees(product, browser):
    def changed(frames):
        """The share of the pixels that differ."""
        return np.mean(np.abs(frames[1] - frames[0]).max(-1) > 12)

    script = ["20 /weather/manual_wind f 1", "40 /weather/manual_wind f 0", "40 /weather/manual_cloud f 1",
              "60 /weather/manual_rain f 1"]
    render = render_world(product, {**FINE_WEATHER, "/terrain/plants": 300, "/osc/rate": 1}, 80, script, config=FIRS)
    times = [start + end for start in (0, 20, 40, 60) for end in (19, 19.5)]
    fine, windy, cloudy, wet = frames_at(product, browser, render, times).reshape(4, 2, HEIGHT, WIDTH, 3)
    blueness = [np.mean(frames[0][SKY][..., 2] - frames[0][SKY][..., 0]) for frames in (fine, cloudy)]
    assert blueness[0] > 60 and blueness[1] < 20
    assert changed(windy) > 3 * changed(fine)
    assert changed(wet) > changed(cloudy) + 0.02


def test_lightning_flashes_once_unless_motion_is_reduced(product, browser):
    def levels(motion):
        browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                       {"features": [{"name": "prefers-reduced-motion", "value": motion}]})
        frames = frames_at(product, browser, render, [strike.time + later for later in (-0.05, 0.02, 0.2, 0.6)])
        return frames.mean(axis=(1, 2, 3))

    render = render_world(product, {**FINE_WEATHER, "/weather/manual_storm": 1, "/osc/rate": 1}, 120)
    strike = max(render.log.at("/weather/lightning", start=10), key=lambda message: message.args)
    assert np.ptp(levels("reduce")) < 2
    before, flash, fading, after = levels("")
    assert flash > before + 15 and flash > fading > after and after == pytest.approx(before, abs=2)


def test_the_sun_stands_where_the_daemon_puts_it(product, browser):
    winter = {**FINE_WEATHER, "/day/sun_source": "place", "/day/latitude": 55, "/day/date": "2026-12-21", "/day/hour": 11,
              "/camera/heading": 180, "/palette/fixed_light": "#ffffff"}
    render = render_world(product, winter, 1)
    azimuth, elevation = np.radians(render.log.at("/day/sun").args[-1])
    frame, = frames_at(product, browser, render, [1])
    level = frame.sum(-1)
    row, column = np.argwhere(level >= level.max() - 3).mean(0) + 0.5
    # The camera looks 5 degrees up, and sees 86 degrees from corner to corner.
    focal = np.hypot(WIDTH, HEIGHT) / 2 / np.tan(np.radians(43))
    assert np.arctan((column - WIDTH / 2) / focal) == pytest.approx(azimuth - np.pi, abs=0.03)
    assert np.arctan((HEIGHT / 2 - row) / focal) + np.radians(5) == pytest.approx(elevation, abs=0.03)


def test_a_blackout_takes_spheres_and_birds_too(product, browser):
    script = ["0 /spawn/burst i 20", "0 /bird/sing i 1", "0.5 /palette/blackout i 1", "0.6 /palette/blackout i 0"]
    render = render_world(product, {**STILL_WORLD, "/spawn/lifetime": 60, "/palette/blend": 10}, 1, script)
    lit, black = frames_at(product, browser, render, [0.49, 0.52])
    assert lit.mean() > 20 and black.max() == 0
    birds = "return [...document.querySelectorAll('.singer')].map(node => getComputedStyle(node).visibility)"
    assert browser.driver.execute_script(birds) == ["hidden"]
    assert frames_at(product, browser, render, [0.52, 0.8])[1].mean() > 20
    assert browser.driver.execute_script(birds) == ["visible"]


def test_the_player_plays_a_log_and_goes_back_in_it(product, browser):
    def choose(text):
        browser.find("#deck-file").send_keys(str(product.text_file(text, ".log")))

    def await_note(words):
        browser.wait(lambda: words in browser.texts("#deck-note")[0], words)

    def await_ground(channel):
        browser.wait(lambda: np.argmax(browser.pixels(WIDTH, HEIGHT)[GROUND].mean((0, 1))) == channel, "the ground's colour")

    log = render_world(product, {**STILL_WORLD, **FIXED_COLOURS, "/osc/rate": 1}, 300, ['290 /palette/fixed_gradient s "#ff0000"']).text
    open_page(product, browser, "player.html#quality=low&fps=4", 320, 240)
    choose("0 /seed/world i 1\n0 what?\n")
    await_note(".log, line 2: this is not")
    choose("0 /seed/world i 1\n")
    await_note("no land")
    choose("\ufeff# saved on another system\r\n" + log.replace("\n", "\r\n"))
    browser.wait(lambda: browser.texts("#deck-clock")[0][:4] not in ("", "0:00"), "the time to run")
    browser.press("Pause")
    for key, channel in ((browser.keys.END, 0), (browser.keys.HOME, 1)):
        browser.find("#deck-time").send_keys(key)
        await_ground(channel)


def test_a_log_dropped_on_the_viewer_is_played(product, browser):
    log = product.text_file(render_world(product, STILL_WORLD, 3.5).text, ".log")
    browser.open(Bridge(product, unused_port()), SMALL_PICTURE, 320, 240)
    browser.find("body[data-state]")
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.driver.execute_cdp_cmd("Input.dispatchDragEvent", {
            "type": kind, "x": 160, "y": 20, "data": {"items": [], "files": [str(log)], "dragOperationsMask": 1}})
    browser.find("#deck-pause:enabled")
    browser.find("#world[aria-busy=false]")
    assert browser.texts("#deck-clock")[0].endswith(" of 0:03")
