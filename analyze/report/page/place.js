// Where the reader is on the page, so that it can be drawn again and look the same.
import { byId } from 'dom.js';

/** @typedef {{top: number, boxes: Record<string, [number, number]>, focus: string}} PagePlace */

/**
 * The elements that fit a selector, each with a name that it will have in a page like this one.
 * @param {string} selector
 * @returns {[string, HTMLElement][]}
 */
function named(selector) {
    return [...byId('report').querySelectorAll('section')].flatMap(section =>
        [...section.querySelectorAll(selector)].map((element, i) =>
            /** @type {[string, HTMLElement]} */ ([`${section.id} ${i}`, element])));
}

const boxes = () => named('.scroll, .events, .lines, aside');
const controls = () => named('a, button:not(.event), input, select, [tabindex="0"]');

/** @returns {PagePlace} */
export function takePlace() {
    const [focus = ''] = controls().find(([, control]) => control === document.activeElement) || [];

    return {
        top: scrollY,
        boxes: Object.fromEntries(boxes().map(([name, box]) =>
            [name, [box.scrollLeft, box.scrollTop]])),
        focus,
    };
}

/** @param {PagePlace} place */
export function restorePlace(place) {
    for (const [name, box] of boxes())
        box.scrollTo(...place.boxes[name] || [0, 0]);
    for (const [, control] of controls().filter(([name]) => name === place.focus))
        control.focus({ preventScroll: true });
    scrollTo(0, place.top);
}
