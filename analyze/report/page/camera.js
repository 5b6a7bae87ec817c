// Which part of the map is in sight.
import { onResize, set } from 'dom.js';
import { largest } from 'lists.js';

const MARGIN = 28;
const MOST_ZOOM = 16;
/** How much of the map is in sight around a bot that is followed, in the units of a walk. */
const WIDTH_FOLLOWED = 1200;
/** How far from the middle it can be, as a share of the picture's shorter side. */
const LONGEST_LEAD = 0.35;
/** In pixels. print.css scales it to the page. */
const PAPER_WIDTH = 700;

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
     * @param {() => void} announce Called whenever the picture moves.
     */
    constructor(match, announce) {
        const found = placesOf(match);
        const places = found.length > 0 ? found : [{ x: 0, y: 0 }];

        this.announce = announce;
        /** @type {HTMLElement | null} */
        this.stage = null;
        /** @type {SVGElement[]} */
        this.layers = [];
        this.across = extent(places.map(place => place.x), 2 * match.heat_cell);
        this.down = extent(places.map(place => place.y), 2 * match.heat_cell);
        this.centre = { x: this.across.middle, y: this.down.middle };
        this.zoom = 1;
        this.width = 0;
        this.height = 0;
        /** Pixels to a unit of the game. */
        this.scale = 1;
        /** @type {Place | null} What the buttons and keys zoom about. */
        this.anchor = null;
        this.isOnPaper = false;
        this.isFollowing = false;
        this.followingZoom = Math.min(MOST_ZOOM, Math.max(1.5,
            Math.max(this.across.size, this.down.size) / (WIDTH_FOLLOWED * match.walk_unit)));
    }

    /** The map's width over its height, though never below 1. */
    shape() {
        return Math.max(1, this.across.size / this.down.size);
    }

    /** @param {HTMLElement} stage */
    attach(stage) {
        this.stage = stage;
        stage.style.aspectRatio = String(this.shape());
        onResize(stage, () => this.measure());
    }

    /** @param {SVGElement} layer Made to stretch with the canvas, as both do in print. */
    frame(layer) {
        this.layers.push(layer);
    }

    /**
     * Scripts do not run once the page is laid out for paper, so the map takes a size of its own.
     * @param {boolean} isOnPaper
     */
    fitToPaper(isOnPaper) {
        this.isOnPaper = isOnPaper;
        this.measure();
    }

    measure() {
        if (!this.stage)
            return;
        [this.width, this.height] = this.isOnPaper ?
            [PAPER_WIDTH, Math.round(PAPER_WIDTH / Math.min(this.shape(), 2))] :
            [this.stage.clientWidth, this.stage.clientHeight];
        this.stage.style.setProperty('--shape', String(this.width / this.height));
        for (const layer of this.layers)
            set(layer, { viewBox: `0 0 ${this.width} ${this.height}` });
        this.update();
    }

    update() {
        if (this.stage && this.width > 0) {
            this.scale = this.zoom * Math.min((this.width - MARGIN) / this.across.size,
                (this.height - MARGIN) / this.down.size);
            this.stage.classList.toggle('zoomed', this.zoom > 1);
        }
        this.announce();
    }

    /**
     * @param {Place} place
     * @returns {[number, number]}
     */
    project(place) {
        return [(place.x - this.centre.x) * this.scale + this.width / 2,
            (place.y - this.centre.y) * this.scale + this.height / 2];
    }

    /** @param {Place} place Brought as near to the middle as leaves the map in sight. */
    moveTo(place) {
        /** @type {(value: number, range: {middle: number, size: number}) => number} */
        const confine = (value, { middle, size }) => {
            const reach = size / 2 * Math.min(1, this.zoom - 1);

            return Math.min(Math.max(value, middle - reach), middle + reach);
        };

        this.centre = { x: confine(place.x, this.across), y: confine(place.y, this.down) };
        this.update();
    }

    /**
     * Keeps a bot in sight, with the middle of the picture a little way from it.
     * @param {Place} place
     * @param {Place} lead
     */
    follow(place, lead) {
        const reach = LONGEST_LEAD * Math.min(this.width, this.height) / this.scale;
        const share = Math.min(1, reach / (Math.hypot(lead.x, lead.y) || 1));

        this.moveTo({ x: place.x + share * lead.x, y: place.y + share * lead.y });
    }

    /** @param {Place} place Where it stays, though it was following a bot. */
    leaveAt(place) {
        this.isFollowing = false;
        this.moveTo(place);
    }

    /**
     * It comes closer to follow, and goes back afterwards unless the reader has zoomed.
     * @param {boolean} isFollowing
     */
    setFollowing(isFollowing) {
        this.isFollowing = isFollowing;
        if (this.zoom === (isFollowing ? 1 : this.followingZoom))
            this.zoom = isFollowing ? this.followingZoom : 1;
        this.moveTo(this.centre);
    }

    /**
     * The middle, once the picture has moved by some pixels.
     * @param {number} right
     * @param {number} down
     */
    shifted(right, down) {
        return { x: this.centre.x - right / this.scale, y: this.centre.y - down / this.scale };
    }

    /**
     * @param {number} right
     * @param {number} down
     */
    pan(right, down) {
        this.leaveAt(this.shifted(right, down));
    }

    /**
     * Zooms about a point, given in pixels from the middle of the stage.
     * @param {number} factor
     */
    zoomAbout(factor, right = 0, down = 0) {
        const zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM);
        const shift = this.isFollowing ? 0 : this.zoom / zoom - 1;

        this.zoom = zoom;
        this.moveTo(this.shifted(right * shift, down * shift));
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

        if (this.width > 0 && (x < 0 || y < 0 || x > this.width || y > this.height))
            this.moveTo(place);
    }
}
