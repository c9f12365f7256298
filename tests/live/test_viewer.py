"""The viewer, in headless Chromium, through the real bridge and daemon."""
import shutil

import numpy as np
import pytest

from support.browser import Browser
from support.product import unused_port, wait_for
from support.web import Bridge, needs_bridge

pytestmark = [needs_bridge, pytest.mark.slow]

SMALL_PICTURE = "quality=low&fps=3"
NO_PICTURE = "quality=off&fps=10"

# A small, bare world at noon that stands still and follows its parameters at once.
STILL_WORLD = {"/terrain/speed": 0, "/terrain/points": 128, "/terrain/plants": 0, "/mesh/view": 2, "/day/source": "manual",
               "/day/hour": 12, "/layer/source": "manual", "/layer/manual": 7, "/layer/tween": 0, "/palette/blend": 0,
               "/height/override": 1, "/bird/activity": 0}
PLAIN_AIR = {"/palette/fixed_light": "#ffffff", **{f"/palette/fixed_{word}": "#404040" for word in ("sky", "horizon", "fog")}}


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    made = Browser(tmp_path_factory.mktemp("profile"))
    yield made
    made.driver.quit()


@pytest.fixture
def browser(chromium):
    yield chromium
    errors = [error for error in chromium.errors() if "net::ERR_" not in error]
    chromium.driver.get("about:blank")
    assert errors == []


def share_of(pixels, channel):
    """The share of pixels in which one channel clearly leads."""
    return np.mean(pixels[..., channel] > np.delete(pixels, channel, -1).max(-1) + 25)


def control(address, part):
    return f"section:not([hidden]) [data-address='{address}'] {part}"


def test_pixels_follow_height_and_palette(product, jack, browser):
    daemon = jack.daemon(settings={**STILL_WORLD, **PLAIN_AIR, "/palette/fixed_gradient": "#ff0000", "/height/manual": 0},
                         seed=8)
    bridge = Bridge(product, daemon.port)
    browser.open(bridge, f"clean&{SMALL_PICTURE}", 320, 180)
    browser.find("#world[aria-busy=false]")
    assert not any(node.is_displayed() for node in browser.all("h1, nav, aside, #glance"))
    above, below = slice(0, 26), slice(40, None)
    flat = browser.pixels()
    assert share_of(flat[above], 0) == 0 and share_of(flat[below], 0) > 0.9

    def skyline_share(height):
        daemon.client.send("/height/manual", height)
        bridge.await_value("/terrain/height", [pytest.approx(height, abs=1e-3)])
        browser.pixels()
        return np.mean(np.abs(browser.pixels() - flat)[above].max(-1) > 25)

    assert 0.01 < skyline_share(0.5) < skyline_share(1.0) - 0.05

    daemon.client.send("/palette/fixed_gradient", "#00ff00")
    wait_for(lambda: share_of(browser.pixels()[below], 1) > 0.9, "green land")
    assert share_of(browser.pixels()[:4], 2) == 0
    daemon.client.send("/palette/fixed_sky", "#0000ff")
    wait_for(lambda: share_of(browser.pixels()[:4], 2) > 0.5, "a blue sky")


def test_the_island_has_sea_plants_and_spheres(product, jack, browser):
    box = {f"/spawn/box_{word}": 0 for word in ("width", "height", "depth")}
    daemon = jack.daemon(settings={
        **STILL_WORLD, **PLAIN_AIR, **box, "/terrain/shape": "island", "/island/radius": 1, "/camera/z": -1.9,
        "/camera/eye_height": 25, "/terrain/plants": 30, "/palette/fixed_gradient": "#00ff00",
        "/palette/colours": "#ff0000 #ff0000 #ff0000", "/spawn/box_z": 8, "/spawn/box_y": 1, "/spawn/radius_min": 1.4,
        "/spawn/speed_min": 0, "/spawn/speed_max": 0, "/spawn/lifetime": 600}, seed=3)
    browser.open(Bridge(product, daemon.port), "clean&quality=high&fps=1", 240, 135)
    browser.find("#world[aria-busy=false]")
    wooded = browser.pixels()
    assert share_of(wooded[-4:], 2) > 0.5 and share_of(wooded[20:40], 1) > 0.05
    daemon.client.send("/terrain/plants", 0)
    wait_for(lambda: np.mean((browser.pixels() - wooded)[20:34, :, 1] > 25) > 0.005, "the trees to go")
    middle = (slice(22, 28), slice(45, 51))
    assert share_of(wooded[middle], 0) < 0.5
    daemon.client.send("/spawn/burst", 1)
    wait_for(lambda: share_of(browser.pixels()[middle], 0) > 0.9, "the sphere")
    daemon.client.send("/spawn/clear")
    wait_for(lambda: share_of(browser.pixels()[middle], 0) < 0.5, "the sphere to go")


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
    browser.open(Bridge(product, daemon.port), "quality=low&fps=1", 160, 90)
    browser.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    browser.find("#world[aria-busy=false]")
    assert browser.driver.execute_script("return toLose") == []


def test_controls_make_the_round_trip_on_a_phone(product, jack, browser):
    daemon = jack.daemon(config="[scene dusk]\n/day/hour = 19\n", settings={"/scene/glide": 0})
    bridge, get = Bridge(product, daemon.port), daemon.client.get
    browser.open(bridge, NO_PICTURE, 360, 740, phone=True)
    browser.press("dusk")
    wait_for(lambda: get("/day/hour") == 19, "the scene")
    browser.find(".scenes [aria-pressed=true]")
    assert browser.driver.execute_script("""
        return [...document.querySelectorAll("nav *, #play *")].filter(node => node.getBoundingClientRect().right > 360)""") == []

    browser.find(control("/terrain/speed", "[type=range]")).send_keys(browser.keys.END)
    wait_for(lambda: get("/terrain/speed") == bridge.get("/terrain/speed")["RANGE"][0]["MAX"], "the slider")
    daemon.client.send("/terrain/speed", 12.5)
    wait_for(lambda: browser.find(control("/terrain/speed", ".figure")).get_property("value") == "12.5", "the echo")
    browser.find(control("/terrain/shape", "select")).send_keys("island")
    browser.find(control("/mix/mute", "input")).send_keys(" ")
    wait_for(lambda: (get("/terrain/shape"), get("/mix/mute")) == ("island", 1), "the menu and the switch")
    wait_for(lambda: browser.press("Tap") or get("/clock/bpm") != 120, "a tapped tempo")
    assert get("/clock/source") == "fixed"
    wait_for(lambda: browser.texts("#play .tempo b") == [f"{get('/clock/bpm'):.1f}"], "the tempo to show")

    browser.press("Controls")
    browser.find("[type=search]").send_keys("day jump")
    browser.find(control("/day/jump", "input")).send_keys("5")
    browser.find(control("/day/jump", "button")).click()
    wait_for(lambda: get("/day/hour") == 5, "the command")


def test_the_panel_has_a_control_for_every_parameter(product, browser):
    bridge = Bridge(product, product.daemon(config="[biome dunes]\nweight = 2\n").port)
    bridge.await_value("/biome/dunes/weight", [2])
    browser.open(bridge, f"tab=controls&{NO_PICTURE}")
    wait_for(lambda: "biome dunes" in "".join(browser.texts("summary")), "the sections")
    enabled = browser.driver.execute_script("""
        document.querySelectorAll("summary").forEach(summary => summary.click());
        return Object.fromEntries([...document.querySelectorAll("#controls .control")].map(
            control => [control.dataset.address, Boolean(control.querySelector(":enabled"))]));""")
    parameters = {address: method["ACCESS"] == 3 for address, method in bridge.methods().items() if "parameter" in method["TAGS"]}
    assert len(parameters) > 150 and parameters.items() <= enabled.items()


def test_names_stay_text(product, jack, browser):
    name = "<b id=marked>rain & \"hail\""
    folder = product.clip_folder([np.zeros(4800)])
    shutil.move(folder / "clip00.wav", folder / f"{name}.wav")
    daemon = jack.daemon(config=f"[pool rain]\npath = {folder}\ngap_max = 0.5\n")
    browser.open(Bridge(product, daemon.port), NO_PICTURE)
    wait_for(lambda: f"rain{name}.wav" in browser.texts(".clips li"), "the file's name")
    browser.press("Controls")
    browser.find("[type=search]").send_keys("fixed_sky")
    browser.find(control("/palette/fixed_sky", "[type=text]")).send_keys(name, browser.keys.ENTER)
    wait_for(lambda: name in browser.texts("#toast")[0], "the refusal")
    assert not browser.all("#marked")


def test_the_notebook_draws_a_species_and_plays_its_call(product, jack, browser):
    daemon = jack.daemon(settings={**STILL_WORLD, "/mesh/view": 1, "/bird/species": 3})
    browser.open(Bridge(product, daemon.port), f"tab=notebook&{SMALL_PICTURE}", 480, 400)
    wait_for(lambda: len(browser.all(".card.unheard:enabled")) == 3, "three blank cards")
    name = daemon.client.ask("/look/name", "/bird/look", 1)[1]
    daemon.client.send("/bird/sing", 1)
    browser.find(".singer .portrait")
    wait_for(lambda: browser.texts(".card:not(.unheard) strong") == [name], "the species' card")
    assert len(browser.all(".card polygon")) > 30
    daemon.client.subscribe("/bird/song")
    browser.find(".card[data-species='1']").click()
    assert daemon.client.expect("/bird/song").column() == [1]
    daemon.client.send("/seed/birds", 5)
    wait_for(lambda: len(browser.all(".card.unheard")) == 3, "a new notebook")


def test_it_says_when_it_is_disconnected_and_reconnects(product, jack, browser):
    def await_status(words):
        wait_for(lambda: words in browser.find("#status").text, words, 40)

    def await_speed(speed):
        browser.find("body[data-state=live]")
        wait_for(lambda: browser.driver.execute_script(
            "return document.querySelector(arguments[0])?.value", control("/terrain/speed", ".figure")) == speed, "the speed")
        assert not browser.find("#status").is_displayed()

    port = unused_port()
    bridge, daemon = Bridge(product, port), product.daemon(port=port, settings={"/terrain/speed": 3})
    browser.open(bridge, NO_PICTURE)
    await_status("waiting for JACK")
    jack.start()
    await_speed("3")
    daemon.stop()
    await_status("Disconnected: terrasongd does not answer")
    daemon = jack.daemon(port=port, settings={"/terrain/speed": 4})
    await_speed("4")
    bridge.process.stop()
    await_status("Disconnected from terrasong-web")
    daemon.client.send("/terrain/speed", 5)
    Bridge(product, port, port=bridge.port)
    await_speed("5")
