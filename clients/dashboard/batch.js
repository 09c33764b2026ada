/* One row of the history, and what can be done about it. */
import { finish, retractBatch } from "./changes.js";
import { confirm, openItem } from "./dialogs.js";
import { h } from "./dom.js";
import { count, date, number, percent, some } from "./format.js";
import { badge, button, facts, linkButton, notice, table } from "./widgets.js";

const TONES = { learned: "good", held: "warn", queued: "warn", failed: "bad" };

export const KINDS = { teach: "Teaching", correction: "Correction", settings: "Settings",
                       rollback: "Rollback", retraction: "Retraction", erasure: "Erasure" };

export function stateBadges({ state, flagged }) {
    return h("span.badges", badge(state, TONES[state]), flagged && badge("flagged", "bad"));
}

export function vectorChange({ gained, lost }) {
    return gained || lost ? `+${number(gained)} −${number(lost)}` : "no change";
}

/* What a person should know of it. */
export function batchNotes({ flagged, contradictions, blank, set_aside: setAside }) {
    const names = (frames) => some(frames.map(({ name, index }) => name ?? `frame ${index}`));
    return [
        flagged && notice(`The model was sure that ${count(contradictions, "frame")} showed ` +
                          "another place. Check the labels."),
        blank.length > 0 && notice(`Left out, as black or flat: ${names(blank)}.`),
        setAside.length > 0 && notice(`Set aside, as probably mislabelled: ${names(setAside)}.`),
    ];
}

export function batchFacts(batch) {
    const teaching = [["Robot", batch.robot], ["Sequence", batch.sequence],
                      ["Right beforehand", percent(batch.accuracy)]];
    return facts([
        ["State", stateBadges(batch)],
        ["Received", date(batch.time)],
        ...(batch.kind === "teach" ? teaching : []),
        ["Vectors", `${vectorChange(batch)}, leaving ${number(batch.support_vectors)}`],
        ["Version", batch.version],
        ["Detail", batch.detail],
    ].filter(([, value]) => value !== null));
}

function tallies(page, { kind, places, confusions, accuracy }) {
    return [
        places.length > 0 && table([
            { title: "Place", cell: ({ name }) => page.place(name) },
            { title: kind === "teach" ? "Frames" : "Vectors", kind: "figure",
              cell: ({ frames }) => frames },
            accuracy !== null && { title: "Right", kind: "figure", cell: ({ right }) => right },
        ].filter(Boolean), places),
        confusions.length > 0 && table([
            { title: "Taught as", cell: ({ taught }) => page.place(taught) },
            { title: "Taken for", cell: ({ guessed }) => page.place(guessed) },
            { title: "Frames", kind: "figure", cell: (confusion) => confusion.count },
        ], confusions),
    ];
}

function controls(page, batch) {
    const { id, kind, state, frames } = batch;
    const decide = (verb, done) => async () =>
        finish(page, done, await page.api.post(`/batches/${id}/${verb}`));
    const reject = () => confirm(
        { title: `Reject batch ${id}?`, verb: "Reject", work: decide("reject", "Rejected.") },
        h("p", `Its ${count(frames, "frame")} will be discarded. The model stays as it is.`));
    const isLesson = kind === "teach" && ["learned", "skipped"].includes(state);
    const approve = (label) => button(label, decide("approve", "Approved."), { class: "primary" });
    return h("footer",
        isLesson && linkButton("See its vectors", page.link("vectors", { batch: id })),
        page.can("admin") && [
            isLesson && button("Retract", () => retractBatch(page, batch), { class: "caution" }),
            state === "held" && [button("Reject", reject, { class: "caution" }),
                                 approve("Approve")],
            state === "failed" && approve("Try again"),
        ]);
}

export function openBatch(page, batch) {
    openItem(page, batch.id, `Batch ${batch.id}: ${KINDS[batch.kind].toLowerCase()}`,
             batchNotes(batch), batchFacts(batch), tallies(page, batch), controls(page, batch));
}
