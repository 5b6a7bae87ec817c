// The bottom layer of the map, on a canvas: floor, heat, graph and trails.
import { newPen, themeColour } from 'dom.js';
import { floorPlan } from 'floor.js';
import { paintHeat } from 'heat.js';
import { heightColour } from 'heights.js';
import { dashes } from 'players.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */
/** @typedef {{pen: CanvasRenderingContext2D, camera: Camera, view: View}} Scene */

/** The heat map is fainter behind moving players. */
const FAINT_HEAT = 0.4;

/**
 * A path for each line is much quicker than one that crosses itself thousands of times.
 * @param {Scene} scene
 * @param {Place[]} line
 */
function trace({ pen, camera }, line) {
    pen.beginPath();
    line.forEach(place => pen.lineTo(...camera.project(place)));
}

/**
 * The parts of a line that lie at the heights which are shown.
 * @param {View} view
 * @param {Position[]} line
 */
function partsShown(view, line) {
    /** @type {Position[][]} */
    const parts = [[]];

    for (const place of line) {
        if (view.showsHeight(place))
            parts[parts.length - 1].push(place);
        else if (parts[parts.length - 1].length > 0)
            parts.push([]);
    }
    return parts;
}

/**
 * @param {Scene} scene
 * @param {Place[][]} lines
 * @param {string} colour
 * @param {number} width
 */
function stroke(scene, lines, colour, width) {
    scene.pen.strokeStyle = colour;
    scene.pen.lineWidth = width;
    for (const line of lines) {
        trace(scene, line);
        scene.pen.stroke();
    }
}

/**
 * @param {Scene} scene
 * @param {ReturnType<typeof floorPlan>} plan
 */
function drawFloor(scene, { ways, width, areas }) {
    const pixels = Math.max(6, width * scene.camera.scale);
    const isShown = (/** @type {Position[]} */ line) =>
        line.every(place => scene.view.showsHeight(place));

    stroke(scene, ways.filter(isShown), themeColour('--floor-edge'), pixels + 3);
    stroke(scene, ways.filter(isShown), themeColour('--floor'), pixels);
    scene.pen.fillStyle = themeColour('--floor');
    for (const area of areas.filter(isShown)) {
        trace(scene, area);
        scene.pen.fill();
    }
}

/**
 * Only on the floor, though its blur reaches further.
 * @param {Scene} scene
 * @param {ReturnType<typeof paintHeat>} heat
 */
function drawHeat({ pen, camera, view }, { image, corner, pixel }) {
    const size = pixel * camera.scale;

    pen.save();
    pen.globalAlpha = view.time === null ? 1 : FAINT_HEAT;
    pen.globalCompositeOperation = 'source-atop';
    pen.drawImage(image, ...camera.project(corner), image.width * size, image.height * size);
    pen.restore();
}

/** @param {Scene} scene */
function drawGraph(scene) {
    const { pen, camera, view } = scene;
    const { heights, links, points } = view.match;
    const isByHeight = view.layers.has('height');
    const [linkColour, pointColour] = ['--link', '--point'].map(themeColour);
    const size = isByHeight ? 5 : 2.5;

    for (const [a, b] of links.filter(link => link.every(end => view.showsHeight(end))))
        stroke(scene, [[a, b]], isByHeight ? heightColour(heights, (a.z + b.z) / 2) : linkColour,
            0.7);
    for (const point of points.filter(each => view.showsHeight(each)).sort((a, b) => a.z - b.z)) {
        const [x, y] = camera.project(point);

        pen.fillStyle = isByHeight ? heightColour(heights, point.z) : pointColour;
        pen.fillRect(x - size / 2, y - size / 2, size, size);
    }
}

/** @param {Scene} scene */
function drawTrails(scene) {
    const { pen, view } = scene;
    const players = view.match.players.filter(player => view.shows(player));

    pen.save();
    pen.globalAlpha = players.length > 2 ? 0.7 : 0.9;
    for (const player of players) {
        pen.setLineDash(players.length > 1 ? dashes(player) : []);
        stroke(scene, player.walks.flatMap(walk => partsShown(view, walk)),
            themeColour(player.colour), view.layers.has('heat') ? 0.6 : 1.2);
    }
    pen.restore();
}

/**
 * @param {View} view
 * @param {Camera} camera
 */
export function groundLayer(view, camera) {
    const pen = newPen(0, 0);
    const scene = { pen, camera, view };
    const plan = floorPlan(view.match);
    /** @type {ReturnType<typeof paintHeat> | null} */
    let heat = null;

    const draw = () => {
        if (camera.width === 0)
            return;
        pen.canvas.width = camera.width * devicePixelRatio;
        pen.canvas.height = camera.height * devicePixelRatio;
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.lineCap = pen.lineJoin = 'round';
        drawFloor(scene, plan);
        // Trails are thickest just where the heat is, so it goes over them.
        if (view.layers.has('trails'))
            drawTrails(scene);
        if (view.layers.has('heat')) {
            heat = heat || paintHeat(view, camera);
            drawHeat(scene, heat);
        }
        if (view.layers.has('graph') || view.layers.has('height'))
            drawGraph(scene);
    };

    camera.watch(draw);
    view.watch(['filter', 'theme'], () => {
        heat = null;
        draw();
    });
    view.watch(['mode'], draw);
    return pen.canvas;
}
