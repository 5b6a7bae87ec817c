// The page's address. #3 is a match, and #3&player=Ada&time=61.5 and the like a view of it.
// #bot=Ada is a bot's coaching, #entrant=Ada its matches, and #entrant=Ada&against=Bo a pairing's.

/** @typedef {import('view.js').View} View */
/** @typedef {import('view.js').Layer} Layer */

export function readAddress() {
    const [first] = location.hash.slice(1).split('&');

    return {
        match: first.includes('=') ? '' : first,
        fields: new URLSearchParams(location.hash.slice(1)),
    };
}

/** @param {Record<string, string>} fields */
export function pageAddress(fields) {
    return `#${new URLSearchParams(fields)}`;
}

/**
 * A moment of one player, which plays as soon as it is opened.
 * @param {MatchRow} match
 * @param {PlayerRow} player
 * @param {number} time
 * @param {Figure} rank Of the advice that it shows, if any.
 */
export function momentAddress(match, player, time, rank) {
    const fields = new URLSearchParams({
        player: player.label,
        time: Math.max(0, time - match.game_start).toFixed(2),
        ...rank === null ? {} : { advice: String(rank) },
    });

    return `#${match.match_id}&${fields}&play`;
}

/**
 * It names only what is not as it is at first.
 * @param {View} view
 */
export function addressOfView(view) {
    const { match, camera, heights } = view;
    const layers = [...view.layers].sort().join('.');
    const isPlaced = view.eye() ? !camera.isFollowing : camera.zoom > 1;
    const decimals = match.heat_cell < 10 ? 2 : 0;
    /** @type {[string, string | number | false | null][]} */
    const fields = [
        ...[...view.picked].map(player => /** @type {[string, string]} */ (
            ['player', player.label])),
        ['event', view.spot && match.spots.indexOf(view.spot) + 1],
        ['time', view.time !== null && (view.time - match.game_start).toFixed(2)],
        ['advice', view.advice && view.advice.rank],
        ['zoom', (camera.zoom > 1 || view.eye() !== null) && camera.zoom.toFixed(2)],
        ['x', isPlaced && camera.centre.x.toFixed(decimals)],
        ['y', isPlaced && camera.centre.y.toFixed(decimals)],
        ['low', heights.low > match.heights.low && heights.low],
        ['high', heights.high < match.heights.high && heights.high],
        ['layers', layers !== view.usualLayers().sort().join('.') && layers],
    ];
    const query = new URLSearchParams(fields.flatMap(([name, value]) =>
        value === false || value === null ? [] : [[name, String(value)]]));

    return [`#${match.match_id}`, String(query)].filter(Boolean).join('&');
}

/** @param {View} view A new one, which is set to what the address names. */
export function applyAddress(view) {
    const { match, camera } = view;
    const { fields } = readAddress();
    const [event, seconds, rank, zoom, x, y, low, high] =
        ['event', 'time', 'advice', 'zoom', 'x', 'y', 'low', 'high'].map(name =>
            parseFloat(fields.get(name) || ''));
    const [spot, time] = [match.spots[event - 1], match.game_start + seconds];
    const layers = fields.get('layers');

    match.players.filter(player => fields.getAll('player').includes(player.label))
        .forEach(player => view.toggle(view.picked, player));
    if (layers !== null)
        view.layers = new Set(/** @type {Layer[]} */ (layers.split('.').filter(Boolean)));
    view.setHeights({
        low: isNaN(low) ? match.heights.low : low,
        high: isNaN(high) ? match.heights.high : high,
    });
    if (spot)
        view.select(spot);
    if (!isNaN(time) && !(spot && Math.abs(time - spot.game_time) < 0.01))
        view.seek(time);
    view.advice = [...view.picked].flatMap(player => player.advice)
        .find(advice => advice.rank === rank) || null;
    if (!isNaN(zoom))
        camera.zoomAbout(zoom / camera.zoom);
    if (isFinite(x + y))
        camera.leaveAt({ x, y });
    if (fields.has('play'))
        view.playMoment();
}
