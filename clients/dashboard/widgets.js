/* The parts that views are made of. */
import { h } from "./dom.js";
import { ago, date, NONE, number } from "./format.js";
import { icon } from "./icons.js";

const TOAST_MS = 6000;
const AGE_REFRESH_MS = 5000;

export function heading(title, lead, ...controls) {
    return h("header.heading", h("div", h("h1", title), h("p.muted", lead)),
             h("div.row", controls));
}

export function card(title, lead, ...content) {
    return h("section.card", h("header", h("h2", title), lead && h("p.muted", lead)), content);
}

/* Says why there is nothing to see, and what to do next. */
export function empty(symbol, title, advice, ...controls) {
    return h("section.empty", icon(symbol), h("h2", title), h("p.muted", advice),
             h("div.row", controls));
}

export const notice = (...content) => h("div.notice", icon("warning"), h("div", content));
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);
export const problem = (message) => h("p.problem", { role: "alert" }, message);

export function meter(share, colour) {
    return h("span.meter", { "--share": Math.min(share, 1), "--colour": colour });
}

export function age(time) {
    return h("time", { datetime: time, title: date(time) }, ago(time));
}

export function keepAgesFresh() {
    setInterval(() => {
        for (const time of document.querySelectorAll("time")) time.textContent = ago(time.dateTime);
    }, AGE_REFRESH_MS);
}

/* Rows are [name, value]. */
export function facts(rows) {
    return h("dl.facts", rows.map(([name, value]) => [h("dt", name), h("dd", value ?? NONE)]));
}

/* Columns are { title, cell(item), kind }; the kinds are "figure", "wide" (left out on a phone)
 * and "controls". */
export function table(columns, items) {
    const head = columns.map(({ title, kind }) => h("th", { class: kind, scope: "col" }, title));
    const row = (item) => h("tr", columns.map(({ cell, kind }) => {
        const value = cell(item) ?? NONE;
        return h("td", { class: kind }, typeof value === "number" ? number(value) : value);
    }));
    return h("div.scroller",
             h("table.list", h("thead", h("tr", head)), h("tbody", items.map(row))));
}

export function toast(content) {
    const element = h("p.toast", content);
    document.getElementById("toasts").replaceChildren(element);
    setTimeout(() => element.remove(), TOAST_MS);
}

/* Runs what a control started, once at a time, and shows a failure beside it. */
async function attempt(control, work) {
    if (control.ariaBusy === "true") return;
    const holder = control.closest("form, dialog");
    holder?.querySelector(".problem")?.remove();
    control.ariaBusy = "true";
    try {
        await work();
    } catch (error) {
        if (error.name === "AbortError") return;
        if (error.status === undefined) console.error(error);
        if (holder?.isConnected) holder.append(problem(error.message));
        else toast(error.message);
    } finally {
        control.ariaBusy = null;
    }
}

export function button(label, work, attributes = {}) {
    const onclick = (event) => attempt(event.currentTarget, work);
    return h("button", { type: "button", onclick, ...attributes }, label);
}

export function iconButton(symbol, label, work) {
    return button(icon(symbol), work, { class: "bare", title: label, "aria-label": label });
}

export const linkButton = (label, href, tone = "plain") => h(`a.button.${tone}`, { href }, label);
export const submit = (label, tone = "primary") => h(`button.${tone}`, { type: "submit" }, label);

/* The way out of an empty view, for those who can take it. */
export function teachButton(page) {
    return page.can("teach") && page.environment.features !== "vector" &&
        linkButton("Teach it", page.link("teach"), "primary");
}

/* `work` is given the values of the named fields. */
export function form(work, ...content) {
    const element = h("form", content);
    element.addEventListener("submit", (event) => {
        event.preventDefault();
        attempt(element, () => work(Object.fromEntries(new FormData(element))));
    });
    return element;
}

export function field(label, control, hint) {
    return h("label.field", h("span", label), control, hint && h("small.muted", hint));
}

export function checkbox(label, attributes, hint) {
    return h("label.check", h("input", { type: "checkbox", ...attributes }),
             h("span", label, hint && h("small.muted", hint)));
}

/* Options are [value, label]. */
export function select(attributes, options, chosen) {
    return h("select", attributes, options.map(([value, label]) =>
        h("option", { value, selected: String(value) === String(chosen ?? "") }, label)));
}

/* A menu that sets one parameter of the address. Its first option is the default. */
export function filter(page, label, parameter, options) {
    const chosen = page.query[parameter];
    const isListed = !chosen || options.some(([value]) => String(value) === chosen);
    const onchange = ({ target }) => {
        location.hash = page.vary({ [parameter]: target.value, after: null });
    };
    return select({ id: `filter-${parameter}`, "aria-label": label, onchange },
                  isListed ? options : [...options, [chosen, chosen]], chosen);
}

/* Takes a new place's name, or one of those that suggestions() lists. */
export function placeInput(attributes = {}) {
    return h("input", { name: "place", list: "places", required: true, pattern: ".*\\S.*",
                        autocomplete: "off", "aria-label": "Place", ...attributes });
}

export function suggestions({ places }) {
    return h("datalist", { id: "places" }, places.map(({ name }) => h("option", { value: name })));
}

/* A chart reads its colours from the page, so it is drawn once it is there. */
customElements.define("topos-chart", class extends HTMLElement {
    connectedCallback() {
        this.draw(this.querySelector("canvas"));
    }

    disconnectedCallback() {
        Charts.release();
    }
});

/* `kind` and `spec` are those of charts.js. */
export function chart(kind, spec) {
    if (!window.Chart)
        return problem("Charts need Chart.js. Install libjs-chart.js on the server.");
    const draw = (canvas) => Charts[kind](canvas, spec);
    return Object.assign(h("topos-chart", h("canvas")), { draw });
}
