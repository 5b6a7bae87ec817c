// The bottom layer of the map, on a canvas: floor, heat, graph and trails.
import { html } from 'dom.js';
import { colourName, dashes } from 'players.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */
/** @typedef {{pen: CanvasRenderingContext2D, camera: Camera, view: View}} Scene */

const HEAT_SHADES = 256;

/** The heat map is worked out on a grid of at most this many pixels along its longer side. */
const HEAT_PIXELS = 420;

/** @param {string} name Of a colour in theme.css. */
function themeColour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/**
 * @param {number} width
 * @param {number} height
 */
function newPen(width, height) {
    return /** @type {CanvasRenderingContext2D} */ (
        html('canvas', { width, height }).getContext('2d'));
}

/**
 * @param {Scene} scene
 * @param {Place[][]} lines
 * @param {string} colour
 * @param {number} width
 */
function stroke({ pen, camera }, lines, colour, width) {
    pen.strokeStyle = themeColour(colour);
    pen.lineWidth = width;
    // A path for each is much quicker than one that crosses itself thousands of times.
    for (const line of lines) {
        pen.beginPath();
        line.forEach(place => pen.lineTo(...camera.project(place)));
        pen.stroke();
    }
}

/**
 * The wire tells of no walls, so the floor is wherever the graph leads or somebody walked.
 * @param {Scene} scene
 */
function drawFloor(scene) {
    const { match } = scene.view;
    const ways = match.links.length > 0 ? match.links : match.players.flatMap(each => each.walks);
    const width = Math.max(6, 44 * match.walk_unit * scene.camera.scale);

    stroke(scene, ways, '--floor-edge', width + 3);
    stroke(scene, ways, '--floor', width);
}

/** @param {Scene} scene */
function drawGraph(scene) {
    const { pen, camera, view } = scene;

    stroke(scene, view.match.links, '--link', 0.7);
    pen.fillStyle = themeColour('--point');
    for (const point of view.match.points) {
        const [x, y] = camera.project(point);

        pen.fillRect(x - 1.25, y - 1.25, 2.5, 2.5);
    }
}

/** @param {Scene} scene */
function drawTrails(scene) {
    const { pen, view } = scene;
    const players = view.match.players.filter(player => view.shows(player));

    pen.globalAlpha = players.length > 2 ? 0.45 : 0.8;
    for (const player of players) {
        pen.setLineDash(players.length > 1 ? dashes(player) : []);
        stroke(scene, player.walks, colourName(player.number), 1.2);
    }
}

/** The theme's scale from cold to hot, as the bytes of HEAT_SHADES pixels. */
function heatShades() {
    const pen = newPen(HEAT_SHADES, 1);
    const gradient = pen.createLinearGradient(0, 0, HEAT_SHADES, 0);

    [0, 1, 2, 3, 4].forEach(i => gradient.addColorStop(i / 4, themeColour(`--heat-${i}`)));
    pen.fillStyle = gradient;
    pen.fillRect(0, 0, HEAT_SHADES, 1);
    return pen.getImageData(0, 0, HEAT_SHADES, 1).data;
}

/**
 * Spreads the seconds of each cell over the pixels around it.
 * @param {View} view
 * @param {{left: number, top: number, pixel: number, width: number, height: number}} grid
 */
function spreadHeat(view, { left, top, pixel, width, height }) {
    const { heat_cell: cell, playerById, rows } = view.match;
    const heat = new Float32Array(width * height);
    const spread = Math.max(1, 0.6 * cell / pixel);
    const reach = Math.ceil(2.5 * spread);
    const bell = Array.from({ length: reach + 1 }, (_, i) => Math.exp((i / spread) ** 2 / -2));

    for (const { player_id: id, column, row, seconds } of rows('cells')) {
        if (!view.shows(playerById.get(id)))
            continue;
        const x = Math.floor(((column + 0.5) * cell - left) / pixel);
        const y = Math.floor(((row + 0.5) * cell - top) / pixel);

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
function paintHeat(view, { across, down }) {
    const cell = view.match.heat_cell;
    const pixel = Math.max(cell / 6, Math.max(across.size, down.size) / HEAT_PIXELS);
    const [width, height] = [across, down].map(({ size }) => Math.ceil((size + 2 * cell) / pixel));
    const left = across.middle - width * pixel / 2;
    const top = down.middle - height * pixel / 2;
    const heat = spreadHeat(view, { left, top, pixel, width, height });
    // One spot where somebody stood for minutes must not leave the rest cold.
    const warm = heat.filter(value => value > 0).sort();
    const hottest = warm[Math.floor(warm.length * 0.995)] || 1;
    const shades = heatShades();
    const pen = newPen(width, height);
    const image = pen.createImageData(width, height);

    heat.forEach((value, i) => {
        const shade = Math.floor(Math.min(1, value / hottest) ** 0.75 * (HEAT_SHADES - 1));

        image.data.set(shades.subarray(4 * shade, 4 * shade + 4), 4 * i);
    });
    pen.putImageData(image, 0, 0);
    return { image: pen.canvas, corner: { x: left, y: top }, pixel };
}

/**
 * @param {View} view
 * @param {Camera} camera
 */
export function groundLayer(view, camera) {
    const pen = newPen(0, 0);
    const scene = { pen, camera, view };
    /** @type {ReturnType<typeof paintHeat> | null} */
    let heat = null;
    let isPlayback = false;

    const drawHeat = () => {
        heat = heat || paintHeat(view, camera);
        pen.globalAlpha = isPlayback ? 0.22 : 1;
        pen.drawImage(heat.image, ...camera.project(heat.corner),
            heat.image.width * heat.pixel * camera.scale,
            heat.image.height * heat.pixel * camera.scale);
        pen.globalAlpha = 1;
    };
    const draw = () => {
        if (camera.width === 0)
            return;
        pen.canvas.width = camera.width * devicePixelRatio;
        pen.canvas.height = camera.height * devicePixelRatio;
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.lineCap = pen.lineJoin = 'round';
        drawFloor(scene);
        if (view.layers.has('heat'))
            drawHeat();
        if (view.layers.has('graph'))
            drawGraph(scene);
        if (view.layers.has('trails'))
            drawTrails(scene);
    };

    camera.watch(draw);
    view.watch(['filter', 'theme'], () => {
        heat = null;
        draw();
    });
    view.watch(['time'], () => {
        if (isPlayback !== (view.time !== null)) {
            isPlayback = !isPlayback;
            draw();
        }
    });
    return pen.canvas;
}
