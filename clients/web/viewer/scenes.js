// A button for each scene. The present one is lit, and one that waits for its bar line says so.
import { html, setChildren } from "./dom.js";

export class Scenes {
    /** @param {import("./commands.js").Commands} commands */
    constructor(commands) {
        const { connection } = commands;
        this.node = html("div", { class: "buttons scenes" });
        /** @type {Map<string, import("./controls.js").Control>} */
        this.buttons = new Map();
        this.current = "";
        this.waiting = "";
        let changedSeconds = 0;
        connection.on("tree", () => {
            this.buttons = new Map(connection.choices("/scene/load").map(
                name => [name, this.buttons.get(name) || commands.makeSender(name, "/scene/load", name)]));
            setChildren(this.node, [...this.buttons.values()].map(({ node }) => node));
        });
        connection.on("/scene/wait", ([name]) => this.waiting = name);
        connection.on("/scene/end", () => this.current = "");
        connection.on("/scene/change", ([name]) => {
            this.current = name;
            changedSeconds = performance.now() / 1000;
        });
        connection.on("state", () => this.waiting = "");
        connection.on("opened", ([since]) => {
            if (changedSeconds < since)
                this.current = "";
        });
    }

    refresh() {
        for (const [name, { node, refresh }] of this.buttons) {
            refresh();
            node.setAttribute("aria-pressed", String(name === this.current));
            node.setAttribute("aria-busy", String(name === this.waiting));
        }
    }
}
