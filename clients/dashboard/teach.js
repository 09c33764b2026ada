/* Teaching from folders and pictures. They are gathered by place, checked, and sent. */
import { batchFacts, batchNotes } from "./batch.js";
import { outcome } from "./changes.js";
import { fill, h } from "./dom.js";
import { chooser, dropzone } from "./dropzone.js";
import { byName, count, some } from "./format.js";
import { filePicture } from "./pictures.js";
import { button, card, empty, form, heading, iconButton, linkButton, notice, placeInput, problem,
         submit, suggestions } from "./widgets.js";

const PICTURE = /\.(jpe?g|jfif|png|bmp|p[ngp]m)$/i;
const BATCH_FRAMES = 2000;
const BATCH_BYTES = 256e6;
const SAMPLES = 4;

export function picturesRefused() {
    return empty("picture", "This environment takes vectors, not pictures",
                 "Its robots run their own network. Send their vectors through the API.");
}

/* The frames of the next batch: all if they fit, or else an even sample of every place. */
function nextBatch(groups) {
    const frames = groups.flatMap((group) => group.files.map((file) => ({ group, file })));
    const size = frames.reduce((sum, { file }) => sum + file.size, 0);
    const parts = Math.ceil(Math.max(frames.length / BATCH_FRAMES, size / BATCH_BYTES));
    return frames.filter((_, index) => index % parts === 0);
}

function formOf(frames) {
    const body = new FormData();
    for (const { group, file } of frames) body.append(group.place, file, file.name);
    return body;
}

/* Pictures that wait to be taught, in groups of { place, files }. */
class Staging {
    groups = [];
    passedOver = [];
    key = null; /* new at each change, so that only a true retry repeats it */

    #changed() {
        this.key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    }

    add(found, loosePlace) {
        this.#changed();
        const byFolder = new Map();
        for (const { file, folder } of found) {
            if (!PICTURE.test(file.name)) this.passedOver.push(file.name);
            else if (byFolder.has(folder)) byFolder.get(folder).push(file);
            else byFolder.set(folder, [file]);
        }
        for (const folder of [...byFolder.keys()].sort(byName)) {
            const files = byFolder.get(folder).sort((a, b) => byName(a.name, b.name));
            this.groups.push({ place: folder || loosePlace, files });
        }
    }

    rename(group, place) {
        this.#changed();
        group.place = place;
    }

    remove(files) {
        this.#changed();
        const gone = new Set(files);
        for (const group of this.groups)
            group.files = group.files.filter((file) => !gone.has(file));
        this.groups = this.groups.filter(({ files: left }) => left.length);
    }

    get size() {
        return this.groups.reduce((sum, { files }) => sum + files.length, 0);
    }
}

function groupRow(staging, group, remove) {
    const { files } = group, stride = Math.ceil(files.length / SAMPLES);
    const oninput = ({ target }) => staging.rename(group, target.value);
    return h("li",
        h("div.samples", files.filter((_, index) => index % stride === 0).map(filePicture)),
        placeInput({ value: group.place, placeholder: "Which place is this?", oninput }),
        h("span.muted", count(files.length, "picture")),
        iconButton("close", "Leave these out", () => remove(files)));
}

function report(page, batch) {
    return card(`Batch ${batch.id}: ${count(batch.frames, "frame")}`, outcome(batch),
        batchNotes(batch), batchFacts(batch),
        h("div.row", linkButton("Try a picture", page.link("ask"), "primary"),
          linkButton("See it in the history", page.link("history", { open: batch.id }))));
}

/* The server refuses a batch for one bad frame, which it names by its index. */
function refusal(error, frames, remove) {
    const culprit = frames[error.message.match(/^Frame (\d+)/)?.[1]]?.file;
    return [problem(error.message),
            culprit && h("div.row", button(`Leave out ${culprit.name}`, () => remove([culprit])))];
}

export function teachView(page) {
    const head = heading("Teach", "Show it each place from several spots, and in different light.");
    if (page.environment.features === "vector") return [head, picturesRefused()];
    const staging = new Staging(), waiting = h("div.stack"), reports = h("div.stack");
    const status = h("div.stack", { "aria-live": "polite" });

    function draw(...news) {
        const { groups, passedOver, size } = staging;
        fill(status, news);
        fill(waiting,
            passedOver.length > 0 &&
                notice(`Left out, as not JPEG, PNG, BMP or PNM: ${some(passedOver)}.`),
            size > 0 && card("Ready to teach", "Check each place’s name.", form(teach,
                h("ul.groups", groups.map((group) => groupRow(staging, group, remove))),
                status, h("div.row", submit(`Teach ${count(size, "picture")}`)))));
    }

    function remove(files) {
        staging.remove(files);
        draw();
    }

    function take(found) {
        staging.add(found, page.query.place ?? "");
        draw();
    }

    async function teach() {
        waiting.inert = true;
        let frames;
        try {
            while ((frames = nextBatch(staging.groups)).length) {
                fill(status, h("p.loading", `Teaching ${count(staging.size, "picture")}…`));
                const request = { body: formOf(frames),
                                  headers: { "Idempotency-Key": staging.key } };
                reports.prepend(report(page, await page.api.post("/batches", request)));
                staging.remove(frames.map(({ file }) => file));
            }
            staging.passedOver = [];
            draw();
        } catch (error) {
            draw(refusal(error, frames, remove));
        }
        waiting.inert = false;
    }

    return [
        head,
        dropzone(page, take, { symbol: "teach", title: "Drop folders or pictures",
                               advice: "Each folder’s name becomes the place of its pictures." },
            chooser("Choose a folder", { id: "folder", webkitdirectory: true }, take),
            chooser("Choose pictures", { id: "pictures", multiple: true, accept: "image/*" },
                    take)),
        waiting,
        reports,
        suggestions(page.environment),
    ];
}
