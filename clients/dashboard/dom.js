/* Builds elements. Strings only ever become text nodes, so names cannot turn into markup. */

const isShown = (child) => child !== null && child !== undefined && child !== false && child !== "";
const shown = (children) => children.flat(Infinity).filter(isShown);

function setAttribute(element, name, value) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
}

/* h("a.button.primary", { href, onclick, "--colour": … }, ...children). The attributes are
 * optional. Null and false leave out an attribute or a child, and arrays are flattened. */
export function h(selector, ...rest) {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag);
    if (classes.length) element.className = classes.join(" ");
    const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
    for (const [name, value] of Object.entries(attributes))
        if (value === "" || isShown(value)) setAttribute(element, name, value);
    element.append(...shown(rest));
    return element;
}

export function fill(element, ...children) {
    element.replaceChildren(...shown(children));
}

/* Like fill(), but what was unfolded stays so, and the focus passes to its control's successor. */
export function refill(element, ...children) {
    const identity = (control) => control.id || control.ariaLabel || control.textContent;
    const focused = document.activeElement;
    const lost = focused !== element && element.contains(focused);
    const folds = () => [...element.querySelectorAll("details")];
    const unfolded = folds().map(({ open }) => open);
    fill(element, ...children);
    folds().forEach((details, index) => { details.open = unfolded[index]; });
    if (!lost) return;
    const successor = [...element.querySelectorAll(focused.tagName)]
        .find((control) => identity(control) === identity(focused));
    (successor ?? element).focus({ preventScroll: true });
}
