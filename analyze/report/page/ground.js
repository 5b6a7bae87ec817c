// The bottom layer of the map, on a canvas: floor, heat, graph and trails.
import { newPen, set, themeColour } from 'dom.js';
import { floorPlan } from 'floor.js';
import { paintHeat } from 'heat.js';
import { heightColour } from 'heights.js';
import { dashes } from 'players.js';

/** @typedef {import('camera.js').Camera} Camera */
/** @typedef {import('view.js').View} View */
/** @typedef {{pen: CanvasRenderingContext2D, camera: Camera, view: View}} Scene */

/** The heat map is fainter behind moving players. */
const FAINT_HEAT = 0.3;
/** A zoomed map is drawn wider by this share on each side, so it can slide without a redraw. */
const OVERSCAN = 0.3;
/** From the bottom up. What is only a guess, such as the ground under a jump, is fainter. */
const FLOOR_COLOURS = [['jump', '--floor-guess'], ['walk', '--floor'], ['mesh', '--floor'],
    ['lava', '--lava']];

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
function drawFloor(scene, plan) {
    const { pen, camera, view } = scene;
    const shown = plan.filter(patch => patch.corners.every(place => view.showsHeight(place)));
    /** @type {(patches: typeof plan, colour: string, extra: number) => void} */
    const paint = (patches, colour, extra) => {
        pen.strokeStyle = pen.fillStyle = themeColour(colour);
        for (const { corners, margin } of patches) {
            pen.lineWidth = Math.max(3, 2 * margin * camera.scale) + extra;
            // A line of no length would get no round ends.
            trace(scene, [...corners, { x: corners[0].x + 0.01 / camera.scale, y: corners[0].y }]);
            pen.stroke();
            if (corners.length > 2)
                pen.fill();
        }
    };

    paint(shown, '--floor-edge', 3);
    for (const [kind, colour] of FLOOR_COLOURS)
        paint(shown.filter(patch => patch.kind === kind), colour, 0);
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
            themeColour(player.colour), 1.2);
    }
    pen.restore();
}

/** @param {View} view */
export function groundLayer(view) {
    const { camera } = view;
    const pen = newPen(0, 0);
    const scene = { pen, camera, view };
    const plan = floorPlan(view.match);
    /** @type {ReturnType<typeof paintHeat> | null} */
    let heat = null;
    let drawn = { size: '', centre: camera.centre, overscan: 0 };
    const size = () => [camera.width, camera.height, camera.scale].join();
    const draw = () => {
        const overscan = camera.zoom > 1 ? OVERSCAN : 0;
        const density = Math.max(devicePixelRatio, camera.isOnPaper ? 2 : 0);
        const spread = 1 + 2 * overscan;

        if (camera.width === 0)
            return;
        drawn = { size: size(), centre: camera.centre, overscan };
        set(pen.canvas, {
            width: Math.round(camera.width * spread * density),
            height: Math.round(camera.height * spread * density),
            style: `inset: ${-100 * overscan}%; width: ${100 * spread}%; height: ${100 * spread}%`,
        });
        pen.scale(density, density);
        pen.translate(camera.width * overscan, camera.height * overscan);
        pen.lineCap = pen.lineJoin = 'round';
        drawFloor(scene, plan);
        if (view.layers.has('heat')) {
            heat = heat || paintHeat(view, camera);
            drawHeat(scene, heat);
        }
        if (view.layers.has('graph') || view.layers.has('height'))
            drawGraph(scene);
        if (view.layers.has('trails'))
            drawTrails(scene);
        // Chromium prints a canvas that is just drawn from its strokes, and at a wrong scale.
        if (camera.isOnPaper)
            pen.putImageData(pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height), 0, 0);
    };
    const slide = () => {
        const [x, y] = camera.project(drawn.centre);
        const shares = [x / camera.width - 0.5, y / camera.height - 0.5];

        if (size() !== drawn.size || shares.some(share => Math.abs(share) > drawn.overscan))
            draw();
        else
            pen.canvas.style.transform = `translate(${shares.map(share =>
                `${100 * share / (1 + 2 * drawn.overscan)}%`)})`;
    };

    view.watch(['camera'], slide);
    view.watch(['filter', 'theme'], () => {
        heat = null;
        draw();
    });
    view.watch(['mode'], draw);
    return pen.canvas;
}
