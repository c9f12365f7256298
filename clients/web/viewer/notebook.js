// The field notebook: a card for each species, drawn once it has been heard.
import { hasLook } from "./birds.js";
import { button, html, setText } from "./dom.js";
import { hexOf } from "./numbers.js";
import { drawPortrait } from "./portrait.js";
import { keepSongs, readSongs } from "./sightings.js";

/** A device that may only watch has 50 queries a second. */
const LOOKS_AT_ONCE = 16;
const LOOKS_EVERY_S = 1;

/** @typedef {import("./birds.js").Species} Species */

export class Notebook {
    /**
     * @param {HTMLElement} page
     * @param {import("./connection.js").Connection} connection
     * @param {import("./birds.js").Birds} birds
     */
    constructor(page, connection, birds) {
        this.connection = connection;
        this.birds = birds;
        this.summary = html("p");
        this.grid = html("div", { class: "cards" });
        /** @type {{species?: Species, node: HTMLButtonElement, songs: HTMLElement}[]} */
        this.cards = [];
        page.append(html("header", {}, html("h2", {}, "Field notebook"), this.summary), this.grid);
        this.askedSeconds = -Infinity;
        for (const address of ["/seed/world", "/seed/birds"])
            connection.on(address, () => this.recall());
        connection.on("/bird/song", ([number]) => keepSongs(birds.seed, number, birds.meet(number).songs));
    }

    /** Brings back what was heard of these species before the page was loaded. */
    recall() {
        readSongs(this.birds.seed).forEach((songs, number) => {
            if (songs > 0)
                this.birds.meet(number).songs = Math.max(this.birds.meet(number).songs, songs);
        });
    }

    /**
     * Only the songs are stored, so the looks are asked for again.
     * @param {number} count of species
     * @param {number} seconds
     */
    askForLooks(count, seconds) {
        if (seconds - this.askedSeconds < LOOKS_EVERY_S || this.connection.state !== "live")
            return;
        this.askedSeconds = seconds;
        const unseen = [...this.birds.heard.values()].filter(species => species.number < count && !hasLook(species));
        for (const { number } of unseen.slice(0, LOOKS_AT_ONCE))
            this.connection.send("/bird/look", number);
    }

    /**
     * @param {number} number
     * @param {Species} [species]
     */
    makeCard(number, species) {
        const node = button("", () => this.connection.send("/bird/sing", number),
            { class: species ? "card" : "card unheard", "data-species": number });
        const songs = html("small");
        node.append(html("span", { class: "number" }, `No. ${number}`));
        if (!species) {
            node.append(html("span", { class: "blank" }, "?"), html("strong", {}, "Not yet heard"), songs);
            return { node, songs };
        }
        const swatches = species.colours.map(colour => {
            const swatch = html("i");
            swatch.style.background = hexOf(colour);
            return swatch;
        });
        node.append(html("span", { class: "swatches" }, ...swatches), drawPortrait(species.parts, "on a twig"),
            html("strong", {}, species.name), songs);
        return { species, node, songs };
    }

    /** @param {number} seconds by the page's clock */
    refresh(seconds) {
        const count = this.connection.number("/bird/species"), mayCall = this.connection.mayWrite("/bird/sing");
        this.askForLooks(count, seconds);
        for (const { node } of this.cards.splice(count))
            node.remove();
        for (let number = 0; number < count; number++) {
            const heard = this.birds.heard.get(number), species = heard && hasLook(heard) ? heard : undefined;
            const old = this.cards[number];
            const card = old && old.species === species ? old : this.makeCard(number, species);
            if (!old)
                this.grid.append(card.node);
            else if (card !== old)
                old.node.replaceWith(card.node);
            this.cards[number] = card;
            card.node.disabled = !mayCall;
            card.node.classList.toggle("singing", Boolean(species && seconds < species.singsUntil));
            setText(card.songs, species ? `${species.songs} song${species.songs === 1 ? "" : "s"}` : "");
        }
        const heard = this.cards.filter(card => card.species).length;
        setText(this.summary, `${heard} of ${count} species heard.${mayCall ? " Choose one to play its call." : ""}`);
    }
}
