// All that lies beyond the chunks: the sky with its sun, moon and stars, the open sea, the clouds,
// and a backdrop of far ranges. Distances here are in reaches, the distance to the edge of the view.
import { DEGREE, TURN, clamp, lerp, randomStream, smoothstep, wrap } from "./numbers.js";
import { LAYER, WATER, makeGeometry, makeMaterial, makeMesh } from "./shading.js";
import { lump } from "./solids.js";
import { OVERCAST_CELLS } from "./weather.js";

export const FARTHEST_REACHES = 40;

const RANGES = 3;
const PEAKS_PER_RANGE = 24;
const STEPS_PER_PEAK = 8;
const CLOUDS = 20;
const CLOUDS_CIRCLE_S = 3000;

/** The sun's elevation when its disc has just cleared the haze, and how much higher it is in full day. */
const HORIZON_DEGREES = 2.5;
const HIGH_SUN_DEGREES = 50;

const DOME = {
    varyings: "varying vec3 towards;",
    vertex: `
        void main() {
            vec2 slope = position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
            towards = (vec4(slope, -1.0, 0.0) * viewMatrix).xyz;
            gl_Position = vec4(position.xy, 1.0, 1.0);
        }`,
    fragment: `${WATER}
        float stars(vec3 ray) {
            vec2 at = ray.xz / (1.0 + ray.y) * 90.0, cell = floor(at);
            float chance = hash(cell), size = pow(hash(cell + 53.0), 7.0);
            vec2 off = fract(at) - 0.2 - 0.6 * vec2(hash(cell + 17.0), hash(cell + 29.0));
            float twinkle = 0.8 + 0.2 * sin(2.0 * seconds + 300.0 * chance) + 0.3 * pulse * size;
            return step(chance, 0.3) * fade(0.07 + 0.09 * size, 0.01, length(off)) *
                   (0.45 + size) * twinkle;
        }

        // Curtains that grow with the music.
        vec3 aurora(vec3 ray) {
            float bearing = atan(ray.x, -ray.z);
            float hem = 0.25 + 0.05 * sin(3.0 * bearing + 0.05 * seconds) + 0.025 * sin(8.0 * bearing - 0.08 * seconds);
            float above = ray.y - hem;
            float drift = bearing + 0.12 * sin(7.0 * bearing + 0.1 * seconds) + 0.3 * above;
            float folds = 0.7 + 0.22 * sin(13.0 * drift) + 0.1 * sin(37.0 * drift + 0.2 * seconds) +
                          0.05 * sin(97.0 * drift - 0.3 * seconds);
            float curtain = smoothstep(-0.025, 0.015, above) * exp(-max(above, 0.0) * 9.0 / folds);
            vec3 colour = mix(vec3(0.2, 1.0, 0.7), accent, smoothstep(0.0, 0.22, above));
            return colour * curtain * (0.6 + 0.4 * sin(2.0 * bearing + 0.03 * seconds + 1.0)) * 0.62 * folds;
        }

        vec3 nightSky(vec3 ray) {
            float fromMoon = distance(ray, toMoon), disc = fade(0.031, 0.0295, fromMoon);
            float dark = fade(0.03, 0.027, distance(ray, toMoon + vec3(-0.013, 0.007, 0.0)));
            float glow = 0.2 * exp(-fromMoon * 9.0) + disc * (1.0 - 0.93 * dark);
            float starlight = stars(ray) * (1.0 - disc) * smoothstep(0.03, 0.3, ray.y);
            return min(sqrt(light) * (glow + starlight) + aurora(ray) * rise * brightness(light), 1.0) * night;
        }

        float billow(vec2 at) {
            vec2 near = mod(floor(at), ${OVERCAST_CELLS}.0), far = mod(near + 1.0, ${OVERCAST_CELLS}.0);
            vec2 share = smoothstep(0.0, 1.0, fract(at));
            return mix(mix(hash(near), hash(vec2(far.x, near.y)), share.x),
                       mix(hash(vec2(near.x, far.y)), hash(far), share.x), share.y);
        }

        // A layer of cloud, which closes over the sky as the weather worsens.
        vec3 overcast(vec3 colour, vec3 ray) {
            vec2 at = ray.xz / (ray.y + 0.22) * 1.6 - vec2(cloudDrift, 0.0);
            float thick = 0.6 * billow(at) + 0.28 * billow(2.0 * at + 7.3) + 0.12 * billow(5.0 * at) + cloud - 1.0;
            float cover = smoothstep(0.0, 0.16, thick) * smoothstep(0.0, 0.2, cloud);
            vec3 grey = mix(fog, vec3(brightness(fog)), 0.35) * (1.08 - (0.4 + 0.25 * rain) * max(thick, 0.0));
            return mix(colour, mix(haze(ray), grey, clearness * smoothstep(0.0, 0.25, ray.y)), cover);
        }

        void main() {
            vec3 ray = normalize(towards), colour;
            if (seaLevel > 0.0 && ray.y < -0.0001) {
                colour = water(ray * min(seaY(), -0.1) / ray.y, 1.0, 0.0);
            } else {
                float sun = fade(0.036, 0.034, distance(ray, toSun)) * smoothstep(0.0, 0.01, ray.y);
                colour = brighten(skyAlong(ray), sun * min(1.6 * light * sqrt(horizon), 1.0));
                if (night > 0.0 && ray.y > 0.0)
                    colour = brighten(colour, nightSky(ray));
                if (cloud > 0.0 && ray.y > 0.0)
                    colour = overcast(colour, ray);
            }
            gl_FragColor = vec4(colour + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
        }`,
};

const BACKDROP = {
    varyings: "varying vec3 point; varying float remote, high;",
    vertex: `
        attribute vec3 ridge; // how remote its range is, its share of the crest, and its share at sea
        void main() {
            remote = ridge.x;
            float scale = rise * (seaLevel > 0.0 ? ridge.z : 1.0);
            high = ridge.y * scale;
            point = position * vec3(1.0, scale, 1.0) * reach * chunkSize;
            point.y += seaY();
            gl_Position = project(point);
        }`,
    fragment: `
        void main() {
            vec3 normal = facetNormal(point), ray = normalize(point);
            if (high < 0.002)
                discard;
            float snow = smoothstep(0.74, 0.76, high + 0.2 * normal.x * normal.z + 0.1 * normal.y);
            vec3 rock = mix(mix(gradient[3], sky, 0.6) * 0.7, gradient[7], snow * (0.6 - 0.45 * dusk));
            vec3 air = mix(mix(sky, fog, 0.4), haze(ray), 0.1 + 0.35 * remote + 0.3 * dusk);
            vec3 colour = mix(illuminate(rock, normal, 1.0), air, 0.6 + 0.08 * remote);
            colour = mix(haze(ray), colour, smoothstep(seaLevel > 0.0 ? -0.2 : 0.0, 0.5, high));
            colour = mix(mix(skyAlong(ray), haze(ray), cloud), colour, smoothstep(0.35, 1.0, clearness));
            gl_FragColor = vec4(colour, 1.0);
        }`,
};

const CLOUD = {
    varyings: "varying vec3 point;",
    vertex: `
        void main() {
            point = (modelMatrix * vec4(position, 1.0)).xyz * reach * chunkSize;
            gl_Position = project(point);
        }`,
    fragment: `
        void main() {
            vec3 normal = facetNormal(point), ray = normalize(point), behind = skyAlong(ray);
            float facing = smoothstep(-0.7, 0.8, dot(normal, toLight) + 0.25 * normal.y * (1.0 - 3.0 * dusk));
            vec3 lit = mix(brighten(horizon, light * brightness(fog) * 0.8), horizon, 0.7 * dusk);
            vec3 colour = mix(mix(sky, fog, 0.7), lit, facing);
            colour = mix(colour, mix(behind, horizon, 0.25 + 0.5 * facing), night);
            float shown = smoothstep(0.0, 0.3, ray.y) * (0.88 - 0.45 * night);
            colour = mix(behind, colour, clearness * shown);
            gl_FragColor = vec4(colour, 1.0 - smoothstep(0.45, 0.8, cloud));
        }`,
};

/**
 * One ring of mountains, as a strip of [x, y, z, remote, share of the crest, share at sea].
 * @param {() => number} random
 * @param {number} remote from 0 for the nearest range to 1
 */
function rangeCorners(random, remote) {
    const steps = PEAKS_PER_RANGE * STEPS_PER_PEAK, radius = lerp(4, 9, remote);
    const crestSlope = lerp(0.14, 0.25, remote), islands = TURN * random();
    const peaks = Array.from({ length: PEAKS_PER_RANGE },
        (_, i) => ({ step: Math.round((i + 0.7 * random()) * STEPS_PER_PEAK), height: lerp(0.55, 1.1, random()) }));
    const columns = Array.from({ length: steps }, (_, step) => {
        const crest = Math.max(0.2, ...peaks.map(peak => peak.height -
            0.13 * Math.abs(wrap(step - peak.step + steps / 2, steps) - steps / 2) ** 0.85)) + 0.06 * random();
        return [0, lerp(0.3, 0.5, random()), lerp(0.62, 0.82, random()), 1].map(share => {
            const angle = TURN * (step + 0.6 * random()) / steps;
            const out = radius * (1 - (1 - share) * crest * crestSlope * 1.3 + 0.014 * random());
            const atSea = 0.42 * smoothstep(0, 0.9, Math.sin(4 * angle + islands));
            return [out * Math.sin(angle), share * crest * crestSlope * radius, -out * Math.cos(angle),
                remote, share * crest, atSea];
        });
    });
    return columns.flatMap((left, step) => {
        const right = columns[(step + 1) % steps];
        return [0, 1, 2].flatMap(i => [left[i], right[i], left[i + 1], left[i + 1], right[i], right[i + 1]]);
    });
}

/** @param {number} seed */
function backdropGeometry(seed) {
    const random = randomStream(seed);
    const corners = Array.from({ length: RANGES }, (_, i) => rangeCorners(random, i / (RANGES - 1))).flat();
    return makeGeometry({
        position: [corners.flatMap(corner => corner.slice(0, 3)), 3],
        ridge: [corners.flatMap(corner => corner.slice(3)), 3],
    });
}

function cloudsGeometry() {
    const random = randomStream(5), corners = [];
    for (let cloud = 0; cloud < CLOUDS; cloud++) {
        const bearing = TURN * (cloud + 0.7 * random()) / CLOUDS, away = lerp(11, 16, random());
        const base = away * lerp(0.2, 0.52, wrap(cloud * 0.618, 1) ** 1.4);
        const size = lerp(0.3, 0.68, random()), lumps = 4 + Math.floor(3 * random());
        for (let i = 0; i < lumps; i++) {
            const along = 2 * i / (lumps - 1) - 1;
            const radius = size * (1.1 - 0.62 * Math.abs(along)) * lerp(0.8, 1.2, random());
            const angle = bearing + along * size * lumps * 0.44 / away, out = away + size * random();
            const centre = [out * Math.sin(angle), base + 0.25 * radius, -out * Math.cos(angle)];
            corners.push(...lump(centre, [1.45 * radius, 0.85 * radius, 1.45 * radius], cloud * 9 + i, 1)
                .map(([x, y, z]) => [x, Math.max(y, base), z]));
        }
    }
    return makeGeometry({ position: [corners.flat(), 3] });
}

/** @type {(bearing: number, elevation: number) => number[]} */
function direction(bearing, elevation) {
    const level = Math.cos(elevation * DEGREE);
    return [level * Math.sin(bearing * DEGREE), Math.sin(elevation * DEGREE), -level * Math.cos(bearing * DEGREE)];
}

/**
 * A sun that follows no place is staged for the camera: it rises ahead to the right, passes behind, and sets ahead
 * to the left.
 * @param {number} phase of the day, from midnight
 */
function stagedSunAt(phase) {
    const bearing = 12 + 336 * lerp(smoothstep(0.25, 0.75, phase), 2 * phase - 0.5, 0.12);
    return [bearing, HORIZON_DEGREES - HIGH_SUN_DEGREES * Math.cos(TURN * phase)];
}

/**
 * The moon stays ahead. Light never comes from as low as the sun or the moon, or the valley would
 * lie wholly in shadow.
 * @param {number} phase of the day, from midnight
 * @param {number[]} sun the arguments of /day/sun, if it follows a place
 */
export function daylightAt(phase, [sunBearing, sunElevation] = stagedSunAt(phase)) {
    const high = clamp((sunElevation - HORIZON_DEGREES) / HIGH_SUN_DEGREES, -1, 1);
    const moonBearing = -20 - 110 * (wrap(phase + 0.5, 1) - 0.5);
    const moonElevation = 12 - 13 * high, byDay = high > -0.2;
    return {
        toSun: direction(sunBearing, sunElevation),
        toMoon: direction(moonBearing, moonElevation),
        toLight: byDay ? direction(sunBearing, 17 + 34 * Math.max(high, 0))
            : direction(moonBearing, moonElevation + 14),
        direct: byDay ? smoothstep(-0.2, 0.02, high) * lerp(1.3, 1, Math.max(high, 0))
            : 0.6 * smoothstep(-0.2, -0.45, high),
        night: smoothstep(-0.1, -0.45, high),
        dusk: smoothstep(0.6, 0.1, Math.abs(high)),
    };
}

export class Sky {
    /** @param {THREE.Uniforms} uniforms */
    constructor(uniforms) {
        const screen = makeGeometry({ position: [[-1, -1, 0, 3, -1, 0, -1, 3, 0], 3] });
        const dome = makeMesh(screen, makeMaterial(uniforms, DOME, { depthWrite: false }), LAYER.seen);
        this.seed = 0;
        this.backdrop = makeMesh(backdropGeometry(0), makeMaterial(uniforms, BACKDROP), LAYER.seen, LAYER.reflected);
        this.clouds = makeMesh(
            cloudsGeometry(), makeMaterial(uniforms, CLOUD, { transparent: true }), LAYER.seen, LAYER.reflected);
        // The clouds melt into an overcast, and are drawn before all else that is transparent.
        this.clouds.renderOrder = -1;
        this.group = new THREE.Group().add(this.clouds);
        // From near to far, so that what is hidden is not shaded.
        [this.backdrop, dome].forEach((mesh, i) => {
            mesh.renderOrder = 1 + i;
            this.group.add(mesh);
        });
    }

    /**
     * @param {number} seed the terrain's
     * @param {number} seconds
     */
    follow(seed, seconds) {
        this.clouds.rotation.y = TURN * wrap(seconds / CLOUDS_CIRCLE_S, 1);
        if (seed === this.seed)
            return;
        this.seed = seed;
        this.backdrop.geometry.dispose();
        this.backdrop.geometry = backdropGeometry(seed);
    }
}
