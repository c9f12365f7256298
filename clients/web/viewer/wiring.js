// The panel's page of mods, each with its moving output, and of the controls that have been learned.
import { ControlSet } from "./controls.js";
import { html, setChildren, setText } from "./dom.js";
import { Listing } from "./listing.js";
import { clamp } from "./numbers.js";
import { Patcher, WAVES } from "./patcher.js";

/** @typedef {import("./commands.js").Commands} Commands */

class ModCard {
    /**
     * @param {Commands} commands
     * @param {ControlSet} controls
     * @param {Listing} mods
     * @param {string} name
     */
    constructor(commands, controls, mods, name) {
        this.connection = commands.connection;
        this.mods = mods;
        this.name = name;
        this.route = html("p", { class: "route" });
        this.bar = html("i");
        this.output = html("output");
        this.remover = commands.makeSender("Remove", "/mod/remove", name);
        this.origin = html("small", {}, "from the config");
        /** @type {(key: string, label: string) => HTMLElement[]} */
        const control = (key, label) => controls.nodesFor(`/mod/${name}/${key}`, label);
        this.cycle = html("div", {}, ...control("beats", "Cycle"));
        this.node = html("div", { class: "mod", "data-mod": name },
            html("header", {}, html("b", {}, name), this.origin, this.remover.node, ...control("enabled", "On")),
            this.route, html("div", { class: "swing" }, html("span", {}, this.bar), this.output),
            ...control("depth", "Depth"), this.cycle);
    }

    /** @param {string} key */
    value(key) {
        return (this.connection.values.get(`/mod/${this.name}/${key}`) || [""])[0];
    }

    refresh() {
        const output = Number(this.value("output")), depth = Math.abs(this.value("depth"));
        const isAdded = this.mods.entries.some(([name, , , added]) => name === this.name && added);
        setText(this.route, `${this.value("from")} → ${this.value("to")}`);
        setText(this.output, output.toFixed(2));
        this.bar.style.transform = `scaleX(${output && clamp(output / depth, -1, 1)})`;
        this.cycle.hidden = !WAVES.includes(this.value("from").toLowerCase()) || this.value("seconds") > 0;
        this.remover.node.hidden = !isAdded;
        this.origin.hidden = isAdded || this.mods.entries.every(([name]) => name !== this.name);
        this.remover.refresh();
    }
}

export class WiringPage {
    /**
     * @param {HTMLElement} page
     * @param {Commands} commands
     */
    constructor(page, commands) {
        const { connection } = commands;
        this.commands = commands;
        this.controls = new ControlSet(commands);
        this.patcher = new Patcher(commands);
        this.mods = new Listing(connection, "/mod/list", "/mod/entry");
        this.bindings = new Listing(connection, "/bind/list", "/bind/entry").follow("/bind/forget");
        this.shownBindings = this.bindings.entries;
        /** @type {Map<string, ModCard>} */
        this.cards = new Map();
        /** @type {import("./controls.js").Control[]} */
        this.forgetters = [];
        this.cardList = html("div", { class: "columns" });
        this.bindingList = html("ul", { class: "rows learned" });
        this.none = html("p", { class: "note" }, "There are no mods yet. A mod makes one thing move another.");
        page.append(html("h3", {}, "Wire something"), this.patcher.node, this.bindingList,
            html("h3", {}, "Mods"), this.none, this.cardList);
        connection.on("tree", () => this.buildCards());
        connection.on("/bind/learned", () => this.bindings.renew());
    }

    buildCards() {
        const names = [...this.commands.connection.methods.keys()].flatMap(
            address => (address.match(/^\/mod\/([^/]+)\/depth$/) || []).slice(1));
        this.cards = new Map(names.map(
            name => [name, this.cards.get(name) || new ModCard(this.commands, this.controls, this.mods, name)]));
        setChildren(this.cardList, [...this.cards.values()].map(card => card.node));
        this.none.hidden = names.length > 0;
    }

    buildBindings() {
        const { entries } = this.bindings;
        this.shownBindings = entries;
        this.forgetters = entries.map(([control]) => this.commands.makeSender("Forget", "/bind/forget", control));
        this.bindingList.replaceChildren(...entries.map(([control, action], i) =>
            html("li", {}, html("span", {}, `${control} → ${action}`), this.forgetters[i].node)));
    }

    refresh() {
        if (this.bindings.entries !== this.shownBindings)
            this.buildBindings();
        [this.patcher, this.controls, ...this.cards.values(), ...this.forgetters].forEach(part => part.refresh());
    }
}
