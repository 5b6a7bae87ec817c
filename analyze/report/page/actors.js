// The layer of the map that moves in playback: the players, their tails, and who is hurting whom.
import { fill, svg } from 'dom.js';
import { carriers } from 'events.js';
import { stateAt } from 'eye.js';
import { eyeMarks } from 'eye_marks.js';
import { countUntil } from 'lists.js';
import { tint, token } from 'players.js';
import { wayTo } from 'walks.js';

/** @typedef {import('view.js').View} View */
/** @typedef {ReturnType<typeof actorsOf>[number]} Actor */

const TAIL_SECONDS = 3;
const SHOT_SECONDS = 0.35;
const PENNANT = 'M0 0v-22l12 4.5l-12 4.5';

/**
 * The players that are on the map, each with its way in pixels. Through a bot's eye, those that it
 * sees are in sight; otherwise those that are picked.
 * @param {View} view
 */
export function actorsOf(view) {
    const { match, camera, time } = view;
    const watcher = view.eye();
    const state = watcher && stateAt(match, watcher, Number(time));

    return time === null ? [] : match.players.flatMap(player => {
        const places = wayTo(player, time, TAIL_SECONDS);
        const way = places.map(place => camera.project(place));
        const isShown = view.shows(player) || (state !== null && state.seen.includes(player));

        return way.length === 0 ? [] : [{
            player,
            way,
            at: way[way.length - 1],
            isInSight: isShown && view.showsHeight(places[places.length - 1]),
        }];
    });
}

/**
 * @param {Actor} actor
 * @param {boolean} isCarrier
 */
function drawActor({ player, way, at, isInSight }, isCarrier) {
    return svg('g', { class: isInSight ? 'actor' : 'actor faint', style: tint(player) },
        svg('polyline', { class: 'tail', points: way.join(' ') }),
        isCarrier && svg('path', { class: 'pennant', d: PENNANT, transform: `translate(${at})` }),
        token(player, at));
}

/**
 * @param {MatchTables['shots']} shots
 * @param {Actor[]} actors
 * @param {number} time
 */
function tracers(shots, actors, time) {
    const [first, last] = [time - SHOT_SECONDS, time].map(moment =>
        countUntil(shots, shot => shot.game_time, moment));

    return shots.slice(first, last).map(shot => {
        const [from, to] = [shot.attacker_id, shot.victim_id].map(id =>
            actors.find(({ player }) => player.player_id === id));

        return from && to ?
            svg('path', { class: 'shot', style: tint(from.player), d: `M${from.at}L${to.at}` }) :
            null;
    });
}

/** @param {View} view */
export function actorsLayer(view) {
    const { match } = view;
    const shots = match.rows('shots');
    const layer = svg('svg', { class: 'actors', 'aria-hidden': 'true' });

    view.camera.frame(layer);
    view.watch(['time', 'filter', 'camera'], () => {
        const time = Number(view.time);
        const [actors, watcher, laden] = [actorsOf(view), view.eye(), carriers(match, time)];
        const state = watcher && stateAt(match, watcher, time);

        fill(layer, tracers(shots, actors, time),
            watcher && state && eyeMarks(view, watcher, state),
            actors.map(actor => drawActor(actor, laden.includes(actor.player))));
    });
    return layer;
}
