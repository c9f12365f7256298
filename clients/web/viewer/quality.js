// How much is drawn: what the settings name, or else what this machine keeps up with.

/** From best to cheapest. `pixels` is the most that are drawn. */
const LEVELS = [
    { name: "high", pixels: 3840 * 2160, shadows: true, reflections: true, tufts: true },
    { name: "medium", pixels: 1600 * 900, shadows: true, reflections: false, tufts: true },
    { name: "low", pixels: 960 * 540, shadows: false, reflections: false, tufts: false },
];

/** Automatic quality steps down when frames have been slower than this for so long. */
const SLOW_FRAME_S = 1 / 24;
const SLOW_FOR_S = 4;

/** One long gap, as after a hidden tab or while shaders compile, counts for no more than this. */
const GAP_MAX_S = 1;

export class Quality {
    constructor() {
        this.automaticStep = 0;
        this.slowSeconds = 0;
    }

    /**
     * Once a frame.
     * @param {import("./settings.js").Settings} settings
     * @param {number} elapsedSeconds since the last frame
     */
    choose({ quality, fps }, elapsedSeconds) {
        const named = LEVELS.find(({ name }) => name === quality);
        if (named)
            return named;
        const slow = elapsedSeconds > Math.max(SLOW_FRAME_S, 1.5 / fps);
        this.slowSeconds = Math.max(this.slowSeconds + Math.min(elapsedSeconds, GAP_MAX_S) * (slow ? 1 : -1), 0);
        if (this.slowSeconds > SLOW_FOR_S) {
            this.automaticStep = Math.min(this.automaticStep + 1, LEVELS.length - 1);
            this.slowSeconds = 0;
        }
        return LEVELS[this.automaticStep];
    }
}
