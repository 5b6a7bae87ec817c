// The bottom layer of the map, on a canvas: floor, heat, graph and trails.
import { newPen, themeColour } from 'dom.js';
import { floorPlan } from 'floor.js';
import { paintHeat } from 'heat.js';
import { colourName, dashes } from 'players.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */
/** @typedef {{pen: CanvasRenderingContext2D, camera: Camera, view: View}} Scene */

/** The heat map is fainter behind trails and moving players. */
const FAINT_HEAT = 0.25;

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
 * @param {Scene} scene
 * @param {Place[][]} lines
 * @param {string} colour
 * @param {number} width
 */
function stroke(scene, lines, colour, width) {
    scene.pen.strokeStyle = themeColour(colour);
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

    stroke(scene, ways, '--floor-edge', pixels + 3);
    stroke(scene, ways, '--floor', pixels);
    scene.pen.fillStyle = themeColour('--floor');
    for (const area of areas) {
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
    pen.globalAlpha = view.time === null && !view.layers.has('trails') ? 1 : FAINT_HEAT;
    pen.globalCompositeOperation = 'source-atop';
    pen.drawImage(image, ...camera.project(corner), image.width * size, image.height * size);
    pen.restore();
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

    pen.globalAlpha = players.length > 2 ? 0.7 : 0.9;
    for (const player of players) {
        pen.setLineDash(players.length > 1 ? dashes(player) : []);
        stroke(scene, player.walks, colourName(player.number), 1.2);
    }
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
        if (view.layers.has('heat')) {
            heat = heat || paintHeat(view, camera);
            drawHeat(scene, heat);
        }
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
    view.watch(['mode'], draw);
    return pen.canvas;
}
