// The top layer of the map during playback: the players, their tails, and who is hurting whom.
import { fill, svg } from 'dom.js';
import { countUntil } from 'lists.js';
import { shortName, tint, token } from 'players.js';
import { wayTo } from 'walks.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */

const TAIL_SECONDS = 3;
const SHOT_SECONDS = 0.35;

/**
 * @param {Player} player
 * @param {[number, number][]} way In pixels.
 * @param {boolean} isPicked
 */
function actor(player, way, isPicked) {
    const [x, y] = way[way.length - 1];

    return svg('g', { class: isPicked ? 'actor' : 'actor faint', style: tint(player) },
        svg('polyline', { class: 'tail', points: way.join(' ') }),
        token(player, [x, y]),
        svg('text', { class: 'name', x, y: y - 18 }, shortName(player.label)));
}

/**
 * @param {View} view
 * @param {Camera} camera
 */
export function actorsLayer(view, camera) {
    const { players, rows } = view.match;
    const shots = rows('shots');
    const layer = svg('svg', { class: 'actors', 'aria-hidden': 'true' });

    const drawAt = (/** @type {number} */ time) => {
        const present = players.map(player => ({
            player,
            way: wayTo(player, time, TAIL_SECONDS).map(place => camera.project(place)),
        })).filter(({ way }) => way.length > 0);
        const [first, last] = [time - SHOT_SECONDS, time].map(moment =>
            countUntil(shots, shot => shot.game_time, moment));
        const tracers = shots.slice(first, last).map(shot => {
            const [from, to] = [shot.attacker_id, shot.victim_id].map(id =>
                present.find(({ player }) => player.player_id === id));

            return from && to ? svg('path', {
                class: 'shot',
                style: tint(from.player),
                d: `M${from.way[from.way.length - 1]}L${to.way[to.way.length - 1]}`,
            }) : null;
        });

        return [...tracers,
            ...present.map(({ player, way }) => actor(player, way, view.shows(player)))];
    };
    const draw = () => fill(layer, view.time === null ? [] : drawAt(view.time));

    camera.watch(draw);
    view.watch(['time', 'filter'], draw);
    return layer;
}
