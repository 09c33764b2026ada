/* Frames that robots did not recognise, to label and teach. */
import { finish } from "./changes.js";
import { confirm } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { count } from "./format.js";
import { reviewPicture } from "./pictures.js";
import { age, button, empty, form, heading, placeInput, submit, suggestions,
         toast } from "./widgets.js";

async function switchReview(page, review) {
    await page.api.patch("", { json: { review } });
    page.refresh();
}

function switchedOff(page) {
    return empty("review", "Review is off",
        ["Once it is on, the server keeps small pictures of the last 200 frames that were not ",
         "recognised. They may show people. ", !page.can("admin") && "An admin can switch it on."],
        page.can("admin") &&
            button("Switch review on", () => switchReview(page, true), { class: "primary" }));
}

function askToSwitchOff(page, frames) {
    confirm({ title: "Switch review off?", verb: "Switch off",
              work: () => switchReview(page, false) },
            h("p", `The ${count(frames.length, "frame")} kept for review will be deleted.`));
}

function frameTile(page, frame) {
    return h("label.tile",
        page.can("teach") && h("input", { type: "checkbox", value: frame.id }),
        reviewPicture(page, frame),
        h("span.caption", h("bdi", frame.robot), h("span.muted", age(frame.time))));
}

function labelling(page, gallery) {
    const boxes = [...gallery.querySelectorAll("input")];
    const chosen = () => boxes.filter(({ checked }) => checked).map(({ value }) => Number(value));
    const tally = h("span.muted");

    async function teach({ place }) {
        const frames = chosen().map((id) => ({ id, place }));
        finish(page, `Sent ${count(frames.length, "frame")}.`,
               await page.api.post("/review", { json: { frames } }));
    }

    async function discard() {
        const ids = chosen();
        /* A frame may have made way for a newer one since it was listed. */
        for (const id of ids) {
            await page.api.delete(`/review/${id}`).catch((error) => {
                if (error.status !== 404) throw error;
            });
        }
        toast(`Discarded ${count(ids.length, "frame")}.`);
        page.refresh();
    }

    const actions = [submit("Teach"), button("Discard", discard, { class: "caution" })];

    function update() {
        fill(tally, `${chosen().length} selected`);
        for (const action of actions) action.disabled = !chosen().length;
    }

    function toggleAll() {
        const checked = chosen().length < boxes.length;
        for (const box of boxes) box.checked = checked;
        update();
    }

    gallery.addEventListener("change", update);
    update();
    return h("div.card.toolbar", form(teach, h("div.spread",
        h("div.row", button("Select all", toggleAll), tally),
        h("div.row.labelling", placeInput({ placeholder: "Which place?" }), actions))));
}

export async function reviewView(page) {
    const lead = "Frames that were not recognised. Select those of one place, name it, and teach.";
    if (!page.environment.review) return [heading("Review", lead), switchedOff(page)];
    const list = () => page.api.all("/review");
    const frames = await list();
    const head = heading("Review", lead, frames.length > 0 && button("Refresh", page.refresh),
        page.can("admin") && button("Switch off", () => askToSwitchOff(page, frames)));
    if (!frames.length) {
        page.watch(frames, list);
        return [head, empty("review", "Nothing to review",
                            "Frames will appear here when a robot does not know where it is.")];
    }
    const gallery = h("div.gallery", frames.reverse().map((frame) => frameTile(page, frame)));
    return [head, page.can("teach") && labelling(page, gallery), gallery,
            suggestions(page.environment)];
}
