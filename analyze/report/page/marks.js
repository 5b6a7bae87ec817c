// The marks on the map: points, items, inferred explosions, and the events.
import { fill, set, svg } from 'dom.js';
import { describeSpot, isGoal } from 'events.js';
import { clock, number, withoutPackage } from 'format.js';
import { teamColour, tint } from 'players.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */
/** @typedef {{element: SVGElement, place: Place, isShown: () => boolean}} Mark */

/** For how long a mark stays during playback. */
const SECONDS_SHOWN = 8;

/** Marks that are nearer than this many pixels cover each other. */
const COVERING = 10;

const SHAPES = {
    death: 'M-3.5-3.5l7 7m0-7l-7 7',
    stuck: 'M0-7l7 12h-14z',
    explosion: 'M0-8l2 4.5l5-1.5l-3 5l3 5l-5-1.5l-2 4.5l-2-4.5l-5 1.5l3-5l-3-5l5 1.5z',
    objective: 'M-3 8v-16l11 4.5l-11 4.5',
    goal: 'M0-9l2.6 5.6l6 .7l-4.4 4.2l1.2 6l-5.4-3l-5.4 3l1.2-6l-4.4-4.2l6-.7z',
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
function isCurrent(view, start, seconds = 0) {
    const { time } = view;

    return time === null || (view.isOnSpot() && !view.eye()) ||
        (time >= start && time <= start + seconds + SECONDS_SHOWN);
}

/**
 * @param {View} view
 * @param {Spot} spot
 */
export function hasMark(view, spot) {
    return view.showsSpot(spot) && isCurrent(view, spot.game_time, spot.seconds || 0);
}

/**
 * A point is named under the pointer.
 * @param {View} view
 * @returns {Mark[]}
 */
function pointMarks(view) {
    return view.match.points.map(point => ({
        element: svg('g', { class: 'mark point' },
            svg('title', {}, `${withoutPackage(point.id)} (${number(point.z)})`),
            svg('circle', { r: 4 })),
        place: point,
        isShown: () => view.showsHeight(point),
    }));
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
        isShown: () => view.layers.has('items') && view.showsHeight(point),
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
            view.showsHeight(blast) && view.shows(match.playerById.get(blast.instigator_id)),
    }));
}

/**
 * The clicked spot, or if one of those that it covers is already chosen, the next of them.
 * @param {View} view
 * @param {Camera} camera
 * @param {Spot} clicked
 */
function nextCovered(view, camera, clicked) {
    const { x, y } = /** @type {Place} */ (clicked.place);
    const covered = view.match.spots.filter(spot => spot.place && hasMark(view, spot) &&
        Math.hypot(spot.place.x - x, spot.place.y - y) * camera.scale < COVERING);
    const chosen = view.spot ? covered.indexOf(view.spot) : -1;

    return chosen < 0 ? clicked : covered[(chosen + 1) % covered.length];
}

/**
 * Deaths come first, so that the rarer marks lie on top.
 * @param {View} view
 * @param {Camera} camera
 * @returns {Mark[]}
 */
function spotMarks(view, camera) {
    const order = (/** @type {Spot} */ spot) => isGoal(spot) ? 2 : Number(spot.sort !== 'death');

    return [...view.match.spots].sort((a, b) => order(a) - order(b)).flatMap(spot => {
        const shape = isGoal(spot) ? 'goal' : spot.sort;
        const colour = spot.player ? spot.player.colour : teamColour(spot.team) || '--soft-ink';
        const classes = `mark spot ${shape}${spot.is_inferred ? ' inferred' : ''}`;
        const element = svg('g', { class: classes, style: tint({ colour }) },
            svg('title', {}, `${clock(view.match, spot.game_time)} ${describeSpot(spot)}`),
            svg('circle', { r: 7 }), shapeOf(shape));

        element.addEventListener('click', () => view.select(nextCovered(view, camera, spot)));
        element.addEventListener('dblclick', event => event.stopPropagation());
        return spot.place ? [{ element, place: spot.place, isShown: () => hasMark(view, spot) }] :
            [];
    });
}

/**
 * A ring around the chosen spot, the link that it was stuck on, and a line to its killer.
 * @param {View} view
 * @param {Camera} camera
 */
function highlight(view, camera) {
    const { spot } = view;
    /** @type {(from: Place, to: Place, kind: string) => SVGElement[]} */
    const line = (from, to, kind) => ['halo', kind].map(name =>
        svg('path', { class: name, d: `M${camera.project(from)}L${camera.project(to)}` }));

    if (!spot || !spot.place)
        return [];
    const [cx, cy] = camera.project(spot.place);
    const isKillerPlaced = view.isOnSpot() && spot.killer && spot.killer_x !== null;

    return [
        ...spot.link ? line(...spot.link, 'link') : [],
        ...isKillerPlaced ?
            line(spot.place, { x: Number(spot.killer_x), y: Number(spot.killer_y) }, 'ring') : [],
        ...['halo', 'ring'].map(name => svg('circle', { class: name, cx, cy, r: 13 })),
    ];
}

/** @param {View} view */
export function marksLayer(view) {
    const { camera } = view;
    const marks = [...pointMarks(view), ...itemMarks(view), ...explosionMarks(view),
        ...spotMarks(view, camera)];
    // They move together, so a pan need not place each again.
    const group = svg('g', {}, marks.map(mark => mark.element));
    const chosen = svg('g', { class: 'chosen' });
    // The list of events offers the same to the keyboard and to screen readers.
    const layer = svg('svg', { class: 'marks', 'aria-hidden': 'true' }, group, chosen);
    let scale = 0;

    camera.frame(layer);
    view.watch(['camera'], () => {
        set(group, { transform: `translate(${camera.project({ x: 0, y: 0 })})` });
        if (scale === camera.scale)
            return;
        scale = camera.scale;
        for (const { element, place } of marks)
            set(element, { transform: `translate(${place.x * scale},${place.y * scale})` });
    });
    view.watch(['filter', 'time', 'spot'], () =>
        marks.forEach(({ element, isShown }) => element.classList.toggle('off', !isShown())));
    view.watch(['spot'], () => {
        camera.anchor = view.spot && view.spot.place;
        if (camera.anchor)
            camera.reveal(camera.anchor);
    });
    view.watch(['spot', 'time', 'camera'], () => fill(chosen, highlight(view, camera)));
    return layer;
}
