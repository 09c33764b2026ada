/* The frames that the model keeps, as a gallery and on a map. */
import { moveVectors } from "./changes.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { byName, count, number } from "./format.js";
import { fold } from "./theme.js";
import { openVector, vectorTile } from "./vector.js";
import { button, card, chart, empty, field, filter, heading, linkButton, placeInput, suggestions,
         teachButton, toast } from "./widgets.js";

const PAGE_SIZE = 60;

/* Filtering and paging come back here, and a version's vectors do not change. */
let cached = { key: null, vectors: [] };

async function loadVectors({ api, environment: { name, created, updated, version, thumbnails } }) {
    const key = JSON.stringify([name, created, updated, version, thumbnails]);
    if (cached.key !== key) cached = { key, vectors: await api.all("/vectors") };
    return cached.vectors;
}

function groupBy(vectors, property) {
    const groups = new Map();
    for (const vector of vectors) {
        const value = vector[property];
        if (!groups.has(value)) groups.set(value, []);
        groups.get(value).push(vector);
    }
    return groups;
}

/* `batch` is an id, or two with a dash between. */
function matcher({ place, robot, batch }) {
    const [first, last = first] = batch ? batch.split("-").map(Number) : [0, Infinity];
    return (vector) => (!place || fold(vector.place) === fold(place)) &&
        (!robot || vector.robot === robot) && vector.batch >= first && vector.batch <= last;
}

function filters(page, vectors) {
    const menu = (property, all, describe = String) => {
        /* It offers what the other filters leave. */
        const left = vectors.filter(matcher({ ...page.query, [property]: null }));
        const options = [...groupBy(left, property)].filter(([value]) => value !== null)
            .sort(([a], [b]) => (property === "batch" ? b - a : byName(a, b)))
            .map(([value, group]) => [value, `${describe(value)} (${number(group.length)})`]);
        return filter(page, `Filter by ${property}`, property, [["", all], ...options]);
    };
    return [menu("place", "All places"), menu("robot", "All robots"),
            menu("batch", "All batches", (id) => `Batch ${id}`)];
}

function bulkControls(page, vectors) {
    const match = { ids: vectors.map(({ id }) => id) };
    const askForPlace = () => confirm({
        title: `Relabel ${count(vectors.length, "vector")}`, verb: "Continue", tone: "primary",
        work: ({ place }) => moveVectors(page, match, place),
    }, field("Their true place", placeInput()));
    return [button("Relabel these", askForPlace),
            button("Delete these", () => moveVectors(page, match, null), { class: "caution" })];
}

function mapCard(page, all, matching) {
    const chosen = new Set(matching);
    const groups = [...groupBy(matching.filter(({ pose }) => pose), "place")]
        .sort(([a], [b]) => byName(a, b));
    if (!groups.length) return null;
    const points = (vectors) => vectors.map(({ id, pose: { x, y } }) => ({ x, y, name: `${id}` }));
    const others = all.filter((vector) => vector.pose && !chosen.has(vector));
    const series = groups.map(([name, vectors]) =>
        ({ name, colour: page.colourOf(name), points: points(vectors) }));
    const map = chart("scatter", {
        title: "The vectors’ positions",
        series: [...series, { name: "Filtered out", colour: "faint", unlisted: true,
                              points: points(others) }],
        map: true,
        onPick: (group, index) => openVector(page, (groups[group]?.[1] ?? others)[index]),
    });
    return h("div.map", card("Map", "Where each was taken. Pick a dot to open it.", map));
}

function gallery(page, vectors) {
    const lastStart = Math.floor((vectors.length - 1) / PAGE_SIZE) * PAGE_SIZE;
    const start = Math.max(0, Math.min(parseInt(page.query.after) || 0, lastStart));
    const shown = vectors.slice(start, start + PAGE_SIZE), end = start + shown.length;
    const turn = (label, after) =>
        linkButton(label, page.vary({ after: Math.max(after, 0) || null }));
    const range = `${number(start + 1)}–${number(end)} of ${number(vectors.length)}`;
    const tiles = shown.map((vector) => vectorTile(page, vector, page.place(vector.place)));
    return h("section.stack", h("div.gallery", tiles),
        h("div.spread", h("p.muted", `${range}, newest first`),
          h("div.row", start > 0 && turn("Previous", start - PAGE_SIZE),
            end < vectors.length && turn("Next", end))));
}

function openFromAddress(page, vectors) {
    const vector = vectors.find(({ id }) => String(id) === page.query.open);
    if (vector) openVector(page, vector);
    else toast(`Vector ${page.query.open} is not in the present model.`);
}

export async function vectorsView(page) {
    const all = await loadVectors(page);
    const head = heading("Vectors", "The frames that the model keeps. Every answer rests on them.");
    if (page.query.open) openFromAddress(page, all);
    if (!all.length) {
        return [head, empty("vectors", "No vectors yet", "They appear once a place is taught.",
                            teachButton(page))];
    }
    const matching = all.filter(matcher(page.query)).reverse();
    const canCorrect = page.can("admin") && matching.length > 0 && matching.length < all.length;
    return [
        head,
        h("div.spread", h("div.row.filters", filters(page, all)),
          canCorrect && h("div.row", bulkControls(page, matching))),
        matching.length
            ? h("div.atlas", mapCard(page, all, matching), gallery(page, matching))
            : empty("vectors", "No vector matches", "The model may have let those frames go.",
                    linkButton("Clear the filters", page.link("vectors"))),
        suggestions(page.environment),
    ];
}
