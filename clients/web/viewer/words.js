// The words that people search with, for the words that the daemon uses.

/** Each line holds words for much the same thing. A word may stand in several lines. */
export const SYNONYMS = [
    "spawn sphere ball orb bubble particle", "radius size big small large diameter", "size scale big large",
    "count number many amount quantity", "gain volume level loud quiet loudness fader db", "mix master main output",
    "mix sound audio", "mute silence silent", "palette colour tint hue", "saturation vivid grey greyscale",
    "blackout black dark kill panic dbo", "brightness bright dim dimmer dark lightness exposure",
    "fade dim dimmer blackout", "terrain land landscape ground mountain hill", "peak height high tall elevation",
    "altitude height high", "plant tree vegetation forest flora foliage grass", "island sea ocean water coast",
    "surf wave sea ocean", "fog mist haze", "speed fast slow velocity pace", "flight fly flying",
    "bpm tempo", "clock beat tempo sync metronome", "meter signature", "hour time night noon sunset sunrise dusk dawn",
    "day sun night", "camera view viewpoint", "fov zoom lens", "heading direction yaw pan rotate rotation turn",
    "roll bank rotate", "pitch tilt", "pitch transpose tune tuning", "scene preset look cue",
    "state snapshot session", "save store keep", "load recall restore open", "delete remove forget erase clear",
    "renew new random randomise shuffle regenerate", "reload refresh", "quit exit stop shutdown",
    "mod modulation lfo oscillator wiring", "depth amount", "bind binding mapping map midi controller learn",
    "pool clip sample loop ambience soundscape", "bird birdsong chirp", "activity often busy", "species kind type",
    "reverb echo room hall", "lowpass filter cutoff", "duck ducking sidechain", "gate threshold sensitivity",
    "input microphone mic", "offset latency delay lag", "glide transition crossfade morph tween blend",
    "lifetime life duration", "length duration long", "rate fps frequency", "target destination",
    "layout speaker surround headphone", "freeze hold pause lock", "pulse bounce pump throb", "kick drum",
    "hat hihat cymbal", "snare clap", "points detail resolution polygon", "lightning thunder storm",
    "cloud overcast", "max maximum largest highest most", "min minimum smallest lowest least", "enabled enable disable",
].map(line => line.split(" "));

/** These carry no meaning in a search. */
export const FILLERS = "a an the of for to in on at is are and or how do i my make set change adjust more less it"
    .split(" ");

/** @type {[RegExp, string][]} */
const SPELLINGS = [
    [/^(col|harb|neighb|behavi|flav)or/, "$1our"], [/^gray/, "grey"], [/^center/, "centre"], [/^metre/, "meter"],
    [/([iy])z(e|ing|ation)/, "$1s$2"],
];

/** @type {[RegExp, string][]} */
const ENDINGS = [
    [/(..)ies$/, "$1y"], [/(..[^su])s$/, "$1"], [/(.{3})(ing|ed)$/, "$1"], [/(.{3})e[rn]$/, "$1"], [/(.{3})e$/, "$1"],
    [/(..)([^s])\2$/, "$1$2"],
];

/**
 * One form for a word's spellings, its plural and its other endings.
 * @param {string} word in lower case
 */
export const stemOf = word => [...SPELLINGS, ...ENDINGS].reduce((stem, [from, to]) => stem.replace(from, to), word);

/** @type {(text: string) => string[]} */
export const wordsOf = text => text.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean);
