// Several matches together: the standings, the cross-table, the results, and an entrant's page.
import { pageAddress } from 'address.js';
import { card, html, note } from 'dom.js';
import { count, figure, number } from 'format.js';
import { figureColumn as column, tableCard, textColumn } from 'table.js';

/** @typedef {Tables['standings'][number]} Standing */

const MOST_CROSSED = 64;

/** @param {string} name */
function entrantLink(name) {
    return html('a', { class: 'player', href: pageAddress({ entrant: name }) },
        html('bdi', {}, name));
}

/** @param {CrossRow} pair */
function pairingLink({ name, opponent, wins, draws, losses }) {
    return html('a', {
        href: pageAddress({ entrant: name, against: opponent }),
        title: `${name} against ${opponent}`,
    }, `${wins}–${draws}–${losses}`);
}

/** @param {Standing} row */
function possibleRanks({ best_rank: best, worst_rank: worst }) {
    return best === worst ? '' : `${best} to ${worst}`;
}

/** @param {Standing[]} rows */
function standings(rows) {
    return tableCard('standings', 'Standings over all matches', rows, [
        {
            heading: 'Rank and name',
            isText: true,
            value: row => row.rank,
            show: row => html('span', {}, html('b', { class: 'rank' }, figure(row.rank)),
                entrantLink(row.name)),
        },
        {
            ...textColumn('Could be', possibleRanks),
            hint: 'The ranks that so few matches leave open',
        },
        column('rating', 'Rating', { hint: 'On the Elo scale' }),
        column('uncertainty', '±', { hint: 'One standard deviation' }),
        column('matches', 'Matches'),
        column('wins', 'Wins', { hasBar: true }),
        column('draws', 'Draws'),
        column('losses', 'Losses'),
        column('crashes', 'Crashes'),
        column('kills', 'Kills'),
        column('deaths', 'Deaths'),
        ...rows.some(row => row.note) ?
            [{ ...textColumn('Note', (/** @type {Standing} */ row) => row.note), wraps: true }] :
            [],
    ]);
}

/** @param {ResultRow[]} rows */
function results(rows) {
    return tableCard('results', 'Results', rows, [
        {
            heading: 'Match',
            isText: true,
            value: row => row.match_id,
            show: row => html('a', { href: `#${row.match_id}` }, `Match ${row.match_id}`),
        },
        textColumn('Map', row => row.map || '?'),
        { ...textColumn('Result', row => row.result), wraps: true },
        { ...textColumn('Scores', row => row.scores || ''), wraps: true },
        { ...textColumn('Tape', row => row.tape), wraps: true },
    ]);
}

/** @param {Tables} tables */
function crossTable(tables) {
    const names = tables.standings.slice(0, MOST_CROSSED).map(row => row.name);
    const pairs = new Map(tables.cross.map(row => [JSON.stringify([row.name, row.opponent]), row]));
    /** @type {(name: string, opponent: string) => HTMLElement} */
    const cell = (name, opponent) => {
        const pair = pairs.get(JSON.stringify([name, opponent]));

        return html('td', {}, pair ? pairingLink(pair) : '·');
    };

    return pairs.size > 0 && card('cross', 'Cross-table', [], html('div', { class: 'scroll' },
        html('table', {},
            html('thead', {}, html('tr', {}, html('td'),
                names.map(name => html('th', { scope: 'col' }, html('bdi', {}, name))))),
            html('tbody', {}, names.map(name => html('tr', {},
                html('th', { scope: 'row', class: 'text' }, entrantLink(name)),
                names.map(opponent => cell(name, opponent))))))),
    note('Wins, draws and losses of the row against the column. A cell leads to its matches.',
        tables.standings.length > names.length && ` It has the first ${names.length} of ` +
            `${number(tables.standings.length)} entrants. Each one’s page has all its pairings.`));
}

/** @param {Tables} tables */
function played({ results: rows }) {
    return rows.filter(row => row.status !== 'warm-up');
}

/** @param {Tables} tables */
export function isTournament(tables) {
    return played(tables).length > 1;
}

/** @param {Tables} tables */
export function tournament(tables) {
    return isTournament(tables) ?
        [standings(tables.standings), crossTable(tables), results(played(tables))] : [];
}

/**
 * The matches of one entrant, or of a pairing.
 * @param {Tables} tables
 * @param {string} name
 * @param {string | null} opponent
 */
export function entrantPage(tables, name, opponent) {
    const [own, theirs] = [name, opponent === null ? name : opponent].map(entrant =>
        new Set(tables.players.filter(row => row.entrant === entrant).map(row => row.match_id)));
    const rows = tables.results.filter(row => own.has(row.match_id) && theirs.has(row.match_id));
    const pairings = tables.cross.filter(row =>
        row.name === name && (opponent === null || row.opponent === opponent));
    const coaching = html('a', { href: pageAddress({ bot: name }) }, `Coaching of ${name}`);

    return [
        html('section', { id: 'summary' }, html('div', {},
            html('h1', {}, name, opponent !== null && ` against ${opponent}`),
            note(count(rows.length, 'match', 'matches'),
                tables.advice.some(row => row.name === name) && [' · ', coaching]))),
        standings(tables.standings.filter(row => row.name === name || row.name === opponent)),
        results(rows),
        tableCard('pairings', 'Pairings', pairings, [
            {
                ...textColumn('Against', row => row.opponent),
                show: row => entrantLink(row.opponent),
            },
            { heading: 'Wins, draws and losses', value: row => row.wins, show: pairingLink },
        ]),
    ];
}
