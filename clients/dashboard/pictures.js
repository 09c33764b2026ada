/* Thumbnails. An <img> cannot send a token, so each is fetched when it nears the screen. */
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
        if (!isIntersecting) continue;
        watcher.unobserve(target);
        target.load();
    }
}, { rootMargin: "300px" });

customElements.define("topos-picture", class extends HTMLElement {
    connectedCallback() {
        watcher.observe(this);
    }

    disconnectedCallback() {
        watcher.unobserve(this);
    }

    /* The icon stays for a picture that has gone, or that the browser cannot show. */
    async load() {
        const blob = await this.read?.().catch(() => null);
        if (!blob) return;
        const image = h("img", { src: URL.createObjectURL(blob), alt: this.description });
        await image.decode().then(() => fill(this, image), () => null);
        URL.revokeObjectURL(image.src);
    }
});

function picture(read, description) {
    return Object.assign(h("topos-picture", icon("picture")), { read, description });
}

export const filePicture = (file) => picture(async () => file, file.name);

export function vectorPicture(page, { id, place, thumbnail }) {
    const read = () => page.api.blob(`/vectors/${id}/thumbnail`);
    return picture(thumbnail ? read : null, `A frame of ${place}`);
}

export function reviewPicture(page, { id }) {
    const read = () => page.api.blob(`/review/${id}/thumbnail`);
    return picture(page.environment.features === "vector" ? null : read, `Frame ${id}`);
}
