// Deaths, stuck episodes and the events of flags, balls and domination points, in words.
import { number, teamName, withoutPackage } from 'format.js';

/** @param {Spot} spot Of a domination point, such as DOM-Junkyard.xDomPointA. */
export function pointName({ objective_id: id }) {
    const name = withoutPackage(id || '');
    const [, letter] = /DomPoint([A-Z])\d*$/.exec(name) || [];

    return letter ? `point ${letter}` : name;
}

/** @param {Spot} spot */
function objectName(spot) {
    const { objective, kind, team } = spot;

    if (objective === 'domination point')
        return pointName(spot);
    if (objective === 'flag' && (team === 0 || team === 1))
        return `the ${teamName(kind === 'return' ? team : 1 - team).toLowerCase()} flag`;
    return `the ${objective}`;
}

/**
 * Who did it, where no player is known to have. Null for what happened by itself.
 * @param {Spot} spot
 */
export function teamActing({ kind, team }) {
    if (kind === 'neutral' || kind === 'return')
        return null;
    return team === null ? 'Somebody' : teamName(team);
}

/**
 * What happened to an objective, without who did it.
 * @param {Spot} spot
 */
export function deed(spot) {
    const thing = objectName(spot);
    const captures = { flag: 'captured', ball: 'scored with', 'domination point': 'took' };
    /** @type {Record<string, string>} */
    const deeds = {
        take: `took ${thing}`,
        drop: `dropped ${thing}`,
        capture: `${captures[spot.objective || 'flag']} ${thing}`,
        return: spot.player ? `returned ${thing}` : `${thing} went home`,
        neutral: `${thing} went neutral`,
        score: 'scored by holding both points',
    };

    return deeds[spot.kind] + (spot.is_inferred ? ' (inferred)' : '');
}

/** @param {Spot} spot */
export function describeSpot(spot) {
    const { kind, player, killer, weapon, seconds } = spot;
    const means = weapon === null ? 'weapon unknown' : weapon;

    if (spot.sort === 'objective' || !player)
        return [player ? player.label : teamActing(spot), deed(spot)].filter(Boolean).join(' ');
    if (kind === 'stuck')
        return `${player.label} was stuck for ${number(seconds || 0, 1)} s`;
    if (!killer)
        return `${player.label} died by its own doing (${means})`;
    return `${killer.label} killed ${kind === 'team kill' ? 'team-mate ' : ''}${player.label}` +
        ` (${means})`;
}

/** @param {Spot} spot */
export function isGoal({ kind, objective }) {
    return kind === 'score' || (kind === 'capture' && objective !== 'domination point');
}

/**
 * The players that have a flag or the ball at that time.
 * @param {Match} match
 * @param {number} time
 */
export function carriers({ spots }, time) {
    const latest = new Map(spots.filter(spot => spot.sort === 'objective' && spot.game_time <= time)
        .map(spot => [spot.objective_id, spot]));

    return [...latest.values()].filter(spot => spot.kind === 'take').map(spot => spot.player);
}
