// What the page has to say: answers, which go by themselves; errors, which stay; and questions.
import { button, html } from "./dom.js";

const ANSWER_MS = 5000;

export class Notices {
    /** @param {HTMLElement} node */
    constructor(node) {
        this.node = node;
        /** @type {Map<string, HTMLElement>} a subject has one notice at a time */
        this.shown = new Map();
    }

    /** @param {string} subject */
    remove(subject) {
        const notice = this.shown.get(subject);
        if (notice)
            notice.remove();
        this.shown.delete(subject);
    }

    /**
     * @param {string} subject
     * @param {"waiting" | "answer" | "error"} kind
     * @param {(string | Node)[]} content
     */
    show(subject, kind, ...content) {
        const notice = html("p", { class: kind, "data-subject": subject, role: kind === "error" ? "alert" : "status" },
            html("span", {}, ...content), button("×", () => this.remove(subject), { "aria-label": "Dismiss" }));
        this.remove(subject);
        this.shown.set(subject, notice);
        this.node.append(notice);
        if (kind === "answer")
            setTimeout(() => this.shown.get(subject) === notice && this.remove(subject), ANSWER_MS);
    }

    /** @param {string} subject */
    removeError(subject) {
        const notice = this.shown.get(subject);
        if (notice && notice.className === "error")
            this.remove(subject);
    }
}

/**
 * Asks without stopping the picture, as the browser's own `confirm` would. Enter and Escape both say no.
 * @param {string} question
 * @param {string} yes the label of the button that agrees
 * @returns {Promise<boolean>}
 */
export function ask(question, yes) {
    const dialog = html("dialog", { "aria-label": question }, html("p", {}, question));
    dialog.append(html("div", { class: "buttons" },
        button("Cancel", () => dialog.close(), { autofocus: true }), button(yes, () => dialog.close(yes))));
    document.body.append(dialog);
    dialog.showModal();
    return new Promise(resolve => dialog.addEventListener("close", () => {
        dialog.remove();
        resolve(dialog.returnValue === yes);
    }));
}
