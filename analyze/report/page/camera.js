// Which part of the map is in sight.
import { onResize, set } from 'dom.js';
import { largest } from 'lists.js';

const MARGIN = 28;
const MOST_ZOOM = 16;

/**
 * @param {Match} match
 * @returns {Place[]} Everything that can be drawn.
 */
export function placesOf(match) {
    const deaths = match.spots.flatMap(spot => spot.place || []);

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
        /** @type {Place | null} What the buttons and keys zoom about. */
        this.anchor = null;
        /** @type {(() => void)[]} */
        this.watchers = [];
        onResize(stage, () => this.update());
    }

    /** @param {() => void} update Called whenever the picture moves. */
    watch(update) {
        this.watchers.push(update);
    }

    /** @param {SVGElement} layer Made to stretch with the canvas, as both do in print. */
    frame(layer) {
        this.watch(() => set(layer, { viewBox: `0 0 ${this.width} ${this.height}` }));
    }

    update() {
        this.width = this.stage.clientWidth;
        this.height = this.stage.clientHeight;
        this.scale = this.zoom * Math.min((this.width - MARGIN) / this.across.size,
            (this.height - MARGIN) / this.down.size);
        this.stage.classList.toggle('zoomed', this.zoom > 1);
        this.stage.style.setProperty('--shape', `${this.width} / ${this.height}`);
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
    zoomAbout(factor, right = 0, down = 0) {
        const zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM);
        const shift = this.zoom / zoom - 1;

        this.zoom = zoom;
        this.pan(right * shift, down * shift);
    }

    /** @param {number} factor */
    zoomBy(factor) {
        if (this.anchor)
            this.reveal(this.anchor);
        const [x, y] = this.project(this.anchor || this.centre);

        this.zoomAbout(factor, x - this.width / 2, y - this.height / 2);
    }

    /** @param {Place} place Brought to the middle if it is out of sight. */
    reveal(place) {
        const [x, y] = this.project(place);

        if (x < 0 || y < 0 || x > this.width || y > this.height)
            this.pan(this.width / 2 - x, this.height / 2 - y);
    }
}
