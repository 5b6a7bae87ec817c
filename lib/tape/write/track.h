/* The part of the writer that touches no file: it gathers a connection's records into pieces. */
#ifndef GBTAPE_TAPE_WRITE_TRACK_H
#define GBTAPE_TAPE_WRITE_TRACK_H

#include "lib/protocol/password.h"
#include "lib/protocol/splitter.h"
#include "lib/tape/block.h"
#include "lib/tape/line.h"
#include "lib/tape/rows.h"
#include "lib/tape/write/journal.h"

/* A block in the making: records that are not yet committed, and the row that describes them. */
struct piece {
    struct block_row row;
    struct block block;
};

/* One connection while it is being written. */
struct track {
    struct connection connection;
    ARRAY(struct piece) pieces;
    struct journal_range journal_rows; /* the latest, which are not yet in the backlog */
    bool is_dirty;                     /* it has changed since the last commit */
    bool has_ended;

    bool masks_passwords;
    struct password_mask mask;
    struct splitter splitters[SIDE_COUNT];
    int64_t line_starts[SIDE_COUNT]; /* the record in which each side's open line began */
    struct line_listener listener;
    bool derives_identity;
    uint32_t identity_crcs[2];
};

struct track *track_new(const struct connection *connection, int64_t id, bool masks_passwords);
void track_free(struct track *track);

/* Starts a new piece when the last has reached `piece_bytes`. */
void track_append(struct track *track, const struct record *record, size_t piece_bytes);

void track_end(struct track *track, int64_t time_us, const char *ended_by, const char *ending);

/* Frees the first `count` pieces, and returns the memory that their records took. */
size_t track_drop_pieces(struct track *track, size_t count);

/* Gives up on the bytes of every piece, leaving gaps in their place. Returns whether it had any. */
bool track_replace_with_gaps(struct track *track);

#endif
