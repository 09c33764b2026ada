/* Robots moving between places, live. Events bring the moves, and polling all else. */
import { fill, h } from "./dom.js";
import { byName, clock, count, percent, secondsSince } from "./format.js";
import { icon } from "./icons.js";
import { pause } from "./page.js";
import { cssColour } from "./theme.js";
import { age, badge, card, empty, heading, table } from "./widgets.js";

const ONLINE_SECONDS = 60;
const RECONNECT_MS = 2000;
const MOST_MOVES = 12;
const MOST_EMPTY_ROOMS = 24;
const GLIDE = { duration: 450, easing: "ease-in-out" };

const isOnline = ({ last_contact }) => secondsSince(last_contact) < ONLINE_SECONDS;

function rooms(page, robots) {
    const occupied = robots.map(({ place }) => place).filter((place) => place !== null);
    const known = page.environment.places.map(({ name }) => name);
    const names =
        new Set(known.length > MOST_EMPTY_ROOMS ? occupied.sort(byName) : [...known, ...occupied]);
    const marker = (robot) => h(isOnline(robot) ? "li.robot" : "li.robot.silent",
        { "data-robot": robot.robot }, icon("robots"), h("bdi", robot.robot));
    return [...names, null].map((name) => h("section.room",
        { "--colour": name !== null && cssColour(page.colourOf(name)) },
        h("h3", page.place(name)),
        h("ul", robots.filter(({ place }) => place === name).map(marker))));
}

/* Fills the board, and has each robot glide from where it stood. */
function moveTo(board, content) {
    const markers = () => [...board.querySelectorAll(".robot")];
    const before = new Map(markers().map((marker) =>
        [marker.dataset.robot, marker.getBoundingClientRect()]));
    fill(board, content);
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    for (const marker of markers()) {
        const to = marker.getBoundingClientRect(), from = before.get(marker.dataset.robot) ?? to;
        if (from.x !== to.x || from.y !== to.y)
            marker.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, GLIDE);
    }
}

function fleet(page, robots) {
    return card("Fleet", `${count(robots.length, "robot")} since the server started.`, table([
        { title: "Robot", cell: ({ robot }) => h("bdi", robot) },
        { title: "Place", cell: ({ place }) => page.place(place) },
        { title: "Sure", kind: "figure wide", cell: ({ confidence }) => percent(confidence) },
        { title: "Frames", kind: "figure wide", cell: ({ frames }) => frames },
        { title: "Unknown", kind: "figure", cell: (robot) => percent(robot.unrecognised_share) },
        { title: "Last contact", kind: "figure wide", cell: (robot) => age(robot.last_contact) },
    ], robots));
}

function recentMoves(page, moves) {
    return card("Moves", moves.length ? "Newest first." : "None since you opened this page.",
        h("ol.moves", moves.map(({ robot, place, time }) => h("li",
            h("span.muted.small", clock(time)), h("bdi", robot), "→", page.place(place)))));
}

function noRobots(page) {
    const url = `${location.origin}/v1/environments/${page.name}/predict?robot=minnie`;
    return empty("robots", "No robot has asked yet",
        ["One appears here as soon as it gives its name with a frame:",
         h("code.block", `curl --data-binary @frame.jpg '${url}'`)]);
}

/* Calls `handle` with each event, and `report` with whether the stream is open. A hidden tab lets
 * go of it, because a browser allows few connections to one server. */
async function listen(page, handle, report) {
    for (; !page.signal.aborted; await pause(RECONNECT_MS)) {
        if (document.hidden) continue;
        const stream = new AbortController(), until = { signal: stream.signal };
        page.signal.addEventListener("abort", () => stream.abort(), until);
        document.addEventListener("visibilitychange", () => stream.abort(), until);
        try {
            const events = await page.api.events(until);
            report(true);
            for await (const event of events) handle(event);
        } catch {
            /* Whatever broke the stream, the remedy is to open another. */
        }
        stream.abort();
        report(false);
    }
}

export async function robotsView(page) {
    const board = h("div.rooms"), details = h("div"), status = h("span");
    let robots = new Map(), moves = [], frame = null;

    function draw() {
        const all = [...robots.values()].sort((a, b) => byName(a.robot, b.robot));
        moveTo(board, all.length > 0 && rooms(page, all));
        fill(details, all.length ? h("div.columns", fleet(page, all), recentMoves(page, moves))
                                 : noRobots(page));
    }

    async function poll() {
        const [listed] = await Promise.all([page.api.all("/robots"), page.loadEnvironment()]);
        robots = new Map(listed.map((robot) => [robot.robot, robot]));
        draw();
    }

    function handle({ name, data }) {
        if (name !== "place") return;
        const { robot, place, confidence, time } = data;
        const known = robots.get(robot) ?? { robot, frames: null, unrecognised_share: null };
        robots.set(robot, { ...known, place, confidence, last_contact: new Date().toISOString() });
        moves = [{ robot, place, time }, ...moves.slice(0, MOST_MOVES - 1)];
        cancelAnimationFrame(frame);
        frame = requestAnimationFrame(draw);
    }

    await poll();
    page.repeat(poll);
    listen(page, handle, (open) => fill(status, open ? badge("Live", "good")
                                                     : badge("Reconnecting…", "warn")));
    return [heading("Robots", "Where each robot is now.", status), board, details];
}
