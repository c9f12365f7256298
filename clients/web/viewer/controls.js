// A control for any method of the OSCQuery tree, made from its description alone.
import { isTagged } from "./connection.js";
import { button, html, setText } from "./dom.js";
import { labelled, menuOf, numberBox, onEnter, Problem, textBox } from "./fields.js";
import { numberText, spanOf, spanText } from "./figures.js";
import { hexOf } from "./numbers.js";
import { Slider } from "./slider.js";

/** @typedef {import("./commands.js").Commands} Commands */
/** @typedef {import("./connection.js").Node} Method */
/** @typedef {{set: (value: number | string) => void, reset: () => void, problem: Problem}} Link to the daemon */
/** @typedef {{nodes: HTMLElement[], show: (args: any[]) => void}} Widget */
/** @typedef {{node: HTMLElement, refresh: () => void}} Control */

/** A whole number with more values than this is a name, such as a seed, and gets no slider. */
const SLIDER_INTEGERS_MAX = 100000;

/** After a touch, the control shows the hand's value for so long, and then the daemon's. */
const HOLD_MS = 600;

/**
 * What is selected stays so, and the next key still replaces it.
 * @param {HTMLInputElement} box
 * @param {string} text
 */
function showInBox(box, text) {
    if (box.value === text)
        return;
    box.value = text;
    if (box === document.activeElement)
        box.select();
}

/**
 * Enter, or leaving the box, hands on what has been typed. Escape does not.
 * @param {HTMLInputElement} box
 * @param {() => void} action
 */
function onTyped(box, action) {
    const finish = () => box.classList.contains("typed") && !box.disabled && action();
    box.addEventListener("input", () => box.classList.add("typed"));
    box.addEventListener("blur", () => document.hasFocus() && finish());
    onEnter(box, finish);
}

/** @type {(method: Method, link: Link) => Widget} */
function numberWidget(method, { set, reset, problem }) {
    const span = spanOf(method), slides = !span.whole || span.max - span.min <= SLIDER_INTEGERS_MAX;
    const box = numberBox(span, { class: slides ? "figure" : "figure long" });
    const slider = new Slider(span, (method.DEFAULT_VALUE || [span.min])[0], value => {
        box.value = numberText(value);
        set(value);
    }, reset);
    box.addEventListener("focus", () => box.select());
    onTyped(box, () => {
        const value = problem.readNumber(box, span);
        if (value !== undefined)
            slider.moveTo(value);
    });
    return {
        nodes: [html("span", { class: "range" }, spanText({ ...span, unit: "" })), box,
            html("span", { class: "unit" }, span.unit), ...slides ? [slider.node] : []],
        show: ([value]) => {
            showInBox(box, numberText(value));
            slider.show(value);
        },
    };
}

/** @type {(method: Method, link: Link) => Widget} */
function switchWidget(_, { set }) {
    const box = html("input", { type: "checkbox", role: "switch" });
    box.addEventListener("change", () => set(Number(box.checked)));
    return { nodes: [box], show: ([value]) => box.checked = Boolean(value) };
}

/** @type {(method: Method, link: Link) => Widget} */
function choiceWidget(method, { set }) {
    const menu = menuOf(((method.RANGE || [])[0] || {}).VALS || []);
    menu.addEventListener("change", () => set(menu.value));
    return { nodes: [menu], show: ([name]) => menu.value = name };
}

/** @type {(method: Method, link: Link) => Widget} */
function textWidget(_, { set }) {
    const box = textBox();
    onTyped(box, () => set(box.value));
    return { nodes: [box], show: ([text]) => showInBox(box, text) };
}

/**
 * The text, with a picker for its first colour.
 * @type {(method: Method, link: Link) => Widget}
 */
function coloursWidget(method, link) {
    const text = textWidget(method, link), picker = html("input", { type: "color" });
    let colours = [""];
    picker.addEventListener("input", () => link.set([picker.value, ...colours.slice(1)].join(" ")));
    return {
        nodes: [picker, ...text.nodes],
        show: args => {
            colours = args[0].split(/[\s,]+/);
            picker.value = /^#[\da-f]{6}$/i.test(colours[0]) ? colours[0] : "#808080";
            text.show(args);
        },
    };
}

/**
 * A stream: a meter, a colour, or figures.
 * @type {(method: Method) => Widget}
 */
function readingWidget(method) {
    const output = html("output"), { min, max } = spanOf(method);
    if ((method.EXTENDED_TYPE || []).join(" ") === "r g b") {
        output.className = "swatch";
        return { nodes: [output], show: colour => output.style.background = hexOf(colour) };
    }
    const meter = Number.isFinite(max) && method.TYPE === "f" ? [html("meter", { min, max })] : [];
    return {
        nodes: [output, ...meter],
        show: args => {
            setText(output, args.map(arg => method.TYPE === "i" ? arg : arg.toFixed(2)).join("  "));
            meter.forEach(node => node.value = args[0]);
        },
    };
}

/**
 * One argument of a command. `read` gives undefined if it will not do.
 * @param {Method} method
 * @param {number} index
 * @param {Problem} problem
 */
function makeArgument(method, index, problem) {
    const name = (method.EXTENDED_TYPE || [])[index], { VALS: names } = (method.RANGE || [])[index] || {};
    if ((method.TYPE || "")[index] === "s") {
        const box = names ? menuOf(names) : textBox();
        return { box, node: labelled(name, box), read: () => box.value.trim() };
    }
    const span = spanOf(method, index), box = numberBox(span);
    return { box, node: labelled(name, box, span), read: () => problem.readNumber(box, span) };
}

/** @type {(method: Method, commands: Commands, problem: Problem) => Widget} */
function commandWidget(method, commands, problem) {
    const address = method.FULL_PATH;
    const fields = (method.EXTENDED_TYPE || []).map((_, index) => makeArgument(method, index, problem));
    const send = async () => {
        problem.clear();
        const args = fields.map(field => field.read()).flatMap(arg => arg === undefined ? [] : [arg]);
        if (args.length === fields.length && await commands.perform(address, ...args) &&
            !commands.notices.shown.has(address))
            commands.notices.show(address, "answer", `Sent ${[address, ...args].join(" ")}.`);
    };
    fields.filter(({ box }) => box instanceof HTMLInputElement).forEach(({ box }) => onEnter(box, send));
    const saved = html("small"), listing = commands.listingFor(address);
    return {
        nodes: [html("div", { class: "fields" }, ...fields.map(field => field.node), button("Send", send)),
            ...listing ? [saved] : []],
        show: () => listing && setText(saved, `Saved: ${listing.names().join(", ") || "none"}`),
    };
}

/** @type {Record<string, (method: Method, link: Link) => Widget>} */
const PARAMETER_WIDGETS = {
    number: numberWidget, integer: numberWidget, switch: switchWidget, choice: choiceWidget, colours: coloursWidget,
};

/**
 * The parameter /day/hour holds the hour that was last set, so its control shows the running one.
 * @param {import("./connection.js").Connection} connection
 * @param {string} address
 */
export function presentValue(connection, address) {
    if (address === "/day/hour" && connection.state === "live" && connection.values.has("/day/phase"))
        return [Number((24 * connection.number("/day/phase")).toFixed(2))];
    return connection.values.get(address);
}

/** @implements {Control} */
class MethodControl {
    /**
     * @param {Commands} commands
     * @param {Method} method
     * @param {string} label
     */
    constructor(commands, method, label) {
        this.commands = commands;
        this.method = method;
        this.problem = new Problem();
        this.widget = this.makeWidget();
        this.why = html("p", { class: "why" });
        this.node = html("div", { class: "control", "data-address": method.FULL_PATH },
            html("span", { class: "label" }, label), ...this.widget.nodes, this.problem.node,
            html("small", {}, method.DESCRIPTION || ""), this.why);
        this.parts = [...this.node.querySelectorAll("input, select, button")];
        for (const part of this.parts.filter(each => !each.closest(".fields")))
            part.setAttribute("aria-label", label);
        /** @type {string | undefined} */
        this.shownText = undefined;
        /** @type {string | undefined} why it is greyed out */
        this.reason = undefined;
        this.heldUntilMs = 0;
        this.node.addEventListener("keydown", event => event.key === "Escape" && this.cancel());
        this.node.addEventListener("focusout", () => document.hasFocus() && this.dropTyped());
        this.refresh();
    }

    makeWidget() {
        const { commands, method, problem } = this, [kind] = method.EXTENDED_TYPE || [];
        if (isTagged(method, "command"))
            return commandWidget(method, commands, problem);
        if (!isTagged(method, "parameter"))
            return readingWidget(method);
        /** @type {Link} */
        const link = { set: value => this.set(value), reset: () => this.reset(), problem };
        return (PARAMETER_WIDGETS[kind] || textWidget)(method, link);
    }

    /** Forgets what has been typed, and shows the daemon's value again. */
    dropTyped() {
        this.parts.forEach(part => part.classList.remove("typed"));
        this.shownText = undefined;
    }

    cancel() {
        this.dropTyped();
        this.problem.clear();
        this.heldUntilMs = 0;
    }

    /** @param {number | string} value */
    set(value) {
        this.commands.notices.removeError(this.method.FULL_PATH);
        this.commands.connection.send(this.method.FULL_PATH, value);
        this.cancel();
        this.heldUntilMs = performance.now() + HOLD_MS;
    }

    reset() {
        this.commands.reset(this.method.FULL_PATH);
        this.cancel();
    }

    /** @param {string} reason "" frees the control */
    greyOut(reason) {
        const { method } = this;
        this.reason = reason;
        this.parts.forEach(part => part.toggleAttribute("disabled", Boolean(reason)));
        this.node.title = [method.FULL_PATH, method.DESCRIPTION, reason].filter(Boolean).join("\n");
        // A reason that holds for the whole panel is said once, and moves nothing here.
        setText(this.why, isTagged(method, "config") || isTagged(method, "start") ? reason : "");
        this.cancel();
    }

    refresh() {
        const { connection } = this.commands, address = this.method.FULL_PATH;
        const reason = this.parts.length ? connection.whyNot(address) : "";
        if (reason !== this.reason)
            this.greyOut(reason);
        const listing = this.commands.listingFor(address);
        const args = listing ? listing.entries : presentValue(connection, address);
        const isBusy = performance.now() < this.heldUntilMs || this.parts.some(part => part.matches(".typed"));
        if (args && !isBusy && String(args) !== this.shownText) {
            this.shownText = String(args);
            this.widget.show(args);
        }
    }
}

/** Makes controls, and keeps each while its method stays the same, with its focus and half-typed text. */
export class ControlSet {
    /** @param {Commands} commands */
    constructor(commands) {
        this.commands = commands;
        /** @type {Map<string, Control>} */
        this.made = new Map();
    }

    /**
     * The control's element, or none if there is no such method.
     * @param {string} address
     * @param {string} label
     * @returns {HTMLElement[]}
     */
    nodesFor(address, label) {
        const method = this.commands.connection.methods.get(address);
        if (!method)
            return [];
        const key = JSON.stringify([label, method]);
        const control = this.made.get(key) || new MethodControl(this.commands, method, label);
        this.made.set(key, control);
        return [control.node];
    }

    /** Also drops the controls that have left the page. */
    refresh() {
        for (const [key, control] of this.made) {
            if (control.node.isConnected)
                control.refresh();
            else
                this.made.delete(key);
        }
    }
}
