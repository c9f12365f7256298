"""The example sketch, served from a site of its own, in headless Chromium."""
import base64
import functools
import http.server
import io
import threading

import numpy as np
import pytest

from support.browser import Browser
from support.product import SOURCE
from support.web import Bridge, needs_bridge

pytestmark = [needs_bridge, pytest.mark.slow]
Image = pytest.importorskip("PIL.Image")

TRY_BRIDGE = """
    const [host, done] = arguments, socket = new WebSocket(`ws://${host}/`);
    const opens = new Promise(resolve => { socket.onopen = () => resolve(true); socket.onerror = () => resolve(false); });
    const value = fetch(`http://${host}/terrain/size?VALUE`).then(answer => answer.json(), () => null);
    Promise.all([opens, value]).then(done);
"""


@pytest.fixture
def sites():
    """Two origins that serve the sketch."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=SOURCE / "clients/sketch")
    servers = [http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) for _ in range(2)]
    for server in servers:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
    yield [f"http://127.0.0.1:{server.server_port}" for server in servers]
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def browser(tmp_path):
    made = Browser(tmp_path / "profile")
    made.driver.set_window_size(500, 300)
    yield made
    made.driver.quit()


def test_the_sketch_draws_and_steers_from_the_allowed_origin_alone(product, jack, sites, browser):
    daemon = jack.daemon(settings={"/osc/rate": 10, "/height/override": 1, "/palette/blend": 0, "/day/source": "manual",
                                   "/day/hour": 12, "/palette/fixed_sky": "#0000ff", "/palette/colours": "#ff0000 #ff0000 #ff0000"})
    allowed, other = sites
    bridge = Bridge(product, daemon.port, "--allow-origin", allowed)
    bridge.await_value("/terrain/size", [200])

    def shows_a_red_skyline_on_blue():
        picture = np.array(Image.open(io.BytesIO(base64.b64decode(browser.driver.get_screenshot_as_base64()))).convert("RGB"))
        red, blue = ((picture == colour).all(-1) for colour in ([255, 0, 0], [0, 0, 255]))
        return red[-1].mean() > 0.8 and blue[0].mean() > 0.8 and len(set(red.sum(0))) > 8

    def visit(site):
        browser.wait(lambda: browser.load(f"{site}/?port={bridge.port}"), "the page")
        return browser.driver.execute_async_script(TRY_BRIDGE, f"127.0.0.1:{bridge.port}")

    assert visit(allowed) == [True, {"VALUE": [200]}]
    browser.wait(shows_a_red_skyline_on_blue, "the picture")
    browser.find("canvas").click()
    bridge.await_value("/camera/heading", [30])
    assert [error for error in browser.errors() if "net::ERR_" not in error] == []

    assert visit(other) == [False, None]
    browser.wait(lambda: f"--allow-origin {other}" in browser.texts("#status")[0], "the remedy")
    assert not browser.all("canvas")
