-- Applies the rows of --roster to the facts, before any statistic is made of them.

CREATE INDEX players_by_match ON players (match_id);
CREATE INDEX match_connections_by_match ON match_connections (match_id);
CREATE INDEX match_connections_by_player ON match_connections (player_id);
CREATE INDEX connections_by_tape ON connections (tape_number, connection);

-- Players of one name in a match are told apart by a number.
CREATE VIEW player_labels AS
SELECT player_id, name || iif(count(*) OVER namesakes > 1,
                              ' #' || row_number() OVER (namesakes ORDER BY player_id), '') AS label
FROM players WINDOW namesakes AS (PARTITION BY match_id, name);

-- The hosts that a player's own connections came from.
CREATE VIEW player_addresses AS
SELECT DISTINCT c.player_id, c.connection, address
FROM match_connections AS c JOIN matches USING (match_id)
JOIN connections USING (tape_number, connection) WHERE c.kind = 'bot';

-- The players that each row picks. A tape is named by its path, its file name or a pattern.
CREATE TABLE roster_picks AS
SELECT r.line, m.match_id, p.player_id, r.entrant, r.action
FROM roster AS r CROSS JOIN matches AS m JOIN players AS p USING (match_id)
JOIN player_labels USING (player_id)
WHERE (r.tape IS NULL OR m.tape = r.tape OR m.tape GLOB r.tape OR m.tape GLOB '*/' || r.tape)
  AND (r.match IS NULL OR r.match = m.match_id)
  AND (r.name IS NULL OR r.name = p.name OR r.name = label OR r.name = p.id)
  AND (coalesce(r.connection, r.address) IS NULL OR EXISTS (
      SELECT * FROM player_addresses AS a WHERE a.player_id = p.player_id
        AND coalesce(r.connection = a.connection, 1)
        AND (r.address IS NULL OR a.address IN (r.address, '[' || r.address || ']'))));

-- Of two rows that name one player, the later counts.
UPDATE players SET name = entrant
FROM (SELECT player_id AS picked, entrant, max(line) FROM roster_picks WHERE entrant IS NOT NULL
      GROUP BY player_id)
WHERE player_id = picked;

-- An action can also pick a player by the name that the roster gives it.
INSERT INTO roster_picks
SELECT r.line, m.match_id, p.player_id, NULL, r.action
FROM roster AS r JOIN players AS p ON r.name = p.name AND p.name <> p.joined_as
JOIN matches AS m USING (match_id)
WHERE r.entrant IS NULL AND coalesce(r.connection, r.address) IS NULL
  AND (r.tape IS NULL OR m.tape = r.tape OR m.tape GLOB r.tape OR m.tape GLOB '*/' || r.tape)
  AND (r.match IS NULL OR r.match = m.match_id);
