// Opens the report, and draws the page that the address names.
import { addressOfView } from 'address.js';
import { unpack } from 'data.js';
import { byId, fill, html, set } from 'dom.js';
import { handOverData, isRefreshFrame, keepFresh } from 'live.js';
import { fillBar, pageFor } from 'pages.js';
import { restorePlace, takePlace } from 'place.js';
import { offerThemes } from 'theme.js';

/** Browsers refuse to change the address many times a second. */
const MILLISECONDS_BETWEEN_SAVES = 400;

/** @type {Tables} */
let tables;
/** @type {import('pages.js').Page | undefined} */
let page;
/** The address of what is drawn. The browser's changes first when a link is followed. */
let shownHash = '';
/** While the view is as it was drawn, the address stays as the reader wrote it. */
let drawnAddress = '';
let saveTimer = 0;

/** Writes the view into the address, and the place on the page into the history. */
function save() {
    const address = page && page.view && addressOfView(page.view);

    if (!page || location.hash !== shownHash)
        return;
    history.replaceState(takePlace(), '', address && address !== drawnAddress ? address : null);
    drawnAddress = address || '';
    if (location.hash !== shownHash)
        fillBar(tables, page);
    shownHash = location.hash;
}

function saveSoon() {
    saveTimer = saveTimer || setTimeout(() => {
        saveTimer = 0;
        save();
    }, MILLISECONDS_BETWEEN_SAVES);
}

function draw() {
    const last = page && page.view;

    if (last)
        last.setPlaying(false);
    page = pageFor(tables, last);
    shownHash = location.hash;
    drawnAddress = page.view ? addressOfView(page.view) : '';
    document.title = `${page.title} · gbtape report`;
    fillBar(tables, page);
    fill(byId('report'), page.sections);
    if (page.view)
        page.view.watch(['filter', 'spot', 'time', 'camera'], saveSoon);
    if (history.state)
        restorePlace(history.state);
    else if (page.start)
        page.start.scrollIntoView();
    else
        scrollTo(0, 0);
}

/** @param {string} data */
async function refresh(data) {
    const fresh = await unpack(data);

    save();
    tables = fresh;
    draw();
    return tables.live.length > 0;
}

/** It would stop the playback, or take a slider from under the pointer. */
function isBusy() {
    return Boolean(page && page.view && page.view.isPlaying) ||
        document.querySelector(':active') !== null;
}

/** @param {boolean} isPrinting */
function fitToPaper(isPrinting) {
    if (page && page.view)
        page.view.camera.fitToPaper(isPrinting);
}

function listen() {
    history.scrollRestoration = 'manual';
    addEventListener('hashchange', draw);
    addEventListener('click', save, true);
    addEventListener('change', save, true);
    addEventListener('scroll', saveSoon, true);
    addEventListener('beforeprint', () => fitToPaper(true));
    addEventListener('afterprint', () => fitToPaper(false));
    byId('matches').addEventListener('change', ({ target }) => {
        location.hash = /** @type {HTMLSelectElement} */ (target).value;
    });
}

/** @param {string} data */
async function main(data) {
    offerThemes(() => page && page.view && page.view.announce('theme'));
    try {
        tables = await unpack(data);
        listen();
        draw();
        for (const { seconds_to_reload: seconds } of tables.live)
            keepFresh(data, seconds, isBusy, refresh);
    } catch (error) {
        fill(byId('report'),
            html('p', { class: 'notice' }, `This report cannot be shown: ${error}`));
    }
    set(byId('report'), { 'aria-busy': false });
}

(isRefreshFrame() ? handOverData : main)(byId('data').textContent || '');
