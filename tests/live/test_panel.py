"""The viewer's panel in a show: real keys, mouse and touch in Chromium, on one bridge and daemon."""
import signal

import pytest

from support.browser import Browser
from support.jack import JackServer
from support.panel import PHONE, PHONE_ON_ITS_SIDE, Panel, control
from support.product import Product
from support.web import needs_bridge

pytestmark = [needs_bridge, pytest.mark.slow]

CONFIG = """
[osc]
rate = 20
[terrain]
speed = 13
[layer]
tween = 0
[scene]
glide = 0
[scene calm]
/spawn/count = 0
[scene wild]
/spawn/count = 8
[mod sway]
from = sine
seconds = 1
to = /camera/roll
depth = 5
"""
LEVEL, SPEED, FADE = "/mix/gain_db", "/terrain/speed", "/palette/fade"


@pytest.fixture(scope="module")
def shared_panel(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    try:
        with Product(tmp_path_factory.mktemp("panel")) as product, JackServer(product) as jack:
            yield Panel(product, jack, browser, CONFIG)
    finally:
        browser.driver.quit()


@pytest.fixture
def panel(shared_panel):
    yield shared_panel
    shared_panel.browser.driver.get("about:blank")
    shared_panel.renew()
    assert [error for error in shared_panel.browser.errors() if "net::ERR_" not in error] == []


@pytest.fixture
def browser(panel):
    return panel.browser


def test_a_scroll_is_only_a_scroll(panel):
    panel.open(screen=PHONE)
    for start in (control(LEVEL, "[type=range]"), ".tap", ".blackout", control("/mix/mute", "input")):
        assert panel.touch(start, right=-15, down=-90) > 30, start
    panel.touch(control(LEVEL, "[type=range]"))
    panel.settle(0.4)
    assert [panel.get(address) for address in (LEVEL, "/clock/source", "/palette/blackout", "/mix/mute")] == [0, "audio", 0, 0]

    # A slide starts from the value, wherever the finger has landed.
    assert panel.touch(control(LEVEL, "[type=range]"), right=-60) == 0
    assert -20 < panel.get(LEVEL) < -5
    panel.touch(".tap")
    panel.await_value("/clock/source", "fixed")


@pytest.mark.parametrize("screen, columns", [(PHONE, 1), (PHONE_ON_ITS_SIDE, 2)], ids=["upright", "on its side"])
def test_every_target_fits_a_finger_and_the_screen(panel, browser, screen, columns):
    panel.open(screen=screen)
    assert len({panel.box(group)["left"] for group in browser.all("#play .group")}) == columns
    for tab in ("Play", "Wiring", "Controls"):
        browser.press(tab)
        if tab == "Controls":
            panel.type_in("[type=search]", "palette")
        panel.settle()
        assert panel.run("""return [...document.querySelectorAll("button, input, select, summary")].filter(node => {
            const { width, height, right } = node.getBoundingClientRect();
            return node.checkVisibility() && (Math.min(width, height) < 44 || right > arguments[0]);
        }).map(node => node.outerHTML)""", screen["width"]) == []


def test_a_menu_does_not_keep_the_keys(panel, browser):
    panel.open()
    for address, key, value in (("/clock/source", "t", "audio"), ("/day/source", "m", "cycle")):
        browser.find(control(address, "select")).click()
        panel.type(browser.keys.ESCAPE, key)
        panel.settle()
        assert panel.get(address) == value
    browser.find("#wiring")
    panel.type("p")

    # A menu that Tab has reached takes the arrows, and still no letter.
    panel.type_in(control(SPEED, ".figure"))
    browser.hand().key_down(browser.keys.SHIFT).send_keys(browser.keys.TAB).key_up(browser.keys.SHIFT).perform()
    panel.type(browser.keys.DOWN)
    panel.await_value("/terrain/shape", "island")
    panel.type("f")
    browser.find("body.clean")
    panel.type(browser.keys.ESCAPE)
    panel.settle()
    assert panel.get("/terrain/shape") == "island"


def test_typing_goes_to_the_search_and_outlasts_a_reload(panel, browser):
    def add_scene(name):
        panel.config.write_text(panel.config.read_text() + f"[scene {name}]\n/spawn/count = 1\n")
        panel.do("/reload")
        panel.await_text(".scenes button", name)

    panel.open()
    assert panel.search("terrain speed fttn")[0] == SPEED
    assert panel.shown("[type=search]") == "terrain speed fttn" and panel.get("/clock/source") == "audio"
    panel.type_in(control(SPEED, ".figure"), "2")
    add_scene("speed")
    assert panel.get(SPEED) == 13
    panel.type("7", browser.keys.ENTER)
    panel.await_value(SPEED, 27)

    browser.press("Play")
    panel.type_in(control(SPEED, ".figure"), "3")
    add_scene("another")
    panel.type("1", browser.keys.ENTER)
    panel.await_value(SPEED, 31)


def test_one_stray_t_changes_nothing_and_tapping_shows_on_a_projector(panel, browser):
    panel.open("clean")
    panel.type("t")
    panel.settle(0.2)
    assert panel.get("/clock/source") == "audio" and not browser.all("#notices [data-subject]")
    browser.hand().send_keys("t").pause(0.4).send_keys("t").perform()
    panel.await_value("/clock/source", "fixed")
    browser.press("Back to audio")
    panel.await_value("/clock/source", "audio")


def test_a_wrong_number_is_explained_and_changes_nothing(panel, browser):
    enter, box = browser.keys.ENTER, control(FADE, ".figure")
    panel.open()
    assert browser.find(control(LEVEL, ".range")).text == "-60 to 24"
    panel.type_in(control(LEVEL, ".figure"), "50", enter)
    panel.await_text(control(LEVEL, ".problem"), "50 is too high. Give a number from -60 to 24 dB.")
    panel.type_in(control("/spawn/count", ".figure"), "1,5", enter)
    panel.await_text(control("/spawn/count", ".problem"), "whole number")
    browser.wait(lambda: panel.shown(control(LEVEL, ".figure")) == "0", "the level that holds")
    panel.type_in(control(SPEED, ".figure"), "99", browser.keys.ESCAPE)
    browser.wait(lambda: panel.shown(control(SPEED, ".figure")) == "13", "the speed that holds")

    panel.search(FADE)
    panel.type_in(box, "half", enter)
    panel.await_text(control(FADE, ".problem"), "“half” is not a number")
    assert [panel.get(address) for address in (LEVEL, "/spawn/count", SPEED, FADE)] == [0, 1, 13, 0]
    panel.type(browser.keys.ESCAPE)
    panel.await_none(control(FADE, ".problem"))
    panel.type_in(box, "0,5", enter)
    panel.await_value(FADE, 0.5)


def test_numbers_are_read_as_people_type_them(panel, browser):
    typed = {" 1,5 ": 1.5, "−6 dB": -6, "+.5": 0.5, "1e1": 10, "0,125": 0.125, "１２": 12,
             "": None, "1,500": None, "1.2.3": None, "0x10": None, "6 m": None, "-61": None, "1e999": None}
    panel.open()
    assert browser.driver.execute_async_script("""
        const [texts, done] = arguments, span = { min: -60, max: 2000, whole: false, unit: "dB" };
        import("./figures.js").then(({ readNumber }) =>
            done(texts.map(text => readNumber(text, span)).map(({ value, problem }) => problem ? null : value)));
        """, list(typed)) == list(typed.values())


def test_a_double_click_gives_the_config_s_value(panel, browser):
    panel.send(SPEED, 60)
    panel.open()
    browser.hand().double_click(browser.find(control(SPEED, "[type=range]"))).perform()
    panel.await_value(SPEED, 13)
    panel.settle(0.4)
    assert panel.get(SPEED) == 13


def test_arrow_keys_move_every_slider_in_fine_steps(panel, browser):
    panel.open()
    browser.find(control(LEVEL, "[type=range]")).send_keys(browser.keys.LEFT * 3, browser.keys.UP)
    panel.await_value(LEVEL, -1)

    # The same for the range of every parameter, from its default and from each end, with no daemon behind it.
    numbers = [method for method in panel.bridge.methods().values()
               if "parameter" in method["TAGS"] and method["EXTENDED_TYPE"] in (["number"], ["integer"])]
    assert len(numbers) > 100 and browser.driver.execute_async_script("""
        const [methods, done] = arguments;
        Promise.all([import("./slider.js"), import("./figures.js")]).then(([{ Slider }, { spanOf }]) =>
            done(methods.filter(method => {
                const span = spanOf(method), [usual] = method.DEFAULT_VALUE, width = span.max - span.min;
                const slider = new Slider(span, usual, () => {}, () => {});
                const isFine = (from, key, sign) => {
                    slider.show(from);
                    slider.node.dispatchEvent(new KeyboardEvent("keydown", { key }));
                    const step = sign * (Math.fround(slider.value) - Math.fround(from));
                    return step > 0 && (span.whole ? step === 1 : step < 0.15 * width && (from !== usual || step < 0.021 * width));
                };
                return !(span.whole && width > 1e5) && ![span.min, usual, span.max].every(from =>
                    (from === span.max || isFine(from, "ArrowRight", 1)) && (from === span.min || isFine(from, "ArrowLeft", -1)));
            }).map(method => method.FULL_PATH)));""", numbers) == []


def test_while_the_daemon_is_away_nothing_moves(panel, browser):
    def places():
        return panel.run("""return [...document.querySelectorAll("#play :is(button, input, select)")].map(
            node => [node.textContent, node.getBoundingClientRect().x, node.getBoundingClientRect().y])""")

    panel.send("/clock/source", "fixed")
    panel.open()
    panel.await_text("#play .tempo b", "120.0")
    panel.await_text("[data-saves=state] li", "fresh")
    before, slider = places(), browser.find(control(SPEED, "[type=range]"))
    panel.daemon.stop()
    try:
        browser.hand().click(slider).perform()  # The page has yet to notice.
        browser.find(".tap:disabled")
        browser.wait(lambda: panel.bridge.value(SPEED) is None, "the bridge to notice")
        browser.hand().click(slider).send_keys(browser.keys.RIGHT).pause(0.3).perform()
        assert places() == before and panel.shown(control(SPEED, ".figure")) == "13"
        assert not browser.all("#play :is([data-address], .buttons, .fields, .rows) :enabled")
        assert "locked" in browser.find("#play .mood").text and browser.texts("#play .tempo b") == ["–"]
    finally:
        panel.start_daemon()
    browser.find(".tap:enabled")
    assert places() == before and panel.get(SPEED) == 13


def test_with_no_music_it_says_why_and_offers_a_bright_picture(panel, browser):
    panel.send("/clock/source", "fixed")
    panel.open()
    panel.await_text("#play .tempo b", "120.0")
    panel.send("/clock/source", "audio")
    panel.await_text("#play .tempo b", "–")
    panel.await_text("#play .mood", "dark and flat")
    panel.await_text("#glance .mood", "No music")
    panel.await_text("#warnings [data-key=input]", "Nothing is connected to the inputs: connect the music")

    panel.send("/layer/source", "music")
    panel.send("/day/hour", 23)
    panel.await_text("#play time", "23:")
    panel.run("""const send = WebSocket.prototype.send;  // As over a slow network, time passes between messages.
        WebSocket.prototype.send = function (data) {
            send.call(this, data);
            for (const end = performance.now() + 100; performance.now() < end;);
        };""")
    browser.press("Bright")
    browser.wait(lambda: panel.bridge.value("/layer/rise") == [1] and panel.bridge.value("/day/phase") == [0.5], "high noon")
    panel.await_text("#play .mood", "by hand")
    panel.send("/day/hour", 2)
    browser.find(".bright[aria-pressed=false]").click()
    browser.find(".bright[aria-pressed=true]").click()
    panel.await_value("/layer/source", "music")
    panel.await_text("#play time", "23:")


def test_blackout(panel, browser):
    panel.open()
    browser.press("Blackout")
    browser.wait(lambda: panel.bridge.value("/palette/main") == [0, 0, 0], "black")
    panel.await_text("#play .mood", "Blackout is on")
    browser.find(".blackout[aria-pressed=true]").click()
    panel.await_value("/palette/blackout", 0)


def test_states_are_listed_answered_and_not_overwritten_unasked(panel, browser):
    def save():
        panel.type_in("[data-saves=state] input", "Gig", browser.keys.ENTER)

    def press(label):
        browser.find("[data-saves=state] ul").find_element("xpath", f"li[span='gig']/button[.='{label}']").click()

    panel.open()
    save()
    panel.await_text("#notices .answer", "Saved the state “Gig”")
    panel.await_text("[data-saves=state] li", "gig")
    panel.send(SPEED, 40)
    save()
    panel.await_text("dialog", "There is a state “Gig” already")
    panel.type(browser.keys.ENTER)
    panel.await_none("dialog")
    press("Load")
    panel.await_text("#notices .answer", "Loaded the state “gig”")
    assert panel.get(SPEED) == 13

    panel.send(SPEED, 40)
    browser.press("Save this state")
    browser.press("Replace")
    panel.await_text("#notices .answer", "Saved the state")
    panel.do("/state/load", "fresh")
    panel.do("/state/load", "gig")
    assert panel.get(SPEED) == 40
    press("Delete")
    browser.find("dialog button:last-child").click()
    browser.wait(lambda: browser.texts("[data-saves=state] li span") == ["fresh"], "the state to go")


def test_a_late_refusal_is_shown_and_stays_until_its_cause_is_gone(panel, browser):
    # The page's clock runs a hundred times as fast, so a moment's delay is a long one.
    script = browser.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": """
        const now = performance.now.bind(performance), later = setTimeout;
        performance.now = () => 100 * now();
        window.setTimeout = (action, ms) => later(action, ms / 100);"""})
    panel.open()
    browser.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    panel.send("/state/load", "by-another-program")
    panel.config.write_text(CONFIG + "[terrain]\nsped = 3\n")
    panel.daemon.send_signal(signal.SIGSTOP)
    try:
        browser.press("Reload the config")
        panel.await_text("#notices .waiting", "Reloading")
        browser.hand().pause(0.2).perform()
    finally:
        panel.daemon.send_signal(signal.SIGCONT)
    panel.await_text("#notices .error", "sped")
    browser.hand().pause(0.3).perform()
    assert len(browser.all("#notices .error")) == 1
    panel.config.write_text(CONFIG)
    panel.daemon.send_signal(signal.SIGHUP)
    panel.await_none("#notices .error")

    panel.open()
    browser.press("Reload the config")
    panel.await_text("#notices .answer", "Reloaded the config")


def test_the_hour_is_the_running_one(panel, browser):
    panel.send("/day/length", 100)
    panel.open()
    browser.wait(lambda: float(panel.shown(control("/day/hour", ".figure")) or 0) > 8.1, "the hour to run")
    assert panel.get("/day/hour") == 8
    panel.type_in(control("/day/hour", ".figure"), "18:30", browser.keys.ENTER)
    panel.await_value("/day/hour", 18.5)


def test_a_scene_shows_that_it_waits_can_be_read_and_goes_out(panel, browser):
    panel.open()
    listener = panel.product.endpoint(panel.daemon)
    listener.subscribe("/beat/tick")
    panel.send("/scene/on_bar", 1)
    panel.send("/clock/source", "fixed")
    browser.wait(lambda: listener.expect("/beat/tick")[0].args[1] == 1, "a bar line")
    panel.send("/clock/bpm", 20)
    browser.press("wild")
    panel.await_text(".scenes [aria-busy=true][aria-pressed=false]", "wild")
    panel.await_text("#play .mood", "“wild” waits for the next bar")
    panel.send("/clock/bpm", 400)
    assert panel.contrast(browser.find(".scenes [aria-busy=false][aria-pressed=true]:hover")) > 4.5
    panel.do("/state/load", "fresh")
    panel.await_none(".scenes [aria-pressed=true]")
    panel.open()
    panel.settle(0.1)
    assert not browser.all(".scenes [aria-pressed=true]")


def test_greyed_controls_say_why_and_fields_have_readable_labels(panel, browser):
    panel.open()
    panel.search("/scene/order")
    assert "Only the config" in browser.find(control("/scene/order", ".why")).text
    panel.search("/state/")
    assert "restart" in browser.find(control("/state/resume", ".why")).text
    panel.await_text(control("/state/load", "small"), "Saved: fresh")
    panel.search("/glide")
    labels = browser.all("#controls .field span")
    assert [label.text for label in labels][-1] == "seconds, 0 to 86400" and min(map(panel.contrast, labels)) > 4.5
    assert panel.run("""return [...document.querySelectorAll("aside :is(input, select)")].filter(
        node => node.placeholder || !(node.labels.length || node.ariaLabel)).map(node => node.outerHTML)""") == []


def test_search_takes_people_s_words(panel, browser):
    wanted = {"sphere size": "/spawn/radius_m", "number of bird species": "/bird/species", "volume": LEVEL, "color": "/palette/colours",
              "blackout": "/palette/blackout", "tempo": "/clock/bpm", "how many trees": "/terrain/plants", "zoom": "/camera/fov",
              "saturaton": "/palette/saturation", "time of day": "/day/hour", "mist": "/camera/fog", "/SPAWN/life": "/spawn/lifetime"}
    panel.open()
    found = panel.run("""const box = document.querySelector("[type=search]");
        return Object.fromEntries(arguments[0].map(words => {
            box.value = words;
            box.dispatchEvent(new Event("input"));
            return [words, document.querySelector("#controls .control").dataset.address];
        }));""", list(wanted))
    assert {words: address for words, address in found.items() if not address.startswith(wanted[words])} == {}
    assert panel.search("xylophone") == [] and "Nothing was found" in browser.find("#controls .note").text


def test_a_look_is_saved_as_a_scene(panel, browser):
    panel.send(SPEED, 44)
    panel.open()
    browser.press("Save this look")
    panel.await_text("#notices .answer", "Saved the look as the scene “look-1”")
    panel.type_in("[data-saves=look] input", "calm", browser.keys.ENTER)
    panel.await_text("dialog", "There is a scene “calm” already")
    browser.press("Cancel")
    panel.send(SPEED, 1)
    browser.press("look-1")
    panel.await_value(SPEED, 44)
    browser.find("[data-saves=look] li button:last-child").click()
    browser.find("dialog button:last-child").click()
    browser.wait(lambda: browser.texts(".scenes button") == ["calm", "wild"], "the look to go")


def test_the_strip_shows_intensity_builds_drops_and_tracks(panel, browser):
    panel.open()
    panel.send("/audio/call_track")
    browser.wait(lambda: browser.texts("#play .history g .track"), "the track")
    panel.send("/audio/call_drop")
    browser.wait(lambda: browser.texts("#play .history g .drop"), "the drop")
    track, drop = panel.run("return [...document.querySelectorAll('#play .history g path')].map(line => line.getBBox().x)")
    assert track < drop <= 0

    # Ten minutes in a moment, of which only the last five are kept.
    assert browser.driver.execute_async_script("""
        const [done] = arguments, handlers = {}, values = {};
        import("./history.js").then(({ History }) => {
            const history = new History({ on: (address, handler) => handlers[address] = handler, number: address => values[address] });
            document.body.append(history.node);
            for (let second = 0; second <= 600; second++) {
                performance.now = () => 1000 * second;
                Object.assign(values, { "/audio/intensity": second < 200 ? 1 : 0.75, "/audio/build": second === 500 ? 0.5 : 0 });
                handlers["/audio/intensity"]();
            }
            history.refresh();
            done(history.curves.map(curve => curve.getBBox()).map(({ width, height }) => [width, height]));
        });""") == [[299, 0.75], [299, 0.5]]


def test_wiring_shows_adds_and_removes_mods(panel, browser):
    panel.open("tab=wiring")
    panel.await_text("[data-mod=sway] .route", "sine → /camera/roll")
    for sign in (1, -1):
        browser.wait(lambda: sign * float(browser.find("[data-mod=sway] output").text) > 2, "the output to swing")
    browser.choose("[name=to]", "/camera/pitch")
    browser.choose("[name=from]", "square")
    panel.type_in("[name=depth]", browser.keys.BACKSPACE * 6, "7,5", browser.keys.ENTER)
    card = "[data-mod=square-camera-pitch]"
    panel.await_text(f"{card} output", "7.50")
    browser.find(f"{card} [type=checkbox]").click()
    panel.await_value("/mod/square-camera-pitch/enabled", 0)
    assert not browser.all("[data-mod=sway] header button")
    browser.find(f"{card} header button").click()
    browser.find("dialog button:last-child").click()
    panel.await_none(card)


def test_wiring_learns_a_fader(panel, browser):
    panel.open("tab=wiring")
    browser.choose("[name=to]:enabled", SPEED)
    browser.press("Learn a fader")
    panel.await_text("#notices .waiting", "Move the")
    panel.settle()
    panel.send("/1/fader1", 0.1)
    panel.await_text(".learned li", f"/1/fader1 → {SPEED}")
    panel.send("/1/fader1", 0.5)
    panel.await_value(SPEED, 50)
    browser.press("Forget")
    panel.await_none(".learned li")
