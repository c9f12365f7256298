// The page that plays a log in a loop, with no daemon.
import { byId, setText } from "./dom.js";
import { onDrop } from "./drop.js";
import { pageClock } from "./feed.js";
import { LogFile, lengthOf } from "./logfile.js";
import { Playback } from "./playback.js";
import { readSettings } from "./settings.js";

/** By this time a log has given the whole opening state. */
const OPENING_S = 0.1;

/** A hidden tab draws nothing, and goes on from where it was. */
const STEP_MAX_S = 1;

const NO_LAND = "This log has no land. Make it with --filter /,/mesh.";

const chooser = /** @type {HTMLInputElement} */ (byId("deck-file"));
const slider = /** @type {HTMLInputElement} */ (byId("deck-time"));
const pauseButton = /** @type {HTMLButtonElement} */ (byId("deck-pause"));

/** @param {string} text */
const note = text => setText(byId("deck-note"), text);

/** @param {number} seconds */
const clockText = seconds => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

class Player {
    constructor() {
        this.settings = readSettings();
        this.playback = new Playback(this.settings);
        /** @type {LogFile | undefined} */
        this.log = undefined;
        this.lengthSeconds = 0;
        this.seconds = 0;
        this.paused = false;
        this.frameSeconds = 0;
        onDrop(file => this.open(file));
        chooser.addEventListener("change", () => chooser.files && chooser.files[0] && this.open(chooser.files[0]));
        slider.addEventListener("input", () => this.seconds = slider.valueAsNumber);
        pauseButton.addEventListener("click", () => this.paused = !this.paused);
    }

    /** @param {File} file */
    async open(file) {
        this.lengthSeconds = await lengthOf(file).catch(() => 0);
        this.log = new LogFile(file);
        this.seconds = 0;
        this.paused = false;
        slider.max = String(this.lengthSeconds);
    }

    /** @param {number} elapsedSeconds */
    async advance(elapsedSeconds) {
        const { playback } = this;
        if (!this.log)
            return;
        if (!this.paused && !slider.matches(":active"))
            this.seconds = this.seconds < this.lengthSeconds ? this.seconds + elapsedSeconds : 0;
        const seconds = Math.max(this.seconds, OPENING_S);
        if (seconds < playback.drawnSeconds)
            this.log = new LogFile(this.log.file);
        if (this.log.readBytes === 0)
            playback.rewind();
        await this.log.readUntil(seconds, line => playback.recording.receive(line));
        playback.draw(seconds);
        note(playback.renderer.chunks.whole.size > 0 ? "" : NO_LAND);
    }

    showDeck() {
        slider.disabled = pauseButton.disabled = !this.log;
        slider.valueAsNumber = this.seconds;
        setText(pauseButton, this.paused ? "Play" : "Pause");
        setText(byId("deck-clock"), this.log ? `${clockText(this.seconds)} of ${clockText(this.lengthSeconds)}` : "");
        byId("deck").classList.toggle("playing", !this.paused && !byId("deck-note").textContent);
    }

    async frame() {
        const elapsedSeconds = pageClock() - this.frameSeconds;
        if (elapsedSeconds >= 1 / this.settings.fps) {
            this.frameSeconds += elapsedSeconds;
            await this.advance(Math.min(elapsedSeconds, STEP_MAX_S)).catch(error => {
                this.log = undefined;
                note(error.message);
            });
            this.showDeck();
        }
        requestAnimationFrame(() => this.frame());
    }
}

function start() {
    try {
        const player = new Player();
        if (history.state instanceof File)
            player.open(history.state);
        player.frame();
    } catch (error) {
        note("THREE" in window ? "This browser has no WebGL, so the world cannot be drawn."
            : "three.js is missing, so the world cannot be drawn. Install libjs-three, and restart terrasong-web.");
    }
}

start();
