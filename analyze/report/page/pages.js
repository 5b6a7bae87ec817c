// The pages of the report, the order of their sections, and the bar that leads between them.
import { applyAddress, readAddress } from 'address.js';
import { damageCard, weaponsCard } from 'bars.js';
import { botPage, coachingCard } from 'coaching.js';
import { gatherMatch } from 'data.js';
import { byId, fill, html, note, set } from 'dom.js';
import * as figures from 'figures.js';
import { clock, count } from 'format.js';
import { mapCard } from 'map.js';
import { matrixCard } from 'matrix.js';
import { scoresCard, teamScoresCard } from 'scores.js';
import { flaws, mapName, remarks, simulationNote, summary } from 'summary.js';
import { entrantPage, isTournament, tournament } from 'tournament.js';
import { View } from 'view.js';

/** @typedef {{title: string, sections: Child[], view?: View, start?: Element | null}} Page */

/** @param {Child[]} cards Side by side, where there is room. */
function pair(...cards) {
    return cards.some(Boolean) && html('div', { class: 'pair' }, cards);
}

/**
 * @param {Tables} tables
 * @param {MatchRow} row
 * @param {View | undefined} last
 * @returns {Page}
 */
function matchPage(tables, row, last) {
    const match = gatherMatch(tables, row);
    const view = new View(match, last);

    applyAddress(view);

    const map = mapCard(view);
    const sections = [
        summary(match), figures.teams(match), figures.scoreboard(match),
        figures.disagreements(match), map, coachingCard(match),
        pair(teamScoresCard(view), figures.objectives(match)),
        pair(scoresCard(view), matrixCard(match)),
        pair(weaponsCard(match), damageCard(match)),
        figures.fighting(match), figures.movement(match),
        pair(figures.items(match), figures.reactions(match)),
        figures.findings(match), figures.explosions(match), figures.lags(match),
        remarks(tables, match), ...tables.live.length > 0 ? tournament(tables) : [],
    ];
    const start = map.querySelector('#moment') || (view.time === null ? null : map);

    return { title: mapName(match), sections, view, start };
}

/**
 * The latest of those that are running, or else of all.
 * @param {MatchRow[]} matches
 */
function latest(matches) {
    return [...matches].sort((a, b) => b.is_running - a.is_running ||
        (b.started_at || '').localeCompare(a.started_at || '') || b.match_id - a.match_id)[0];
}

/**
 * @param {Tables} tables
 * @param {string} name
 * @returns {Page}
 */
function missingPage({ matches }, name) {
    return {
        title: 'No such match',
        sections: [html('p', { id: 'missing', class: 'notice' },
            `There is no match ${name}: this report has `,
            count(matches.length, 'match', 'matches'), '. ',
            html('a', { href: '#' }, 'Go to its start'))],
    };
}

/**
 * @param {Tables} tables
 * @param {View | undefined} last
 * @returns {Page}
 */
function choosePage(tables, last) {
    const { matches } = tables;
    const { match, fields } = readAddress();
    const [bot, entrant] = ['bot', 'entrant'].map(name => fields.get(name));

    if (matches.length === 0)
        return { title: 'No match', sections: [note('No match was found on the tape.')] };
    if (bot !== null)
        return { title: bot, sections: botPage(tables, bot) };
    if (entrant !== null)
        return { title: entrant, sections: entrantPage(tables, entrant, fields.get('against')) };
    if (match !== '') {
        const row = matches.find(each => String(each.match_id) === match);

        return row ? matchPage(tables, row, last) : missingPage(tables, match);
    }
    if (tables.live.length > 0)
        return matchPage(tables, latest(matches), last);
    if (isTournament(tables))
        return { title: 'Standings', sections: tournament(tables) };
    return matchPage(tables, matches.find(each => !each.is_warm_up) || matches[0], last);
}

/**
 * The page that the address names.
 * @param {Tables} tables
 * @param {View | undefined} last Of the page before.
 * @returns {Page}
 */
export function pageFor(tables, last) {
    const page = choosePage(tables, last);

    return { ...page, sections: [flaws(tables), ...simulationNote(tables), ...page.sections] };
}

/**
 * @param {Tables} tables
 * @param {Page} page
 */
export function fillBar(tables, { view }) {
    const { matches, tapes, live } = tables;
    const choice = /** @type {HTMLSelectElement} */ (byId('matches'));
    const isAtStart = location.hash === '';
    const options = [
        html('option', { value: '', hidden: true }, 'Choose a match'),
        ...matches.map(row => html('option', { value: row.match_id },
            `Match ${row.match_id} of ${matches.length}: ${mapName(row)}, `,
            row.is_running ? 'in progress' : clock(row, row.game_end),
            row.is_warm_up ? ', warm-up' : '',
            row.is_simulated ? ', simulated' : '',
            tapes.length > 1 && `, ${tapes[row.tape_id - 1].path}`)),
    ];

    // New options would close the menu, if it is open.
    if (choice.textContent !== options.map(option => option.textContent).join(''))
        fill(choice, options);
    choice.value = view ? String(view.match.match_id) : '';
    set(choice, { hidden: matches.length < 2 });
    fill(set(byId('start'), {
        hidden: live.length === 0 && !isTournament(tables), 'aria-current': isAtStart && 'page',
    }), live.length === 0 ? 'Standings' : `Follow${isAtStart ? 'ing' : ''} the running match`);
}
