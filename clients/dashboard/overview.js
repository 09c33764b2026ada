/* One environment over time. */
import { confusionCards } from "./confusion.js";
import { h } from "./dom.js";
import { bytes, count, number, percent } from "./format.js";
import { budgetUse, figure } from "./home.js";
import { age, card, chart, empty, filter, heading, notice, teachButton } from "./widgets.js";

const USUAL_RANGE = 500;
const RANGES = [["", `Last ${USUAL_RANGE} batches`], [50, "Last 50 batches"],
                ["all", "All batches"]];
const MOST_BARS = 60;
const MOST_POINTS = 500;
const ACCENT = "accent";

const isInEffect = ({ state }) => state === "learned" || state === "skipped";
const wasApplied = (batch) => isInEffect(batch) || ["retracted", "undone"].includes(batch.state);

async function loadBatches({ api, query: { range } }) {
    if (range === "all") return api.all("/batches", { order: "newest" });
    const query = { order: "newest", limit: Number(range) || USUAL_RANGE };
    return (await api.get("/batches", { query })).items;
}

function summary({ environment }) {
    return h("dl.card.figures.summary",
        figure("Places", number(environment.places.length)),
        figure("Vectors", number(environment.support_vectors), budgetUse(environment)),
        figure("Frames taught", number(environment.frames_taught)),
        figure("Recent accuracy", percent(environment.recent_accuracy)),
        figure("Robots online", number(environment.robots_online)),
        figure("Model size", bytes(environment.model_bytes)));
}

function warnings(page, held) {
    const { frozen, queued } = page.environment;
    return [
        frozen && notice("This environment is frozen: it answers, but learns nothing."),
        queued > 1 && notice(`${number(queued)} changes are waiting to be applied.`),
        held.length > 0 && notice(
            `${count(held.length, "batch waits", "batches wait")} for approval. `,
            h("a", { href: page.link("history", { show: "held" }) }, "See the history")),
    ];
}

const batchAxis = (batches) =>
    ({ title: "Batch", integer: true, ...(batches.length > 1 && { min: batches[0].id,
                                                                  max: batches.at(-1).id }) });

function accuracyCard(page, judged) {
    const title = "Accuracy";
    if (!judged.length) return card(title, "Teach another batch to see how the model does on it.");
    const points = judged.map(({ id, accuracy }) => ({ x: id, y: accuracy }));
    return card(title, "On each batch, before it was learned.", chart("lines", {
        title: "Accuracy on each batch before it was learned",
        series: [{ name: "Right", colour: ACCENT, points }],
        x: batchAxis(judged),
        y: { min: 0, max: 1, step: 0.25, format: percent },
        onPick: (_, index) => { location.hash = page.link("history", { open: judged[index].id }); },
    }));
}

function growthCard(applied) {
    /* Both curves are running totals, so a sample of a long history has their shape. */
    const stride = Math.ceil(applied.length / MOST_POINTS);
    const sample = applied.filter((_, index) => (applied.length - 1 - index) % stride === 0);
    const points = (name) => sample.map((batch) => ({ x: batch.id, y: batch[name] }));
    return card("Memory", "Vectors kept, against frames seen.", chart("lines", {
        title: "Vectors kept against frames seen",
        series: [{ name: "Vectors kept", colour: ACCENT, points: points("support_vectors") },
                 { name: "Frames seen", colour: "muted", dashed: true,
                   points: points("frames_taught") }],
        x: batchAxis(sample),
        y: { min: 0, integer: true },
    }));
}

/* Runs of lessons, each { first, last, taught, kept }, few enough to be bars. */
function groupOrigins(lessons, origins) {
    const kept = new Map(origins.map(({ batch, vectors }) => [batch, vectors]));
    const size = Math.ceil(lessons.length / MOST_BARS), groups = [];
    lessons.forEach(({ id, frames }, index) => {
        if (index % size === 0) groups.push({ first: id, taught: 0, kept: 0 });
        const group = groups.at(-1);
        group.last = id;
        group.taught += frames;
        group.kept += kept.get(id) ?? 0;
    });
    return groups;
}

function originsCard(page, lessons, origins) {
    const groups = groupOrigins(lessons, origins);
    const older = origins.filter(({ batch }) => batch < (lessons[0]?.id ?? Infinity))
        .reduce((sum, { vectors }) => sum + vectors, 0);
    const labels = groups.map(({ first, last }) => (first < last ? `${first}-${last}` : `${last}`));
    const pick = (_, index) => {
        location.hash = page.link("vectors", { batch: labels[index] });
    };
    return card("Forgetting", ["Today’s vectors, by the batch that brought them.",
                               older > 0 && ` Earlier batches brought ${number(older)} more.`],
        chart("bars", {
            title: "Vectors by batch of origin",
            labels,
            series: [{ name: "Still kept", colour: ACCENT, values: groups.map(({ kept }) => kept) },
                     { name: "Let go", colour: "faint",
                       values: groups.map(({ taught, kept }) => Math.max(taught - kept, 0)) }],
            stacked: true,
            x: { title: "Batch" },
            y: { integer: true },
            onPick: pick,
        }));
}

function untaught(page) {
    return empty("teach", "It knows no places yet",
        ["Teach it a few dozen frames of each room, here or from a terminal:",
         h("code.block", `toposctl teach ${page.name} FOLDER`)],
        teachButton(page));
}

export async function overviewView(page) {
    const { api, environment } = page;
    const listHeld = () => api.all("/batches", { state: "held" });
    const [newestFirst, origins, held] =
        await Promise.all([loadBatches(page), api.all("/origins"), listHeld()]);
    page.watch([environment, held], () => Promise.all([api.get(""), listHeld()]));

    const lead = [`Version ${environment.version} · updated `, age(environment.updated)];
    if (!environment.places.length)
        return [heading("Overview", lead), warnings(page, held), untaught(page)];
    const applied = newestFirst.filter(wasApplied).reverse();
    const lessons = applied.filter((batch) => batch.kind === "teach" && isInEffect(batch));
    const judged = lessons.filter(({ accuracy }) => accuracy !== null);
    return [
        heading("Overview", lead, filter(page, "Range", "range", RANGES)),
        warnings(page, held),
        summary(page),
        h("div.trends", accuracyCard(page, judged), growthCard(applied),
          originsCard(page, lessons, origins)),
        h("div.columns", confusionCards(page, [...judged].reverse())),
    ];
}
