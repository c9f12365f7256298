"""One daemon, bridge and browser for many tests of the viewer's panel, and a user's hands."""
from support.browser import Browser
from support.jack import JackServer
from support.product import Product, unused_port
from support.web import Bridge

LAPTOP = {"width": 800, "height": 700}
PHONE = {"width": 360, "height": 740, "phone": True}
PHONE_ON_ITS_SIDE = {"width": 740, "height": 360, "phone": True}

SCROLL_STEPS = 6

# The WCAG contrast of an element's text against all the backgrounds under it, over a white picture.
CONTRAST = """
    const channels = text => [...text.match(/[\\d.]+/g).map(Number), 1].slice(0, 4);
    const over = (top, under) => under.map((value, i) => top[i] * top[3] + value * (1 - top[3]));
    const behind = node => node ? over(channels(getComputedStyle(node).backgroundColor),
        node.matches("aside") ? [255, 255, 255] : behind(node.parentElement)) : [255, 255, 255];
    const light = colour => 0.05 + [0.2126, 0.7152, 0.0722].reduce(
        (sum, share, i) => sum + share * ((colour[i] / 255 + 0.055) / 1.055) ** 2.4, 0);
    const ground = behind(arguments[0]), ink = over(channels(getComputedStyle(arguments[0]).color), ground);
    return Math.max(light(ink) / light(ground), light(ground) / light(ink));
"""


def control(address, part=""):
    return f"section:not([hidden]) [data-address='{address}'] {part}"


class Panel:
    def __init__(self, product: Product, jack: JackServer, browser: Browser, config: str):
        self.product, self.jack, self.browser, self.config_text = product, jack, browser, config
        self.config, self.port = product.text_file(config, ".conf"), unused_port()
        self.start_daemon()
        self.bridge = Bridge(product, self.port)
        self.do("/state/save", "fresh")

    def start_daemon(self):
        self.daemon = self.jack.daemon(port=self.port, config=self.config)
        self.send, self.get = self.daemon.client.send, self.daemon.client.get

    def do(self, address, *args):
        assert self.daemon.client.ask("/done", address, *args) == [address]

    def renew(self):
        """Undoes what a test has done."""
        if self.config.read_text() != self.config_text:
            self.config.write_text(self.config_text)
            self.do("/reload")
        self.do("/state/load", "fresh")

    def open(self, settings="", screen=LAPTOP):
        self.browser.open(self.bridge, f"quality=off&fps=10&{settings}", **screen)
        self.browser.wait(lambda: self.browser.texts(".scenes button") and self.browser.texts("body[data-state=live]"), "the tree")
        if "tab=" not in settings and "clean" not in settings:
            self.browser.find(".tap:enabled")

    def run(self, script, *args):
        return self.browser.driver.execute_script(script, *args)

    def settle(self, seconds=0.0):
        """Returns when the page has been drawn, and the daemon has taken all that the page has sent."""
        self.browser.driver.execute_async_script(
            "setTimeout(() => requestAnimationFrame(arguments[1]), arguments[0])", 1000 * seconds + 110)
        self.bridge.get("/?HOST_INFO")
        self.get("/seed/world")

    def await_value(self, address, value):
        self.browser.wait(lambda: self.get(address) == value, f"{address} to be {value}")

    def await_text(self, selector, words):
        self.browser.wait(lambda: any(words in text for text in self.browser.texts(selector)), f"{words!r} in {selector}")

    def await_none(self, selector):
        self.browser.wait(lambda: not self.browser.all(selector), f"{selector} to go")

    def shown(self, selector):
        return self.browser.find(selector).get_property("value")

    def box(self, node):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", node)

    def contrast(self, node):
        return self.run(CONTRAST, node)

    def type(self, *keys):
        """To whatever has the focus."""
        self.browser.hand().send_keys(*keys).perform()

    def type_in(self, selector, *keys):
        self.browser.find(selector).click()
        self.type(*keys)

    def search(self, words):
        """The addresses found, the best first."""
        self.type(self.browser.keys.ESCAPE, "c", words)
        return self.run("return [...document.querySelectorAll('#controls .control')].map(node => node.dataset.address)")

    def touch(self, selector, right=0, down=0):
        """A finger lands near the element's right end, moves by so many pixels, and lifts. Gives how far the panel has scrolled."""
        node = self.browser.find(selector)
        self.run("arguments[0].scrollIntoView({ block: 'center' })", node)
        self.settle()
        box, start = self.box(node), self.run("return document.querySelector('aside').scrollTop")
        x, y = box["left"] + 0.85 * box["width"], box["top"] + box["height"] / 2
        steps = [("touchMove", i / SCROLL_STEPS) for i in range(1, SCROLL_STEPS + 1) if right or down]
        for kind, share in [("touchStart", 0), *steps]:
            self.browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": kind, "touchPoints": [{"x": x + right * share, "y": y + down * share}]})
        if steps:
            self.settle(0.1)  # A finger that rests before it lifts flings nothing.
        self.browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.settle()
        return self.run("return document.querySelector('aside').scrollTop") - start
