// Hands messages to those who listen for them, and holds the latest arguments at each address.

export class Messages {
    constructor() {
        /** @type {Map<string, any[]>} */
        this.values = new Map();
        /** @type {Map<string, ((args: any[]) => void)[]>} */
        this.handlers = new Map();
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

    /**
     * The latest first argument at an address; "" before any has come.
     * @param {string} address
     * @returns {string}
     */
    text(address) {
        return (this.values.get(address) || [""])[0];
    }
}
