// Where a player was, at any time.
import { countUntil } from 'lists.js';

/** For how long a position still counts after it was last reported. */
const SECONDS_BELIEVED = 0.3;

/**
 * @param {string} steps As tracks.c writes them.
 * @param {number} unit
 * @returns {Walk}
 */
export function parseWalk(steps, unit) {
    const numbers = steps.split(' ').map(Number);
    const walk = [];

    for (let i = 0, time = 0, x = 0, y = 0, z = 0; i < numbers.length; i += 4) {
        time += numbers[i];
        x += numbers[i + 1];
        y += numbers[i + 2];
        z += numbers[i + 3];
        walk.push({ time: time / 100, x: x * unit, y: y * unit, z: z * unit });
    }
    return walk;
}

/**
 * The way that a player came in the last few seconds, ending where it is at `time`. Empty while it
 * is dead or unseen.
 * @param {Player} player
 * @param {number} time
 * @param {number} seconds
 * @returns {Sample[]}
 */
export function wayTo(player, time, seconds) {
    const walk = player.walks[countUntil(player.walks, each => each[0].time, time) - 1];

    if (!walk || time > walk[walk.length - 1].time + SECONDS_BELIEVED)
        return [];
    const passed = countUntil(walk, sample => sample.time, time);
    const [from, to] = [walk[passed - 1], walk[passed] || walk[passed - 1]];
    const share = to === from ? 0 : (time - from.time) / (to.time - from.time);
    const along = (/** @type {keyof Position} */ axis) =>
        from[axis] + (to[axis] - from[axis]) * share;

    return [
        ...walk.slice(countUntil(walk, sample => sample.time, time - seconds), passed),
        { time, x: along('x'), y: along('y'), z: along('z') },
    ];
}
