// The panel's first page: meters, blackout, tap tempo, scenes, saving, and the controls that a show needs most.
// It names addresses only; what they take comes from the tree.
import { ControlSet } from "./controls.js";
import { html, setChildren, setText } from "./dom.js";
import { menuOf } from "./fields.js";
import { History } from "./history.js";
import { makeBlackout, makeBright } from "./lights.js";
import { Meters } from "./meters.js";
import { describeMood } from "./mood.js";
import { Saved } from "./saved.js";
import { Scenes } from "./scenes.js";
import { QUALITY_NAMES, writeSetting } from "./settings.js";
import { Slider } from "./slider.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {[string, string, ...(string | number)[]]} Action a label, an address and its arguments */

/** @type {Action[]} */
const CLOCK_ACTIONS = [["÷ 2", "/clock/halve"], ["× 2", "/clock/double"], ["Beat one", "/clock/downbeat"]];

/** @type {Action[]} */
const WORLD_ACTIONS = [
    ["New land", "/seed/renew", "terrain"], ["New colours", "/palette/renew"], ["Spheres", "/spawn/burst", 12],
];

const CLOCK_LABELS = { "/clock/source": "Beats come from" };
const WORLD_LABELS = {
    "/terrain/shape": "Shape", "/terrain/speed": "Speed", "/height/pulse": "Pulse the land",
    "/height/override": "Hold the land up", "/spawn/count": "Spheres a beat", "/day/source": "Day", "/day/hour": "Hour",
};
const SOUND_LABELS = { "/mix/gain_db": "Level", "/bird/activity": "Birdsong", "/mix/mute": "Mute" };

/** What a show needs most. */
export const FEATURED = Object.keys({ ...CLOCK_LABELS, ...WORLD_LABELS, ...SOUND_LABELS });

const CLIPS_SHOWN = 4;

/** @type {(title: string, ...nodes: HTMLElement[]) => HTMLElement} */
const group = (title, ...nodes) => html("div", { class: "group" }, html("h3", {}, title), ...nodes);

/** @param {import("./settings.js").Settings} settings */
function makeScreenSettings(settings) {
    const quality = menuOf(QUALITY_NAMES);
    /** @type {Slider} */
    const palette = new Slider({ min: 0, max: 1, whole: false, unit: "" }, 1,
        value => writeSetting("palette", String(value)), () => palette.moveTo(1));
    palette.show(settings.palette);
    palette.node.setAttribute("aria-label", "Dye with the palette");
    quality.value = settings.quality;
    quality.addEventListener("change", () => writeSetting("quality", quality.value));
    return [html("label", { class: "control" }, html("span", { class: "label" }, "Picture"), quality),
        html("div", { class: "control dye" }, html("span", { class: "label" }, "Dye with the palette"), palette.node)];
}

/** @param {import("./connection.js").Connection} connection */
function makeClipList(connection) {
    const list = html("ul", { class: "clips" });
    connection.on("/clip/start", ([pool, file]) => {
        list.prepend(html("li", {}, html("b", {}, pool), file));
        [...list.children].slice(CLIPS_SHOWN).forEach(item => item.remove());
    });
    return list;
}

export class PlayPage {
    /**
     * @param {HTMLElement} page
     * @param {import("./commands.js").Commands} commands
     * @param {import("./tap.js").Tap} tap
     * @param {import("./settings.js").Settings} settings
     */
    constructor(page, commands, tap, settings) {
        const { connection } = commands;
        this.commands = commands;
        this.controls = new ControlSet(commands);
        /** @type {Control[]} */
        this.parts = [];
        this.scenes = new Scenes(commands);
        this.mood = html("p", { class: "mood" });
        page.append(html("div", { class: "columns" },
            html("div", { class: "group" }, this.add(new Meters(connection)), this.add(new History(connection)),
                this.mood, this.addRow([], makeBlackout(commands), makeBright(commands))),
            html("div", { class: "group" }, this.addRow(CLOCK_ACTIONS, tap.makeButton()),
                this.addControls(CLOCK_LABELS), html("h3", {}, "Scenes"), this.add(this.scenes)),
            group("World", this.addRow(WORLD_ACTIONS), this.addControls(WORLD_LABELS)),
            group("Sound", this.addControls(SOUND_LABELS), makeClipList(connection)),
            group("Looks", this.add(new Saved(commands, "/scene", "look"))),
            group("States", this.add(new Saved(commands, "/state", "state")),
                this.addRow([["Reload the config", "/reload"]])),
            group("This screen", ...makeScreenSettings(settings))));
    }

    /** @param {Control} part */
    add(part) {
        this.parts.push(part);
        return part.node;
    }

    /**
     * @param {Action[]} actions
     * @param {Control[]} first
     */
    addRow(actions, ...first) {
        const buttons = [...first, ...actions.map(action => this.commands.makeSender(...action))];
        return html("div", { class: "buttons" }, ...buttons.map(part => this.add(part)));
    }

    /** @param {Record<string, string>} labels for each address */
    addControls(labels) {
        const node = html("div");
        this.commands.connection.on("tree", () => setChildren(node,
            Object.entries(labels).flatMap(([address, label]) => this.controls.nodesFor(address, label))));
        return node;
    }

    refresh() {
        const { waiting } = this.scenes;
        setText(this.mood, waiting ? `“${waiting}” waits for the next bar.` : describeMood(this.commands.connection));
        this.controls.refresh();
        this.parts.forEach(part => part.refresh());
    }
}
