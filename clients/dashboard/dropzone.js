/* Takes files that are dropped anywhere on the page, pasted or chosen. Each comes as { file,
 * folder }, with the name of the folder that holds it, or "" for a loose one. */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button, toast } from "./widgets.js";

const chosenFiles = (files) => [...files].map((file) =>
    ({ file, folder: file.webkitRelativePath.split("/").at(-2) ?? "" }));

/* Such as .DS_Store, ._a.jpg and what a zip file from a Mac leaves beside them. */
const isHidden = (name) => /^(\.|__MACOSX$|@eaDir$|Thumbs\.db$|desktop\.ini$)/i.test(name);

async function filesUnder(entry, folder) {
    if (isHidden(entry.name)) return [];
    if (entry.isFile)
        return [{ file: await new Promise((got, failed) => entry.file(got, failed)), folder }];
    const reader = entry.createReader(), found = [];
    for (;;) { /* A reader gives only some of the entries at a time. */
        const entries = await new Promise((got, failed) => reader.readEntries(got, failed));
        if (!entries.length) return found.flat();
        found.push(...await Promise.all(entries.map((inner) => filesUnder(inner, entry.name))));
    }
}

async function droppedFiles({ items, files }) {
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.length) return chosenFiles(files);
    return (await Promise.all(entries.map((entry) => filesUnder(entry, "")))).flat();
}

/* A button that opens the browser's chooser; `attributes` are those of its file input. */
export function chooser(label, attributes, take, tone) {
    const isVisible = ({ file }) => !(file.webkitRelativePath || file.name).split("/").some(isHidden);
    const input = h("input", { type: "file", hidden: true, ...attributes });
    input.addEventListener("change", () => {
        const found = chosenFiles(input.files).filter(isVisible);
        input.value = "";
        if (found.length) take(found);
    });
    return [button(label, () => input.click(), { class: tone }), input];
}

export function dropzone(page, take, { symbol, title, advice }, ...choosers) {
    const zone = h("section.dropzone", icon(symbol),
                   h("div", h("h2", title), h("p.muted", advice)), h("div.row", choosers));
    const listen = (type, handle) => document.addEventListener(type, handle, { signal: page.signal });
    listen("dragover", (event) => {
        event.preventDefault();
        zone.classList.add("over");
    });
    listen("dragleave", () => zone.classList.remove("over"));
    listen("drop", async (event) => {
        event.preventDefault();
        zone.classList.remove("over");
        const found = await droppedFiles(event.dataTransfer).catch(() => []);
        if (found.length) take(found);
        else toast("No file could be read from that. Drop files or folders from your disk.");
    });
    listen("paste", ({ clipboardData: { files } }) => files.length && take(chosenFiles(files)));
    return zone;
}
