// Score over time. Each line is named at its end, and a click on the chart goes to that time.
import { card, fill, html, onResize, set, svg } from 'dom.js';
import { clock, clockTicks, number, roundStep, teamName } from 'format.js';
import { largest } from 'lists.js';
import { MOST_CHARTED, dashes, shortName, teamColour, tint } from 'players.js';

/** @typedef {import('view.js').View} View */
/** @typedef {{label: string, number: number, colour: string, changes: ScoreChange[],
 * player?: Player}} Series */
/** @typedef {ReturnType<typeof makeScales>} Scales */

const [LEFT, TOP, BOTTOM] = [36, 12, 24];
const [LABEL_HEIGHT, LETTER_WIDTH, SCORE_WIDTH] = [15, 7, 44];

/**
 * @param {Match} match
 * @param {Series[]} series
 * @param {number} width
 */
function makeScales(match, series, width) {
    const height = Math.max(290, TOP + BOTTOM + LABEL_HEIGHT * series.length);
    const scores = series.flatMap(each => each.changes.map(change => change.score));
    const [low, high] = [-largest(scores.map(score => -score)), largest(scores, 1)];
    const letters = Math.min(largest(series.map(each => each.label.length)),
        Math.floor(Math.max(14, (0.55 * width - SCORE_WIDTH) / LETTER_WIDTH)));
    const end = width - SCORE_WIDTH - letters * LETTER_WIDTH;
    const pace = (end - LEFT) / (match.game_end - match.game_start || 1);

    return {
        width, height, low, high, end, letters,
        x: (/** @type {number} */ time) => LEFT + Math.max(0, time - match.game_start) * pace,
        y: (/** @type {number} */ score) =>
            TOP + (high - score) / (high - low) * (height - TOP - BOTTOM),
        timeAt: (/** @type {number} */ x) => match.game_start + (x - LEFT) / pace,
    };
}

/**
 * @param {Match} match
 * @param {Scales} scales
 */
function axes(match, { end, height, low, high, x, y }) {
    const step = Math.max(1, roundStep((high - low) / 7));
    const parts = clockTicks(match, end - LEFT).map(time =>
        svg('text', { x: x(time), y: height - 8, 'text-anchor': 'middle' }, clock(match, time)));
    const rules = [];

    for (let score = Math.ceil(low / step) * step + 0; score <= high; score += step) {
        rules.push(svg('path', { d: `M${LEFT} ${y(score)}H${end}` }));
        parts.push(svg('text', { x: LEFT - 6, y: y(score), 'text-anchor': 'end' }, number(score)));
    }
    return svg('g', { class: 'axes' }, rules, parts);
}

/** @param {Series} series */
function lastScore({ changes }) {
    return changes[changes.length - 1].score;
}

/**
 * Where labels go that would like to be at these heights, from the top down, so that none overlap.
 * @param {number[]} wishes
 * @param {number} floor
 */
function spreadLabels(wishes, floor) {
    let above = -Infinity;

    return wishes.map((wish, i) => {
        above = Math.min(Math.max(wish, above + LABEL_HEIGHT),
            floor - LABEL_HEIGHT * (wishes.length - 1 - i));
        return above;
    });
}

/**
 * @param {View} view
 * @param {Series[]} series From the best down.
 * @param {Scales} scales
 */
function lines(view, series, { end, letters, height, x, y }) {
    const heights = spreadLabels(series.map(each => y(lastScore(each))), height - BOTTOM);

    return series.map((each, i) => {
        const [first, ...rest] = each.changes;
        const steps = rest.map(change => `H${x(change.game_time)}V${y(change.score)}`);
        const isFaint = each.player && !view.shows(each.player);

        return svg('g', { class: isFaint ? 'series faint' : 'series', style: tint(each) },
            svg('path', {
                d: `M${x(first.game_time)} ${y(first.score)}${steps.join('')}H${end}` +
                    `L${end + 12} ${heights[i]}`,
                'stroke-dasharray': dashes(each).join(' ') || false,
            }),
            svg('text', { x: end + 15, y: heights[i] },
                svg('tspan', {}, `${number(lastScore(each))} `),
                shortName(each.label, letters)));
    });
}

/**
 * @param {View} view
 * @param {string} id
 * @param {string} title
 * @param {Series[]} unsorted
 */
function chartCard(view, id, title, unsorted) {
    const series = unsorted.filter(each => each.changes.length > 0)
        .sort((a, b) => lastScore(b) - lastScore(a));
    const chart = svg('svg', { class: 'chart', role: 'img', 'aria-label': title });
    const box = html('div', {}, chart);
    const cursor = svg('path', { class: 'cursor' });
    let scales = makeScales(view.match, series, 600);

    const moveCursor = () => set(cursor, {
        d: view.time !== null && `M${scales.x(view.time)} ${TOP}V${scales.height - BOTTOM}`,
    });
    const draw = () => {
        scales = makeScales(view.match, series, box.clientWidth || scales.width);
        set(chart, { viewBox: `0 0 ${scales.width} ${scales.height}` });
        fill(chart, axes(view.match, scales), lines(view, series, scales), moveCursor());
    };

    set(chart, { height: scales.height });
    onResize(box, draw);
    view.watch(['filter'], draw);
    view.watch(['time'], moveCursor);
    chart.addEventListener('click', event =>
        view.seek(scales.timeAt(event.clientX - chart.getBoundingClientRect().left)));
    return series.length > 0 ? card(id, title, [], box) : null;
}

/** @param {View} view */
export function scoresCard(view) {
    const players = view.match.players.slice(0, MOST_CHARTED);

    return chartCard(view, 'scores', 'Score over time',
        players.map(player => ({ ...player, player, changes: player.scores })));
}

/** @param {View} view */
export function teamScoresCard(view) {
    const scores = view.match.rows('team_scores');
    const teams = [...new Set(scores.map(row => row.team))].map(team => ({
        label: teamName(team),
        number: team + 1,
        colour: teamColour(team) || '--soft-ink',
        changes: scores.filter(row => row.team === team),
    }));

    return chartCard(view, 'team-scores',
        view.match.rows('teams').some(row => row.is_inferred) ?
            'Team score over time (partly inferred)' : 'Team score over time', teams);
}
