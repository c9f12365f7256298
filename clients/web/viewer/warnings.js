// Shows what the daemon warns of: the gravest problem, which opens into each problem and its remedy.
import { html, setText } from "./dom.js";

const ASK_MS = 2000;

export class Warnings {
    /**
     * @param {HTMLElement} node a details element
     * @param {import("./connection.js").Connection} connection
     */
    constructor(node, connection) {
        this.node = node;
        this.gravest = html("span");
        this.count = html("b");
        this.list = html("ul");
        this.shownText = "";
        /** @type {string[][]} each a key, a problem and a remedy */
        this.arriving = [];
        node.append(html("summary", {}, this.gravest, this.count), this.list);
        const refresh = () => connection.isAnswering() ? connection.send("/warnings") : this.show([]);
        connection.on("/report/warning", args => this.arriving.push(args));
        connection.on("/report/warning_count", ([count]) => {
            if (count === this.arriving.length)
                this.show(this.arriving);
            this.arriving = [];
        });
        connection.on("state", refresh);
        setInterval(refresh, ASK_MS);
    }

    /** @param {string[][]} warnings */
    show(warnings) {
        const text = JSON.stringify(warnings);
        if (text === this.shownText)
            return;
        this.shownText = text;
        this.node.hidden = warnings.length === 0;
        const [, gravest = ""] = warnings[0] || [];
        setText(this.gravest, gravest);
        setText(this.count, warnings.length > 1 ? `+${warnings.length - 1}` : "");
        this.list.replaceChildren(...warnings.map(([key, problem, remedy]) =>
            html("li", { "data-key": key }, html("b", {}, problem), `: ${remedy}.`)));
    }
}
