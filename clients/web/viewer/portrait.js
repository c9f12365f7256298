// Draws a species from its /look/part messages, in facets like the land's. It faces right.
import { svg } from "./dom.js";
import { DEGREE, TURN, blend, hexOf } from "./numbers.js";

/** @typedef {{shape: string, size: number, tilt: number, ground: number[], mark: number[]}} Part */
/** @typedef {number[][]} Outline */

const INK = [0.12, 0.1, 0.16];
const WHITE = [1, 0.98, 0.92];

/** Outlines as x y pairs, y downwards, round the place where the part is fixed. */
const OUTLINES = /** @type {Record<string, Record<string, string>>} */ ({
    body: {
        round: "-46 4 -28 -20 -4 -32 22 -30 37 -12 37 10 22 28 -2 33 -26 24",
        slim: "-52 0 -26 -15 0 -22 24 -22 38 -9 35 8 18 19 -6 21 -30 13",
        pear: "-46 6 -30 -18 -6 -26 24 -25 36 -11 32 10 14 29 -10 35 -32 27",
        long: "-60 -2 -32 -17 -2 -24 26 -24 42 -9 39 10 20 23 -8 25 -36 16",
    },
    head: {
        round: "-22 12 -20 -6 -10 -17 4 -19 15 -12 20 0 15 12 8 24 -10 24",
        flat: "-23 12 -21 -6 -13 -14 6 -14 18 -9 22 1 15 12 8 24 -10 24",
        peaked: "-22 12 -21 -8 -15 -25 2 -19 14 -11 20 0 15 12 8 24 -10 24",
        hooded: "-25 16 -22 -6 -11 -18 4 -20 15 -13 20 0 17 14 11 31 -9 27",
    },
    beak: {
        cone: "-3 -6 7 -4 17 1 -3 2",
        needle: "-3 -3 12 -1.5 30 1 -3 2",
        hook: "-3 -7 8 -7 15 -1 15 9 10 2 -3 2",
        curve: "-3 -4 11 -3 23 3 31 13 20 6 9 2 -3 2",
    },
    wing: {
        round: "8 -2 0 -11 -18 -12 -38 -4 -46 6 -34 16 -14 19 2 12",
        pointed: "8 -2 0 -11 -20 -10 -44 -2 -68 8 -36 14 -14 16 2 10",
        barred: "8 -2 0 -11 -20 -11 -40 -3 -56 8 -34 16 -14 18 2 11",
        spotted: "8 -2 0 -11 -20 -12 -40 -4 -53 7 -34 17 -14 19 2 11",
    },
});

/** Feathers as [degrees, length, width]. */
const PLUMES = /** @type {Record<string, Record<string, number[][]>>} */ ({
    tail: {
        square: [[-7, 42, 7], [7, 42, 7], [0, 43, 7]],
        fork: [[-5, 34, 6], [5, 34, 6], [-13, 56, 5], [13, 56, 5]],
        fan: [[-36, 38, 7], [36, 38, 7], [-18, 42, 8], [18, 42, 8], [0, 45, 8]],
        lyre: [[0, 42, 6], [-10, 62, 3], [10, 62, 3], [-26, 52, 5], [26, 52, 5]],
    },
    crest: {
        tuft: [[20, 15, 4], [50, 16, 4], [80, 13, 4]],
        spike: [[42, 22, 4], [58, 31, 5]],
        fan: [[15, 21, 4], [42, 24, 5], [70, 25, 5], [98, 23, 5], [124, 18, 4]],
        plume: [[12, 36, 3], [28, 40, 4], [46, 28, 3]],
    },
});

/** @type {(text: string) => Outline} */
function outlineOf(text) {
    const numbers = text.split(" ").map(Number);
    return numbers.flatMap((x, i) => i % 2 ? [] : [[x, numbers[i + 1]]]);
}

/**
 * A later release may add shapes; the first stands in for them.
 * @template T
 * @param {Record<string, T>} shapes
 * @param {Part} part
 */
const shapeOf = (shapes, part) => shapes[part.shape] || Object.values(shapes)[0];

/** @type {(outline: Outline, colour: number[]) => SVGElement} */
const patch = (outline, colour) => svg("polygon",
    { points: outline.join(" "), fill: hexOf(colour), stroke: hexOf(colour), "stroke-width": 0.4 });

/** @type {(x: number, y: number, radius: number, colour: number[]) => SVGElement} */
const spot = (x, y, radius, colour) => svg("circle", { cx: x, cy: y, r: radius, fill: hexOf(colour) });

/** @type {(at: number[], degrees: number, scale: number, children: SVGElement[]) => SVGElement} */
const placed = (at, degrees, scale, children) =>
    svg("g", { transform: `translate(${at.join(" ")}) rotate(${degrees}) scale(${scale})` }, ...children);

/**
 * A fan of triangles, lit from above. `colourAt` is given the direction of each, in turns from
 * the right, clockwise.
 * @param {Outline} outline
 * @param {(turns: number) => number[]} colourAt
 */
function facets(outline, colourAt) {
    const middle = [0, 1].map(axis => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length);
    return outline.map((point, i) => {
        const next = outline[(i + 1) % outline.length], [x, y] = blend(point, next, 0.5);
        const angle = Math.atan2(y - middle[1], x - middle[0]);
        const lit = 0.15 * Math.cos(angle + 65 * DEGREE) + (i % 2 ? 0.03 : -0.03);
        return patch([middle, point, next], blend(colourAt(angle / TURN), lit > 0 ? WHITE : INK, Math.abs(lit)));
    });
}

/** @type {(part: Part, feathers: number[][]) => SVGElement[]} */
const plumage = (part, feathers) => feathers.map(([degrees, length, width]) => placed([0, 0], degrees, 1, [
    patch([[4, 0], [-0.74 * length, -width], [-length, 0]], blend(part.ground, WHITE, 0.12)),
    patch([[4, 0], [-0.74 * length, width], [-length, 0]], blend(part.ground, INK, 0.14)),
    patch([[-0.8 * length, 0], [-0.87 * length, -width / 2], [-length, 0], [-0.87 * length, width / 2]], part.mark),
]));

/** @param {Part} wing */
function drawWing(wing) {
    const outline = outlineOf(shapeOf(OUTLINES.wing, wing));
    const bars = [-12, -25].map(
        x => patch([[x, -9], [x - 5, -8], [x - 3, 5], [x - 9, 15], [x - 4, 16], [x + 2, 5]], wing.mark));
    const spots = outlineOf("-6 -2 -9 8 -17 -4 -20 5 -21 13 -29 -1 -32 9 -41 5")
        .map(([x, y]) => spot(x, y, 2.1, wing.mark));
    const tip = patch([outline[3], outline[4], outline[5], [-30, 5]], wing.mark);
    const markings = { barred: bars, spotted: spots }[wing.shape] || [tip];
    return [...facets(outline, () => blend(wing.ground, INK, 0.14)), ...markings];
}

/** @param {Part} eye */
function drawEye(eye) {
    const around = {
        ring: [spot(0, 0, 5.4, blend(eye.mark, WHITE, 0.5))],
        stripe: [patch(outlineOf("11 1 2 -4 -22 -3 -10 2 0 4"), eye.mark)],
        mask: [patch(outlineOf("12 1 7 -6 -6 -7 -18 2 -8 9 4 7"), blend(eye.mark, INK, 0.45)), spot(0, 0, 4, WHITE)],
    }[eye.shape] || [];
    return [...around, spot(0, 0, 3.1, INK), spot(1, -1.1, 1, WHITE)];
}

/** @param {Record<string, Part>} parts */
function drawHead({ head, beak, eye, crest }) {
    const upper = outlineOf(shapeOf(OUTLINES.beak, beak));
    const jawLength = 0.7 * Math.min(Math.max(...upper.map(([x]) => x)), beak.shape === "needle" ? 36 : 19);
    const jaw = svg("g", { class: "jaw" }, patch([[-3, 1], [jawLength, 2], [-3, 6]], blend(beak.ground, INK, 0.45)));
    /** @param {number} turns */
    const marked = turns => head.shape === "hooded" ? turns < 0.05 : turns > 0.05 && turns < 0.22;
    return [
        placed([-1, -12], -0.6 * crest.tilt, crest.size, plumage(crest, shapeOf(PLUMES.crest, crest))),
        placed([19, 0], -0.6 * beak.tilt, beak.size, [jaw, ...facets(upper, () => blend(beak.ground, INK, 0.2))]),
        ...facets(outlineOf(shapeOf(OUTLINES.head, head)), turns => marked(turns) ? head.mark : head.ground),
        placed([6, -3], -0.6 * eye.tilt, Math.sqrt(eye.size), drawEye(eye)),
    ];
}

/**
 * @param {Part} legs
 * @param {number} footY
 */
function drawLegs(legs, footY) {
    const stroke = hexOf(blend(legs.ground, INK, 0.5)), lean = legs.tilt / 3;
    return [-7, 6].flatMap(x => [
        svg("path", {
            d: `M${x} 10 L${x - 6 + lean} ${0.62 * footY} L${x} ${footY} m-6 1 l6 -1 l9 1`,
            fill: "none", stroke, "stroke-width": 2.2, "stroke-linecap": "round", "stroke-linejoin": "round",
        }),
        ...{
            feathered: facets([[x - 11, 14], [x + 8, 14], [x - 1, footY - 5], [x - 7, footY - 9]], () => legs.mark),
            webbed: [patch([[x - 2, footY - 3], [x + 14, footY], [x + 8, footY + 4], [x - 4, footY + 2]], legs.ground)],
        }[legs.shape] || [],
    ]);
}

/** @type {(y: number) => SVGElement} */
const drawTwig = y => placed([0, y + 3], -3, 1, [
    patch(outlineOf("-62 1 0 -2 44 -1 66 -9 47 2 0 3 -62 6"), [0.42, 0.32, 0.26]),
    ...facets(outlineOf("52 -4 56 -17 69 -24 66 -11"), () => [0.47, 0.6, 0.38]),
    ...facets(outlineOf("44 2 57 2 68 11 53 12"), () => [0.4, 0.54, 0.36]),
]);

/**
 * @param {Record<string, Part>} parts all eight
 * @param {"on a twig" | "standing" | "flying"} pose
 */
export function drawPortrait(parts, pose) {
    const { body, head, wing, tail, legs } = parts, flying = pose === "flying";
    const outline = outlineOf(shapeOf(OUTLINES.body, body)), posture = flying ? -4 : -24 - 0.6 * body.tilt;
    const footY = 30 * body.size + (legs.shape === "long" ? 30 : 15) * legs.size;
    const [rump, , , shoulder] = outline;
    const neck = flying ? [shoulder[0] + 18, shoulder[1] + 14] : [shoulder[0] + 7, shoulder[1]];
    const wingSize = wing.size ** 0.7, tailFeathers = plumage(tail, shapeOf(PLUMES.tail, tail));
    const beating = () => svg("g", { class: "beating" }, placed([0, -4], 68, 1.55 * wingSize, drawWing(wing)));
    const trunk = placed([0, 0], posture, body.size, [
        placed([rump[0] + 9, rump[1]], 6 - 0.5 * tail.tilt, tail.size ** 0.7, tailFeathers),
        ...flying ? [placed([16, -6], 12, 0.85, [beating()])] : [],
        ...facets(outline, turns => turns > -0.02 && turns < 0.3 ? blend(body.mark, WHITE, 0.3) : body.ground),
        placed(neck, -0.75 * posture - 0.5 * head.tilt, Math.sqrt(head.size / body.size), drawHead(parts)),
        flying ? placed([4, -4], 0, 1, [beating()]) : placed([5, -3], -0.4 * wing.tilt, wingSize, drawWing(wing)),
    ]);
    return svg("svg", { viewBox: "-112 -98 208 178", class: "portrait", "aria-hidden": "true" },
        ...pose === "on a twig" ? [drawTwig(footY)] : [], ...flying ? [] : drawLegs(legs, footY), trunk);
}
