/* Every change that was made, and the versions that one can go back to. */
import { KINDS, openBatch, stateBadges, vectorChange } from "./batch.js";
import { rollBack } from "./changes.js";
import { h } from "./dom.js";
import { count, percent } from "./format.js";
import { age, badge, button, card, empty, filter, heading, linkButton, table, teachButton,
         toast } from "./widgets.js";

const PAGE_SIZE = 25;
const OPEN_VERSIONS = 8;
const SHOWS = [["", "Every change", {}],
               ["flagged", "Flagged", { flagged: true }],
               ["held", "Waiting for approval", { state: "held" }],
               ["failed", "Failed", { state: "failed" }]];

function describe(batch) {
    const { kind, frames, robot, sequence, detail } = batch;
    const isLesson = kind === "teach";
    return [isLesson ? `Taught ${count(frames, "frame")}` : KINDS[kind],
            h("small.muted", isLesson ? [robot, sequence].filter(Boolean).join(" · ") : detail)];
}

function batchesCard(page, { items, next }) {
    if (!items.length) {
        return page.query.show
            ? empty("history", "No such batches", "None is like that at present.",
                    linkButton("Show every change", page.link("history")))
            : empty("history", "Nothing has happened yet", "Each batch taught will be listed here.",
                    teachButton(page));
    }
    const opener = (batch) => button(batch.id, () => openBatch(page, batch),
                                     { class: "opener", "aria-label": `Batch ${batch.id}` });
    return card("Batches", "Newest first. Open one to see it in full, or to retract it.",
        table([
            { title: "No.", cell: opener },
            { title: "Change", cell: describe },
            { title: "State", cell: stateBadges },
            { title: "Right", kind: "figure wide", cell: ({ accuracy }) => percent(accuracy) },
            { title: "Version", kind: "figure wide", cell: ({ version }) => version },
            { title: "Vectors", kind: "figure wide", cell: vectorChange },
            { title: "When", kind: "figure wide", cell: ({ time }) => age(time) },
        ], items),
        h("div.row", page.query.after && linkButton("Newest", page.vary({ after: null })),
          next && linkButton("Older", page.vary({ after: next }))));
}

function versionRow(page, { version, time, support_vectors: vectors, pinned, current }) {
    async function togglePin() {
        await page.api.patch(`/versions/${version}`, { json: { pinned: !pinned } });
        page.refresh();
    }

    const pin = pinned ? "Unpin" : "Pin";
    return h("li",
        h("div", h("strong", `Version ${version}`), current && [" ", badge("in use", "good")],
          pinned && [" ", badge("pinned")],
          h("p.muted.small", count(vectors, "vector"), " · ", age(time))),
        page.can("admin") && h("div.row",
            !current && button("Roll back", () => rollBack(page, version),
                               { "aria-label": `Roll back to version ${version}` }),
            button(pin, togglePin, { class: "quiet", "aria-label": `${pin} version ${version}` })));
}

function versionsCard(page, oldestFirst) {
    const rows = [...oldestFirst].reverse().map((version) => versionRow(page, version));
    return card("Versions", "Recent and daily ones are kept. A pinned one is kept for good.",
        h("ul.versions", rows.slice(0, OPEN_VERSIONS)),
        rows.length > OPEN_VERSIONS && h("details",
            h("summary", `${rows.length - OPEN_VERSIONS} older`),
            h("ul.versions", rows.slice(OPEN_VERSIONS))));
}

async function openFromAddress(page) {
    try {
        openBatch(page, await page.api.get(`/batches/${Number(page.query.open)}`));
    } catch (error) {
        if (!page.signal.aborted) toast(error.message);
    }
}

export async function historyView(page) {
    const { show, after, open } = page.query;
    const [, , conditions] = SHOWS.find(([name]) => name === show) ?? SHOWS[0];
    const query = { ...conditions, order: "newest", limit: PAGE_SIZE, after };
    const load = () =>
        Promise.all([page.api.get("/batches", { query }), page.api.all("/versions")]);
    const [batches, versions] = await load();
    page.watch([batches, versions], load);
    if (open) await openFromAddress(page);
    return [heading("History", "Every change is recorded, and a mistake can be undone.",
                    filter(page, "Show", "show", SHOWS)),
            h("div.columns.history", batchesCard(page, batches), versionsCard(page, versions))];
}
