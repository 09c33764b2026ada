/* Takes files that are dropped anywhere on the page, pasted or chosen. Each comes as { file,
 * folder }, with the name of the folder that gives its place, or "" for a loose one. */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button, toast } from "./widgets.js";

/* Such as .DS_Store, ._a.jpg and what a zip file from a Mac leaves beside them. */
const isHidden = (name) => /^(\.|__MACOSX$|@eaDir$|Thumbs\.db$|desktop\.ini$)/i.test(name);

/* From the folders above each file, the one that names its place. As in toposctl, the places of
 * one folder are its subfolders; several folders are each a place. */
function withPlaces(found) {
    const visible = found.filter(({ file, folders }) => ![...folders, file.name].some(isHidden));
    const depth = new Set(visible.map(({ folders }) => folders[0])).size === 1 ? 1 : 0;
    return visible.map(({ file, folders }) =>
        ({ file, folder: folders[depth] ?? folders[0] ?? "" }));
}

const chosenFiles = (files) => withPlaces([...files].map((file) =>
    ({ file, folders: file.webkitRelativePath.split("/").slice(0, -1) })));

async function filesUnder(entry, folders = []) {
    if (entry.isFile)
        return [{ file: await new Promise((got, failed) => entry.file(got, failed)), folders }];
    const reader = entry.createReader(), inside = [...folders, entry.name], found = [];
    for (;;) { /* A reader gives only some of the entries at a time. */
        const entries = await new Promise((got, failed) => reader.readEntries(got, failed));
        if (!entries.length) return found.flat();
        found.push(...await Promise.all(entries.map((inner) => filesUnder(inner, inside))));
    }
}

async function droppedFiles({ items, files }) {
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.length) return chosenFiles(files);
    return withPlaces((await Promise.all(entries.map((entry) => filesUnder(entry)))).flat());
}

function deliver(found, take) {
    if (found.length) take(found);
    else toast("No file could be read from that. Give it files or folders from your disk.");
}

/* A button that opens the browser's chooser; `attributes` are those of its file input. */
export function chooser(label, attributes, take, tone) {
    const input = h("input", { type: "file", hidden: true, ...attributes });
    input.addEventListener("change", () => {
        deliver(chosenFiles(input.files), take);
        input.value = "";
    });
    return [button(label, () => input.click(), { class: tone }), input];
}

export function dropzone(page, take, { symbol, title, advice }, ...choosers) {
    const zone = h("section.dropzone", icon(symbol),
                   h("div", h("h2", title), h("p.muted", advice)), h("div.row", choosers));
    const listen = (type, handle) =>
        document.addEventListener(type, handle, { signal: page.signal });
    listen("dragover", (event) => {
        event.preventDefault();
        zone.classList.add("over");
    });
    listen("dragleave", () => zone.classList.remove("over"));
    listen("drop", async (event) => {
        event.preventDefault();
        zone.classList.remove("over");
        deliver(await droppedFiles(event.dataTransfer).catch(() => []), take);
    });
    listen("paste", ({ clipboardData: { files } }) => {
        if (files.length) deliver(chosenFiles(files), take);
    });
    return zone;
}
