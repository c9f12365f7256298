// A list that the daemon sends on request, such as its saved states.

export class Listing {
    /**
     * @param {import("./connection.js").Connection} connection
     * @param {string} request
     * @param {string} reply the address of one entry
     */
    constructor(connection, request, reply) {
        this.connection = connection;
        this.request = request;
        /** @type {any[][]} a new array whenever it changes */
        this.entries = [];
        /** @type {Map<string, any[]>} */
        this.arriving = new Map();
        connection.on(reply, args => this.arriving.set(JSON.stringify(args), args));
        // Another page's /done also comes here, so each one shows what has arrived, and none ends the list.
        connection.on("/done", ([address]) => {
            const entries = [...this.arriving.values()];
            if (address === request && JSON.stringify(entries) !== JSON.stringify(this.entries))
                this.entries = entries;
        });
        for (const name of ["tree", "state", "/daemon/reloaded"])
            connection.on(name, () => this.renew());
    }

    /**
     * Renews the list whenever one of these commands is done, for whichever client.
     * @param {string[]} commands
     */
    follow(...commands) {
        this.connection.on("/done", ([address]) => commands.includes(address) && this.renew());
        return this;
    }

    /** Resolves to whether the daemon has given the list. */
    async renew() {
        if (this.connection.whyNot(this.request))
            return false;
        this.arriving.clear();
        return this.connection.request(this.request);
    }

    names() {
        return this.entries.map(([name]) => String(name)).sort();
    }
}
