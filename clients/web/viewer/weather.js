// The weather: how cloud and lightning change the light, and the rain.
import { blend, clamp, randomStream, smoothstep, wrap } from "./numbers.js";
import { LAYER, makeGeometry, makeMaterial, makeMesh } from "./shading.js";

/** Guidelines on photosensitivity allow three flashes a second. This is one, white, with no flicker. */
const FLASH_GAP_S = 1;
const FLASH_S = 0.45;

/** How far towards white a flash of full strength takes each colour. */
const FLASH_SHARES = { sky: 0.3, horizon: 0.3, fog: 0.25, light: 0.35 };

const DROPS = 5000;

/** Divides the distance at which the uniform `travel` wraps. */
const SHOWER_SIDE_M = 40;

/** The layer of cloud repeats after this many of its cells, and drifts so many a second in a gale. */
export const OVERCAST_CELLS = 64;
const GALE_CELLS_PER_S = 0.25;

const RAIN = {
    varyings: "varying float shown;",
    vertex: `
        attribute vec4 home; // with the least rain in which it falls
        void main() {
            float side = ${SHOWER_SIDE_M}.0;
            // It falls through the shower 200 times while the time wraps once.
            float y = mod(home.y - seconds * side / 3.14159265 - altitude, side) - 0.5 * side;
            vec3 fall = vec3(0.6 * wind, -1.0, 0.0);
            vec2 across = mod(home.xz - travel - y * fall.xz, side) - 0.5 * side;
            vec3 point = vec3(across.x, y, across.y) + 0.7 * position.y * fall;
            float far = length(point);
            vec3 aside = normalize(cross(point, fall)) * max(0.008, 1.2 * far / (screen.y * projectionMatrix[1][1]));
            shown = smoothstep(1.0, 3.0, far) * fade(0.5 * side, 0.15 * side, far) * (0.3 + 0.7 * position.y);
            gl_Position = project(point + position.x * aside * step(home.w, rain));
        }`,
    fragment: `
        void main() {
            gl_FragColor = vec4(brighten(fog, 0.45 * light), 0.55 * shown);
        }`,
};

export class Weather {
    /**
     * @param {THREE.Uniforms} uniforms
     * @param {import("./feed.js").Feed} feed
     * @param {import("./feed.js").Clock} clock
     */
    constructor(uniforms, feed, clock) {
        this.uniforms = uniforms;
        this.feed = feed;
        this.strike = { seconds: -Infinity, strength: 0 };
        this.reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
        const random = randomStream(2);
        const homes = Array.from({ length: DROPS },
            (_, i) => [SHOWER_SIDE_M * random(), SHOWER_SIDE_M * random(), SHOWER_SIDE_M * random(), (i + 1) / DROPS]);
        const geometry = makeGeometry({ position: [[-1, 1, 0, 1, 1, 0, 0, -1, 0], 3] }, { home: [homes.flat(), 4] });
        this.drops = makeMesh(
            geometry, makeMaterial(uniforms, RAIN, { transparent: true, depthWrite: false }), LAYER.seen);
        feed.on("/weather/lightning", ([strength]) => {
            if (Math.abs(clock() - this.strike.seconds) >= FLASH_GAP_S)
                this.strike = { seconds: clock(), strength: clamp(strength, 0, 1) };
        });
    }

    /** @param {number} seconds by the feed's clock */
    flashAt(seconds) {
        const age = seconds - this.strike.seconds;
        if (age < 0 || this.reducedMotion.matches)
            return 0;
        return this.strike.strength * smoothstep(FLASH_S, 0, age);
    }

    /**
     * Once a frame, after the palette and the daylight have been set.
     * @param {number} seconds by the feed's clock
     * @param {number} elapsedSeconds
     */
    follow(seconds, elapsedSeconds) {
        const { uniforms, feed } = this, flash = this.flashAt(seconds);
        for (const word of ["cloud", "rain", "wind"])
            uniforms[word].value = feed.number(`/weather/${word}`);
        const [cloud, rain, wind] = [uniforms.cloud.value, uniforms.rain.value, uniforms.wind.value];
        const drift = GALE_CELLS_PER_S * (0.1 + 0.9 * wind) * Math.min(elapsedSeconds, 1);
        uniforms.cloudDrift.value = wrap(uniforms.cloudDrift.value + drift, OVERCAST_CELLS);
        uniforms.direct.value *= 1 - 0.7 * smoothstep(0.4, 1, cloud);
        uniforms.clearness.value *= 1 - 0.45 * rain;
        this.drops.visible = rain > 0;
        // Lightning fades and dims with the rest of the picture.
        const unfaded = (1 - feed.number("/palette/fade")) * Math.min(feed.number("/palette/brightness"), 1);
        for (const [word, share] of Object.entries(FLASH_SHARES))
            uniforms[word].value =
                blend(feed.values.get(`/palette/${word}`) || [0, 0, 0], [1, 1, 1], share * flash * unfaded);
    }
}
