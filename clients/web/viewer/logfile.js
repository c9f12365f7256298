// Reads a log from a file of any length, a piece at a time.
import { parseLine } from "./recording.js";

const PIECE_BYTES = 1 << 20;

/** No line of a log is nearly this long. */
const LINE_MAX = 1 << 16;

/**
 * The time of the last message; 0 if the file does not end like a log.
 * @param {File} file
 */
export async function lengthOf(file) {
    const times = [...(await file.slice(-LINE_MAX).text()).matchAll(/[\r\n]\s*([\d.]+)\s+\//g)];
    return times.length ? Number(times[times.length - 1][1]) : 0;
}

export class LogFile {
    /** @param {File} file */
    constructor(file) {
        this.file = file;
        this.decoder = new TextDecoder();
        this.readBytes = 0;
        this.unfinished = "";
        /** @type {string[]} the next is last */
        this.waiting = [];
        this.lineNumber = 1;
    }

    async readPiece() {
        const bytes = await this.file.slice(this.readBytes, this.readBytes + PIECE_BYTES).arrayBuffer();
        this.readBytes += PIECE_BYTES;
        const lines = (this.unfinished + this.decoder.decode(bytes, { stream: true })).split(/\r?\n|\r(?!$)/);
        this.unfinished = this.readBytes < this.file.size && lines.pop() || "";
        if (this.unfinished.length > LINE_MAX)
            throw new Error("this is not a log");
        this.waiting = lines.reverse();
    }

    /**
     * Hands on the messages up to a time. An error names the file and the line.
     * @param {number} seconds
     * @param {(line: import("./recording.js").Line) => void} sink
     */
    async readUntil(seconds, sink) {
        try {
            while (this.waiting.length > 0 || this.readBytes < this.file.size) {
                if (this.waiting.length === 0) {
                    await this.readPiece();
                    continue;
                }
                const line = parseLine(this.waiting[this.waiting.length - 1]);
                if (line && line.seconds > seconds)
                    return;
                if (line)
                    sink(line);
                this.waiting.pop();
                this.lineNumber++;
            }
        } catch (error) {
            throw new Error(`${this.file.name}, line ${this.lineNumber}: ${/** @type {Error} */ (error).message}.`);
        }
    }
}
