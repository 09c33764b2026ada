/* Changes to a model. Each is first tried as a dry run, so that its confirmation can say what it
 * will do. */
import { segment } from "./api.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { fold } from "./theme.js";
import { table, toast } from "./widgets.js";

/* A row of the history, in a sentence. */
export function outcome({ id, state, version, detail }) {
    const sentences = {
        learned: `Version ${version} is in use.`,
        skipped: "It brought nothing new, so the model is unchanged.",
        held: `It contradicts the model, so batch ${id} waits for approval in the history.`,
        queued: `Batch ${id} is queued, and will be applied.`,
    };
    return sentences[state] ?? detail ?? `Batch ${id} is ${state}.`;
}

/* Reports a change that was made, and shows its effect. */
export function finish(page, what, batch) {
    toast(`${what} ${outcome(batch)}`);
    page.noteOpen(null);
    page.refresh();
}

function placesTouched(page, title, { places }) {
    return places.length > 0 && table([
        { title: "Place", cell: ({ name }) => page.place(name) },
        { title, kind: "figure", cell: ({ vectors }) => vectors },
    ], places);
}

/* call(dryRun) makes the request, and explain(forecast) gives the confirmation's content. */
async function propose(page, { title, verb, done, tone, call, explain }) {
    const content = await explain(await call(true));
    if (page.signal.aborted) return;
    confirm({ title, verb, tone, work: async () => finish(page, done, await call(false)) },
            content);
}

const undoable = () => h("p.muted", "This makes a new version, so a rollback can undo it.");

/* A null `place` deletes the vectors that match. */
export function moveVectors(page, match, place) {
    const [verb, done] = place === null ? ["Delete", "Deleted."] : ["Relabel", "Relabelled."];
    return propose(page, {
        title: `${verb} vectors?`, verb, done, tone: place === null ? "danger" : "primary",
        call: (dry_run) => page.api.post("/corrections", { json: { match, place, dry_run } }),
        explain: (forecast) => [
            h("p", count(forecast.vectors, "vector"), place === null
                ? " will leave the model." : [" will move to ", page.place(place), "."]),
            placesTouched(page, "Vectors", forecast), undoable()],
    });
}

export function eraseVector(page, { id, place }) {
    const erase = () => page.api.delete(`/vectors/${id}`, { query: { erase: true } });
    confirm({ title: `Erase vector ${id}?`, verb: "Erase for good",
              work: async () => finish(page, "Erased.", await erase()) },
            h("p", "This frame of ", page.place(place), " will leave the model. Its picture and ",
              "descriptor will be wiped from the server, old versions included."),
            h("p.muted", "A rollback cannot bring it back."));
}

export function renamePlace(page, from, name) {
    const merges = fold(from) !== fold(name) && page.colourOf(name) !== "muted";
    const [verb, done] = merges ? ["Merge", "Merged."] : ["Rename", "Renamed."];
    const path = `/places/${segment(from)}`;
    return propose(page, {
        title: `${verb} this place?`, verb, done, tone: "primary",
        call: (dry_run) => page.api.patch(path, { query: { dry_run }, json: { name } }),
        explain: ({ vectors }) => [
            h("p", page.place(from), ` and its ${count(vectors, "vector")} will `,
              merges ? "become part of " : "be called ", page.place(name), "."), undoable()],
    });
}

export function deletePlace(page, name) {
    return propose(page, {
        title: "Delete this place?", verb: "Delete", done: "Deleted.",
        call: (dry_run) => page.api.delete(`/places/${segment(name)}`, { query: { dry_run } }),
        explain: ({ vectors }) => [
            h("p", page.place(name), ` and its ${count(vectors, "vector")} will leave the model.`),
            undoable()],
    });
}

export function retractBatch(page, { id, frames }) {
    const methods = {
        replayed: "The later history will be learned again without it, as if it had never come.",
        dropped: "It is too old to replay, so the rest will be solved again without its vectors.",
    };
    return propose(page, {
        title: `Retract batch ${id}?`, verb: "Retract", done: "Retracted.",
        call: (dry_run) => page.api.delete(`/batches/${id}`, { query: { dry_run } }),
        explain: (forecast) => [
            h("p", `Its ${count(frames, "frame")} will be taken back, and with them `,
              `${count(forecast.vectors, "vector")} of the present model. `,
              methods[forecast.method]),
            placesTouched(page, "Vectors dropped", forecast), undoable()],
    });
}

export function rollBack(page, version) {
    const difference = ({ places }) => places.length > 0 && table([
        { title: "Place", cell: ({ name }) => page.place(name) },
        /* The comparison runs forward in time, and the rollback backward. */
        { title: "Dropped", kind: "figure", cell: ({ gained }) => gained },
        { title: "Brought back", kind: "figure", cell: ({ lost }) => lost },
    ], places);
    return propose(page, {
        title: `Roll back to version ${version}?`, verb: "Roll back", done: "Rolled back.",
        call: (dry_run) => page.api.post("/rollback", { json: { version, dry_run } }),
        explain: async ({ vectors, gained }) => [
            h("p", `All that changed since version ${version} will be undone: `,
              `${count(vectors, "vector")} will be dropped, and ${number(gained)} brought back.`),
            difference(await page.api.get(`/versions/${version}/compare`)), undoable()],
    });
}
