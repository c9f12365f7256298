// A log, as a feed: its lines are handed on as the daemon's messages, and its times are the clock.
import { PARTS } from "./birds.js";
import { Messages } from "./messages.js";
import { randomStream } from "./numbers.js";

const WORDS = /"(?:[^"\\]|\\.)*"|\S+/g;

/** @typedef {{seconds: number, address: string, args: (number | string)[]}} Line */

/**
 * Gives nothing for a blank line or a comment, and throws for any other that is no message.
 * @param {string} text
 * @returns {Line | undefined}
 */
export function parseLine(text) {
    const [time, address = "", types = "", ...words] = text.match(WORDS) || [];
    if (time === undefined || time.startsWith("#"))
        return undefined;
    const args = [...types].map((type, i) => {
        if (type !== "s")
            return Number(words[i]);
        return words[i] && words[i].startsWith("\"") ? JSON.parse(words[i]) : words[i];
    });
    if (!(Number(time) >= 0) || !address.startsWith("/") || words.length < args.length || args.some(Number.isNaN))
        throw new Error("this is not SECONDS ADDRESS TYPES ARGUMENTS");
    return { seconds: Number(time), address: address.toLowerCase(), args };
}

export class Recording extends Messages {
    constructor() {
        super();
        this.state = "recorded";
        this.seconds = 0;
    }

    mayWrite() {
        return false;
    }

    /**
     * No daemon can say how a bird looks, so it gets plain shapes and a colour of its own.
     * @param {string} address
     * @param {(number | string)[]} args
     */
    send(address, ...args) {
        if (address !== "/bird/look")
            return;
        const [species] = args, random = randomStream(Number(species));
        const colours = Array.from({ length: 9 }, () => 0.3 + 0.6 * random());
        this.emit("/look/name", [species, `Species ${species}`]);
        this.emit("/look/palette", [species, ...colours]);
        for (const part of PARTS)
            this.emit("/look/part", [species, part, "", 0, 1, 0, ...colours.slice(0, 6)]);
    }

    /** @param {Line} line */
    receive({ seconds, address, args }) {
        this.seconds = seconds;
        this.values.set(address, args);
        this.emit(address, args);
    }
}
