// The storeys of a level: a colour for each height, and the controls that pick a range of them.
import { fill, html, set } from 'dom.js';
import { number } from 'format.js';

/** @typedef {import('view.js').View} View */

/** In the units of a walk. A jump on level ground rises less. */
const LEAST_RANGE = 32;

/** @param {Match} match */
export function hasStoreys({ heights, walk_unit: unit }) {
    return heights.high - heights.low > LEAST_RANGE * unit;
}

/**
 * From dark blue at the bottom to light orange at the top.
 * @param {Heights} heights
 * @param {number} z
 */
export function heightColour({ low, high }, z) {
    const share = (z - low) / (high - low || 1);

    return `hsl(${235 + 160 * share} 75% ${42 + 14 * share}%)`;
}

/**
 * @param {View} view
 * @param {keyof Heights} end
 */
function slider(view, end) {
    const { low, high } = view.match.heights;
    const input = html('input', {
        type: 'range', name: end, min: low, max: high,
        'aria-label': end === 'low' ? 'Lowest height shown' : 'Greatest height shown',
    });

    input.addEventListener('input', () => {
        const z = input.valueAsNumber;

        view.setHeights(end === 'low' ? { low: z, high: Math.max(z, view.heights.high) } :
            { low: Math.min(z, view.heights.low), high: z });
    });
    view.watch(['filter'], () => {
        input.valueAsNumber = view.heights[end];
    });
    return input;
}

/** @param {View} view */
export function heightFilter(view) {
    const { heights } = view.match;
    const [range, key] = [html('output'), html('span', { class: 'height-key' })];
    const colours = [0, 0.25, 0.5, 0.75, 1].map(share =>
        heightColour(heights, heights.low + share * (heights.high - heights.low)));

    if (!hasStoreys(view.match))
        return null;
    fill(key, number(heights.low),
        html('i', { style: `background: linear-gradient(90deg, ${colours})` }),
        number(heights.high));
    view.watch(['filter'], () => {
        fill(range, `Heights ${number(view.heights.low)} to ${number(view.heights.high)}`);
        set(key, { hidden: !view.layers.has('height') });
    });
    return html('div', { id: 'heights', class: 'note' },
        slider(view, 'low'), slider(view, 'high'), range, key);
}
