// The panel's page of every parameter, command and stream, in the sections of the OSCQuery tree.
import { isTagged, makeControl } from "./controls.js";
import { html } from "./dom.js";

/** @typedef {import("./connection.js").Node} Method */

/** A search opens its sections if it finds no more than this. */
const OPENED_BY_SEARCH_MAX = 40;

/** @param {Method} method */
const isShown = method => isTagged(method, "parameter") || isTagged(method, "stream") ||
    isTagged(method, "command") && !isTagged(method, "request");

/** @param {Method} method */
function sectionOf({ FULL_PATH: address }) {
    return address.slice(1, Math.max(address.lastIndexOf("/"), 1)).replace(/\//g, " ") || "daemon";
}

/** @param {Method} method */
const labelOf = ({ FULL_PATH: address }) => address.slice(address.lastIndexOf("/") + 1).replace(/_/g, " ");

export class Catalogue {
    /**
     * @param {HTMLElement} page
     * @param {import("./connection.js").Connection} connection
     */
    constructor(page, connection) {
        this.connection = connection;
        this.search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search the controls" });
        this.list = html("div");
        /** @type {Set<string>} */
        this.opened = new Set();
        /**
         * Only an open section has controls.
         * @type {Map<string, import("./controls.js").Control[]>}
         */
        this.controls = new Map();
        page.append(this.search, this.list);
        this.search.addEventListener("input", () => this.build());
        connection.on("tree", () => this.build());
    }

    /**
     * @param {string} name
     * @param {Method[]} methods
     * @param {boolean} open
     */
    makeSection(name, methods, open) {
        const summary = html("summary", {}, name, html("small", {}, String(methods.length)));
        const body = html("div"), section = html("details", { open }, summary, body);
        /** @param {boolean} shown */
        const fill = shown => {
            const controls = shown ? methods.map(method => makeControl(this.connection, method, labelOf(method))) : [];
            this.controls.set(name, controls);
            body.replaceChildren(...controls.map(control => control.node));
        };
        summary.addEventListener("click", () => {
            this.opened[section.open ? "delete" : "add"](name);
            fill(!section.open);
        });
        fill(open);
        return section;
    }

    build() {
        const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
        const found = [...this.connection.methods.values()].filter(method => isShown(method) &&
            words.every(word => `${method.FULL_PATH} ${method.DESCRIPTION}`.toLowerCase().includes(word)));
        /** @type {Map<string, Method[]>} */
        const sections = new Map();
        for (const method of found)
            sections.set(sectionOf(method), [...sections.get(sectionOf(method)) || [], method]);
        this.controls.clear();
        this.list.replaceChildren(...[...sections].sort(([a], [b]) => a.localeCompare(b)).map(([name, methods]) =>
            this.makeSection(name, methods, this.opened.has(name) || found.length <= OPENED_BY_SEARCH_MAX)));
        if (found.length === 0)
            this.list.append(html("p", { class: "note" }, "Nothing has that in its address or its description."));
    }

    refresh() {
        this.controls.forEach(controls => controls.forEach(control => control.refresh()));
    }
}
