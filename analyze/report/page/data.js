// Unpacks what data.c and page.c put in the page, and gathers the rows of one match.
import { largest, rowsOf } from 'lists.js';
import { playerColour, teamColour } from 'players.js';
import { parseWalk } from 'walks.js';

/**
 * @param {string} base64
 * @returns {Promise<Record<string, [string[], ...unknown[][]]>>}
 */
function inflate(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    // TypeScript 4 does not know this class.
    const inflater = new (Reflect.get(window, 'DecompressionStream'))('deflate');

    return new Response(new Blob([bytes]).stream().pipeThrough(inflater)).json();
}

/**
 * @param {string} base64
 * @returns {Promise<Tables>}
 */
export async function unpack(base64) {
    const tables = Object.entries(await inflate(base64)).map(([name, [columns, ...rows]]) =>
        [name, rows.map(row => Object.fromEntries(columns.map((column, i) => [column, row[i]])))]);

    return Object.fromEntries(tables);
}

/**
 * @param {Tables} tables
 * @param {Figure} graphId
 */
function gatherGraph(tables, graphId) {
    const points = tables.points.filter(point => point.graph_id === graphId);
    /** @type {Map<Figure, PointRow>} */
    const byId = new Map(points.map(point => [point.point_id, point]));
    const links = tables.links.filter(link => link.graph_id === graphId)
        .map(link => /** @type {[PointRow, PointRow]} */ ([byId.get(link.a), byId.get(link.b)]));

    return { points, links, byId };
}

/** @param {Position[]} places */
function heightsOf(places) {
    return {
        low: Math.floor(-largest(places.map(place => -place.z), -Infinity)),
        high: Math.ceil(largest(places.map(place => place.z), -Infinity)),
    };
}

/**
 * The advice for the bot that is coached under that name.
 * @param {Tables} tables
 * @param {string} name
 * @returns {Advice[]}
 */
export function gatherAdvice(tables, name) {
    return tables.advice.filter(advice => advice.name === name).map(advice => ({
        ...advice,
        moments: tables.moments.filter(row => row.name === name && row.rank === advice.rank)
            .map(moment => ({
                ...moment,
                match: tables.matches[moment.match_id - 1],
                player: rowsOf(tables.players, moment)[0],
            })),
    }));
}

/**
 * @param {Tables} tables
 * @param {Match['rows']} rows
 * @param {PlayerRow} player
 */
function gatherEye(tables, rows, player) {
    const isRecorded = player.source !== 'others';
    const runs = isRecorded ? rowsOf(rows('player_runs'), player).map(row => row.run) : [];

    return {
        deathTimes: isRecorded ? rowsOf(rows('spots'), player).filter(spot => spot.sort === 'death')
            .map(spot => spot.game_time) : [],
        ticks: isRecorded ? rowsOf(tables.ticks, player) : [],
        commands: isRecorded ? rowsOf(tables.commands, player) : [],
        firing: isRecorded ? rowsOf(tables.firing, player) : [],
        printed: runs.length > 0 ? rows('printed').filter(row => runs.includes(row.run)) : [],
    };
}

/**
 * @param {Tables} tables
 * @param {MatchRow} row
 * @returns {Match}
 */
export function gatherMatch(tables, row) {
    /** @type {Match['rows']} */
    const rows = name => /** @type {any} */ (
        /** @type {OfMatch[]} */ (tables[name]).filter(item => item.match_id === row.match_id));
    const [walks, scores] = [rows('walks'), rows('scores')];
    const opening = row.has_kills ? [{ game_time: row.game_start, score: 0 }] : [];
    const hasTeams = rows('teams').length > 0;
    const { points, links, byId } = gatherGraph(tables, row.graph_id);
    const players = rows('players').map((player, i) => ({
        ...player,
        number: i + 1,
        colour: (hasTeams && teamColour(player.team)) || playerColour(i + 1),
        walks: rowsOf(walks, player).map(walk => parseWalk(walk.steps, row.walk_unit)),
        scores: [...opening, ...rowsOf(scores, player)],
        advice: rowsOf(tables.coached, player).flatMap(({ name }) => gatherAdvice(tables, name)),
        ...gatherEye(tables, rows, player),
    }));
    /** @type {Match['playerById']} */
    const playerById = new Map(players.map(player => [player.player_id, player]));
    let deaths = 0;
    const spots = rows('spots').map(spot => ({
        ...spot,
        number: spot.sort === 'death' ? ++deaths : 0,
        player: playerById.get(spot.player_id),
        killer: spot.kind === 'suicide' ? undefined : playerById.get(spot.killer_id),
        place: spot.x === null ? null : { x: spot.x, y: Number(spot.y), z: Number(spot.z) },
        link: /** @type {Spot['link']} */ (
            byId.has(spot.link_from) ? [byId.get(spot.link_from), byId.get(spot.link_to)] : null),
    }));
    const heights = heightsOf([...points, ...players.flatMap(player => player.walks.flat())]);

    return {
        ...row, points, links, heights, rows, players, playerById, spots,
        patches: tables.patches.filter(patch => patch.floor_id === row.floor_id),
        isEyeThinned: Boolean(tables.eye[0].is_thinned),
        tape: tables.tapes[row.tape_id - 1],
        lines: tables.lines.filter(line => line.tape_id === row.tape_id),
        runConnections: tables.run_connections.filter(each => each.tape_id === row.tape_id)
            .map(each => each.connection),
    };
}
