/* Which places the model mistakes for which, from how it did on batches before it learned them. */
import { h } from "./dom.js";
import { count, number, percent } from "./format.js";
import { cssColour, fold } from "./theme.js";
import { card, linkButton, meter } from "./widgets.js";

const RECENT_FRAMES = 200; /* of each place; a fault that was mended should fade */
const GOOD_ACCURACY = 0.9;
const FEW_FRAMES = 20;
const MOST_ROWS = 12;
const MOST_ADVICE = 6;

/* For each place, { name, judged, right, guesses }, where `guesses` counts by the guessed place's
 * row, or by null for any place that the model no longer has. */
function tally(places, newestFirst) {
    const rows = places.map((place) => ({ ...place, judged: 0, right: 0, guesses: new Map() }));
    const byName = new Map(rows.map((row) => [fold(row.name), row]));
    const rowOf = (name) => (name === null ? null : byName.get(fold(name)) ?? null);
    for (const batch of newestFirst) {
        const open = new Set(batch.places.map(({ name }) => rowOf(name))
            .filter((row) => row && row.judged < RECENT_FRAMES));
        const add = (row, guess, frames) => {
            if (!open.has(row) || !frames) return;
            row.guesses.set(guess, (row.guesses.get(guess) ?? 0) + frames);
            row.judged += frames;
            if (guess === row) row.right += frames;
        };
        for (const { name, right } of batch.places) add(rowOf(name), rowOf(name), right);
        for (const { taught, guessed, count: frames } of batch.confusions)
            add(rowOf(taught), rowOf(guessed), frames);
    }
    return rows;
}

const accuracyOf = (row) => (row.judged ? row.right / row.judged : 1);
const worstFirst = (rows) => [...rows].sort((a, b) => accuracyOf(a) - accuracyOf(b));

function rivalOf(row) {
    const wrong = [...row.guesses].filter(([guess]) => guess && guess !== row);
    return wrong.sort((a, b) => b[1] - a[1])[0]?.[0];
}

/* The worst places and those that they are taken for, in their usual order. */
function mostConfused(rows) {
    const ranked = new Set(worstFirst(rows).flatMap((row) => [row, rivalOf(row) ?? row]));
    const chosen = new Set([...ranked].slice(0, MOST_ROWS));
    return rows.filter((row) => chosen.has(row));
}

function cell(row, guess, frames) {
    if (!frames) return h("td");
    const share = frames / row.judged;
    const title = `${row.name} taken for ${guess?.name ?? "another place"}: ${percent(share)}`;
    return h(guess === row ? "td.right" : "td.wrong", { title, "--share": share }, number(frames));
}

function matrix(page, rows) {
    const elsewhere = (row) =>
        rows.reduce((rest, guess) => rest - (row.guesses.get(guess) ?? 0), row.judged);
    const hasOthers = rows.some(elsewhere);
    const column = ({ name }, index) => h("th", { scope: "col", title: name, "aria-label": name },
        h("span.key", { "--colour": cssColour(page.colourOf(name)) }, index + 1));
    const line = (row, index) => h("tr",
        h("th", { scope: "row" }, h("div", h("span.muted", index + 1), page.place(row.name))),
        rows.map((guess) => cell(row, guess, row.guesses.get(guess))),
        hasOthers && cell(row, null, elsewhere(row)));
    return h("div.scroller", { tabindex: 0, role: "group", "aria-label": "Confusion matrix" },
        h("table.matrix",
          h("thead", h("tr", h("td"), rows.map(column), hasOthers && h("th.muted", "other"))),
          h("tbody", rows.map(line))));
}

function matrixCard(page, rows) {
    if (!rows.some(({ judged }) => judged))
        return card("Confusions", "These appear once a place is taught a second time.");
    const showsAll = Boolean(page.query.matrix);
    return card("Confusions", "Recent frames, by the place taught (row) and guessed (column).",
        matrix(page, showsAll ? rows : mostConfused(rows)),
        rows.length > MOST_ROWS && h("a", { href: page.vary({ matrix: showsAll ? null : "all" }) },
            showsAll ? "Show only the most confused" : `Show all ${rows.length} places`));
}

function advice(page, row) {
    const rival = rivalOf(row), accuracy = accuracyOf(row);
    const reason = accuracy < GOOD_ACCURACY
        ? [`${percent(accuracy)} right`, rival && ["; taken for ", h("bdi", rival.name)]]
        : `Only ${count(row.frames_taught, "frame")} taught`;
    return h("li",
        h("div", page.place(row.name), h("p.muted.small", reason),
          accuracy < GOOD_ACCURACY && meter(accuracy, cssColour(page.colourOf(row.name)))),
        page.can("teach") && linkButton("Teach", page.link("teach", { place: row.name })));
}

function adviceCard(page, rows) {
    const needy = worstFirst(rows)
        .filter((row) => accuracyOf(row) < GOOD_ACCURACY || row.frames_taught < FEW_FRAMES);
    return card("Needs more teaching",
        `Under ${percent(GOOD_ACCURACY)} right of late, or under ${FEW_FRAMES} frames.`,
        !needy.length && h("p", "None at present."),
        h("ul.advice", needy.slice(0, MOST_ADVICE).map((row) => advice(page, row))),
        needy.length > MOST_ADVICE && h("details",
            h("summary", `${number(needy.length - MOST_ADVICE)} more`),
            h("ul.advice", needy.slice(MOST_ADVICE).map((row) => advice(page, row)))));
}

export function confusionCards(page, newestFirst) {
    const rows = tally(page.environment.places, newestFirst);
    return [matrixCard(page, rows), adviceCard(page, rows)];
}
