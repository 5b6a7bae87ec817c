-- Why a bot loses: its habits, set beside those of the other recorded bots. docs/coaching.md says
-- it in words. This runs last, and only for an analysis that asks for it.

CREATE INDEX episodes_by_player ON episodes (player_id, kind);
CREATE INDEX fights_by_player ON fights (player_id);
CREATE INDEX state_spans_by_player ON state_spans (player_id, game_start);

-- The shots that hit another player. The chunks of one flak shot land within a moment.
CREATE VIEW landed_shots AS
SELECT player_id, weapon, min(game_time) AS game_time FROM (
    SELECT attacker_id AS player_id, weapon, game_time, 2 * rowid AS hit FROM hits
    WHERE told_attacker AND victim_id IS NOT attacker_id
    UNION ALL SELECT player_id, weapon, game_time, 2 * rowid + 1 FROM absorbed_hits)
GROUP BY player_id, weapon, iif(weapon = 'Flak Cannon', -1 - round(game_time * 2), hit)
UNION ALL
SELECT killer_id, weapon, game_time FROM kills
WHERE kind = 'kill' AND kill_id NOT IN (
    SELECT kill_id FROM hits WHERE is_fatal AND told_attacker AND kill_id IS NOT NULL);

CREATE VIEW accuracy AS
SELECT match_id, player_id, weapon, CAST(round(shots) AS INTEGER) AS shots,
       coalesce(hits, 0) AS hits, round(min(100, 100 * coalesce(hits, 0) / shots), 1) AS accuracy
FROM (SELECT match_id, player_id, weapon, sum(shots) AS shots FROM shots GROUP BY 2, 3)
LEFT JOIN (SELECT player_id, weapon, count(*) AS hits FROM landed_shots GROUP BY 1, 2)
    USING (player_id, weapon)
WHERE player_id IN (SELECT player_id FROM player_stats WHERE damage_dealt IS NOT NULL);

CREATE VIEW key_pickups AS
SELECT * FROM pickups WHERE category IN ('armour', 'power-up') OR item LIKE '%SuperHealth%';

CREATE VIEW habit_stats AS
WITH lapses AS (
    SELECT player_id, total(seconds) FILTER (WHERE kind = 'worse weapon') AS worse,
           total(seconds) FILTER (WHERE kind = 'no ammo') AS empty,
           total(seconds) FILTER (WHERE kind = 'full adrenaline') AS adrenaline,
           total(seconds) FILTER (WHERE kind = 'double damage') AS doubled
    FROM episodes GROUP BY player_id
),
fought AS (
    SELECT player_id, count(*) AS fights, sum(outcome = 'won') AS won,
           sum(outcome = 'lost') AS lost, avg(seconds_to_shot) AS to_shot,
           sum(outcome = 'lost' AND had_only_starting_weapons) AS lost_unarmed
    FROM fights GROUP BY player_id
),
keys AS (SELECT player_id, count(*) AS count FROM key_pickups GROUP BY player_id)
SELECT match_id, player_id, coalesce(fights, 0) AS fights, coalesce(won, 0) AS fights_won,
       coalesce(lost, 0) AS fights_lost, coalesce(lost_unarmed, 0) AS lost_with_starting_weapon,
       round(to_shot, 2) AS seconds_to_shot,
       round(coalesce(worse, 0), 2) AS seconds_worse_weapon,
       round(coalesce(empty, 0), 2) AS seconds_no_ammo, seconds_idle,
       coalesce(keys.count, 0) AS key_items,
       round(100.0 * coalesce(keys.count, 0) / sum(keys.count) OVER (PARTITION BY match_id), 1)
           AS key_items_percent,
       round(coalesce(adrenaline, 0), 2) AS seconds_full_adrenaline,
       round(coalesce(doubled, 0), 2) AS seconds_double_damage
FROM player_stats LEFT JOIN lapses USING (player_id) LEFT JOIN fought USING (player_id)
LEFT JOIN keys USING (player_id) WHERE source <> 'others';

CREATE VIEW state_stats AS
WITH events (player_id, game_time, kills, deaths, stuck) AS (
    SELECT killer_id, game_time, 1, 0, 0 FROM kills WHERE kind = 'kill'
    UNION ALL SELECT victim_id, game_time, 0, 1, 0 FROM kills
    UNION ALL SELECT player_id, game_time, 0, 0, seconds FROM stuck
),
parts (player_id, state, seconds, kills, deaths, stuck) AS (
    SELECT player_id, state, seconds, 0, 0, 0 FROM state_spans
    UNION ALL
    SELECT player_id, (SELECT iif(game_end >= e.game_time, state, NULL) FROM state_spans
                       WHERE player_id = e.player_id AND game_start <= e.game_time
                       ORDER BY game_start DESC LIMIT 1), 0, kills, deaths, stuck
    FROM events AS e
)
SELECT match_id, player_id, state, round(sum(seconds), 2) AS seconds, sum(kills) AS kills,
       sum(deaths) AS deaths, round(sum(stuck), 2) AS seconds_stuck
FROM parts JOIN players USING (player_id) WHERE state IS NOT NULL GROUP BY player_id, state;

-- Each habit is an amount over an exposure, times `scale`. More is worse where `sign` is 1. A gap
-- below `least` is too small to matter. The words take the bot's figure, the field's and a weapon.
CREATE TEMP TABLE habits (habit, sign, scale, least, words);
INSERT INTO habits VALUES
    ('accuracy', -1, 100, 8, 'It misses: %.0f%% of its shots hit, against %.0f%%, with the %s.'),
    ('worse weapon', 1, 100, 8,
     'It does not draw its better weapons: it holds a worse one for %.0f%% of its life, against %.0f%%.'),
    ('no ammo', 1, 100, 4, 'It holds an empty weapon for %.0f%% of its life, against %.0f%%.'),
    ('first shot', 1, 1, 0.3, 'It is slow to fire: %.1f s from first sight, against %.1f s.'),
    ('idle', 1, 100, 5, 'It stands idle for %.0f%% of its life, against %.0f%%.'),
    ('stuck', 1, 100, 5, 'It is stuck for %.0f%% of its life, against %.0f%%.'),
    ('starting weapon', 1, 100, 20,
     'It fights unarmed: it ends %.0f%% of its fights with only its starting weapons, against %.0f%%.'),
    ('low health', 1, 100, 15, 'It enters %.0f%% of its fights below 50 health, against %.0f%%.'),
    ('key items', -1, 60, 0.5,
     'It leaves armour and power-ups to others: %.1f a minute, against %.1f.'),
    ('suicides', 1, 60, 0.4, 'It kills itself %.1f times a minute, against %.1f.'),
    ('full adrenaline', 1, 100, 15,
     'It does not use its adrenaline, which is full for %.0f%% of its life, against %.0f%%.');

-- The players that are coached, each with the name that its advice goes by. Two bots of one name in
-- a match need not be one program, and nothing tells which is which in the next match.
CREATE TABLE coached_players AS
SELECT player_id, match_id,
       iif(label = name OR (SELECT count(*) FROM played_matches) = 1, label,
           label || ' in match ' || match_id) AS name
FROM players JOIN player_labels USING (player_id)
WHERE source = 'bot' AND has_commands AND match_id IN played_matches;

CREATE UNIQUE INDEX coached_players_by_player ON coached_players (player_id);

-- Play is cut into slices of 20 s, and the scatter between those tells how sure a figure is.
CREATE TEMP TABLE alive AS
WITH RECURSIVE pieces (player_id, slice, start, finish) AS (
    SELECT player_id, CAST(game_start / 20 AS INTEGER), game_start, game_end FROM lives
    WHERE player_id IN (SELECT player_id FROM coached_players) AND game_end - game_start < 1e6
    UNION ALL
    SELECT player_id, slice + 1, (slice + 1) * 20, finish FROM pieces WHERE finish > (slice + 1) * 20
)
SELECT player_id, slice, sum(min(finish, (slice + 1) * 20) - start) AS seconds
FROM pieces GROUP BY 1, 2;

-- What each habit is made of. `weight` ranks it as a moment to watch. For accuracy, that is a burst
-- of many shots and few hits.
CREATE TEMP TABLE instances AS
WITH bursts AS (
    SELECT player_id, weapon, min(game_time) AS game_time, sum(misses) AS misses FROM (
        SELECT player_id, weapon, game_time, shots AS misses FROM shots
        UNION ALL SELECT player_id, weapon, game_time, -3 FROM landed_shots)
    GROUP BY player_id, weapon, CAST(game_time / 5 AS INTEGER)
),
found (player_id, habit, weapon, game_time, amount, exposure, weight) AS (
    SELECT player_id, kind, '', game_time, seconds, 0, seconds FROM episodes
    UNION ALL SELECT player_id, 'stuck', '', game_time, seconds, 0, seconds FROM stuck
    UNION ALL SELECT player_id, 'key items', '', game_time, 1, 0, 0 FROM key_pickups
    UNION ALL SELECT victim_id, 'suicides', '', game_time, 1, 0, 1 FROM kills WHERE kind = 'suicide'
    UNION ALL SELECT player_id, 'accuracy', weapon, game_time, 0, shots, 0 FROM shots
    UNION ALL SELECT player_id, 'accuracy', weapon, game_time, 1, 0, 0 FROM landed_shots
    UNION ALL SELECT player_id, 'accuracy', weapon, game_time, 0, 0, max(misses) FROM bursts
              GROUP BY player_id, weapon, CAST(game_time / 20 AS INTEGER)
    UNION ALL SELECT player_id, 'key items', '', game_time, 0, 0, seconds FROM fights
              WHERE outcome = 'lost' AND armour = 0
    UNION ALL SELECT player_id, 'first shot', '', game_time, seconds_to_shot, 1, seconds_to_shot
              FROM fights WHERE seconds_to_shot IS NOT NULL
    UNION ALL SELECT player_id, 'starting weapon', '', game_time, had_only_starting_weapons, 1,
                     had_only_starting_weapons * (outcome = 'lost') * seconds
              FROM fights WHERE had_only_starting_weapons IS NOT NULL
    UNION ALL SELECT player_id, 'low health', '', game_time, health < 50, 1,
                     (health < 50) * (outcome = 'lost') * (50 - health)
              FROM fights WHERE health IS NOT NULL
)
SELECT found.*, name, match_id
FROM found JOIN coached_players USING (player_id) WHERE weapon IS NOT NULL;

CREATE TEMP TABLE sums AS
WITH parts AS (
    SELECT name, player_id, habit, weapon, CAST(game_time / 20 AS INTEGER) AS slice, amount, exposure
    FROM instances
    UNION ALL
    SELECT name, player_id, habit, '', slice, 0, seconds FROM alive JOIN coached_players USING (player_id),
        habits WHERE habit NOT IN ('accuracy', 'first shot', 'starting weapon', 'low health')
),
slices AS (
    SELECT name, habit, weapon, total(amount) AS a, total(exposure) AS e FROM parts
    GROUP BY player_id, habit, weapon, slice
)
SELECT name, habit, weapon, sum(e > 0) AS n, total(a) AS a, total(e) AS e,
       total(a * a) AS aa, total(a * e) AS ae, total(e * e) AS ee
FROM slices GROUP BY name, habit, weapon;

-- Each bot's figure and the field's, with the gap in standard errors; above 0 the bot is worse.
-- With fewer than six slices on either side there is no gap.
CREATE TABLE coaching AS
WITH sides AS (
    SELECT name, habit, weapon, n, a, e, aa, ae, ee,
           sum(n) OVER everyone - n AS fn, sum(a) OVER everyone - a AS fa,
           sum(e) OVER everyone - e AS fe, sum(aa) OVER everyone - aa AS faa,
           sum(ae) OVER everyone - ae AS fae, sum(ee) OVER everyone - ee AS fee
    FROM sums WINDOW everyone AS (PARTITION BY habit, weapon)
),
rates AS (SELECT *, a / e AS r, iif(fn > 0, fa / fe, NULL) AS fr FROM sides WHERE n > 0),
-- The variance of a ratio of sums. A bot's is then averaged with the field's, and is never less.
errors AS (
    SELECT *, max(0, aa - 2 * r * ae + r * r * ee) / (e * e) * n / (n - 1) AS v,
           max(0, faa - 2 * fr * fae + fr * fr * fee) / (fe * fe) * fn / (fn - 1) AS fv
    FROM rates
)
SELECT name, habit, nullif(weapon, '') AS weapon, r * scale AS figure, fr * scale AS field,
       iif(min(n, fn) >= 6, sign * (r - fr) / sqrt((max(v, fv * fn / n) + fv * fn / n) / 2 + fv + 1e-9),
           NULL) AS gap
FROM errors JOIN habits USING (habit);

-- Up to three gaps that are both sure and large, the surest first.
CREATE TABLE advice AS
WITH gaps AS (
    SELECT name, habit, coalesce(weapon, '') AS weapon, figure, field, max(gap) AS gap, words
    FROM coaching JOIN habits USING (habit)
    WHERE gap >= 4 AND abs(figure - field) >= max(least, 0.25 * max(figure, field))
    GROUP BY name, habit
)
SELECT * FROM (
    SELECT name, row_number() OVER (PARTITION BY name ORDER BY gap DESC, habit) AS rank, habit,
           weapon, printf(words, figure, field, weapon) AS advice
    FROM gaps)
WHERE rank <= 3;

-- The advice, and for a bot that gets none the reason.
CREATE VIEW verdicts AS
SELECT name, rank, habit, advice FROM advice
UNION ALL
SELECT name, NULL, NULL,
       CASE WHEN count(field) = 0 THEN 'No other bot was recorded, so there is no field to go by.'
            WHEN count(gap) = 0 THEN 'There is too little play to tell anything.'
            ELSE 'Nothing sets it clearly behind the field.' END
FROM coaching WHERE name NOT IN (SELECT name FROM advice) GROUP BY name;

CREATE TABLE advice_moments AS
SELECT name, rank, match_id, player_id, game_time FROM (
    SELECT *, row_number() OVER (PARTITION BY name, rank ORDER BY weight DESC, game_time) AS place
    FROM advice JOIN instances USING (name, habit, weapon) WHERE weight > 0)
WHERE place <= 3 ORDER BY name, rank, place;

DROP TABLE alive;
DROP TABLE instances;
DROP TABLE sums;
