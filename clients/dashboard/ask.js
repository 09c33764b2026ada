/* Asks where a picture was taken, and shows the frames behind the answer. */
import { fill, h } from "./dom.js";
import { chooser, dropzone } from "./dropzone.js";
import { percent } from "./format.js";
import { filePicture } from "./pictures.js";
import { picturesRefused } from "./teach.js";
import { cssColour } from "./theme.js";
import { vectorTile } from "./vector.js";
import { card, empty, heading, meter, problem, suggestions, teachButton } from "./widgets.js";

function verdict(page, { place, confidence, blank, version }) {
    if (place !== null) {
        return [h("h2.answer", page.place(place)),
                h("p.muted", `${percent(confidence)} sure, by version ${version}.`)];
    }
    return [h("h2.answer", "Not recognised"), h("p.muted", blank
        ? "The picture is black or flat. Try another."
        : "It is unlike all that was taught. If it shows a place here, teach that place more.")];
}

function candidates(page, { candidates: ranked }) {
    return h("ol.candidates", ranked.map(({ place, probability }) => h("li",
        h("div.spread", page.place(place), h("span", percent(probability))),
        meter(probability, cssColour(page.colourOf(place))))));
}

function evidence(page, { place, vectors }, index) {
    return card([index ? "For the runner-up, " : "For ", page.place(place)],
        "The taught frames that counted most.",
        h("div.gallery", vectors.map((vector) =>
            vectorTile(page, vector, `${percent(vector.similarity)} alike`))));
}

export function askView(page) {
    const head = heading("Ask", "See where the model thinks a picture was taken, and why.");
    if (page.environment.features === "vector") return [head, picturesRefused()];
    if (!page.environment.places.length) {
        return [head, empty("ask", "It knows no places yet", "Teach it first, then come back.",
                            teachButton(page))];
    }
    const result = h("div.result", { "aria-live": "polite" });

    async function ask([{ file }]) {
        const answer = h("div.stack", h("p.loading", "Looking…"));
        const reasons = h("div.stack");
        fill(result, h("section.card", h("div.portrait", filePicture(file)), answer), reasons);
        try {
            const [prediction] = await Promise.all([
                page.api.post("/predict", { query: { explain: true }, body: file }),
                page.loadEnvironment()]);
            fill(answer, h("div", verdict(page, prediction)), candidates(page, prediction));
            fill(reasons, prediction.explanation?.map((part, i) => evidence(page, part, i)));
        } catch (error) {
            fill(answer, problem(error.message));
        }
    }

    const accept = "image/jpeg,image/png,image/bmp,.pnm,.pgm,.ppm";
    return [
        head,
        dropzone(page, ask, { symbol: "ask", title: "Drop or paste a picture",
                              advice: "JPEG, PNG, BMP or PNM. Asking teaches it nothing." },
            chooser("Take a photo", { id: "camera", accept: "image/*", capture: "environment" },
                    ask, "primary touch"),
            chooser("Choose a picture", { id: "picture", accept }, ask)),
        result,
        suggestions(page.environment),
    ];
}
