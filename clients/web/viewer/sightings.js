// Keeps the notebook in the browser's storage: how many songs of each species were heard, for each seed.

const KEY = "terrasong-notebook";
const VERSION = 1;

/** The notebooks of the seeds that were heard longest ago are dropped. */
const SEEDS_MAX = 50;

/** @typedef {{seed: number, songs: number[]}} Book its songs are counted by the species' number */

/**
 * The latest is first. Storage that is forbidden, or holds a later version, gives nothing and is left alone.
 * @returns {Book[] | undefined}
 */
function readBooks() {
    try {
        const { version, books } = JSON.parse(localStorage.getItem(KEY) || "{}");
        if (version > VERSION)
            return undefined;
        return books.filter(/** @param {Book} book */ book => Array.isArray(book.songs));
    } catch (error) {
        return error instanceof DOMException ? undefined : [];
    }
}

/** @param {number} seed */
export function readSongs(seed) {
    const book = (readBooks() || []).find(each => each.seed === seed);
    return book ? book.songs.map(count => Number.isInteger(count) ? count : 0) : [];
}

/**
 * @param {number} seed
 * @param {number} species
 * @param {number} count
 */
export function keepSongs(seed, species, count) {
    const books = readBooks(), songs = readSongs(seed);
    if (!books)
        return;
    songs[species] = Math.max(count, songs[species] || 0);
    const latest = [{ seed, songs }, ...books.filter(book => book.seed !== seed)].slice(0, SEEDS_MAX);
    try {
        localStorage.setItem(KEY, JSON.stringify({ version: VERSION, books: latest }));
    } catch (error) {
        // With full storage, the notebook lasts as long as the page.
    }
}
