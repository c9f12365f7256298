// Saved looks or states: a box that saves one under a name, and the list of those that there are.
import { html } from "./dom.js";
import { labelled, onEnter, Problem, textBox } from "./fields.js";

/** @typedef {import("./controls.js").Control} Control */

export class Saved {
    /**
     * @param {import("./commands.js").Commands} commands
     * @param {"/scene" | "/state"} prefix of the commands
     * @param {string} word what one is called
     */
    constructor(commands, prefix, word) {
        this.commands = commands;
        this.prefix = prefix;
        this.word = word;
        this.listing = prefix === "/state" ? commands.states : commands.looks;
        this.shownEntries = this.listing.entries;
        this.box = textBox();
        this.problem = new Problem();
        this.saver = commands.makeButton(`Save this ${word}`, `${prefix}/save`, () => this.save());
        /** @type {Control[]} */
        this.buttons = [];
        this.list = html("ul", { class: "rows" });
        this.node = html("div", { "data-saves": word },
            html("div", { class: "fields" }, labelled(`Name of the ${word}`, this.box), this.saver.node),
            this.problem.node, this.list);
        onEnter(this.box, () => this.save());
    }

    /** A name such as look-3, for when there is no time to type. */
    freeName() {
        const taken = [...this.listing.names(), ...this.commands.connection.choices("/scene/load")];
        let number = 1;
        while (taken.includes(`${this.word}-${number}`))
            number++;
        return `${this.word}-${number}`;
    }

    async save() {
        const name = this.box.value.trim() || this.freeName();
        if (!/^[a-z][\w-]*$/i.test(name))
            this.problem.show(this.box, "A name starts with a letter, and has only a to z, digits, - and _.");
        else if (await this.commands.perform(`${this.prefix}/save`, name) && this.box.value.trim() === name)
            this.box.value = "";
    }

    buildList() {
        this.shownEntries = this.listing.entries;
        this.buttons = [];
        this.list.replaceChildren(...this.listing.names().map(name => {
            const buttons = [this.commands.makeSender("Load", `${this.prefix}/load`, name),
                this.commands.makeSender("Delete", `${this.prefix}/delete`, name)];
            this.buttons.push(...buttons);
            return html("li", {}, html("span", {}, name), ...buttons.map(({ node }) => node));
        }));
    }

    refresh() {
        if (this.listing.entries !== this.shownEntries)
            this.buildList();
        [this.saver, ...this.buttons].forEach(control => control.refresh());
        this.box.toggleAttribute("disabled", this.saver.node.matches(":disabled"));
    }
}
