// Opens the report: the menu of matches, the theme, and the order of the sections.
import { damageCard, weaponsCard } from 'bars.js';
import { gatherMatch, unpack } from 'data.js';
import { byId, fill, html, note, set } from 'dom.js';
import * as figures from 'figures.js';
import { clock } from 'format.js';
import { mapCard } from 'map.js';
import { matrixCard } from 'matrix.js';
import { scoresCard, teamScoresCard } from 'scores.js';
import { flaws, mapName, remarks, summary } from 'summary.js';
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

    if (view)
        view.setPlaying(false);
    view = new View(match);
    document.title = `${mapName(match)} · gbtape report`;
    fill(byId('match'),
        summary(match), figures.teams(match), figures.scoreboard(match),
        figures.disagreements(match), mapCard(view),
        pair(scoresCard(view), matrixCard(match)),
        pair(weaponsCard(match), damageCard(match)),
        pair(teamScoresCard(view), figures.objectives(match)),
        figures.fighting(match), figures.movement(match),
        pair(figures.items(match), figures.reactions(match)),
        figures.findings(match), figures.explosions(match), figures.lags(match),
        remarks(tables, match));
}

/**
 * The address ends in the match's number, so that it can be linked to.
 * @param {Tables} tables
 */
function offerMatches(tables) {
    const { matches, tapes } = tables;
    const choice = /** @type {HTMLSelectElement} */ (byId('matches'));
    const show = () => {
        const row = matches.find(each => `#${each.match_id}` === location.hash) ||
            (tables.live.length > 0 && matches[matches.length - 1]) ||
            matches.find(each => !each.is_warm_up) || matches[0];

        choice.value = String(row.match_id);
        showMatch(tables, row);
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
        show();
        byId('match').scrollIntoView();
    });
    fill(byId('report'), flaws(tables), tournament(tables), html('div', { id: 'match' }));
    show();
}

/** The theme is the system's until the button is pressed. */
function offerThemes() {
    const system = matchMedia('(prefers-color-scheme: dark)');
    const root = document.documentElement;
    const apply = (/** @type {boolean} */ isDark) => {
        root.classList.toggle('dark', isDark);
        fill(byId('theme'), isDark ? 'Light theme' : 'Dark theme');
        if (view)
            view.announce('theme');
    };

    byId('theme').addEventListener('click', () => apply(!root.classList.contains('dark')));
    system.addEventListener('change', () => apply(system.matches));
    apply(system.matches);
}

async function main() {
    const report = byId('report');

    offerThemes();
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
