// Sends what the user asks for: it asks first if something would be lost, and says how it went.
import { button } from "./dom.js";
import { Listing } from "./listing.js";
import { ask } from "./notices.js";

/**
 * The commands that the daemon answers, with what to say meanwhile and afterwards. NAME is the first argument.
 * @type {Record<string, [string, string]>}
 */
const ANSWERS = {
    "/state/save": ["Saving the state NAME…", "Saved the state NAME."],
    "/state/load": ["Loading the state NAME…", "Loaded the state NAME."],
    "/state/delete": ["Deleting the state NAME…", "Deleted the state NAME."],
    "/scene/save": ["Saving the look NAME…", "Saved the look as the scene NAME."],
    "/scene/delete": ["Deleting the look NAME…", "Deleted the look NAME."],
    "/reload": ["Reloading the config…", "Reloaded the config."],
    "/mod/add": ["Adding the mod NAME…", "Added the mod NAME."],
    "/mod/remove": ["Removing the mod NAME…", "Removed the mod NAME."],
    "/bind/forget": ["Forgetting NAME…", "Forgot NAME."],
};

/**
 * The commands that always ask first, with the question and the button that agrees.
 * @type {Record<string, [string, string]>}
 */
const QUESTIONS = {
    "/quit": ["Stop the daemon? This page cannot start it again.", "Stop it"],
    "/state/delete": ["Delete the state NAME?", "Delete"],
    "/scene/delete": ["Delete the look NAME?", "Delete"],
    "/mod/remove": ["Remove the mod NAME?", "Remove"],
};

/** @type {(text: string, name: unknown) => string} */
const naming = (text, name) => text.replace("NAME", () => `“${name}”`);

export class Commands {
    /**
     * @param {import("./connection.js").Connection} connection
     * @param {import("./notices.js").Notices} notices
     */
    constructor(connection, notices) {
        this.connection = connection;
        this.notices = notices;
        this.states = new Listing(connection, "/state/list", "/state/saved").follow("/state/save", "/state/delete");
        this.looks = new Listing(connection, "/scene/list", "/scene/saved").follow("/scene/save", "/scene/delete");
        /** @type {Set<string>} the addresses that have had an error */
        this.refused = new Set();
        /** @type {Set<string>} the parameters whose value in the config has been asked for */
        this.resetting = new Set();
        connection.on("/config/value", ([address, value]) => this.finishReset(address, value));
        connection.on("refused", ([address, reason]) => this.showRefusal(address, reason));
        connection.on("/done", ([address]) => notices.removeError(address));
        connection.on("/daemon/reloaded", () => notices.removeError("/reload"));
        connection.on("opened", () => this.refused.forEach(address => notices.removeError(address)));
    }

    /**
     * The error stays until the address is sent again, or takes a value from any client.
     * @param {string} address
     * @param {string} reason
     */
    showRefusal(address, reason) {
        if (!this.refused.has(address))
            this.connection.on(address, () => this.notices.removeError(address));
        this.refused.add(address);
        this.notices.show(address, "error", `${address}: ${reason}`);
    }

    /**
     * Gives a parameter the config's value.
     * @param {string} address
     */
    reset(address) {
        this.resetting.add(address);
        this.connection.send("/config/get", address);
    }

    /**
     * @param {string} address
     * @param {string} text the value, as a config writes it
     */
    finishReset(address, text) {
        const { TYPE: type } = this.connection.methods.get(address) || {};
        if (this.resetting.delete(address))
            this.connection.send(address, type === "s" || Number.isNaN(Number(text)) ? text : Number(text));
    }

    /**
     * The saved names that a command takes, or could overwrite.
     * @param {string} address
     */
    listingFor(address) {
        if (["/state/save", "/state/load", "/state/delete"].includes(address))
            return this.states;
        return ["/scene/save", "/scene/delete"].includes(address) ? this.looks : undefined;
    }

    /**
     * What has the name already, and would be overwritten.
     * @param {string} address
     * @param {string} name
     */
    async findOverwritten(address, name) {
        /** @type {(names: string[]) => boolean} */
        const isIn = names => names.some(other => other.toLowerCase() === name.toLowerCase());
        if (address === "/state/save") {
            this.notices.show(address, "waiting", naming(ANSWERS[address][0], name));
            const known = this.states.names();
            await this.states.renew();
            return isIn([...known, ...this.states.names()]) ? "state" : "";
        }
        if (address === "/mod/add")
            return this.connection.methods.has(`/mod/${name.toLowerCase()}/depth`) ? "mod" : "";
        return address === "/scene/save" && isIn(this.connection.choices("/scene/load")) ? "scene" : "";
    }

    /**
     * @param {string} address
     * @param {string} name
     */
    async isMeant(address, name) {
        if (address in QUESTIONS)
            return ask(naming(QUESTIONS[address][0], name), QUESTIONS[address][1]);
        const kind = await this.findOverwritten(address, name);
        this.notices.remove(address);
        return !kind || ask(naming(`There is a ${kind} NAME already. Replace it?`, name), "Replace");
    }

    /**
     * Resolves to whether the command was sent and, if it is of those that are answered, succeeded.
     * @param {string} address
     * @param {import("./osc.js").Argument[]} args
     */
    async perform(address, ...args) {
        const { connection, notices } = this;
        if (!await this.isMeant(address, String(args[0])))
            return false;
        if (connection.whyNot(address)) {
            this.showRefusal(address, connection.whyNot(address));
            return false;
        }
        if (!(address in ANSWERS)) {
            connection.send(address, ...args);
            return true;
        }
        const [waiting, done] = ANSWERS[address].map(text => naming(text, args[0]));
        notices.show(address, "waiting", waiting);
        const succeeded = await connection.request(address, ...args);
        if (succeeded)
            notices.show(address, "answer", done);
        else if (!connection.isAnswering())
            this.showRefusal(address, "the daemon went away before it answered");
        return succeeded;
    }

    /**
     * A button that is greyed out, and says why, while the address cannot be sent.
     * @param {string} label
     * @param {string} address
     * @param {() => unknown} action
     * @returns {import("./controls.js").Control}
     */
    makeButton(label, address, action) {
        const node = button(label, action);
        const refresh = () => {
            const reason = this.connection.whyNot(address), method = this.connection.methods.get(address);
            const title = reason || method && method.DESCRIPTION || "";
            node.toggleAttribute("disabled", Boolean(reason));
            if (node.title !== title)
                node.title = title;
        };
        refresh();
        return { node, refresh };
    }

    /**
     * @param {string} label
     * @param {string} address
     * @param {import("./osc.js").Argument[]} args
     */
    makeSender(label, address, ...args) {
        return this.makeButton(label, address, () => this.perform(address, ...args));
    }
}
