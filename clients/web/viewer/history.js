// A strip of the last minutes: the music's intensity and builds, with a mark at each drop and each new track.
import { html, svg } from "./dom.js";

const SPAN_S = 300;
const SAMPLE_S = 0.5;

/** Where nothing was heard of the daemon for longer than this, the strip is empty. */
const GAP_S = 3;

const CURVES = ["intensity", "build"];
const MARKS = ["drop", "track"];

const nowSeconds = () => performance.now() / 1000;

export class History {
    /** @param {import("./connection.js").Connection} connection */
    constructor(connection) {
        /** @type {{seconds: number, values: number[]}[]} */
        this.samples = [];
        /** @type {{seconds: number, word: string}[]} */
        this.marks = [];
        this.drawnSeconds = -Infinity;
        this.curves = CURVES.map(word => svg("path", { class: word }));
        this.lines = svg("g");
        this.node = html("figure", { class: "history" },
            svg("svg", { viewBox: `${-SPAN_S} -1 ${SPAN_S + 1} 1`, preserveAspectRatio: "none", role: "img",
                "aria-label": "The music of the last minutes" }, ...this.curves, this.lines),
            html("figcaption", {}, html("span", {}, `Last ${SPAN_S / 60} min`),
                ...[...CURVES, ...MARKS].map(word => html("span", { class: word }, word))));
        connection.on("/audio/intensity", () => this.sample(CURVES.map(word => connection.number(`/audio/${word}`))));
        for (const word of MARKS)
            connection.on(`/audio/${word}`, () => this.marks.push({ seconds: nowSeconds(), word }));
    }

    /** @param {number[]} values */
    sample(values) {
        const seconds = nowSeconds(), last = this.samples[this.samples.length - 1];
        if (last && seconds < last.seconds + SAMPLE_S)
            return;
        const nothing = CURVES.map(() => 0);
        if (last && seconds > last.seconds + GAP_S)
            this.samples.push({ seconds: last.seconds, values: nothing }, { seconds, values: nothing });
        this.samples = [...this.samples.filter(sample => sample.seconds > seconds - SPAN_S), { seconds, values }];
        this.marks = this.marks.filter(mark => mark.seconds > seconds - SPAN_S);
    }

    refresh() {
        const now = nowSeconds();
        if (now < this.drawnSeconds + SAMPLE_S || this.samples.length === 0)
            return;
        this.drawnSeconds = now;
        this.curves.forEach((curve, i) => {
            const points = this.samples.map(({ seconds, values }) => `${seconds - now},${-values[i]}`);
            curve.setAttribute("d", `M${this.samples[0].seconds - now},0L${points.join(" ")}V0Z`);
        });
        this.lines.replaceChildren(
            ...this.marks.map(({ seconds, word }) => svg("path", { class: word, d: `M${seconds - now},0V-1` })));
    }
}
