-- The bot's eye: what each recorded player had, saw, did and printed, batch by batch. This follows
-- report.sql, once report.c has filled the table `printed`.
--
-- A long match has too many batches and commands to put them all into tables. So eye.c gives only
-- their number, in `held`, and the `ticks` of the runs that printed something. Afterwards it fills
-- `ticks`, `sightings` and `last_commands` with the slices that are chosen here.

CREATE TEMP TABLE run_clock AS
SELECT tape_id, run, tape_time, r.match_id, game_time
FROM player_runs AS r JOIN ticks USING (player_id) ORDER BY r.rowid, ticks.rowid;

DELETE FROM ticks;

CREATE INDEX temp.run_clock_by_time ON run_clock (tape_id, run, tape_time);

-- A line gets the time of the last batch that its run had been sent.
CREATE TEMP TABLE timed_printed AS
SELECT match_id, p.run, game_time, text FROM printed AS p JOIN run_clock AS c ON c.rowid = (
    SELECT rowid FROM run_clock WHERE tape_id = p.tape_id AND run = p.run AND tape_time <= p.tape_time
    ORDER BY tape_time DESC LIMIT 1)
ORDER BY p.rowid;

-- The page has room for 100,000 rows. Beyond that it keeps the slices of 4 s around the moments of
-- the advice, and around as many events as there is room for, evenly spread.
CREATE TEMP TABLE page_eye AS
SELECT rows > 100000 AS is_thinned,
       CAST(100000 * (SELECT total(game_end - game_start) FROM lives JOIN players USING (player_id)
                      WHERE source <> 'others') / rows / 16 AS INTEGER) AS moments
FROM (SELECT 1 + rows + (SELECT count(*) FROM timed_printed) AS rows FROM held);

CREATE TEMP TABLE eye_slices (player_id INTEGER, slice INTEGER, PRIMARY KEY (player_id, slice))
WITHOUT ROWID;

WITH events AS (
    SELECT player_id, game_time, row_number() OVER (ORDER BY spots.rowid) AS number,
           count(*) OVER () AS count
    FROM spots JOIN players USING (player_id) WHERE source <> 'others'
),
chosen (player_id, start) AS (
    SELECT player_id, game_time - 2 FROM advice_moments
    UNION ALL
    SELECT player_id, game_time - 10 FROM events, page_eye
    WHERE number * moments / count > (number - 1) * moments / count
)
INSERT OR IGNORE INTO eye_slices
SELECT player_id, CAST(start / 4 AS INTEGER) + value FROM chosen, json_each('[0, 1, 2, 3]'), page_eye
WHERE is_thinned;

-- Where tracks.c thins nothing: those slices, of the player itself and of all whom it saw.
CREATE TEMP VIEW fine_slices AS
SELECT * FROM eye_slices UNION ALL
SELECT seen_id, CAST(game_time / 4 AS INTEGER) FROM page_eye CROSS JOIN sightings WHERE is_thinned;

CREATE TEMP VIEW page_ticks AS
WITH views AS (SELECT player_id, batch, group_concat(seen_id, ' ') AS seen FROM sightings GROUP BY 1, 2)
SELECT player_id, game_time, yaw * 360 / 65536 AS heading, health, armour, adrenaline, weapon, ammo,
       alt_ammo, better_weapon, is_shooting, sees_enemy, state, seen
FROM ticks LEFT JOIN views USING (player_id, batch) ORDER BY player_id, game_time;

CREATE TEMP VIEW page_commands AS
SELECT player_id, game_time, type, CAST(round(x) AS INTEGER) AS x, CAST(round(y) AS INTEGER) AS y,
       target_id, text
FROM last_commands ORDER BY player_id, game_time, place;

CREATE TEMP VIEW page_firing AS
SELECT player_id, game_time, shots, hits FROM (
    SELECT player_id, game_time, shots, 0 AS hits FROM shots
    UNION ALL SELECT player_id, game_time, 0, 1 FROM landed_shots), page_eye
WHERE NOT is_thinned OR (player_id, CAST(game_time / 4 AS INTEGER)) IN eye_slices
ORDER BY player_id, game_time;

CREATE TEMP VIEW page_printed AS
SELECT match_id, run, game_time, text FROM timed_printed, page_eye
WHERE NOT is_thinned OR (match_id, run, CAST(game_time / 4 AS INTEGER)) IN (
    SELECT match_id, run, slice FROM player_runs JOIN eye_slices USING (player_id))
ORDER BY timed_printed.rowid;

CREATE TEMP VIEW page_player_runs AS SELECT match_id, player_id, run FROM player_runs;
