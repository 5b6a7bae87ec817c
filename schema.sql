-- The tape format, version 3. docs/format.md says how to read it.
--
-- Times ending in _us are microseconds. Tape time starts at 0, never runs backwards on a
-- connection, and does not follow the wall clock's jumps. Unknown text is ''.
-- Every `checksum` is the CRC-32 of the columns before it in its row.

PRAGMA auto_vacuum = INCREMENTAL; -- the journal's pages are given back on close
PRAGMA application_id = 1195529296; -- "GBTP"
PRAGMA user_version = 3;

-- For someone who opens a tape in sqlite3.
CREATE VIEW readme AS SELECT
    'This is a gbtape tape. Its lines are compressed. Read them with: gbtape cat TAPE, or: gbtape sql
    TAPE "SELECT * FROM lines", or here after: .load PREFIX/lib/gbtape/gbtape' AS note;

-- One row.
CREATE TABLE tape (
    id INTEGER PRIMARY KEY,
    origin_unix_us INTEGER NOT NULL, -- the wall clock at tape time 0; 0 if unknown
    connections INTEGER NOT NULL,    -- so that a lost row shows
    closed INTEGER NOT NULL,         -- 0 while it is recorded, and after a kill
    written_by TEXT NOT NULL,        -- the last program that wrote to it
    checksum INTEGER NOT NULL
);

-- One row for each TCP connection.
CREATE TABLE connection (
    id INTEGER PRIMARY KEY,           -- from 1, without holes
    identity TEXT NOT NULL,           -- what baselines refer to; copies and cuts keep it
    kind TEXT NOT NULL,               -- bot, control, observer or unknown
    bot_name TEXT NOT NULL,           -- the name it joined with
    map TEXT NOT NULL,
    client_address TEXT NOT NULL,
    listen_address TEXT NOT NULL,
    server_address TEXT NOT NULL,
    start_us INTEGER NOT NULL,
    start_unix_us INTEGER NOT NULL,   -- the wall clock at its start; 0 if unknown
    end_us INTEGER NOT NULL,          -- or its last record, while it is open
    paced_from_us INTEGER NOT NULL,   -- if cut or shrunk: replay what is before without pauses
    ended_by TEXT NOT NULL,           -- server, client, gbtape or ''
    ending TEXT NOT NULL,             -- open, close, reset, refused, stopped, interrupted, dropped,
                                      -- unknown
    clock_origin_us INTEGER NOT NULL, -- what a bot's wall clock shows at start_us
    seed INTEGER NOT NULL,            -- of the random bytes that a bot is given
    controls INTEGER NOT NULL,        -- in force live: 1 lockstep, 2 clock, 4 random, 8 hashes,
                                      -- 16 virtual time
    records INTEGER NOT NULL,         -- reads and events; its blocks hold exactly these
    lines INTEGER NOT NULL,
    bytes INTEGER NOT NULL,           -- of both directions
    gaps INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);

-- A run of one connection's records. A block is read without any other.
-- Rows with codec 0 are the journal: the recorder commits them ten times a second, and later
-- replaces a run of them with one compressed row, in one transaction.
CREATE TABLE block (
    connection INTEGER NOT NULL,
    first_record INTEGER NOT NULL,  -- a connection's records are numbered from 0
    records INTEGER NOT NULL,
    resume_record INTEGER NOT NULL, -- read from this one to see whole each line that ends here
    first_us INTEGER NOT NULL,
    last_us INTEGER NOT NULL,
    min_game_ms INTEGER NOT NULL,   -- the range of the BEG lines' times; -1 if there are none
    max_game_ms INTEGER NOT NULL,
    deaths INTEGER NOT NULL,        -- DIE lines
    lines INTEGER NOT NULL,         -- those that end here
    bytes INTEGER NOT NULL,         -- of both directions, decoded
    codec INTEGER NOT NULL,         -- see docs/codec.md
    data_checksum INTEGER NOT NULL, -- the CRC-32 of data
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL
);

CREATE UNIQUE INDEX block_position ON block (connection, first_record);

-- Version 1 has the tables above, and none of those below.

-- One start of a bot's command, with all its processes.
CREATE TABLE run (
    id INTEGER PRIMARY KEY,           -- from 1, without holes
    start_us INTEGER NOT NULL,
    end_us INTEGER NOT NULL,
    clock_origin_us INTEGER NOT NULL, -- what its wall clock shows at start_us
    seed INTEGER NOT NULL,
    controls INTEGER NOT NULL,        -- those that were in force from its start to its end
    ending TEXT NOT NULL,             -- open, exit, signal, stopped, interrupted, unknown
    status INTEGER NOT NULL,          -- the exit status or the signal's number; otherwise 0
    failure TEXT NOT NULL,            -- in words, if the bot failed
    connections INTEGER NOT NULL,     -- so that a lost row shows
    first_event INTEGER NOT NULL,     -- its events have the ids from this one on
    events INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);

-- One row for each connection that belongs to a run.
CREATE TABLE run_connection (
    connection INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    route INTEGER NOT NULL, -- which of the recorder's ports it came to, from 0
    checksum INTEGER NOT NULL
);

-- What a run's bot printed, and what a replay needs to repeat the run.
CREATE TABLE run_event (
    id INTEGER PRIMARY KEY,
    time_us INTEGER NOT NULL,
    kind INTEGER NOT NULL,   -- 0 standard output, 1 standard error; docs/format.md has the others
    amount INTEGER NOT NULL, -- depends on the kind
    text TEXT NOT NULL,      -- for kinds 0 and 1, a line of output
    checksum INTEGER NOT NULL
);
