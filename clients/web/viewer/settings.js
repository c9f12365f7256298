// This page's own settings. They stand after the # of its address, so a bookmark keeps them.
import { clamp } from "./numbers.js";

export const QUALITY_NAMES = ["auto", "high", "medium", "low", "off"];

/**
 * @typedef {object} Settings
 * @property {boolean} clean nothing but the world is shown
 * @property {string} quality one of QUALITY_NAMES
 * @property {number} fps the most frames a second
 * @property {number} palette from the biomes' colours at 0 to the palette's at 1
 * @property {number} offsetMs how much later the daemon sends to this page; below 0, earlier
 * @property {string} tab the open page of the panel, or ""
 */

/** @returns {Settings} */
export function readSettings() {
    const given = new URLSearchParams(location.hash.slice(1).toLowerCase());
    /** @type {(name: string, usual: number) => number} */
    const number = (name, usual) => {
        const value = parseFloat(given.get(name) || "");
        return Number.isFinite(value) ? value : usual;
    };
    return {
        clean: given.has("clean"),
        quality: QUALITY_NAMES.find(name => name === given.get("quality")) || "auto",
        fps: Math.max(number("fps", Infinity), 0.1),
        palette: clamp(number("palette", 1), 0, 1),
        offsetMs: number("offset", 0),
        tab: given.get("tab") || "",
    };
}

/**
 * Rewrites one setting in the address; the page then gets a `hashchange`.
 * @param {string} name
 * @param {string | null} value "" for a bare name; null takes it out
 */
export function writeSetting(name, value) {
    const others = location.hash.slice(1).split("&").filter(item => item && item.split("=")[0].toLowerCase() !== name);
    const own = value === null ? [] : [value ? `${name}=${value}` : name];
    location.replace(`#${[...others, ...own].join("&")}`);
}
