// Opens the report: the menu of matches, and the order of the sections.
import { followAddress, readAddress } from 'address.js';
import { damageCard, weaponsCard } from 'bars.js';
import { botPage, coachingCard } from 'coaching.js';
import { gatherMatch, unpack } from 'data.js';
import { byId, fill, html, note, set } from 'dom.js';
import * as figures from 'figures.js';
import { clock } from 'format.js';
import { mapCard } from 'map.js';
import { matrixCard } from 'matrix.js';
import { scoresCard, teamScoresCard } from 'scores.js';
import { flaws, mapName, remarks, summary } from 'summary.js';
import { offerThemes } from 'theme.js';
import { tournament } from 'tournament.js';
import { View } from 'view.js';

/** @type {View | undefined} */
let view;

/** @param {Child[]} cards Side by side, where there is room. */
function pair(...cards) {
    return cards.some(Boolean) && html('div', { class: 'pair' }, cards);
}

/**
 * @param {Tables} tables
 * @param {MatchRow} row
 */
function showMatch(tables, row) {
    const match = gatherMatch(tables, row);
    const heading = summary(match);

    view = new View(match);
    document.title = `${mapName(match)} · gbtape report`;
    fill(byId('match'),
        heading, figures.teams(match), figures.scoreboard(match),
        figures.disagreements(match), mapCard(view), coachingCard(tables, match),
        pair(scoresCard(view), matrixCard(match)),
        pair(weaponsCard(match), damageCard(match)),
        pair(teamScoresCard(view), figures.objectives(match)),
        figures.fighting(match), figures.movement(match),
        pair(figures.items(match), figures.reactions(match)),
        figures.findings(match), figures.explosions(match), figures.lags(match),
        remarks(tables, match));
    followAddress(view, heading);
    if (view.time !== null)
        byId('map').scrollIntoView();
}

/** @param {Tables} tables */
function offerMatches(tables) {
    const { matches, tapes } = tables;
    const choice = /** @type {HTMLSelectElement} */ (byId('matches'));
    const show = () => {
        const { matchId, bot } = readAddress();
        const row = matches.find(each => each.match_id === matchId) ||
            (tables.live.length > 0 && matches[matches.length - 1]) ||
            matches.find(each => !each.is_warm_up) || matches[0];

        if (view)
            view.setPlaying(false);
        choice.value = bot === null ? String(row.match_id) : '';
        if (bot === null)
            showMatch(tables, row);
        else
            fill(byId('match'), botPage(tables, bot));
    };

    fill(choice, matches.map(row => html('option', { value: row.match_id },
        `Match ${row.match_id} of ${matches.length}: ${mapName(row)}, ${clock(row, row.game_end)}`,
        row.is_warm_up ? ', warm-up' : '',
        tapes.length > 1 && `, ${tapes[row.tape_id - 1].path}`)));
    set(choice, { hidden: matches.length === 1 });
    choice.addEventListener('change', () => {
        location.hash = choice.value;
    });
    addEventListener('hashchange', () => {
        byId('match').scrollIntoView();
        show();
    });
    fill(byId('report'), flaws(tables), tournament(tables), html('div', { id: 'match' }));
    show();
    if (readAddress().bot !== null)
        byId('match').scrollIntoView();
}

async function main() {
    const report = byId('report');

    offerThemes(() => view && view.announce('theme'));
    try {
        const tables = await unpack(byId('data').textContent || '');

        for (const { seconds_to_reload: seconds } of tables.live)
            setInterval(() => view && view.isPlaying || location.reload(), seconds * 1000);
        if (tables.matches.length > 0)
            offerMatches(tables);
        else
            fill(report, flaws(tables), note('No match was found on the tape.'));
    } catch (error) {
        fill(report, html('p', { class: 'notice' }, `This report cannot be shown: ${error}`));
    }
    set(report, { 'aria-busy': false });
}

main();
