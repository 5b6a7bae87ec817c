// The bot's eye: what one recorded player had, saw and did at one time.
import { countUntil } from 'lists.js';
import { wayTo } from 'walks.js';

/** An observer is sent a batch only once a second. */
const SECONDS_OF_A_TICK = 1.3;
export const SECONDS_OF_FIRING = 5;
/** A hit is told of this near to its shot, unless that is a slow projectile. */
const SECONDS_TO_HIT = 0.35;
/** Of commands and printed lines. */
const [LINES_SEARCHED, LINES_SHOWN] = [100, 5];
const SECONDS_AVERAGED = 1.5;
/** In the units of a walk. */
const JITTER = 8;
const MOVES = ['MOVE', 'CMOVE', 'RUNTO', 'STRAFE', 'STOP'];

/** @typedef {NonNullable<ReturnType<typeof stateAt>>} EyeState */

/**
 * @template {{game_time: number}} Row
 * @param {Row[]} rows
 * @param {number} from Not included.
 * @param {number} to
 */
function between(rows, from, to) {
    return rows.slice(...[from, to].map(time => countUntil(rows, row => row.game_time, time)));
}

/**
 * The last of some types of command, unless the player has died since.
 * @param {Player} player
 * @param {string[]} types
 * @param {number} time
 */
function inForce({ commands, deathTimes }, types, time) {
    const born = deathTimes[countUntil(deathTimes, death => death, time - 0.01) - 1];

    for (let i = countUntil(commands, row => row.game_time, time) - 1;
        i >= 0 && !(commands[i].game_time < born); i--) {
        if (types.includes(commands[i].type))
            return commands[i];
    }
    return null;
}

/** @param {CommandRow | null} command */
function placeIn(command) {
    return command && command.x !== null && command.y !== null ?
        { x: command.x, y: command.y } : null;
}

/**
 * For how long it has had an enemy in view and not fired.
 * @param {TickRow[]} ticks
 * @param {number} index
 * @param {number} time
 */
function secondsHoldingFire(ticks, index, time) {
    let since = time;

    for (let i = index; i >= 0 && ticks[i].sees_enemy && !ticks[i].is_shooting &&
        since - ticks[i].game_time <= SECONDS_OF_A_TICK; i--)
        since = ticks[i].game_time;
    return time - since;
}

/**
 * @param {Match} match
 * @param {Sample[]} way
 * @param {number} time
 */
function secondsStanding(match, way, time) {
    const here = way[way.length - 1];
    let since = time;

    for (let i = way.length - 1; i >= 0 &&
        Math.hypot(way[i].x - here.x, way[i].y - here.y) <= JITTER * match.walk_unit; i--)
        since = way[i].time;
    return time - since;
}

/**
 * Null while it is dead or away, and where the report has been thinned.
 * @param {Match} match
 * @param {Player} player
 * @param {number} time
 */
export function stateAt(match, player, time) {
    const index = countUntil(player.ticks, row => row.game_time, time) - 1;
    const tick = player.ticks[index];
    const way = wayTo(player, time, 60);

    if (!tick || time - tick.game_time > SECONDS_OF_A_TICK || way.length === 0)
        return null;

    const seenIds = (tick.seen || '').split(' ').map(Number);
    const firing = between(player.firing, time - SECONDS_OF_FIRING, time);
    const [move, shoot] = [MOVES, ['SHOOT']].map(types => inForce(player, types, time));

    return {
        tick,
        place: way[way.length - 1],
        seen: match.players.filter(other => seenIds.includes(other.player_id)),
        move: move && move.type !== 'STOP' ? { goal: placeIn(move) } : null,
        secondsStanding: secondsStanding(match, way, time),
        secondsHoldingFire: secondsHoldingFire(player.ticks, index, time),
        isFiring: Boolean(tick.is_shooting) ||
            firing.some(row => row.shots > 0 && row.game_time === tick.game_time),
        target: shoot && match.playerById.get(shoot.target_id),
        aim: placeIn(shoot),
        isHitting: between(player.firing, time - SECONDS_TO_HIT, time + SECONDS_TO_HIT)
            .some(row => row.hits > 0),
        shots: firing.reduce((sum, row) => sum + row.shots, 0),
        hits: firing.reduce((sum, row) => sum + row.hits, 0),
    };
}

/**
 * Half of the way from a player to whom it sees. It is averaged over the batches around that time,
 * so that it changes smoothly as others come into view and go.
 * @param {Match} match
 * @param {Player} player
 * @param {number} time
 */
export function towardsSeen(match, player, time) {
    const sum = { x: 0, y: 0, weight: 0 };

    for (const tick of between(player.ticks, time - SECONDS_AVERAGED, time + SECONDS_AVERAGED)) {
        const weight = 1 - Math.abs(tick.game_time - time) / SECONDS_AVERAGED;
        const [from, to] = [player, match.playerById.get(parseInt(tick.seen || '', 10))]
            .map(each => each && wayTo(each, tick.game_time, 0)[0]);

        sum.weight += weight;
        if (from && to) {
            sum.x += weight * (to.x - from.x) / 2;
            sum.y += weight * (to.y - from.y) / 2;
        }
    }
    return { x: sum.x / (sum.weight || 1), y: sum.y / (sum.weight || 1) };
}

/**
 * The last few lines up to that time, without those that only repeat the one before.
 * @template {{game_time: number, text: string}} Row
 * @param {Row[]} rows
 * @param {number} time
 */
export function lastLines(rows, time) {
    const end = countUntil(rows, row => row.game_time, time);

    return rows.slice(Math.max(0, end - LINES_SEARCHED), end)
        .filter((row, i, recent) => i === 0 || row.text !== recent[i - 1].text).slice(-LINES_SHOWN);
}
