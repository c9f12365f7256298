// The plants: a model for each kind, one unit high, drawn many times over.
import { LAYER, makeCaster, makeGeometry, makeMaterial, makeMesh } from "./shading.js";
import { lerp, randomStream } from "./numbers.js";
import { leaf, lump, tube } from "./solids.js";

export const SMALL_SEEN_WITHIN_M = 60;
const TUFTS_PER_CHUNK = 7000;
export const SMALL_KINDS = ["grass", "flower"];

/** What a part is painted with: the plant's own colour, or one of these. */
const [OWN, BARK, PALE_BARK, BLOOM] = [0, 1, 2, 3];

/** @typedef {[number, import("./solids.js").Corners]} Part */

/** @type {(count: number, make: (i: number) => Part) => Part[]} */
const several = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** @type {(top: number, radius: number) => import("./solids.js").Corners} */
const trunk = (top, radius) => tube(4, [[0, -0.08, 0, radius * 1.3], [0.01, top, 0, radius * 0.7]]);

/** @type {(height: number) => Part[]} */
const tuft = height => several(6, i => [OWN, leaf([0, 0, 0], i * 0.382,
    { out: 0.3 + 0.08 * i, up: height * 0.6, droop: -height * (0.4 - 0.06 * i), width: 0.06 })]);

/** @returns {Record<string, Part[]>} */
const makeModels = () => ({
    conifer: [
        [BARK, trunk(0.2, 0.024)],
        ...several(4, i => [OWN, tube(6, [[0, 0.13 + 0.19 * i, 0, 0.205 - 0.04 * i],
            [0, Math.min(0.52 + 0.17 * i, 1), 0, 0]], i / 12)]),
    ],
    broadleaf: [
        [BARK, trunk(0.55, 0.034)],
        [OWN, lump([0, 0.7, 0], [0.33, 0.3, 0.33], 1)],
        [OWN, lump([0.22, 0.52, 0.07], [0.23, 0.19, 0.23], 2)],
        [OWN, lump([-0.19, 0.5, -0.1], [0.22, 0.18, 0.22], 3)],
    ],
    birch: [
        [PALE_BARK, trunk(0.6, 0.018)],
        [OWN, lump([0, 0.7, 0], [0.18, 0.32, 0.18], 4)],
        [OWN, lump([0.09, 0.5, 0.04], [0.14, 0.17, 0.14], 5)],
    ],
    palm: [
        [BARK, tube(4, [[0, -0.05, 0, 0.035], [0.08, 0.45, 0, 0.024], [0.11, 0.88, 0, 0.018]])],
        ...several(8, i => [OWN, leaf([0.11, 0.88, 0], i / 8,
            { out: 0.46, up: 0.06 + 0.07 * (i % 2), droop: 0.2, width: 0.07 })]),
    ],
    snag: [
        [BARK, tube(4, [[0, -0.05, 0, 0.05], [0.03, 0.5, 0, 0.03], [-0.02, 1, 0, 0]])],
        [BARK, tube(3, [[0.02, 0.4, 0, 0.022], [0.2, 0.58, 0.04, 0.014], [0.24, 0.8, 0, 0]])],
        [BARK, tube(3, [[0.02, 0.55, 0, 0.018], [-0.2, 0.78, -0.08, 0]])],
    ],
    cactus: [
        [OWN, tube(6, [[0, -0.05, 0, 0.09], [0, 0.92, 0, 0.085], [0, 1, 0, 0]])],
        ...several(2, i => [OWN, tube(5, [[0, 0.3, 0, 0.05], [0.22, 0.4, 0, 0.06], [0.23, 0.64, 0, 0.055],
            [0.23, 0.7, 0, 0]].map(([x, y, z, radius]) => [i ? -x : x, y + 0.14 * i, z, radius]))]),
    ],
    bush: [
        [OWN, lump([0, 0.4, 0], [0.66, 0.6, 0.66], 6)],
        [OWN, lump([0.55, 0.22, 0.2], [0.45, 0.4, 0.45], 7)],
    ],
    grass: tuft(1),
    tuft: several(4, i => [OWN, [[0.3 * i - 0.6, -0.1, 0.1 * i], [0.3 * i - 0.36, -0.1, 0.3 - 0.2 * i],
        [0.55 * i - 0.8, 1 - 0.2 * Math.abs(i - 1.3), 0.3 * (i % 2)]]]),
    flower: [
        ...tuft(0.6),
        [OWN, trunk(0.9, 0.02)],
        ...several(5, i => [BLOOM, leaf([0, 0.88, 0], i / 5, { out: 0.3, up: 0.1, droop: -0.04, width: 0.11 })]),
    ],
    rock: [
        [OWN, lump([0, 0.25, 0], [0.9, 0.72, 0.7], 8)],
        [OWN, lump([0.85, 0.08, 0.35], [0.4, 0.32, 0.42], 9)],
    ],
});

const PLANT = {
    varyings: "varying vec3 point, colour;",
    vertex: `
        attribute float paint;
        attribute vec4 foot, own; // with the height in metres, and how much it sways
        void main() {
            float chance = hash(foot.xz * 911.0), angle = 6.283 * hash(foot.zx * 577.0);
            float stands = standing(foot.xyz), y = foot.y * stands;
            vec3 part = position * vec3(0.88 + 0.3 * chance, 1.0, 0.88 + 0.3 * chance);
            part.xz = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * part.xz;
            part.x += own.w * part.y * part.y * (0.008 + 0.014 * energy) * sin(1.3 * seconds + angle);
            point = pointOf(foot.xyz, y);
            float gust = sin(1.7 * seconds - 0.06 * point.x + 0.3 * angle) + 0.4 * sin(4.3 * seconds + angle);
            part.x += own.w * part.y * part.y * wind * wind * (0.11 + 0.07 * gust);
            float grown = smoothstep(0.05, 0.6, stands) * step(seaLevel, y);
            #ifdef SMALL
                grown *= fade(${SMALL_SEEN_WITHIN_M}.0, 20.0, length(point));
            #endif
            part *= foot.w * grown;
            #ifndef SMALL
                // A plant draws in its boughs as the eye comes near, so the eye is never inside it.
                float room = 0.55 * max(length(point.xz) - 0.5, 0.0) + 0.5 * max(abs(point.y + part.y) - 3.0, 0.0);
                float apart = length(point.xz) + max(-point.y - foot.w, 0.0);
                part.xz *= min(room / max(length(part.xz), 0.001), 1.0) * smoothstep(0.4, 1.2, apart);
            #endif
            point += part;

            float high = (foot.y - seaLevel) / (1.0 - seaLevel);
            vec3 dyed = dye(own.rgb * (0.9 + 0.3 * chance), high + 0.1 * chance);
            #ifndef SMALL
                // Dark leaves take on the sky's colour, and one pale plant in four is in blossom.
                float pale = smoothstep(0.4, 0.55, own.g), leaves = own.w * paletteShare;
                dyed = mix(dyed, sky * 0.42, 0.4 * leaves * (1.0 - pale));
                dyed = mix(dyed, mix(secondary, accent, step(0.7, chance)), 0.8 * leaves * pale * step(4.7, angle));
            #endif
            colour = paint < 0.5 ? dyed * (0.86 + 0.3 * position.y)
                   : paint < 1.5 ? dye(vec3(0.4, 0.28, 0.22), high)
                   : paint < 2.5 ? vec3(0.88, 0.86, 0.8) : mix(accent, vec3(1.0), 0.6 * chance);
            gl_Position = project(point);
        }`,
    fragment: `
        void main() {
            vec3 normal = facetNormal(point);
            #ifdef SMALL
                normal = normalize(normal + vec3(0.0, 4.0, 0.0));
            #endif
            float sunlit = 0.15 + 0.85 * unshadowed(point, normal);
            // Against the light, the edges of leaves glow.
            vec3 ray = normalize(point), lit = illuminate(colour, normal, sunlit);
            float rim = pow(max(dot(ray, toLight), 0.0), 2.0) * pow(1.0 - abs(dot(ray, normal)), 1.5);
            lit = brighten(min(lit, 1.0), sqrt(colour) * light * horizon * rim * direct * sunlit * 0.45);
            gl_FragColor = vec4(throughAir(lit, point), 1.0);
        }`,
};

export class Flora {
    /** @param {THREE.Uniforms} uniforms */
    constructor(uniforms) {
        this.material = makeMaterial(uniforms, PLANT);
        this.smallMaterial = makeMaterial(uniforms, PLANT, { defines: { SMALL: 1 } });
        this.caster = makeCaster(uniforms, PLANT);
        this.models = Object.fromEntries(Object.entries(makeModels()).map(([kind, parts]) => [kind, {
            position: parts.flatMap(([, corners]) => corners.flat()),
            paint: parts.flatMap(([paint, corners]) => corners.map(() => paint)),
        }]));
    }

    /**
     * A chunk's plants, in two groups: the small ones are not worth drawing from afar.
     * @param {import("./chunks.js").Chunk} chunk
     */
    build({ plants, biomes }) {
        const large = new THREE.Group(), small = new THREE.Group();
        for (const kind of Object.keys(this.models)) {
            const these = plants.filter(plant => kind === (plant.kind in this.models ? plant.kind : "bush"));
            if (these.length === 0)
                continue;
            const foot = these.flatMap(plant => [...plant.foot, plant.metres]);
            const own = these.flatMap(({ biome }) =>
                kind === "rock" ? [...biomes[biome].cliff, 0] : [...biomes[biome].foliage, 1]);
            const geometry = this.geometryOf(kind, foot, own);
            if (SMALL_KINDS.includes(kind))
                small.add(makeMesh(geometry, this.smallMaterial, LAYER.seen));
            else
                large.add(makeMesh(geometry, this.material, LAYER.seen, LAYER.reflected),
                    makeMesh(geometry, this.caster, LAYER.casting));
        }
        return { large, small };
    }

    /**
     * The viewer's own tufts, in patches wherever the ground is green.
     * @param {import("./chunks.js").Chunk} chunk
     */
    buildTufts({ column, row, vertices, triangles, cover, biomes }) {
        const random = randomStream(column * 104729 + row * 7919), foot = [], own = [];
        const perTriangle = 3 * TUFTS_PER_CHUNK / triangles.length;
        for (let first = 0; first < triangles.length; first += 3) {
            const [a, b, c] = triangles.subarray(first, first + 3), { ground } = biomes[cover[a]];
            const count = ground[1] > Math.max(ground[0], ground[2] + 0.1) ? 3 * perTriangle * random() ** 2 : 0;
            for (let i = 1; i < count; i++) {
                const out = Math.sqrt(random()), across = random();
                foot.push(...[0, 1, 2].map(axis => lerp(vertices[3 * a + axis],
                    lerp(vertices[3 * b + axis], vertices[3 * c + axis], across), out)), lerp(0.2, 0.55, random()));
                own.push(...ground, 1);
            }
        }
        return makeMesh(this.geometryOf("tuft", foot, own), this.smallMaterial, LAYER.seen);
    }

    /**
     * @param {string} kind
     * @param {number[]} foot
     * @param {number[]} own
     */
    geometryOf(kind, foot, own) {
        const { position, paint } = this.models[kind];
        return makeGeometry({ position: [position, 3], paint: [paint, 1] }, { foot: [foot, 4], own: [own, 4] });
    }
}
