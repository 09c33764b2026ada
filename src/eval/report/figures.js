/* Lays out the report from the results that are embedded in it. */
"use strict";

const results = JSON.parse(document.getElementById("results").textContent);

const ACCURACY = { title: "Classification rate (%)", max: 100 };
const VECTORS = { title: "Support vectors", min: 0 };
/* The first three sequences take colours that no method has. */
const sequenceColour = (stage) => [7, 6, 5, 4, 2, 1][stage % 6];

/* Strings among `children` become text, never markup. */
function add(parent, tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    parent.append(element);
    return element;
}

const main = document.querySelector("main");
const fixed = (value, digits) =>
    value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const counted = (count, noun) => `${fixed(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
const nameOf = (method) => method === "default" ? "Topos default" : method;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

function ordinal(number) {
    const rule = new Intl.PluralRules("en", { type: "ordinal" }).select(number);
    return number + ({ one: "st", two: "nd", few: "rd" }[rule] ?? "th");
}

function addTable(parent, heads, rows) {
    const table = add(add(parent, "div", "table"), "table");
    for (const cells of [heads, ...rows]) {
        const row = add(table, "tr");
        for (const cell of cells) add(row, cells === heads ? "th" : "td", "", cell);
    }
}

/* Returns a function that adds a lettered panel, with a chart if it is given one. */
function addFigure(number, caption) {
    const figure = add(main, "figure");
    const panels = add(figure, "div", "panels");
    add(add(figure, "figcaption"), "b", "", `Figure ${number}. `).after(caption);
    return (title, draw, spec, className) => {
        const letter = String.fromCharCode("a".charCodeAt(0) + panels.children.length);
        const panel = add(panels, "div", className);
        add(panel, "h3", "", `(${letter}) ${title}`);
        draw?.(add(add(panel, "div", "chart"), "canvas"), { title, ...spec });
        return panel;
    };
}

function byStep(experiment, choose, y) {
    const steps = experiment.methods[0].vectors.mean.length;
    const series = experiment.methods.map((method) => ({
        name: nameOf(method.method),
        dashed: method.method === "default",
        points: choose(method).mean.map(
            (value, i) => ({ x: i + 1, y: value, spread: choose(method).deviation[i] })),
    }));
    const title = `Incremental step (a new sequence every ${results.batches})`;
    return { series, y, x: { title, min: 0, max: steps + 0.5, step: results.batches } };
}

function byOrigin(experiment) {
    const stages = experiment.orderings[0].taught;
    return {
        labels: experiment.methods.map(({ method }) => nameOf(method).split(/(?<=-)| /)),
        series: stages.map((_, stage) => ({
            name: `${ordinal(stage + 1)} sequence`,
            colour: sequenceColour(stage),
            values: experiment.methods.map(({ origins }) => origins.mean[stage]),
            spreads: experiment.methods.map(({ origins }) => origins.deviation[stage]),
        })),
        y: VECTORS,
    };
}

function onMap(map, method, pictures = []) {
    const point = ([x, y]) => ({ x, y });
    const paths = map.paths.map(
        (path) => ({ name: "path", colour: "muted", path: true, points: path.map(point) }));
    const series = map.vectors[method].map((vectors, stage) => ({
        name: `${ordinal(stage + 1)} sequence (${vectors.length})`,
        colour: sequenceColour(stage),
        points: vectors.map(point),
    }));
    const marks = pictures.map(({ at, name }, i) => ({ ...point(at), name, mark: i + 1 }));
    const unlisted = [...paths, { name: "frame", colour: "muted", points: marks }];
    return {
        series: [...series, ...unlisted.map((one) => ({ ...one, unlisted: true }))],
        legend: true,
        map: map.posed,
        x: { title: map.posed ? "x (m)" : "Frame" },
        y: map.posed ? { title: "y (m)" }
            : { title: "Sequence", min: 0, max: map.paths.length + 1, step: 1 },
    };
}

function addPictures(panel, pictures) {
    if (!pictures.length) add(panel, "p", "", "It kept none.");
    const grid = add(panel, "div", "pictures");
    pictures.forEach(({ name, place, jpeg }, i) => {
        const cell = add(grid, "div");
        Object.assign(add(cell, "img"),
                      { src: "data:image/jpeg;base64," + jpeg, alt: name, title: name });
        cell.append(`${i + 1}. ${place}`);
    });
}

function addFinalTable(experiment) {
    const batch = experiment.methods[0].vectors.mean.at(-1);
    addTable(main, ["After the last step", "% right", "Vectors", "% of batch's"],
             experiment.methods.map(({ method, vectors, accuracy }) => [
                 nameOf(method),
                 fixed(mean(accuracy.map((test) => test.mean.at(-1))), 1),
                 `${fixed(vectors.mean.at(-1), 0)} ± ${fixed(vectors.deviation.at(-1), 0)}`,
                 batch ? fixed(100 * vectors.mean.at(-1) / batch, 0) : "",
             ]));
}

function addOrderings({ orderings }) {
    const details = add(main, "details");
    add(details, "summary", "", `Orderings (${orderings.length})`);
    addTable(details, ["", "Taught, in turn", "Tested on"], orderings.map(
        ({ taught, tested }, i) => [i + 1, taught.join(", "), tested.join(", ")]));
}

function addFirstExperiment(experiment, map) {
    const { taught } = experiment.orderings[0];
    add(main, "h2", "", "Experiment 1: more runs of the same kind");
    add(main, "p", "", `A model is taught ${counted(taught.length, "sequence")}, each in ` +
        `${counted(results.batches, "interleaved step")}, and tested on another after every step.`);
    let panel = addFigure(2, "Accuracy and size at each step, averaged over " +
                          `${counted(experiment.orderings.length, "ordering")}.`);
    panel("Classification rate", Charts.lines,
          byStep(experiment, (method) => method.accuracy[0], ACCURACY));
    panel("Number of support vectors", Charts.lines,
          byStep(experiment, (method) => method.vectors, VECTORS));
    addFinalTable(experiment);

    panel = addFigure(3, "What the final models remember. (a) is the mean over the orderings; " +
                      `the rest show the first ordering (${taught.join(", ")}).` +
                      (map.posed ? "" : " Without poses, frames are laid out in their order."));
    panel("Final vectors by sequence of origin", Charts.bars, byOrigin(experiment));
    for (const method of ["memory-controlled", "fixed-partition", "default"])
        panel(`Where they lie on the path: ${nameOf(method)}`, Charts.scatter,
              onMap(map, method, method === "memory-controlled" ? map.pictures : []));
    addPictures(panel("Frames of the 1st sequence that memory-controlled kept, numbered as in (b)",
                      null, null, "wide"), map.pictures);
    addOrderings(experiment);
}

function byTest(experiment, { accuracy }) {
    const later = (stage) => stage >= experiment.lightings ? ", later" : "";
    return {
        labels: accuracy.map((_, stage) => ordinal(stage + 1)),
        series: accuracy.map((test, stage) => ({
            name: `test ${stage + 1}${later(stage)}`,
            colour: sequenceColour(stage),
            values: test.mean,
            spreads: test.deviation,
        })),
        x: { title: "After teaching this sequence" },
        y: ACCURACY,
    };
}

function addSecondExperiment(experiment) {
    const stages = experiment.orderings[0].taught.length;
    add(main, "h2", "", "Experiment 2: changing light, and the passing of time");
    add(main, "p", "", `A model is taught ${counted(experiment.lightings, "condition")} in turn` +
        (stages > experiment.lightings ? ", and then the same ones as they were later. " : ". ") +
        "After each sequence it is tested on the twins of all of them, taught or not." +
        (experiment.halved ? " These sequences have no twins, so alternate frames are taught and " +
         "tested. Neighbouring frames are alike, which flatters the conditions taught." : ""));
    const panel = addFigure(4, "Size at each step, and accuracy after each sequence, averaged " +
        `over ${counted(experiment.orderings.length, "ordering")}. Test n is the twin of the ` +
        "nth sequence taught, so in each group the bars to the right of that one are conditions " +
        "not yet seen.");
    panel("Number of support vectors", Charts.lines,
          byStep(experiment, (method) => method.vectors, VECTORS));
    for (const method of experiment.methods)
        panel(`Accuracy on each test sequence: ${nameOf(method.method)}`, Charts.bars,
              byTest(experiment, method));
    addFinalTable(experiment);
    addOrderings(experiment);
}

function addTiming(timing) {
    const [batch] = timing;
    const cell = (seconds, against, digits) =>
        `${fixed(1000 * seconds, digits)} (${fixed(against / seconds, 1)}×)`;
    add(main, "h2", "", "Timing");
    add(main, "p", "", `The last step of experiment 2's first ordering, at ` +
        `${counted(batch.frames, "frame")}, in milliseconds of one thread, from descriptors. In ` +
        "brackets: how many times as fast as retraining the batch method with no distances " +
        "kept, or as predicting with it. The paper's last step was 4.5 times as fast.");
    addTable(main, ["Method", "Vectors", "Last step", "With no distances kept", "Prediction"],
             timing.map((row) => [
                 nameOf(row.method), fixed(row.vectors, 0),
                 cell(row.step_seconds, batch.cold_seconds, 1),
                 cell(row.cold_seconds, batch.cold_seconds, 1),
                 cell(row.predict_seconds, batch.predict_seconds, 3),
             ]));
}

function addSetup({ title, sequences, frames, places, recipe, settings, version }) {
    if (title) document.querySelector("h1").append(`: ${title}`);
    const values = Object.entries(settings).map(([name, value]) => `${name} = ${value}`);
    const line = add(main, "p", "", `${counted(sequences, "sequence")}, ` +
                     `${counted(frames, "frame")}, ${counted(places, "place")}. Features: `);
    add(line, "code", "", recipe);
    line.append(`. The paper's methods have ${values.join(", ")}. Topos ${version}.`);
}

addSetup(results);
if (results.experiment1) addFirstExperiment(results.experiment1, results.map);
if (results.experiment2) addSecondExperiment(results.experiment2);
if (results.timing) addTiming(results.timing);
