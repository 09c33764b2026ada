/* Light and dark, and the colours of places. The theme is the system's until one is chosen. */

const THEME_KEY = "topos-theme";
const COLOURS = 10;
const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

function applyTheme() {
    root.dataset.theme = localStorage.getItem(THEME_KEY) ?? systemTheme();
    for (let index = 0; index < COLOURS; index++)
        root.style.setProperty(`--place-${index}`, Charts.colour(document.body, index));
    if (window.Chart) Charts.repaint();
}

export function startTheme() {
    systemIsDark.addEventListener("change", applyTheme);
    applyTheme();
}

export function switchTheme() {
    const theme = root.dataset.theme === "dark" ? "light" : "dark";
    if (theme === systemTheme()) localStorage.removeItem(THEME_KEY);
    else localStorage.setItem(THEME_KEY, theme);
    applyTheme();
}

/* As the server compares the names of places. */
export const fold = (name) => name.trim().normalize().toLowerCase();

/* Gives each name its index in the charts' palette, or "muted" if the environment lacks it. */
export function placeColours(environment) {
    const indexes = new Map(environment.places.map(({ name }, i) => [fold(name), i % COLOURS]));
    return (name) => indexes.get(fold(name)) ?? "muted";
}

export const cssColour = (index) => (index === "muted" ? "var(--faint)" : `var(--place-${index})`);
