-- What the report shows. Every table or view named page_ goes into the page, where page/types.d.ts
-- describes it. These only pick and thin what facts.sql and statistics.sql define.

-- Filled by report.c.
CREATE TEMP TABLE page_tapes (tape_id INTEGER PRIMARY KEY, path TEXT, shell_word TEXT);
CREATE TEMP TABLE printed (tape_id INTEGER, run INTEGER, tape_time REAL, text TEXT);
CREATE TEMP TABLE page_live (seconds_to_reload INTEGER);

-- Filled from floors.h. A patch is a line or a triangle, and all within `margin` of that.
CREATE TEMP TABLE floors (shape INTEGER, mesh INTEGER); -- the index of its navmesh, if any
CREATE TEMP TABLE floor_patches (shape INTEGER, kind TEXT, margin REAL, x1, y1, z1, x2, y2, z2,
                                 x3, y3, z3);

-- Graphs of one shape share a floor, which has the id of the first.
CREATE TEMP TABLE graph_floors AS
SELECT graph_id, shape, min(graph_id) OVER (PARTITION BY shape) AS floor_id FROM graph_shapes;

CREATE TEMP VIEW page_flaws AS SELECT tape_number AS tape_id, flaw FROM tape_flaws;

CREATE TEMP TABLE player_runs AS
SELECT DISTINCT c.match_id, c.player_id, tape_number AS tape_id, run
FROM match_connections AS c JOIN matches USING (match_id)
JOIN connections USING (tape_number, connection) WHERE run IS NOT NULL AND c.kind = 'bot';

-- How much is thinned out, so that each of these keeps to its share of the file.
CREATE TEMP TABLE page_detail AS
WITH amounts AS (
    SELECT (SELECT total(game_end - game_start) FROM lives) AS seconds,
           (SELECT count(*) FROM occupancy) AS cells,
           (SELECT count(*) FROM hits) AS hits,
           max(1, (SELECT count(*) FROM kills) + (SELECT count(*) FROM stuck)) AS spots
)
SELECT round(max(0.2, seconds / 120000), 1) AS seconds_per_point,
       CAST(1 + sqrt(cells / 100000) AS INTEGER) AS cells_joined,
       hits <= 60000 AS has_shots,
       max(16, min(64, 40000 / spots)) AS lines_per_excerpt
FROM amounts;

-- A 32nd of a cell is the unit of a walk; see tracks.h.
CREATE TEMP VIEW page_matches AS
SELECT matches.*, tape_number AS tape_id,
       iif(count(*) OVER tape > 1, row_number() OVER (tape ORDER BY match_id), '') AS number_on_tape,
       cell_size / 32 AS walk_unit, cell_size * cells_joined AS heat_cell, floor_id
FROM matches LEFT JOIN graph_floors USING (graph_id), page_detail
 WINDOW tape AS (PARTITION BY tape_number) ORDER BY match_id;

-- Deaths, stuck episodes and events of the objectives. Up to 2000 of each, evenly spread, get an excerpt.
CREATE TEMP TABLE spots AS
WITH found AS (
    SELECT match_id, kind, game_time, tape_time, connection, victim_id AS player_id, x, y, z,
           killer_id, killer_x, killer_y, weapon, distance,
           NULL AS seconds, NULL AS link_from, NULL AS link_to, NULL AS takes,
           replay_from AS tape_from, replay_to AS tape_to, kill_id,
           NULL AS objective, NULL AS objective_id, NULL AS team, 0 AS is_inferred, 'death' AS sort
    FROM kills
    UNION ALL
    SELECT match_id, 'stuck', game_time, tape_time, connection, player_id, s.x, s.y, s.z,
           NULL, NULL, NULL, NULL, NULL, seconds, from_point_id, to_point_id, takes,
           replay_from, replay_to, NULL, NULL, NULL, NULL, 0, 'stuck'
    FROM stuck AS s LEFT JOIN nav_links USING (link_id)
    UNION ALL
    SELECT match_id, event, game_time, tape_time, connection, player_id, x, y, z,
           NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
           replay_from, replay_to, 1e9 + rowid, objective, id, team, is_inferred, 'objective'
    FROM objectives
)
SELECT found.*,
       (row_number() OVER (alike ORDER BY match_id, game_time, kill_id) - 1)
           % (1 + count(*) OVER alike / 2000) = 0 AS has_lines
FROM found WINDOW alike AS (PARTITION BY sort)
ORDER BY match_id, game_time, kill_id;
CREATE TEMP VIEW wanted_excerpts AS
SELECT tape_number AS tape_id, connection, round(tape_from * 1e6), round(tape_time * 1e6) AS at_us,
       lines_per_excerpt
FROM spots CROSS JOIN matches USING (match_id), page_detail WHERE has_lines
ORDER BY tape_id, connection, at_us, spots.rowid;

CREATE TEMP VIEW page_spots AS
SELECT match_id, kind, game_time, tape_time, tape_from, tape_to, connection, has_lines, player_id,
       x, y, z, killer_id, killer_x, killer_y, weapon, distance, seconds, link_from, link_to, takes,
       objective, objective_id, team, is_inferred, sort
FROM spots ORDER BY rowid;

CREATE TEMP VIEW page_players AS
SELECT s.*, p.connection, r.outcome, r.name AS entrant, b.label, b.points,
       s.player_id IN (SELECT player_id FROM roster_picks WHERE action = 'disqualify')
           AS is_disqualified
FROM player_stats AS s JOIN players AS p USING (player_id) JOIN scoreboard AS b USING (player_id)
LEFT JOIN results AS r USING (player_id)
ORDER BY s.match_id, b.place;

CREATE TEMP VIEW page_scores AS
WITH served AS (SELECT DISTINCT player_id FROM scores WHERE match_id NOT IN frag_matches)
SELECT match_id, player_id, game_time, score FROM (
    SELECT match_id, player_id, game_time, score, kill_id AS place FROM score_timeline
    WHERE points <> 0 AND player_id NOT IN served
    UNION ALL
    SELECT match_id, player_id, game_time, score, rowid FROM scores WHERE player_id IN served
) ORDER BY match_id, player_id, place;

-- The server's scores, or where it sends none the points that were seen; and then the final ones.
CREATE TEMP VIEW page_team_scores AS
WITH changes (match_id, team, game_time, points) AS (
    SELECT match_id, team, game_start, 0 FROM team_points JOIN matches USING (match_id)
    UNION ALL SELECT match_id, team, game_time, points FROM objectives WHERE points > 0
)
SELECT match_id, team, game_time, score FROM (
    SELECT match_id, team, game_time, score, 0 AS is_final FROM team_scores
    UNION ALL
    SELECT match_id, team, game_time, sum(points) OVER (PARTITION BY match_id, team ORDER BY game_time), 0
    FROM changes WHERE team IS NOT NULL AND match_id NOT IN (SELECT match_id FROM team_scores)
    UNION ALL
    SELECT match_id, team, game_end, points, 1 FROM team_points JOIN matches USING (match_id)
    WHERE points IS NOT NULL
) ORDER BY match_id, team, is_final, game_time;

-- Cells are counted from the map's origin.
CREATE TEMP VIEW page_cells AS
SELECT match_id, player_id, CAST(floor(round(x / cell_size) / cells_joined) AS INTEGER) AS "column",
       CAST(floor(round(y / cell_size) / cells_joined) AS INTEGER) AS "row",
       round(sum(seconds), 2) AS seconds
FROM occupancy JOIN matches USING (match_id), page_detail GROUP BY player_id, 3, 4;

-- One player hurting another, at most four times a second.
CREATE TEMP VIEW page_shots AS
SELECT match_id, min(game_time) AS game_time, attacker_id, victim_id FROM hits, page_detail
WHERE has_shots AND attacker_id <> victim_id
GROUP BY attacker_id, victim_id, round(game_time * 4) ORDER BY match_id, 2;

CREATE TEMP VIEW page_points AS
SELECT graph_id, point_id, id, x, y, z, item, category FROM nav_points;

-- The page draws a link and its opposite as one line.
CREATE TEMP VIEW page_links AS
SELECT graph_id, min(from_point_id, to_point_id) AS a, max(from_point_id, to_point_id) AS b
FROM nav_links WHERE length > 0 GROUP BY 2, 3;

CREATE TEMP VIEW page_patches AS
SELECT floor_id, kind, margin,
       printf('%.0f %.0f %.0f %.0f %.0f %.0f', x1, y1, z1, x2, y2, z2)
           || iif(x3 IS NULL, '', printf(' %.0f %.0f %.0f', x3, y3, z3)) AS corners
FROM floor_patches JOIN graph_floors USING (shape) WHERE graph_id = floor_id
ORDER BY floor_id, floor_patches.rowid;

CREATE TEMP VIEW page_explosions AS
SELECT match_id, game_time, item, x, y, z, instigator_id, evidence, victims,
       coalesce(damage, 0) AS damage
FROM inferred_explosions LEFT JOIN (
    SELECT explosion_id, group_concat(DISTINCT player_id) AS victims, sum(damage) AS damage
    FROM inferred_explosion_victims GROUP BY explosion_id
) USING (explosion_id) ORDER BY match_id, game_time;

CREATE TEMP VIEW page_items AS
SELECT match_id, player_id, category, sum(pickups) AS pickups FROM item_stats
GROUP BY player_id, category;

CREATE TEMP VIEW page_skipped AS
SELECT match_id, reason, type, sum(lines) AS lines FROM skipped_lines GROUP BY 1, 2, 3;

-- About 5,000 in all. A bot that lost more than its share keeps those that lasted longest.
CREATE TEMP VIEW page_lost_fights AS
SELECT match_id, player_id, game_time, seconds, opponent_id, seconds_to_shot, weapon, health, armour,
       last_weapon, last_health
FROM (SELECT *, row_number() OVER (PARTITION BY name ORDER BY seconds DESC) AS place
      FROM fights JOIN coached_players USING (match_id, player_id) WHERE outcome = 'lost')
WHERE place <= max(5, 5000 / (SELECT count(DISTINCT name) FROM coached_players))
ORDER BY match_id, game_time;

CREATE TEMP VIEW page_accuracy AS SELECT * FROM accuracy;
CREATE TEMP VIEW page_coached AS SELECT * FROM coached_players;
CREATE TEMP VIEW page_advice AS SELECT * FROM verdicts;
CREATE TEMP VIEW page_field AS SELECT * FROM coaching ORDER BY gap DESC;
CREATE TEMP VIEW page_habits AS SELECT * FROM habit_stats;
CREATE TEMP VIEW page_moments AS SELECT * FROM advice_moments;
CREATE TEMP VIEW page_states AS SELECT * FROM state_stats;
CREATE TEMP VIEW page_disagreements AS SELECT * FROM score_checks WHERE NOT agrees;
CREATE TEMP VIEW page_findings AS
SELECT * FROM findings WHERE match_id IS NOT NULL ORDER BY severity, connection, tape_time;
CREATE TEMP VIEW page_lags AS SELECT * FROM server_lags;
CREATE TEMP VIEW page_matrix AS SELECT * FROM kill_matrix;
CREATE TEMP VIEW page_mutators AS SELECT * FROM mutators;
CREATE TEMP VIEW page_objectives AS SELECT * FROM objective_stats;
CREATE TEMP VIEW page_opponents AS SELECT * FROM opponent_stats;
CREATE TEMP VIEW page_run_connections AS
SELECT tape_number AS tape_id, connection FROM connections WHERE run IS NOT NULL;
CREATE TEMP VIEW page_standings AS SELECT * FROM standings;
CREATE TEMP VIEW page_cross AS SELECT * FROM cross_table;
CREATE TEMP VIEW page_results AS SELECT * FROM match_results;
CREATE TEMP VIEW page_simulation AS SELECT * FROM simulation_note;
CREATE TEMP VIEW page_spectators AS SELECT * FROM spectators;
CREATE TEMP VIEW page_teams AS SELECT * FROM team_stats JOIN team_points USING (match_id, team);
CREATE TEMP VIEW page_weapons AS SELECT * FROM weapon_stats;
