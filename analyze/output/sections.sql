-- What `gbtape stats` prints: a view for each section of stats.c. They only pick and name figures.
--
-- A section of a match starts with match_id and is in that order. Other columns are shown by the
-- ends of their names: _json is JSON itself, and only in JSON; _text is never in JSON; _data is
-- never in text; _words is never cut; _least is marked as a lower bound where the row's
-- unreported_blows is not 0. These lose that end. _id is the game's id of a player, which text
-- leaves out. Scripts may read CSV by position, so a new column goes last.
--
-- stats.c has filled the table `options`: player, first and second.

CREATE TEMP TABLE labels (player_id INTEGER PRIMARY KEY, id, label, is_shown, points, place);
INSERT INTO labels
SELECT player_id, id, label,
       player IS NULL OR player COLLATE NOCASE IN (name, label, id), points,
       row_number() OVER (ORDER BY s.match_id, place)
FROM scoreboard AS s JOIN players USING (player_id), options;

CREATE TEMP TABLE shown AS
SELECT s.*, label, points, iif(coalesce(team, 255) = 255, '', team) AS team_label
FROM player_stats AS s JOIN labels USING (player_id) WHERE is_shown ORDER BY place;
CREATE UNIQUE INDEX shown_by_player ON shown (player_id);

-- What follows "match" in a moment of each: its number on its tape, if that has several.
CREATE TEMP TABLE match_moments (match_id INTEGER PRIMARY KEY, game_start, number);
INSERT INTO match_moments
SELECT match_id, game_start - 0.005,
       iif(count(*) OVER tape > 1, row_number() OVER (tape ORDER BY match_id), '')
FROM matches WINDOW tape AS (PARTITION BY tape_number);

CREATE TEMP VIEW section_match AS
SELECT match_id, match_id AS number, tape, matches.map, game_type, dialect, started_at, tape_start,
       tape_end, game_start, game_end, round(game_end - game_start, 2) AS seconds, ending,
       iif(is_warm_up, 'true', 'false') AS is_warm_up_json,
       coalesce(mutators.list, '[]') AS mutators_json,
       coalesce(connections.list, '[]') AS connections_json,
       coalesce(skipped.list, '[]') AS skipped_lines_json,
       coalesce(matches.map, 'unknown map') || coalesce(', ' || game_type, '')
           || printf(', %d:%02d', (game_end - game_start) / 60, (game_end - game_start) % 60)
           || iif(dialect = 'ut2004', '', ', ' || dialect) || iif(is_warm_up, ', warm-up', '')
           || iif(is_simulated, ', simulated', '') AS title_text,
       'On ' || tape || printf(' from %.1f s to %.1f s', tape_start, tape_end)
           || coalesce(', ' || started_at, '') AS source_text,
       iif(is_simulated, 'true', 'false') AS is_simulated_json,
       json_quote(status) AS status_json, json_quote(winner) AS winner_json,
       iif(status IN ('warm-up', 'unopposed'), NULL, 'Result: ' || result) AS result_text,
       'Spectators: ' || spectators.words AS spectators_text,
       'Mutators: ' || mutators.words AS mutators_text,
       'Lines not understood: ' || skipped.words AS skipped_text,
       iif(match_id IN (SELECT match_id FROM player_stats WHERE damage_dealt IS NULL),
           '? marks what the tape cannot tell', NULL) AS legend_text,
       iif(match_id IN (SELECT match_id FROM player_stats WHERE unreported_blows),
           '>= marks a lower bound: the server did not report every blow', NULL) AS bound_text
FROM matches JOIN match_results USING (match_id, tape, is_simulated)
LEFT JOIN (
    SELECT match_id, group_concat(name || iif(is_inferred, ' (inferred)', ''), ', ') AS words
    FROM spectators GROUP BY match_id
) AS spectators USING (match_id)
LEFT JOIN (
    SELECT match_id, json_group_array(mutator) AS list, group_concat(mutator, ', ') AS words
    FROM mutators GROUP BY match_id
) AS mutators USING (match_id)
LEFT JOIN (
    SELECT match_id, json_group_array(DISTINCT connection) AS list
    FROM (SELECT * FROM match_connections ORDER BY match_id, connection) GROUP BY match_id
) AS connections USING (match_id)
LEFT JOIN (
    SELECT match_id,
           json_group_array(json_object('reason', reason, 'type', type, 'lines', lines)) AS list,
           group_concat(lines || ' ' || reason || coalesce(' ' || type, ''), ', ') AS words
    FROM (SELECT match_id, reason, type, sum(lines) AS lines FROM skipped_lines GROUP BY 1, 2, 3)
    GROUP BY match_id
) AS skipped USING (match_id)
ORDER BY match_id;

CREATE TEMP VIEW section_scoreboard AS
SELECT match_id, label AS player, id AS player_id, team_label AS team_text, team AS team_json,
       points AS score, kills, team_kills, deaths, suicides, efficiency AS efficiency_percent,
       damage_dealt AS damage_dealt_least, damage_taken,
       iif(distance < 100, distance, CAST(round(distance) AS INTEGER)) AS distance,
       unreported_blows AS unreported_blows_data, iif(finished = 0, ending, '') AS how_it_left_text
FROM shown ORDER BY rowid;

CREATE TEMP VIEW section_teams AS
SELECT match_id, team, players, score, server_score, kills, team_kills, deaths, suicides,
       damage_dealt AS damage_dealt_least, damage_taken, pickups,
       coalesce(captures, '') AS captures_text, captures AS captures_json,
       points || iif(is_inferred, ' (inferred)', '') AS final_score_text, points AS points_json,
       iif(is_inferred, 'true', 'false') AS is_inferred_json,
       unreported_blows AS unreported_blows_data
FROM team_stats JOIN team_points USING (match_id, team) ORDER BY match_id, team;

CREATE TEMP VIEW section_disagreements AS
SELECT c.match_id, label AS player, id AS player_id, game_time, c.server_score, counted_score,
       c.server_deaths, counted_deaths
FROM score_checks AS c JOIN shown USING (player_id) WHERE NOT agrees
ORDER BY c.match_id, shown.rowid;

CREATE TEMP VIEW section_matrix AS
SELECT m.match_id, k.label AS killer, k.id AS killer_id, v.label AS victim, v.id AS victim_id, kills
FROM kill_matrix AS m
JOIN labels AS k ON k.player_id = m.killer_id JOIN labels AS v ON v.player_id = m.victim_id
ORDER BY m.match_id, max(k.place, v.place), k.place, v.place;

CREATE TEMP VIEW section_fighting AS
SELECT match_id, label AS player, id AS player_id, best_streak, multi_kills, best_multi_kill,
       assists, mean_life, longest_life, kill_distance, time_to_kill
FROM shown WHERE kills IS NOT NULL ORDER BY rowid;

CREATE TEMP VIEW section_damage AS
SELECT match_id, label AS player, id AS player_id, damage_dealt AS damage_dealt_least, damage_taken,
       self_damage, world_damage, overkill, damage_per_minute AS damage_per_minute_least,
       damage_per_kill, unreported_blows
FROM shown WHERE damage_taken IS NOT NULL ORDER BY rowid;

CREATE TEMP VIEW section_weapons AS
SELECT w.match_id, label AS player, id AS player_id, weapon, w.kills, w.deaths,
       hits AS hits_least, w.damage_dealt AS damage_dealt_least, w.damage_taken, seconds_held,
       unreported_blows AS unreported_blows_data
FROM weapon_stats AS w JOIN shown USING (player_id)
ORDER BY w.match_id, shown.rowid, w.kills DESC, w.damage_dealt DESC, weapon;

CREATE TEMP VIEW section_opponents AS
SELECT o.match_id, shown.label AS player, shown.id AS player_id, labels.label AS opponent,
       labels.id AS opponent_id, o.kills, o.deaths, o.damage_dealt AS damage_dealt_least,
       o.damage_taken, unreported_blows AS unreported_blows_data
FROM opponent_stats AS o JOIN shown USING (player_id)
JOIN labels ON labels.player_id = o.opponent_id
ORDER BY o.match_id, shown.rowid, o.opponent_id;

CREATE TEMP VIEW section_movement AS
SELECT match_id, label AS player, id AS player_id, speed, seconds_alive, seconds_moving,
       points_percent, links_percent, route_ratio, times_stuck, wall_hits, falls, ground_speed
FROM shown WHERE distance IS NOT NULL ORDER BY rowid;

CREATE TEMP VIEW stuck_on_links AS
SELECT stuck.*, a.id AS link_from, b.id AS link_to, flags AS link_flags, takes AS link_takes
FROM stuck LEFT JOIN nav_links USING (link_id)
LEFT JOIN nav_points AS a ON a.point_id = from_point_id
LEFT JOIN nav_points AS b ON b.point_id = to_point_id;

CREATE TEMP VIEW section_stuck AS
SELECT s.match_id, label AS player, id AS player_id, game_time, seconds,
       printf('%.0f,%.0f,%.0f', x, y, z) AS location_text, json_array(x, y, z) AS location_json,
       substr(link_from, instr(link_from, '.') + 1) AS link_from,
       substr(link_to, instr(link_to, '.') + 1) AS link_to,
       printf('match%s:%d:%02d', number, (game_time - game_start) / 60,
              (game_time - game_start) % 60) AS moment,
       link_takes, link_flags AS link_flags_data
FROM stuck_on_links AS s JOIN shown USING (player_id)
JOIN match_moments ON match_moments.match_id = s.match_id ORDER BY s.match_id, game_time;

CREATE TEMP VIEW section_items AS
SELECT i.match_id, label AS player, id AS player_id, category, item, i.pickups, amount
FROM item_stats AS i JOIN shown USING (player_id) ORDER BY i.match_id, shown.rowid, category, item;

CREATE TEMP VIEW section_categories AS
SELECT i.match_id, label AS player, id AS player_id, count(*) AS pickups,
       sum(category = 'weapon') AS weapons, sum(category = 'ammo') AS ammo,
       sum(category = 'health') AS health, sum(category = 'armour') AS armour,
       sum(category = 'adrenaline') AS adrenaline, sum(category = 'power-up') AS power_ups,
       sum(category = 'other') AS other
FROM pickups AS i JOIN shown USING (player_id) GROUP BY i.match_id, shown.rowid;

CREATE TEMP VIEW section_objectives AS
SELECT match_id, label AS player, id AS player_id, team, objective, takes, drops, captures, returns
FROM objective_stats LEFT JOIN labels USING (player_id), options
WHERE is_shown OR options.player IS NULL ORDER BY match_id, team, captures DESC, takes DESC;

CREATE TEMP VIEW section_explosions AS
SELECT match_id, game_time,
       replace(replace(substr(item_id, instr(item_id, '.') + 1), 'Explosive', ''), 'Pickup', '')
           AS item_text,
       json_quote(item_id) AS item_json, json_quote(item) AS type_json,
       json_array(x, y, z) AS location_json,
       i.label AS instigator_text, json_quote(i.id) AS instigator_json,
       coalesce(hurt.words, '') AS victims_text, coalesce(hurt.list, '[]') AS victims_json,
       coalesce(hurt.damage, 0) AS damage, evidence, 'true' AS inferred_json
FROM inferred_explosions LEFT JOIN labels AS i ON i.player_id = instigator_id
LEFT JOIN (
    SELECT explosion_id, json_group_array(DISTINCT id) AS list,
           group_concat(label, ', ') AS words, sum(damage) AS damage, max(is_shown) AS is_shown
    FROM inferred_explosion_victims JOIN labels USING (player_id) GROUP BY explosion_id
) AS hurt USING (explosion_id), options
WHERE options.player IS NULL OR i.is_shown OR hurt.is_shown ORDER BY match_id, game_time;

CREATE TEMP VIEW section_reactions AS
SELECT match_id, label AS player, id AS player_id, reactions AS batches_answered,
       reaction_median_ms AS median_ms, reaction_p99_ms AS "99th_percentile_ms"
FROM shown WHERE reactions IS NOT NULL ORDER BY rowid;

CREATE TEMP VIEW section_lags AS
SELECT match_id, game_time, tape_time, seconds, seconds_lost FROM server_lags ORDER BY rowid;

CREATE TEMP VIEW section_findings AS
SELECT match_id, coalesce(label, '') AS player, id AS player_id, connection, severity, count,
       floor(tape_time * 1000) / 1000 AS tape_time_text, tape_time AS tape_time_json,
       json_quote(rule) AS rule_json, json_quote(example) AS example_json,
       message AS message_words
FROM findings LEFT JOIN labels USING (player_id), options
WHERE match_id IS NOT NULL AND (is_shown OR options.player IS NULL)
ORDER BY match_id, severity, connection, findings.tape_time;

CREATE TEMP VIEW section_kills AS
SELECT match_id, game_time, v.label AS victim_text, json_quote(v.id) AS victim_json,
       coalesce(k.label, '') AS killer_text, json_quote(k.id) AS killer_json, kind,
       json_quote(damage_type) AS damage_type_json, weapon, distance,
       iif(x IS NULL, NULL, json_array(x, y, z)) AS location_json, tape_time, connection,
       printf('match%s:%d:%02d', number, (game_time - game_start) / 60,
              (game_time - game_start) % 60) AS moment
FROM kills JOIN match_moments USING (match_id) JOIN labels AS v ON v.player_id = victim_id
LEFT JOIN labels AS k ON k.player_id = killer_id
WHERE v.is_shown OR k.is_shown ORDER BY kill_id;

CREATE TEMP VIEW section_scores AS
SELECT match_id, game_time, label AS player, id AS player_id, score, deaths
FROM score_timeline JOIN labels USING (player_id) WHERE is_shown ORDER BY kill_id, died;

CREATE TEMP VIEW section_occupancy AS
SELECT match_id, label AS player, id AS player_id, x, y, seconds
FROM occupancy JOIN labels USING (player_id) WHERE is_shown ORDER BY occupancy.rowid;

CREATE TEMP VIEW section_players AS
SELECT match_id, tape AS tape_text, map AS map_text, s.id, name, team, source,
       iif(source = 'others', 'false', 'true') AS recorded_json,
       score, server_score, server_deaths, kills, team_kills,
       iif(kills IS NULL, NULL, (
           SELECT json_group_object(id, times) FROM (
               SELECT id, count(*) AS times FROM kills JOIN labels ON labels.player_id = victim_id
               WHERE killer_id = s.player_id AND victim_id <> s.player_id GROUP BY victim_id)
       )) AS killed_json,
       deaths, suicides, efficiency, best_streak, multi_kills, best_multi_kill, assists,
       kill_distance, time_to_kill, seconds_played, seconds_alive, mean_life, longest_life,
       damage_dealt AS damage_dealt_least, self_damage, damage_taken, world_damage, overkill,
       damage_per_minute AS damage_per_minute_least,
       damage_per_kill, pickups, distance, speed, seconds_moving, points_covered, points_percent,
       links_covered, links_percent, route_ratio, times_stuck, seconds_stuck,
       iif(times_stuck IS NULL, NULL, (
           SELECT json_group_array(json_object(
               'game_time', game_time, 'seconds', seconds, 'location', json_array(x, y, z),
               'link_from', link_from, 'link_to', link_to,
               'link_takes', link_takes, 'link_flags', link_flags,
               'tape_time', tape_time, 'connection', connection))
           FROM stuck_on_links WHERE player_id = s.player_id
       )) AS stuck_json,
       wall_hits, falls, reactions, reaction_median_ms, reaction_p99_ms,
       seen_damage_dealt, seen_damage_taken, seen_distance, unreported_blows, ground_distance,
       ground_speed, finished, s.ending, reconnections, seconds_idle, longest_silence,
       longest_stuck, longest_wait, is_simulated AS is_simulated_text
FROM shown AS s JOIN matches USING (match_id)
ORDER BY match_id, s.player_id;

CREATE TEMP VIEW ranked AS
SELECT standings.*, row_number() OVER () AS place,
       player IS NULL OR name IN (SELECT name FROM results WHERE player_id IN (
           SELECT player_id FROM shown)) AS is_shown
FROM standings, options;

CREATE TEMP VIEW section_standings AS
SELECT name, matches, wins, draws, kills, deaths, rating, uncertainty, losses, crashes,
       note AS note_words, rank,
       iif(best_rank < worst_rank, best_rank || ' to ' || worst_rank, '') AS could_be_text,
       best_rank AS best_rank_json, worst_rank AS worst_rank_json
FROM ranked WHERE is_shown ORDER BY place;

CREATE TEMP VIEW section_cross AS
SELECT a.place AS rank_data, c.name, b.place AS opponent_rank_data, opponent, c.wins, c.draws,
       c.losses, '[' || c.matches || ']' AS matches_json,
       printf('%d-%d-%d', c.wins, c.draws, c.losses) AS record_text
FROM cross_table AS c JOIN ranked AS a USING (name) JOIN ranked AS b ON b.name = opponent
WHERE a.is_shown ORDER BY max(a.place, b.place), a.place, b.place;

CREATE TEMP VIEW section_results AS
SELECT match_id AS "match", tape, map AS map_data, status AS status_data, winner AS winner_data,
       is_inferred AS is_inferred_data, result AS result_words, coalesce(scores, '') AS scores_words,
       is_simulated AS is_simulated_data
FROM match_results WHERE status <> 'warm-up' AND match_id IN (SELECT match_id FROM shown)
ORDER BY match_id;

CREATE TEMP VIEW section_omissions AS
SELECT match_id AS "match", tape, left_out_of, why AS why_words FROM omissions;

-- Each side is NAME or NAME@PATTERN, where the pattern picks tapes by their paths.
CREATE TEMP VIEW compared AS
WITH sides (side, wanted) AS (SELECT 1, "first" FROM options UNION SELECT 2, second FROM options)
SELECT sides.side, s.*, iif(counts, (outcome = 'win') + (outcome = 'draw') / 2.0, NULL) AS won,
       60 / nullif(seconds_played, 0) AS per_minute
FROM sides, player_stats AS s JOIN matches USING (match_id)
JOIN labels USING (player_id) LEFT JOIN results USING (player_id)
WHERE s.match_id IN played_matches AND EXISTS (
    SELECT * FROM (SELECT s.name AS known UNION SELECT label)
    WHERE wanted = known OR (substr(wanted, 1, length(known) + 1) = known || '@'
                             AND tape GLOB substr(wanted, length(known) + 2)));

-- A row for each figure and match. Several players of one side in a match count as their mean.
CREATE TEMP VIEW compared_figures AS
SELECT figure.id, key, avg(value) FILTER (WHERE side = 1), avg(value) FILTER (WHERE side = 2)
FROM compared, json_each(json_object(
    'wins %', 100 * won, 'score', score, 'kills', kills, 'deaths', deaths,
    'suicides', suicides, 'efficiency %', efficiency, 'damage per minute', damage_per_minute,
    'damage taken per minute', damage_taken * per_minute,
    'pickups per minute', pickups * per_minute, 'mean life', mean_life, 'speed', speed,
    'route ratio', route_ratio, 'seconds stuck', seconds_stuck,
    'median reaction ms', reaction_median_ms)) AS figure
GROUP BY figure.id, match_id ORDER BY figure.id, match_id;

-- Filled by comparison.c.
CREATE TEMP TABLE comparison (
    figure, first_matches, second_matches, "first", second, difference, margin, second_is
);

CREATE TEMP VIEW section_comparison AS SELECT * FROM comparison;
