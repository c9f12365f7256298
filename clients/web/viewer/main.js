// Starts the viewer, and runs its frames, its keys and what it has to say.
import { Birds } from "./birds.js";
import { Catalogue } from "./catalogue.js";
import { byId, setText } from "./dom.js";
import { Connection } from "./connection.js";
import { Meters } from "./meters.js";
import { Notebook } from "./notebook.js";
import { blend, hexOf } from "./numbers.js";
import { PlayPage, tapTempo } from "./play.js";
import { readSettings, writeSetting } from "./settings.js";
import { Renderer } from "./renderer.js";
import { Warnings } from "./warnings.js";

const TOAST_MS = 6000;
const IDLE_MS = 2500;

/** A frame that comes this much too early is still drawn. */
const FRAME_SLACK_S = 0.004;

/** @type {Record<import("./connection.js").State, string>} */
const STATE_TEXTS = {
    connecting: "Connecting…",
    live: "",
    "no-bridge": "Disconnected from terrasong-web. Reconnecting…",
    "no-daemon": "Disconnected: terrasongd does not answer. Waiting for it…",
    "no-audio": "terrasongd is waiting for JACK.",
};

const settings = readSettings();
const connection = new Connection(settings.quality === "off" ? "/,/mesh/view,/mesh/rate" : "/,/mesh");
const birds = new Birds(connection, byId("singers"));
const meters = new Meters(connection);

/** @type {Record<string, {refresh: (seconds: number) => void}>} */
const pages = {
    play: new PlayPage(byId("play"), connection, settings),
    controls: new Catalogue(byId("controls"), connection),
    notebook: new Notebook(byId("notebook"), connection, birds),
};

/**
 * Gives an element a class for a while.
 * @param {HTMLElement} node
 * @param {string} name
 * @param {number} ms
 */
function makeFlash(node, name, ms) {
    let timer = 0;
    return () => {
        node.classList.add(name);
        clearTimeout(timer);
        timer = setTimeout(() => node.classList.remove(name), ms);
    };
}

/** The panel works without a renderer. */
function makeRenderer() {
    if (settings.quality === "off")
        return undefined;
    try {
        return new Renderer(/** @type {HTMLCanvasElement} */ (byId("world")), connection, settings);
    } catch (error) {
        setText(byId("fault"), "THREE" in window
            ? "This browser has no WebGL, so the world cannot be drawn. The controls still work."
            : "three.js is missing, so the world cannot be drawn. Install libjs-three, and restart terrasong-web.");
        return undefined;
    }
}

function openTab() {
    if (settings.clean)
        return "";
    return Object.keys(pages).find(name => name === settings.tab) || (settings.quality === "off" ? "play" : "");
}

function applySettings() {
    const wasOff = settings.quality === "off";
    Object.assign(settings, readSettings());
    if (wasOff !== (settings.quality === "off"))
        location.reload();
    connection.setOffset(settings.offsetMs);
    document.body.classList.toggle("clean", settings.clean);
    document.body.classList.toggle("remote", wasOff);
    document.body.dataset.tab = openTab();
    for (const name of Object.keys(pages)) {
        byId(name).hidden = name !== openTab();
        byId(`show-${name}`).setAttribute("aria-pressed", String(name === openTab()));
    }
}

/** @param {string} name */
const toggleTab = name => writeSetting("tab", settings.tab === name ? null : name);

/** @param {boolean} clean */
function setClean(clean) {
    writeSetting("clean", clean ? "" : null);
    if (clean && document.fullscreenEnabled)
        document.documentElement.requestFullscreen().catch(() => undefined);
    else if (!clean && document.fullscreenElement)
        document.exitFullscreen();
}

/** @type {Record<string, () => void>} */
const KEYS = {
    p: () => toggleTab("play"),
    c: () => toggleTab("controls"),
    n: () => toggleTab("notebook"),
    f: () => setClean(!settings.clean),
    t: () => tapTempo(connection),
    escape: () => settings.clean ? setClean(false) : writeSetting("tab", null),
};

function addHandlers() {
    const showToast = makeFlash(byId("toast"), "shown", TOAST_MS);
    const showState = () => {
        document.body.dataset.state = connection.state;
        setText(byId("status"), STATE_TEXTS[connection.state]);
    };
    showState();
    connection.on("state", showState);
    connection.on("refused", ([address, reason]) => {
        setText(byId("toast"), `${address}: ${reason}`);
        showToast();
    });
    for (const name of Object.keys(pages))
        byId(`show-${name}`).addEventListener("click", () => toggleTab(name));
    byId("show-clean").addEventListener("click", () => setClean(true));
    byId("leave-clean").addEventListener("click", () => setClean(false));
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || writeSetting("clean", null));
    for (const type of ["pointermove", "pointerdown"])
        addEventListener(type, makeFlash(document.body, "stirred", IDLE_MS));
    addEventListener("hashchange", applySettings);
    addEventListener("keydown", event => {
        const typing = event.target instanceof Element &&
            event.target.matches("select, [type=text], [type=number], [type=search]");
        const action = KEYS[String(event.key).toLowerCase()];
        if (action && !typing && !event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat)
            action();
    });
}

/** The panel wears the palette's accent, made pale enough to read on it. */
function tintPanel() {
    const accent = connection.values.get("/palette/accent") || [0, 0, 0], most = Math.max(...accent);
    if (most > 0.1)
        document.body.style.setProperty("--accent", hexOf(blend(accent.map(value => value / most), [1, 1, 1], 0.35)));
}

/** @param {Renderer} [renderer] */
function run(renderer) {
    let lastSeconds = 0;
    const frame = () => {
        const seconds = performance.now() / 1000, tab = openTab();
        requestAnimationFrame(frame);
        if (seconds - lastSeconds < 1 / settings.fps - FRAME_SLACK_S)
            return;
        if (renderer)
            renderer.draw(seconds, seconds - lastSeconds);
        birds.show(renderer, seconds);
        if (!settings.clean) {
            tintPanel();
            meters.refresh();
        }
        if (tab)
            pages[tab].refresh(seconds);
        lastSeconds = seconds;
    };
    frame();
}

byId("glance").append(meters.node);
new Warnings(byId("warnings"), connection);
applySettings();
addHandlers();
run(makeRenderer());
