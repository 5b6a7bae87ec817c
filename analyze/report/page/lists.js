// Questions asked of lists of rows.

/**
 * The rows of a table that belong to one player.
 * @template {{player_id: Figure}} Row
 * @param {Row[]} rows
 * @param {OfPlayer} player
 */
export function rowsOf(rows, player) {
    return rows.filter(row => row.player_id === player.player_id);
}

/**
 * The largest of some figures, or `least` if that is larger.
 * @param {Figure[]} figures
 * @param {number} least
 * @returns {number}
 */
export function largest(figures, least = 0) {
    return figures.reduce((/** @type {number} */ most, value) =>
        value === null ? most : Math.max(most, value), least);
}

/**
 * How many of the items, which are in time order, are at or before a time.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} timeOf
 * @param {number} time
 */
export function countUntil(items, timeOf, time) {
    let [low, high] = [0, items.length];

    while (low < high) {
        const middle = (low + high) >> 1;

        if (timeOf(items[middle]) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
