"""The viewer, in headless Chromium, through the real bridge and daemon."""
import shutil

import numpy as np
import pytest

from support import music
from support.browser import GUEST_SUBNET
from support.namespace import ip, make_lan
from support.product import unused_port
from support.web import Bridge, needs_bridge

pytestmark = [needs_bridge, pytest.mark.slow]

SMALL_PICTURE = "quality=low&fps=4"
NO_PICTURE = "quality=off&fps=10"
FEW_FRAMES = {"/osc/rate": 15}

# A small, bare world at noon that stands still and follows its parameters at once.
STILL_WORLD = {**FEW_FRAMES, "/terrain/speed": 0, "/terrain/points": 128, "/terrain/plants": 0, "/mesh/view": 2,
               "/day/source": "manual", "/day/hour": 12, "/layer/source": "manual", "/layer/manual": 7, "/layer/tween": 0,
               "/palette/blend": 0, "/height/override": 1, "/bird/activity": 0}
PLAIN_AIR = {"/palette/fixed_light": "#ffffff", **{f"/palette/fixed_{word}": "#404040" for word in ("sky", "horizon", "fog")}}
RED_LAND = {**STILL_WORLD, **PLAIN_AIR, "/palette/fixed_gradient": "#ff0000"}

# A burst puts a red sphere in the middle of the picture, where it stays.
STILL_SPHERE = {**{f"/spawn/box_{word}": 0 for word in ("width", "height", "depth")}, "/spawn/box_z": 8, "/spawn/box_y": 1,
                "/spawn/radius_min": 1.4, "/spawn/speed_min": 0, "/spawn/speed_max": 0, "/spawn/lifetime": 600,
                "/palette/colours": "#ff0000 #ff0000 #ff0000"}

RED, GREEN, BLUE = range(3)

# Parts of `Browser.pixels()`. The camera looks a little up, so the horizon lies below the middle.
TOP, ABOVE_HORIZON, FOREGROUND, MIDDLE = np.s_[:4], np.s_[:30], np.s_[42:], np.s_[22:28, 45:51]


@pytest.fixture
def guest():
    """An address of this machine that is not loopback."""
    make_lan("guest", GUEST_SUBNET)
    yield f"{GUEST_SUBNET}.1"
    ip("link delete guest")


def led_by(pixels, channel):
    """Where one channel clearly leads. In the plain air, none does."""
    return pixels[..., channel] > np.delete(pixels, channel, -1).max(-1) + 15


def share_of(pixels, channel):
    return np.mean(led_by(pixels, channel))


def await_share(browser, part, channel, test, what):
    browser.wait(lambda: test(share_of(browser.pixels()[part], channel)), what)


def open_world(browser, bridge, settings=SMALL_PICTURE, width=192, height=108):
    browser.open(bridge, f"clean&{settings}", width, height)
    browser.find("#world[aria-busy=false]")


def control(address, part):
    return f"[data-address='{address}'] {part}"


def test_pixels_follow_height_and_palette(product, jack, browser):
    daemon = jack.daemon(settings={**RED_LAND, "/height/manual": 0}, seed=8)
    send = daemon.client.send
    open_world(browser, Bridge(product, daemon.port))
    flat = browser.pixels()
    assert share_of(flat[ABOVE_HORIZON], RED) == 0 and share_of(flat[FOREGROUND], RED) > 0.9
    send("/height/manual", 0.5)
    await_share(browser, ABOVE_HORIZON, RED, lambda share: share > 0.01, "hills")
    hills = share_of(browser.pixels()[ABOVE_HORIZON], RED)
    send("/height/manual", 1)
    await_share(browser, ABOVE_HORIZON, RED, lambda share: share > 2 * hills, "mountains")

    # With no peak the chunks stay flat, so all that stands above the horizon is the backdrop.
    send("/terrain/peak", 0)
    send("/height/manual", 0)
    await_share(browser, ABOVE_HORIZON, RED, lambda share: share == 0, "flat land")
    send("/height/manual", 1)
    await_share(browser, ABOVE_HORIZON, RED, lambda share: share > 0.01, "the backdrop")

    send("/palette/fixed_gradient", "#0000ff")
    await_share(browser, FOREGROUND, BLUE, lambda share: share > 0.9, "blue land")
    browser.driver.execute_script("location.hash += '&palette=0'")
    await_share(browser, FOREGROUND, BLUE, lambda share: share < 0.1, "the biomes' own colours")
    assert share_of(browser.pixels()[TOP], GREEN) == 0
    send("/palette/fixed_sky", "#00ff00")
    await_share(browser, TOP, GREEN, lambda share: share > 0.5, "a green sky")
    by_day = browser.pixels()[FOREGROUND].mean()
    send("/palette/fixed_light", "#202020")
    browser.wait(lambda: browser.pixels()[FOREGROUND].mean() < 0.6 * by_day, "dim light")


def test_the_picture_follows_the_view_and_the_fog(product, jack, browser):
    daemon = jack.daemon(settings={**RED_LAND, "/height/manual": 0}, seed=8)
    send = daemon.client.send
    open_world(browser, Bridge(product, daemon.port))
    level = share_of(browser.pixels(), RED)
    send("/camera/fog", 1)
    await_share(browser, np.s_[:], RED, lambda share: share < 0.7 * level, "fog")
    send("/camera/fog", 0)
    send("/camera/roll", 90)
    await_share(browser, np.s_[:, -20:], RED, lambda share: share > 0.9, "the ground on the right")
    send("/camera/roll", 0)
    send("/camera/pitch", -60)
    await_share(browser, TOP, RED, lambda share: share > 0.9, "nothing but ground")
    send("/camera/fov", 150)
    await_share(browser, TOP, RED, lambda share: share < 0.5, "the sky in a wide view")


def test_the_land_scrolls_without_a_seam(product, jack, browser):
    daemon = jack.daemon(settings={**RED_LAND, "/terrain/size": 50, "/terrain/peak": 20, "/camera/altitude": 30,
                                   "/mesh/view": 3, "/terrain/points": 64})
    bridge = Bridge(product, daemon.port)
    open_world(browser, bridge, width=160, height=160)
    world = browser.find("#world")
    assert share_of(browser.pixels()[TOP], RED) == 0
    for _ in range(2):
        browser.hand().move_to_element_with_offset(world, 0, 75).click_and_hold().move_by_offset(0, -150).release().perform()
    await_share(browser, TOP, RED, lambda share: share == 1, "the view from above")

    # A gap would show the air, which is grey.
    daemon.client.send("/terrain/speed", 20)
    frames = []
    while bridge.value("/terrain/position")[1] < 2 or len(frames) < 3:
        frames.append(browser.pixels(160, 160))
        assert share_of(frames[-1], RED) == 1
    assert np.abs(frames[-1] - frames[0]).mean() > 1
    browser.double_click(80, 80)
    await_share(browser, TOP, RED, lambda share: share == 0, "the view ahead")


def test_the_island_has_sea_plants_and_spheres(product, jack, browser):
    daemon = jack.daemon(settings={
        **STILL_WORLD, **PLAIN_AIR, **STILL_SPHERE, "/terrain/shape": "island", "/island/radius": 1, "/camera/z": -1.9,
        "/camera/eye_height": 25, "/terrain/plants": 30, "/palette/fixed_gradient": "#00ff00"}, seed=3)
    open_world(browser, Bridge(product, daemon.port), "quality=high&fps=1")
    wooded = browser.pixels()
    red, green, blue = np.moveaxis(wooded[-4:], -1, 0)
    assert np.mean((blue > green) & (blue > red + 25)) > 0.9, "the sea"
    assert share_of(wooded[20:40], GREEN) > 0.05 and share_of(wooded[MIDDLE], RED) < 0.5
    daemon.client.send("/terrain/plants", 0)
    land = led_by(wooded, GREEN)
    browser.wait(lambda: np.sum((browser.pixels() - wooded)[land, GREEN] > 25) > 5, "the dark trees to go")
    daemon.client.send("/spawn/burst", 1)
    await_share(browser, MIDDLE, RED, lambda share: share > 0.9, "the sphere")
    daemon.client.send("/spawn/clear")
    await_share(browser, MIDDLE, RED, lambda share: share < 0.5, "the sphere to go")


def test_a_restart_leaves_no_sphere_and_no_scene_behind(product, jack, browser):
    setup = {"port": unused_port(), "config": "[scene calm]\n/day/length = 99\n", "settings": {
        **STILL_WORLD, **PLAIN_AIR, **STILL_SPHERE, "/mesh/view": 1, "/height/manual": 0, "/palette/fixed_gradient": "#00ff00"}}
    daemon = jack.daemon(**setup)
    bridge = Bridge(product, daemon.port)
    bridge.await_value("/scene/calm/follows", [1])
    daemon.client.send("/spawn/burst", 1)
    daemon.client.send("/scene/load", "calm")
    bridge.await_value("/scene/change", ["calm", 2])
    browser.open(bridge, f"tab=play&{SMALL_PICTURE}", 240, 135)
    await_share(browser, MIDDLE, RED, lambda share: share > 0.9, "the sphere")
    browser.find(".scenes [aria-pressed=true]")
    daemon.stop()
    jack.daemon(**setup)
    await_share(browser, MIDDLE, RED, lambda share: share == 0, "the sphere to go")
    browser.find(".scenes [aria-pressed=false]")


def test_a_chunk_with_a_hole_is_asked_for_again(product, jack, browser):
    daemon = jack.daemon(settings={**STILL_WORLD, "/mesh/view": 1})
    script = browser.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": """
        window.toLose = ["/mesh/chunk", "/mesh/triangles"];
        window.WebSocket = class extends WebSocket {
            constructor(url) {
                super(url);
                this.addEventListener("message", event => {
                    if (event.data.byteLength && new TextDecoder().decode(event.data).startsWith(toLose[0])) {
                        toLose.shift();
                        event.stopImmediatePropagation();
                    }
                });
            }
        };"""})
    try:
        open_world(browser, Bridge(product, daemon.port), "quality=low&fps=1")
    finally:
        browser.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    assert browser.driver.execute_script("return toLose") == []


def test_automatic_quality_steps_down_only_while_frames_are_slow(product, browser):
    def levels(frames, **settings):
        """The names of the levels in turn, for frames that take so many seconds each."""
        return browser.driver.execute_async_script("""
            const [settings, frames, done] = arguments;
            import("./quality.js").then(({ Quality }) => {
                const quality = new Quality();
                done([...new Set(frames.map(seconds => quality.choose(settings, seconds).name))]);
            });""", {"quality": "auto", "fps": 1000, **settings}, frames)

    browser.open(Bridge(product, unused_port()), NO_PICTURE)
    assert levels([1 / 30] * 300 + [600] + [1 / 30] * 300) == ["high"]
    assert levels([0.1] * 50) == ["high", "medium"]
    assert levels([2] * 20) == ["high", "medium", "low"]
    assert levels([0.1] * 200, fps=10) == levels([0.1] * 200, quality="high") == ["high"]


def test_controls_make_the_round_trip_on_a_phone(product, jack, browser):
    daemon = jack.daemon("--input", product.sound_file(music.tone(1000, 2)), config="[scene dusk]\n/day/hour = 19\n",
                         settings={**FEW_FRAMES, "/scene/glide": 0})
    bridge, get = Bridge(product, daemon.port), daemon.client.get
    bridge.await_value("/scene/dusk/follows", [1])
    browser.open(bridge, NO_PICTURE, 360, 740, phone=True)
    browser.press("dusk")
    browser.wait(lambda: get("/day/hour") == 19, "the scene")
    browser.find(".scenes [aria-pressed=true]")
    assert browser.driver.execute_script("""
        return [...document.querySelectorAll("nav *, #play *")].filter(node => node.getBoundingClientRect().right > 360)""") == []
    mid, sub = (browser.find(f".bands [title='/audio/band/{band}']") for band in ("mid", "sub"))
    browser.wait(lambda: browser.driver.execute_script(
        "const [a, b] = [...arguments].map(bar => bar.getBoundingClientRect().height); return a > 2 * b", mid, sub), "the meters")
    daemon.client.send("/audio/pulse_ms", 5000)
    daemon.client.send("/audio/call_track")
    browser.find("#play .lamps .lit[title='/audio/track']")
    assert not browser.all("#play .lamps .lit[title='/audio/drop']")

    browser.find(control("/terrain/speed", "[type=range]")).send_keys(browser.keys.END)
    browser.wait(lambda: get("/terrain/speed") == bridge.get("/terrain/speed")["RANGE"][0]["MAX"], "the slider")
    daemon.client.send("/terrain/speed", 12.5)
    browser.wait(lambda: browser.find(control("/terrain/speed", ".figure")).get_property("value") == "12.5", "the echo")
    browser.choose(control("/terrain/shape", "select"), "island")
    browser.find(control("/mix/mute", "input")).send_keys(" ")
    browser.wait(lambda: (get("/terrain/shape"), get("/mix/mute")) == ("island", 1), "the menu and the switch")
    browser.wait(lambda: browser.press("Tap") or get("/clock/bpm") != 120, "a tapped tempo")
    assert get("/clock/source") == "fixed"
    browser.wait(lambda: browser.texts("#play .tempo b") == [f"{get('/clock/bpm'):.1f}"], "the tempo to show")

    browser.press("Controls")
    browser.find("[type=search]").send_keys("day jump")
    browser.find(control("/day/jump", "input")).send_keys("5")
    browser.find(control("/day/jump", "button")).click()
    browser.wait(lambda: get("/day/hour") == 5, "the command")
    browser.find(control("/day/jump", "input")).send_keys(".5", browser.keys.ENTER)
    browser.wait(lambda: get("/day/hour") == 5.5, "the command, by Enter")


def test_the_panel_leaves_the_horizon_in_view_on_a_phone(product, browser):
    bridge = Bridge(product, product.daemon().port)
    browser.open(bridge, f"tab=play&{SMALL_PICTURE}", 360, 740, phone=True)
    browser.find(control("/terrain/speed", "input"))
    world, panel = browser.find("#world").rect, browser.find("aside").rect
    assert world["y"] == 0 and 200 < 0.8 * world["height"] < panel["y"]


def test_keys_and_full_screen_work_even_without_three(product, browser):
    def shown():
        return [node.get_attribute("id") or node.tag_name for node in browser.all("h1, nav, #glance, section")]

    def strike(key, parts):
        browser.hand().send_keys(key).perform()
        browser.wait(lambda: shown() == parts, parts)

    bridge = Bridge(product, product.daemon().port, "--three", product.new_path())
    browser.open(bridge, "fps=10", 800, 540)
    browser.wait(lambda: "libjs-three" in browser.find("#fault").text, "the advice")
    strike("n", ["h1", "glance", "nav", "notebook"])
    strike("m", ["h1", "glance", "nav", "wiring"])
    strike("c", ["h1", "glance", "nav", "controls"])
    strike(browser.keys.ESCAPE * 2, ["h1", "glance", "nav"])
    strike("p", ["h1", "nav", "play"])
    strike("f", [])
    browser.wait(lambda: browser.driver.execute_script("return document.fullscreenElement"), "full screen")
    strike(browser.keys.ESCAPE, ["h1", "nav", "play"])
    browser.wait(lambda: browser.driver.execute_script("return !document.fullscreenElement"), "the window")


def test_the_panel_has_a_control_for_every_parameter(product, browser):
    bridge = Bridge(product, product.daemon(config="[biome dunes]\nweight = 2\n").port)
    bridge.await_value("/biome/dunes/weight", [2])
    browser.open(bridge, f"tab=controls&{NO_PICTURE}")
    browser.wait(lambda: "biome dunes" in "".join(browser.texts("summary")), "the sections")
    browser.driver.execute_script("document.querySelectorAll('#controls summary').forEach(summary => summary.click())")
    browser.wait(lambda: not browser.texts("#controls details .columns:empty"), "the controls")
    enabled = browser.driver.execute_script("""
        return Object.fromEntries([...document.querySelectorAll("#controls .control")].map(
            control => [control.dataset.address, Boolean(control.querySelector(":enabled"))]));""")
    parameters = {address: method["ACCESS"] == 3 for address, method in bridge.methods().items() if "parameter" in method["TAGS"]}
    assert len(parameters) > 150 and parameters.items() <= enabled.items()


def test_a_device_that_may_only_view_is_told_so(product, guest, browser):
    daemon = product.daemon(settings={"/terrain/speed": 6})
    bridge = Bridge(product, daemon.port, "--bind", guest, "--allow-view", guest,
                    env={"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={product.new_path()}"})
    browser.open(bridge, NO_PICTURE, host=guest)
    assert "may watch, but not steer" in browser.find("#watching").text
    browser.wait(lambda: browser.find(control("/terrain/speed", ".figure")).get_property("value") == "6", "the speed")
    assert browser.all("#play [data-address] :disabled") and not browser.all("#play :is([data-address], .buttons) :enabled")


def test_names_stay_text(product, jack, browser):
    name = "<b id=marked>rain & \"hail\""
    folder = product.clip_folder([np.zeros(4800)])
    shutil.move(folder / "clip00.wav", folder / f"{name}.wav")
    daemon = jack.daemon(config=f"[pool rain]\npath = {folder}\ngap_max = 0.5\n", settings=FEW_FRAMES)
    bridge = Bridge(product, daemon.port)
    bridge.await_value("/pool/rain/gap_max", [0.5])
    browser.open(bridge, NO_PICTURE)
    browser.wait(lambda: f"rain{name}.wav" in browser.texts(".clips li"), "the file's name")
    browser.press("Controls")
    browser.find("[type=search]").send_keys("fixed_sky")
    browser.find(control("/palette/fixed_sky", "[type=text]")).send_keys(name, browser.keys.ENTER)
    browser.wait(lambda: name in "".join(browser.texts("#notices .error")), "the refusal")
    assert not browser.texts("#marked")


def test_the_notebook_draws_a_species_and_plays_its_call(product, jack, browser):
    daemon = jack.daemon(settings={**STILL_WORLD, "/mesh/view": 1, "/bird/species": 3})
    browser.open(Bridge(product, daemon.port), f"tab=notebook&{NO_PICTURE}", 480, 400)
    browser.wait(lambda: len(browser.all(".card.unheard:enabled")) == 3, "three blank cards")
    name = daemon.client.ask("/look/name", "/bird/look", 1)[1]
    daemon.client.send("/bird/sing", 1)
    browser.wait(lambda: browser.texts(".card:not(.unheard) strong") == [name], "the species' card")
    assert len(browser.texts(".card polygon")) > 30
    browser.wait(lambda: not browser.all(".card.singing"), "the song's end")
    daemon.client.subscribe("/bird/song")
    browser.find(".card[data-species='1']").click()
    assert daemon.client.expect("/bird/song").column() == [1]
    daemon.client.send("/seed/birds", 5)
    browser.wait(lambda: len(browser.all(".card.unheard")) == 3, "a new notebook")


def test_a_bird_shows_while_it_sings(product, jack, browser):
    daemon = jack.daemon(settings={**STILL_WORLD, "/mesh/view": 1})
    open_world(browser, Bridge(product, daemon.port))
    assert not browser.all(".singer")
    # A song can pass between two slow frames.
    browser.wait(lambda: browser.all(".singer .portrait") or daemon.client.send("/bird/sing", 1, 0), "the singer")
    browser.wait(lambda: not browser.all(".singer"), "the singer to leave")


@pytest.mark.parametrize("file", ["connection.js", "three.js", "panel.css"])
def test_a_page_that_lacks_a_file_loads_again(product, browser, file):
    def block(*patterns):
        browser.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": patterns})

    def has_file():
        return browser.driver.execute_script("""return performance.getEntriesByType("resource").some(
            entry => entry.name.endsWith(arguments[0]) && entry.responseStatus === 200)""", file)

    bridge = Bridge(product, unused_port())
    browser.driver.execute_cdp_cmd("Network.enable", {})
    block(f"*/{file}")
    try:
        browser.open(bridge, NO_PICTURE)
        assert not has_file()
    finally:
        block()
    browser.wait(has_file, "the file")
    browser.find("body[data-state]")
    browser.driver.execute_cdp_cmd("Network.disable", {})


def test_it_shows_the_daemons_warnings(product, jack, browser):
    def shown():
        return browser.driver.execute_script("return document.querySelector('#warnings [data-key=mute]')?.innerText")

    daemon = jack.daemon(settings=FEW_FRAMES)
    browser.open(Bridge(product, daemon.port), NO_PICTURE)
    browser.find("#warnings summary").click()
    daemon.client.send("/mix/mute", 1)
    browser.wait(shown, "the warning")
    _, problem, remedy = daemon.client.status().at("/report/warning").args[0]
    assert shown() == f"{problem}: {remedy}."
    daemon.client.send("/mix/mute", 0)
    browser.wait(lambda: not shown(), "the warning to go")


def test_it_says_when_it_is_disconnected_and_reconnects(product, jack, browser):
    def await_status(words):
        browser.wait(lambda: words in browser.find("#status").text, words)

    def await_speed(speed):
        browser.wait(lambda: not browser.all("#status") and speed == browser.driver.execute_script(
            "return document.querySelector(arguments[0])?.value", control("/terrain/speed", ".figure")), "the speed")

    port = unused_port()
    bridge, daemon = Bridge(product, port), product.daemon(port=port, settings={**FEW_FRAMES, "/terrain/speed": 3})
    browser.open(bridge, NO_PICTURE)
    await_status("waiting for JACK")
    jack.start()
    await_speed("3")
    daemon.stop()
    await_status("Disconnected: terrasongd does not answer")
    daemon = jack.daemon(port=port, settings={**FEW_FRAMES, "/terrain/speed": 4})
    await_speed("4")
    bridge.process.stop()
    await_status("Disconnected from terrasong-web")
    daemon.client.send("/terrain/speed", 5)
    Bridge(product, port, port=bridge.port)
    await_speed("5")


def test_the_offset_in_the_address_reaches_the_daemon(product, jack, browser):
    daemon = jack.daemon()
    browser.open(Bridge(product, daemon.port), "quality=off&offset=-200", 192, 108)
    browser.wait(lambda: daemon.client.status().at("/report/lead_ms").column()[0] > 200, "a lead that covers the offset")
