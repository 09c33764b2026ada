/* Every environment at a glance, and making a new one. */
import { client, environmentPath, Problem } from "./api.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { count, number, percent } from "./format.js";
import { icon } from "./icons.js";
import { address } from "./page.js";
import { cssColour, placeColours } from "./theme.js";
import { age, badge, button, empty, field, heading, meter, select } from "./widgets.js";

const FEATURES = [["robust", "Robust: copes with changing light"],
                  ["paper", "Paper: the fastest"],
                  ["sift", "SIFT: local features"],
                  ["vector", "Vectors from the robot’s own network"]];

/* Only the default method has a cap. */
export function budgetOf({ method, reduction, max_vectors }) {
    return method === "memory-controlled" && reduction !== "span" ? max_vectors : null;
}

export function budgetUse(environment) {
    const budget = budgetOf(environment);
    return budget ? [`of ${number(budget)}`, meter(environment.support_vectors / budget)]
                  : "no cap";
}

export function figure(name, value, ...notes) {
    return h("div.figure", h("dt", name),
             h("dd", h("strong", value), " ", h("small.muted", notes)));
}

function askForEnvironment(existing) {
    async function create({ name, features }) {
        if (existing.some((environment) => environment.name === name))
            throw new Problem(409, `there is an environment called ${name}; choose another name`);
        await client(environmentPath(name)).put("", { json: { features } });
        location.hash = address(name, features === "vector" ? "" : "teach");
    }

    const rule = "Letters, digits, - and _";
    confirm({ title: "New environment", verb: "Create", tone: "primary", work: create },
        field("Name", h("input", { name: "name", required: true, pattern: "[\\w\\-]+", title: rule,
                                   maxlength: 64, autocomplete: "off", autocapitalize: "off" }),
              `${rule}. Robots use it in their address.`),
        field("Features", select({ name: "features" }, FEATURES),
              "These cannot be changed later."));
}

function placeStripe(environment) {
    const colourOf = placeColours(environment);
    return h("div.stripe", environment.places.map(({ name, vectors }) => h("span", {
        title: `${name}: ${count(vectors, "vector")}`,
        "--colour": cssColour(colourOf(name)),
        "--share": vectors,
    })));
}

function environmentCard(environment) {
    const { name, places, robots_online: online } = environment;
    return h("a.card.environment", { href: address(name) },
        h("header.spread", h("h2", name),
          h("div.row", environment.frozen && badge("frozen", "warn"),
            badge(`${count(online, "robot")} online`, online ? "good" : "plain"))),
        placeStripe(environment),
        h("dl.figures",
          figure("Places", number(places.length)),
          figure("Vectors", number(environment.support_vectors), budgetUse(environment)),
          figure("Accuracy", percent(environment.recent_accuracy))),
        h("p.muted.small", `Version ${environment.version} · updated `, age(environment.updated)));
}

export async function homeView(page) {
    const list = () => page.api.all("/v1/environments");
    const environments = await list();
    const create = page.can("admin") && button([icon("plus"), "New environment"],
        () => askForEnvironment(environments), { class: "primary" });
    page.watch(environments, list);
    if (!environments.length) {
        return empty("vectors", "No environments yet", create
            ? "An environment is one building or site. Create one, then teach it its rooms."
            : "This token sees none. Ask an admin to create one, or for another token.", create);
    }
    return [heading("Environments", "One model for each building or site.", create),
            h("div.environments", environments.map(environmentCard))];
}
