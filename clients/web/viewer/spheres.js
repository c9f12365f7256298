// The spheres, each in a halo that flares at its birth and on the beat; and the night's fireflies.
import { randomStream, smoothstep } from "./numbers.js";
import { LAYER, makeGeometry, makeMaterial, makeMesh } from "./shading.js";
import { ball } from "./solids.js";

/** The daemon has no more alive at once. */
const SPHERES_MAX = 4096;
const GROW_S = 0.16;
const SHRINK_S = 0.3;
const FLARE_S = 0.5;
const FIREFLIES = 260;

/** Divides the distance at which the uniform `travel` wraps. */
const SWARM_SIDE_M = 120;

const SQUARE = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0];

const SPHERE = {
    varyings: "varying vec3 point, outward; varying vec4 colour;",
    vertex: `
        attribute vec4 centre, own; // with the radius, and the flare
        void main() {
            float angle = 0.4 * seconds + 40.0 * own.r;
            outward = position;
            outward.xz = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * outward.xz;
            point = centre.xyz + outward * centre.w;
            colour = own;
            gl_Position = project(point);
        }`,
    fragment: `
        void main() {
            vec3 normal = facetNormal(point);
            float rim = pow(1.0 - abs(dot(normal, normalize(point))), 2.0);
            float facing = 0.5 + 0.35 * dot(normal, toLight) + 0.2 * normal.y;
            vec3 lit = colour.rgb * (0.68 + 0.5 * facing);
            vec3 glow = sqrt(light) * (0.45 * rim + 0.3 * pow(facing, 4.0) + 0.5 * colour.a + 0.12 * pulse);
            gl_FragColor = vec4(brighten(min(lit, 1.0), min(glow, 1.0)), 1.0);
        }`,
};

const HALO = {
    varyings: "varying vec2 across; varying vec4 colour;",
    vertex: `
        attribute vec4 centre, own;
        void main() {
            across = position.xy * 3.2;
            colour = own;
            // It faces the eye. Parallel to the screen, it would cut through a sphere that is off to one side.
            vec3 seen = (viewMatrix * vec4(centre.xyz, 1.0)).xyz;
            vec3 right = normalize(vec3(-seen.z, 0.0, seen.x)), up = cross(right, normalize(seen));
            gl_Position = projectionMatrix * vec4(seen + (right * across.x + up * across.y) * centre.w, 1.0);
        }`,
    fragment: `
        void main() {
            float away = length(across);
            float glow = pow(fade(3.2, 0.4, away), 3.0) * (0.3 + 0.3 * night + 0.25 * pulse);
            float ring = fade(0.09, 0.0, abs(away - 3.1 + 2.0 * colour.a * colour.a)) * colour.a;
            gl_FragColor = vec4(sqrt(colour.rgb) * (glow + 0.7 * ring), 1.0);
        }`,
};

const FIREFLY = {
    varyings: "varying vec2 across; varying float glow;",
    vertex: `
        attribute vec4 home; // with a phase
        void main() {
            vec3 point = home.xyz + 1.5 * sin(seconds * vec3(0.31, 0.43, 0.23) + home.w * vec3(1.0, 2.0, 3.0));
            point.xz = mod(point.xz - travel, ${SWARM_SIDE_M}.0) - ${SWARM_SIDE_M / 2}.0;
            across = position.xy;
            float far = length(point);
            glow = night * fade(0.4, 0.0, rain) * fade(${SWARM_SIDE_M / 2}.0, 30.0, far) * smoothstep(2.0, 8.0, far) *
                   (smoothstep(-0.3, 1.0, sin(0.9 * seconds + home.w)) + 0.3 * pulse);
            gl_Position = projectionMatrix * (viewMatrix * vec4(point, 1.0) + vec4(across * 0.3, 0.0, 0.0));
        }`,
    fragment: `
        void main() {
            float spot = pow(fade(1.0, 0.0, length(across)), 4.0);
            gl_FragColor = vec4(vec3(1.3, 1.2, 0.55) * brightness(light) * spot * glow, 1.0);
        }`,
};

/**
 * @typedef {object} Sphere
 * @property {number[]} position at birth
 * @property {number} radius
 * @property {number[]} velocity
 * @property {number[]} colour
 * @property {number} born seconds, by the feed's clock
 * @property {number} ends
 */

export class Spheres {
    /**
     * @param {THREE.Uniforms} uniforms
     * @param {import("./feed.js").Feed} connection
     * @param {import("./feed.js").Clock} clock
     */
    constructor(uniforms, connection, clock) {
        this.clock = clock;
        /** @type {Map<number, Sphere>} */
        this.living = new Map();
        this.centres = new THREE.InstancedBufferAttribute(new Float32Array(4 * SPHERES_MAX), 4);
        this.colours = new THREE.InstancedBufferAttribute(new Float32Array(4 * SPHERES_MAX), 4);
        this.geometries = [ball(1).flat(), SQUARE].map(corners => makeGeometry({ position: [corners, 3] }, {})
            .setAttribute("centre", this.centres).setAttribute("own", this.colours));
        const random = randomStream(1);
        const homes = Array.from({ length: FIREFLIES },
            () => [SWARM_SIDE_M * random(), 22 * random() - 16, SWARM_SIDE_M * random(), 100 * random()]);
        const glowing = { transparent: true, depthWrite: false, blending: THREE.AdditiveBlending };
        this.group = new THREE.Group().add(
            makeMesh(this.geometries[0], makeMaterial(uniforms, SPHERE), LAYER.seen, LAYER.reflected),
            makeMesh(this.geometries[1], makeMaterial(uniforms, HALO, glowing), LAYER.seen),
            makeMesh(makeGeometry({ position: [SQUARE, 3] }, { home: [homes.flat(), 4] }),
                makeMaterial(uniforms, FIREFLY, glowing), LAYER.seen));
        connection.on("/spawn/new", args => this.add(args));
        connection.on("/spawn/end", ([id]) => this.living.delete(id));
        connection.on("opened", ([since]) => {
            for (const [id, { born }] of this.living)
                if (born < since)
                    this.living.delete(id);
        });
    }

    /** @param {number[]} args of /spawn/new */
    add([id, x, y, z, radius, vx, vy, vz, seconds, ...colour]) {
        const born = this.clock();
        this.living.set(id, {
            position: [x, y, -z], radius, velocity: [vx, vy, -vz], colour: colour.slice(0, 3),
            born, ends: born + seconds,
        });
    }

    /** @param {number} seconds by the feed's clock */
    follow(seconds) {
        let count = 0;
        for (const [id, { position, radius, velocity, colour, born, ends }] of this.living) {
            const age = Math.max(seconds - born, 0);
            if (seconds > ends)
                this.living.delete(id);
            if (seconds > ends || count === SPHERES_MAX)
                continue;
            const grown = 0.4 + 0.6 * smoothstep(0, GROW_S, age);
            const left = smoothstep(0, Math.min(SHRINK_S, (ends - born) / 4), ends - seconds);
            const now = position.map((start, axis) => start + velocity[axis] * age);
            this.centres.array.set([...now, radius * grown * left], 4 * count);
            this.colours.array.set([...colour, Math.max(1 - age / FLARE_S, 0)], 4 * count++);
        }
        for (const attribute of [this.centres, this.colours]) {
            attribute.updateRange.count = 4 * Math.max(count, 1);
            attribute.needsUpdate = true;
        }
        for (const geometry of this.geometries)
            geometry.maxInstancedCount = count;
    }
}
