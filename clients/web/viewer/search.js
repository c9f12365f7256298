// Finds methods by people's words, in any order, and ranks them.
import { isTagged } from "./connection.js";
import { FILLERS, stemOf, SYNONYMS, wordsOf } from "./words.js";

/** @typedef {import("./connection.js").Node} Method */

/** How well a word stands for another. */
const FIT = { same: 1, synonym: 0.85, beginning: 0.6, misspelt: 0.5 };

/** What a match counts in each place. */
const WEIGHT = { name: 3, section: 2.5, description: 1 };

/** What is added for an address with no other words, for one that can be changed, and for one on Play. */
const BONUS = { covered: 2, changeable: 1.5, featured: 0.9 };

/** These only qualify a name. */
const QUALIFIERS = ["min", "max", "db", "ms", "hz"];

const MISSPELT_LETTERS_MIN = 5;
const SYNONYM_STEMS = SYNONYMS.map(words => words.map(stemOf));

/** @type {(text: string) => string[]} */
const stemsOf = text => wordsOf(text).map(stemOf);

/**
 * Whether one letter is missing, added or wrong, or two are swapped.
 * @param {string} a
 * @param {string} b
 */
function differByOne(a, b) {
    const at = [...a].findIndex((letter, i) => letter !== b[i]);
    const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
    return at > 0 && (swapped || [[1, 1], [1, 0], [0, 1]].some(([i, j]) => a.slice(at + i) === b.slice(at + j)));
}

/**
 * Tells how well any stem stands for a word of the search.
 * @param {string} word
 * @param {Set<string>} known the stems of all methods; a word that is one of them is not misspelt
 * @returns {(stem: string) => number}
 */
function matcherOf(word, known) {
    const own = stemOf(word), synonyms = SYNONYM_STEMS.filter(stems => stems.includes(own)).flat();
    const mayBeMisspelt = word.length >= MISSPELT_LETTERS_MIN && !known.has(own) && synonyms.length === 0;
    return stem => {
        if (stem === own)
            return FIT.same;
        if (synonyms.includes(stem))
            return FIT.synonym;
        if (stem.startsWith(word) || !known.has(own) && stem.startsWith(own))
            return FIT.beginning;
        return mayBeMisspelt && differByOne(own, stem) ? FIT.misspelt : 0;
    };
}

/** @param {Method} method */
function entryOf(method) {
    const address = method.FULL_PATH, cut = address.lastIndexOf("/");
    const choices = ((method.RANGE || [])[0] || {}).VALS || [];
    return {
        method,
        name: stemsOf(address.slice(cut)),
        section: stemsOf(address.slice(0, cut)),
        description: stemsOf([method.DESCRIPTION, ...choices].join(" ")),
    };
}

export class Search {
    /**
     * @param {Method[]} methods
     * @param {string[]} featured the addresses that win a tie
     */
    constructor(methods, featured) {
        this.featured = featured;
        this.entries = methods.map(entryOf);
        this.known = new Set(this.entries.flatMap(entry => [...entry.name, ...entry.section, ...entry.description]));
    }

    /**
     * @param {ReturnType<typeof entryOf>} entry
     * @param {((stem: string) => number)[]} matchers
     */
    judge({ method, name, section, description }, matchers) {
        const scores = matchers.map(fit => {
            /** @type {(stems: string[]) => number} */
            const best = stems => Math.max(0, ...stems.map(fit));
            return Math.max(WEIGHT.name * best(name), WEIGHT.section * best(section)) +
                WEIGHT.description * best(description);
        });
        const own = [...section, ...name].filter(stem => !QUALIFIERS.includes(stem));
        const covered = own.filter(stem => matchers.some(fit => fit(stem))).length / own.length;
        const bonuses = [
            BONUS.covered * covered,
            isTagged(method, "live") || isTagged(method, "command") ? BONUS.changeable : 0,
            this.featured.includes(method.FULL_PATH) ? BONUS.featured : 0,
        ];
        const score = [...scores, ...bonuses].reduce((sum, part) => sum + part);
        return { method, matched: scores.filter(Boolean).length, score };
    }

    /**
     * The methods that have the most of the words, the best first. An address is found as it is.
     * @param {string} text
     */
    find(text) {
        const address = text.trim().toLowerCase();
        const under = this.entries.map(({ method }) => method).filter(method => method.FULL_PATH.startsWith(address));
        if (under.length)
            return under;
        const words = wordsOf(text), meant = words.filter(word => !FILLERS.includes(word));
        const matchers = (meant.length ? meant : words).map(word => matcherOf(word, this.known));
        const judged = this.entries.map(entry => this.judge(entry, matchers));
        const most = Math.max(1, ...judged.map(({ matched }) => matched));
        return judged.filter(({ matched }) => matched === most).sort((a, b) => b.score - a.score)
            .map(({ method }) => method);
    }
}
