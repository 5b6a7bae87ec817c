// The bot's eye in words, beside the map; and the advice that a moment was opened to show.
import { momentAddress, pageAddress } from 'address.js';
import { fill, html, note, set } from 'dom.js';
import { SECONDS_OF_FIRING, lastLines, stateAt } from 'eye.js';
import { clock, count, figure, number } from 'format.js';
import { nameTag } from 'players.js';
import { SECONDS_OF_RUN_UP } from 'view.js';
import { wayTo } from 'walks.js';

/** @typedef {import('eye.js').EyeState} EyeState */
/** @typedef {import('view.js').View} View */

/** A shorter wait or standstill is no habit. */
const SECONDS_WORTH_SAYING = 0.5;

/** The rows in which each habit shows. */
const ROWS_OF_HABITS = new Map([
    ['accuracy', 'shoots'], ['first shot', 'shoots sees'], ['worse weapon', 'holds'],
    ['no ammo', 'holds'], ['starting weapon', 'holds'], ['idle', 'moves'], ['stuck', 'moves'],
    ['low health', 'has'], ['key items', 'has'], ['suicides', 'has'], ['full adrenaline', 'has'],
]);

/**
 * @param {string} name
 * @param {Figure} value
 * @param {number} full
 */
function gauge(name, value, full) {
    return html('span', { class: 'gauge', style: `--share: ${Math.min(1, Number(value) / full)}` },
        html('b', {}, figure(value)), ` ${name}`);
}

/** @param {TickRow} tick */
function holds({ weapon, ammo, alt_ammo: altAmmo, better_weapon: better }) {
    return [
        html('b', {}, weapon || figure(null)), ammo !== null && `, ${count(ammo, 'round')}`,
        altAmmo !== null && altAmmo !== ammo && ` and ${number(altAmmo)} for its other fire`,
        better && html('em', {}, `; its ${better} is unused`),
    ];
}

/**
 * @param {Match} match
 * @param {EyeState} state
 */
function moves({ walk_unit: unit }, { move, place, secondsStanding }) {
    const goal = move && move.goal;
    // A walk's places are rounded, so the last digit of a distance would mean nothing.
    const [decimals, step] = unit < 1 ? [1, 0.1] : [0, 10];
    const away = goal ? Math.hypot(goal.x - place.x, goal.y - place.y) : 0;

    return [
        !move && 'No order to move', move && !goal && 'Onward',
        goal && `To ${number(goal.x, decimals)}, ${number(goal.y, decimals)}: ` +
            `${number(Math.round(away / step) * step, decimals)} away`,
        secondsStanding >= SECONDS_WORTH_SAYING &&
            html('em', {}, `; standing for ${number(secondsStanding, 1)} s`),
    ];
}

/** @param {EyeState} state */
function aimed({ target, seen, aim }) {
    if (target)
        return ['At ', nameTag(target), !seen.includes(target) && ', whom it does not see'];
    return [aim ? `At ${number(aim.x)}, ${number(aim.y)}` : 'Straight ahead'];
}

/** @param {EyeState} state */
function shoots(state) {
    const { isFiring, secondsHoldingFire, shots, hits } = state;

    return [
        ...isFiring ? aimed(state) : ['No'],
        !isFiring && secondsHoldingFire >= SECONDS_WORTH_SAYING &&
            html('em', {}, `, after ${number(secondsHoldingFire, 1)} s with an enemy in view`),
        shots > 0 && html('em', {}, `; ${count(hits, 'hit')} from ` +
            `${count(Math.max(hits, Math.round(shots)), 'shot')} in ${SECONDS_OF_FIRING} s`),
    ];
}

/**
 * @param {View} view
 * @param {Player} player
 * @param {EyeState} state
 */
function stateList({ match, advice }, player, state) {
    const { tick, seen } = state;
    const marked = (advice && ROWS_OF_HABITS.get(advice.habit)) || '';
    const unseen = match.players.filter(other => other !== player && !seen.includes(other));
    /** @type {[string, string, Child[]][]} */
    const rows = [
        ['has', 'Has', [gauge('health', tick.health, 100), gauge('armour', tick.armour, 150),
            gauge('adrenaline', tick.adrenaline, 100)]],
        ['holds', 'Holds', holds(tick)],
        ['sees', 'Sees', seen.length > 0 ? seen.map(nameTag) : ['Nobody']],
        ['unseen', 'Does not see', unseen.map(nameTag)],
        ['moves', 'Moves', moves(match, state)],
        ['shoots', 'Shoots', shoots(state)],
    ];

    return html('dl', {}, rows.map(([name, heading, children]) =>
        html('div', { class: marked.split(' ').includes(name) ? `${name} marked` : name },
            html('dt', {}, heading), html('dd', {}, children))));
}

/**
 * @param {string} name
 * @param {string} heading
 * @param {{game_time: number, text: string}[]} lines
 * @param {number} time
 */
function lineList(name, heading, lines, time) {
    const shown = lastLines(lines, time);

    return [html('h4', {}, heading), html('div', { class: `said ${name}` }, shown.map(line =>
        html('div', { title: line.text }, html('time', {}, number(line.game_time - time, 1)),
            html('span', {}, line.text))))];
}

/**
 * @param {View} view
 * @param {Player} player
 * @param {number} time
 */
function describe(view, player, time) {
    const { match } = view;
    const state = stateAt(match, player, time);
    const { commands, printed } = player;
    const isLeftOut = match.isEyeThinned && wayTo(player, time, 0).length > 0;

    return [
        html('h3', {}, nameTag(player), ` at ${clock(match, time)}`,
            state && state.tick.state && html('code', {}, state.tick.state)),
        state ? stateList(view, player, state) : note(isLeftOut ?
            'To stay small, this report has the bot’s eye only around the moments of its advice ' +
            'and some events.' : 'It is dead, or not in the game.'),
        ...commands.length > 0 ? lineList('sent', 'Last commands', commands, time) : [],
        ...printed.length > 0 ? lineList('printed', 'Last printed', printed, time) : [],
    ];
}

/** @param {View} view */
function hint({ picked, match }) {
    const [player] = picked;

    if (picked.size !== 1) {
        return match.players.some(each => each.source !== 'others') &&
            'Pick one bot and play, to see the match as it did.';
    }
    return player.source === 'others' ?
        `${player.label} has no recorded connection, so what it saw is unknown.` :
        `Play, or click the timeline, to see the match as ${player.label} did.`;
}

/** @param {View} view */
export function eyePanel(view) {
    const panel = html('div', { id: 'eye' });

    view.watch(['filter', 'time'], () => {
        const player = view.eye();

        panel.classList.toggle('open', player !== null);
        fill(panel, player ? describe(view, player, Number(view.time)) : note(hint(view)));
    });
    return panel;
}

/** @param {View} view */
export function adviceBanner(view) {
    const { advice, match } = view;

    if (!advice)
        return null;

    const banner = html('div', { id: 'moment', class: 'notice' },
        html('p', {}, html('b', {}, advice.name), ': ', advice.advice),
        note('Watch', advice.moments.flatMap(moment => [' · ', html('a', {
            href: momentAddress(moment.match, moment.player, moment.game_time - SECONDS_OF_RUN_UP,
                advice.rank),
        }, moment.match_id !== match.match_id && `match ${moment.match_id}, `,
        clock(moment.match, moment.game_time))]),
        ' · ', html('a', { href: pageAddress({ bot: advice.name }) }, 'All its advice')));

    view.watch(['filter'], () => set(banner, { hidden: view.advice === null }));
    return banner;
}
