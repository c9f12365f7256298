// The form that wires something to a parameter: a new mod, or the next fader that moves.
import { isTagged } from "./connection.js";
import { html, setText } from "./dom.js";
import { labelled, numberBox, onEnter, Problem } from "./fields.js";
import { numberText, spanOf } from "./figures.js";

/** @typedef {import("./connection.js").Node} Method */

export const WAVES = ["sine", "triangle", "saw", "square", "random", "wander"];

/** No mod may drive these. The daemon refuses a few more, and says why. */
const UNWIRED = /^\/(seed|osc|target|mesh)\//;

/** A new mod's depth starts at this share of its destination's range. */
const DEPTH_SHARE = 0.2;
const DEPTH_MAX = 20000;
const NAME_LETTERS_MAX = 24;

/** The daemon waits this long for a control to move. */
const LEARN_MS = 60000;

/** @param {Method} method */
const isOneNumber = method => (method.TYPE === "f" || method.TYPE === "i") && Number.isFinite(spanOf(method).max);

/** @param {Method} method */
const isSource = method => isOneNumber(method) && (isTagged(method, "stream") || /^\/control\//.test(method.FULL_PATH));

/** @param {Method} method */
const isDestination = method => isOneNumber(method) && isTagged(method, "live") &&
    (method.EXTENDED_TYPE || [])[0] !== "switch" && !UNWIRED.test(method.FULL_PATH);

/**
 * Fills a menu, in groups by an address's first word, and keeps its choice.
 * @param {HTMLSelectElement} menu
 * @param {string[]} names
 * @param {string} usual
 */
function fillMenu(menu, names, usual) {
    /** @type {(name: string) => string} */
    const groupOf = name => name.split("/")[1] || "oscillators";
    const chosen = names.includes(menu.value) ? menu.value : usual;
    menu.replaceChildren(...[...new Set(names.map(groupOf))].map(label => html("optgroup", { label },
        ...names.filter(name => groupOf(name) === label).map(name => html("option", {}, name)))));
    menu.value = chosen;
}

export class Patcher {
    /** @param {import("./commands.js").Commands} commands */
    constructor(commands) {
        const { connection } = commands;
        this.commands = commands;
        this.connection = connection;
        this.from = html("select", { name: "from" });
        this.to = html("select", { name: "to" });
        this.depth = numberBox(this.depthSpan(), { name: "depth" });
        this.help = html("p", { class: "note" });
        this.problem = new Problem();
        this.learningUntilMs = 0;
        this.adder = commands.makeButton("Add the mod", "/mod/add", () => this.add());
        this.learner = commands.makeButton("", "/bind/learn", () => this.learn());
        this.node = html("div", { class: "patcher" }, labelled("Parameter", this.to), this.help,
            html("div", { class: "fields" }, labelled("Moved by", this.from), labelled("Depth", this.depth)),
            this.problem.node, html("div", { class: "buttons" }, this.adder.node, this.learner.node));
        onEnter(this.depth, () => this.add());
        this.to.addEventListener("change", () => this.suggestDepth());
        connection.on("tree", () => this.fillMenus());
        connection.on("/bind/learned", ([control, action]) => {
            if (this.isLearning())
                commands.notices.show("/bind/learn", "answer", `${control} now sets ${action}.`);
            this.learningUntilMs = 0;
        });
        connection.on("refused", ([address]) => address === "/bind/learn" && (this.learningUntilMs = 0));
    }

    fillMenus() {
        const methods = [...this.connection.methods.values()], former = this.to.value;
        /** @type {(test: (method: Method) => boolean) => string[]} */
        const addresses = test => methods.filter(test).map(method => method.FULL_PATH).sort();
        fillMenu(this.from, [...WAVES, ...addresses(isSource)], "/audio/pulse/kick");
        fillMenu(this.to, addresses(isDestination), "/height/add");
        if (this.to.value !== former)
            this.suggestDepth();
    }

    depthSpan() {
        const method = this.connection.methods.get(this.to.value);
        return { min: -DEPTH_MAX, max: DEPTH_MAX, whole: false, unit: method ? spanOf(method).unit : "" };
    }

    suggestDepth() {
        const method = this.connection.methods.get(this.to.value);
        if (!method)
            return;
        const { min, max, unit } = spanOf(method), [usual] = method.DEFAULT_VALUE || [0];
        const depth = Math.min(DEPTH_SHARE * (max - Math.max(min, 0)), Math.abs(usual) || Infinity, DEPTH_MAX);
        this.depth.value = numberText(Number((usual === max ? -depth : depth).toPrecision(2)));
        this.problem.clear();
        setText(this.help, `${method.DESCRIPTION}. It goes from ${`${min} to ${max} ${unit}`.trim()}.`);
    }

    /** Such as kick-height-add. */
    freeName() {
        const words = [...this.from.value.split("/").slice(-1), ...this.to.value.split("/").slice(-2)];
        const plain = words.join("-").slice(0, NAME_LETTERS_MAX);
        let name = plain;
        for (let number = 2; this.connection.methods.has(`/mod/${name}/depth`); number++)
            name = `${plain}-${number}`;
        return name;
    }

    add() {
        const depth = this.problem.readNumber(this.depth, this.depthSpan());
        if (depth !== undefined)
            this.commands.perform("/mod/add", this.freeName(), this.from.value, this.to.value, depth);
    }

    isLearning() {
        return performance.now() < this.learningUntilMs;
    }

    learn() {
        const { notices } = this.commands;
        if (this.isLearning()) {
            this.connection.send("/bind/learn", "");
            this.stopLearning("Stopped learning.");
            return;
        }
        this.connection.send("/bind/learn", this.to.value);
        this.learningUntilMs = performance.now() + LEARN_MS;
        notices.show("/bind/learn", "waiting", `Move the MIDI or OSC control that is to set ${this.to.value}.`);
    }

    /** @param {string} text */
    stopLearning(text) {
        this.learningUntilMs = 0;
        this.commands.notices.show("/bind/learn", "answer", text);
    }

    refresh() {
        if (this.learningUntilMs && !(this.isLearning() && this.connection.isAnswering()))
            this.stopLearning("No control has moved, so nothing was learned.");
        this.adder.refresh();
        this.learner.refresh();
        for (const part of [this.from, this.to, this.depth])
            part.toggleAttribute("disabled", this.adder.node.matches(":disabled"));
        setText(this.learner.node, this.isLearning() ? "Stop learning" : "Learn a fader");
    }
}
