/* Reads the records of one connection. */
#ifndef GBTAPE_TAPE_READ_CURSOR_H
#define GBTAPE_TAPE_READ_CURSOR_H

#include "lib/protocol/types.h"
#include "lib/tape/read/tape.h"
#include "lib/tape/record.h"

struct cursor;
struct read_ahead;

/* Damage reads as a gap on both sides. */
struct cursor *cursor_open(struct tape *tape, int64_t connection);
void cursor_close(struct cursor *cursor);
/* From now on, a read without data stands for that many bytes of the lines in `ahead->typed`. */
void cursor_load_typed(struct cursor *cursor, struct read_ahead *ahead);

/*
 * Skips whole blocks before `time_us`, unread. Some earlier records still follow: enough that
 * every line which ends at or after that time is whole. Call it before the first cursor_next.
 */
void cursor_skip_to(struct cursor *cursor, int64_t time_us);

/*
 * Skips the next block without decoding it, and returns true, if that is safe: the block ends by
 * record `end`, shares no line with another block, and has no line of a wanted type.
 */
bool cursor_skip_block(struct cursor *cursor, int64_t end, bool (*is_wanted)(enum message_type));

/* The record's bytes last until the next call. After tape_refresh there may be more. */
bool cursor_next(struct cursor *cursor, struct record *record);

bool cursor_is_at_end(struct cursor *cursor);

/* How much memory its current block takes. */
size_t cursor_memory(const struct cursor *cursor);

#endif
