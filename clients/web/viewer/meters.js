// What the daemon hears and shows, at a glance: tempo, bar, bands, palette, hour and the set's structure.
import { html, setText } from "./dom.js";
import { hexOf } from "./numbers.js";

const BEATS_SHOWN_MAX = 12;
const SWATCHES = ["main", "secondary", "accent"];
const GAUGES = ["intensity", "build"];
const LAMPS = ["drop", "section", "track"];
const LAMP_LIT_FROM = 0.25;

export class Meters {
    /** @param {import("./connection.js").Connection} connection */
    constructor(connection) {
        this.connection = connection;
        this.tempo = html("b");
        this.beats = html("span", { class: "beats" });
        this.bands = html("span", { class: "bands" });
        this.hour = html("time");
        this.swatches = SWATCHES.map(() => html("i"));
        this.gauges = GAUGES.map(word => html("i", { title: `/audio/${word}` }));
        this.lamps = LAMPS.map(word => html("small", { title: `/audio/${word}` }, word));
        /** @type {Map<string, HTMLElement>} */
        this.bars = new Map();
        this.node = html("div", { class: "meters" },
            html("span", { class: "tempo" }, html("span", {}, this.tempo, html("small", {}, "BPM")), this.beats),
            this.bands,
            html("span", { class: "day" }, this.hour, html("span", { class: "swatches" }, ...this.swatches)),
            html("span", { class: "structure" },
                ...GAUGES.flatMap(
                    (word, i) => [html("small", {}, word), html("span", { class: "gauge" }, this.gauges[i])]),
                html("span", { class: "lamps" }, ...this.lamps)));
        connection.on("tree", () => {
            const bands = [...connection.methods.keys()].filter(address => address.startsWith("/audio/band/"));
            this.bars = new Map(bands.map(address => [address, html("i", { title: address })]));
            this.bands.replaceChildren(...this.bars.values());
        });
    }

    refresh() {
        const { connection } = this, bpm = connection.number("/beat/bpm");
        const meter = Math.min(connection.number("/bar/meter"), BEATS_SHOWN_MAX);
        const beating = connection.state === "live" && connection.number("/beat/confidence") > 0;
        setText(this.tempo, beating ? bpm.toFixed(1) : "–");
        if (this.beats.childElementCount !== meter)
            this.beats.replaceChildren(...Array.from({ length: meter }, () => html("i")));
        [...this.beats.children].forEach(
            (dot, i) => dot.classList.toggle("now", beating && i + 1 === connection.number("/bar/place")));
        for (const [address, bar] of this.bars)
            bar.style.transform = `scaleY(${0.06 + 0.94 * connection.number(address)})`;
        GAUGES.forEach((word, i) => this.gauges[i].style.transform = `scaleX(${connection.number(`/audio/${word}`)})`);
        LAMPS.forEach(
            (word, i) => this.lamps[i].classList.toggle("lit",
                connection.number(`/audio/pulse/${word}`) > LAMP_LIT_FROM));
        SWATCHES.forEach(
            (word, i) => this.swatches[i].style.background =
                hexOf(connection.values.get(`/palette/${word}`) || [0, 0, 0]));
        const minutes = Math.round(connection.number("/day/phase") * 24 * 60);
        const time = [Math.floor(minutes / 60) % 24, minutes % 60];
        setText(this.hour, time.map(part => String(part).padStart(2, "0")).join(":"));
    }
}
