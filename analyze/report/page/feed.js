// The list of events beside the map.
import { button, fill, html, note, onResize, set } from 'dom.js';
import { deed, describeSpot, teamActing } from 'events.js';
import { clock, count, number } from 'format.js';
import { countUntil } from 'lists.js';
import { nameTag } from 'players.js';

/** @typedef {import('view.js').View} View */

/** A browser is slow with more rows than this, so the list is a window on a long match. */
const MOST_ROWS = 1000;

/** @param {Spot} spot */
function cause({ kind, weapon, seconds }) {
    if (kind === 'stuck')
        return `for ${number(seconds || 0, 1)} s`;
    return `${kind === 'team kill' ? 'team kill, ' : ''}${weapon === null ? '?' : weapon}`;
}

/** @param {Spot} spot */
function story(spot) {
    const player = spot.player ? nameTag(spot.player) : html('i', {}, teamActing(spot));

    if (spot.sort === 'objective')
        return [player, html('span', { class: 'deed' }, deed(spot))];
    return [spot.killer ? nameTag(spot.killer) : html('i', {}, spot.kind),
        html('span', { class: 'cause' }, cause(spot)), player];
}

/**
 * @param {View} view
 * @param {Spot} spot
 */
function row(view, spot) {
    const attributes = {
        class: `event is-${spot.sort}`,
        tabindex: -1,
        title: describeSpot(spot),
    };

    return button(attributes, () => view.select(spot),
        html('time', {}, clock(view.match, spot.game_time)),
        html('span', { class: 'number' }, spot.number > 0 && String(spot.number)), story(spot));
}

/**
 * Chooses the spot after or before the chosen one, or else the present time.
 * @param {View} view
 * @param {1 | -1} direction
 */
export function stepSpot(view, direction) {
    const spots = view.match.spots.filter(spot => view.showsSpot(spot));
    const isOnSpot = view.time === null || view.isOnSpot();
    const chosen = view.spot && isOnSpot ? spots.indexOf(view.spot) : -1;
    const passed = view.time === null ? 0 : countUntil(spots, spot => spot.game_time, view.time);
    const next = spots[chosen >= 0 ? chosen + direction : passed - Number(direction < 0)];

    if (next)
        view.select(next);
}

/** @param {View} view */
export function feed(view) {
    const list = html('div',
        { class: 'events', role: 'group', 'aria-label': 'Events', tabindex: 0 });
    const [heading, pager] = [html('h3'), html('span')];
    /** @type {Spot[]} */
    let spots = [];
    /** @type {Map<Spot | null, HTMLElement>} */
    let rows = new Map();
    /** @type {HTMLElement | undefined} */
    let current;

    const listAround = (/** @type {number} */ index) => {
        const first = Math.max(0, Math.min(index - MOST_ROWS / 2, spots.length - MOST_ROWS));

        rows = new Map(spots.slice(first, first + MOST_ROWS).map(spot => [spot, row(view, spot)]));
        fill(list, spots.length > 0 ? [...rows.values()] : note('None to show.'));
        fill(heading,
            spots.length > MOST_ROWS && `${number(first + 1)} to ${number(first + MOST_ROWS)} of `,
            count(spots.length, 'event'), ': time, death, killer, weapon, victim');
        fill(pager,
            first > 0 && button({ id: 'earlier' }, () => turnTo(first - MOST_ROWS), 'Earlier'),
            first + MOST_ROWS < spots.length &&
                button({ id: 'later' }, () => turnTo(first + MOST_ROWS), 'Later'));
    };
    const turnTo = (/** @type {number} */ first) => {
        listAround(first + MOST_ROWS / 2);
        list.scrollTop = 0;
    };
    // scrollIntoView would scroll the page too.
    const showCurrent = () => {
        const top = current ? current.offsetTop - list.scrollTop : 0;

        if (current && (top < 0 || top + current.offsetHeight > list.clientHeight))
            list.scrollTop += top + (current.offsetHeight - list.clientHeight) / 2;
    };
    const goTo = (/** @type {number} */ index) => {
        if (spots[index] && !rows.has(spots[index]))
            listAround(index);
        const next = rows.get(spots[index]);

        if (next === current)
            return;
        if (current)
            set(current, { 'aria-current': false });
        current = next && set(next, { 'aria-current': 'true' });
        showCurrent();
    };

    view.watch(['filter'], () => {
        spots = view.match.spots.filter(spot => view.showsSpot(spot));
        listAround(0);
    });
    view.watch(['filter', 'time', 'spot'], () => {
        const { spot, time } = view;

        if (time === null || view.isOnSpot())
            goTo(spot ? spots.indexOf(spot) : -1);
        else
            goTo(countUntil(spots, each => each.game_time, time) - 1);
    });
    onResize(list, showCurrent);
    list.addEventListener('keydown', event => {
        if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
            event.preventDefault();
            list.focus();
            stepSpot(view, event.key === 'ArrowDown' ? 1 : -1);
        }
    });
    return html('div', { class: 'feed' }, html('header', {}, heading, pager), list);
}
