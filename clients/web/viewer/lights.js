// The two switches for the whole picture: a blackout, and a bright world whatever the music does.
import { presentValue } from "./controls.js";

/** @typedef {import("./commands.js").Commands} Commands */
/** @typedef {import("./controls.js").Control} Control */

/**
 * The top layer, at noon. The day is stopped first, or it would run on before the next message.
 * @type {[string, string | number][]}
 */
const BRIGHT = [["/layer/manual", 7], ["/layer/source", "manual"], ["/day/source", "manual"], ["/day/hour", 12]];

/**
 * A button that is lit while the daemon's values say so.
 * @param {Control} control
 * @param {() => boolean} isOn
 * @returns {Control}
 */
function lit({ node, refresh }, isOn) {
    return {
        node,
        refresh: () => {
            refresh();
            node.setAttribute("aria-pressed", String(isOn()));
        },
    };
}

/** @type {(commands: Commands) => Control} */
export function makeBlackout(commands) {
    const { connection } = commands, address = "/palette/blackout", isOn = () => connection.number(address) > 0;
    const control = commands.makeButton("Blackout", address, () => connection.send(address, isOn() ? 0 : 1));
    control.node.className = "blackout";
    return lit(control, isOn);
}

/**
 * The way back is to the values from before, or to the config's if another page made it bright.
 * @type {(commands: Commands) => Control}
 */
export function makeBright(commands) {
    const { connection } = commands;
    /** @type {(address: string) => string | number} */
    const valueAt = address => (presentValue(connection, address) || [])[0];
    const isOn = () => BRIGHT.every(([address, value]) => valueAt(address) === value);
    /** @type {(string | number)[] | undefined} */
    let before;
    const toggle = () => {
        const former = before;
        before = undefined;
        if (!isOn()) {
            // If a scene has only moved the hour, the way back is still the former one.
            before = former && valueAt("/layer/source") === "manual" ? former
                : BRIGHT.map(([address]) => valueAt(address));
            BRIGHT.forEach(([address, value]) => connection.send(address, value));
        } else if (former) {
            BRIGHT.forEach(([address], i) => connection.send(address, former[i]));
        } else {
            BRIGHT.forEach(([address]) => commands.reset(address));
        }
    };
    const control = commands.makeButton("Bright", "/layer/source", toggle);
    control.node.className = "bright";
    return lit(control, isOn);
}
