/* An environment's everyday settings, its places, and deleting it. */
import { Problem } from "./api.js";
import { deletePlace, renamePlace } from "./changes.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { address } from "./page.js";
import { button, card, checkbox, field, form, heading, placeInput, submit, suggestions, table,
         toast } from "./widgets.js";

/* Those with a range are numbers, and the others switches. */
const SETTINGS = [
    { name: "max_vectors", label: "Vector budget", range: { min: 2, step: 1 },
      hint: "The most frames that it keeps. More cost memory and time." },
    { name: "strictness", label: "Strictness", range: { min: 0, max: 1, step: "any" },
      hint: "From 0, which always names a place, to 1, which often says “not recognised”." },
    { name: "hold_flagged", label: "Hold batches that contradict the model",
      hint: "They wait in the history until an admin approves them." },
    { name: "thumbnails", label: "Keep a small picture of each vector",
      hint: "Without them, the gallery and explanations show no pictures." },
    { name: "frozen", label: "Freeze", hint: "It goes on answering, and refuses all teaching." },
];

function learningCard(page) {
    const { environment } = page;
    const control = ({ name, label, range, hint }) => (range
        ? field(label, h("input", { name, type: "number", required: true, value: environment[name],
                                    ...range }), hint)
        : checkbox(label, { name, checked: environment[name] }, hint));

    async function save(values) {
        const changes = SETTINGS
            .map(({ name, range }) => [name, range ? Number(values[name]) : name in values])
            .filter(([name, value]) => value !== environment[name]);
        if (changes.length) await page.api.patch("", { json: Object.fromEntries(changes) });
        toast("Saved.");
        page.refresh();
    }

    return card("Learning",
                `The ${environment.method} method, on ${environment.features} features.`,
                form(save, SETTINGS.map(control), h("div.row", submit("Save"))));
}

function placesCard(page) {
    const { places } = page.environment;
    if (!places.length) return card("Places", "None has been taught yet.");
    const askForName = (name) => confirm(
        { title: "Rename or merge", verb: "Continue", tone: "primary",
          work: ({ place }) => renamePlace(page, name, place) },
        field(["New name for ", page.place(name)], placeInput(),
              "The name of another place merges the two."));
    const controls = ({ name }) => [
        button("Rename", () => askForName(name),
               { class: "quiet", "aria-label": `Rename ${name}` }),
        button("Delete", () => deletePlace(page, name),
               { class: "quiet caution", "aria-label": `Delete ${name}` })];
    return card("Places", null, table([
        { title: "Place", cell: ({ name }) => page.place(name) },
        { title: "Vectors", kind: "figure wide", cell: ({ vectors }) => vectors },
        { title: "Frames", kind: "figure wide", cell: (place) => place.frames_taught },
        { title: "", kind: "controls", cell: controls },
    ], places));
}

function askToDelete({ api, name, environment }) {
    async function work({ typed }) {
        if (typed.trim() !== name) throw new Problem(400, `that is not its name, ${name}`);
        await api.delete("");
        toast(`Deleted ${name}.`);
        location.hash = address();
    }

    confirm({ title: `Delete ${name}?`, verb: "Delete for good", work },
        h("p", `Its ${count(environment.places.length, "place")}, `,
          `${count(environment.support_vectors, "vector")} and whole history will be wiped. `,
          "This cannot be undone."),
        field("Type its name to confirm",
              h("input", { name: "typed", required: true, autocomplete: "off" })));
}

export function settingsView(page) {
    const deletion = card("Delete this environment", "Nothing of it stays on the server.",
        h("div.row", button("Delete environment", () => askToDelete(page), { class: "caution" })));
    return [heading("Settings", "The defaults suit most buildings. toposctl sets all the others."),
            h("div.columns.even", h("div.stack", learningCard(page), deletion), placesCard(page)),
            suggestions(page.environment)];
}
