// Light or dark: the system's theme until the button is pressed, and always light on paper.
import { byId, fill } from 'dom.js';

const KEY = 'gbtape-theme';

/** A browser may deny a local file its storage. The choice then lasts as long as the page. */
function storage() {
    try {
        return localStorage;
    } catch {
        return { getItem: () => null, setItem: () => undefined };
    }
}

/** @param {() => void} redraw What a style sheet cannot colour. */
export function offerThemes(redraw) {
    const system = matchMedia('(prefers-color-scheme: dark)');
    let choice = storage().getItem(KEY);
    const isDark = () => choice ? choice === 'dark' : system.matches;
    const apply = (/** @type {boolean} */ isShownDark) => {
        document.documentElement.classList.toggle('dark', isShownDark);
        fill(byId('theme'), isShownDark ? 'Light theme' : 'Dark theme');
        redraw();
    };

    byId('theme').addEventListener('click', () => {
        choice = isDark() ? 'light' : 'dark';
        storage().setItem(KEY, choice);
        apply(isDark());
    });
    system.addEventListener('change', () => apply(isDark() && !matchMedia('print').matches));
    addEventListener('beforeprint', () => apply(false));
    addEventListener('afterprint', () => apply(isDark()));
    apply(isDark());
}
