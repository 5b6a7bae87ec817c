-- Who won each match, and the standings over them all. docs/tournaments.md says it in words.

-- Games in which a player's score is made of kills and nothing else.
CREATE VIEW frag_matches AS
SELECT match_id FROM matches
WHERE has_kills AND match_id NOT IN (SELECT match_id FROM objectives)
  AND match_id NOT IN (SELECT match_id FROM goal_scores)
  AND (game_type IS NULL OR game_type LIKE '%DeathMatch%' OR game_type LIKE '%TeamGame%');

-- The server's last figures beside those counted up to then. Its figures can be 1.5 s stale, so a
-- kill that close to them may or may not be in them. It starts again at 0 for a bot that reconnects.
CREATE TABLE score_checks AS
WITH served AS (
    SELECT match_id, player_id, max(rowid), game_time, score, deaths FROM scores
    WHERE match_id IN (SELECT match_id FROM matches WHERE has_kills)
      AND player_id NOT IN (SELECT player_id FROM players WHERE reconnections)
    GROUP BY player_id
),
counted AS (
    SELECT s.*, s.match_id IN frag_matches AS is_frags,
           total(points) AS points, total(died) AS died,
           total(points) FILTER (WHERE t.game_time >= s.game_time - 1.5 AND points > 0) AS late_gains,
           total(points) FILTER (WHERE t.game_time >= s.game_time - 1.5 AND points < 0) AS late_losses,
           total(died) FILTER (WHERE t.game_time >= s.game_time - 1.5) AS late_deaths
    FROM served AS s
    LEFT JOIN score_timeline AS t ON t.player_id = s.player_id AND t.game_time <= s.game_time + 0.25
    GROUP BY s.player_id
)
SELECT match_id, player_id, game_time,
       score AS server_score, iif(is_frags, CAST(points AS INTEGER), NULL) AS counted_score,
       deaths AS server_deaths, CAST(died AS INTEGER) AS counted_deaths,
       (NOT is_frags OR score BETWEEN points - late_gains AND points - late_losses)
           AND coalesce(deaths BETWEEN died - late_deaths AND died, 1) AS agrees
FROM counted;

-- In a game of frags the count is the more recent. Where the server disagrees with it, the points
-- are the server's and what was counted since. In other games they are the server's.
CREATE TABLE scoreboard AS
WITH pointed AS (
    SELECT s.match_id, s.player_id, label, s.deaths,
           CASE WHEN s.match_id NOT IN frag_matches THEN coalesce(s.server_score, s.score)
                WHEN coalesce(agrees, 1) THEN s.score
                ELSE c.server_score + (SELECT coalesce(sum(points), 0) FROM score_timeline AS t
                                       WHERE t.player_id = s.player_id AND t.game_time > c.game_time)
           END AS points
    FROM player_stats AS s JOIN player_labels USING (player_id)
    LEFT JOIN score_checks AS c USING (player_id)
)
SELECT match_id, player_id, label, points,
       row_number() OVER (PARTITION BY match_id ORDER BY points DESC, deaths, player_id) AS place
FROM pointed;
CREATE UNIQUE INDEX scoreboard_by_player ON scoreboard (player_id);

-- Each team's final score.
CREATE TABLE team_points AS
WITH served AS (SELECT match_id, team, max(rowid), game_time FROM team_scores GROUP BY 1, 2)
SELECT t.match_id, t.team,
       CASE WHEN g.points IS NOT NULL THEN g.points
            WHEN t.match_id NOT IN frag_matches THEN coalesce(t.server_score, t.captures, t.score)
            WHEN t.server_score IS NULL THEN t.score
            ELSE t.server_score + (
                SELECT coalesce(sum(points), 0)
                FROM players AS p JOIN score_timeline AS c USING (player_id)
                WHERE p.match_id = t.match_id AND p.team = t.team AND c.game_time > served.game_time)
       END AS points,
       coalesce(g.is_inferred, 0) AS is_inferred
FROM team_stats AS t LEFT JOIN goal_scores AS g USING (match_id, team)
LEFT JOIN served USING (match_id, team);
CREATE UNIQUE INDEX team_points_by_team ON team_points (match_id, team);

-- A side is a team, or a player without one. The server picks its winner from those who are there.
CREATE TEMP TABLE entries AS
SELECT p.match_id, p.player_id, p.name, b.label, coalesce(t.team, -p.player_id) AS side,
       iif(t.team IS NULL, b.points, t.points) AS points,
       coalesce(t.is_inferred, 0) AS is_inferred,
       t.team IS NULL AND m.ending IS NOT NULL AND coalesce(p.ending <> 'finished', 0) AS has_left,
       p.player_id IN (SELECT player_id FROM roster_picks WHERE action = 'disqualify') AS is_out
FROM players AS p JOIN scoreboard AS b USING (player_id) JOIN matches AS m USING (match_id)
LEFT JOIN team_points AS t ON t.match_id = p.match_id AND t.team = p.team;
CREATE INDEX temp.entries_by_match ON entries (match_id);

-- Whether each match counts, and if not, why.
CREATE TABLE match_status AS
WITH real_matches AS (
    SELECT match_id FROM matches WHERE NOT is_simulated AND NOT is_warm_up
    EXCEPT SELECT match_id FROM copies
    EXCEPT SELECT match_id FROM roster_picks WHERE action = 'void'
),
reasons AS (
    SELECT match_id, original_id, doubt,
           CASE WHEN is_warm_up THEN 'warm-up'
                WHEN original_id IS NOT NULL THEN 'copy'
                WHEN match_id IN (SELECT match_id FROM roster_picks WHERE action = 'void')
                    THEN 'void'
                WHEN match_id IN (SELECT match_id FROM roster_picks WHERE action = 'count')
                    THEN 'counted'
                WHEN is_simulated AND EXISTS (SELECT * FROM real_matches) THEN 'simulated'
                WHEN doubt IS NOT NULL THEN 'unclear'
                WHEN ending IN ('finish', 'map change') OR top >= goal THEN 'counted'
                WHEN is_running THEN 'in progress'
                ELSE 'broken off' END AS status, sides
    FROM matches LEFT JOIN copies USING (match_id)
    LEFT JOIN (SELECT match_id, max(doubt) AS doubt FROM goal_scores GROUP BY 1) USING (match_id)
    LEFT JOIN (SELECT match_id, max(points) AS top, count(DISTINCT side) AS sides FROM entries
               WHERE points IS NOT NULL GROUP BY 1) USING (match_id)
)
SELECT match_id, iif(status = 'counted' AND coalesce(sides, 0) < 2, 'unopposed', status) AS status,
       CASE status WHEN 'copy' THEN 'of match ' || original_id WHEN 'unclear' THEN doubt
                   WHEN 'simulated' THEN 'it is not pooled with real matches' END AS reason
FROM reasons;
CREATE UNIQUE INDEX match_status_by_match ON match_status (match_id);

-- The matches that rules go by. A rule takes each match by itself, so it pools nothing.
CREATE VIEW tested_matches AS
SELECT match_id FROM match_status WHERE status NOT IN ('warm-up', 'copy', 'void');

-- Those that totals and advice go by, whether or not they have a result.
CREATE VIEW played_matches AS
SELECT match_id FROM match_status WHERE status NOT IN ('warm-up', 'copy', 'void', 'simulated');

-- What to say above figures, if any of them are simulated.
CREATE VIEW simulation_note AS
SELECT CASE WHEN count(*) = 1 THEN 'This match is simulated: it was'
            WHEN min(is_simulated) THEN 'These matches are simulated: they were'
            WHEN sum(is_simulated) = 1 THEN 'One of these matches is simulated: it was'
            ELSE sum(is_simulated) || ' of these matches are simulated: they were' END
       || ' played in gbtape''s world, and not in the game.' AS note
FROM matches GROUP BY NULL HAVING max(is_simulated);

-- How each player finished, in matches that had two sides and were no warm-up or copy. Namesakes
-- who played against each other go by their labels.
CREATE TABLE results AS
WITH sided AS (
    SELECT *, max(is_out) OVER (PARTITION BY match_id, side) AS is_side_out,
           min(side) OVER namesakes <> max(side) OVER namesakes AS has_namesake
    FROM entries JOIN match_status USING (match_id)
    WHERE points IS NOT NULL AND status NOT IN ('warm-up', 'copy')
    WINDOW namesakes AS (PARTITION BY match_id, name)
),
placed AS (
    SELECT *, dense_rank() OVER (PARTITION BY match_id ORDER BY is_side_out, has_left, points DESC)
                  AS place,
           min(side) OVER level <> max(side) OVER level AS is_shared,
           min(side) OVER whole <> max(side) OVER whole AS has_sides,
           max(is_inferred) OVER whole AS has_inferred
    FROM sided
    WINDOW level AS (PARTITION BY match_id, is_side_out, has_left, points),
           whole AS (PARTITION BY match_id)
)
SELECT match_id, player_id, iif(has_namesake, label, name) AS name, side, points, place,
       CASE WHEN status <> 'counted' THEN status WHEN place > 1 OR is_side_out THEN 'loss'
            WHEN is_shared THEN 'draw' ELSE 'win' END AS outcome,
       has_inferred AS is_inferred, status = 'counted' AS counts, is_out AS is_disqualified
FROM placed WHERE has_sides ORDER BY player_id;
CREATE UNIQUE INDEX results_by_player ON results (player_id);
CREATE INDEX results_by_match ON results (match_id);

-- Each match in words: "Ada 7, Bo 3 (crashed)".
CREATE VIEW match_results AS
WITH sides AS (
    SELECT r.match_id, min(place) AS place, min(outcome) AS outcome,
           max(is_inferred) AS is_inferred, group_concat(r.name, ' + ') AS names,
           group_concat(r.name, ' + ') || ' ' || min(points)
               || CASE WHEN max(is_disqualified) THEN ' (disqualified)'
                       WHEN side < 0 AND p.ending <> 'finished' THEN ' (' || p.ending || ')'
                       ELSE '' END AS score
    FROM results AS r JOIN players AS p USING (player_id)
    GROUP BY r.match_id, side ORDER BY r.match_id, 2, min(player_id)
),
lines AS (
    SELECT match_id, group_concat(score, ', ') AS scores, max(is_inferred) AS is_inferred,
           group_concat(names) FILTER (WHERE outcome = 'win') AS winner,
           group_concat(names, ' and ') FILTER (WHERE outcome = 'draw') AS drawn
    FROM sides GROUP BY match_id
)
SELECT match_id, tape, map, status, winner, coalesce(is_inferred, 0) AS is_inferred, scores,
       CASE WHEN status <> 'counted'
                THEN status || coalesce(iif(status = 'copy', ' ', ': ') || reason, '')
            ELSE coalesce(winner || ' won', 'draw of ' || drawn, 'no winner')
                 || iif(is_inferred, ' (inferred)', '') || iif(is_simulated, ' (simulated)', '')
       END AS result, is_simulated
FROM matches JOIN match_status USING (match_id) LEFT JOIN lines USING (match_id);

-- These have too many pairs of players to be rated.
CREATE VIEW crowded_matches AS SELECT match_id FROM results GROUP BY 1 HAVING count(*) > 128;

-- Each match that some total does not count.
CREATE VIEW omissions AS
SELECT match_id, tape,
       CASE WHEN match_id NOT IN played_matches THEN 'all totals'
            WHEN status = 'counted' THEN 'ratings and the cross-table'
            ELSE 'wins and standings' END AS left_out_of,
       iif(status = 'counted', 'too many players', result) AS why
FROM match_results WHERE status <> 'counted' OR match_id IN crowded_matches ORDER BY match_id;

-- Bots that crashed or froze. Where gbtape ran the bot, its verdict comes first: it has a row for
-- each bot connection of the run, or one row if there was none.
CREATE VIEW failures AS
WITH failed_runs AS (SELECT * FROM runs WHERE failure IS NOT NULL),
others AS (
    SELECT * FROM connections
    WHERE (tape_number, coalesce(run, 0)) NOT IN (SELECT tape_number, run FROM failed_runs)
)
SELECT r.tape, tape_number, run, connection, match_id, player_id, 'run' AS kind,
       tape_end AS tape_time, failure
FROM failed_runs AS r
LEFT JOIN (SELECT * FROM connections WHERE kind = 'bot') USING (tape_number, run)
UNION ALL
SELECT tape, tape_number, run, connection, match_id, player_id, 'crash', tape_end,
       'closed its connection in mid-match, without QUIT'
FROM others WHERE ending = 'crashed'
UNION ALL
SELECT m.tape, tape_number, run, connection, e.match_id, e.player_id, 'freeze', tape_time,
       printf('sent nothing for its last %.0f s', seconds)
FROM episodes AS e JOIN matches AS m USING (match_id) JOIN others USING (tape_number, connection)
WHERE e.kind = 'freeze' AND NOT is_warm_up;

-- Each name against each other, by their places in the matches that count.
CREATE VIEW cross_table AS
SELECT name, opponent, sum(mine < theirs) AS wins, sum(mine = theirs) AS draws,
       sum(mine > theirs) AS losses, group_concat(match_id) AS matches
FROM (
    SELECT a.match_id, a.name, b.name AS opponent, min(a.place) AS mine, min(b.place) AS theirs
    FROM results AS a JOIN results AS b USING (match_id)
    WHERE a.counts AND a.side <> b.side AND a.match_id NOT IN crowded_matches
    GROUP BY a.match_id, a.name, b.name)
GROUP BY name, opponent;

CREATE VIEW standings AS
WITH crashes AS (
    SELECT player_id, count(*) AS count FROM connections WHERE ending = 'crashed' GROUP BY 1
),
hosts AS (
    SELECT name, count(DISTINCT address) AS count, group_concat(DISTINCT address) AS list
    FROM results JOIN player_addresses USING (player_id) GROUP BY name
),
shared_names AS (SELECT DISTINCT p.name FROM results AS r JOIN players AS p USING (player_id)
                 WHERE r.name <> p.name),
totals AS (
    SELECT r.name, count(DISTINCT iif(counts, r.match_id, NULL)) AS matches,
           count(DISTINCT iif(outcome = 'win', r.match_id, NULL)) AS wins,
           count(DISTINCT iif(outcome = 'draw', r.match_id, NULL)) AS draws,
           count(DISTINCT iif(outcome = 'loss', r.match_id, NULL)) AS losses,
           sum(kills * counts) AS kills, sum(deaths * counts) AS deaths,
           coalesce(sum(crashes.count) FILTER (WHERE outcome NOT IN ('void', 'simulated')), 0) AS crashes,
           min(is_disqualified) AS is_out, max(s.name IN shared_names) AS has_namesake,
           max(s.name <> p.joined_as) AS is_named,
           max(player_id IN (SELECT player_id FROM findings WHERE rule = 'cheat')) AS has_cheated
    FROM results AS r JOIN player_stats AS s USING (player_id) JOIN players AS p USING (player_id)
    LEFT JOIN crashes USING (player_id) GROUP BY r.name
)
SELECT t.name, matches, wins, draws, kills, deaths,
       CAST(round(rating) AS INTEGER) AS rating, CAST(round(uncertainty) AS INTEGER) AS uncertainty,
       losses, crashes,
       substr(iif(is_out, '; disqualified', '') || iif(has_cheated, '; sent a cheat', '')
              || iif(has_namesake, '; two entrants have this name: see --roster', '')
              || iif(hosts.count > 1 AND NOT is_named,
                     '; may be several entrants, from ' || hosts.list, ''), 3) AS note,
       iif(rating IS NULL, NULL, rank() OVER (ORDER BY rating IS NULL, is_out, rating DESC)) AS rank,
       best_rank, worst_rank
FROM totals AS t LEFT JOIN ratings ON ratings.name = t.name LEFT JOIN hosts ON hosts.name = t.name
ORDER BY is_out, ratings.rating DESC, t.name;

DROP TABLE entries;
