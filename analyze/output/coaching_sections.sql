-- The sections that need coaching.sql. They follow sections.sql, and its rules.

CREATE TEMP VIEW section_accuracy AS
SELECT a.match_id, label AS player, id AS player_id, weapon, shots, hits,
       accuracy AS accuracy_percent
FROM accuracy AS a JOIN shown USING (player_id) ORDER BY a.match_id, shown.rowid, shots DESC;

CREATE TEMP VIEW section_habits AS
SELECT h.match_id, label AS player, id AS player_id, fights, fights_won, fights_lost,
       lost_with_starting_weapon, seconds_to_shot, seconds_worse_weapon, seconds_no_ammo,
       h.seconds_idle, key_items, key_items_percent, seconds_full_adrenaline, seconds_double_damage
FROM habit_stats AS h JOIN shown USING (player_id) ORDER BY h.match_id, shown.rowid;

CREATE TEMP VIEW section_states AS
SELECT s.match_id, label AS player, id AS player_id, state, seconds, s.kills, s.deaths,
       s.seconds_stuck
FROM state_stats AS s JOIN shown USING (player_id) ORDER BY s.match_id, shown.rowid, seconds DESC;

CREATE TEMP VIEW section_fights AS
SELECT f.match_id, shown.label AS player, shown.id AS player_id,
       printf('match%s:%d:%02d', number, (game_time - game_start) / 60,
              (game_time - game_start) % 60) AS moment,
       seconds, o.label AS opponent, outcome, seconds_to_shot, weapon, health, armour, last_weapon,
       last_health, last_armour
FROM fights AS f JOIN shown USING (player_id) JOIN match_moments AS m ON m.match_id = f.match_id
LEFT JOIN labels AS o ON o.player_id = opponent_id ORDER BY f.match_id, shown.rowid, game_time;

CREATE TEMP VIEW shown_coached AS
SELECT c.name FROM coached_players AS c JOIN shown USING (player_id);

CREATE TEMP VIEW section_field AS
SELECT name, habit, coalesce(weapon, '') AS weapon, round(figure, 2) AS figure,
       round(field, 2) AS field, round(gap, 1) AS gap
FROM coaching WHERE name IN shown_coached ORDER BY name, coaching.gap DESC;

CREATE TEMP VIEW section_advice AS
SELECT name, rank, habit, advice, (
           SELECT group_concat(moment, ', ') FROM (
               SELECT iif((SELECT max(tape_number) FROM matches) > 1, tape || ' ', '')
                      || printf('match%s:%d:%02d', number, (game_time - m.game_start) / 60,
                                (game_time - m.game_start) % 60) AS moment
               FROM advice_moments AS w JOIN match_moments AS m USING (match_id)
               JOIN matches USING (match_id) WHERE w.name = a.name AND w.rank = a.rank
               ORDER BY w.rowid)
       ) AS watch
FROM verdicts AS a WHERE name IN shown_coached ORDER BY name, rank;
