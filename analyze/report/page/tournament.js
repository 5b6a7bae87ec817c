// What leads a report of several matches: the standings, the cross-table and the results.
import { button, card, fill, html, note } from 'dom.js';
import { figureColumn as column, table, tableCard, textColumn } from 'table.js';

const MOST_CROSSED = 64;

/** @param {string} name */
function entrant(name) {
    return html('span', { class: 'player' }, html('bdi', {}, name));
}

/** @param {Tables} tables */
function standings({ standings: rows }) {
    return tableCard('standings', 'Standings over all matches', rows, [
        { ...textColumn('Name', row => row.name), show: row => entrant(row.name) },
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
            [textColumn('Note', (/** @type {{note: string}} */ row) => row.note)] : [],
    ]);
}

/** @param {ResultRow[]} rows */
function resultTable(rows) {
    return table([
        {
            heading: 'Match',
            isText: true,
            value: row => row.match_id,
            show: row => html('a', { href: `#${row.match_id}` }, `Match ${row.match_id}`),
        },
        textColumn('Map', row => row.map || '?'),
        textColumn('Result', row => row.result),
        textColumn('Scores', row => row.scores || ''),
        textColumn('Tape', row => row.tape),
    ], rows);
}

/**
 * @param {Tables} tables
 * @param {(pair: CrossRow) => void} choose
 */
function crossTable(tables, choose) {
    const names = tables.standings.slice(0, MOST_CROSSED).map(row => row.name);
    const pairs = new Map(tables.cross.map(row => [JSON.stringify([row.name, row.opponent]), row]));
    /** @type {(name: string, opponent: string) => HTMLElement} */
    const cell = (name, opponent) => {
        const pair = pairs.get(JSON.stringify([name, opponent]));

        return html('td', {}, pair ? button({ title: `${name} against ${opponent}` },
            () => choose(pair), `${pair.wins}–${pair.draws}–${pair.losses}`) : '·');
    };

    return pairs.size > 0 && card('cross', 'Cross-table', [], html('div', { class: 'scroll' },
        html('table', {},
            html('thead', {}, html('tr', {}, html('td'),
                names.map(name => html('th', { scope: 'col' }, html('bdi', {}, name))))),
            html('tbody', {}, names.map(name => html('tr', {},
                html('th', { scope: 'row', class: 'text' }, entrant(name)),
                names.map(opponent => cell(name, opponent))))))),
    note('Wins, draws and losses of the row against the column. A cell leads to its matches.'));
}

/** @param {Tables} tables */
export function tournament(tables) {
    const results = tables.results.filter(row => row.status !== 'warm-up');
    const list = html('div');
    const showAll = () => fill(list, resultTable(results));
    const choose = (/** @type {CrossRow} */ pair) => {
        const ids = pair.matches.split(',').map(Number);

        fill(list, note(`${pair.name} against ${pair.opponent} `, button({}, showAll, 'Show all')),
            resultTable(results.filter(row => ids.includes(row.match_id))));
        list.scrollIntoView({ block: 'nearest' });
        if (ids.length === 1)
            location.hash = String(ids[0]);
    };

    if (results.length < 2)
        return [];
    showAll();
    return [standings(tables), crossTable(tables, choose), card('results', 'Results', [], list)];
}
