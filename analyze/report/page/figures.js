// The sections that are tables. One that has nothing to show is null.
import { html, note } from 'dom.js';
import { clock, count, teamName, unknown, withoutPackage } from 'format.js';
import { rowsOf } from 'lists.js';
import { badge, nameTag } from 'players.js';
import { dealtColumn, figureColumn as column, tableCard, textColumn } from 'table.js';

const CATEGORIES = ['Weapon', 'Ammo', 'Health', 'Armour', 'Adrenaline', 'Power-up', 'Other'];

/**
 * @template Row
 * @param {string} heading
 * @param {(row: Row) => Player | undefined} playerOf
 * @returns {Column<Row>}
 */
function nameColumn(heading, playerOf) {
    return {
        heading,
        isText: true,
        value: row => (playerOf(row) || { label: null }).label,
        show: row => {
            const player = playerOf(row);

            return player ? nameTag(player) : unknown();
        },
    };
}

/**
 * A row for each player, unless nothing is known of anybody.
 * @param {Match} match
 * @param {string} id
 * @param {string} title
 * @param {Column<Player>[]} columns
 */
function playersCard({ players }, id, title, columns) {
    const isKnown = players.some(player => columns.some(each => each.value(player) !== null));

    return tableCard(id, title, isKnown ? players : [],
        [nameColumn('Player', (/** @type {Player} */ player) => player), ...columns]);
}

/**
 * @param {Match} match
 * @returns {Column<{game_time: number}>}
 */
function timeColumn(match) {
    return {
        heading: 'Time',
        isText: true,
        value: row => row.game_time,
        show: row => clock(match, row.game_time),
    };
}

/** @param {Player} player */
function describeLeaving({ ending, reconnections, is_disqualified: isOut }) {
    return [ending, reconnections && `after ${count(reconnections, 'reconnection')}`,
        isOut && 'disqualified'].filter(Boolean).join(', ');
}

/** @param {Match} match */
export function scoreboard(match) {
    const unrecorded = match.players.filter(player => player.source === 'others');
    /** @type {Column<Player>[]} */
    const teamColumns = match.rows('teams').length === 0 ? [] :
        [textColumn('Team', player => teamName(player.team)), column('team_kills', 'Team kills')];

    return tableCard('scoreboard', 'Scoreboard', match.players, [
        nameColumn('Player', player => player),
        ...teamColumns.slice(0, 1),
        column('points', 'Score', { hasBar: true }),
        column('kills', 'Kills'),
        ...teamColumns.slice(1),
        column('deaths', 'Deaths'),
        column('suicides', 'Suicides'),
        {
            heading: 'Efficiency %',
            hint: 'Kills among kills, team kills and deaths',
            // From the counts, since the stored figure has been rounded once already.
            value: ({ efficiency, kills, team_kills: teamKills, deaths }) => efficiency &&
                100 * Number(kills) / (Number(kills) + Number(teamKills) + Number(deaths)),
        },
        dealtColumn('damage_dealt', 'Damage dealt', { hasBar: true }),
        column('damage_taken', 'Damage taken'),
        column('pickups', 'Pickups'),
        column('distance', 'Distance', { decimals: match.dialect === 'usarsim' ? 2 : 0 }),
        column('times_stuck', 'Stuck'),
        ...match.players.some(player => player.finished === 0 || player.reconnections ||
            player.is_disqualified) ? [textColumn('How it left', describeLeaving)] : [],
    ], unrecorded.length > 0 && note('Known only from what others saw, for want of a connection: ',
        unrecorded.map(nameTag)));
}

/** @param {Match} match */
export function teams(match) {
    const rows = match.rows('teams');

    return tableCard('teams', 'Teams', rows, [
        textColumn('Team', row => teamName(row.team)),
        {
            heading: 'Players',
            isText: true,
            value: row => row.players,
            show: row => html('span', { class: 'player' },
                match.players.filter(player => player.team === row.team).map(badge)),
        },
        column('points', rows.some(row => row.is_inferred) ? 'Score (inferred)' : 'Score'),
        column('server_score', 'Server’s score'),
        column('score', 'Score from kills'),
        ...rows.some(row => row.captures !== null) ? [column('captures', 'Captures')] : [],
        column('kills', 'Kills'),
        column('team_kills', 'Team kills'),
        column('deaths', 'Deaths'),
        dealtColumn('damage_dealt', 'Damage dealt'),
        column('damage_taken', 'Damage taken'),
    ]);
}

/** @param {Match} match */
export function disagreements(match) {
    return tableCard('disagreements', 'The server’s scores disagree', match.rows('disagreements'), [
        nameColumn('Player', row => match.playerById.get(row.player_id)),
        column('server_score', 'Server’s score'),
        column('counted_score', 'Counted score'),
        column('server_deaths', 'Server’s deaths'),
        column('counted_deaths', 'Counted deaths'),
    ], note('The tape may have missed a part of the match.'));
}

/** @param {Match} match */
export function objectives(match) {
    return tableCard('objectives', 'Objectives', match.rows('objectives'), [
        nameColumn('Player', row => match.playerById.get(row.player_id)),
        textColumn('Team', row => row.team === null ? '?' : teamName(row.team)),
        textColumn('Objective', row => row.objective),
        column('takes', 'Takes'),
        column('drops', 'Drops'),
        column('captures', 'Captures'),
        column('returns', 'Returns'),
    ]);
}

/** @param {Match} match */
export function fighting(match) {
    return playersCard(match, 'fighting', 'Fighting', [
        column('best_streak', 'Best streak', { hint: 'Kills within one life' }),
        column('multi_kills', 'Multi-kills', { hint: 'Runs of kills at most 3 s apart' }),
        column('assists', 'Assists'),
        column('mean_life', 'Mean life, s', { decimals: 1 }),
        column('kill_distance', 'Kill distance', { decimals: 1 }),
        column('time_to_kill', 'Time to kill, s', { decimals: 1 }),
        dealtColumn('damage_per_minute', 'Damage a minute', { decimals: 1 }),
        column('damage_per_kill', 'Damage a kill', { decimals: 1 }),
        column('overkill', 'Overkill', { hint: 'Damage beyond the victims’ health' }),
        column('self_damage', 'Self damage'),
        column('world_damage', 'World damage', { hint: 'Taken from falls, lava and the like' }),
    ]);
}

/** @param {Match} match */
export function movement(match) {
    return playersCard(match, 'movement', 'Movement', [
        column('speed', 'Speed', { decimals: match.dialect === 'usarsim' ? 2 : 0 }),
        column('ground_speed', 'Ground speed', { decimals: match.dialect === 'usarsim' ? 2 : 0 }),
        column('seconds_moving', 'Moving, s'),
        column('points_percent', 'Points covered %', { decimals: 1 }),
        column('links_percent', 'Links covered %', { decimals: 1 }),
        column('route_ratio', 'Route ratio', { decimals: 2, hint: 'Walked against shortest' }),
        column('times_stuck', 'Times stuck'),
        column('seconds_stuck', 'Stuck, s', { decimals: 1 }),
        column('wall_hits', 'Wall hits'),
        column('falls', 'Falls'),
    ]);
}

/** @param {Match} match */
export function items(match) {
    const rows = match.rows('items');
    /** @type {(player: Player, category: string) => Figure} */
    const pickups = (player, category) => player.pickups === null ? null :
        (rowsOf(rows, player).find(row => row.category === category) || { pickups: 0 }).pickups;

    return playersCard(match, 'items', 'Pickups', CATEGORIES
        .filter(heading => rows.some(row => row.category === heading.toLowerCase()))
        .map(heading => ({ heading, value: player => pickups(player, heading.toLowerCase()) })));
}

/** @param {Match} match */
export function reactions(match) {
    return playersCard(match, 'reactions', 'Reaction to a batch', [
        column('reactions', 'Batches answered'),
        column('reaction_median_ms', 'Median, ms', { decimals: 1 }),
        column('reaction_p99_ms', '99th percentile, ms', { decimals: 1 }),
    ]);
}

/** @param {Match} match */
export function findings(match) {
    return tableCard('findings', 'Ignored commands and cheats', match.rows('findings'), [
        nameColumn('Player', row => match.playerById.get(row.player_id)),
        column('connection', 'Connection'),
        textColumn('Severity', row => row.severity),
        column('count', 'Times'),
        textColumn('Finding', row => row.message),
        textColumn('First at tape time', row => (Math.floor(row.tape_time * 1e3) / 1e3).toFixed(3)),
        textColumn('First line', row => row.example),
    ]);
}

/** @param {Match} match */
export function lags(match) {
    return tableCard('lags', 'Where the server fell behind', match.rows('lags'), [
        timeColumn(match),
        column('seconds', 'For, s', { decimals: 1 }),
        column('seconds_lost', 'Lost, s', { decimals: 1 }),
    ]);
}

/** @param {Match} match */
export function explosions(match) {
    const victims = (/** @type {ExplosionRow} */ row) => match.players.filter(player =>
        (row.victims || '').split(',').includes(String(player.player_id)));

    return tableCard('explosions', 'Ammo explosions (inferred)', match.rows('explosions'), [
        timeColumn(match),
        textColumn('Ammo', row => withoutPackage(row.item)),
        nameColumn('Set off by', row => match.playerById.get(row.instigator_id)),
        {
            heading: 'Hurt',
            isText: true,
            value: row => victims(row).length,
            show: row => html('span', {}, victims(row).map(nameTag)),
        },
        column('damage', 'Damage'),
        textColumn('Evidence', row => row.evidence),
    ], note('The game never tells of an explosion. Each row is inferred, and may be wrong.'));
}
