// Numbers, times and the game's names as text.
import { html } from 'dom.js';

const FORMATS = [0, 1, 2, 3].map(decimals => new Intl.NumberFormat('en',
    { minimumFractionDigits: decimals, maximumFractionDigits: decimals }));

/**
 * @param {number} value
 * @param {number} decimals At most 3.
 */
export function number(value, decimals = 0) {
    return FORMATS[decimals].format(value).replace('-', '−');
}

export function unknown() {
    return html('span', { class: 'unknown', title: 'The tape cannot tell' }, '?');
}

/**
 * @param {Figure} value
 * @param {number} decimals
 * @param {boolean} isLowerBound
 */
export function figure(value, decimals = 0, isLowerBound = false) {
    if (value === null)
        return unknown();
    return isLowerBound ? html('span', { title: 'The server did not report every blow' },
        `≥${number(value, decimals)}`) : number(value, decimals);
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun, plural = `${noun}s`) {
    return `${number(amount)} ${amount === 1 ? noun : plural}`;
}

/**
 * A game time as the time since the match began: 2:05, or 1:02:05.
 * @param {MatchRow} match
 * @param {number} time
 */
export function clock(match, time) {
    const seconds = Math.max(0, Math.floor(time - match.game_start + 0.005));
    const minutes = Math.floor(seconds / 60);
    const pad = (/** @type {number} */ part) => String(part % 60).padStart(2, '0');
    const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes)}`;

    return `${lead}:${pad(seconds)}`;
}

/** @param {string} name Of a class or an object, as in XWeapons.FlakAmmoPickup. */
export function withoutPackage(name) {
    return name.slice(name.indexOf('.') + 1);
}

/** @param {Figure} team */
export function teamName(team) {
    if (team === null || team === 255)
        return 'None';
    return ['Red', 'Blue', 'Green', 'Gold'][team] || `Team ${team}`;
}

/**
 * The first of 1, 2, 5, 10, 20, ... or their tenths that is no less than `least`.
 * @param {number} least
 */
export function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));

    return power * ([1, 2, 5].find(factor => factor * power >= least) || 10);
}

/**
 * Round game times along a match, far enough apart to be labelled.
 * @param {MatchRow} match
 * @param {number} width In pixels.
 */
export function clockTicks(match, width) {
    const length = match.game_end - match.game_start;
    const least = length / Math.max(1, width / 70);
    const step = [1, 5, 10, 15, 30, 60, 120, 300, 600, 1800].find(seconds => seconds >= least) ||
        3600 * Math.ceil(least / 3600);

    return Array.from({ length: 1 + length / step }, (_, i) => match.game_start + i * step);
}
