// Tap tempo, by the button or the key. Only the fixed clock takes taps, so tapping changes over to it, and says so.
import { button } from "./dom.js";

/** The subjects of the notices. That of the change is shown even on a projector. */
const HINT = "/clock/tap", CHANGE = "/clock/source";

/** Two strokes of the key count as tapping if they are this far apart. */
const GAP_MIN_MS = 150, GAP_MAX_MS = 2000;

export class Tap {
    /** @param {import("./commands.js").Commands} commands */
    constructor(commands) {
        this.commands = commands;
        this.connection = commands.connection;
        this.struckAtMs = -Infinity;
    }

    /** @param {number} bpm the tempo to go on at, if the clock has to change over; 0 if there is none */
    tap(bpm = this.connection.number("/beat/bpm")) {
        const { connection, commands: { notices } } = this, source = connection.text("/clock/source");
        if (source !== "fixed") {
            if (bpm > 0)
                connection.send("/clock/bpm", bpm);
            connection.send("/clock/source", "fixed");
            notices.show(CHANGE, "answer", "The beats now follow your taps. ", button(`Back to ${source}`, () => {
                connection.send("/clock/source", source);
                notices.remove(CHANGE);
            }));
        }
        connection.send("/clock/tap");
    }

    /** One stroke of the key may be a slip, so the first changes nothing. */
    strike() {
        const { notices } = this.commands, reason = this.connection.whyNot("/clock/tap");
        const gapMs = performance.now() - this.struckAtMs;
        this.struckAtMs = performance.now();
        notices.remove(HINT);
        if (reason)
            notices.show(HINT, "answer", reason);
        else if (gapMs > GAP_MIN_MS && gapMs < GAP_MAX_MS)
            this.tap(60000 / gapMs);
        else
            notices.show(HINT, "answer", "Keep tapping T to set the tempo by hand.");
    }

    /** A mouse taps as its button goes down. A finger taps as it lifts, since until then it may be a scroll. */
    makeButton() {
        let isCounted = false;
        const control = this.commands.makeButton("Tap", "/clock/tap", () => {
            if (!isCounted)
                this.tap();
            isCounted = false;
        });
        control.node.className = "tap";
        control.node.addEventListener("keydown", () => isCounted = false);
        control.node.addEventListener("pointerdown", event => {
            isCounted = event.pointerType === "mouse" && event.button === 0 && !control.node.matches(":disabled");
            if (isCounted)
                this.tap();
        });
        return control;
    }
}
