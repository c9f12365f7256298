// What lies round one who stands on the island: the ground's height, and the plants in the way.
// Places are [x, z] in metres from the world's origin, and a bearing turns from +z towards +x.
import { keyOf } from "./chunks.js";
import { SMALL_KINDS } from "./flora.js";
import { DEGREE, TURN } from "./numbers.js";

/** The eye keeps this far above the ground, here and at arm's length. */
const HEADROOM_M = 0.1;
const ARM_M = 1.5;

/** A slope ahead that is steeper than this lifts the gaze by the rest. */
const EASY_SLOPE = 12 * DEGREE;
const LOOKOUTS_M = [4, 8, 16, 32];

/** A walker keeps this far from the middle of a plant. */
const BERTH_M = 1.6;

/** @type {(place: number[], bearing: number, metres: number) => number[]} */
const stepFrom = ([x, z], bearing, metres) => [x + metres * Math.sin(bearing), z + metres * Math.cos(bearing)];

/**
 * The unscaled height at a place within a chunk.
 * @param {import("./chunks.js").Chunk} chunk
 * @param {number} x
 * @param {number} z
 */
function heightIn({ vertices, triangles }, x, z) {
    /** @type {(from: number, to: number) => number} */
    const areaWith = (from, to) =>
        (vertices[from] - x) * (vertices[to + 2] - z) - (vertices[to] - x) * (vertices[from + 2] - z);
    for (let first = 0; first < triangles.length; first += 3) {
        const a = 3 * triangles[first], b = 3 * triangles[first + 1], c = 3 * triangles[first + 2];
        const ofA = areaWith(b, c), ofB = areaWith(c, a), ofC = areaWith(a, b), whole = ofA + ofB + ofC;
        if (Math.min(ofA, ofB, ofC) >= 0 && whole > 0)
            return (ofA * vertices[a + 1] + ofB * vertices[b + 1] + ofC * vertices[c + 1]) / whole;
    }
    return 0;
}

export class Footing {
    /**
     * @param {import("./feed.js").Feed} feed
     * @param {import("./chunks.js").Chunks} chunks
     */
    constructor(feed, chunks) {
        this.feed = feed;
        this.chunks = chunks;
    }

    /** @param {number[]} place */
    groundMetres(place) {
        const [x, z] = place.map(metres => metres / this.feed.number("/terrain/size"));
        const chunk = this.chunks.whole.get(keyOf(Math.floor(x), Math.floor(z)));
        const height = chunk ? heightIn(chunk, x - chunk.column, z - chunk.row) : 0;
        return height * this.feed.number("/terrain/peak") * this.feed.number("/terrain/height");
    }

    /** @param {number[]} place */
    lowestEyeMetres(place) {
        const around = [0, 1, 2, 3, 4, 5].map(i => stepFrom(place, i * TURN / 6, ARM_M));
        return HEADROOM_M + Math.max(...[place, ...around].map(each => this.groundMetres(each)));
    }

    /**
     * How far to look up, so that a slope does not fill the view.
     * @param {number[]} place
     * @param {number} eyeMetres
     * @param {number} bearing
     */
    tiltAt(place, eyeMetres, bearing) {
        const slopes = LOOKOUTS_M.map(
            metres => Math.atan2(this.groundMetres(stepFrom(place, bearing, metres)) - eyeMetres, metres));
        return Math.max(...slopes, EASY_SLOPE) - EASY_SLOPE;
    }

    /**
     * The feet of the plants that reach the eye's height, or nearly, and stand within a berth of a place.
     * @param {number[]} place
     */
    obstaclesAt([x, z]) {
        const size = this.feed.number("/terrain/size"), found = [];
        const eyeMetres = this.feed.number("/camera/eye_height");
        for (const { column, row, plants } of this.chunks.whole.values()) {
            if (Math.max(Math.abs((column + 0.5) * size - x), Math.abs((row + 0.5) * size - z)) > size / 2 + BERTH_M)
                continue;
            for (const { kind, foot, metres } of plants) {
                const at = [(column + foot[0]) * size, (row + foot[2]) * size];
                if (Math.hypot(at[0] - x, at[1] - z) < BERTH_M && metres > eyeMetres - 1 && !SMALL_KINDS.includes(kind))
                    found.push(at);
            }
        }
        return found;
    }

    /**
     * Where a step ends. It swerves as little as it must, so as to come no nearer to a plant in the way.
     * @param {number[]} place
     * @param {number} bearing
     * @param {number} metres
     */
    step(place, bearing, metres) {
        /** @type {(from: number[], to: number[]) => number} */
        const apart = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);
        const ends = [0, 25, -25, 50, -50, 75, -75, 90, -90].map(
            degrees => stepFrom(place, bearing + degrees * DEGREE, metres));
        return ends.find(end => this.obstaclesAt(end).every(foot => apart(end, foot) >= apart(place, foot))) || place;
    }
}
