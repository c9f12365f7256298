// What the picture is drawn from: the live connection, or a log that is played.

/**
 * @typedef {object} Feed
 * @property {string} state "live" if the daemon can be asked for things
 * @property {Map<string, any[]>} values the latest arguments at each address
 * @property {(name: string, handler: (args: any[]) => void) => void} on
 * @property {(address: string) => number} number
 * @property {(address: string) => boolean} mayWrite
 * @property {(address: string, ...args: (number | string)[]) => void} send
 */

/** @typedef {() => number} Clock the time in seconds, at which a message that is being handled arrived */

/** @type {Clock} */
export const pageClock = () => performance.now() / 1000;

/** @param {Feed} feed */
export const isBlackout = feed => Boolean(feed.number("/palette/blackout"));
