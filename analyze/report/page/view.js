// What the reader has chosen to see of a match. The parts of the page meet only here.
import { Camera } from 'camera.js';
import { towardsSeen } from 'eye.js';
import { wayTo } from 'walks.js';

/** @typedef {'time' | 'mode' | 'playing' | 'filter' | 'spot' | 'theme' | 'camera'} Topic */
/** @typedef {'graph' | 'height' | 'names' | 'items' | 'heat' | 'trails' | 'deaths' | 'stuck' |
 * 'objectives' | 'explosions'} Layer */

/** Of an event that is watched. */
const [SECONDS_BEFORE, SECONDS_AFTER] = [10, 2];
/** Of a moment that a bot's page leads to. */
export const SECONDS_OF_RUN_UP = 2;
const SECONDS_OF_A_MOMENT = 10;
const FIRST_SPEED = 2;

/** @type {Record<Spot['sort'], Layer>} */
const LAYERS_OF_SPOTS = { death: 'deaths', stuck: 'stuck', objective: 'objectives' };

export class View {
    /**
     * @param {Match} match
     * @param {View} [last] The one that was shown before.
     */
    constructor(match, last) {
        this.match = match;
        this.camera = new Camera(match, () => this.announce('camera'));
        /** @type {number} */
        this.speed = last ? last.speed : FIRST_SPEED;
        /** @type {number | null} The game time played back; null shows the whole match at once. */
        this.time = null;
        this.isPlaying = false;
        this.stopTime = match.game_end;
        /** Only what lies between these is shown. */
        this.heights = { ...match.heights };
        /** @type {Set<Player>} None means everyone. */
        this.picked = new Set();
        /** @type {Set<Layer>} */
        this.layers = new Set(this.usualLayers());
        /** @type {Spot | null} */
        this.spot = null;
        /** Whether it was choosing a spot that left the whole match. */
        this.wasWhole = false;
        /** @type {{topics: Topic[], update: () => void}[]} */
        this.watchers = [];
        /** @type {Advice | null} What the picked bot is watched for. */
        this.advice = null;
        /** @type {Player | null} */
        this.followed = null;
        this.watch(['time', 'filter'], () => this.followEye());
    }

    /** @returns {Layer[]} */
    usualLayers() {
        return [this.match.points.length > 0 ? 'graph' : 'trails', 'heat', 'deaths', 'stuck',
            'objectives'];
    }

    /** The player through whose eye the match is seen: the only one picked, in playback. */
    eye() {
        const [player] = this.picked;

        return this.time !== null && this.picked.size === 1 && player.source !== 'others' ?
            player : null;
    }

    followEye() {
        const player = this.eye();
        const [place] = player ? wayTo(player, Number(this.time), 0) : [];

        if (player !== this.followed)
            this.camera.setFollowing(player !== null);
        if (player !== this.followed && this.followed !== null)
            this.advice = null;
        this.followed = player;
        if (player && place && this.camera.isFollowing)
            this.camera.follow(place, towardsSeen(this.match, player, place.time));
    }

    /** Shows all as it was at first. */
    reset() {
        this.select(null);
        this.showWholeMatch();
        this.picked.clear();
        this.layers = new Set(this.usualLayers());
        this.setHeights({ ...this.match.heights });
        this.camera.zoomAbout(0);
    }

    /**
     * Calls `update` now, and at each change of one of the topics.
     * @param {Topic[]} topics
     * @param {() => void} update
     */
    watch(topics, update) {
        this.watchers.push({ topics, update });
        update();
    }

    /** @param {Topic} topic */
    announce(topic) {
        this.watchers.filter(({ topics }) => topics.includes(topic)).forEach(each => each.update());
    }

    /** @param {Player | undefined} player */
    shows(player) {
        return this.picked.size === 0 || (player !== undefined && this.picked.has(player));
    }

    /** @param {Position | null} place */
    showsHeight(place) {
        const [{ low, high }, all] = [this.heights, this.match.heights];

        return place === null ||
            ((low <= all.low || place.z >= low) && (high >= all.high || place.z <= high));
    }

    /** @param {Heights} heights */
    setHeights(heights) {
        this.heights = heights;
        this.announce('filter');
    }

    /** Whether the clock stands at the chosen spot. */
    isOnSpot() {
        return this.spot !== null &&
            !this.isPlaying && this.time === this.confine(this.spot.game_time);
    }

    /** @param {Spot} spot */
    showsSpot(spot) {
        return this.layers.has(LAYERS_OF_SPOTS[spot.sort]) &&
            this.shows(spot.player) && this.showsHeight(spot.place);
    }

    /**
     * @template Member
     * @param {Set<Member>} members This view's `picked` or `layers`.
     * @param {Member} member
     */
    toggle(members, member) {
        if (!members.delete(member))
            members.add(member);
        this.announce('filter');
    }

    pickEveryone() {
        this.picked.clear();
        this.announce('filter');
    }

    /** @param {number} time */
    confine(time) {
        return Math.min(Math.max(time, this.match.game_start), this.match.game_end);
    }

    /** @param {number} time */
    seek(time) {
        const wasWhole = this.time === null;

        this.time = this.confine(time);
        if (this.time > this.stopTime)
            this.stopTime = this.match.game_end;
        if (wasWhole)
            this.announce('mode');
        this.announce('time');
    }

    showWholeMatch() {
        this.setPlaying(false);
        this.time = null;
        this.announce('mode');
        this.announce('time');
    }

    /** @param {boolean} isPlaying */
    setPlaying(isPlaying, stopTime = Infinity) {
        if (isPlaying && (this.time === null || this.time >= this.match.game_end))
            this.seek(this.match.game_start);
        this.isPlaying = isPlaying;
        this.stopTime = Math.min(stopTime, this.match.game_end);
        this.announce('playing');
    }

    /** @param {Spot} spot */
    playAround(spot) {
        this.seek(spot.game_time - SECONDS_BEFORE);
        this.setPlaying(true, spot.game_time + (spot.seconds || 0) + SECONDS_AFTER);
    }

    playMoment() {
        this.speed = 1;
        this.setPlaying(true, Number(this.time) + SECONDS_OF_A_MOMENT);
    }

    /** @param {Spot | null} spot */
    select(spot) {
        this.wasWhole = this.time === null || (this.wasWhole && this.isOnSpot());
        this.spot = spot;
        if (spot) {
            this.setPlaying(false);
            this.seek(spot.game_time);
        } else if (this.wasWhole) {
            this.showWholeMatch();
        }
        this.announce('spot');
    }
}
