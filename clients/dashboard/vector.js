/* One vector: its tile in a gallery, and the dialog with its provenance. */
import { eraseVector, moveVectors } from "./changes.js";
import { openItem } from "./dialogs.js";
import { h } from "./dom.js";
import { date, number } from "./format.js";
import { vectorPicture } from "./pictures.js";
import { button, facts, form, placeInput, submit } from "./widgets.js";

function describePose({ x, y, theta }) {
    return `x ${number(x)}, y ${number(y)}${theta === undefined ? "" : `, θ ${number(theta)}`}`;
}

function corrections(page, vector) {
    const relabel = ({ place }) => moveVectors(page, { ids: [vector.id] }, place);
    return form(relabel, h("footer", placeInput({ placeholder: "Another place" }),
        submit("Relabel", "plain"),
        button("Erase", () => eraseVector(page, vector), { class: "caution" })));
}

export function openVector(page, vector) {
    const { id, batch, pose, time } = vector;
    openItem(page, page.view === "vectors" ? id : null, `Vector ${id}`,
        vector.thumbnail && h("div.portrait", vectorPicture(page, vector)),
        facts([["Place", page.place(vector.place)],
               ["Batch", h("a", { href: page.link("history", { open: batch }) }, batch)],
               ["Robot", vector.robot],
               ["Sequence", vector.sequence],
               ["Name", vector.name],
               ["Taken", time && date(time)],
               ["Pose", pose && describePose(pose)],
               ["Weight", vector.weight.toPrecision(3)]]),
        page.can("admin") && corrections(page, vector));
}

export function vectorTile(page, vector, ...caption) {
    const attributes = { type: "button", onclick: () => openVector(page, vector),
                         "aria-label": `Vector ${vector.id}, ${vector.place}` };
    return h("button.tile", attributes, vectorPicture(page, vector), h("span.caption", caption));
}
