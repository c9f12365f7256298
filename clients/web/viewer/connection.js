// The WebSocket to the bridge: it keeps the latest values, knows what is missing, and reconnects.
import { Messages } from "./messages.js";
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
 * @property {string[]} [UNIT_SYMBOL]
 * @property {any[]} [VALUE]
 * @property {any[]} [DEFAULT_VALUE]
 * @property {({MIN?: number, MAX?: number, VALS?: string[]} | null)[]} [RANGE]
 */
/** @typedef {"connecting" | "live" | "no-bridge" | "no-daemon" | "no-audio"} State */

const ACCESS_WRITE = 2;

// Silence is counted in ticks, not by the clock, so that a page that was held up sees no fault.
const TICK_MS = 500;
const SILENT_TICKS = 6;
const RECONNECT_TICKS = 20;

/** @type {(method: Node, tag: string) => boolean} */
export const isTagged = (method, tag) => (method.TAGS || []).includes(tag);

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
export class Connection extends Messages {
    /** @param {string} prefixes what to subscribe to, with commas between */
    constructor(prefixes) {
        super();
        this.prefixes = prefixes;
        /** @type {State} */
        this.state = "connecting";
        /** @type {Map<string, Node>} */
        this.methods = new Map();
        /** @type {Map<string, ((succeeded: boolean) => void)[]>} each address sent to, with who awaits its verdict */
        this.unanswered = new Map();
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
        this.on("/done", ([address]) => this.settle(address, true));
        this.on("/fail", args => this.noteRefusal(args));
        setInterval(() => this.tick(), TICK_MS);
    }

    /**
     * The names that an address takes as its first argument.
     * @param {string} address
     */
    choices(address) {
        const method = this.methods.get(address), [range] = method && method.RANGE || [];
        return range && range.VALS || [];
    }

    isAnswering() {
        return this.state === "live" || this.state === "no-audio";
    }

    mayOnlyWatch() {
        return ![...this.methods.values()].some(method => isTagged(method, "live") && method.ACCESS & ACCESS_WRITE);
    }

    /**
     * Why nothing can be sent to an address now, or "".
     * @param {string} address
     */
    whyNot(address) {
        const method = this.methods.get(address);
        if (method && isTagged(method, "config"))
            return "Only the config sets this. Edit it, then reload.";
        if (method && isTagged(method, "start"))
            return "This is read at the start. Edit the config, then restart the daemon.";
        if (!this.isAnswering())
            return "The controls are locked until the daemon answers.";
        if (!method)
            return `The daemon has no ${address}.`;
        return method.ACCESS & ACCESS_WRITE ? "" : "This device may watch, but not steer.";
    }

    /** @param {string} address */
    mayWrite(address) {
        return !this.whyNot(address);
    }

    /**
     * @param {string} address
     * @param {import("./osc.js").Argument[]} args
     */
    send(address, ...args) {
        if (this.socket.readyState !== WebSocket.OPEN)
            return;
        this.unanswered.set(address, this.unanswered.get(address) || []);
        this.socket.send(encode(address, args));
    }

    /**
     * Sends a command that /done answers, and waits for as long as the daemon is there.
     * @param {string} address
     * @param {import("./osc.js").Argument[]} args
     * @returns {Promise<boolean>} whether it was done
     */
    request(address, ...args) {
        if (!this.isAnswering())
            return Promise.resolve(false);
        this.send(address, ...args);
        return new Promise(resolve => this.unanswered.set(address, [...this.unanswered.get(address) || [], resolve]));
    }

    /**
     * @param {string} address
     * @param {boolean} succeeded
     */
    settle(address, succeeded) {
        (this.unanswered.get(address) || []).forEach(resolve => resolve(succeeded));
        this.unanswered.delete(address);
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
        if (this.unanswered.has(args[0]))
            this.emit("refused", args);
        this.settle(args[0], false);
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
            // While the daemon is away the tree lacks its scenes and pools. The former one keeps all in its place.
            const isBare = !methods.some(method => method.VALUE);
            if (text === this.treeText || turn !== this.treeFetches || isBare && this.treeText)
                return;
            this.treeText = text;
            this.methods = new Map(methods.map(method => [method.FULL_PATH, { ...method, VALUE: undefined }]));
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
        if (!this.isAnswering())
            [...this.unanswered.keys()].forEach(address => this.settle(address, false));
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
