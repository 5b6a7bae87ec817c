// The chosen event: its facts, the command that replays it, and the lines around it.
import { button, byId, copyButton, fill, html, note, onResize, set } from 'dom.js';
import { describeSpot } from 'events.js';
import { clock, count, number, withoutPackage } from 'format.js';

/** @typedef {import('view.js').View} View */

/**
 * @param {Match} match
 * @param {Spot} spot
 */
function facts(match, spot) {
    const reporter = match.players.find(player => player.connection === spot.connection);
    const place = [spot.x, spot.y, spot.z].map(value => Math.round(value || 0)).join(', ');

    return [
        spot.number > 0 && `death ${spot.number}`,
        `match${match.number_on_tape}:${clock(match, spot.game_time)}`,
        `game time ${spot.game_time.toFixed(2)}`,
        `tape time ${spot.tape_time.toFixed(3)}`,
        spot.x === null ? 'place unknown' : `at ${place}`,
        spot.killer && spot.distance !== null && `from ${number(spot.distance)} units away`,
        spot.link && `on the link from ${spot.link.map(end => withoutPackage(end.id)).join(' to ')}`
            + ` (${spot.takes})`,
        `as told to connection ${spot.connection}${reporter ? ` (${reporter.label})` : ''}`,
    ].filter(Boolean).join(' · ');
}

/**
 * A bot that gbtape ran does the same again only if it plays from the start, as with --debug.
 * @param {Match} match
 * @param {Spot} spot
 */
function command(match, spot) {
    const isOfRun = match.runConnections.includes(spot.connection);
    const words = `gbtape replay ${match.tape.shell_word} --connection ${spot.connection}` +
        ` --from ${spot.tape_from} --to ${spot.tape_to}`;

    return [html('code', { id: 'command' }, words, isOfRun && ' --debug -- BOT'),
        note(isOfRun ? 'Write your bot’s command in place of BOT. It then does just what it did.' :
            'This sends your bot the same lines. It was not started by gbtape, so its random ' +
            'numbers will be others.')];
}

/**
 * @param {LineRow} line
 * @param {Spot} spot
 */
function lineRow(line, spot) {
    const offset = line.tape_time - spot.tape_time;
    const [type] = line.text.split(' ', 1);
    const classes = ['line', line.is_command && 'sent', line.is_event && 'notable',
        offset === 0 && 'moment'];

    return html('div', { class: classes.filter(Boolean).join(' ') },
        html('span', { class: 'offset' }, `${offset > 0 ? '+' : ''}${number(offset, 3)}`),
        html('span', { class: 'side' }, line.is_command ? 'bot' : 'game'),
        html('span', { class: 'text' }, html('b', {}, type), line.text.slice(type.length)));
}

/**
 * @param {Match} match
 * @param {Spot} spot
 */
function lines(match, spot) {
    if (!spot.has_lines)
        return note('To stay small, this report leaves these lines out. The command shows them.');
    const around = match.lines.filter(line => line.connection === spot.connection &&
        line.tape_time >= spot.tape_from && line.tape_time <= spot.tape_to);

    return html('div', { class: 'lines', tabindex: 0, role: 'log', 'aria-live': 'off' },
        around.flatMap((line, i) => {
            const skipped = i > 0 ? line.number - around[i - 1].number - 1 : 0;

            return [skipped > 0 && html('div', { class: 'skip' }, `⋯ ${count(skipped, 'line')}`),
                lineRow(line, spot)];
        }));
}

/** @param {HTMLElement} panel */
function scrollToMoment(panel) {
    const box = panel.querySelector('.lines');
    const line = [...panel.querySelectorAll('.moment.notable')].pop() ||
        panel.querySelector('.moment');

    if (box && line instanceof HTMLElement)
        box.scrollTop = line.offsetTop - box.clientHeight * 0.55;
}

/**
 * @param {View} view
 * @param {Spot} spot
 * @param {HTMLElement} panel
 */
function tools(view, spot, panel) {
    const watch = () => {
        view.playAround(spot);
        (byId('stage') || panel).scrollIntoView({ block: 'nearest' });
    };
    const isWrapped = String(panel.classList.contains('wrapped'));
    const wrap = button({ id: 'wrap', 'aria-pressed': isWrapped }, () => {
        set(wrap, { 'aria-pressed': String(panel.classList.toggle('wrapped')) });
        scrollToMoment(panel);
    }, 'Whole lines');

    return html('div', { class: 'tools' },
        button({ id: 'watch' }, watch, 'Watch it happen'),
        copyButton('copy', 'Copy the command', () => byId('command').textContent || ''),
        Boolean(spot.has_lines) && wrap,
        button({ id: 'close' }, () => view.select(null), 'Close'));
}

/** @param {View} view */
export function excerpt(view) {
    const { match } = view;
    const panel = html('div', { id: 'excerpt' });
    const heading = html('h3', { 'aria-live': 'polite' });

    view.watch(['spot'], () => {
        const { spot } = view;

        panel.classList.toggle('open', spot !== null);
        if (!spot) {
            fill(panel, note('Click an event to see ' +
                'the protocol lines around it, and the command that replays it. ' +
                'Where marks cover each other, each click takes the next.'));
            return;
        }
        fill(heading, `${clock(match, spot.game_time)} ${describeSpot(spot)}`);
        fill(panel, heading, note(facts(match, spot)), command(match, spot), lines(match, spot),
            tools(view, spot, panel));
        scrollToMoment(panel);
        panel.scrollIntoView({ block: 'nearest' });
    });
    onResize(panel, () => scrollToMoment(panel));
    return panel;
}
