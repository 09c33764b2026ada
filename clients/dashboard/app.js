/* The shell: finds the view that the address names, and shows it.
 *
 * A view is a function from a Page to its content. It is built out of sight and swapped in whole,
 * so a refresh does not flicker. */
import { client, token } from "./api.js";
import { askView } from "./ask.js";
import { closeDialogs } from "./dialogs.js";
import { fill, h, refill } from "./dom.js";
import { historyView } from "./history.js";
import { homeView } from "./home.js";
import { icon } from "./icons.js";
import { overviewView } from "./overview.js";
import { address, Page, readAddress } from "./page.js";
import { reviewView } from "./review.js";
import { robotsView } from "./robots.js";
import { settingsView } from "./settings.js";
import { signInView } from "./signin.js";
import { teachView } from "./teach.js";
import { startTheme, switchTheme } from "./theme.js";
import { vectorsView } from "./vectors.js";
import { button, empty, iconButton, keepAgesFresh, linkButton } from "./widgets.js";

const VIEWS = [
    { path: "", title: "Overview", role: "read", build: overviewView },
    { path: "vectors", title: "Vectors", role: "read", build: vectorsView },
    { path: "robots", title: "Robots", role: "read", build: robotsView },
    { path: "ask", title: "Ask", role: "predict", build: askView },
    { path: "teach", title: "Teach", role: "teach", build: teachView },
    { path: "review", title: "Review", role: "read", build: reviewView },
    { path: "history", title: "History", role: "read", build: historyView },
    { path: "settings", title: "Settings", role: "admin", build: settingsView },
];

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const findView = (path) => VIEWS.find((view) => view.path === path);
const homeButton = () => linkButton("See all environments", address());

let caller = null; /* as /v1/whoami describes them, once known */
let showing = new AbortController();
let shownPath = null;

/* Null if a token is needed and there is none. */
async function identify(signal) {
    const server = client("", signal);
    if (!token.get() && (await server.get("/healthz")).tokens) return null;
    return server.get("/v1/whoami");
}

function signOut() {
    token.forget();
    caller = null;
    show();
}

function viewLink(name, { path, title }, current) {
    const attributes = { href: address(name, path), "aria-current": path === current && "page" };
    const symbol = title.toLowerCase();
    return h(`a.to-${symbol}`, attributes, icon(symbol), h("span", title));
}

/* Replacing a control between press and release would lose the click. */
function update(element, ...children) {
    const next = element.cloneNode();
    fill(next, children);
    if (!next.isEqualNode(element)) refill(element, [...next.children]);
}

function drawShell(page) {
    const name = page?.environment?.name;
    const views = name ? VIEWS.filter(({ role }) => page.can(role)) : [];
    document.title = [name && findView(page.view)?.title, name, "Topos"]
        .filter(Boolean).join(" · ");
    fill(byId("where"), name);
    byId("views").hidden = !name;
    update(byId("views"), views.map((view) => viewLink(name, view, page.view)));
    update(byId("tools"),
           caller?.tokens && iconButton("leave", `Sign out (${caller.role})`, signOut),
           iconButton("theme", "Switch between light and dark", switchTheme));
}

async function build(page) {
    if (!page.name) return homeView(page);
    await page.loadEnvironment();
    const view = findView(page.view);
    if (!view)
        return empty("warning", "There is no such view", "Check the address.", homeButton());
    if (!page.can(view.role)) {
        return empty("warning", `This view needs the role “${view.role}”`,
                     `Your token’s role is “${caller.role}”. Ask an admin for another token.`,
                     button("Sign in with another token", signOut));
    }
    return view.build(page);
}

function failure(error) {
    if (error.status === undefined) console.error(error);
    if (error.status === 404) {
        return empty("warning", `There is no environment “${readAddress().name}”`,
                     "Check the address. It may have been deleted, or moved.", homeButton());
    }
    if (error.status !== 401) {
        return empty("warning", "This could not be loaded", error.message,
                     button("Try again", show), homeButton());
    }
    const hadToken = Boolean(token.get());
    token.forget();
    caller = null;
    return signInView(show, hadToken && error.message);
}

function swapIn(where, page, content) {
    const path = address(where.name, where.view, { after: where.query.after });
    drawShell(page);
    if (path === shownPath) {
        refill(main, content);
    } else {
        fill(main, content);
        scrollTo(0, 0);
        if (shownPath) main.focus({ preventScroll: true });
    }
    main.querySelector("[autofocus]")?.focus();
    shownPath = path;
    byId("offline").hidden = true;
    main.ariaBusy = "false";
}

async function show() {
    showing.abort();
    const { signal } = showing = new AbortController();
    const where = readAddress();
    let page, content;
    main.ariaBusy = "true";
    closeDialogs();
    try {
        caller ??= await identify(signal);
        /* Slow work may end after the person has gone elsewhere, which it must not disturb. */
        page = caller && new Page(where, caller, signal, () => signal.aborted || show());
        content = page ? await build(page) : signInView(show);
    } catch (error) {
        if (!signal.aborted) content = failure(error);
    }
    if (!signal.aborted) swapIn(where, page, content);
}

startTheme();
keepAgesFresh();
byId("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", show);
show();
