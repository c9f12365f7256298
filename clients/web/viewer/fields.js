// Boxes to type in, each with a label that stays, and a line that says what is wrong.
import { html, setText } from "./dom.js";
import { readNumber, spanText } from "./figures.js";

/** @type {(names: string[]) => HTMLSelectElement} */
export const menuOf = names => html("select", {}, ...names.map(name => html("option", {}, name)));

/** @type {(attributes?: import("./dom.js").Attributes) => HTMLInputElement} */
export const textBox = (attributes = {}) =>
    html("input", { type: "text", spellcheck: "false", autocapitalize: "off", autocomplete: "off", ...attributes });

/**
 * It is a text box, as a browser's number box drops a comma in silence. A phone's number pad has no minus.
 * @type {(span: import("./figures.js").Span, attributes?: import("./dom.js").Attributes) => HTMLInputElement}
 */
export const numberBox = (span, attributes = {}) => textBox({ inputmode: span.min >= 0 && "decimal", ...attributes });

/** @type {(label: string, box: HTMLElement, span?: import("./figures.js").Span) => HTMLElement} */
export const labelled = (label, box, span) => html("label", { class: "field" },
    html("span", {}, span && spanText(span) ? `${label}, ${spanText(span)}` : label), box);

/**
 * The key goes no further, or it would also answer a question that the action asks.
 * @param {HTMLElement} box
 * @param {() => void} action
 */
export function onEnter(box, action) {
    box.addEventListener("keydown", event => {
        if (event.key !== "Enter")
            return;
        event.preventDefault();
        action();
    });
}

/** Says what is wrong with a box, until it is typed in again. */
export class Problem {
    constructor() {
        this.node = html("p", { class: "problem", role: "alert" });
        /** @type {HTMLElement | undefined} */
        this.box = undefined;
    }

    clear() {
        setText(this.node, "");
        if (this.box)
            this.box.removeAttribute("aria-invalid");
    }

    /**
     * @param {HTMLElement} box
     * @param {string} text
     */
    show(box, text) {
        this.clear();
        this.box = box;
        setText(this.node, text);
        box.setAttribute("aria-invalid", "true");
        box.addEventListener("input", () => this.clear(), { once: true });
    }

    /**
     * The number in a box; undefined, and the problem is shown, if it will not do.
     * @param {HTMLInputElement} box
     * @param {import("./figures.js").Span} span
     */
    readNumber(box, span) {
        const { value, problem } = readNumber(box.value, span);
        if (problem)
            this.show(box, problem);
        return problem ? undefined : value;
    }
}
