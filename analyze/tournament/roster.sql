-- Applies the rows of --roster to the facts, before any statistic is made of them.

-- Each tape by its path, and by each end of that which follows a slash.
CREATE TEMP TABLE tape_names AS
WITH RECURSIVE endings (tape, name) AS (
    SELECT DISTINCT tape, tape FROM matches
    UNION ALL SELECT tape, substr(name, instr(name, '/') + 1) FROM endings WHERE instr(name, '/')
)
SELECT * FROM endings;

-- The tapes that each row names, in one of those ways or by a pattern.
CREATE TEMP TABLE roster_tapes AS
WITH patterns AS MATERIALIZED (SELECT DISTINCT tape AS word FROM roster WHERE tape GLOB '*[*?[]*'),
paths AS MATERIALIZED (SELECT DISTINCT tape FROM matches)
SELECT name AS word, tape FROM tape_names
WHERE name IN (SELECT tape FROM roster) AND (name = tape OR name NOT GLOB '*[*?[]*')
UNION
SELECT word, tape FROM patterns, paths WHERE tape GLOB word OR tape GLOB '*/' || word;

CREATE INDEX temp.roster_tapes_by_word ON roster_tapes (word, tape);

-- What each player can be found by. A row is looked up by one of its cells, and not set against
-- every player.
CREATE TEMP TABLE player_keys (kind, value COLLATE NOCASE, player_id);

INSERT INTO player_keys
SELECT 'match', match_id, player_id FROM players
UNION SELECT 'tape', word, player_id FROM players JOIN matches USING (match_id)
      JOIN roster_tapes USING (tape)
UNION SELECT 'name', name, player_id FROM players
UNION SELECT 'name', id, player_id FROM players
UNION SELECT 'name', label, player_id FROM player_labels
UNION SELECT 'connection', connection, player_id FROM player_addresses
UNION SELECT 'tape and connection', word || ' ' || a.connection, player_id
      FROM player_addresses AS a JOIN players USING (player_id) JOIN matches USING (match_id)
      JOIN roster_tapes USING (tape)
UNION SELECT 'address', trim(address, '[]'), player_id FROM player_addresses;

CREATE INDEX temp.player_keys_by_value ON player_keys (kind, value);

CREATE TEMP VIEW roster_candidates AS
SELECT DISTINCT r.*, p.match_id, p.player_id
FROM roster AS r CROSS JOIN player_keys AS k
  ON kind = CASE WHEN r.match IS NOT NULL THEN 'match'
                 WHEN r.tape || r.connection IS NOT NULL THEN 'tape and connection'
                 WHEN r.tape IS NOT NULL THEN 'tape'
                 WHEN r.connection IS NOT NULL THEN 'connection'
                 WHEN r.name IS NOT NULL THEN 'name' ELSE 'address' END
 AND value = coalesce(r.match, r.tape || ' ' || r.connection, r.tape, r.connection, r.name,
                      trim(r.address, '[]'))
CROSS JOIN players AS p USING (player_id) CROSS JOIN matches AS m USING (match_id)
WHERE r.tape IS NULL OR EXISTS (SELECT * FROM roster_tapes WHERE word = r.tape AND tape = m.tape);

INSERT INTO roster_picks
SELECT r.line, r.match_id, r.player_id, r.entrant, r.action
FROM roster_candidates AS r JOIN players AS p USING (player_id) JOIN player_labels USING (player_id)
WHERE (r.name IS NULL OR r.name = p.name OR r.name = label OR r.name = p.id)
  AND (coalesce(r.connection, r.address) IS NULL OR EXISTS (
      SELECT * FROM player_addresses AS a WHERE a.player_id = p.player_id
        AND coalesce(r.connection = a.connection, 1)
        AND (r.address IS NULL OR a.address IN (r.address, '[' || r.address || ']'))))
ORDER BY r.player_id, r.line;

-- Of two rows that name one player, the later counts.
UPDATE players SET name = entrant
FROM (SELECT player_id AS picked, entrant, max(line) FROM roster_picks WHERE entrant IS NOT NULL
      GROUP BY player_id)
WHERE player_id = picked;

-- An action can also pick a player by the name that the roster gives it.
INSERT INTO player_keys SELECT 'name', name, player_id FROM players WHERE name <> joined_as;

INSERT INTO roster_picks
SELECT r.line, r.match_id, r.player_id, NULL, r.action
FROM roster_candidates AS r JOIN players AS p USING (player_id)
WHERE r.name = p.name AND p.name <> p.joined_as
  AND r.entrant IS NULL AND coalesce(r.connection, r.address) IS NULL
ORDER BY r.player_id, r.line;

DROP VIEW roster_candidates;
DROP TABLE player_keys;
DROP TABLE roster_tapes;
DROP TABLE tape_names;
