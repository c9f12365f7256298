// The corner that shows while Play is closed: the meters, and why the world is dark if it is.
import { html, setText } from "./dom.js";
import { Meters } from "./meters.js";
import { whyDark } from "./mood.js";

export class Glance {
    /**
     * @param {HTMLElement} node
     * @param {import("./connection.js").Connection} connection
     */
    constructor(node, connection) {
        this.connection = connection;
        this.meters = new Meters(connection);
        this.mood = html("p", { class: "mood" });
        node.append(this.mood, this.meters.node);
    }

    refresh() {
        this.meters.refresh();
        setText(this.mood, whyDark(this.connection));
    }
}
