-- Finds the matches that were recorded twice. Of each, the fuller recording counts.
--
-- Addresses, names and ids prove nothing: servers in containers all have the same. So a recording
-- is a copy of another if their traffic agrees, and if either they hold the very same connections,
-- or they were made at the same time and agree in too much for chance. Simulated matches agree
-- whenever their seeds do, so only their connections tell.

CREATE TEMP TABLE recordings AS
SELECT match_id, tape_number, map, game_start, game_end, has_kills, is_simulated,
       iif(started_at IS NULL, tape_number, 0) AS calendar, -- without a date, only its own tape's
       unix_us / 1e6 - iif(is_running, 0, m.tape_end - m.tape_start) AS began,
       m.tape_end - m.tape_start AS seconds,
       row_number() OVER (ORDER BY ending IS NULL, sum(lines) DESC, match_id) AS fullness,
       group_concat(identity) AS identities
FROM matches AS m JOIN match_times USING (match_id) JOIN match_connections USING (match_id)
GROUP BY match_id;

CREATE UNIQUE INDEX temp.recordings_by_match ON recordings (match_id);

-- One stands for all that are just alike, or many copies would each be set against every other.
CREATE TEMP TABLE originals AS
SELECT match_id, calendar, began, seconds, is_simulated, min(fullness)
FROM recordings GROUP BY identities, game_start, game_end;

CREATE INDEX temp.originals_by_time ON originals (calendar, began);

CREATE TEMP TABLE original_connections AS
SELECT identity, match_id, connection FROM match_connections JOIN originals USING (match_id);

CREATE INDEX temp.original_connections_by_identity ON original_connections (identity);
CREATE INDEX match_connections_by_identity ON match_connections (identity, match_id);

-- The pairs that could be one match, and the game time that both cover.
CREATE TEMP TABLE candidates AS
WITH pairs (match_id, original_id, connection, original_connection) AS (
    SELECT a.match_id, b.match_id, a.connection, b.connection
    FROM (SELECT match_id, connection, min(identity) AS identity FROM match_connections GROUP BY 1) AS a
    JOIN original_connections AS b USING (identity)
    WHERE NOT EXISTS (
        SELECT * FROM match_connections AS mine WHERE mine.match_id = a.match_id AND NOT EXISTS (
            SELECT * FROM match_connections WHERE identity = mine.identity AND match_id = b.match_id))
    UNION ALL
    SELECT a.match_id, b.match_id, NULL, NULL FROM recordings AS a JOIN originals AS b USING (calendar)
    WHERE b.began BETWEEN a.began - 7200 AND a.began + a.seconds
      AND a.began <= b.began + b.seconds AND NOT a.is_simulated AND NOT b.is_simulated
)
SELECT c.match_id, original_id, b.fullness, a.has_kills AND b.has_kills AS have_kills,
       count(connection) > 0 AS have_same_connections,
       max(a.game_start, b.game_start) AS game_start, min(a.game_end, b.game_end) AS game_end
FROM pairs AS c JOIN recordings AS a USING (match_id)
JOIN recordings AS b ON b.match_id = original_id
WHERE b.fullness < a.fullness AND coalesce(a.map = b.map, 1)
  AND a.game_start <= b.game_end AND b.game_start <= a.game_end
  -- One connection can see several matches.
  AND (a.tape_number <> b.tape_number OR coalesce(connection <> original_connection, 1))
GROUP BY c.match_id, original_id;

CREATE TEMP TABLE recorded_deaths AS
SELECT k.match_id, v.id, k.game_time, p.id AS killer
FROM kills AS k JOIN players AS v ON v.player_id = victim_id
LEFT JOIN players AS p ON p.player_id = killer_id
WHERE k.match_id IN (SELECT match_id FROM candidates UNION SELECT original_id FROM candidates);

CREATE INDEX temp.recorded_deaths_by_victim ON recorded_deaths (match_id, id, game_time);
CREATE INDEX temp.checkpoints_by_player ON checkpoints (match_id, id, game_time);

-- Late packets and gaps can make a few places or deaths of one match differ. A player that stands
-- still is evidence only once.
INSERT INTO copies
WITH places AS (
    SELECT c.rowid AS pair, a.id || ' ' || round(a.x / 200) || ' ' || round(a.y / 200) AS square,
           abs(a.x - b.x) + abs(a.y - b.y) <= 250 AS agrees
    FROM candidates AS c CROSS JOIN checkpoints AS a USING (match_id) CROSS JOIN checkpoints AS b
    WHERE b.match_id = original_id AND b.id = a.id AND b.game_time = a.game_time
),
by_place AS (
    SELECT pair, count(DISTINCT square) AS evidence, avg(agrees) AS share FROM places GROUP BY pair
),
fates AS (
    SELECT c.rowid AS pair, EXISTS (
        SELECT * FROM recorded_deaths WHERE match_id = c.match_id + original_id - d.match_id AND id = d.id
          AND game_time BETWEEN d.game_time - 1 AND d.game_time + 1 AND killer IS d.killer) AS agrees
    FROM candidates AS c CROSS JOIN recorded_deaths AS d
    WHERE have_kills AND d.match_id IN (c.match_id, original_id)
      AND d.game_time BETWEEN game_start + 1 AND game_end - 1
),
by_death AS (SELECT pair, count(*) / 2 AS evidence, avg(agrees) AS share FROM fates GROUP BY pair)
SELECT match_id, original_id, min(fullness)
FROM candidates AS c LEFT JOIN by_place ON by_place.pair = c.rowid
LEFT JOIN by_death ON by_death.pair = c.rowid
WHERE coalesce(by_place.share, 1) >= 0.95 AND coalesce(by_death.share, 1) >= 0.9
  AND (have_same_connections
       OR coalesce(by_place.evidence, 0) + coalesce(by_death.evidence, 0) >= 4)
GROUP BY match_id;

DROP TABLE recordings;
DROP TABLE originals;
DROP TABLE original_connections;
DROP TABLE candidates;
DROP TABLE recorded_deaths;
