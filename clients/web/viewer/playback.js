// Shows a recording at any time that it is told to, with no regard for the page's own clock.
import { Birds } from "./birds.js";
import { byId } from "./dom.js";
import { Recording } from "./recording.js";
import { Renderer } from "./renderer.js";

export class Playback {
    /**
     * Throws if the browser has no WebGL.
     * @param {import("./settings.js").Settings} settings
     */
    constructor(settings) {
        const recording = new Recording(), clock = () => recording.seconds;
        this.recording = recording;
        this.renderer = new Renderer(/** @type {HTMLCanvasElement} */ (byId("world")), recording, settings, clock);
        this.birds = new Birds(recording, byId("singers"), clock);
        /** @type {WeakMap<Animation, number>} */
        this.animationStarts = new WeakMap();
        this.drawnSeconds = -Infinity;
        // What the camera has passed goes at once, so that a long skip does not gather it all.
        recording.on("/terrain/position", () => this.renderer.chunks.dropFar());
        recording.on("/bird/song", () => this.birds.dismiss(clock()));
    }

    /** Forgets the world, before a log is read from its start. */
    rewind() {
        this.recording.values.clear();
        this.recording.seconds = 0;
        this.recording.emit("opened", [Infinity]);
        this.renderer.chunks.whole.clear();
        this.birds.dismiss(Infinity);
        this.drawnSeconds = -Infinity;
    }

    /** @param {number} seconds by the log's clock */
    draw(seconds) {
        this.renderer.draw(seconds, seconds - this.drawnSeconds);
        this.birds.show(this.renderer, seconds);
        this.drawnSeconds = seconds;
        for (const animation of this.birds.layer.getAnimations({ subtree: true })) {
            const start = this.animationStarts.get(animation) || seconds;
            this.animationStarts.set(animation, start);
            animation.pause();
            animation.currentTime = 1000 * (seconds - start);
        }
    }
}
