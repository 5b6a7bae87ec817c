-- The facts that come from the state of each recorded player in each batch. They follow facts.sql,
-- and are filled only for an analysis that needs them.

-- Estimated from the ammo that went between two batches.
CREATE TABLE shots (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    weapon     TEXT NOT NULL,
    shots      REAL NOT NULL
);

-- Hits on an opponent that its armour took whole. They are not in `hits`, as they did no damage.
CREATE TABLE absorbed_hits (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    victim_id  INTEGER NOT NULL,
    weapon     TEXT NOT NULL
);

-- From an enemy in view, or a loss of health, until 3 s pass without either.
CREATE TABLE fights (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    seconds    REAL NOT NULL,
    opponent_id INTEGER,            -- the first that it saw
    outcome    TEXT NOT NULL,       -- lost if it died, won if it killed, or else open
    seconds_to_shot REAL,           -- from its first sight, in whole batches
    weapon TEXT, health INTEGER, armour INTEGER,
    last_weapon TEXT, last_health INTEGER, last_armour INTEGER,
    had_only_starting_weapons INTEGER -- at its end, or only empty others
);

-- While a bot showed one state in its name, as in "Hunter [PURSUE]".
CREATE TABLE state_spans (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    game_start REAL NOT NULL,
    game_end   REAL NOT NULL,       -- where the next batch is, even after a death
    state      TEXT NOT NULL,
    seconds    REAL NOT NULL        -- alive
);

-- The three tables below join by player_id and batch.
CREATE TABLE ticks (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    batch      INTEGER NOT NULL,    -- of that player, from 1; 0 is before the first
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    x REAL, y REAL, z REAL,
    velocity_x REAL, velocity_y REAL, velocity_z REAL,
    pitch INTEGER, yaw INTEGER,     -- 65536 to a turn
    health INTEGER, armour INTEGER, adrenaline INTEGER,
    weapon TEXT, ammo INTEGER, alt_ammo INTEGER,
    is_shooting INTEGER NOT NULL,
    sees_enemy INTEGER NOT NULL,
    state      TEXT,
    better_weapon TEXT              -- one with ammo that it owns, and does not hold
);

-- The other players in view.
CREATE TABLE sightings (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    batch      INTEGER NOT NULL,    -- of that player, from 1; 0 is before the first
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    seen_id    INTEGER NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    distance   REAL
);

-- Each belongs to the batch that it followed.
CREATE TABLE commands (
    match_id   INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    batch      INTEGER NOT NULL,    -- of that player, from 1; 0 is before the first
    game_time  REAL NOT NULL,
    tape_time  REAL NOT NULL,
    connection INTEGER NOT NULL,
    type       TEXT NOT NULL,       -- in upper case
    x REAL, y REAL, z REAL,         -- its FirstLocation or Location
    text       TEXT NOT NULL,       -- its first 255 bytes
    target_id  INTEGER              -- the player that its Target names
);

-- For the report: of several commands of one type after one batch, only the last, and no password.
CREATE TEMP TABLE last_commands (
    player_id INTEGER, game_time REAL, type TEXT, x REAL, y REAL, target_id INTEGER, text TEXT,
    place INTEGER                   -- orders those of one player
);
