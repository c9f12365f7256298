// The WebSocket to the bridge: it keeps the latest values, knows what is missing, and reconnects.
import { decode, encode } from "./osc.js";

/**
 * A node of the OSCQuery tree.
 * @typedef {object} Node
 * @property {string} FULL_PATH
 * @property {number} ACCESS
 * @property {Record<string, Node>} [CONTENTS]
 * @property {string} [TYPE]
 * @property {string} [DESCRIPTION]
 * @property {string[]} [TAGS]
 * @property {string[]} [EXTENDED_TYPE]
 * @property {string[]} [UNIT]
 * @property {any[]} [DEFAULT_VALUE]
 * @property {{MIN?: number, MAX?: number, VALS?: string[]}[]} [RANGE]
 */
/** @typedef {"connecting" | "live" | "no-bridge" | "no-daemon" | "no-audio"} State */

export const ACCESS_WRITE = 2;

// Silence is counted in ticks, not by the clock, so that a page that was held up sees no fault.
const TICK_MS = 500;
const SILENT_TICKS = 6;
const RECONNECT_TICKS = 20;
const OWN_REFUSAL_MS = 5000;

/**
 * @param {Node} node
 * @returns {Node[]}
 */
function methodsOf(node) {
    return [...(node.TYPE ? [node] : []), ...Object.values(node.CONTENTS || {}).flatMap(methodsOf)];
}

/**
 * Besides addresses, `on` takes: "state"; "tree" when `methods` has changed; "opened" when the
 * daemon has sent its state anew, with the page's seconds at which it began to, before which all is
 * out of date; and "refused", with the address and the reason.
 */
export class Connection {
    /** @param {string} prefixes what to subscribe to, with commas between */
    constructor(prefixes) {
        this.prefixes = prefixes;
        /** @type {State} */
        this.state = "connecting";
        /** @type {Map<string, any[]>} */
        this.values = new Map();
        /** @type {Map<string, Node>} */
        this.methods = new Map();
        /** @type {Map<string, ((args: any[]) => void)[]>} */
        this.handlers = new Map();
        /** @type {Map<string, number>} */
        this.sentAtMs = new Map();
        this.treeText = "";
        this.offsetMs = 0;
        /** Answers can overtake each other, so only that to the latest counts. */
        this.treeFetches = 0;
        this.treePending = false;
        this.silentTicks = 0;
        this.streamlessTicks = 0;
        this.socket = this.connect();
        // The state opens with the parameters, this one among them, and goes on to scenes and spheres.
        let openingSeconds = 0;
        this.on("/seed/world", () => openingSeconds = performance.now() / 1000);
        this.on("/done", ([address]) => address === "/subscribe" && this.emit("opened", [openingSeconds]));
        this.on("opened", () => this.offsetMs && this.sendOffset());
        this.on("/day/phase", () => this.streamlessTicks = 0);
        this.on("/fail", args => this.noteRefusal(args));
        setInterval(() => this.tick(), TICK_MS);
    }

    /**
     * @param {string} name
     * @param {(args: any[]) => void} handler
     */
    on(name, handler) {
        this.handlers.set(name, [...this.handlers.get(name) || [], handler]);
    }

    /**
     * @param {string} name
     * @param {any[]} args
     */
    emit(name, args = []) {
        for (const handler of this.handlers.get(name) || [])
            handler(args);
    }

    /**
     * The latest first argument at an address; 0 before any has come.
     * @param {string} address
     * @returns {number}
     */
    number(address) {
        return (this.values.get(address) || [0])[0];
    }

    /** @param {string} address */
    mayWrite(address) {
        const method = this.methods.get(address);
        return Boolean(method && method.ACCESS & ACCESS_WRITE);
    }

    /**
     * @param {string} address
     * @param {import("./osc.js").Argument[]} args
     */
    send(address, ...args) {
        this.sentAtMs.set(address, performance.now());
        if (this.socket.readyState === WebSocket.OPEN)
            this.socket.send(encode(address, args));
    }

    /** @param {number} offsetMs it is sent again with each new subscription */
    setOffset(offsetMs) {
        if (offsetMs === this.offsetMs)
            return;
        this.offsetMs = offsetMs;
        this.sendOffset();
    }

    sendOffset() {
        this.send("/subscription/offset_ms", this.offsetMs);
    }

    /**
     * The daemon also tells of what it refuses other programs on the bridge's machine.
     * @param {any[]} args
     */
    noteRefusal(args) {
        const sentAtMs = this.sentAtMs.get(args[0]);
        if (sentAtMs !== undefined && performance.now() - sentAtMs < OWN_REFUSAL_MS)
            this.emit("refused", args);
    }

    connect() {
        const socket = new WebSocket(new URL(".", location.href).href.replace(/^http/, "ws"));
        socket.binaryType = "arraybuffer";
        socket.onopen = () => {
            socket.send(JSON.stringify({ COMMAND: "SUBSCRIBE", DATA: this.prefixes }));
            this.silentTicks = 0;
            this.fetchTree();
        };
        socket.onmessage = ({ data }) => {
            if (typeof data !== "string")
                decode(new Uint8Array(data), (address, args) => this.receive(address, args));
            else if (JSON.parse(data).COMMAND === "PATH_CHANGED")
                this.fetchTree();
        };
        socket.onclose = () => socket === this.socket && this.setState("no-bridge");
        return socket;
    }

    /** @type {import("./osc.js").Sink} */
    receive(address, args) {
        this.silentTicks = 0;
        this.values.set(address, args);
        this.emit(address, args);
        if (this.state !== "no-audio" || this.streamlessTicks === 0)
            this.setState("live");
    }

    async fetchTree() {
        const turn = ++this.treeFetches;
        this.treePending = false;
        try {
            const response = await fetch(".", { headers: { Accept: "application/json" } });
            const methods = methodsOf(await response.json());
            const text = JSON.stringify(methods, (key, value) => key === "VALUE" ? undefined : value);
            if (text === this.treeText || turn !== this.treeFetches)
                return;
            this.treeText = text;
            this.methods = new Map(methods.map(method => [method.FULL_PATH, method]));
        } catch (error) {
            this.treePending = true;
            return;
        }
        this.emit("tree");
    }

    /** @param {State} state */
    setState(state) {
        if (state === this.state)
            return;
        this.state = state;
        this.streamlessTicks = state === "live" ? 0 : this.streamlessTicks;
        this.emit("state");
    }

    tick() {
        const open = this.socket.readyState === WebSocket.OPEN;
        this.silentTicks++;
        this.streamlessTicks++;
        if (this.socket.readyState === WebSocket.CLOSED || this.silentTicks > RECONNECT_TICKS) {
            // A network that has gone closes nothing; only a new socket finds that out.
            if (!open)
                this.setState("no-bridge");
            this.socket.close();
            this.socket = this.connect();
            this.silentTicks = 0;
        } else if (open && this.silentTicks > SILENT_TICKS) {
            this.setState("no-daemon");
        } else if (this.state === "live" && this.streamlessTicks > SILENT_TICKS + 1) {
            this.setState("no-audio");
        } else if (open && this.treePending) {
            this.fetchTree();
        }
    }
}
