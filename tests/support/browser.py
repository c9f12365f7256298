"""Headless Chromium, which draws WebGL in software and talks to nothing but the bridge."""
import base64
import os
import shutil

import numpy as np
import pytest

from support.product import wait_for

FLAGS = """--headless --disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync --no-proxy-server --disable-dev-shm-usage --use-angle=swiftshader --enable-unsafe-swiftshader""".split()

# A canvas can be read only in the frame in which it was drawn.
READ_PIXELS = """
    const [width, height, done] = arguments, copy = new OffscreenCanvas(width, height).getContext("2d");
    const read = () => {
        copy.drawImage(document.getElementById("world"), 0, 0, width, height);
        const { data } = copy.getImageData(0, 0, width, height);
        data.some((value, i) => value && i % 4 < 3) ? done(btoa(String.fromCharCode(...data))) : requestAnimationFrame(read);
    };
    requestAnimationFrame(read);
"""


class Browser:
    def __init__(self, profile):
        webdriver = pytest.importorskip("selenium.webdriver")
        programs = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
        if not all(programs):
            pytest.skip("needs chromium and chromedriver")
        options = webdriver.ChromeOptions()
        options.binary_location = programs[0]
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in [*FLAGS, f"--user-data-dir={profile}", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                     *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        self.keys = webdriver.Keys
        self.driver = webdriver.Chrome(options=options, service=webdriver.chrome.service.Service(programs[1]))

    def open(self, bridge, settings, width=480, height=270, phone=False):
        self.driver.get("about:blank")
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 2 if phone else 1, "mobile": phone})
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        self.errors()
        self.driver.get(f"http://127.0.0.1:{bridge.port}/#{settings}")

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector, seconds=60):
        return wait_for(lambda: self.all(selector), selector, seconds)[0]

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector)

    def press(self, label):
        wait_for(lambda: label in self.texts("button"), label)
        self.driver.find_element("xpath", f"//button[text()='{label}']").click()

    def pixels(self, width=96, height=54):
        """The world's next frame: rows from the top, of r g b from 0 to 255."""
        raw = base64.b64decode(self.driver.execute_async_script(READ_PIXELS, width, height))
        return np.frombuffer(raw, np.uint8).reshape(height, width, 4)[..., :3].astype(int)

    def errors(self):
        """What the console has shown since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
