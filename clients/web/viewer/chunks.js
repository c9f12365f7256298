// Puts chunks together from their messages, asks again for those with holes, and drops far ones.

/** @typedef {{ground: number[], ground2: number[], cliff: number[], foliage: number[]}} Biome */
/** @typedef {{kind: string, foot: number[], metres: number, biome: number}} Plant */

const REPAIR_MS = 1000;
const REPAIR_AFTER_QUIET_TICKS = 2;
const REPAIRS_AT_ONCE = 4;

/**
 * @param {number} column
 * @param {number} row
 */
export const keyOf = (column, row) => `${column} ${row}`;

export class Chunk {
    /** @param {number[]} header the arguments of /mesh/chunk */
    constructor([epoch, column, row, vertices, triangles, plants, biomes, seaLevel]) {
        this.epoch = epoch;
        this.column = column;
        this.row = row;
        this.seaLevel = seaLevel;
        this.vertices = new Float32Array(3 * vertices);
        this.triangles = new Uint16Array(3 * triangles);
        this.cover = new Uint8Array(vertices);
        /** @type {Plant[]} */
        this.plants = [];
        /** @type {Biome[]} */
        this.biomes = [];
        this.missing = 2 * vertices + triangles + plants + biomes;
        /** @type {Set<string>} */
        this.pieces = new Set();
    }
}

/**
 * Each stores what follows `first`, and returns how many items that was.
 * @type {Record<string, (chunk: Chunk, first: number, rest: any[]) => number>}
 */
const READERS = {
    "/mesh/vertices": (chunk, first, rest) => {
        chunk.vertices.set(rest, 3 * first);
        return rest.length / 3;
    },
    "/mesh/triangles": (chunk, first, rest) => {
        chunk.triangles.set(rest, 3 * first);
        return rest.length / 3;
    },
    "/mesh/cover": (chunk, first, rest) => {
        chunk.cover.set(rest, first);
        return rest.length;
    },
    "/mesh/biome": (chunk, number, [, ...colours]) => {
        const [ground, ground2, cliff, foliage] = [0, 3, 6, 9].map(at => colours.slice(at, at + 3));
        chunk.biomes[number] = { ground, ground2, cliff, foliage };
        return 1;
    },
    "/mesh/plants": (chunk, first, [kind, , ...list]) => {
        for (let at = 0; at < list.length; at += 5)
            chunk.plants[first + at / 5] =
                { kind, foot: list.slice(at, at + 3), metres: list[at + 3], biome: list[at + 4] };
        return list.length / 5;
    },
};

export class Chunks {
    /** @param {import("./feed.js").Feed} connection */
    constructor(connection) {
        this.connection = connection;
        this.epoch = 0;
        this.seaLevel = 0;
        this.quietTicks = 0;
        /** @type {Map<string, Chunk>} */
        this.arriving = new Map();
        /**
         * Those of an earlier epoch stay until they are replaced, so that the land never blinks.
         * @type {Map<string, Chunk>}
         */
        this.whole = new Map();
        connection.on("/mesh/chunk", header => this.begin(new Chunk(header)));
        for (const address of Object.keys(READERS))
            connection.on(address, args => this.read(address, args));
        connection.on("opened", () => this.outdate());
        setInterval(() => this.poll(), REPAIR_MS);
    }

    /** A daemon that has restarted counts its epochs anew. */
    outdate() {
        this.arriving.clear();
        this.whole.forEach(chunk => chunk.epoch = -1);
        this.quietTicks = 0;
    }

    /** @param {Chunk} chunk */
    begin(chunk) {
        this.epoch = chunk.epoch;
        this.seaLevel = chunk.seaLevel;
        this.arriving.set(keyOf(chunk.column, chunk.row), chunk);
    }

    /**
     * @param {string} address
     * @param {any[]} args
     */
    read(address, [epoch, column, row, first, ...rest]) {
        const key = keyOf(column, row), piece = address + first;
        const chunk = this.arriving.get(key);
        this.quietTicks = 0;
        if (!chunk || chunk.epoch !== epoch || chunk.pieces.has(piece))
            return;
        chunk.pieces.add(piece);
        chunk.missing -= READERS[address](chunk, first, rest);
        if (chunk.missing === 0) {
            this.arriving.delete(key);
            this.whole.set(key, chunk);
        }
    }

    /** The cells in view that have no whole chunk of this epoch, nearest first. */
    holes() {
        const [column, row] = this.connection.values.get("/terrain/position") || [0, 0];
        const view = this.connection.number("/mesh/view"), holes = [];
        for (let across = -view; across <= view; across++)
            for (let ahead = -view; ahead <= view; ahead++) {
                const chunk = this.whole.get(keyOf(column + across, row + ahead));
                if (!chunk || chunk.epoch !== this.epoch)
                    holes.push([column + across, row + ahead, Math.hypot(across, ahead)]);
            }
        return holes.sort((a, b) => a[2] - b[2]);
    }

    dropFar() {
        const position = this.connection.values.get("/terrain/position") || [0, 0];
        const view = this.connection.number("/mesh/view");
        for (const chunks of [this.arriving, this.whole])
            for (const [key, { column, row, epoch }] of chunks) {
                const away = Math.max(Math.abs(column - position[0]), Math.abs(row - position[1]));
                if (away > (epoch === this.epoch ? view + 1 : view))
                    chunks.delete(key);
            }
    }

    poll() {
        if (!this.connection.values.has("/terrain/position") || this.connection.state !== "live")
            return;
        this.dropFar();
        if (++this.quietTicks >= REPAIR_AFTER_QUIET_TICKS)
            for (const [column, row] of this.holes().slice(0, REPAIRS_AT_ONCE))
                this.connection.send("/mesh/get", column, row);
    }
}
