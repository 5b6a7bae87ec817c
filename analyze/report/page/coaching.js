// A bot's own page, over all its matches, and the card that leads there from a match.
import { momentAddress, pageAddress } from 'address.js';
import { gatherAdvice } from 'data.js';
import { card, html, note } from 'dom.js';
import { clock, count, number } from 'format.js';
import { nameTag } from 'players.js';
import { figureColumn as column, tableCard, textColumn } from 'table.js';
import { SECONDS_OF_RUN_UP } from 'view.js';

/** What each habit's figure counts, where that is not a share of its life. */
const UNITS = new Map([
    ['accuracy', '% of shots'], ['first shot', 'seconds'], ['starting weapon', '% of fights'],
    ['low health', '% of fights'], ['key items', 'a minute'], ['suicides', 'a minute'],
]);

/** The rows of the tables that belong to the players that are coached under one name. */
class Bot {
    /**
     * @param {Tables} tables
     * @param {string} name
     */
    constructor(tables, name) {
        this.tables = tables;
        this.name = name;
        this.ids = new Set(tables.coached.filter(row => row.name === name)
            .map(row => row.player_id));
        this.everyone = new Map(tables.players.map(player => [player.player_id, player]));
        this.matches = new Map(tables.matches.map(match => [match.match_id, match]));
    }

    /** @param {number} id */
    player(id) {
        return /** @type {PlayerRow} */ (this.everyone.get(id));
    }

    /**
     * @template {OfPlayer} Row
     * @param {Row[]} rows
     */
    own(rows) {
        return rows.filter(row => this.ids.has(row.player_id));
    }

    /**
     * @param {OfPlayer & {game_time: number}} moment
     * @param {Figure} rank Of the advice that it shows.
     */
    link({ match_id: id, player_id: playerId, game_time: time }, rank = null) {
        const match = /** @type {MatchRow} */ (this.matches.get(id));
        const href = momentAddress(match, this.player(playerId), time - SECONDS_OF_RUN_UP, rank);

        return html('a', { href }, this.matches.size > 1 && `match ${id}, `, clock(match, time));
    }
}

/**
 * One row for each key, with the sums of its figures.
 * @template {string} Name
 * @template {Record<Name, Figure>} Row
 * @param {Row[]} rows
 * @param {(row: Row) => string} keyOf
 * @param {Name[]} names
 */
function sumBy(rows, keyOf, names) {
    /** @type {Map<string, Row>} */
    const sums = new Map();

    for (const row of rows) {
        const sum = sums.get(keyOf(row));

        sums.set(keyOf(row), !sum ? row : {
            ...row,
            ...Object.fromEntries(names.map(name => [name, Number(sum[name]) + Number(row[name])])),
        });
    }
    return [...sums.values()].sort((a, b) => Number(b[names[0]]) - Number(a[names[0]]));
}

/** @param {Bot} bot */
function advice(bot) {
    const rows = gatherAdvice(bot.tables, bot.name);

    return card('advice', 'Largest gaps to the field', [], rows.some(row => row.rank) ?
        html('ol', {}, rows.map(row => html('li', {}, row.advice, row.moments.length > 0 &&
            note('Watch', row.moments.flatMap(moment => [' · ', bot.link(moment, row.rank)]))))) :
        note(rows.length > 0 ? rows[0].advice : 'No bot of this name was recorded.'));
}

/** @param {Bot} bot */
function field({ tables, name }) {
    return tableCard('field', 'Beside the field', tables.field.filter(row => row.name === name), [
        textColumn('Habit', row => [row.habit, row.weapon].filter(Boolean).join(', ')),
        textColumn('In', row => UNITS.get(row.habit) || '% of its life'),
        column('figure', 'This bot', { decimals: 1 }),
        column('field', 'The others', { decimals: 1 }),
        column('gap', 'Gap', { decimals: 1 }),
    ], note('The gap is in standard errors, and above 0 this bot is worse. Advice needs 4.'));
}

/** @param {Bot} bot */
function habits(bot) {
    return tableCard('habits', 'Match by match', bot.own(bot.tables.habits), [
        {
            ...column('match_id', 'Match'),
            isText: true,
            show: row => html('a', { href: `#${row.match_id}` }, `Match ${row.match_id}`),
        },
        column('fights', 'Fights'),
        column('fights_won', 'Won'),
        column('fights_lost', 'Lost'),
        column('lost_with_starting_weapon', 'Lost with starting weapon'),
        column('seconds_to_shot', 'Sight to shot, s', { decimals: 2 }),
        column('seconds_worse_weapon', 'Worse weapon, s'),
        column('seconds_no_ammo', 'No ammo, s'),
        column('seconds_idle', 'Idle, s'),
        column('key_items', 'Key items'),
        column('seconds_full_adrenaline', 'Full adrenaline, s'),
        column('seconds_double_damage', 'Double damage, s'),
    ]);
}

/** @param {Bot} bot */
function accuracy(bot) {
    const rows = sumBy(bot.own(bot.tables.accuracy), row => row.weapon, ['shots', 'hits']);

    return tableCard('accuracy', 'Accuracy (estimated)', rows, [
        textColumn('Weapon', row => row.weapon),
        column('shots', 'Shots'),
        column('hits', 'Hits'),
        {
            heading: 'Accuracy %',
            hasBar: true,
            value: row => row.shots > 0 ? Math.min(100, 100 * row.hits / row.shots) : null,
        },
    ]);
}

/** @param {Bot} bot */
function states(bot) {
    const rows = sumBy(bot.own(bot.tables.states), row => row.state,
        ['seconds', 'kills', 'deaths', 'seconds_stuck']);

    return tableCard('states', 'By the state in its name', rows, [
        textColumn('State', row => row.state),
        column('seconds', 'Seconds', { hasBar: true }),
        column('kills', 'Kills'),
        column('deaths', 'Deaths'),
        column('seconds_stuck', 'Stuck, s'),
    ]);
}

/** @param {Bot} bot */
function lostFights(bot) {
    const rows = bot.own(bot.tables.lost_fights);
    const lost = bot.own(bot.tables.habits).reduce((sum, row) => sum + Number(row.fights_lost), 0);

    return tableCard('fights', 'Fights that it lost', rows, [
        { ...column('game_time', 'Watch'), isText: true, show: row => bot.link(row) },
        textColumn('First saw', row => row.opponent_id ? bot.player(row.opponent_id).label : ''),
        textColumn('Entered with', row => row.weapon || '?'),
        column('health', 'Health'),
        column('armour', 'Armour'),
        column('seconds_to_shot', 'Sight to shot, s', { decimals: 2 }),
        column('seconds', 'Lasted, s', { decimals: 2 }),
        textColumn('Died with', row => row.last_weapon || '?'),
    ], lost > rows.length && note(
        `To stay small, this report lists the ${number(rows.length)} longest of ${number(lost)}.`));
}

/**
 * @param {Tables} tables
 * @param {string} name
 */
export function botPage(tables, name) {
    const bot = new Bot(tables, name);
    const played = new Set(bot.own(tables.habits).map(row => row.match_id));
    const [first = tables.matches[0].match_id] = played;

    return [
        html('section', { id: 'summary' }, html('div', {}, html('h1', {}, name),
            note(`Coaching from ${count(played.size, 'match', 'matches')} · `,
                html('a', { href: `#${first}` }, `Go to match ${first}`)))),
        advice(bot), habits(bot),
        html('div', { class: 'pair' }, field(bot), accuracy(bot), states(bot)), lostFights(bot),
    ];
}

/** @param {Match} match */
export function coachingCard(match) {
    const rows = match.players.flatMap(player => player.advice.slice(0, 1).map(row =>
        html('li', {}, html('a', { href: pageAddress({ bot: row.name }) }, nameTag(player)), ' ',
            html('span', { class: !row.rank && 'note' }, row.advice))));

    return rows.length > 0 && card('coaching', 'Coaching', [], html('ul', {}, rows));
}
