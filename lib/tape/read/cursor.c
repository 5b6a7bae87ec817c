#include "lib/tape/read/cursor.h"

#include <inttypes.h>

#include "lib/tape/read/internal.h"
#include "lib/tape/read/read_ahead.h"
#include "lib/util/clock.h"

struct cursor {
    struct tape *tape;
    int64_t connection;
    int64_t records;   /* how many the connection is known to have */
    int64_t next;      /* the number of the next record */
    int64_t latest_us; /* of the last one given */
    int pending_gaps;  /* for damage: one for each side */
    struct block block;
    struct block_position position;
    struct read_ahead *ahead; /* may be NULL */
};

static struct connection describe(const struct cursor *cursor)
{
    struct error ignored;
    const struct connection *const found =
        tape_connection(cursor->tape, cursor->connection, &ignored);

    return found ? *found : (struct connection){0};
}

struct cursor *cursor_open(struct tape *tape, int64_t connection)
{
    struct cursor *const cursor = xcalloc(1, sizeof *cursor);

    cursor->tape = tape;
    cursor->connection = connection;
    cursor->records = describe(cursor).records;
    cursor->latest_us = describe(cursor).start_us;
    return cursor;
}

void cursor_load_typed(struct cursor *cursor, struct read_ahead *ahead)
{
    cursor->ahead = ahead;
}

void cursor_close(struct cursor *cursor)
{
    if (cursor == NULL)
        return;
    block_free(&cursor->block);
    free(cursor);
}

void cursor_skip_to(struct cursor *cursor, int64_t time_us)
{
    int64_t low = 0;
    int64_t high = time_us > cursor->latest_us ? cursor->records : 0;
    struct block_row row;

    /* Damage ends the search early, which only means reading more. */
    while (low < high &&
           store_find(cursor->tape->store, cursor->connection, low + (high - low) / 2, &row)) {
        if (row.last_us < time_us)
            low = block_row_end(&row);
        else
            high = row.first_record;
    }
    /* Even past the end, the last block holds the start of any line that is still open. */
    if (low >= cursor->records)
        low = cursor->records - 1;
    if (low > 0 && store_find(cursor->tape->store, cursor->connection, low, &row))
        cursor->next = row.resume_record;
}

static bool starts_between_lines(const struct block_row *row)
{
    return row->resume_record == row->first_record;
}

bool cursor_skip_block(struct cursor *cursor, int64_t end, bool (*is_wanted)(enum message_type))
{
    struct store *const store = cursor->tape->store;
    struct block_row row;
    struct block_row following;

    if (cursor->next >= end || cursor->position.entry < cursor->block.entries.count ||
        !store_surely_lacks(store, cursor->connection, cursor->next, is_wanted, &row) ||
        row.first_record != cursor->next || block_row_end(&row) > end ||
        !store_find(store, cursor->connection, block_row_end(&row), &following) ||
        !starts_between_lines(&row) || !starts_between_lines(&following))
        return false;
    cursor->next = following.first_record;
    return true;
}

static void skip_damage(struct cursor *cursor, int64_t next_sound, int64_t until_us)
{
    tape_add_flaw(cursor->tape,
                  "connection %" PRId64 ": records %" PRId64 " to %" PRId64
                  " are damaged or missing, up to %s",
                  cursor->connection, cursor->next, next_sound - 1, clock_duration(until_us).text);
    cursor->next = next_sound;
    cursor->pending_gaps = SIDE_COUNT;
}

static bool load(struct cursor *cursor, struct block_row *row)
{
    struct store *const store = cursor->tape->store;

    return cursor->ahead != NULL
               ? read_ahead_load(cursor->ahead, store, cursor->connection, cursor->next,
                                 cursor->records, row, &cursor->block)
               : store_load(store, cursor->connection, cursor->next, row, &cursor->block, NULL);
}

static void load_block(struct cursor *cursor)
{
    struct block_row row;
    struct record skipped;

    cursor->position = (struct block_position){0};
    if (!load(cursor, &row)) {
        block_clear(&cursor->block);
        skip_damage(cursor, cursor->records, describe(cursor).end_us);
        return;
    }
    if (row.first_record > cursor->next)
        skip_damage(cursor, row.first_record, row.first_us);
    for (int64_t number = row.first_record; number < cursor->next; number++)
        block_next(&cursor->block, &cursor->position, &skipped);
}

static void name_gap(const struct cursor *cursor, const struct record *gap)
{
    char amount[40] = "bytes";

    if (gap->lost > 0)
        snprintf(amount, sizeof amount, "%" PRIu64 " bytes", gap->lost);
    tape_add_flaw(cursor->tape, "connection %" PRId64 ": a gap at %s: %s from the %s are missing",
                  cursor->connection, clock_duration(gap->time_us).text, amount,
                  side_name(gap->side));
}

bool cursor_is_at_end(struct cursor *cursor)
{
    if (cursor->pending_gaps > 0 || cursor->next < cursor->records)
        return false;
    cursor->records = describe(cursor).records;
    return cursor->next >= cursor->records;
}

bool cursor_next(struct cursor *cursor, struct record *record)
{
    if (cursor_is_at_end(cursor))
        return false;
    if (cursor->pending_gaps == 0 && cursor->position.entry == cursor->block.entries.count)
        load_block(cursor);
    if (cursor->pending_gaps > 0) {
        *record = (struct record){
            .time_us = cursor->latest_us,
            .side = cursor->pending_gaps-- == SIDE_COUNT ? SIDE_SERVER : SIDE_CLIENT,
            .kind = RECORD_GAP,
            .bytes = SPAN(""),
        };
        return true;
    }
    block_next(&cursor->block, &cursor->position, record);
    cursor->next++;
    cursor->latest_us = record->time_us = clock_later(record->time_us, cursor->latest_us);
    if (record->kind == RECORD_GAP)
        name_gap(cursor, record);
    return true;
}

size_t cursor_memory(const struct cursor *cursor)
{
    return cursor->block.streams[SIDE_SERVER].capacity +
           cursor->block.streams[SIDE_CLIENT].capacity +
           cursor->block.entries.capacity * sizeof(struct block_entry);
}
