// The bot's eye on the map: where it faces, whom it sees, where it is sent, and what it shoots at.
import { html, svg } from 'dom.js';
import { tint } from 'players.js';
import { wayTo } from 'walks.js';

/** @typedef {import('eye.js').EyeState} EyeState */
/** @typedef {import('view.js').View} View */

const FACING = 'M0 0L42-24A48 48 0 0 1 42 24z';
const GOAL = 'M0-7l7 7l-7 7l-7-7z';
const HIT = 'M0-15l3 9l9-5l-5 9l9 2l-9 3l5 9l-9-5l-3 9l-3-9l-9 5l5-9l-9-3l9-2l-5-9l9 5z';
/** How far a shot with no known target is drawn, in the units of a walk. */
const SHOT_LENGTH = 250;

/**
 * The server aims at a target only while it is in sight.
 * @param {View} view
 * @param {EyeState} state
 * @returns {Place}
 */
function aimedAt({ match, time }, { target, seen, aim, place, tick }) {
    const [there] = target && seen.includes(target) ? wayTo(target, Number(time), 0) : [];
    const angle = Number(tick.heading) * Math.PI / 180;
    const length = SHOT_LENGTH * match.walk_unit;

    return there || aim ||
        { x: place.x + length * Math.cos(angle), y: place.y + length * Math.sin(angle) };
}

/**
 * @param {View} view
 * @param {Player} player
 * @param {EyeState} state
 */
export function eyeMarks(view, player, state) {
    const { camera } = view;
    const { place, tick, seen, move, isFiring, isHitting } = state;
    const at = (/** @type {Place} */ there) => `translate(${camera.project(there)})`;
    /** @type {(kind: string, to: Place) => SVGElement} */
    const line = (kind, to) =>
        svg('path', { class: kind, d: `M${camera.project(place)}L${camera.project(to)}` });
    const aim = aimedAt(view, state);

    return svg('g', { class: 'eye', style: tint(player) },
        tick.heading !== null && svg('path',
            { class: 'facing', d: FACING, transform: `${at(place)} rotate(${tick.heading})` }),
        seen.flatMap(other => wayTo(other, Number(view.time), 0)).map(to => line('sight', to)),
        move && move.goal && [line('order', move.goal),
            svg('path', { class: 'goal', d: GOAL, transform: at(move.goal) })],
        isFiring && [line(isHitting ? 'fire hit' : 'fire miss', aim), isHitting ?
            svg('path', { class: 'burst', d: HIT, transform: at(aim) }) :
            svg('circle', { class: 'fire miss', r: 14, transform: at(aim) })]);
}

/** What the marks mean. */
export function eyeKey() {
    const kinds = [['sight', 'sees'], ['order', 'is sent to'], ['fire hit', 'hits'],
        ['fire miss', 'misses']];

    return kinds.map(([kind, words]) => html('span', {},
        svg('svg', { class: 'eye', viewBox: '0 -5 26 10', 'aria-hidden': 'true' },
            svg('path', { class: kind, d: 'M2 0H24' })), words));
}
