// Who killed, or hurt, whom.
import { card, fill, html, menu, note } from 'dom.js';
import { figure } from 'format.js';
import { largest } from 'lists.js';
import { MOST_CHARTED, badge, nameTag } from 'players.js';

/**
 * @param {Player[]} players
 * @param {(actor: Player, victim: Player) => Figure} amountOf
 * @param {boolean} isOfDamage
 */
function grid(players, amountOf, isOfDamage = false) {
    const amounts = players.map(actor => players.map(victim => amountOf(actor, victim)));
    const most = largest(amounts.flat(), 1);
    /** @type {(amount: Figure, row: number, column: number) => HTMLElement} */
    const cell = (amount, row, column) => html('td', {
        class: row === column ? 'own' : Number(amount) > 0.6 * most && 'strong',
        style: `--share: ${Number(amount) / most}`,
        title: `${players[row].label} → ${players[column].label}`,
    }, amount === 0 ? '·' :
        figure(amount, 0, isOfDamage && Boolean(players[row].unreported_blows)));

    return html('table', { class: 'matrix' },
        html('thead', {}, html('tr', {}, html('td'), players.map(player =>
            html('th', { scope: 'col', title: player.label }, badge(player))))),
        html('tbody', {}, players.map((player, row) => html('tr', {},
            html('th', { scope: 'row', class: 'text' }, nameTag(player)),
            amounts[row].map((amount, column) => cell(amount, row, column))))));
}

/** @param {Match} match */
export function matrixCard({ has_kills: hasKills, players: everyone, rows }) {
    const players = everyone.slice(0, MOST_CHARTED);
    const kills = new Map(rows('matrix').map(row =>
        [`${row.killer_id} ${row.victim_id}`, row.kills]));
    const damage = new Map(rows('opponents').map(row =>
        [`${row.player_id} ${row.opponent_id}`, row.damage_dealt]));
    /** @type {(actor: Player, victim: Player) => Figure} */
    const killsOf = (actor, victim) => kills.get(`${actor.player_id} ${victim.player_id}`) || 0;
    /** @type {(actor: Player, victim: Player) => Figure} */
    const damageOf = (actor, victim) => {
        const dealt = damage.get(`${actor.player_id} ${victim.player_id}`);

        if (actor === victim)
            return actor.self_damage;
        if (dealt !== undefined)
            return dealt;
        return actor.source === 'others' && victim.source === 'others' ? null : 0;
    };
    const box = html('div', { class: 'scroll' }, grid(players, killsOf));
    const choice = menu('Figure', [['kills', 'Kills'], ['damage', 'Damage']], value =>
        fill(box, grid(players, value === 'kills' ? killsOf : damageOf, value !== 'kills')));

    if (!hasKills || players.length === 0)
        return null;
    return card('matrix', 'Kill matrix', [choice], box,
        note('Attackers down the side, victims across. The diagonal is self-inflicted.'));
}
