// The floor: the patches that gbtape's world makes of the map, and wherever else somebody walked.

/** @typedef {{corners: Position[], margin: number, kind: string}} Patch */

/** In the units of a walk. */
const STEP_MARGIN = 24;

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

/** @param {string} text "x y z x y z ..." */
function parseCorners(text) {
    const numbers = text.split(' ').map(Number);

    return numbers.flatMap((x, i) =>
        i % 3 === 0 ? [{ x, y: numbers[i + 1], z: numbers[i + 2] }] : []);
}

/**
 * A navmesh has the true walls. The rest then only joins its parts, and is drawn no wider than it.
 * @param {Match} match
 * @returns {Patch[]}
 */
export function floorPlan(match) {
    const mesh = match.patches.find(patch => patch.kind === 'mesh');
    const widest = mesh ? mesh.margin : Infinity;
    const margin = Math.min(STEP_MARGIN * match.walk_unit, widest);

    return [
        ...match.patches.map(patch => ({
            corners: parseCorners(patch.corners),
            margin: Math.min(patch.margin, widest),
            kind: mesh && patch.kind === 'walk' ? 'jump' : patch.kind,
        })),
        ...firstSteps(match, 2 * margin / 3).map(corners =>
            ({ corners, margin, kind: match.patches.length > 0 ? 'jump' : 'walk' })),
    ];
}
