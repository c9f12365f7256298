// The chunks as meshes: the ground, the sea over it, and what grows there.
import { Flora, SMALL_SEEN_WITHIN_M } from "./flora.js";
import { blend, randomStream } from "./numbers.js";
import { LAYER, WATER, makeCaster, makeGeometry, makeMaterial, makeMesh } from "./shading.js";

/** @typedef {import("./chunks.js").Chunk} Chunk */
/** @typedef {{chunk: Chunk, group: THREE.Group, small: THREE.Group, box: THREE.Box3, tufted?: boolean}} Built */

/** So that a burst of chunks does not hold up a frame. */
const BUILDING_MS_PER_FRAME = 6;
const TALLEST_PLANT_M = 25;

// Ground and sea each leave out the other's part, so they never fight, even when the land is flat.
const GROUND = {
    varyings: "varying vec3 point, level, steep; varying float height;",
    vertex: `
        attribute vec3 ground, cliff;
        attribute float middle;
        void main() {
            height = position.y * standing(position);
            point = pointOf(position, height);
            float y = (middle - seaLevel) / (1.0 - seaLevel);
            level = dye(ground, y);
            steep = dye(cliff, y);
            gl_Position = project(point);
        }`,
    fragment: `
        void main() {
            vec3 normal = facetNormal(point);
            if (height < seaLevel)
                discard;
            vec3 colour = mix(steep, level, smoothstep(0.6, 0.8, abs(normal.y)));
            // Gentle slopes are lit as if steeper, and facets underfoot are broken into smaller ones.
            vec2 metres = point.xz + travel;
            float fleck = hash(latticeCell(metres / 2.0)) - 0.5;
            colour *= 1.0 + 0.09 * fleck * fade(45.0, 8.0, length(point));
            vec3 steeper = normalize(normal * vec3(1.7, 1.0, 1.7));
            colour = illuminate(colour, steeper, unshadowed(point, normal));
            gl_FragColor = vec4(throughAir(colour, point), 1.0);
        }`,
};

const SEA = {
    varyings: "varying vec3 point; varying float depth;",
    vertex: `
        void main() {
            depth = 1.0 - position.y * standing(position) / max(seaLevel, 0.001);
            point = pointOf(position, seaLevel);
            gl_Position = project(point);
        }`,
    fragment: `${WATER}
        void main() {
            float depthPerPixel = fwidth(depth);
            if (depth < -0.002)
                discard;
            gl_FragColor = vec4(water(point, max(depth, 0.0), depthPerPixel), 1.0);
        }`,
};

/**
 * Every triangle gets corners of its own, and one colour.
 * @param {Chunk} chunk
 */
function groundGeometry({ column, row, vertices, triangles, cover, biomes }) {
    const random = randomStream(column * 7919 + row * 104729);
    const [position, ground, cliff] = [0, 1, 2].map(() => new Float32Array(3 * triangles.length));
    const middle = new Float32Array(triangles.length);
    for (let first = 0; first < triangles.length; first += 3) {
        const corners = [...triangles.subarray(first, first + 3)];
        const [a, b, c] = corners.map(corner => biomes[cover[corner]]);
        const [biome, other] = b === c ? [b, a] : [a, a === b ? c : b];
        const shade = 0.94 + 0.12 * random();
        const level = blend(blend(biome.ground, biome.ground2, random()), other.ground, 0.2)
            .map(value => value * shade);
        const steep = blend(biome.cliff, other.cliff, 0.3).map(value => value * shade);
        const height = corners.reduce((sum, corner) => sum + vertices[3 * corner + 1], 0) / 3;
        corners.forEach((corner, i) => {
            position.set(vertices.subarray(3 * corner, 3 * corner + 3), 3 * (first + i));
            ground.set(level, 3 * (first + i));
            cliff.set(steep, 3 * (first + i));
            middle[first + i] = height;
        });
    }
    return makeGeometry(
        { position: [position, 3], ground: [ground, 3], cliff: [cliff, 3], middle: [middle, 1] });
}

export class Land {
    /**
     * @param {THREE.Uniforms} uniforms
     * @param {import("./chunks.js").Chunks} chunks
     */
    constructor(uniforms, chunks) {
        this.uniforms = uniforms;
        this.chunks = chunks;
        this.group = new THREE.Group();
        this.ground = makeMaterial(uniforms, GROUND);
        this.caster = makeCaster(uniforms, GROUND);
        this.sea = makeMaterial(uniforms, SEA);
        this.flora = new Flora(uniforms);
        /** @type {Map<string, Built>} */
        this.built = new Map();
    }

    /** @param {Chunk} chunk */
    build(chunk) {
        const geometry = groundGeometry(chunk), group = new THREE.Group();
        const { large, small } = this.flora.build(chunk);
        group.add(large, small, makeMesh(geometry, this.ground, LAYER.seen, LAYER.reflected),
            makeMesh(geometry, this.caster, LAYER.casting));
        if (chunk.seaLevel > 0)
            group.add(makeMesh(geometry, this.sea, LAYER.seen));
        this.group.add(group);
        return { chunk, group, small, box: new THREE.Box3() };
    }

    /** @param {string} key */
    discard(key) {
        const built = this.built.get(key);
        if (!built)
            return;
        built.group.traverse(part => part instanceof THREE.Mesh && part.geometry.dispose());
        this.group.remove(built.group);
        this.built.delete(key);
    }

    /**
     * Builds and discards meshes to match the chunks; false while some still wait.
     * @param {number} frameSeconds how long frames take
     */
    follow(frameSeconds) {
        const untilMs = performance.now() + Math.max(BUILDING_MS_PER_FRAME, 250 * frameSeconds);
        for (const key of this.built.keys())
            if (!this.chunks.whole.has(key))
                this.discard(key);
        for (const [key, chunk] of this.chunks.whole) {
            const built = this.built.get(key);
            if (built && built.chunk === chunk)
                continue;
            if (performance.now() > untilMs)
                return false;
            this.discard(key);
            this.built.set(key, this.build(chunk));
        }
        return true;
    }

    /**
     * @param {import("./pose.js").Pose} pose
     * @param {boolean} withTufts
     */
    arrange(pose, withTufts) {
        const size = this.uniforms.chunkSize.value, top = this.uniforms.lift.value + TALLEST_PLANT_M;
        for (const built of this.built.values()) {
            const { chunk, group, small, box } = built;
            const left = (chunk.column - pose.x) * size, near = (pose.z - chunk.row) * size;
            group.position.set(chunk.column - Math.floor(pose.x), 0, chunk.row - Math.floor(pose.z));
            box.min.set(left, -top - pose.altitude, near - size);
            box.max.set(left + size, top - pose.altitude, near);
            box.expandByScalar(TALLEST_PLANT_M / 2);
            small.visible = box.distanceToPoint(new THREE.Vector3()) < SMALL_SEEN_WITHIN_M;
            if (small.visible && withTufts && !built.tufted) {
                small.add(this.flora.buildTufts(chunk));
                built.tufted = true;
            }
        }
    }

    /** @param {THREE.Camera} camera */
    cullFor(camera) {
        const frustum = new THREE.Frustum().setFromMatrix(
            new THREE.Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));
        for (const { group, box } of this.built.values())
            group.visible = frustum.intersectsBox(box);
    }
}
