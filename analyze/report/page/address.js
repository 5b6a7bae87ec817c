// The page's address: #3 is a match, #3&player=Ada&event=2&time=61.5 a moment, #bot=Ada a bot.

/** @typedef {import('view.js').View} View */

/** Browsers refuse to change the address many times a second. */
const MILLISECONDS_TO_SETTLE = 200;

export function readAddress() {
    const fields = new URLSearchParams(location.hash.slice(1));

    return {
        matchId: parseInt(location.hash.slice(1), 10),
        bot: fields.get('bot'),
        players: fields.getAll('player'),
        event: Number(fields.get('event')),
        seconds: parseFloat(fields.get('time') || ''),
    };
}

/** @param {string} name */
export function botAddress(name) {
    return `#${new URLSearchParams({ bot: name })}`;
}

/**
 * @param {MatchRow} match
 * @param {PlayerRow[]} players
 * @param {number | null} time
 * @param {number} event Counted from 1; 0 for none.
 */
export function momentAddress(match, players, time, event = 0) {
    const fields = new URLSearchParams(players.map(player => ['player', player.label]));

    if (event > 0)
        fields.set('event', String(event));
    if (time !== null)
        fields.set('time', (time - match.game_start).toFixed(2));
    return [`#${match.match_id}`, String(fields)].filter(Boolean).join('&');
}

/**
 * Shows what the address names, and from then on keeps the address in step with the view.
 * @param {View} view
 * @param {Element} page While this is shown.
 */
export function followAddress(view, page) {
    const { match } = view;
    const { players, event, seconds } = readAddress();
    const address = () => momentAddress(match, [...view.picked], view.time,
        view.spot ? match.spots.indexOf(view.spot) + 1 : 0);
    const spot = match.spots[event - 1];
    let timer = 0;

    match.players.filter(player => players.includes(player.label))
        .forEach(player => view.toggle(view.picked, player));
    if (spot)
        view.select(spot);
    if (!isNaN(seconds) && !(spot && Math.abs(match.game_start + seconds - spot.game_time) < 0.01))
        view.seek(match.game_start + seconds);
    let written = address();

    view.watch(['filter', 'spot', 'time', 'playing'], () => {
        clearTimeout(timer);
        timer = setTimeout(() => {
            if (page.isConnected && address() !== written)
                history.replaceState(null, '', written = address());
        }, MILLISECONDS_TO_SETTLE);
    });
}
