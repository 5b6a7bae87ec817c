// The top of a match's page: what was played, how it went, and what to doubt.
import { html } from 'dom.js';
import { clock, number, teamName, unknown, withoutPackage } from 'format.js';
import { MOST_CHARTED, nameTag } from 'players.js';

const MOST_TYPES_NAMED = 8;

/** @param {MatchRow} match */
export function mapName(match) {
    return match.map === null ? 'Unknown map' : match.map;
}

/**
 * @param {string} label
 * @param {Child | Child[]} value
 */
function tile(label, value) {
    return html('div', { class: 'tile' }, html('dt', {}, label), html('dd', {}, value));
}

/** @param {Match} match */
function result({ players, rows }) {
    const [{ status, result: words, is_inferred: isInferred }] = rows('results');
    const winner = players.find(player => player.outcome === 'win');

    if (status === 'warm-up' || status === 'unopposed')
        return null;
    if (!winner)
        return tile('Result', html('bdi', {}, words[0].toUpperCase() + words.slice(1)));
    return tile(isInferred ? 'Winner (inferred)' : 'Winner', winner.team === null ||
        winner.team === 255 ? nameTag(winner) : `${teamName(winner.team)} team`);
}

/** @param {Match} match */
export function summary(match) {
    const [deaths, stuck] = ['death', 'stuck'].map(sort =>
        match.spots.filter(spot => spot.sort === sort).length);
    const disqualified = match.players.filter(player => player.is_disqualified);
    const mutators = match.rows('mutators').map(row => withoutPackage(row.mutator));
    const watchers = match.rows('spectators').map(row =>
        row.is_inferred ? `${row.name} (inferred)` : row.name);
    const about = [
        match.game_type,
        match.dialect !== 'ut2004' && match.dialect,
        match.is_warm_up && 'warm-up',
        match.is_simulated && 'simulated',
        match.started_at && match.started_at.replace('T', ' ').replace('Z', ' UTC'),
        match.tape.path,
        mutators.length > 0 && `mutators: ${mutators.join(', ')}`,
        watchers.length > 0 && `spectators: ${watchers.join(', ')}`,
    ];

    return html('section', { id: 'summary' },
        html('div', {}, html('h1', {}, mapName(match)),
            html('p', { class: 'note' }, about.filter(Boolean).join(' · '))),
        html('dl', {}, result(match),
            disqualified.length > 0 && tile('Disqualified', disqualified.map(nameTag)),
            tile('Length', clock(match, match.game_end)),
            tile('Players', number(match.players.length)),
            tile('Deaths', match.has_kills ? number(deaths) : unknown()),
            tile('Stuck', match.players.some(player => player.times_stuck !== null) ?
                number(stuck) : unknown())));
}

/**
 * Every tape's, since a flaw can hide a whole match.
 * @param {Tables} tables
 */
export function flaws(tables) {
    return tables.flaws.length > 0 && html('section', { id: 'flaws', class: 'notice' },
        html('h2', {}, 'The recording is not whole, so figures may be too low'),
        html('ul', {}, tables.flaws.map(({ tape_id: id, flaw }) =>
            html('li', {}, `${tables.tapes[id - 1].path}: ${flaw}`))));
}

/** @param {Tables} tables */
export function simulationNote({ simulation }) {
    return simulation.map(row => html('p', { id: 'simulated', class: 'notice' }, row.note));
}

/**
 * What was not understood, and what was thinned out.
 * @param {Tables} tables
 * @param {Match} match
 */
export function remarks({ detail: [detail] }, match) {
    const skipped = match.rows('skipped').sort((a, b) => b.lines - a.lines).map(row =>
        `${number(row.lines)} ${row.reason} ${row.type || 'of other types'}`);
    const thinned = [
        detail.seconds_per_point > 0.2 && `a place every ${detail.seconds_per_point} s`,
        detail.cells_joined > 1 && 'a coarser heat map',
        !detail.has_shots && 'no shots in the playback',
        match.isEyeThinned && 'the bot’s eye only around its advice and some events',
        match.spots.some(spot => !spot.has_lines) && 'protocol lines for only some events',
        match.players.length > MOST_CHARTED &&
            `only the first ${MOST_CHARTED} players in the matrix and the chart of scores`,
    ].filter(Boolean);

    return html('div', { id: 'remarks', class: 'note' },
        skipped.length > 0 && html('p', {}, 'Lines not understood: ',
            skipped.slice(0, MOST_TYPES_NAMED).join(', '),
            skipped.length > MOST_TYPES_NAMED ? ' and more.' : '.'),
        thinned.length > 0 && html('p', {},
            `To stay small, this report has ${thinned.join(', ')}. Its figures count everything.`));
}
