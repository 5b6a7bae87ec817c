// The bar charts of weapons and damage. Every bar has its figure beside it.
import { card, fill, html, menu, note } from 'dom.js';
import { figure } from 'format.js';
import { largest } from 'lists.js';
import { nameTag } from 'players.js';

/** @typedef {{label: Child, values: Figure[], lowerBound: number}} Bars `lowerBound` is the
 * column that is one, or -1. */

/** @type {[WeaponFigure, string][]} */
const WEAPON_FIGURES = [['kills', 'Kills'], ['damage_dealt', 'Damage dealt'], ['deaths', 'Deaths'],
    ['seconds_held', 'Seconds held']];

/**
 * A column of bars under each heading.
 * @param {string[]} headings
 * @param {Bars[]} rows
 * @param {number[]} scales The value that fills each column.
 */
function barChart(headings, rows, scales) {
    /** @type {(value: Figure, column: number, isLowerBound: boolean) => HTMLElement} */
    const bar = (value, column, isLowerBound) => html('td', {}, html('div', { class: 'bar' },
        html('i', { style: `--share: ${Math.max(0, Number(value)) / scales[column]}` }),
        figure(value, 0, isLowerBound)));

    return html('div', { class: 'scroll' }, html('table', { class: 'bars' },
        html('thead', {}, html('tr', {}, html('td'),
            headings.map(heading => html('th', { scope: 'col', class: 'text' }, heading)))),
        html('tbody', {}, rows.map(({ label, values, lowerBound }) => html('tr', {},
            html('th', { scope: 'row', class: 'text' }, label),
            values.map((value, i) => bar(value, i, i === lowerBound)))))));
}

/**
 * The sum of what is known; null if nothing is.
 * @param {Figure[]} figures
 */
function total(figures) {
    return figures.reduce((sum, value) => value === null ? sum : Number(sum) + value, null);
}

/**
 * @param {MatchTables['weapons']} allUses
 * @param {Player[]} players
 */
function weaponChart(allUses, players) {
    const uses = allUses.filter(use => players.some(player => player.player_id === use.player_id));
    const lowerBound = players.some(player => player.unreported_blows) ? 1 : -1;
    const rows = [...new Set(uses.map(use => use.weapon))].map(weapon => ({
        label: html('bdi', {}, weapon === null ? 'Unknown weapon' : weapon),
        lowerBound,
        values: WEAPON_FIGURES.map(([key]) =>
            total(uses.filter(use => use.weapon === weapon).map(use => use[key]))),
    })).sort((a, b) => Number(b.values[0]) - Number(a.values[0]) ||
        Number(b.values[1]) - Number(a.values[1]));

    return barChart(WEAPON_FIGURES.map(([, heading]) => heading), rows,
        WEAPON_FIGURES.map((_, column) => largest(rows.map(row => row.values[column]), 1)));
}

/** @param {Match} match */
export function weaponsCard({ players, rows }) {
    const uses = rows('weapons');
    const box = html('div', {}, weaponChart(uses, players));
    /** @type {[string, string][]} */
    const options = players.map(player => [String(player.player_id), player.label]);
    const choice = menu('Player', [['', 'Everyone'], ...options], id =>
        fill(box, weaponChart(uses,
            players.filter(each => id === '' || `${each.player_id}` === id))));

    return uses.length === 0 ? null : card('weapons', 'Weapons', [choice], box,
        players.some(player => player.source === 'others') &&
            note('Damage and time count only the players with a connection.'));
}

/** @param {Match} match */
export function damageCard({ players }) {
    const rows = players.map(player => ({
        label: nameTag(player),
        lowerBound: player.unreported_blows ? 0 : -1,
        values: [player.damage_dealt, player.damage_taken],
    }));
    const most = largest(rows.flatMap(row => row.values));

    return most > 0 ?
        card('damage', 'Damage', [], barChart(['Dealt', 'Taken'], rows, [most, most])) : null;
}
