// Keeps the page of `report --follow` fresh without reloading it. A page that was opened from a
// file may not fetch that file, but may load it into a hidden frame, which hands its data over.
import { html } from 'dom.js';

const FRAME_NAME = 'gbtape-refresh';

export function isRefreshFrame() {
    return window.name === FRAME_NAME && parent !== window;
}

/** @param {string} data */
export function handOverData(data) {
    // A file has no origin to name, and no page from the web can frame one.
    parent.postMessage(data, location.protocol === 'file:' ? '*' : location.origin);
}

/**
 * @param {string} firstData
 * @param {number} seconds Between two looks at the file.
 * @param {() => boolean} isBusy New data then waits.
 * @param {(data: string) => Promise<boolean>} show Says whether more is to come.
 */
export function keepFresh(firstData, seconds, isBusy, show) {
    let shown = firstData;
    let frame = html('iframe');
    let isLoading = false;
    const timer = setInterval(() => {
        if (isLoading || isBusy())
            return;
        frame.remove();
        // A new frame adds nothing to the history, and a new query gets past the cache.
        frame = html('iframe',
            { name: FRAME_NAME, hidden: true, src: `${location.pathname}?${Date.now()}` });
        isLoading = true;
        frame.addEventListener('load', () => {
            isLoading = false;
        });
        document.body.append(frame);
    }, seconds * 1000);

    addEventListener('message', async ({ source, data }) => {
        if (source !== frame.contentWindow || data === shown || isBusy())
            return;
        shown = data;
        if (!await show(data))
            clearInterval(timer);
    });
}
