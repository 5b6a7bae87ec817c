// Which part of the map is in sight, and the dragging and zooming that change it.
import { onResize } from 'dom.js';
import { largest } from 'lists.js';

const MARGIN = 28;
const MOST_ZOOM = 16;

/** A press that moves fewer pixels than this is a click. */
const LEAST_DRAG = 4;

/**
 * @param {Match} match
 * @returns {Place[]} Everything that can be drawn.
 */
export function placesOf(match) {
    const deaths = match.spots.flatMap(({ x, y }) => x === null || y === null ? [] : [{ x, y }]);

    return [...match.points, ...deaths, ...match.players.flatMap(player => player.walks.flat())];
}

/**
 * @param {number[]} values
 * @param {number} padding
 */
function extent(values, padding) {
    const low = -largest(values.map(value => -value), -Infinity);
    const high = largest(values, -Infinity);

    return { middle: (low + high) / 2, size: high - low + 2 * padding };
}

/** The game's x runs to the right and its y down, as in the level editor's view from above. */
export class Camera {
    /**
     * @param {Match} match
     * @param {HTMLElement} stage
     */
    constructor(match, stage) {
        const places = placesOf(match);

        this.stage = stage;
        this.across = extent(places.map(place => place.x), match.heat_cell);
        this.down = extent(places.map(place => place.y), match.heat_cell);
        this.centre = { x: this.across.middle, y: this.down.middle };
        this.zoom = 1;
        this.width = 0;
        this.height = 0;
        /** Pixels to a unit of the game. */
        this.scale = 1;
        /** @type {(() => void)[]} */
        this.watchers = [];
        onResize(stage, () => this.update());
        this.followPointer();
    }

    /** @param {() => void} update Called whenever the picture moves. */
    watch(update) {
        this.watchers.push(update);
    }

    update() {
        this.width = this.stage.clientWidth;
        this.height = this.stage.clientHeight;
        this.scale = this.zoom * Math.min((this.width - MARGIN) / this.across.size,
            (this.height - MARGIN) / this.down.size);
        this.stage.classList.toggle('zoomed', this.zoom > 1);
        this.watchers.forEach(update => update());
    }

    /**
     * @param {Place} place
     * @returns {[number, number]}
     */
    project(place) {
        return [(place.x - this.centre.x) * this.scale + this.width / 2,
            (place.y - this.centre.y) * this.scale + this.height / 2];
    }

    /**
     * Moves the picture by some pixels, but not the map out of sight.
     * @param {number} right
     * @param {number} down
     */
    pan(right, down) {
        /** @type {(value: number, range: {middle: number, size: number}) => number} */
        const confine = (value, { middle, size }) => {
            const reach = size / 2 * Math.min(1, this.zoom - 1);

            return Math.min(Math.max(value, middle - reach), middle + reach);
        };

        this.centre = {
            x: confine(this.centre.x - right / this.scale, this.across),
            y: confine(this.centre.y - down / this.scale, this.down),
        };
        this.update();
    }

    /**
     * Zooms about a point, given in pixels from the middle of the stage.
     * @param {number} factor
     */
    zoomBy(factor, right = 0, down = 0) {
        const zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM);
        const shift = this.zoom / zoom - 1;

        this.zoom = zoom;
        this.pan(right * shift, down * shift);
    }

    /** @param {Place} place Brought to the middle if it is out of sight. */
    reveal(place) {
        const [x, y] = this.project(place);

        if (x < 0 || y < 0 || x > this.width || y > this.height)
            this.pan(this.width / 2 - x, this.height / 2 - y);
    }

    followPointer() {
        const { stage } = this;
        /** @type {(factor: number, event: MouseEvent) => void} */
        const zoomAt = (factor, event) => {
            const { left, top } = stage.getBoundingClientRect();

            event.preventDefault();
            this.zoomBy(factor, event.clientX - left - this.width / 2,
                event.clientY - top - this.height / 2);
        };
        let last = { x: 0, y: 0 };

        stage.addEventListener('pointerdown', ({ x, y }) => {
            last = { x, y };
        });
        stage.addEventListener('pointermove', ({ x, y, buttons, pointerId }) => {
            const isDrag = stage.hasPointerCapture(pointerId) ||
                Math.hypot(x - last.x, y - last.y) >= LEAST_DRAG;

            if (buttons === 1 && this.zoom > 1 && isDrag) {
                stage.setPointerCapture(pointerId);
                this.pan(x - last.x, y - last.y);
                last = { x, y };
            }
        });
        stage.addEventListener('dblclick', event => zoomAt(2, event));
        // The wheel alone scrolls the page. A pinch on a touchpad arrives with ctrlKey.
        stage.addEventListener('wheel', event => {
            if (event.ctrlKey || event.metaKey)
                zoomAt(Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 120), event);
        }, { passive: false });
    }
}
