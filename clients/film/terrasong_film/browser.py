"""The viewer in headless Chromium, driven over the DevTools pipe. Its files go down that pipe too, so it has no socket."""
import base64
import contextlib
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .options import Options
from .tools import Child, Failure, Installation, running

SITE = "https://terrasong.invalid/"
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

# WebGL is drawn in software, so that the frames do not depend on a graphics card or its driver.
FLAGS = [*"""--headless --remote-debugging-pipe --no-first-run --disable-background-networking --disable-quic
    --disable-component-update --disable-sync --disable-extensions --disable-breakpad --no-proxy-server
    --disable-dev-shm-usage --password-store=basic --mute-audio --hide-scrollbars --force-color-profile=srgb
    --use-angle=swiftshader --enable-unsafe-swiftshader --disable-gpu-compositing --disable-gpu-watchdog
    --disable-partial-raster""".split(), "--host-resolver-rules=MAP * ~NOTFOUND"]

# Chromium reads commands from descriptor 3, and answers on 4.
WITH_PIPES = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]


class Page:
    def __init__(self, chromium: Child, files: dict[str, Path]) -> None:
        self.chromium, self.files = chromium, files
        self.unread = bytearray()
        self.last_id = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}

    def send(self, method: str, **params: Any) -> int:
        self.last_id += 1
        pipe = self.chromium.process.stdin
        assert pipe
        try:
            pipe.write(json.dumps({"id": self.last_id, "method": method, "params": params, **self.session}).encode())
            pipe.write(b"\0")
            pipe.flush()
        except BrokenPipeError:
            raise self.chromium.failure() from None
        return self.last_id

    def receive(self) -> dict[str, Any]:
        """The next message. An event is acted on first."""
        pipe = self.chromium.process.stdout
        assert pipe
        while (end := self.unread.find(0)) < 0:
            more = os.read(pipe.fileno(), 1 << 20)
            if not more:
                raise self.chromium.failure()
            self.unread += more
        message: dict[str, Any] = json.loads(self.unread[:end])
        del self.unread[:end + 1]
        event = message.get("method")
        if event == "Fetch.requestPaused":
            self.serve(message["params"]["requestId"], message["params"]["request"]["url"])
        elif event == "Inspector.targetCrashed":
            raise Failure("the page crashed in chromium; if memory ran out, try a smaller --size")
        return message

    def serve(self, request: str, url: str) -> None:
        path = self.files.get(url.removeprefix(SITE))
        if not path:
            self.send("Fetch.fulfillRequest", requestId=request, responseCode=404, body="")
            return
        self.send("Fetch.fulfillRequest", requestId=request, responseCode=200,
                  responseHeaders=[{"name": "Content-Type", "value": MEDIA_TYPES.get(path.suffix, "text/plain")}],
                  body=base64.b64encode(path.read_bytes()).decode())

    def call(self, method: str, **params: Any) -> Any:
        asked = self.send(method, **params)
        while (message := self.receive()).get("id") != asked:
            pass
        if "error" in message:
            raise Failure(f"chromium refused {method}: {message['error']['message']}")
        return message["result"]

    def open(self, options: Options) -> None:
        self.call("Inspector.enable")
        self.call("Fetch.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=options.width, height=options.height,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": "no-preference"}])
        self.call("Page.navigate", url=f"{SITE}film.html")
        self.run("open", options.quality)

    def run(self, function: str, *arguments: str | float) -> None:
        """Calls a function of the viewer's film.js, once the page has loaded."""
        result = self.call("Runtime.evaluate", awaitPromise=True, expression=f"""
            new Promise(done => document.readyState === "complete" ? done() : addEventListener("load", done))
                .then(() => import("./film.js")).then(film => film.{function}(...{json.dumps(arguments)}))""")
        if "exceptionDetails" in result:
            raise Failure(f"the viewer failed in chromium: {result['result'].get('description', '').splitlines()[0]}")

    def screenshot(self) -> bytes:
        """As a PNG."""
        return base64.b64decode(self.call("Page.captureScreenshot", optimizeForSpeed=True)["data"])


@contextlib.contextmanager
def open_viewer(chromium: str, installation: Installation, options: Options, scratch: Path) -> Iterator[Page]:
    # Chromium's own sandbox does not start for root.
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    words = [*WITH_PIPES, chromium, *FLAGS, *sandbox, f"--user-data-dir={scratch / 'profile'}"]
    # All that it writes stays in the scratch folder. TMPDIR is relative, as the path of a socket there must be short.
    places = {name: str(scratch) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")}
    files = {path.name: path for path in installation.viewer.iterdir()} | {"three.js": installation.three}
    with running("chromium", words, scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=scratch,
                 env={**os.environ, **places, "TMPDIR": "."}) as child:
        page = Page(child, files)
        page.open(options)
        yield page
