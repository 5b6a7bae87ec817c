// The wire tells of no walls, so the floor is wherever the graph leads or somebody walked.

/**
 * Three points that are all linked to each other have open ground between them.
 * @param {Match['links']} links Each from its lower id to its higher.
 */
function triangles(links) {
    /** @type {Map<PointRow, Set<PointRow>>} */
    const higher = new Map();

    for (const [a, b] of links)
        higher.set(a, (higher.get(a) || new Set()).add(b));
    return links.flatMap(([a, b]) => [...higher.get(b) || []]
        .filter(c => /** @type {Set<PointRow>} */ (higher.get(a)).has(c)).map(c => [a, b, c]));
}

/**
 * The few steps that are not near an earlier one.
 * @param {Match} match
 * @param {number} cell How far from earlier steps is new.
 */
function firstSteps(match, cell) {
    const trodden = new Set();

    return match.players.flatMap(player => player.walks).flatMap(walk => walk.flatMap((to, i) => {
        const key = [to.x, to.y, to.z / 2].map(value => Math.round(value / cell)).join();

        if (trodden.has(key))
            return [];
        trodden.add(key);
        return [[walk[Math.max(0, i - 1)], to]];
    }));
}

/**
 * @param {Match} match
 * @returns {{ways: Position[][], width: number, areas: Position[][]}}
 */
export function floorPlan(match) {
    const width = 48 * match.walk_unit;

    return {
        ways: [...match.links, ...firstSteps(match, width / 3)],
        width,
        areas: triangles(match.links),
    };
}
