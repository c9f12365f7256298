// Where the camera is. It trails the daemon's by a moment, which evens out the arrival of frames,
// and dragging turns it for this page alone.
import { DEGREE, clamp, lerp, wrap } from "./numbers.js";

const TRAIL_S = 0.12;
const TILT_S = 1;
const JUMP_CHUNKS = 2;
const RESTING_PITCH = 5 * DEGREE;
const PITCH_MAX = 80 * DEGREE;

export class Pose {
    /** @param {HTMLElement} surface what is dragged */
    constructor(surface) {
        /** In chunks from the origin. */
        this.x = Infinity;
        this.z = Infinity;
        this.altitude = 0;
        this.heading = 0;
        this.yaw = 0;
        this.pitch = RESTING_PITCH;
        /** How much further up it looks, at a slope. */
        this.tilt = 0;
        let last = [0, 0];
        surface.addEventListener("pointerdown", event => {
            last = [event.clientX, event.clientY];
            surface.setPointerCapture(event.pointerId);
        });
        surface.addEventListener("pointermove", event => {
            if (!event.isPrimary || !surface.hasPointerCapture(event.pointerId))
                return;
            this.yaw -= (event.clientX - last[0]) / surface.clientHeight;
            this.pitch = clamp(this.pitch + (event.clientY - last[1]) / surface.clientHeight, -PITCH_MAX, PITCH_MAX);
            last = [event.clientX, event.clientY];
        });
        surface.addEventListener("dblclick", () => {
            this.yaw = 0;
            this.pitch = RESTING_PITCH;
        });
    }

    /**
     * @param {number[]} position the arguments of /terrain/position
     * @param {number} elapsedSeconds
     */
    follow([column, row, x, z, altitude, degrees], elapsedSeconds) {
        const jumps = Math.hypot(column + x - this.x, row + z - this.z) > JUMP_CHUNKS;
        const share = jumps ? 1 : 1 - Math.exp(-elapsedSeconds / TRAIL_S);
        this.x = jumps ? column + x : lerp(this.x, column + x, share);
        this.z = jumps ? row + z : lerp(this.z, row + z, share);
        // The land rises at once, so the camera must too.
        this.altitude = Math.max(lerp(this.altitude, altitude, share), altitude);
        this.heading += share * (wrap(degrees * DEGREE - this.heading + Math.PI, 2 * Math.PI) - Math.PI);
    }

    /**
     * On the island, keeps the eye out of the ground, and lifts it from a slope ahead.
     * @param {import("./footing.js").Footing} footing
     * @param {number} chunkMetres
     * @param {number} elapsedSeconds
     */
    standOn(footing, chunkMetres, elapsedSeconds) {
        const place = [this.x * chunkMetres, this.z * chunkMetres];
        this.altitude = Math.max(this.altitude, footing.lowestEyeMetres(place));
        const tilt = footing.tiltAt(place, this.altitude, this.heading + this.yaw);
        this.tilt = lerp(this.tilt, tilt, 1 - Math.exp(-elapsedSeconds / TILT_S));
    }
}
