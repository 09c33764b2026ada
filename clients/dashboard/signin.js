/* Asks for a token. The address is left alone, so a shared link opens once it is given. */
import { client, Problem, token } from "./api.js";
import { h } from "./dom.js";
import { checkbox, field, form, problem, submit } from "./widgets.js";

export function signInView(proceed, refusal) {
    async function signIn({ secret, lasting }) {
        const bearer = secret.trim();
        if (!/^[!-~]+$/.test(bearer))
            throw new Problem(401, "that is not a token; copy it again, and nothing around it");
        await client().get("/v1/whoami", { bearer });
        token.set(bearer, Boolean(lasting));
        proceed();
    }

    const input = h("input", { name: "secret", type: "password", required: true, autofocus: true,
                               autocomplete: "current-password" });
    return h("section.card.sign-in",
        h("header", h("h1", "Sign in"), h("p.muted", "This server needs a token.")),
        form(signIn, field("Token", input),
             checkbox("Stay signed in on this device", { name: "lasting" }),
             submit("Sign in"), refusal && problem(refusal)),
        h("p.muted.small", "Ask an admin for one. The first is made on the server, with ",
          h("code", "toposd --create-admin-token"), "."));
}
