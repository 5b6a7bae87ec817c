// What the reader has chosen to see of a match. The parts of the page meet only here.

/** @typedef {'time' | 'mode' | 'playing' | 'filter' | 'spot' | 'theme'} Topic */
/** @typedef {'graph' | 'items' | 'heat' | 'trails' | 'deaths' | 'stuck' | 'explosions'} Layer */

export class View {
    /** @param {Match} match */
    constructor(match) {
        this.match = match;
        /** @type {number | null} The game time played back; null shows the whole match at once. */
        this.time = null;
        this.isPlaying = false;
        /** @type {Set<Player>} None means everyone. */
        this.picked = new Set();
        /** @type {Set<Layer>} */
        this.layers = new Set([match.points.length > 0 ? 'graph' : 'trails', 'heat', 'deaths',
            'stuck']);
        /** @type {Spot | null} */
        this.spot = null;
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

    /** @param {Spot} spot */
    showsSpot(spot) {
        return this.layers.has(spot.kind === 'stuck' ? 'stuck' : 'deaths') &&
            this.shows(spot.player);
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
    seek(time) {
        const wasWhole = this.time === null;

        this.time = Math.min(Math.max(time, this.match.game_start), this.match.game_end);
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
    setPlaying(isPlaying) {
        if (isPlaying && (this.time === null || this.time >= this.match.game_end))
            this.seek(this.match.game_start);
        this.isPlaying = isPlaying;
        this.announce('playing');
    }

    /** @param {Spot | null} spot */
    select(spot) {
        this.spot = spot;
        if (spot && this.time !== null) {
            this.setPlaying(false);
            this.seek(spot.game_time);
        }
        this.announce('spot');
    }
}
