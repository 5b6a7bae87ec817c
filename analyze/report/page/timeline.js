// The controls that play a match back.
import { button, fill, html, menu, set, svg } from 'dom.js';
import { isGoal } from 'events.js';
import { clock } from 'format.js';
import { largest } from 'lists.js';
import { teamColour, tint } from 'players.js';

/** @typedef {import('view.js').View} View */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
const COLUMNS = 150;

/**
 * How many died at each part of the match, with a notch on top wherever somebody was stuck. Each
 * event of an objective is a stroke in its team's colour, and a goal is one of the full height.
 * @param {View} view
 */
function activity(view) {
    const { game_start: start, game_end: end, spots } = view.match;
    const deaths = Array.from({ length: COLUMNS }, () => 0);
    const strokes = [];
    let notches = '';

    for (const spot of spots.filter(each => view.showsSpot(each))) {
        const share = (spot.game_time - start) / (end - start || 1);
        const column = Math.max(0, Math.min(Math.floor(share * COLUMNS), COLUMNS - 1));

        if (spot.sort === 'death') {
            deaths[column]++;
        } else if (spot.sort === 'stuck') {
            notches += `M${column - 0.3} 0h1.4l-.7 7z`;
        } else {
            strokes.push(svg('path', {
                class: isGoal(spot) ? 'stroke goal' : 'stroke',
                style: tint({ colour: teamColour(spot.team) || '--soft-ink' }),
                d: `M${Math.min(share * COLUMNS, COLUMNS - 0.3)} 0v${isGoal(spot) ? 30 : 11}`,
            }));
        }
    }
    const most = largest(deaths, 2);
    const bars = deaths.map((amount, column) => `M${column} 30h.8v${-21 * amount / most}h-.8z`);

    return [svg('path', { class: 'deaths', d: bars.join('') }),
        svg('path', { class: 'notches', d: notches }), ...strokes];
}

/** @param {View} view */
function slider(view) {
    const { match } = view;
    const input = html('input', {
        type: 'range', min: match.game_start, max: match.game_end, step: 'any',
        'aria-label': 'Time',
    });
    const strip = svg('svg', { viewBox: `0 0 ${COLUMNS} 30`, preserveAspectRatio: 'none' });

    input.addEventListener('input', () => view.seek(input.valueAsNumber));
    view.watch(['filter'], () => fill(strip, activity(view)));
    view.watch(['time'], () => {
        input.valueAsNumber = view.time === null ? match.game_start : view.time;
        set(input, { 'aria-valuetext': clock(match, input.valueAsNumber) });
    });
    return html('div', { class: 'slider' }, strip, input);
}

/**
 * Moves the view's time on while it is playing, and gives the menu of speeds.
 * @param {View} view
 */
function playbackClock(view) {
    let frame = 0;
    const runFrom = (/** @type {number} */ then) => {
        frame = requestAnimationFrame(now => {
            // A tab in the background gets no frames, and should not skip ahead on its return.
            const seconds = Math.min(Math.max(now - then, 0), 250) / 1000;

            view.seek(Math.min(Number(view.time) + view.speed * seconds, view.stopTime));
            if (view.time === view.stopTime)
                view.setPlaying(false);
            else
                runFrom(now);
        });
    };
    const speeds = menu('Speed', SPEEDS.map(each => [String(each), `${each}×`]), value => {
        view.speed = Number(value);
    }, String(view.speed));

    view.watch(['playing'], () => {
        cancelAnimationFrame(frame);
        if (view.isPlaying)
            runFrom(performance.now());
    });
    return speeds;
}

/** @param {View} view */
export function timeline(view) {
    const { match } = view;
    const play = button({ id: 'play', class: 'primary' }, () => view.setPlaying(!view.isPlaying));
    const whole = button({ id: 'whole' }, () => view.showWholeMatch(), 'Whole match');
    const now = html('span', { id: 'clock' });

    view.watch(['playing'], () => fill(play, view.isPlaying ? 'Pause' : 'Play'));
    view.watch(['time'], () => {
        fill(now, `${clock(match, view.time === null ? match.game_start : view.time)} / ` +
            clock(match, match.game_end));
        now.classList.toggle('whole', view.time === null);
        set(whole, { 'aria-pressed': String(view.time === null) });
    });
    return html('div', { class: 'timeline' }, play, now, slider(view), playbackClock(view), whole);
}
