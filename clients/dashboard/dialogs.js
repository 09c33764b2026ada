/* Modal dialogs. The browser keeps the focus inside one, closes it on Escape, and then gives the
 * focus back. */
import { h } from "./dom.js";
import { button, form, iconButton, submit } from "./widgets.js";

export function openDialog(title, ...content) {
    const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
        h("header", h("h2", { tabindex: -1 }, title),
          iconButton("close", "Close", () => dialog.close())),
        content);
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
}

export function closeDialogs() {
    for (const dialog of [...document.querySelectorAll("dialog")].reverse()) dialog.close();
}

/* A form that runs `work` on its values, and stays open if that fails. Where it has no field to
 * fill, the focus starts on Cancel. */
export function confirm({ title, verb, tone = "danger", work }, ...content) {
    const cancel = button("Cancel", () => dialog.close());
    const finish = async (values) => {
        await work(values);
        dialog.close();
    };
    const dialog = openDialog(title,
                              form(finish, content, h("footer", cancel, submit(verb, tone))));
    (dialog.querySelector("input") ?? cancel).focus();
}

/* The dialog of an item, which the address names while it is open. */
export function openItem(page, id, title, ...content) {
    if (page.signal.aborted) return;
    const dialog = openDialog(title, content);
    if (id === null) return;
    page.noteOpen(id);
    dialog.addEventListener("close", () => page.noteOpen(null));
}
