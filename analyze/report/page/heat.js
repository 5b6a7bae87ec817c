// The heat map: where the chosen players spent their time, as a picture.
import { newPen, themeColour } from 'dom.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */

const HEAT_SHADES = 256;

/** The picture has at most this many pixels along its longer side. */
const HEAT_PIXELS = 420;

/**
 * The theme's scale from cold to hot, as the bytes of HEAT_SHADES pixels.
 * @param {boolean} isGrey Trails have the players' colours, and would be lost in its own.
 */
function heatShades(isGrey) {
    const pen = newPen(HEAT_SHADES, 1);
    const gradient = pen.createLinearGradient(0, 0, HEAT_SHADES, 0);
    const stops = isGrey ? ['--grey-heat-0', '--grey-heat-1'] :
        [0, 1, 2, 3, 4].map(i => `--heat-${i}`);

    stops.forEach((name, i) => gradient.addColorStop(i / (stops.length - 1), themeColour(name)));
    pen.fillStyle = gradient;
    pen.fillRect(0, 0, HEAT_SHADES, 1);
    return pen.getImageData(0, 0, HEAT_SHADES, 1).data;
}

/**
 * Cells count every moment but have no height, so for some storeys the thinned walks stand in.
 * @param {View} view
 * @returns {(Place & {seconds: number})[]}
 */
function stays(view) {
    const { heat_cell: cell, heights, playerById, players, rows } = view.match;

    if (view.heights.low <= heights.low && view.heights.high >= heights.high) {
        return rows('cells').filter(each => view.shows(playerById.get(each.player_id))).map(
            ({ column, row, seconds }) =>
                ({ x: (column + 0.5) * cell, y: (row + 0.5) * cell, seconds }));
    }
    return players.filter(player => view.shows(player)).flatMap(player => player.walks)
        .flatMap(walk => walk.slice(1).map((to, i) => ({ ...to, seconds: to.time - walk[i].time })))
        .filter(stay => view.showsHeight(stay));
}

/**
 * Spreads the seconds of each stay over the pixels around it.
 * @param {View} view
 * @param {{left: number, top: number, pixel: number, width: number, height: number}} grid
 */
function spreadHeat(view, { left, top, pixel, width, height }) {
    const cell = view.match.heat_cell;
    const heat = new Float32Array(width * height);
    const spread = Math.max(1, 0.6 * cell / pixel);
    const reach = Math.ceil(2.5 * spread);
    const bell = Array.from({ length: reach + 1 }, (_, i) => Math.exp((i / spread) ** 2 / -2));

    for (const { seconds, ...place } of stays(view)) {
        const x = Math.floor((place.x - left) / pixel);
        const y = Math.floor((place.y - top) / pixel);

        for (let j = Math.max(0, y - reach); j <= Math.min(height - 1, y + reach); j++) {
            for (let i = Math.max(0, x - reach); i <= Math.min(width - 1, x + reach); i++)
                heat[j * width + i] += seconds * bell[Math.abs(i - x)] * bell[Math.abs(j - y)];
        }
    }
    return heat;
}

/**
 * @param {View} view
 * @param {Camera} camera
 */
export function paintHeat(view, { across, down }) {
    const cell = view.match.heat_cell;
    const pixel = Math.max(cell / 6, Math.max(across.size, down.size) / HEAT_PIXELS);
    const [width, height] = [across, down].map(({ size }) => Math.ceil((size + 2 * cell) / pixel));
    const left = across.middle - width * pixel / 2;
    const top = down.middle - height * pixel / 2;
    const heat = spreadHeat(view, { left, top, pixel, width, height });
    // One spot where somebody stood for minutes must not leave the rest cold.
    const warm = heat.filter(value => value > 0).sort();
    const hottest = warm[Math.floor(warm.length * 0.995)] || 1;
    const shades = heatShades(view.layers.has('trails'));
    const pen = newPen(width, height);
    const image = pen.createImageData(width, height);

    heat.forEach((value, i) => {
        const shade = Math.floor(Math.min(1, value / hottest) ** 0.75 * (HEAT_SHADES - 1));

        image.data.set(shades.subarray(4 * shade, 4 * shade + 4), 4 * i);
    });
    pen.putImageData(image, 0, 0);
    return { image: pen.canvas, corner: { x: left, y: top }, pixel };
}
