-- What one pass over the tapes finds, with every connection's view of a match merged.
--
-- NULL always means that the tape cannot tell. Text is valid UTF-8, but untrusted.
-- game_time and other times in seconds are on the game's clock; tape_time is in seconds on the
-- tape's, and with `connection` it says where the line is that told of the fact.
-- Places are in Unreal units (metres for USARSim), with z up.
-- Each NAME_id is unique in the whole database and counts from 1.

CREATE TABLE matches (
    match_id   INTEGER PRIMARY KEY, -- in the order of the tapes, then of time
    tape       TEXT NOT NULL,       -- the path as it was given
    map        TEXT,
    game_type  TEXT,
    dialect    TEXT NOT NULL,       -- ut2004, ut3, udk, ue2, original or usarsim
    started_at TEXT,                -- as in 2026-03-01T18:04:05Z
    tape_start REAL NOT NULL,
    tape_end   REAL NOT NULL,
    game_start REAL NOT NULL,
    game_end   REAL NOT NULL,
    ending     TEXT,                -- finish, map change or restart
    is_warm_up INTEGER NOT NULL,    -- a restart ended it, and none began it
    has_kills  INTEGER NOT NULL,    -- some connection was of a kind that is told of deaths
    has_hits   INTEGER NOT NULL,    -- the dialect tells attackers of their hits
    graph_id   INTEGER,             -- of nav_points and nav_links
    cell_size  REAL NOT NULL,       -- the side of a cell of `occupancy`
    tape_number INTEGER NOT NULL,   -- its place among the tapes that were given, from 1
    server     TEXT,                -- the address that its bots were relayed to
    goal       INTEGER,             -- the frag limit, or the team score that ends it
    team_kill_cost INTEGER NOT NULL, -- 0 in a team deathmatch without friendly fire, or else 1
    is_running INTEGER NOT NULL,    -- it has not ended, and is being recorded just now
    is_simulated INTEGER NOT NULL   -- it was played in gbtape's world, and not in the game
);

-- A connection has a row for each match it saw, and an observer one for each player it watched.
CREATE TABLE match_connections (
    match_id   INTEGER NOT NULL,
    connection INTEGER NOT NULL,
    kind       TEXT NOT NULL,       -- bot, observer or control
    player_id  INTEGER,
    tape_start REAL NOT NULL,
    tape_end   REAL NOT NULL,
    lines      INTEGER NOT NULL,
    identity   TEXT NOT NULL        -- the same in every copy of the connection
);

-- Every connection, with the last match and player that it had.
CREATE TABLE connections (
    tape        TEXT NOT NULL,
    connection  INTEGER NOT NULL,
    kind        TEXT NOT NULL,      -- bot, observer, control or unknown
    name        TEXT,
    address     TEXT,               -- the client's host
    match_id    INTEGER,
    player_id   INTEGER,
    tape_start  REAL NOT NULL,
    tape_end    REAL NOT NULL,
    ending      TEXT,               -- finished, crashed, dropped, kicked or quit
    tape_number INTEGER NOT NULL,
    run         INTEGER             -- if gbtape started its bot
);

-- Each start of a bot's command by gbtape.
CREATE TABLE runs (
    tape        TEXT NOT NULL,
    tape_number INTEGER NOT NULL,
    run         INTEGER NOT NULL,   -- its number on the tape
    failure     TEXT                -- in words, if the bot failed
);

CREATE TABLE spectators (
    match_id    INTEGER NOT NULL,
    id          TEXT NOT NULL,
    name        TEXT NOT NULL,
    is_inferred INTEGER NOT NULL    -- the server listed it, but it was never seen and never scored
);

-- The rows of --roster. NULL is an empty cell.
CREATE TABLE roster (
    line       INTEGER NOT NULL,
    name       TEXT COLLATE NOCASE,
    tape       TEXT,
    match      INTEGER,
    connection INTEGER,
    address    TEXT,
    entrant    TEXT,
    action     TEXT                 -- disqualify, void or count
);

CREATE TABLE mutators (
    match_id INTEGER NOT NULL,
    mutator  TEXT NOT NULL
);

-- The server's lines that told nothing because they could not be understood.
CREATE TABLE skipped_lines (
    match_id   INTEGER NOT NULL,
    connection INTEGER NOT NULL,
    tape_time  REAL NOT NULL,       -- of the first
    reason     TEXT NOT NULL,       -- unknown or malformed
    type       TEXT,                -- NULL for the rest, when there are very many types
    lines      INTEGER NOT NULL
);

-- What `gbtape lint` finds, for each row of match_connections and each connection that saw no play.
CREATE TABLE findings (
    match_id   INTEGER,
    player_id  INTEGER,
    tape       TEXT NOT NULL,
    connection INTEGER NOT NULL,
    rule       TEXT NOT NULL,
    severity   TEXT NOT NULL,       -- error or note
    count      INTEGER NOT NULL,
    tape_time  REAL NOT NULL,       -- of the first such line
    example    TEXT NOT NULL,       -- that line
    message    TEXT NOT NULL
);

CREATE TABLE players (
    player_id          INTEGER PRIMARY KEY,
    match_id           INTEGER NOT NULL,
    id                 TEXT NOT NULL,    -- the game's
    name               TEXT NOT NULL,    -- the roster's for it, or else joined_as
    team               INTEGER,          -- its last; 255 is no team
    source             TEXT NOT NULL,    -- bot or observer if it has such a connection, or others
    connection         INTEGER,          -- the first such
    has_commands       INTEGER NOT NULL, -- what it told the server is on the tape
    reactions          INTEGER,          -- batches that it answered
    reaction_median_ms REAL,
    reaction_p99_ms    REAL,
    ending             TEXT,             -- how it left, as in `connections`
    reconnections      INTEGER NOT NULL, -- each gives it a new id; `id` is the first
    joined_as          TEXT NOT NULL,    -- its id if that was never told
    longest_wait       REAL              -- of a batch, for gbtape or for the bot; only in a run
);

-- Every death, once, in order.
CREATE TABLE kills (
    kill_id     INTEGER PRIMARY KEY,
    match_id    INTEGER NOT NULL,
    game_time   REAL NOT NULL,
    tape_time   REAL NOT NULL,
    connection  INTEGER NOT NULL,   -- the victim's own, if it has one
    victim_id   INTEGER NOT NULL,
    killer_id   INTEGER,
    kind        TEXT NOT NULL,      -- kill, team kill or suicide
    damage_type TEXT,
    weapon      TEXT,               -- as players call it; "World" for falls, lava and the like
    x REAL, y REAL, z REAL,         -- of the victim
    killer_x REAL, killer_y REAL, killer_z REAL,
    distance    REAL,               -- between the two
    replay_from REAL NOT NULL,      -- the tape time 10 s of game time before it
    replay_to   REAL NOT NULL       -- and 2 s after it
);

-- Every hit that did damage, once: a DAM, a HIT, or the pair.
CREATE TABLE hits (
    match_id      INTEGER NOT NULL,
    game_time     REAL NOT NULL,
    tape_time     REAL NOT NULL,
    connection    INTEGER NOT NULL,
    victim_id     INTEGER,
    attacker_id   INTEGER,
    damage        INTEGER NOT NULL, -- after armour
    damage_type   TEXT,
    weapon        TEXT,
    is_world      INTEGER NOT NULL,
    told_victim   INTEGER NOT NULL, -- by DAM
    told_attacker INTEGER NOT NULL, -- by HIT
    kill_id       INTEGER,          -- the victim's next death
    is_fatal      INTEGER NOT NULL,
    overkill      INTEGER           -- of a fatal hit: the damage beyond the victim's health
);

-- The hits summed up. Most figures start from this table and the next two, and need no single hit.
CREATE TABLE damage (
    match_id      INTEGER NOT NULL,
    attacker_id   INTEGER,
    victim_id     INTEGER,
    weapon        TEXT,
    is_world      INTEGER NOT NULL,
    told_victim   INTEGER NOT NULL,
    told_attacker INTEGER NOT NULL,
    hits          INTEGER NOT NULL,
    damage        INTEGER NOT NULL,
    overkill      INTEGER
);

-- Who hurt a victim in its last 10 s, if an opponent killed it. Those other than the killer assisted.
CREATE TABLE kill_shares (
    match_id  INTEGER NOT NULL,
    kill_id   INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    is_killer INTEGER NOT NULL,
    damage    INTEGER NOT NULL,
    seconds   REAL NOT NULL         -- from the first of those hits to the death
);

CREATE TEMP TABLE kills_with_fatal_hit (kill_id INTEGER);

-- The server's own figures: a row for each change, and one for the last that it sent.
CREATE TABLE scores (
    match_id  INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    game_time REAL NOT NULL,
    score     INTEGER NOT NULL,
    deaths    INTEGER
);

CREATE TABLE team_scores (
    match_id  INTEGER NOT NULL,
    team      INTEGER NOT NULL,
    game_time REAL NOT NULL,
    score     INTEGER NOT NULL
);

-- For a player whose source is `others`, a life is only as much of it as was seen.
CREATE TABLE lives (
    match_id       INTEGER NOT NULL,
    player_id      INTEGER NOT NULL,
    life           INTEGER NOT NULL, -- from 1 for each player
    game_start     REAL NOT NULL,
    game_end       REAL NOT NULL,
    kill_id        INTEGER,          -- the death that ended it
    distance       REAL NOT NULL,
    seconds_moving REAL NOT NULL,
    ground_distance REAL NOT NULL
);

-- In order of player and time. Empty unless the analysis was asked for it.
CREATE TABLE positions (
    match_id  INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    life      INTEGER NOT NULL,
    game_time REAL NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    is_jump   INTEGER NOT NULL      -- not walked to: after a spawn, a teleport or a time unseen
);

-- Seconds spent in each square of the map as seen from above.
CREATE TABLE occupancy (
    match_id  INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, -- the cell's lowest corner
    seconds   REAL NOT NULL
);

-- The map graph. Matches that a restart divides share one.
CREATE TABLE nav_points (
    point_id INTEGER PRIMARY KEY,
    graph_id INTEGER NOT NULL,
    id       TEXT NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    item     TEXT,                  -- the class of the pickup that lies there
    category TEXT                   -- as in `pickups`
);

-- Directed.
CREATE TABLE nav_links (
    link_id       INTEGER PRIMARY KEY,
    graph_id      INTEGER NOT NULL,
    from_point_id INTEGER NOT NULL,
    to_point_id   INTEGER NOT NULL,
    length        REAL NOT NULL,    -- 0 through a teleporter
    flags         INTEGER NOT NULL, -- the engine's reach flags
    takes         TEXT NOT NULL     -- walk, jump, double jump, lift, door, ladder or swim
);

CREATE TABLE point_visits (
    match_id  INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    point_id  INTEGER NOT NULL,
    visits    INTEGER NOT NULL
);

CREATE TABLE link_visits (
    match_id  INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    link_id   INTEGER NOT NULL,
    visits    INTEGER NOT NULL
);

-- A walk from a spawn or a pickup to the next pickup or death, between its first and last points.
CREATE TABLE routes (
    match_id      INTEGER NOT NULL,
    player_id     INTEGER NOT NULL,
    game_start    REAL NOT NULL,
    game_end      REAL NOT NULL,
    from_point_id INTEGER NOT NULL,
    to_point_id   INTEGER NOT NULL,
    walked        REAL NOT NULL,
    shortest      REAL              -- on the graph
);

-- Told to move, but not moving, for 3 s or more.
CREATE TABLE stuck (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_time  REAL NOT NULL,       -- of its start
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    seconds    REAL NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    link_id    INTEGER,
    replay_from REAL NOT NULL,      -- the tape time 10 s of game time before its start
    replay_to  REAL NOT NULL        -- and 2 s after its end
);

-- The kinds idle, silence and freeze are always there. Of silences there is only the longest of each
-- connection. A freeze is a silence that never ended, and was far longer than any before it.
CREATE TABLE episodes (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    kind       TEXT NOT NULL,       -- or worse weapon, no ammo, full adrenaline or double damage
    seconds    REAL NOT NULL
);

CREATE TABLE mishaps (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    kind       TEXT NOT NULL,       -- wall or fall
    x REAL, y REAL, z REAL
);

-- Without the weapons that are handed out at a spawn.
CREATE TABLE pickups (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    item       TEXT,                -- its class
    category   TEXT NOT NULL,       -- weapon, ammo, health, armour, adrenaline, power-up or other
    amount     INTEGER,
    x REAL, y REAL, z REAL
);

CREATE TABLE weapon_time (
    match_id  INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    weapon    TEXT NOT NULL,
    seconds   REAL NOT NULL
);

CREATE TABLE objectives (
    match_id   INTEGER NOT NULL,
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    objective  TEXT NOT NULL,       -- flag, ball or domination point
    id         TEXT NOT NULL,
    event      TEXT NOT NULL,       -- take, drop, capture, return, neutral or score
    team       INTEGER,             -- that did it
    player_id  INTEGER,
    points     INTEGER NOT NULL,    -- for the team
    is_inferred INTEGER NOT NULL,
    x REAL, y REAL, z REAL,
    replay_from REAL NOT NULL,      -- as in `kills`
    replay_to  REAL NOT NULL
);

-- Each team's final score in a GameBots2004 game of flags, ball or domination.
CREATE TABLE goal_scores (
    match_id    INTEGER NOT NULL,
    team        INTEGER NOT NULL,
    points      INTEGER NOT NULL,
    is_inferred INTEGER NOT NULL,   -- the server never sent this figure
    doubt       TEXT                -- why the winner cannot be told
);

-- Of the Explosive Ammo mutator. The wire never tells of one: every row is a guess.
CREATE TABLE inferred_explosions (
    explosion_id  INTEGER PRIMARY KEY,
    match_id      INTEGER NOT NULL,
    game_time     REAL NOT NULL,
    tape_time     REAL NOT NULL,
    connection    INTEGER NOT NULL,
    item_id       TEXT,             -- the game's id of the pickup
    item          TEXT NOT NULL,    -- its class
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    instigator_id INTEGER,
    evidence      TEXT NOT NULL     -- the strongest: blast, projectiles or vanished
);

CREATE TABLE inferred_explosion_victims (
    explosion_id INTEGER NOT NULL,
    player_id    INTEGER NOT NULL,
    damage       INTEGER NOT NULL
);

-- Stretches in which the game's clock ran slower than it usually did.
CREATE TABLE server_lags (
    match_id     INTEGER NOT NULL,
    game_time    REAL NOT NULL,
    tape_time    REAL NOT NULL,
    seconds      REAL NOT NULL,     -- of tape time
    seconds_lost REAL NOT NULL
);

-- For copies.sql. Places are in Unreal units in every dialect.
CREATE TEMP TABLE checkpoints (match_id INTEGER, id TEXT, game_time REAL, x REAL, y REAL);

-- Filled by copies.sql, if there are several matches.
CREATE TEMP TABLE copies (match_id INTEGER, original_id INTEGER, fullness);

-- For the report: each tape's flaws in words, and the number that floors.h gave each graph.
CREATE TEMP TABLE tape_flaws (tape_number INTEGER, flaw TEXT);
CREATE TEMP TABLE graph_shapes (graph_id INTEGER PRIMARY KEY, shape INTEGER);

-- For --follow and copies.sql: when each match ended or, while it runs, when it began.
CREATE TEMP TABLE match_times (match_id INTEGER PRIMARY KEY, unix_us INTEGER);

-- Likewise: the kills of a running match that are no longer in `kills`, since past.h summed them up.
CREATE TEMP TABLE earlier_kills (
    match_id INTEGER, killer_id INTEGER, victim_id INTEGER, kind TEXT,
    weapon TEXT,                    -- only of team kills
    times INTEGER
);

-- By name, over all the matches in `results`.
CREATE TABLE ratings (
    name        TEXT PRIMARY KEY,
    rating      REAL NOT NULL,      -- on the Elo scale, around 1500
    uncertainty REAL NOT NULL,      -- one standard deviation
    best_rank   INTEGER,            -- the ranks that these matches leave possible; NULL for a name
    worst_rank  INTEGER             -- that is disqualified
);
