// Says why the world looks as it does, when it is not simply following the music.

/** A pause in the music is not worth a word until the land has sunk. */
const FLAT_BELOW = 0.1;

/** @param {import("./connection.js").Connection} connection */
const isByHand = connection => connection.text("/layer/source") === "manual";

/**
 * Why the world is dark, or "".
 * @param {import("./connection.js").Connection} connection
 */
export function whyDark(connection) {
    if (connection.state !== "live" || !connection.values.has("/layer/rise"))
        return "";
    if (connection.number("/palette/blackout"))
        return "Blackout is on, so the picture is black.";
    if (connection.number("/palette/fade") === 1)
        return "/palette/fade is 1, so the picture is black.";
    if (!connection.number("/audio/active") && !isByHand(connection) && connection.number("/layer/rise") < FLAT_BELOW)
        return "No music comes in, so the world is dark and flat.";
    return "";
}

/** @param {import("./connection.js").Connection} connection */
export function describeMood(connection) {
    if (!connection.isAnswering())
        return connection.whyNot("/layer/source");
    if (connection.state === "no-audio")
        return "The world stands still until JACK runs.";
    if (whyDark(connection))
        return whyDark(connection);
    if (isByHand(connection))
        return "Height and light are set by hand, not by the music.";
    return connection.number("/audio/active") ? "The world follows the music." : "No music comes in.";
}
