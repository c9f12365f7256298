// Numbers as people read and type them.

/** @typedef {{min: number, max: number, whole: boolean, unit: string}} Span what a number may be */

/** @type {(number: number) => string} */
export const numberText = number => String(Number.isInteger(number) ? number : Number(number.toPrecision(6)));

/**
 * What a parameter, or one argument of a command, takes.
 * @param {import("./connection.js").Node} method
 * @param {number} index
 * @returns {Span}
 */
export function spanOf(method, index = 0) {
    const { MIN: min = -Infinity, MAX: max = Infinity } = (method.RANGE || [])[index] || {};
    return { min, max, whole: (method.TYPE || "")[index] === "i", unit: (method.UNIT_SYMBOL || [])[index] || "" };
}

/** @type {(span: Span) => string} */
export const spanText = ({ min, max, unit }) =>
    Number.isFinite(max - min) ? `${numberText(min)} to ${numberText(max)} ${unit}`.trim() : "";

/**
 * The digits of a number, with a point for a decimal comma, and without its unit.
 * @param {string} text
 * @param {string} unit
 */
function plainDigits(text, unit) {
    const lower = text.normalize("NFKC").trim().toLowerCase().replace(/^[−–]/, "-");
    const bare = unit && lower.endsWith(unit.toLowerCase()) ? lower.slice(0, -unit.length).trim() : lower;
    const clock = unit === "h" && bare.match(/^(\d\d?):([0-5]\d)$/);
    return clock ? String(Number(clock[1]) + Number(clock[2]) / 60) : bare.replace(",", ".");
}

/**
 * Never guesses and never clamps: what is not clearly a number within the span gives a problem.
 * @param {string} text
 * @param {Span} span
 * @returns {{value: number, problem: string}}
 */
export function readNumber(text, span) {
    const digits = plainDigits(text, span.unit), value = Number(digits), typed = text.trim();
    const wanted = [span.whole ? "a whole number" : "a number", spanText(span)].filter(Boolean).join(" from ");
    if (!typed)
        return { value, problem: `Give ${wanted}.` };
    if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(digits) || !Number.isFinite(value))
        return { value, problem: `“${typed}” is not a number. Give ${wanted}.` };
    if (/^\D?[1-9]\d{0,2},\d{3}(\D|$)/.test(typed)) {
        const readings = `${numberText(value)} or ${Math.round(1000 * value)}`;
        return { value, problem: `“${typed}” could be ${readings}. Type one of those.` };
    }
    if (value < span.min || value > span.max)
        return { value, problem: `${typed} is too ${value < span.min ? "low" : "high"}. Give ${wanted}.` };
    if (span.whole && !Number.isInteger(value))
        return { value, problem: `${typed} has a fraction. Give ${wanted}.` };
    return { value, problem: "" };
}
