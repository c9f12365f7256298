// Small arithmetic that the whole viewer needs.

export const TURN = 2 * Math.PI;
export const DEGREE = Math.PI / 180;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: number, to: number, share: number) => number} */
export const lerp = (from, to, share) => from + (to - from) * share;

/** @type {(from: number[], to: number[], share: number) => number[]} */
export const blend = (from, to, share) => from.map((value, i) => lerp(value, to[i], share));

/** @type {(value: number, period: number) => number} */
export const wrap = (value, period) => value - period * Math.floor(value / period);

/** @type {(low: number, high: number, value: number) => number} */
export function smoothstep(low, high, value) {
    const share = clamp((value - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

/**
 * A repeatable stream of numbers from 0 to 1.
 * @param {number} seed
 */
export function randomStream(seed) {
    let state = seed | 0;
    return () => {
        state = (state + 0x9e3779b9) | 0;
        let bits = Math.imul(state ^ state >>> 16, 0x85ebca6b);
        bits = Math.imul(bits ^ bits >>> 13, 0xc2b2ae35);
        return ((bits ^ bits >>> 16) >>> 0) / 2 ** 32;
    };
}

/** @type {(colour: number[]) => string} */
export const hexOf = colour => "#" + colour.map(
    value => Math.round(255 * clamp(value, 0, 1)).toString(16).padStart(2, "0")).join("");
