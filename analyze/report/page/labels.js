// All the text on the map. Each label goes where it covers no other and is whole, or is left out.
import { actorsOf } from 'actors.js';
import { fill, newPen, svg } from 'dom.js';
import { pointName } from 'events.js';
import { count, number, withoutPackage } from 'format.js';
import { hasMark } from 'marks.js';
import { shortName } from 'players.js';

/** @typedef {import('view.js').View} View */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{text: string, kind: string, at: [number, number], size: number, gaps: number[]}}
 * Label `size` is its font's, and `gaps` are the distances from `at` at which it may stand. */

/** A name may take about a third of the map's width. */
const PIXELS_TO_A_LETTER_OF_ROOM = 20;
/** The buttons at the top right, and the key along the bottom. */
const [BUTTONS, KEY_HEIGHT] = [{ width: 46, height: 116 }, 28];
const SIDES = [[0, -1], [1, 0], [0, 1], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];

const ruler = newPen(0, 0);
/** @type {Map<string, number>} For a font of size 1. */
const widths = new Map();

/** @param {Label} label */
function widthOf({ text, size }) {
    if (!widths.has(text)) {
        ruler.font = `700 100px ${getComputedStyle(document.body).fontFamily}`;
        widths.set(text, ruler.measureText(text).width / 100);
    }
    return Number(widths.get(text)) * size + 2;
}

/** Which squares of the map are taken. */
class Room {
    /** @param {{width: number, height: number}} size */
    constructor({ width, height }) {
        this.square = 2;
        this.width = width;
        this.height = height;
        this.columns = Math.ceil(width / this.square) + 1;
        this.taken = new Uint8Array(this.columns * (Math.ceil(height / this.square) + 1));
    }

    /**
     * The stretches of `taken` that a box covers.
     * @param {Box} box
     */
    stretches({ x, y, width, height }) {
        const [left, right] = [x, x + width].map(edge =>
            Math.floor(Math.min(Math.max(edge, 0), this.width) / this.square));
        const [top, bottom] = [y, y + height].map(edge =>
            Math.floor(Math.min(Math.max(edge, 0), this.height) / this.square));

        return Array.from({ length: bottom - top + 1 }, (_, row) => (top + row) * this.columns)
            .map(start => this.taken.subarray(start + left, start + right + 1));
    }

    /** @param {Box} box */
    take(box) {
        this.stretches(box).forEach(stretch => stretch.fill(1));
    }

    /** @param {[number, number]} place */
    has([x, y]) {
        return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
    }

    /** @param {Label} label */
    find(label) {
        const [width, height] = [widthOf(label), label.size + 3];

        for (const gap of label.gaps) {
            for (const [right, down] of SIDES) {
                const reach = right && down ? 0.7 * gap : gap;
                const x = label.at[0] + right * (reach + width / 2) - width / 2;
                const y = label.at[1] + down * (reach + height / 2) - height / 2;
                const left = Math.min(Math.max(x, 1), this.width - width - 1);
                const box = { x: left, y, width, height };

                if (this.has([box.x, y]) && this.has([box.x + width, y + height]) &&
                    !this.stretches(box).some(stretch => stretch.includes(1)))
                    return box;
            }
        }
        return null;
    }
}

/**
 * The labels of what is not a player, the most needed first.
 * @param {View} view
 * @param {Spot[]} marked
 * @returns {Label[]}
 */
function placeLabels(view, marked) {
    const { match, spot: chosen } = view;
    /** @type {(text: string, kind: string, place: Place, size: number, gaps: number[]) => Label} */
    const label = (text, kind, place, size, gaps) =>
        ({ text, kind, at: view.camera.project(place), size, gaps });
    const controlPoints = new Map(match.spots.flatMap(spot =>
        spot.objective === 'domination point' && spot.place && view.layers.has('objectives') &&
            view.showsHeight(spot.place) ? [[pointName(spot), spot.place]] : []));
    const points = match.points.filter(each => view.layers.has('names') && view.showsHeight(each));

    return [
        ...((chosen && chosen.link) || []).map((end, i) =>
            label(`${['from', 'to'][i]} ${withoutPackage(end.id)}`, 'end', end, 12, [14, 30])),
        ...[...controlPoints].map(([name, place]) => label(name, 'control', place, 12, [22, 36])),
        ...points.map(point =>
            label(`${withoutPackage(point.id)} (${number(point.z)})`, 'point', point, 9, [4, 16])),
        ...marked.flatMap(spot => spot.sort === 'death' && spot.place ?
            [label(String(spot.number), 'number', spot.place, 9, [7])] : []),
    ];
}

/** @param {View} view */
function layOut(view) {
    const { camera } = view;
    const room = new Room(camera);
    const actors = actorsOf(view);
    const marked = view.match.spots.filter(spot => hasMark(view, spot));
    const letters = Math.floor(camera.width / PIXELS_TO_A_LETTER_OF_ROOM);
    const labels = [
        ...actors.map(({ player, at, isInSight }) => ({
            text: shortName(player.label, letters), kind: isInSight ? 'name' : 'name faint',
            at, size: 11, gaps: [13, 28, 43],
        })),
        ...placeLabels(view, marked),
    ].filter(label => room.has(label.at));
    /** @type {(at: [number, number], radius: number) => void} */
    const takeAround = ([x, y], radius) =>
        room.take({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });

    room.take({ ...BUTTONS, x: camera.width - BUTTONS.width, y: 0 });
    room.take({ x: 0, y: camera.height - KEY_HEIGHT, width: camera.width, height: KEY_HEIGHT });
    actors.forEach(({ at }) => takeAround(at, 9));
    marked.forEach(({ place, sort }) =>
        place && takeAround(camera.project(place), sort === 'death' ? 3 : 7));
    return labels.map(label => {
        const box = room.find(label);

        if (box)
            room.take(box);
        return box && svg('text', {
            class: label.kind, 'font-size': label.size,
            x: box.x + box.width / 2, y: box.y + box.height / 2,
        }, label.text);
    });
}

/**
 * @param {View} view
 * @param {Element} remark Says how many labels are left out.
 */
export function labelsLayer(view, remark) {
    const layer = svg('svg', { class: 'labels', 'aria-hidden': 'true' });

    view.camera.frame(layer);
    view.watch(['time', 'filter', 'spot', 'camera'], () => {
        const texts = view.camera.width > 0 ? layOut(view) : [];
        const hidden = texts.filter(text => text === null).length;

        fill(layer, texts);
        fill(remark, hidden > 0 && !view.isPlaying &&
            `No room for ${count(hidden, 'label')}; zoom in, or point at a mark.`);
    });
    return layer;
}
