/* What a view is given: where it is, what it may do, and how to stay up to date. */
import { client, environmentPath, search } from "./api.js";
import { h } from "./dom.js";
import { cssColour, placeColours } from "./theme.js";

const ROLES = ["read", "predict", "teach", "admin"];
const POLL_MS = 3000;

/* Every state worth sharing is in the address: #/ENVIRONMENT/VIEW?QUERY. */
export function address(name, view, query) {
    return `#/${[name, view].filter(Boolean).join("/")}${search(query)}`;
}

export function readAddress() {
    const [path, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
    const [name, view = ""] = path.split("/");
    return { name, view, query: Object.fromEntries(new URLSearchParams(query)) };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Page {
    /* `signal` aborts when the page is replaced, and refresh() replaces it with a new one. */
    constructor({ name, view, query }, caller, signal, refresh) {
        Object.assign(this, { name, view, query, caller, signal, refresh });
        this.api = client(name ? environmentPath(name) : "", signal);
    }

    async loadEnvironment() {
        this.environment = await this.api.get("");
        this.colourOf = placeColours(this.environment);
    }

    can(role) {
        return ROLES.indexOf(this.caller.role) >= ROLES.indexOf(role);
    }

    /* The address of another view of this environment. */
    link(view, query) {
        return address(this.name, view, query);
    }

    /* The address of this view, with some parameters changed. */
    vary(changes) {
        return this.link(this.view, { ...this.query, open: null, ...changes });
    }

    /* Notes in the address which item's dialog is open, without drawing the view again. */
    noteOpen(id) {
        if (!this.signal.aborted) history.replaceState(null, "", this.vary({ open: id }));
    }

    /* A place's name with its colour; null is somewhere not recognised. */
    place(name) {
        if (name === null) return h("span.place.unknown", h("span", "not recognised"));
        return h("span.place", { "--colour": cssColour(this.colourOf(name)), title: name },
                 h("bdi", name));
    }

    /* Repeats `work` while the page is in sight. An outage is shown, and outlived. */
    async repeat(work) {
        const notice = document.getElementById("offline");
        for (await pause(POLL_MS); !this.signal.aborted; await pause(POLL_MS)) {
            if (document.hidden) continue;
            try {
                await work();
                notice.hidden = true;
            } catch (error) {
                if (this.signal.aborted) return;
                if ([401, 403, 404].includes(error.status)) this.refresh();
                else notice.hidden = false;
            }
        }
    }

    /* Refreshes the page once `read` gives something other than `shown`, unless the person is in
     * the middle of something. */
    watch(shown, read) {
        const isBusy = () =>
            document.querySelector("dialog, body:active, main :is([aria-busy], select:open)");
        this.repeat(async () => {
            if (JSON.stringify(await read()) !== JSON.stringify(shown) && !isBusy()) this.refresh();
        });
    }
}
