/* The charts of the dashboard and of topos-eval's report, drawn with Chart.js 3.
 *
 * A plain script that defines `Charts`; load Chart.js first. Each function draws in a <canvas>,
 * replacing any chart there, and returns the Chart.js object. The canvas fills its parent, which
 * needs `position: relative` and a height. Text takes the canvas's CSS `color`, which also chooses
 * the light or dark palette. Names are only ever drawn on the canvas, so they stay text.
 *
 * Every function takes { series, x, y, title, legend, onPick }:
 *   series  [{ name, colour, unlisted, ... }]; `colour` is an index into the palette (by default
 *           the series' own), "accent", "muted" or "faint", and `unlisted` keeps it out of the
 *           legend
 *   x, y    { title, min, max, step, integer, format(value) }, all optional
 *   title   describes the chart to screen readers
 *   legend  true or false; by default shown for 2 to 12 series
 *   onPick  called with (series index, point index) on a click
 */
"use strict";

const Charts = (() => {
    /* Neighbours stay apart under the common kinds of colour blindness. */
    const PALETTES = {
        light: ["#1f6fb8", "#d9730d", "#1a9370", "#c2458f", "#6f54c4",
                "#a88a00", "#2ea3c9", "#c8402f", "#6b8e23", "#8a6248"],
        dark: ["#62aaf0", "#f5a04a", "#45c9a0", "#ec86bf", "#a893f2",
               "#dcc23f", "#74d3ee", "#f07c6c", "#a5c95a", "#c49c80"],
    };
    const MUTED = "#8a9099";
    const NAMED = {
        light: { accent: "#17695f", muted: MUTED, faint: "#d5d9d3" },
        dark: { accent: "#63c9b8", muted: MUTED, faint: "#3a4542" },
    };
    const MARKERS = ["circle", "rect", "triangle", "rectRot", "crossRot"];
    const LARGEST_LEGEND = 12;
    const MOST_MARKED_POINTS = 40;

    /* How each canvas was last drawn, so that it can be drawn again in another theme. */
    const painters = new WeakMap();

    function isDark(element) {
        const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g) ?? [0, 0, 0];
        return Number(red) + Number(green) + Number(blue) > 384;
    }

    /* The palette's colour, as "#rrggbb", for use beside the text of `element`. */
    function colour(element, index) {
        const theme = isDark(element) ? "dark" : "light";
        return NAMED[theme][index] ?? PALETTES[theme][index % PALETTES[theme].length];
    }

    function axis(canvas, { title, min, max, step, integer, format } = {}, more = {}) {
        const color = getComputedStyle(canvas).color;
        const ticks = { color, stepSize: step, maxRotation: 0, autoSkipPadding: 12 };
        if (integer) ticks.precision = 0;
        if (step) ticks.includeBounds = false;
        if (format) ticks.callback = (value) => format(value);
        return {
            type: "linear", min, max, ticks,
            title: { display: Boolean(title), text: title, color },
            grid: { color: MUTED + "2e", borderColor: MUTED },
            ...more,
        };
    }

    function number(value, { format } = {}) {
        return format ? format(value) : value.toLocaleString("en", { maximumFractionDigits: 1 });
    }

    function options(canvas, spec, scales, label) {
        const count = spec.series.length;
        return {
            animation: false,
            maintainAspectRatio: false,
            scales,
            onClick: (_, [hit]) => hit && spec.onPick?.(hit.datasetIndex, hit.index),
            plugins: {
                legend: {
                    display: spec.legend ?? (count > 1 && count <= LARGEST_LEGEND),
                    position: "bottom",
                    labels: { color: getComputedStyle(canvas).color, usePointStyle: true,
                              boxWidth: 8, boxHeight: 8,
                              filter: (item) => !spec.series[item.datasetIndex].unlisted },
                },
                tooltip: { callbacks: { label } },
            },
        };
    }

    function draw(canvas, spec, configure) {
        const paint = () => {
            Chart.getChart(canvas)?.destroy();
            Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
            const colours = spec.series.map((one, index) => colour(canvas, one.colour ?? index));
            return new Chart(canvas, configure(colours));
        };
        canvas.setAttribute("role", "img");
        if (spec.title) canvas.setAttribute("aria-label", spec.title);
        painters.set(canvas, paint);
        return paint();
    }

    /* Calls paint(context, dataset, index) for each visible dataset, inside the chart's area. */
    function overDatasets(chart, paint) {
        const { ctx, chartArea: area } = chart;
        ctx.save();
        ctx.beginPath();
        ctx.rect(area.left, area.top, area.width, area.height);
        ctx.clip();
        chart.data.datasets.forEach((dataset, index) => {
            if (chart.isDatasetVisible(index)) paint(ctx, dataset, index);
        });
        ctx.restore();
    }

    const bands = {
        id: "bands",
        beforeDatasetsDraw: (chart) => overDatasets(chart, (context, dataset) => {
            const { x, y } = chart.scales;
            const points = dataset.data.filter((point) => point.spread !== undefined);
            const edge = (sign) => (point) => context.lineTo(
                x.getPixelForValue(point.x), y.getPixelForValue(point.y + sign * point.spread));
            context.beginPath();
            points.forEach(edge(1));
            points.reverse().forEach(edge(-1));
            context.fillStyle = dataset.borderColor + "1f";
            context.fill();
        }),
    };

    /* Many bands would hide each other. These stand side by side, a few pixels apart. */
    const errorBars = {
        id: "errorBars",
        beforeDatasetsDraw: (chart) => overDatasets(chart, (context, dataset, index) => {
            const { x, y } = chart.scales;
            const shift = 2 * (index - (chart.data.datasets.length - 1) / 2);
            context.beginPath();
            for (const point of dataset.data.filter(({ spread }) => spread)) {
                const across = x.getPixelForValue(point.x) + shift;
                context.moveTo(across, y.getPixelForValue(point.y - point.spread));
                context.lineTo(across, y.getPixelForValue(point.y + point.spread));
            }
            context.strokeStyle = dataset.borderColor + "66";
            context.stroke();
        }),
    };

    /* Axis options that make room for every spread. */
    function roomFor(points) {
        const ends = points.filter(({ spread }) => spread)
            .flatMap(({ y, spread }) => [y - spread, y + spread]).sort((a, b) => a - b);
        return { suggestedMin: ends[0], suggestedMax: ends.at(-1) };
    }

    const whiskers = {
        id: "whiskers",
        afterDatasetsDraw: (chart) => overDatasets(chart, (context, dataset, index) => {
            context.beginPath();
            dataset.spreads?.forEach((spread, i) => {
                const { x } = chart.getDatasetMeta(index).data[i];
                context.moveTo(x, chart.scales.y.getPixelForValue(dataset.data[i] - spread));
                context.lineTo(x, chart.scales.y.getPixelForValue(dataset.data[i] + spread));
            });
            context.strokeStyle = getComputedStyle(chart.canvas).color;
            context.stroke();
        }),
    };

    function describe(name, value, spread, scale) {
        return `${name}: ${number(value, scale)}` + (spread ? ` ± ${number(spread, scale)}` : "");
    }

    /* Series: { points: [{ x, y, spread }], dashed }, in order of x. A null `y` leaves a gap, and
     * `spread` draws a band that far above and below or, with over two series, an error bar. */
    function lines(canvas, spec) {
        const label = ({ dataset, raw }) => describe(dataset.label, raw.y, raw.spread, spec.y);
        const room = roomFor(spec.series.flatMap(({ points }) => points));
        return draw(canvas, spec, (colours) => ({
            type: "line",
            data: {
                datasets: spec.series.map(({ name, points, dashed, colour: own }, index) => ({
                    label: name,
                    data: points,
                    borderColor: colours[index],
                    backgroundColor: colours[index],
                    borderWidth: 2,
                    pointBorderWidth: 1,
                    clip: 5,
                    borderDash: dashed ? [6, 4] : [],
                    pointStyle: MARKERS[(Number.isInteger(own) ? own : index) % MARKERS.length],
                    pointRadius: points.length > MOST_MARKED_POINTS ? 0 : 2.5,
                })),
            },
            options: {
                ...options(canvas, spec,
                           { x: axis(canvas, spec.x), y: axis(canvas, spec.y, room) }, label),
                interaction: { mode: "nearest", axis: "x", intersect: false },
            },
            plugins: [spec.series.length > 2 ? errorBars : bands],
        }));
    }

    /* Also takes { labels, stacked }. Series: { values, spreads }, one for each label; `spreads`
     * draws whiskers on bars that stand side by side. */
    function bars(canvas, spec) {
        const stacked = Boolean(spec.stacked);
        const label = ({ dataset, raw, dataIndex }) =>
            describe(dataset.label, raw, dataset.spreads?.[dataIndex], spec.y);
        const room = roomFor(spec.series.flatMap(
            ({ values, spreads = [] }) => spreads.map((spread, i) => ({ y: values[i], spread }))));
        return draw(canvas, spec, (colours) => ({
            type: "bar",
            data: {
                labels: spec.labels,
                datasets: spec.series.map(({ name, values, spreads }, index) => ({
                    label: name,
                    data: values,
                    spreads,
                    backgroundColor: colours[index],
                    maxBarThickness: 64,
                })),
            },
            options: options(canvas, spec, {
                x: axis(canvas, spec.x, { type: "category", stacked, grid: { display: false } }),
                y: axis(canvas, spec.y,
                        { stacked, beginAtZero: true, suggestedMax: room.suggestedMax }),
            }, label),
            plugins: stacked ? [] : [whiskers],
        }));
    }

    /* Widens one axis until a unit is as long on both. It needs the area of a first layout. */
    const equalScales = {
        id: "equalScales",
        afterUpdate(chart) {
            const { x, y } = chart.scales;
            const units = [(x.max - x.min) / x.width, (y.max - y.min) / y.height];
            const unit = Math.max(...units);
            if (chart.$squaring || !(unit > 0 && unit < Infinity)) return;
            for (const [scale, pixels] of [[x, x.width], [y, y.height]]) {
                const middle = (scale.min + scale.max) / 2;
                Object.assign(chart.options.scales[scale.id],
                              { min: middle - unit * pixels / 2, max: middle + unit * pixels / 2 });
                chart.options.scales[scale.id].ticks.includeBounds = false;
            }
            chart.$squaring = true;
            chart.update();
            chart.$squaring = false;
        },
        resize(chart) {
            for (const scale of Object.values(chart.options.scales))
                scale.min = scale.max = undefined;
        },
    };

    const marks = {
        id: "marks",
        afterDatasetsDraw: (chart) => overDatasets(chart, (context, dataset, index) => {
            context.font = `bold 11px ${Chart.defaults.font.family}`;
            context.textAlign = "center";
            context.textBaseline = "middle";
            dataset.data.forEach(({ mark }, i) => {
                if (mark === undefined) return;
                const { x, y } = chart.getDatasetMeta(index).data[i];
                context.fillStyle = getComputedStyle(chart.canvas).color;
                context.beginPath();
                context.arc(x, y, 8, 0, 2 * Math.PI);
                context.fill();
                context.fillStyle = isDark(chart.canvas) ? "#000" : "#fff";
                context.fillText(mark, x, y + 1);
            });
        }),
    };

    /* Also takes { map }, which gives both axes one scale. Series: { points: [{ x, y, name,
     * mark }], path }; a path is a thin line without dots, and a `mark` a character on a disc. */
    function scatter(canvas, spec) {
        const label = ({ dataset, raw }) => [dataset.label, raw.name].filter(Boolean).join(": ");
        return draw(canvas, spec, (colours) => ({
            type: "scatter",
            data: {
                datasets: spec.series.map(({ name, points, path }, index) => ({
                    label: name,
                    data: points,
                    showLine: Boolean(path),
                    order: path ? 1 : 0,
                    borderColor: colours[index],
                    backgroundColor: colours[index] + "cc",
                    borderWidth: path ? 1 : 0,
                    pointRadius: path ? 0 : 2.75,
                    pointHitRadius: path ? 0 : 3,
                })),
            },
            options: options(canvas, spec, { x: axis(canvas, spec.x), y: axis(canvas, spec.y) },
                             label),
            plugins: spec.map ? [equalScales, marks] : [marks],
        }));
    }

    /* Frees the charts that have left the page, and draws the others again. Call it after changing
     * the theme; a change of the system's theme is noticed. */
    function repaint() {
        release();
        for (const { canvas } of Object.values(Chart.instances)) painters.get(canvas)?.();
    }

    /* Frees the charts that have left the page. */
    function release() {
        for (const chart of Object.values(Chart.instances))
            if (!chart.canvas.isConnected) chart.destroy();
    }

    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
    return { lines, bars, scatter, colour, repaint, release };
})();
