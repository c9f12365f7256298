// Faceted solids, as lists of triangles' corners, from which plants and clouds are made.
import { TURN, randomStream } from "./numbers.js";

/** @typedef {number[][]} Corners */

/**
 * A solid of rings, each [x, y, z, radius].
 * @param {number} sides
 * @param {number[][]} rings
 * @param {number} [twist] in turns
 * @returns {Corners}
 */
export function tube(sides, rings, twist = 0) {
    /** @type {(ring: number[], side: number) => number[]} */
    const corner = ([x, y, z, radius], side) => {
        const angle = TURN * (side / sides + twist);
        return [x + radius * Math.cos(angle), y, z + radius * Math.sin(angle)];
    };
    const corners = [];
    for (let i = 1; i < rings.length; i++)
        for (let side = 0; side < sides; side++) {
            const [below, above] = [rings[i - 1], rings[i]];
            if (below[3] > 0)
                corners.push(corner(below, side), corner(below, side + 1), corner(above, side));
            if (above[3] > 0)
                corners.push(corner(above, side), corner(below, side + 1), corner(above, side + 1));
        }
    return corners;
}

/**
 * A ball of 20 facets, or 80 at detail 1, and so on.
 * @param {number} detail
 * @returns {Corners}
 */
export function ball(detail) {
    const { array } = new THREE.IcosahedronBufferGeometry(1, detail).getAttribute("position");
    return Array.from({ length: array.length / 3 }, (_, i) => [...array.subarray(3 * i, 3 * i + 3)]);
}

/**
 * A dented ball.
 * @param {number[]} centre
 * @param {number[]} radii
 * @param {number} seed
 * @param {number} [detail]
 * @returns {Corners}
 */
export function lump(centre, radii, seed, detail = 0) {
    const cos = Math.cos(seed), sin = Math.sin(seed);
    return ball(detail).map(([x, y, z]) => {
        const dent = 0.86 + 0.28 * randomStream(seed + Math.round(997 * x + 5077 * y + 20011 * z))();
        return [x * cos - y * sin, x * sin + y * cos, z].map(
            (value, axis) => centre[axis] + radii[axis] * value * dent);
    });
}

/**
 * A leaf that arches out from a point.
 * @param {number[]} root
 * @param {number} turns its bearing
 * @param {{out: number, up: number, droop: number, width: number}} shape
 * @returns {Corners}
 */
export function leaf(root, turns, { out, up, droop, width }) {
    const cos = Math.cos(TURN * turns), sin = Math.sin(TURN * turns);
    /** @type {(along: number, y: number, aside: number) => number[]} */
    const at = (along, y, aside) =>
        [root[0] + along * cos - aside * sin, root[1] + y, root[2] + along * sin + aside * cos];
    const spine = at(out / 2, up, 0), tip = at(out, up - droop, 0);
    return [-width, width].flatMap(aside => {
        const edge = at(out / 2, up - width / 2, aside);
        return [root, edge, spine, spine, edge, tip];
    });
}
