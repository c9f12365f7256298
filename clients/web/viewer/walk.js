// Walking on the island, with keys or a finger. It moves the daemon's listener, where this page looks.
import { html } from "./dom.js";
import { pageClock } from "./feed.js";
import { DEGREE } from "./numbers.js";

const WALK_M_PER_S = 5;
const RUN_M_PER_S = 15;
const TURN_PER_S = 80 * DEGREE;
const STEP_MS = 40;

/** A page that was held up does not make up for more than this, and no step is long enough to pass a plant. */
const PAUSE_MAX_S = 0.5;
const STEP_MAX_M = 0.5;

/** A finger that stays within this distance for this long walks; one that moves sooner only looks round. */
const HOLD_PIXELS = 12;
const HOLD_S = 0.4;

/** The daemon's position lags behind the steps sent. Past this distance, something else has moved it. */
const ASTRAY_M = 20;

/** @type {Record<string, {right?: number, ahead?: number, turn?: number}>} */
const KEYS = {
    w: { ahead: 1 }, s: { ahead: -1 }, a: { right: -1 }, d: { right: 1 },
    arrowup: { ahead: 1 }, arrowdown: { ahead: -1 }, arrowleft: { turn: -1 }, arrowright: { turn: 1 },
};

const HINT = "Walk with W, A, S and D or the arrow keys, or hold a finger on the picture.";

/**
 * A field, a menu or a slider keeps its keys, and the panel scrolls with the arrows.
 * @param {KeyboardEvent} event
 */
function isForWalking({ target, key, ctrlKey, metaKey, altKey, defaultPrevented }) {
    const keepers = `input, select, textarea, [role=slider], dialog${key.startsWith("Arrow") ? ", aside" : ""}`;
    return !ctrlKey && !metaKey && !altKey && !defaultPrevented &&
        !(target instanceof Element && target.closest(keepers));
}

export class Walk {
    /**
     * @param {HTMLElement} surface what is touched
     * @param {import("./feed.js").Feed} feed
     * @param {import("./pose.js").Pose} pose
     * @param {import("./footing.js").Footing} footing
     */
    constructor(surface, feed, pose, footing) {
        this.feed = feed;
        this.pose = pose;
        this.footing = footing;
        /** @type {Map<string, string>} the names of the keys that are down, by their places on the keyboard */
        this.held = new Map();
        this.running = false;
        /** @type {{x: number, y: number, walksAt: number} | undefined} */
        this.finger = undefined;
        /** @type {number[] | undefined} where the steps of this walk have led */
        this.place = undefined;
        this.steppedSeconds = 0;
        this.hint = html("p", { id: "walk-hint", hidden: true }, HINT);
        surface.after(this.hint);
        this.listenToKeys();
        this.listenToTouch(surface);
        setInterval(() => this.tick(), STEP_MS);
    }

    isPossible() {
        const { feed } = this;
        return feed.state === "live" && this.footing.chunks.seaLevel > 0 && feed.mayWrite("/camera/walk") &&
            feed.values.has("/terrain/position");
    }

    listenToKeys() {
        addEventListener("keydown", event => {
            const name = String(event.key).toLowerCase();
            this.running = event.shiftKey;
            if (name in KEYS && this.isPossible() && isForWalking(event)) {
                this.held.set(event.code, name);
                event.preventDefault();
            }
        });
        addEventListener("keyup", event => {
            this.running = event.shiftKey;
            this.held.delete(event.code);
        }, true);
        addEventListener("blur", () => this.held.clear());
    }

    /** @param {HTMLElement} surface */
    listenToTouch(surface) {
        surface.addEventListener("pointerdown", ({ pointerType, isPrimary, clientX: x, clientY: y }) => {
            const walks = pointerType !== "mouse" && isPrimary;
            this.finger = walks ? { x, y, walksAt: pageClock() + HOLD_S } : undefined;
        });
        surface.addEventListener("pointermove", ({ clientX, clientY, timeStamp }) => {
            const { finger } = this;
            if (finger && timeStamp / 1000 < finger.walksAt &&
                Math.hypot(clientX - finger.x, clientY - finger.y) > HOLD_PIXELS)
                this.finger = undefined;
        });
        for (const type of ["pointerup", "pointercancel"])
            surface.addEventListener(type, () => this.finger = undefined);
        surface.addEventListener("contextmenu", event => this.finger && event.preventDefault());
    }

    /** @param {"right" | "ahead" | "turn"} axis */
    wish(axis) {
        return Math.sign([...this.held.values()].reduce((sum, name) => sum + (KEYS[name][axis] || 0), 0));
    }

    tick() {
        const seconds = pageClock(), elapsedSeconds = Math.min(seconds - this.steppedSeconds, PAUSE_MAX_S);
        this.steppedSeconds = seconds;
        this.hint.hidden = !this.isPossible();
        const right = this.wish("right"), ahead = this.finger && seconds > this.finger.walksAt ? 1 : this.wish("ahead");
        this.pose.yaw += this.wish("turn") * TURN_PER_S * elapsedSeconds;
        if (this.isPossible() && (right || ahead))
            this.move(Math.atan2(right, ahead), (this.running ? RUN_M_PER_S : WALK_M_PER_S) * elapsedSeconds);
        else
            this.place = undefined;
    }

    /**
     * @param {number} direction from where the page looks
     * @param {number} metres
     */
    move(direction, metres) {
        const { feed } = this, size = feed.number("/terrain/size");
        const [column, row, x, z, , degrees] = feed.values.get("/terrain/position") || [];
        const told = [(column + x) * size, (row + z) * size], heading = degrees * DEGREE;
        const from = this.place && Math.hypot(this.place[0] - told[0], this.place[1] - told[1]) < ASTRAY_M
            ? this.place : told;
        let to = from;
        for (let left = metres; left > 0; left -= STEP_MAX_M)
            to = this.footing.step(to, heading + this.pose.yaw + direction, Math.min(left, STEP_MAX_M));
        this.place = to;
        const alongX = to[0] - from[0], alongZ = to[1] - from[1], sin = Math.sin(heading), cos = Math.cos(heading);
        feed.send("/camera/walk", alongX * cos - alongZ * sin, alongX * sin + alongZ * cos);
    }
}
