// Dragging, pinching, double clicks and the wheel on the map.

/** @typedef {import('camera.js').Camera} Camera */

/** A press that moves fewer pixels than this is a click. */
const LEAST_DRAG = 4;

/**
 * @param {Place} a
 * @param {Place} b
 */
function distance(a, b) {
    return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {HTMLElement} stage
 * @param {Camera} camera
 */
export function followGestures(stage, camera) {
    /** @type {Map<number, Place>} Where each finger, or the pressed mouse, last was. */
    const pointers = new Map();
    /** @type {(factor: number, at: Place) => void} */
    const zoomAt = (factor, { x, y }) => {
        const { left, top } = stage.getBoundingClientRect();

        camera.zoomAbout(factor, x - left - camera.width / 2, y - top - camera.height / 2);
    };

    stage.addEventListener('pointerdown', ({ x, y, pointerId, isPrimary }) => {
        if (isPrimary)
            pointers.clear();
        pointers.set(pointerId, { x, y });
    });
    stage.addEventListener('pointerup', ({ pointerId }) => pointers.delete(pointerId));
    stage.addEventListener('pointermove', ({ x, y, buttons, pointerId }) => {
        const last = pointers.get(pointerId);
        const [, other] = [...pointers].find(([id]) => id !== pointerId) || [];

        if (!last || buttons !== 1)
            return;
        if (other) {
            zoomAt(distance({ x, y }, other) / (distance(last, other) || 1), other);
        } else if (camera.zoom > 1 &&
            (stage.hasPointerCapture(pointerId) || distance({ x, y }, last) >= LEAST_DRAG)) {
            stage.setPointerCapture(pointerId);
            camera.pan(x - last.x, y - last.y);
        } else {
            return;
        }
        pointers.set(pointerId, { x, y });
    });
    stage.addEventListener('dblclick', event => zoomAt(2, event));
    // The wheel alone scrolls the page. A pinch on a touchpad arrives with ctrlKey.
    stage.addEventListener('wheel', event => {
        if (event.ctrlKey || event.metaKey) {
            event.preventDefault();
            zoomAt(Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 120), event);
        }
    }, { passive: false });
}
