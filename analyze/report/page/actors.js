// The top layer of the map during playback: the players, their tails, and who is hurting whom.
import { fill, svg } from 'dom.js';
import { countUntil } from 'lists.js';
import { shortName, tint, token } from 'players.js';
import { wayTo } from 'walks.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */

const TAIL_SECONDS = 3;
const SHOT_SECONDS = 0.35;

/** A name may take about a third of the map's width. */
const PIXELS_TO_A_LETTER_OF_ROOM = 20;

/**
 * @param {Player} player
 * @param {[number, number][]} way In pixels.
 * @param {boolean} isPicked
 * @param {number} room For its name, in letters.
 */
function actor(player, way, isPicked, room) {
    const [x, y] = way[way.length - 1];

    return svg('g', { class: isPicked ? 'actor' : 'actor faint', style: tint(player) },
        svg('polyline', { class: 'tail', points: way.join(' ') }),
        token(player, [x, y]),
        svg('text', { class: 'name', x, y: y - 18 }, shortName(player.label, room)));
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
        const present = players.map(player => {
            const places = wayTo(player, time, TAIL_SECONDS);

            return {
                player,
                way: places.map(place => camera.project(place)),
                isPicked: view.shows(player) && places.slice(-1).every(at => view.showsHeight(at)),
            };
        }).filter(({ way }) => way.length > 0);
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

        return [...tracers, ...present.map(({ player, way, isPicked }) =>
            actor(player, way, isPicked, Math.floor(camera.width / PIXELS_TO_A_LETTER_OF_ROOM)))];
    };
    const draw = () => fill(layer, view.time === null ? [] : drawAt(view.time));

    camera.frame(layer);
    camera.watch(draw);
    view.watch(['time', 'filter'], draw);
    return layer;
}
