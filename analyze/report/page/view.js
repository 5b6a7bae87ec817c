// What the reader has chosen to see of a match. The parts of the page meet only here.

/** @typedef {'time' | 'mode' | 'playing' | 'filter' | 'spot' | 'theme'} Topic */
/** @typedef {'graph' | 'height' | 'names' | 'items' | 'heat' | 'trails' | 'deaths' | 'stuck' |
 * 'explosions'} Layer */

/** Of an event that is watched. */
const [SECONDS_BEFORE, SECONDS_AFTER] = [10, 2];

export class View {
    /** @param {Match} match */
    constructor(match) {
        this.match = match;
        /** @type {number | null} The game time played back; null shows the whole match at once. */
        this.time = null;
        this.isPlaying = false;
        this.stopTime = match.game_end;
        /** Only what lies between these is shown. */
        this.heights = { ...match.heights };
        /** @type {Set<Player>} None means everyone. */
        this.picked = new Set();
        /** @type {Set<Layer>} */
        this.layers = new Set([match.points.length > 0 ? 'graph' : 'trails', 'heat', 'deaths',
            'stuck']);
        /** @type {Spot | null} */
        this.spot = null;
        /** Whether it was choosing a spot that left the whole match. */
        this.wasWhole = false;
        /** @type {{topics: Topic[], update: () => void}[]} */
        this.watchers = [];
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
        return this.layers.has(spot.kind === 'stuck' ? 'stuck' : 'deaths') &&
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
