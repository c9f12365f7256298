// OSC packets of the types i, f and s.

/** @typedef {number | string} Argument */
/** @typedef {(address: string, args: any[]) => void} Sink */

const BUNDLE_HEAD_BYTES = 16;
const decoder = new TextDecoder();
const encoder = new TextEncoder();

/**
 * Hands on each message of a packet.
 * @param {Uint8Array} bytes
 * @param {Sink} sink
 */
export function decode(bytes, sink) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    let at = 0;
    const takeText = () => {
        const end = bytes.indexOf(0, at);
        const text = decoder.decode(bytes.subarray(at, end));
        at = (end + 4) & ~3;
        return text;
    };
    const address = takeText();
    if (address === "#bundle") {
        for (at = BUNDLE_HEAD_BYTES; at < bytes.length; at += 4 + view.getUint32(at))
            decode(bytes.subarray(at + 4, at + 4 + view.getUint32(at)), sink);
        return;
    }
    const args = [];
    for (const type of takeText().slice(1)) {
        if (type === "s") {
            args.push(takeText());
        } else {
            args.push(type === "i" ? view.getInt32(at) : view.getFloat32(at));
            at += 4;
        }
    }
    sink(address, args);
}

/** @param {string} text */
function textBytes(text) {
    const bytes = encoder.encode(text.replace(/\0/g, ""));
    return [...bytes, ...new Uint8Array(4 - bytes.length % 4)];
}

/** @param {number} number */
function floatBytes(number) {
    const view = new DataView(new ArrayBuffer(4));
    view.setFloat32(0, number);
    return [...new Uint8Array(view.buffer)];
}

/**
 * Every number goes as a float, which the daemon takes for any number.
 * @param {string} address
 * @param {Argument[]} args
 */
export function encode(address, args) {
    const types = args.map(arg => typeof arg === "string" ? "s" : "f").join("");
    return new Uint8Array([address, `,${types}`, ...args].flatMap(
        item => typeof item === "string" ? textBytes(item) : floatBytes(item)));
}
