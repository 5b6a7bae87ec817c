-- How players are told apart. This runs once the facts are in.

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

-- The players that each row of the roster picks; see roster.sql.
CREATE TABLE roster_picks (line, match_id, player_id, entrant, action);
