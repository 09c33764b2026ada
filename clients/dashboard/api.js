/* Calls to the public API, and the token that they carry. */

const TOKEN_KEY = "topos-token";
const LARGEST_PAGE = 10000;

export class Problem extends Error {
    /* `status` is 0 if the server did not answer. */
    constructor(status, message) {
        super(message.replace(/^./, (first) => first.toUpperCase()).replace(/([^.?])$/, "$1."));
        this.status = status;
    }
}

export const token = {
    get: () => sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY),
    set: (value, lasting) => (lasting ? localStorage : sessionStorage).setItem(TOKEN_KEY, value),
    forget: () => [sessionStorage, localStorage].forEach((store) => store.removeItem(TOKEN_KEY)),
};

/* "?a=1", without the parameters that have no value. */
export function search(query = {}) {
    const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
    return given.length ? `?${new URLSearchParams(given)}` : "";
}

/* A name as part of a path. A browser resolves dots, however they are encoded, which would send a
 * call meant for a place to its environment. */
export function segment(name) {
    if (/^\.\.?$/.test(name))
        throw new Problem(400, `a browser cannot name “${name}” in an address; use toposctl`);
    return encodeURIComponent(name);
}

/* Gives the response if it is a success, and otherwise throws a Problem. */
async function send(method, path, options = {}) {
    const { query, json, body, signal, bearer = token.get() } = options;
    const headers = new Headers(options.headers);
    if (bearer) headers.set("Authorization", `Bearer ${bearer}`);
    if (json) headers.set("Content-Type", "application/json");
    const request = { method, headers, signal, body: json ? JSON.stringify(json) : body };
    const response = await fetch(path + search(query), request).catch(() => {
        signal?.throwIfAborted();
        throw new Problem(0, "the server did not answer; check that toposd is running");
    });
    if (response.ok) return response;
    const { detail } = await response.json().catch(() => ({}));
    throw new Problem(response.status, detail ?? `the server answered ${response.status}`);
}

async function* readEvents(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
        const blocks = (unfinished + read.value).split("\n\n");
        unfinished = blocks.pop();
        for (const block of blocks) {
            const [, name, data] = block.match(/^event: (\w+)\ndata: ([^\n]*)/) ?? [];
            if (name) yield { name, data: JSON.parse(data) };
        }
    }
}

/* Calls whose paths follow `base`. `signal` ends those that read, and never a change. */
export function client(base = "", signal = undefined) {
    const read = (path, options) => send("GET", base + path, { signal, ...options });
    const change = (method) => async (path, options) => {
        const response = await send(method, base + path, options);
        return response.status === 204 ? null : response.json();
    };
    const get = async (path, options) => (await read(path, options)).json();

    async function all(path, query = {}) {
        let items = [], after;
        do {
            const page = await get(path, { query: { ...query, after, limit: LARGEST_PAGE } });
            items = items.concat(page.items);
            after = page.next;
        } while (after);
        return items;
    }

    return {
        get,
        all,
        post: change("POST"),
        put: change("PUT"),
        patch: change("PATCH"),
        delete: change("DELETE"),
        blob: async (path, options) => (await read(path, options)).blob(),
        /* EventSource cannot send a token. */
        events: async (options) => readEvents(await read("/events", options)),
    };
}

export const environmentPath = (name) => `/v1/environments/${segment(name)}`;
