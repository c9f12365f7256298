// The panel's page of every parameter, command and stream: in the sections of the OSCQuery tree, or as searched for.
import { isTagged } from "./connection.js";
import { ControlSet } from "./controls.js";
import { html, setChildren, setText } from "./dom.js";
import { labelled } from "./fields.js";
import { FEATURED } from "./play.js";
import { Search } from "./search.js";

/** @typedef {import("./connection.js").Node} Method */

const FOUND_SHOWN_MAX = 40;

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
     * @param {import("./commands.js").Commands} commands
     */
    constructor(page, commands) {
        this.connection = commands.connection;
        this.controls = new ControlSet(commands);
        this.box = html("input", { type: "search", spellcheck: "false", autocapitalize: "off" });
        this.list = html("div");
        this.found = html("div", { class: "columns" });
        this.note = html("p", { class: "note" });
        /** @type {Method[]} */
        this.methods = [];
        this.search = new Search([], FEATURED);
        /** @type {Map<string, {node: HTMLDetailsElement, count: HTMLElement, body: HTMLElement}>} */
        this.sections = new Map();
        page.append(labelled("Search the controls", this.box), this.list, this.found, this.note);
        this.box.addEventListener("input", () => this.build());
        this.connection.on("tree", () => {
            this.methods = [...this.connection.methods.values()].filter(isShown);
            this.search = new Search(this.methods, FEATURED);
            this.build();
        });
    }

    focus() {
        this.box.focus();
        this.box.select();
    }

    /** @param {string} name */
    makeSection(name) {
        const count = html("small"), body = html("div", { class: "columns" });
        const node = html("details", {}, html("summary", {}, name, count), body);
        node.addEventListener("toggle", () => this.fillSection(name));
        return { node, count, body };
    }

    /**
     * Only an open section has controls.
     * @param {string} name
     */
    fillSection(name) {
        const section = this.sections.get(name) || this.makeSection(name);
        const methods = this.methods.filter(method => sectionOf(method) === name);
        this.sections.set(name, section);
        setText(section.count, String(methods.length));
        setChildren(section.body, (section.node.open ? methods : []).flatMap(
            method => this.controls.nodesFor(method.FULL_PATH, labelOf(method))));
        return section.node;
    }

    build() {
        const text = this.box.value.trim(), found = text ? this.search.find(text) : [];
        const names = text ? [] : [...new Set(this.methods.map(sectionOf))].sort();
        setChildren(this.list, names.map(name => this.fillSection(name)));
        setChildren(this.found, found.slice(0, FOUND_SHOWN_MAX).flatMap(
            method => this.controls.nodesFor(method.FULL_PATH, `${sectionOf(method)}: ${labelOf(method)}`)));
        if (found.length > FOUND_SHOWN_MAX)
            setText(this.note, `These are the best of ${found.length}. Add a word to find fewer.`);
        else
            setText(this.note, text && found.length === 0 ? "Nothing was found. Try another word for it." : "");
    }

    refresh() {
        this.controls.refresh();
    }
}
