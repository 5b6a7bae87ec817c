// How a player is marked. A number or a name goes with the colour.
import { html, svg } from 'dom.js';

/** theme.css has this many. */
const [COLOURS, TEAMS] = [8, 4];

/** A chart of every pair, or with a line for each, can be read for no more players than this. */
export const MOST_CHARTED = 32;

/** @param {number} number A player's. */
export function playerColour(number) {
    return `--player-${(number - 1) % COLOURS + 1}`;
}

/** @param {Figure} team */
export function teamColour(team) {
    return team !== null && team >= 0 && team < TEAMS ? `--team-${team}` : null;
}

/**
 * A style that gives an element's --player the colour of that player.
 * @param {{colour: string}} player
 */
export function tint(player) {
    return `--player: var(${player.colour})`;
}

/**
 * The dashes of a player's lines.
 * @param {{number: number}} player
 */
export function dashes(player) {
    return [[], [7, 3], [2, 3]][(player.number - 1) % 3];
}

/**
 * Badges are round, but square for the second of two teams.
 * @param {Player} player
 */
function isSquare({ team }) {
    return team === 1;
}

/** @param {Player} player */
export function badge(player) {
    return html('span', { class: isSquare(player) ? 'badge square' : 'badge', style: tint(player) },
        String(player.number));
}

/**
 * The badge, for the map.
 * @param {Player} player
 * @param {[number, number]} centre
 */
export function token(player, [x, y]) {
    const rx = isSquare(player) ? 2 : 9;

    return [svg('rect', { x: x - 9, y: y - 9, width: 18, height: 18, rx }),
        svg('text', { x, y }, String(player.number))];
}

/** @param {Player} player */
export function nameTag(player) {
    return html('span', { class: 'player', title: player.label },
        badge(player), html('bdi', {}, player.label));
}

/**
 * For SVG, which cannot cut text short by itself.
 * @param {string} label
 * @param {number} room In letters.
 */
export function shortName(label, room) {
    const letters = Array.from(label);

    return letters.length > room ? `${letters.slice(0, room - 1).join('')}…` : label;
}
