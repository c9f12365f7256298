"""Headless Chromium, which draws WebGL in software and talks to nothing but the bridge."""
import base64
import os
import shutil

import numpy as np
import pytest

from support.product import wait_for

FLAGS = """--headless --disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync --no-proxy-server --disable-dev-shm-usage --use-angle=swiftshader --enable-unsafe-swiftshader
    --disable-gpu-compositing""".split()

# A test may make a wire with this subnet in its private network, to be a device that is not loopback.
GUEST_SUBNET = "10.172.0"

# Software WebGL on a busy machine can take seconds for a frame.
PATIENCE_SECONDS = 60

# A canvas can be read only in the frame in which it was drawn.
READ_PIXELS = """
    const [width, height, done] = arguments, copy = new OffscreenCanvas(width, height).getContext("2d");
    const read = () => {
        copy.drawImage(document.getElementById("world"), 0, 0, width, height);
        const { data } = copy.getImageData(0, 0, width, height);
        data.some((value, i) => value && i % 4 < 3)
            ? done(btoa(Array.from(data, value => String.fromCharCode(value)).join(""))) : requestAnimationFrame(read);
    };
    requestAnimationFrame(read);
"""


class Browser:
    def __init__(self, profile):
        self.webdriver = webdriver = pytest.importorskip("selenium.webdriver")
        programs = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
        if not all(programs):
            pytest.skip("needs chromium and chromedriver")
        options = webdriver.ChromeOptions()
        options.binary_location = programs[0]
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in [*FLAGS, f"--user-data-dir={profile}",
                     f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE {GUEST_SUBNET}.1",
                     *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        self.keys, self.logged = webdriver.Keys, []
        self.driver = webdriver.Chrome(options=options, service=webdriver.chrome.service.Service(programs[1]))
        self.driver.set_script_timeout(PATIENCE_SECONDS)

    def open(self, bridge, settings, width=480, height=270, phone=False, host="127.0.0.1"):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 2 if phone else 1, "mobile": phone})
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        self.wait(lambda: self.load(f"http://{host}:{bridge.port}/#{settings}"), "the page")

    def load(self, address):
        """False if a wire that a test made has come up meanwhile: Chromium then drops what it is loading, and the
        page would reload in the middle of this test."""
        from selenium.common.exceptions import WebDriverException
        self.driver.get("about:blank")
        try:
            self.driver.get(address)
        except WebDriverException as error:
            if "ERR_NETWORK_CHANGED" not in error.msg:
                raise
            return False
        earlier, self.logged = self.logged, self.read_console()
        interrupted = any("ERR_NETWORK_CHANGED" in message for message in self.logged)
        self.logged += earlier
        return not interrupted and not self.all("#main-frame-error")

    def double_click(self, x, y):
        """Two separate clicks can lie a slow frame apart, which is too far for a double one."""
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count})

    def wait(self, probe, what):
        return wait_for(probe, what, PATIENCE_SECONDS)

    def all(self, selector):
        """The elements that show now."""
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility())", selector)

    def find(self, selector):
        return self.wait(lambda: self.all(selector), selector)[0]

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector)

    def press(self, label):
        self.wait(lambda: self.driver.execute_script("""return [...document.querySelectorAll("button")].find(
            node => node.textContent === arguments[0] && node.checkVisibility())""", label), label).click()

    def choose(self, menu, text):
        self.find(menu).find_element("xpath", f".//option[.='{text}']").click()

    def hand(self):
        """A chain of pointer and key actions, to be ended by `perform()`."""
        return self.webdriver.ActionChains(self.driver, duration=0)

    def pixels(self, width=96, height=54):
        """The world's next frame: rows from the top, of r g b from 0 to 255."""
        raw = base64.b64decode(self.driver.execute_async_script(READ_PIXELS, width, height))
        return np.frombuffer(raw, np.uint8).reshape(height, width, 4)[..., :3].astype(int)

    def read_console(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def errors(self):
        """What the console has shown since the last call."""
        logged, self.logged = self.logged, []
        return logged + self.read_console()
