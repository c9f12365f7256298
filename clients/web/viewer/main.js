// Starts the viewer, and runs its frames, its keys and what it has to say.
import { Birds } from "./birds.js";
import { Catalogue } from "./catalogue.js";
import { Commands } from "./commands.js";
import { byId, setText } from "./dom.js";
import { Connection } from "./connection.js";
import { onDrop, openInPlayer } from "./drop.js";
import { Glance } from "./glance.js";
import { listenToKeys } from "./keys.js";
import { Notebook } from "./notebook.js";
import { Notices } from "./notices.js";
import { blend, hexOf } from "./numbers.js";
import { PlayPage } from "./play.js";
import { readSettings, writeSetting } from "./settings.js";
import { Renderer } from "./renderer.js";
import { Tap } from "./tap.js";
import { Warnings } from "./warnings.js";
import { WiringPage } from "./wiring.js";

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
const glance = new Glance(byId("glance"), connection);
const commands = new Commands(connection, new Notices(byId("notices")));
const tap = new Tap(commands);
const catalogue = new Catalogue(byId("controls"), commands);

/** @type {Record<string, {refresh: (seconds: number) => void}>} */
const pages = {
    play: new PlayPage(byId("play"), commands, tap, settings),
    wiring: new WiringPage(byId("wiring"), commands),
    controls: catalogue,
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

/**
 * It opens at once, as the next key may already be meant for it.
 * @param {string | null} name
 */
function showTab(name) {
    writeSetting("tab", name);
    applySettings();
    byId("panel").scrollTop = 0;
}

/** @param {string} name */
const toggleTab = name => showTab(settings.tab === name ? null : name);

function search() {
    showTab("controls");
    catalogue.focus();
}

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
    m: () => toggleTab("wiring"),
    c: search,
    n: () => toggleTab("notebook"),
    f: () => setClean(!settings.clean),
    t: () => tap.strike(),
    escape: () => settings.clean ? setClean(false) : showTab(null),
};

function addHandlers() {
    const showState = () => {
        document.body.dataset.state = connection.state;
        setText(byId("status"), STATE_TEXTS[connection.state]);
    };
    showState();
    connection.on("state", showState);
    connection.on("tree", () => byId("watching").hidden = !connection.mayOnlyWatch());
    for (const name of Object.keys(pages))
        byId(`show-${name}`).addEventListener("click", () => toggleTab(name));
    // On a phone the focus would bring up a keyboard over the controls.
    byId("show-controls").addEventListener("click", () => matchMedia("(pointer: coarse)").matches || catalogue.focus());
    byId("show-clean").addEventListener("click", () => setClean(true));
    byId("leave-clean").addEventListener("click", () => setClean(false));
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || writeSetting("clean", null));
    for (const type of ["pointermove", "pointerdown"])
        addEventListener(type, makeFlash(document.body, "stirred", IDLE_MS));
    addEventListener("hashchange", applySettings);
    listenToKeys(KEYS);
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
            glance.refresh();
        }
        if (tab)
            pages[tab].refresh(seconds);
        lastSeconds = seconds;
    };
    frame();
}

new Warnings(byId("warnings"), connection);
onDrop(openInPlayer);
applySettings();
addHandlers();
run(makeRenderer());
