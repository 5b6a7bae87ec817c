// The map's section: its layers, the controls around them, and its keys.
import { actorsLayer } from 'actors.js';
import { addressOfView } from 'address.js';
import { placesOf } from 'camera.js';
import { button, card, copyButton, fill, html, note, onResize, set } from 'dom.js';
import { excerpt } from 'excerpt.js';
import { eyeKey } from 'eye_marks.js';
import { adviceBanner, eyePanel } from 'eye_panel.js';
import { feed, stepSpot } from 'feed.js';
import { figure, number, roundStep, teamName } from 'format.js';
import { followGestures } from 'gestures.js';
import { groundLayer } from 'ground.js';
import { hasStoreys, heightFilter } from 'heights.js';
import { labelsLayer } from 'labels.js';
import { countUntil } from 'lists.js';
import { icon, marksLayer } from 'marks.js';
import { nameTag, teamColour } from 'players.js';
import { timeline } from 'timeline.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */
/** @typedef {import('view.js').Layer} Layer */

const ZOOM_STEP = 1.5;
const PAN_PIXELS = 60;

/**
 * @param {View} view
 * @param {HTMLElement} element
 * @param {() => boolean} isPressed
 */
function chip(view, element, isPressed) {
    view.watch(['filter'], () => set(element, { 'aria-pressed': String(isPressed()) }));
    return element;
}

/** @param {View} view */
function layerChips(view) {
    const { points, rows, spots } = view.match;
    const has = (/** @type {Spot['sort']} */ sort) => spots.some(spot => spot.sort === sort);
    /** @type {[Layer, string, Child, boolean][]} */
    const layers = [
        ['graph', 'Graph', null, points.length > 0],
        ['height', 'Height', null, points.length > 0 && hasStoreys(view.match)],
        ['names', 'Point names', null, points.length > 0],
        ['heat', 'Heat', null, true],
        ['trails', 'Trails', null, true],
        ['items', 'Items', icon('item'), points.some(point => point.item !== null)],
        ['deaths', 'Deaths', icon('death'), has('death')],
        ['stuck', 'Stuck', icon('stuck'), has('stuck')],
        ['objectives', 'Objectives', icon('objective'), has('objective')],
        ['explosions', 'Explosions (inferred)', icon('explosion'), rows('explosions').length > 0],
    ];

    return html('div', { class: 'chips', id: 'layers', role: 'group', 'aria-label': 'Layers' },
        layers.map(([layer, label, sign, exists]) => exists && chip(view,
            button({ name: layer }, () => view.toggle(view.layers, layer), sign, label),
            () => view.layers.has(layer))));
}

/**
 * A player's score at the time that is played back.
 * @param {View} view
 * @param {Player} player
 */
function runningScore(view, player) {
    const score = html('b');

    view.watch(['time'], () => {
        const passed = countUntil(player.scores, row => row.game_time, Number(view.time));
        const running = passed > 0 ? player.scores[passed - 1].score : null;

        fill(score, figure(view.time === null ? player.points : running));
    });
    return score;
}

/** @param {View} view */
function playerChips(view) {
    return html('div', { class: 'chips', id: 'pick', role: 'group', 'aria-label': 'Players shown' },
        chip(view, button({}, () => view.pickEveryone(), 'Everyone'), () => view.picked.size === 0),
        view.match.players.map(player => chip(view,
            button({}, () => view.toggle(view.picked, player),
                nameTag(player), runningScore(view, player)),
            () => view.picked.has(player))));
}

/** @param {Match} match */
function teamKey({ rows }) {
    return html('span', { id: 'team-key' }, rows('teams').map(({ team }) => teamColour(team) &&
        html('b', { style: `--player: var(${teamColour(team)})` }, teamName(team))));
}

/**
 * @param {View} view
 * @param {Camera} camera
 */
function legend(view, camera) {
    const ruler = html('span', { class: 'ruler' });
    const heat = html('span', { class: 'heat' }, 'less', html('i'), 'more time');

    view.watch(['camera'], () => {
        const length = roundStep(50 / camera.scale);
        const unit = view.match.dialect === 'usarsim' ? 'm' : 'units';

        set(ruler, { style: `width: ${100 * length * camera.scale / (camera.width || 1)}cqw` });
        fill(ruler, `${number(length, length < 1 ? 2 : 0)} ${unit}`);
    });
    view.watch(['filter'], () => set(heat, {
        hidden: !view.layers.has('heat'), class: view.layers.has('trails') ? 'heat grey' : 'heat',
    }));
    return html('div', { class: 'legend' }, ruler, teamKey(view.match), heat);
}

/** @param {View} view */
function zoomButtons(view) {
    const { camera } = view;
    const follow = button({ id: 'follow', 'aria-label': 'Follow the bot', title: 'Follow the bot' },
        () => {
            camera.setFollowing(true);
            view.followEye();
        }, '◎');
    const tools = html('div', { class: 'zoom' },
        button({ id: 'zoom-in', 'aria-label': 'Zoom in' }, () => camera.zoomBy(ZOOM_STEP), '+'),
        button({ id: 'zoom-out', 'aria-label': 'Zoom out' }, () => camera.zoomBy(1 / ZOOM_STEP),
            '−'), follow);

    view.watch(['camera'], () =>
        set(follow, { hidden: !view.eye(), 'aria-pressed': String(camera.isFollowing) }));
    tools.addEventListener('dblclick', event => event.stopPropagation());
    return tools;
}

/**
 * What stands under the map: its remarks, and the controls of the view as a whole.
 * @param {View} view
 * @param {Element} remark
 */
function viewTools(view, remark) {
    const key = html('span', { id: 'eye-key' }, eyeKey());

    view.watch(['filter', 'time'], () => set(key, { hidden: !view.eye() }));
    return html('div', { id: 'view-tools', class: 'note' }, key, remark,
        copyButton('copy-link', 'Copy a link to this view',
            () => new URL(addressOfView(view), location.href).href),
        button({ id: 'reset' }, () => view.reset(), 'Reset the view'));
}

/**
 * @param {View} view
 * @param {Camera} camera
 * @param {KeyboardEvent} event
 */
function pressKey(view, camera, event) {
    const time = view.time === null ? view.match.game_start : view.time;
    const stride = event.shiftKey ? 10 : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
        ' ': () => view.setPlaying(!view.isPlaying),
        ArrowLeft: () => view.seek(time - stride),
        ArrowRight: () => view.seek(time + stride),
        n: () => stepSpot(view, 1),
        p: () => stepSpot(view, -1),
        r: () => view.reset(),
        Escape: () => view.spot ? view.select(null) : view.showWholeMatch(),
        '+': () => camera.zoomBy(ZOOM_STEP),
        '=': () => camera.zoomBy(ZOOM_STEP),
        '-': () => camera.zoomBy(1 / ZOOM_STEP),
        w: () => camera.pan(0, PAN_PIXELS),
        a: () => camera.pan(PAN_PIXELS, 0),
        s: () => camera.pan(0, -PAN_PIXELS),
        d: () => camera.pan(-PAN_PIXELS, 0),
    };
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isForOthers = event.ctrlKey || event.metaKey || event.altKey ||
        (event.key.startsWith('Arrow') && event.target instanceof Element &&
            event.target.matches('select, #heights input'));

    if (action && !isForOthers) {
        event.preventDefault();
        action();
    }
}

function keyHelp() {
    const keys = [['Space', 'play'], ['← →', 'a second, or ten with Shift'],
        ['N P', 'next and previous event'], ['+ −', 'zoom'], ['W A S D', 'move'], ['R', 'reset'],
        ['Esc', 'back']];

    return html('p', { class: 'note keys' }, 'With the focus in this section:',
        keys.map(([key, meaning]) => html('span', {}, html('kbd', {}, key), ` ${meaning}`)));
}

/** @param {View} view */
export function mapCard(view) {
    const { camera } = view;
    const events = view.match.spots.length > 0 ? [feed(view), excerpt(view)] : [];

    if (placesOf(view.match).length === 0) {
        return card('map', 'Map', [], note('The tape tells of no places in this match.'),
            html('aside', {}, events));
    }

    const stage = html('div', {
        id: 'stage', tabindex: 0, role: 'group', 'aria-label': 'The map from above',
    });
    const remark = html('span', { id: 'hidden-labels' });

    camera.attach(stage);
    onResize(stage, () => view.followEye());
    followGestures(stage, camera);
    fill(stage, groundLayer(view), marksLayer(view), actorsLayer(view), labelsLayer(view, remark),
        legend(view, camera), zoomButtons(view));

    const section = card('map', 'Map', [layerChips(view)], playerChips(view), heightFilter(view),
        adviceBanner(view),
        html('div', { class: 'theatre' }, stage, timeline(view), viewTools(view, remark),
            html('aside', {}, eyePanel(view), events)), keyHelp());
    // A button of the excerpt can go while it has the focus, and the keys would go with it.
    const keepFocus = () => {
        if (document.activeElement === document.body)
            stage.focus({ preventScroll: true });
    };

    section.addEventListener('keydown', event => pressKey(view, camera, event));
    section.addEventListener('keydown', keepFocus);
    // Some browsers press the button in focus when Space comes up.
    section.addEventListener('keyup', event => event.key === ' ' && event.preventDefault());
    section.addEventListener('click', keepFocus);
    return section;
}
