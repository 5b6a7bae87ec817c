// The marks on the map: items, inferred explosions, deaths and stuck spots.
import { fill, set, svg } from 'dom.js';
import { describeSpot } from 'feed.js';
import { clock, withoutPackage } from 'format.js';
import { tint, token } from 'players.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */
/** @typedef {{element: SVGElement, place: Place, isShown: () => boolean}} Mark */

/** For how long a mark stays during playback. */
const SECONDS_SHOWN = 8;

const SHAPES = {
    death: 'M-3.5-3.5l7 7m0-7l-7 7',
    stuck: 'M0-7l7 12h-14z',
    explosion: 'M0-8l2 4.5l5-1.5l-3 5l3 5l-5-1.5l-2 4.5l-2-4.5l-5 1.5l3-5l-3-5l5 1.5z',
    item: 'M-5.5-5.5h11v11h-11z',
};

const ITEM_SIGNS = new Map([
    ['weapon', 'W'], ['ammo', 'a'], ['health', '+'], ['armour', 'S'], ['power-up', 'P'],
]);

/** @param {keyof SHAPES} shape */
function shapeOf(shape) {
    return [svg('path', { class: 'halo', d: SHAPES[shape] }), svg('path', { d: SHAPES[shape] })];
}

/**
 * A mark by itself, for a key or a list.
 * @param {keyof SHAPES} shape
 */
export function icon(shape) {
    return svg('svg', { class: `icon ${shape}`, viewBox: '-9 -9 18 18', 'aria-hidden': 'true' },
        shapeOf(shape));
}

/**
 * @param {View} view
 * @param {number} start
 * @param {number} seconds
 */
function isCurrent({ time }, start, seconds = 0) {
    return time === null || (time >= start && time <= start + seconds + SECONDS_SHOWN);
}

/**
 * @param {View} view
 * @returns {Mark[]}
 */
function itemMarks(view) {
    return view.match.points.filter(point => point.item !== null).map(point => ({
        element: svg('g', { class: 'mark item' },
            svg('title', {}, withoutPackage(point.item || '')), shapeOf('item'),
            svg('text', {}, ITEM_SIGNS.get(point.category || '') || '·')),
        place: point,
        isShown: () => view.layers.has('items'),
    }));
}

/**
 * @param {View} view
 * @returns {Mark[]}
 */
function explosionMarks(view) {
    const { match } = view;

    return match.rows('explosions').map(blast => ({
        element: svg('g', { class: 'mark explosion' },
            svg('title', {}, `${clock(match, blast.game_time)} Inferred explosion of ` +
                withoutPackage(blast.item)), shapeOf('explosion')),
        place: blast,
        isShown: () => view.layers.has('explosions') && isCurrent(view, blast.game_time) &&
            view.shows(match.playerById.get(blast.instigator_id)),
    }));
}

/**
 * Stuck spots come last, to lie on top: there are few of them.
 * @param {View} view
 * @returns {Mark[]}
 */
function spotMarks(view) {
    const order = (/** @type {Spot} */ spot) => Number(spot.kind === 'stuck');

    return [...view.match.spots].sort((a, b) => order(a) - order(b)).flatMap(spot => {
        const shape = spot.kind === 'stuck' ? 'stuck' : 'death';
        const element = svg('g', { class: `mark spot ${shape}`, style: tint(spot.player) },
            svg('title', {}, `${clock(view.match, spot.game_time)} ${describeSpot(spot)}`),
            svg('circle', { r: 7 }), shapeOf(shape));
        const isShown = () =>
            view.showsSpot(spot) && isCurrent(view, spot.game_time, spot.seconds || 0);

        element.addEventListener('click', () => view.select(spot));
        return spot.x === null || spot.y === null ? [] :
            [{ element, place: { x: spot.x, y: spot.y }, isShown }];
    });
}

/**
 * A ring around the chosen spot and, unless the players are on the move, where the killer stood.
 * @param {View} view
 * @param {Camera} camera
 */
function highlight({ spot, time }, camera) {
    if (!spot || spot.x === null || spot.y === null)
        return [];
    const [cx, cy] = camera.project({ x: spot.x, y: spot.y });
    const ring = ['halo', 'ring'].map(name => svg('circle', { class: name, cx, cy, r: 13 }));

    if (time !== null || !spot.killer || spot.killer_x === null || spot.killer_y === null)
        return ring;
    const killer = camera.project({ x: spot.killer_x, y: spot.killer_y });

    return [
        ...['halo', 'ring'].map(name => svg('path', { class: name, d: `M${cx} ${cy}L${killer}` })),
        ...ring,
        svg('g', { class: 'actor', style: tint(spot.killer) }, token(spot.killer, killer)),
    ];
}

/**
 * @param {View} view
 * @param {Camera} camera
 */
export function marksLayer(view, camera) {
    const marks = [...itemMarks(view), ...explosionMarks(view), ...spotMarks(view)];
    const chosen = svg('g', { class: 'chosen' });
    const drawChosen = () => fill(chosen, highlight(view, camera));

    camera.watch(() => {
        for (const { element, place } of marks)
            set(element, { transform: `translate(${camera.project(place)})` });
        drawChosen();
    });
    view.watch(['filter', 'time'], () =>
        marks.forEach(({ element, isShown }) => element.classList.toggle('off', !isShown())));
    view.watch(['spot'], () => {
        if (view.spot && view.spot.x !== null && view.spot.y !== null)
            camera.reveal({ x: view.spot.x, y: view.spot.y });
    });
    view.watch(['spot', 'mode'], drawChosen);
    // The list of events offers the same to the keyboard and to screen readers.
    return svg('svg', { class: 'marks', 'aria-hidden': 'true' },
        marks.map(mark => mark.element), chosen);
}
