-- The statistics, defined over facts.sql. docs/statistics.md says each one in words.
-- This runs once the facts are in, after roster.sql and before copies.sql and results.sql.

CREATE INDEX kills_by_match ON kills (match_id);
CREATE INDEX kills_by_killer ON kills (killer_id, victim_id);
CREATE INDEX stuck_by_player ON stuck (player_id);

-- What scores are made of. Earlier kills come before all the others.
CREATE TEMP VIEW scored_kills AS
SELECT match_id, kill_id, game_time, killer_id, victim_id, kind, weapon, distance, 1 AS times FROM kills
UNION ALL
SELECT match_id, 0, -1e9, killer_id, victim_id, kind, weapon, NULL, times FROM earlier_kills;

-- Friendly fire is off unless one team-mate was seen to hurt another. A telefrag needs none.
UPDATE matches SET team_kill_cost = 0
WHERE dialect = 'ut2004' AND game_type LIKE '%TeamGame%'
  AND match_id NOT IN (
      SELECT match_id FROM scored_kills
      WHERE kind = 'team kill' AND weapon NOT IN ('World', 'Translocator'))
  AND match_id NOT IN (
      SELECT h.match_id FROM damage AS h
      JOIN players AS a ON a.player_id = attacker_id JOIN players AS v ON v.player_id = victim_id
      WHERE a.team = v.team AND attacker_id <> victim_id AND NOT is_world);

-- A row for each change of a player's counted score or deaths, with the totals so far.
CREATE TABLE score_timeline AS
WITH changes AS (
    SELECT match_id, killer_id AS player_id, kill_id, game_time,
           iif(kind = 'kill', times, -times) AS points, 0 AS died
    FROM scored_kills JOIN matches USING (match_id)
    WHERE kind = 'kill' OR (kind = 'team kill' AND team_kill_cost)
    UNION ALL
    SELECT match_id, victim_id, kill_id, game_time, -(kind = 'suicide') * times, times
    FROM scored_kills
)
SELECT match_id, player_id, kill_id, game_time, points, died,
       sum(points) OVER so_far AS score, sum(died) OVER so_far AS deaths
FROM changes
WINDOW so_far AS (PARTITION BY match_id, player_id ORDER BY kill_id);
CREATE INDEX score_timeline_by_player ON score_timeline (player_id);

-- Kills of opponents within one life.
CREATE VIEW streaks AS
SELECT match_id, player_id, min(game_time) AS game_time, count(*) AS kills
FROM score_timeline WHERE points = 1
GROUP BY match_id, player_id, deaths;

-- Two or more kills, each within 3 s of the one before.
CREATE VIEW multi_kills AS
WITH marked AS (
    SELECT match_id, killer_id, kill_id, game_time,
           coalesce(game_time - lag(game_time) OVER (PARTITION BY killer_id ORDER BY kill_id) > 3,
                    1) AS is_first
    FROM kills WHERE kind = 'kill'
), chained AS (
    SELECT *, sum(is_first) OVER (PARTITION BY killer_id ORDER BY kill_id) AS chain FROM marked
)
SELECT match_id, killer_id AS player_id, min(game_time) AS game_time, count(*) AS kills
FROM chained GROUP BY killer_id, chain HAVING count(*) >= 2;

-- Every figure of a player in a match. A table, because most other views start from it.
CREATE TABLE player_stats AS
WITH
-- Each zero is 0 where the tape can tell that kind of figure, and NULL where it cannot.
known AS (
    SELECT p.*, m.graph_id, m.team_kill_cost,
           iif(m.has_kills OR m.dialect = 'usarsim', 0, NULL) AS deaths_zero,
           iif(m.has_kills, 0, NULL) AS kills_zero,
           iif(p.source <> 'others' AND m.has_kills, 0, NULL) AS own_zero,
           iif(p.source <> 'others' AND m.has_hits, 0, NULL) AS hits_zero,
           iif(p.source <> 'others', 0.0, NULL) AS path_zero,
           iif(p.source <> 'others' AND m.graph_id IS NOT NULL, 0, NULL) AS graph_zero,
           iif(p.has_commands AND m.has_kills, 0, NULL) AS stuck_zero
    FROM players AS p JOIN matches AS m USING (match_id)
),
as_killer AS (
    SELECT killer_id AS player_id, sum((kind = 'kill') * times) AS kills,
           sum((kind = 'team kill') * times) AS team_kills,
           avg(distance) FILTER (WHERE kind = 'kill') AS kill_distance
    FROM scored_kills GROUP BY killer_id
),
as_victim AS (
    SELECT victim_id AS player_id, sum(times) AS deaths,
           sum((kind = 'suicide') * times) AS suicides
    FROM scored_kills GROUP BY victim_id
),
streak AS (SELECT player_id, max(kills) AS best FROM streaks GROUP BY player_id),
multi AS (
    SELECT player_id, count(*) AS count, max(kills) AS best FROM multi_kills GROUP BY player_id
),
shares AS (
    SELECT player_id, sum(NOT is_killer) AS assists,
           avg(seconds) FILTER (WHERE is_killer) AS time_to_kill
    FROM kill_shares GROUP BY player_id
),
dealt AS (
    SELECT attacker_id AS player_id,
           sum(damage) FILTER (WHERE told_attacker AND victim_id IS NOT attacker_id) AS others,
           sum(damage) FILTER (WHERE told_attacker AND victim_id IS attacker_id) AS self,
           sum(damage) FILTER (WHERE victim_id IS NOT attacker_id) AS seen,
           sum(overkill) FILTER (WHERE victim_id IS NOT attacker_id) AS overkill
    FROM damage GROUP BY attacker_id
),
-- No HIT goes to an attacker who is dead, or for the blow that kills a native bot or a human.
unreported AS (
    SELECT player_id, sum(hits) AS count FROM (
        SELECT attacker_id AS player_id, hits FROM damage
        WHERE NOT told_attacker AND NOT is_world AND attacker_id <> victim_id
        UNION ALL
        SELECT killer_id, 1 FROM kills JOIN players AS v ON v.player_id = victim_id
        WHERE kind <> 'suicide' AND weapon IS NOT 'World' AND weapon IS NOT 'Translocator'
          AND (kill_id NOT IN kills_with_fatal_hit
               OR (v.source = 'others' AND (v.id LIKE '%.GBxBot%' OR v.id LIKE '%.%Player%')))
    ) GROUP BY player_id
),
taken AS (
    SELECT victim_id AS player_id, sum(damage) FILTER (WHERE told_victim) AS own,
           sum(damage) FILTER (WHERE told_victim AND is_world) AS world, sum(damage) AS seen
    FROM damage GROUP BY victim_id
),
lived AS (
    SELECT player_id, sum(game_end - game_start) AS seconds, sum(distance) AS distance,
           sum(ground_distance) AS over_ground, sum(seconds_moving) AS moving,
           max(game_end) - min(game_start) AS played,
           avg(game_end - game_start) AS mean, max(game_end - game_start) AS longest
    FROM lives GROUP BY player_id
),
picked AS (SELECT player_id, count(*) AS count FROM pickups GROUP BY player_id),
stuck_totals AS (
    SELECT player_id, count(*) AS count, sum(seconds) AS seconds, max(seconds) AS longest
    FROM stuck GROUP BY player_id
),
inactive AS (
    SELECT player_id, sum(seconds) FILTER (WHERE kind = 'idle') AS idle,
           max(seconds) FILTER (WHERE kind = 'silence') AS silence
    FROM episodes GROUP BY player_id
),
walls_and_falls AS (
    SELECT player_id, sum(kind = 'wall') AS walls, sum(kind = 'fall') AS falls
    FROM mishaps GROUP BY player_id
),
points_seen AS (SELECT player_id, count(*) AS count FROM point_visits GROUP BY player_id),
links_seen AS (SELECT player_id, count(*) AS count FROM link_visits GROUP BY player_id),
graph_points AS (SELECT graph_id, count(*) AS count FROM nav_points GROUP BY graph_id),
graph_links AS (SELECT graph_id, count(*) AS count FROM nav_links GROUP BY graph_id),
routed AS (
    SELECT player_id, sum(walked) AS walked, sum(shortest) AS shortest
    FROM routes WHERE shortest IS NOT NULL GROUP BY player_id
),
from_server AS (SELECT player_id, max(rowid), score, deaths FROM scores GROUP BY player_id),
totals AS (
    SELECT p.match_id, p.player_id, p.id, p.name, p.team, p.source,
           kills_zero + coalesce(as_killer.kills, 0) AS kills,
           kills_zero + coalesce(as_killer.team_kills, 0) AS team_kills,
           deaths_zero + coalesce(as_victim.deaths, 0) AS deaths,
           deaths_zero + coalesce(as_victim.suicides, 0) AS suicides,
           from_server.score AS server_score,
           from_server.deaths AS server_deaths,
           kills_zero + coalesce(streak.best, 0) AS best_streak,
           kills_zero + coalesce(multi.count, 0) AS multi_kills,
           kills_zero + coalesce(multi.best, 0) AS best_multi_kill,
           hits_zero + coalesce(shares.assists, 0) AS assists,
           round(as_killer.kill_distance, 1) AS kill_distance,
           round(hits_zero + shares.time_to_kill, 2) AS time_to_kill,
           round(path_zero + lived.played, 2) AS seconds_played,
           round(path_zero + lived.seconds, 2) AS seconds_alive,
           round(path_zero + lived.mean, 2) AS mean_life,
           round(path_zero + lived.longest, 2) AS longest_life,
           hits_zero + coalesce(dealt.others, 0) AS damage_dealt,
           own_zero + coalesce(taken.own, 0) AS damage_taken,
           hits_zero + coalesce(dealt.self, 0) AS self_damage,
           own_zero + coalesce(taken.world, 0) AS world_damage,
           own_zero + coalesce(dealt.overkill, iif(as_killer.kills > 0, NULL, 0)) AS overkill,
           own_zero + coalesce(picked.count, 0) AS pickups,
           round(path_zero + lived.distance, 2) AS distance,
           round(path_zero + lived.moving, 2) AS seconds_moving,
           graph_zero + coalesce(points_seen.count, 0) AS points_covered,
           round(graph_zero + 100.0 * coalesce(points_seen.count, 0) / graph_points.count, 1)
               AS points_percent,
           graph_zero + iif(graph_links.count, coalesce(links_seen.count, 0), NULL)
               AS links_covered,
           round(graph_zero + 100.0 * coalesce(links_seen.count, 0) / graph_links.count, 1)
               AS links_percent,
           round(routed.walked / routed.shortest, 3) AS route_ratio,
           stuck_zero + coalesce(stuck_totals.count, 0) AS times_stuck,
           round(stuck_zero + coalesce(stuck_totals.seconds, 0), 2) AS seconds_stuck,
           own_zero + coalesce(walls_and_falls.walls, 0) AS wall_hits,
           own_zero + coalesce(walls_and_falls.falls, 0) AS falls,
           p.reactions, p.reaction_median_ms, p.reaction_p99_ms,
           iif(p.source = 'others', dealt.seen, NULL) AS seen_damage_dealt,
           iif(p.source = 'others', taken.seen, NULL) AS seen_damage_taken,
           iif(p.source = 'others', round(lived.distance, 2), NULL) AS seen_distance
    FROM known AS p
    LEFT JOIN as_killer USING (player_id)
    LEFT JOIN as_victim USING (player_id)
    LEFT JOIN streak USING (player_id)
    LEFT JOIN multi USING (player_id)
    LEFT JOIN shares USING (player_id)
    LEFT JOIN dealt USING (player_id)
    LEFT JOIN taken USING (player_id)
    LEFT JOIN lived USING (player_id)
    LEFT JOIN picked USING (player_id)
    LEFT JOIN stuck_totals USING (player_id)
    LEFT JOIN walls_and_falls USING (player_id)
    LEFT JOIN points_seen USING (player_id)
    LEFT JOIN links_seen USING (player_id)
    LEFT JOIN routed USING (player_id)
    LEFT JOIN from_server USING (player_id)
    LEFT JOIN graph_points USING (graph_id)
    LEFT JOIN graph_links USING (graph_id)
),
more AS (
    SELECT player_id, team_kill_cost, ending, reconnections, longest_wait,
           hits_zero + coalesce(unreported.count, 0) AS unreported_blows,
           round(path_zero + lived.over_ground, 2) AS ground_distance,
           round(stuck_zero + coalesce(inactive.idle, 0), 2) AS seconds_idle,
           stuck_zero + coalesce(inactive.silence, 0.0) AS longest_silence,
           stuck_zero + coalesce(stuck_totals.longest, 0.0) AS longest_stuck
    FROM known LEFT JOIN unreported USING (player_id) LEFT JOIN lived USING (player_id)
    LEFT JOIN inactive USING (player_id) LEFT JOIN stuck_totals USING (player_id)
)
SELECT totals.*,
       kills - team_kills * team_kill_cost - suicides AS score,
       round(100.0 * kills / (kills + team_kills + deaths), 1) AS efficiency,
       round(60.0 * damage_dealt / seconds_played, 1) AS damage_per_minute,
       iif(unreported_blows, NULL, round(1.0 * damage_dealt / kills, 1)) AS damage_per_kill,
       round(distance / seconds_alive, 2) AS speed,
       unreported_blows, ground_distance, round(ground_distance / seconds_alive, 2) AS ground_speed,
       ending = 'finished' AS finished, ending, reconnections,
       seconds_idle, longest_silence, longest_stuck, longest_wait
FROM totals JOIN more USING (player_id) ORDER BY player_id;

CREATE UNIQUE INDEX player_stats_by_player ON player_stats (player_id);
CREATE INDEX player_stats_by_match ON player_stats (match_id);

-- Who killed whom. A suicide has the victim as its killer.
CREATE VIEW kill_matrix AS
SELECT match_id, coalesce(killer_id, victim_id) AS killer_id, victim_id, count(*) AS kills
FROM kills GROUP BY match_id, 2, victim_id;

CREATE VIEW weapon_stats AS
WITH uses (player_id, weapon, kills, deaths, hits, dealt, taken, seconds) AS (
    SELECT killer_id, weapon, count(*), 0, 0, 0, 0, 0 FROM kills WHERE kind = 'kill' GROUP BY 1, 2
    UNION ALL SELECT victim_id, weapon, 0, count(*), 0, 0, 0, 0 FROM kills GROUP BY 1, 2
    UNION ALL SELECT attacker_id, weapon, 0, 0, hits, damage, 0, 0 FROM damage
              WHERE told_attacker AND victim_id IS NOT attacker_id
    UNION ALL SELECT victim_id, weapon, 0, 0, 0, 0, damage, 0 FROM damage WHERE told_victim
    UNION ALL SELECT player_id, weapon, 0, 0, 0, 0, 0, seconds FROM weapon_time
)
SELECT p.match_id, player_id, weapon,
       iif(p.kills IS NULL, NULL, sum(u.kills)) AS kills,
       sum(u.deaths) AS deaths,
       iif(p.damage_dealt IS NULL, NULL, sum(hits)) AS hits,
       iif(p.damage_dealt IS NULL, NULL, sum(dealt)) AS damage_dealt,
       iif(p.damage_taken IS NULL, NULL, sum(taken)) AS damage_taken,
       iif(p.seconds_alive IS NULL, NULL, round(sum(seconds), 2)) AS seconds_held
FROM uses AS u JOIN player_stats AS p USING (player_id)
GROUP BY player_id, weapon;

-- Damage between two players is known if either of them has a connection.
CREATE VIEW opponent_stats AS
WITH killed AS (SELECT killer_id, victim_id, count(*) AS count FROM kills GROUP BY 1, 2),
meetings (player_id, opponent_id, kills, deaths, dealt, taken) AS (
    SELECT killer_id, victim_id, count, 0, 0, 0 FROM killed
    UNION ALL SELECT victim_id, killer_id, 0, count, 0, 0 FROM killed
    UNION ALL SELECT attacker_id, victim_id, 0, 0, damage, 0 FROM damage
    UNION ALL SELECT victim_id, attacker_id, 0, 0, 0, damage FROM damage
)
SELECT p.match_id, m.player_id, opponent_id, sum(kills) AS kills, sum(deaths) AS deaths,
       iif(p.source = 'others' AND o.source = 'others', NULL, sum(dealt)) AS damage_dealt,
       iif(p.source = 'others' AND o.source = 'others', NULL, sum(taken)) AS damage_taken
FROM meetings AS m
JOIN players AS p ON p.player_id = m.player_id
JOIN players AS o ON o.player_id = m.opponent_id
WHERE m.player_id <> opponent_id
GROUP BY m.player_id, opponent_id;

CREATE VIEW item_stats AS
SELECT match_id, player_id, category, item, count(*) AS pickups, sum(amount) AS amount
FROM pickups GROUP BY player_id, category, item;

CREATE VIEW objective_stats AS
SELECT match_id, team, player_id, objective, sum(event = 'take') AS takes,
       sum(event = 'drop') AS drops, sum(event = 'capture') AS captures,
       sum(event = 'return') AS returns
FROM objectives WHERE event NOT IN ('neutral', 'score')
GROUP BY match_id, team, player_id, objective;

-- A sum is known only if it is known for every member.
CREATE VIEW team_stats AS
WITH members AS (
    SELECT match_id, team, count(*) AS players, sum(score) AS score, sum(kills) AS kills,
           sum(team_kills) AS team_kills, sum(deaths) AS deaths, sum(suicides) AS suicides,
           iif(count(damage_dealt) = count(*), sum(damage_dealt), NULL) AS damage_dealt,
           iif(count(damage_taken) = count(*), sum(damage_taken), NULL) AS damage_taken,
           iif(count(pickups) = count(*), sum(pickups), NULL) AS pickups,
           sum(unreported_blows) AS unreported_blows
    FROM player_stats WHERE team <> 255 GROUP BY match_id, team
),
from_server AS (SELECT match_id, team, max(rowid), score FROM team_scores GROUP BY match_id, team),
played_for AS (SELECT DISTINCT match_id FROM objectives),
captured AS (
    SELECT match_id, team, sum(event = 'capture') AS count FROM objectives GROUP BY match_id, team
)
SELECT match_id, team, players, members.score, kills, team_kills, deaths, suicides, damage_dealt,
       damage_taken, pickups, from_server.score AS server_score,
       iif(played_for.match_id IS NULL, NULL, coalesce(captured.count, 0)) AS captures,
       unreported_blows
FROM members
LEFT JOIN from_server USING (match_id, team)
LEFT JOIN captured USING (match_id, team)
LEFT JOIN played_for USING (match_id);

