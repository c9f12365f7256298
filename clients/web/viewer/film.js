// What terrasong-film calls: it hands over a log piece by piece, and asks for one frame after another.
import { Playback } from "./playback.js";
import { parseLine } from "./recording.js";
import { readSettings } from "./settings.js";

/** @type {Playback} */
let playback;

/** @param {string} quality */
export function open(quality) {
    playback = new Playback({ ...readSettings(), quality });
    playback.renderer.forFilm = true;
}

/** @param {string} lines */
export function read(lines) {
    for (const line of lines.split("\n").map(parseLine))
        if (line)
            playback.recording.receive(line);
}

/** @param {number} seconds */
export function draw(seconds) {
    playback.draw(seconds);
    if (playback.renderer.webgl.getContext().isContextLost())
        throw new Error("WebGL stopped; if memory ran out, try a smaller --size");
}
