// The controls that play a match back.
import { button, fill, html, menu, set, svg } from 'dom.js';
import { clock } from 'format.js';
import { largest } from 'lists.js';

/** @typedef {import('view.js').View} View */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
const FIRST_SPEED = 2;
const COLUMNS = 150;

/**
 * How many died at each part of the match, with a notch on top wherever somebody was stuck.
 * @param {View} view
 */
function activity(view) {
    const { game_start: start, game_end: end, spots } = view.match;
    const deaths = Array.from({ length: COLUMNS }, () => 0);
    let notches = '';

    for (const spot of spots.filter(each => view.showsSpot(each))) {
        const share = (spot.game_time - start) / (end - start || 1);
        const column = Math.max(0, Math.min(Math.floor(share * COLUMNS), COLUMNS - 1));

        if (spot.kind === 'stuck')
            notches += `M${column - 0.3} 0h1.4l-.7 7z`;
        else
            deaths[column]++;
    }
    const most = largest(deaths, 2);
    const bars = deaths.map((amount, column) => `M${column} 30h.8v${-21 * amount / most}h-.8z`);

    return [svg('path', { class: 'deaths', d: bars.join('') }),
        svg('path', { class: 'notches', d: notches })];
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
    let speed = FIRST_SPEED;
    let frame = 0;
    const runFrom = (/** @type {number} */ then) => {
        frame = requestAnimationFrame(now => {
            // A tab in the background gets no frames, and should not skip ahead on its return.
            const seconds = Math.min(Math.max(now - then, 0), 250) / 1000;

            view.seek(Math.min(Number(view.time) + speed * seconds, view.stopTime));
            if (view.time === view.stopTime)
                view.setPlaying(false);
            else
                runFrom(now);
        });
    };
    const speeds = menu('Speed', SPEEDS.map(each => [String(each), `${each}×`]), value => {
        speed = Number(value);
    });

    speeds.value = String(speed);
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
        set(whole, { 'aria-pressed': String(view.time === null) });
    });
    return html('div', { class: 'timeline' }, play, now, slider(view), playbackClock(view), whole);
}
