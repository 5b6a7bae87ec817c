// A table that sorts by a column when its heading is clicked.
import { button, card, fill, html, set } from 'dom.js';
import { figure } from 'format.js';
import { largest } from 'lists.js';

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Row[]} rows
 */
function cells(column, rows) {
    const values = rows.map(row => column.value(row));
    const most = largest(values.map(Number));

    return values.map((value, i) => {
        const plain = typeof value === 'string' ? value :
            figure(value, column.decimals, column.isLowerBound && column.isLowerBound(rows[i]));
        const share = most > 0 ? Math.max(0, Number(value)) / most : 0;

        return html('td', {
            class: [column.isText && 'text', column.wraps && 'wraps', column.hasBar && 'barred']
                .filter(Boolean).join(' ') || false,
            style: Boolean(column.hasBar) && `--share: ${share}`,
        }, column.show ? column.show(rows[i]) : plain);
    });
}

/**
 * What is unknown comes last in either direction.
 * @param {Figure | string} a
 * @param {Figure | string} b
 * @param {number} direction
 */
function compare(a, b, direction) {
    if (a === null || b === null)
        return Number(a === null) - Number(b === null);
    return direction * (typeof a === 'string' ? a.localeCompare(String(b)) : a - Number(b));
}

/** @type {Map<string, {heading: string, isAscending: boolean}>} By the id of each table. */
const orders = new Map();

/**
 * A table that is made again is sorted as it was.
 * @template Row
 * @param {string} id
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
function table(id, columns, rows) {
    const grid = columns.map(column => cells(column, rows));
    const lines = rows.map((row, i) =>
        ({ row, element: html('tr', {}, grid.map(each => each[i])) }));
    const body = html('tbody', {}, lines.map(line => line.element));
    const sort = () => {
        const { heading = null, isAscending = false } = orders.get(id) || {};
        const column = columns.find(each => each.heading === heading);

        headings.forEach((each, i) => set(each,
            { 'aria-sort': columns[i] === column && (isAscending ? 'ascending' : 'descending') }));
        if (column) {
            lines.sort((a, b) =>
                compare(column.value(a.row), column.value(b.row), isAscending ? 1 : -1));
            fill(body, lines.map(line => line.element));
        }
    };
    const choose = (/** @type {Column<Row>} */ { heading, isText = false }) => {
        const was = orders.get(id);

        orders.set(id,
            { heading, isAscending: was && was.heading === heading ? !was.isAscending : isText });
        sort();
    };
    const headings = columns.map(column =>
        html('th', { scope: 'col', class: Boolean(column.isText) && 'text' },
            button({ title: column.hint || false }, () => choose(column), column.heading)));

    sort();
    return html('div', { class: 'scroll' },
        html('table', {}, html('thead', {}, html('tr', {}, headings)), body));
}

/**
 * A column that shows one figure of each row.
 * @template {string} Key
 * @param {Key} key
 * @param {string} heading
 * @param {{hint?: string, decimals?: number, hasBar?: boolean}} options
 * @returns {Column<Record<Key, Figure>>}
 */
export function figureColumn(key, heading, options = {}) {
    return { heading, value: row => row[key], ...options };
}

/**
 * Likewise, for a figure that unreported blows are missing from.
 * @template {string} Key
 * @param {Key} key
 * @param {string} heading
 * @param {{decimals?: number, hasBar?: boolean}} options
 * @returns {Column<Record<Key | 'unreported_blows', Figure>>}
 */
export function dealtColumn(key, heading, options = {}) {
    return {
        heading,
        value: row => row[key],
        isLowerBound: row => Boolean(row.unreported_blows),
        ...options,
    };
}

/**
 * @template Row
 * @param {string} id
 * @param {string} title
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {Child} remark
 */
export function tableCard(id, title, rows, columns, remark = null) {
    return rows.length > 0 ? card(id, title, [], table(id, columns, rows), remark) : null;
}

/**
 * @template Row
 * @param {string} heading
 * @param {(row: Row) => string} value
 * @returns {Column<Row>}
 */
export function textColumn(heading, value) {
    return { heading, value, isText: true };
}
