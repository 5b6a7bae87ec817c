// Builds elements. A string only ever becomes a text node, so no name can become markup.

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes One that is false is removed.
 */
export function set(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) {
        if (value === false)
            element.removeAttribute(name);
        else
            element.setAttribute(name, value === true ? '' : String(value));
    }
    return element;
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children Null and false are left out.
 */
export function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat()) {
        if (child)
            element.append(child);
    }
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
    return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);

    return fill(set(element, attributes), ...children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {(Child | Child[])[]} children
 */
export function button(attributes, action, ...children) {
    const element = html('button', { type: 'button', ...attributes }, ...children);

    element.addEventListener('click', action);
    return element;
}

/**
 * Where the browser denies the clipboard, it offers the text to be copied by hand.
 * @param {string} id
 * @param {string} label
 * @param {() => string} textOf
 */
export function copyButton(id, label, textOf) {
    const copy = button({ id }, async () => {
        try {
            await navigator.clipboard.writeText(textOf());
            fill(copy, 'Copied');
            setTimeout(() => fill(copy, label), 2000);
        } catch {
            prompt('Press Ctrl+C to copy it', textOf());
        }
    }, label);

    return copy;
}

/** @type {Map<string, string>} What was last chosen in each menu, by its label. */
const choices = new Map();

/**
 * A menu that is made again chooses again what was chosen in it.
 * @param {string} label
 * @param {[string, string][]} options The value and the text of each.
 * @param {(value: string) => void} choose
 */
export function menu(label, options, choose, chosen = choices.get(label)) {
    const element = html('select', { 'aria-label': label },
        options.map(([value, text]) => html('option', { value }, text)));

    element.addEventListener('change', () => {
        choices.set(label, element.value);
        choose(element.value);
    });
    for (const [value] of options.filter(option => option[0] === chosen))
        choose(element.value = value);
    return element;
}

/**
 * A titled section of the report.
 * @param {string} id
 * @param {string} title
 * @param {Child[]} tools What stands beside the title.
 * @param {(Child | Child[])[]} children
 */
export function card(id, title, tools, ...children) {
    return html('section', { id, class: 'card', 'aria-label': title },
        html('header', {}, html('h2', {}, title), tools), ...children);
}

/** @param {(Child | Child[])[]} children */
export function note(...children) {
    return html('p', { class: 'note' }, ...children);
}

/** @param {string} id Of an element in page.html. */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Calls `draw` once the element is on the page, and whenever its size changes.
 * @param {Element} element
 * @param {() => void} draw
 */
export function onResize(element, draw) {
    new ResizeObserver(() => element.clientWidth > 0 && draw()).observe(element);
}

/** @param {string} name Of a colour in theme.css. */
export function themeColour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/**
 * @param {number} width
 * @param {number} height
 */
export function newPen(width, height) {
    return /** @type {CanvasRenderingContext2D} */ (
        // Without the option, Chromium complains when the pixels are read for print.
        html('canvas', { width, height }).getContext('2d', { willReadFrequently: false }));
}
