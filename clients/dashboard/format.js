/* Numbers and times, in words. */

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const AGES = [[86400, "day", "days"], [3600, "h", "h"], [60, "min", "min"], [1, "s", "s"]];
const NOW_SECONDS = 5;

export const NONE = "–";

/* For sorting, with "room 2" before "room 10". */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

export const number = (value) => NUMBERS.format(value);
export const date = (time) => DATES.format(new Date(time));
export const clock = (time) => CLOCK.format(new Date(time));
export const secondsSince = (time) => (Date.now() - new Date(time)) / 1000;

/* Only all is 100%, since one error in a thousand is still worth seeing. */
export function percent(share) {
    if (share === null) return NONE;
    return `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;
}

export function count(value, one, many = `${one}s`) {
    return `${number(value)} ${value === 1 ? one : many}`;
}

export function bytes(value) {
    return value < 1e6 ? `${Math.round(value / 1e3)} kB` : `${(value / 1e6).toFixed(1)} MB`;
}

export function ago(time) {
    const seconds = secondsSince(time);
    if (seconds < NOW_SECONDS) return "just now";
    const [length, ...unit] = AGES.find(([shortest]) => seconds >= shortest);
    return `${count(Math.floor(seconds / length), ...unit)} ago`;
}

/* "1, 2 and 3", or "1, 2, 3 and 7 more". */
export function some(words, most = 8) {
    const all = words.length > most
        ? [...words.slice(0, most), `${number(words.length - most)} more`] : words;
    return new Intl.ListFormat("en-GB").format(all.map(String));
}
