// The species that have been heard, with their looks; and each bird, shown where it sings.
import { html } from "./dom.js";
import { isBlackout, pageClock } from "./feed.js";
import { blend, clamp, hexOf, lerp, randomStream } from "./numbers.js";
import { drawPortrait } from "./portrait.js";

/**
 * @typedef {object} Species
 * @property {number} number
 * @property {string} name
 * @property {number[][]} colours
 * @property {Record<string, import("./portrait.js").Part>} parts
 * @property {number} songs
 * @property {number} singsUntil seconds, by the feed's clock
 */

/** @typedef {{from: number[], to: number[]}} Flight right and up, from -1 to 1 across the screen */

/**
 * @typedef {object} Singer
 * @property {Species} species
 * @property {number[]} position in metres from the world's origin
 * @property {number} starts
 * @property {number} ends when the song does
 * @property {number} leaves
 * @property {HTMLElement} node
 * @property {Flight} [flight]
 */

const SINGERS_MAX = 24;
export const PARTS = ["body", "head", "beak", "eye", "crest", "wing", "tail", "legs"];
const FADE_S = 0.6;
const FLIGHT_MIN_S = 4;

/** Birds are drawn far larger than life: these are shares of the screen's height. */
const SIZE_AT_10_M = 0.17;
const SIZE_IN_FLIGHT = { from: 0.14, to: 0.04 };

/** @param {Species} species */
export const hasLook = species =>
    Boolean(species.name) && species.colours.length > 0 && PARTS.every(part => part in species.parts);

/**
 * A singer in view is shown where it is. Any other flies in from its own side.
 * @param {Singer} singer
 * @param {{right: number, up: number}} sight
 */
function enter(singer, { right, up }) {
    const { species, node } = singer, side = right > 0 ? 1 : -1;
    if (Math.max(Math.abs(right), Math.abs(up)) > 1) {
        const overhead = up > Math.abs(right), random = randomStream(1000 * singer.starts);
        singer.flight = {
            from: overhead ? [side * lerp(0.5, 1, random()), 1.15] : [side * 1.1, lerp(0.1, 0.7, random())],
            to: [side * lerp(-0.5, 0.2, random()), lerp(0.25, 0.7, random())],
        };
        singer.leaves = Math.max(singer.ends, singer.starts + FLIGHT_MIN_S);
    }
    node.append(html("i"), html("i"), drawPortrait(species.parts, singer.flight ? "flying" : "standing"));
    node.classList.toggle("facing-left", side > 0);
    node.style.color = hexOf(blend(species.colours[2], [1, 1, 1], 0.4));
}

/** @type {(singer: Singer, flight: Flight, seconds: number) => {right: number, up: number, size: number}} */
function inFlight({ starts, leaves }, { from, to }, seconds) {
    const share = 1 - (1 - clamp((seconds - starts) / (leaves + 2 * FADE_S - starts), 0, 1)) ** 2;
    const [right, up] = blend(from, to, share), dip = 0.14 * Math.sin(Math.PI * share);
    return { right, up: up - dip, size: lerp(SIZE_IN_FLIGHT.from, SIZE_IN_FLIGHT.to, share) };
}

export class Birds {
    /**
     * @param {import("./feed.js").Feed} connection
     * @param {HTMLElement} layer where the singers are shown
     * @param {import("./feed.js").Clock} clock
     */
    constructor(connection, layer, clock = pageClock) {
        this.clock = clock;
        this.connection = connection;
        this.layer = layer;
        this.seed = -1;
        /** @type {Map<number, Species>} */
        this.heard = new Map();
        /** @type {Set<Singer>} */
        this.singers = new Set();
        connection.on("/bird/song", args => this.addSong(args));
        connection.on("/look/name", ([number, name]) => this.note(number, { name }));
        connection.on("/look/palette", ([number, ...values]) =>
            this.note(number, { colours: [0, 3, 6].map(at => values.slice(at, at + 3)) }));
        connection.on("/look/part", ([number, part, shape, , size, tilt, ...values]) => {
            const species = this.heard.get(number);
            if (species)
                species.parts[part] = { shape, size, tilt, ground: values.slice(0, 3), mark: values.slice(3, 6) };
        });
        for (const address of ["/seed/world", "/seed/birds"])
            connection.on(address, () => this.followSeed());
    }

    /** Another seed has other species. */
    followSeed() {
        const seed = this.connection.number("/seed/birds") || this.connection.number("/seed/world");
        if (seed !== this.seed)
            this.heard.clear();
        this.seed = seed;
    }

    /**
     * @param {number} number
     * @param {Partial<Species>} facts
     */
    note(number, facts) {
        Object.assign(this.heard.get(number) || {}, facts);
    }

    /**
     * The species of that number, which counts as heard from now on.
     * @param {number} number
     */
    meet(number) {
        const species = this.heard.get(number) || { number, name: "", colours: [], parts: {}, songs: 0, singsUntil: 0 };
        this.heard.set(number, species);
        return species;
    }

    /** @param {number[]} args of /bird/song */
    addSong([number, , seconds, x, y, z]) {
        const { connection } = this, starts = this.clock(), ends = starts + seconds;
        const species = this.meet(number);
        species.songs++;
        species.singsUntil = Math.max(species.singsUntil, ends);
        if (!hasLook(species))
            connection.send("/bird/look", number);

        const [column, row, across, ahead, altitude] = connection.values.get("/terrain/position") || [0, 0, 0, 0, 0];
        const size = connection.number("/terrain/size");
        const position = [(column + across) * size + x, altitude + y, (row + ahead) * size + z];
        if (this.singers.size < SINGERS_MAX)
            this.singers.add({ species, position, starts, ends, leaves: ends, node: html("div", { class: "singer" }) });
    }

    /** @param {number} seconds those that have left by then go */
    dismiss(seconds) {
        for (const singer of this.singers)
            if (seconds > singer.leaves + FADE_S) {
                singer.node.remove();
                this.singers.delete(singer);
            }
    }

    /**
     * @param {import("./renderer.js").Renderer | undefined} renderer
     * @param {number} seconds
     */
    show(renderer, seconds) {
        this.dismiss(renderer ? seconds : Infinity);
        if (!renderer)
            return;
        this.layer.style.visibility = isBlackout(this.connection) ? "hidden" : "";
        const { clientWidth: width, clientHeight: height } = this.layer;
        const light = Math.max(...this.connection.values.get("/palette/light") || [1]);
        for (const singer of this.singers) {
            const { species, node } = singer;
            const sight = renderer.sight(singer.position);
            if (!node.isConnected && hasLook(species)) {
                enter(singer, sight);
                this.layer.append(node);
            }
            const { right, up, size } = singer.flight ? inFlight(singer, singer.flight, seconds)
                : { ...sight, size: clamp(SIZE_AT_10_M * Math.sqrt(10 / sight.metres), 0.06, 0.2) };
            node.classList.toggle("singing", seconds < singer.ends);
            node.classList.toggle("leaving", seconds > singer.leaves);
            node.style.setProperty("--size", `${size * Math.min(height, 1.2 * width)}px`);
            node.style.filter = `brightness(${light})`;
            node.style.translate = `${(1 + right) * width / 2}px ${(1 - up) * height / 2}px`;
        }
    }
}
