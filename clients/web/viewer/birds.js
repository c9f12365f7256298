// The species that have been heard, with their looks; and each bird, shown where it sings.
import { html } from "./dom.js";
import { clamp, hexOf } from "./numbers.js";
import { drawPortrait } from "./portrait.js";

/**
 * @typedef {object} Species
 * @property {number} number
 * @property {string} name
 * @property {number[][]} colours
 * @property {Record<string, import("./portrait.js").Part>} parts
 * @property {number} songs
 * @property {number} singsUntil seconds, by the page's clock
 */

const PARTS = ["body", "head", "beak", "eye", "crest", "wing", "tail", "legs"];
const LINGER_SECONDS = 0.6;

/** A bird is drawn far larger than life: this share of the screen's height, at 10 m. */
const SIZE_AT_10_M = 0.15;

/** One that is out of view is shown small, this far towards the edge of the screen. */
const EDGE = 0.9;

/** @param {Species} species */
export const hasLook = species =>
    Boolean(species.name) && species.colours.length > 0 && PARTS.every(part => part in species.parts);

export class Birds {
    /**
     * @param {import("./link.js").Link} link
     * @param {HTMLElement} layer where the singers are shown
     */
    constructor(link, layer) {
        this.link = link;
        this.layer = layer;
        this.seed = -1;
        /** @type {Map<number, Species>} */
        this.heard = new Map();
        /** @type {Map<string, {species: Species, place: number[], until: number, node: HTMLElement}>} */
        this.singers = new Map();
        link.on("/bird/song", args => this.hear(args));
        link.on("/look/name", ([number, name]) => this.note(number, { name }));
        link.on("/look/palette", ([number, ...values]) =>
            this.note(number, { colours: [0, 3, 6].map(at => values.slice(at, at + 3)) }));
        link.on("/look/part", ([number, part, shape, , size, tilt, ...values]) => {
            const species = this.heard.get(number);
            if (species)
                species.parts[part] = { shape, size, tilt, ground: values.slice(0, 3), mark: values.slice(3, 6) };
        });
        for (const address of ["/seed/world", "/seed/birds"])
            link.on(address, () => this.followSeed());
    }

    /** Another seed has other species. */
    followSeed() {
        const seed = this.link.number("/seed/birds") || this.link.number("/seed/world");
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

    /** @param {number[]} args of /bird/song */
    hear([number, individual, seconds, x, y, z]) {
        const { link } = this, until = performance.now() / 1000 + seconds, key = `${number} ${individual}`;
        const species = this.heard.get(number) || { number, name: "", colours: [], parts: {}, songs: 0, singsUntil: 0 };
        this.heard.set(number, species);
        species.songs++;
        species.singsUntil = Math.max(species.singsUntil, until);
        if (!hasLook(species))
            link.send("/bird/look", number);

        const [column, row, across, ahead, altitude] = link.values.get("/terrain/position") || [0, 0, 0, 0, 0];
        const size = link.number("/terrain/size");
        const place = [(column + across) * size + x, altitude + y, (row + ahead) * size + z];
        const { node } = this.singers.get(key) || { node: html("div", { class: "singer" }) };
        this.singers.set(key, { species, place, until, node });
    }

    /**
     * @param {import("./stage.js").Stage} stage
     * @param {number} seconds
     */
    show(stage, seconds) {
        const { clientWidth: width, clientHeight: height } = this.layer;
        const light = Math.max(...this.link.values.get("/palette/light") || [1]);
        for (const [key, { species, place, until, node }] of this.singers) {
            if (seconds > until + LINGER_SECONDS) {
                node.remove();
                this.singers.delete(key);
                continue;
            }
            if (!node.isConnected && hasLook(species)) {
                node.append(html("i"), html("i"), drawPortrait(species.parts, false));
                node.style.color = hexOf(species.colours[2]);
                this.layer.append(node);
            }
            const { right, up, metres } = stage.sight(place);
            const beyond = Math.max(Math.abs(right) / EDGE, Math.abs(up) / EDGE, 1);
            const share = beyond > 1 ? 0.055 : clamp(SIZE_AT_10_M * Math.sqrt(10 / metres), 0.06, 0.2);
            node.classList.toggle("unseen", beyond > 1);
            node.classList.toggle("singing", seconds < until);
            node.classList.toggle("facing-left", right > 0);
            node.style.setProperty("--size", `${share * height}px`);
            node.style.filter = `brightness(${light})`;
            node.style.translate = `${(1 + right / beyond) * width / 2}px ${(1 - up / beyond) * height / 2}px`;
        }
    }
}
