// A control for any method of the OSCQuery tree, made from its description alone.
import { button, html, setText } from "./dom.js";
import { ACCESS_WRITE } from "./connection.js";
import { clamp, hexOf } from "./numbers.js";

/** @typedef {import("./connection.js").Connection} Connection */
/** @typedef {import("./connection.js").Node} Method */
/** @typedef {(value: number | string) => void} Setter */
/** @typedef {{nodes: HTMLElement[], show: (args: any[]) => void}} Widget */
/** @typedef {{node: HTMLElement, refresh: () => void}} Control */

const SLIDER_STEPS = 1000;

/** A whole number with more values than this is a name, such as a seed, and gets no slider. */
const SLIDER_INTEGERS_MAX = 100000;

/** After a touch, the control shows the hand's value for so long, and then the daemon's. */
const HOLD_MS = 600;

/** These ask first. */
const GRAVE_COMMANDS = ["/quit"];

/** @type {(method: Method, tag: string) => boolean} */
export const isTagged = (method, tag) => (method.TAGS || []).includes(tag);

/** @type {(number: number) => string} */
const numberText = number => String(Number.isInteger(number) ? number : Number(number.toPrecision(4)));

/** A range that reaches this far both ways, such as a mod's depth, is spread out around zero. */
const VAST = 10000, VAST_POWER = 7;

/** @param {number} max */
function vastCurve(max) {
    /** @type {(share: number, power: number) => number} */
    const bend = (share, power) => Math.sign(share) * Math.abs(share) ** power;
    return {
        /** @param {number} step */
        valueAt: step => max * bend(2 * step / SLIDER_STEPS - 1, VAST_POWER),
        /** @param {number} value */
        stepOf: value => SLIDER_STEPS * (1 + bend(clamp(value / max, -1, 1), 1 / VAST_POWER)) / 2,
    };
}

/**
 * A slider's curve. A wide range whose default lies near its low end is spread out there.
 * @param {number} min
 * @param {number} max
 * @param {number} usual
 */
function curveOf(min, max, usual) {
    if (min === -max && max >= VAST)
        return vastCurve(max);
    const share = (usual - min) / (max - min);
    const power = max - min < 20 || min < 0 || share > 0.2 ? 1 : clamp(Math.log(share) / Math.log(0.35), 1, 3);
    return {
        /** @param {number} step */
        valueAt: step => min + (max - min) * (step / SLIDER_STEPS) ** power,
        /** @param {number} value */
        stepOf: value => SLIDER_STEPS * clamp((value - min) / (max - min), 0, 1) ** (1 / power),
    };
}

/** @type {(method: Method, set: Setter) => Widget} */
function numberWidget(method, set) {
    const { MIN: min = 0, MAX: max = 1 } = (method.RANGE || [{}])[0], whole = method.TYPE === "i";
    const [usual] = method.DEFAULT_VALUE || [min], curve = curveOf(min, max, usual);
    const slides = !whole || max - min <= SLIDER_INTEGERS_MAX;
    const box = html("input",
        { type: "number", min, max, step: whole ? 1 : "any", class: slides ? "figure" : "figure long" });
    const slider = html("input", { type: "range", max: SLIDER_STEPS });
    const paint = () => slider.style.setProperty("--share", `${100 * slider.valueAsNumber / SLIDER_STEPS}%`);
    box.addEventListener("change", () => Number.isFinite(box.valueAsNumber) && set(box.valueAsNumber));
    slider.addEventListener("input", () => {
        const exact = curve.valueAt(slider.valueAsNumber);
        const value = whole ? Math.round(exact) : clamp(Number(exact.toPrecision(3)), min, max);
        box.value = numberText(value);
        paint();
        set(value);
    });
    slider.addEventListener("keydown", event => {
        const stride = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
        if (!stride)
            return;
        event.preventDefault();
        slider.valueAsNumber = whole ? curve.stepOf(box.valueAsNumber + stride) : slider.valueAsNumber + 10 * stride;
        slider.dispatchEvent(new Event("input"));
    });
    slider.addEventListener("dblclick", () => set(usual));
    return {
        nodes: [box, html("span", { class: "unit" }, ...method.UNIT || []), ...slides ? [slider] : []],
        show: ([value]) => {
            box.value = numberText(value);
            slider.valueAsNumber = curve.stepOf(value);
            paint();
        },
    };
}

/** @type {(method: Method, set: Setter) => Widget} */
function switchWidget(_, set) {
    const box = html("input", { type: "checkbox", role: "switch" });
    box.addEventListener("change", () => set(Number(box.checked)));
    return { nodes: [box], show: ([value]) => box.checked = Boolean(value) };
}

/** @type {(names: string[]) => HTMLSelectElement} */
export const menuOf = names => html("select", {}, ...names.map(name => html("option", {}, name)));

/** @type {(method: Method, set: Setter) => Widget} */
function choiceWidget(method, set) {
    const menu = menuOf((method.RANGE || [{}])[0].VALS || []);
    menu.addEventListener("change", () => set(menu.value));
    return { nodes: [menu], show: ([name]) => menu.value = name };
}

/** @type {(method: Method, set: Setter) => Widget} */
function textWidget(_, set) {
    const box = html("input", { type: "text", spellcheck: "false", autocapitalize: "off" });
    box.addEventListener("change", () => set(box.value));
    return { nodes: [box], show: ([text]) => box.value = text };
}

/**
 * The text, with a picker for its first colour.
 * @type {(method: Method, set: Setter) => Widget}
 */
function coloursWidget(method, set) {
    const text = textWidget(method, set), picker = html("input", { type: "color" });
    let colours = [""];
    picker.addEventListener("input", () => set([picker.value, ...colours.slice(1)].join(" ")));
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
    const output = html("output"), range = (method.RANGE || [])[0];
    if ((method.EXTENDED_TYPE || []).join(" ") === "r g b") {
        output.className = "swatch";
        return { nodes: [output], show: colour => output.style.background = hexOf(colour) };
    }
    const meter = range && method.TYPE === "f" ? [html("meter", { min: range.MIN || 0, max: range.MAX || 1 })] : [];
    return {
        nodes: [output, ...meter],
        show: args => {
            setText(output, args.map(arg => method.TYPE === "i" ? arg : arg.toFixed(2)).join("  "));
            meter.forEach(node => node.value = args[0]);
        },
    };
}

/** @type {(method: Method, connection: Connection) => Widget} */
function commandWidget(method, connection) {
    const address = method.FULL_PATH;
    const fields = (method.EXTENDED_TYPE || []).map((name, i) => {
        const { MIN: min = false, MAX: max = false, VALS: names } = (method.RANGE || [])[i];
        const type = (method.TYPE || "")[i] === "s" ? "text" : "number";
        return names ? menuOf(names)
            : html("input", { type, min, max, step: "any", placeholder: name, required: true });
    });
    const send = () => {
        const meant = !GRAVE_COMMANDS.includes(address) || confirm(`${method.DESCRIPTION}?`);
        if (meant && fields.every(field => field.reportValidity()))
            connection.send(address,
                ...fields.map(field => field.type === "number" ? Number(field.value) : field.value));
    };
    for (const field of fields.filter(each => each instanceof HTMLInputElement))
        field.addEventListener("keydown", event => /** @type {KeyboardEvent} */ (event).key === "Enter" && send());
    return { nodes: [...fields, button("Send", send)], show: () => undefined };
}

/** @type {Record<string, (method: Method, set: Setter) => Widget>} */
const PARAMETER_WIDGETS = {
    number: numberWidget, integer: numberWidget, switch: switchWidget, choice: choiceWidget, colours: coloursWidget,
};

/**
 * @param {Connection} connection
 * @param {Method} method
 * @param {string} label
 * @returns {Control}
 */
export function makeControl(connection, method, label) {
    const address = method.FULL_PATH;
    /** @type {any[] | undefined} */
    let shown;
    let heldUntilMs = 0, typing = false;
    /** @type {Setter} */
    const set = value => {
        connection.send(address, value);
        heldUntilMs = performance.now() + HOLD_MS;
        typing = false;
        shown = undefined;
    };
    const [kind] = method.EXTENDED_TYPE || [];
    const widget = isTagged(method, "command") ? commandWidget(method, connection)
        : isTagged(method, "parameter") ? (PARAMETER_WIDGETS[kind] || textWidget)(method, set)
            : readingWidget(method);
    for (const part of widget.nodes.filter(each => each.matches("input, select, button"))) {
        part.toggleAttribute("disabled", !(method.ACCESS & ACCESS_WRITE));
        part.setAttribute("aria-label", part.getAttribute("placeholder") || label);
    }
    const node = html("div", { class: "control", "data-address": address, title: `${address}\n${method.DESCRIPTION}` },
        html("span", { class: "label" }, label), ...widget.nodes, html("small", {}, method.DESCRIPTION || ""));
    node.addEventListener("input", ({ target }) =>
        typing = target instanceof Element && target.matches("[type=text], [type=number]"));
    node.addEventListener("focusout", () => {
        typing = false;
        shown = undefined;
    });
    const refresh = () => {
        const args = connection.values.get(address);
        if (args && args !== shown && !typing && performance.now() > heldUntilMs)
            widget.show(shown = args);
    };
    refresh();
    return { node, refresh };
}
