// The panel's first page: meters, tap tempo, scenes, and the controls that a show needs most.
// It names addresses only; what they take comes from the tree.
import { makeControl, menuOf } from "./controls.js";
import { button, html } from "./dom.js";
import { Meters } from "./meters.js";
import { QUALITY_NAMES, writeSetting } from "./settings.js";

/** @typedef {[string, string, ...(string | number)[]]} Action a label, an address and its arguments */

/** @type {{title: string, actions: Action[], controls: Record<string, string>}[]} */
const GROUPS = [
    {
        title: "World",
        actions: [
            ["New land", "/seed/renew", "terrain"], ["New colours", "/palette/renew"], ["Spheres", "/spawn/burst", 12],
        ],
        controls: {
            "/terrain/shape": "Shape", "/terrain/speed": "Speed", "/height/pulse": "Pulse the land",
            "/height/override": "Hold the land up", "/spawn/count": "Spheres a beat",
            "/day/source": "Day", "/day/hour": "Hour",
        },
    },
    {
        title: "Sound",
        actions: [],
        controls: {
            "/mix/gain_db": "Level", "/bird/activity": "Birdsong", "/mix/mute": "Mute",
        },
    },
];

/** @type {Action[]} */
const CLOCK_ACTIONS = [["÷ 2", "/clock/halve"], ["× 2", "/clock/double"], ["Beat one", "/clock/downbeat"]];

const CLIPS_SHOWN = 4;

/**
 * Only the fixed clock takes taps, so the first one changes over to it, at the tempo in force.
 * @param {import("./connection.js").Connection} connection
 */
export function tapTempo(connection) {
    if ((connection.values.get("/clock/source") || [])[0] !== "fixed") {
        if (connection.number("/beat/bpm") > 0)
            connection.send("/clock/bpm", connection.number("/beat/bpm"));
        connection.send("/clock/source", "fixed");
    }
    connection.send("/clock/tap");
}

export class PlayPage {
    /**
     * @param {HTMLElement} page
     * @param {import("./connection.js").Connection} connection
     * @param {import("./settings.js").Settings} settings
     */
    constructor(page, connection, settings) {
        this.page = page;
        this.connection = connection;
        this.settings = settings;
        this.meters = new Meters(connection);
        this.clips = html("ul", { class: "clips" });
        /** @type {import("./controls.js").Control[]} */
        this.controls = [];
        /** @type {HTMLElement[]} */
        this.scenes = [];
        this.scene = { name: "", receivedSeconds: 0 };
        connection.on("tree", () => this.build());
        connection.on("/scene/change", ([name]) => this.scene = { name, receivedSeconds: performance.now() / 1000 });
        connection.on("opened", ([since]) => {
            if (this.scene.receivedSeconds < since)
                this.scene.name = "";
        });
        connection.on("/clip/start", ([pool, file]) => {
            this.clips.prepend(html("li", {}, html("b", {}, pool), file));
            [...this.clips.children].slice(CLIPS_SHOWN).forEach(item => item.remove());
        });
    }

    /** @param {Action} action */
    makeButton([label, address, ...args]) {
        const method = this.connection.methods.get(address);
        return button(label, () => this.connection.send(address, ...args),
            { disabled: !this.connection.mayWrite(address), title: method && method.DESCRIPTION || "" });
    }

    /** A tap counts when the finger lands, not when it lifts. */
    makeTap() {
        const tap = html("button",
            { type: "button", class: "tap", disabled: !this.connection.mayWrite("/clock/tap") }, "Tap");
        tap.addEventListener("pointerdown", () => tap.disabled || tapTempo(this.connection));
        tap.addEventListener("click", event => event.detail === 0 && tapTempo(this.connection));
        return tap;
    }

    makeScenes() {
        const method = this.connection.methods.get("/scene/load");
        const names = method && method.RANGE && method.RANGE[0].VALS || [];
        this.scenes = names.map(name => this.makeButton([name, "/scene/load", name]));
        return names.length ? [html("h3", {}, "Scenes"), html("div", { class: "buttons scenes" }, ...this.scenes)] : [];
    }

    makeViewSettings() {
        const quality = menuOf(QUALITY_NAMES);
        const palette = html("input", { type: "range", max: 1, step: 0.05, value: this.settings.palette });
        const paint = () => palette.style.setProperty("--share", `${100 * palette.valueAsNumber}%`);
        paint();
        quality.value = this.settings.quality;
        quality.addEventListener("change", () => writeSetting("quality", quality.value));
        palette.addEventListener("input", () => {
            paint();
            writeSetting("palette", palette.value);
        });
        return [html("h3", {}, "This screen"),
            html("label", { class: "control" }, html("span", { class: "label" }, "Picture"), quality),
            html("label", { class: "control dye" }, html("span", { class: "label" }, "Dye with the palette"), palette)];
    }

    /** @param {Record<string, string>} labels for each address */
    makeControls(labels) {
        const made = Object.entries(labels).flatMap(([address, label]) => {
            const method = this.connection.methods.get(address);
            return method ? [makeControl(this.connection, method, label)] : [];
        });
        this.controls.push(...made);
        return made.map(control => control.node);
    }

    build() {
        /** @type {(actions: Action[], ...first: HTMLElement[]) => HTMLElement} */
        const row = (actions, ...first) =>
            html("div", { class: "buttons" }, ...first, ...actions.map(action => this.makeButton(action)));
        this.controls = [];
        this.page.replaceChildren(
            html("p", { class: "note", hidden: this.connection.mayWrite("/clock/tap") },
                "This device may watch, but not steer. See --allow-control in the manual."),
            this.meters.node, row(CLOCK_ACTIONS, this.makeTap()),
            ...this.makeControls({ "/clock/source": "Beats come from" }), ...this.makeScenes(),
            ...GROUPS.flatMap(({ title, actions, controls }) =>
                [html("h3", {}, title), row(actions), ...this.makeControls(controls)]),
            this.clips, ...this.makeViewSettings());
    }

    refresh() {
        const current = this.scene.name;
        this.meters.refresh();
        this.controls.forEach(control => control.refresh());
        this.scenes.forEach(scene => scene.setAttribute("aria-pressed", String(scene.textContent === current)));
    }
}
