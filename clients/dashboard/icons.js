/* Line icons on a grid of 24. They are decoration: their controls have names of their own. */

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
    overview: "M4 4v16h16M8 15l4-5 3 3 5-6",
    vectors: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
    robots: `M5 9h14v10H5zM12 9V6M9.5 13v2M14.5 13v2M2 13v2M22 13v2${circle(12, 4.5, 1.5)}`,
    ask: `M3 8h4l2-3h6l2 3h4v11H3z${circle(12, 13, 3)}`,
    teach: "M12 15V4M8 8l4-4 4 4M4 14v6h16v-6",
    review: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5",
    history: `${circle(12, 12, 8.5)}M12 7v5l3.5 2`,
    settings: `M4 7h8M17 7h3M4 17h3M12 17h8${circle(14.5, 7, 2.5)}${circle(9.5, 17, 2.5)}`,
    theme: "M20 14a8.5 8.5 0 1 1-10-10 7 7 0 0 0 10 10z",
    leave: "M10 4H4v16h6M15 8l4 4-4 4M19 12H9",
    close: "M6 6l12 12M18 6L6 18",
    plus: "M12 5v14M5 12h14",
    warning: "M12 4l9.5 16h-19zM12 10v4M12 17v.1",
    picture: `M3 5h18v14H3zM3 17l6-5 4 3 3-2 5 4${circle(16, 9, 1)}`,
};

const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
    const svg = document.createElementNS(SVG, "svg");
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.setAttribute("aria-hidden", "true");
    svg.classList.add("icon");
    svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
    return svg;
}
