#include "lib/tape/read/store.h"

#include "lib/protocol/message.h"
#include "lib/tape/codec/codec.h"
#include "lib/tape/scan.h"

#define BY_RECORD "WHERE connection = ?1 AND first_record <= ?2 ORDER BY first_record DESC LIMIT 1"

struct store {
    sqlite3 *db;
    struct codec *codec;
    sqlite3_stmt *row_by_record;
    sqlite3_stmt *block_by_record;
    sqlite3_stmt *block_by_rowid;
    sqlite3_stmt *event_by_id; /* made when first needed, as version 1 has no such table */
    struct buffer stored;
    ARRAY(struct stored_row) survey;
    bool has_surveyed;
    bool is_table_sound;
};

struct store *store_new(sqlite3 *db)
{
    struct store *const store = xcalloc(1, sizeof *store);

    store->db = db;
    store->codec = codec_new();
    store->row_by_record = row_select(db, TABLE_BLOCK, false, BY_RECORD);
    store->block_by_record = row_select(db, TABLE_BLOCK, true, BY_RECORD);
    store->block_by_rowid = row_select(db, TABLE_BLOCK, true, "WHERE rowid = ?3");
    return store;
}

void store_free(struct store *store)
{
    if (store == NULL)
        return;
    sqlite3_finalize(store->row_by_record);
    sqlite3_finalize(store->block_by_record);
    sqlite3_finalize(store->block_by_rowid);
    sqlite3_finalize(store->event_by_id);
    codec_free(store->codec);
    buffer_free(&store->stored);
    free(store->survey.items);
    free(store);
}

bool store_read_event(struct store *store, int64_t id, struct run_event *event)
{
    if (store->event_by_id == NULL)
        store->event_by_id = row_select(store->db, TABLE_RUN_EVENT, false, "WHERE rowid = ?");
    sqlite3_bind_int64(store->event_by_id, 1, id);
    const bool is_read = sqlite3_step(store->event_by_id) == SQLITE_ROW &&
                         row_read(store->event_by_id, TABLE_RUN_EVENT, event);
    sqlite3_reset(store->event_by_id);
    return is_read;
}

/* Leaves the query on the row, for the caller to reset. */
static bool step_to_row(sqlite3_stmt *query, int64_t connection, int64_t record,
                        struct block_row *row)
{
    if (query == NULL)
        return false;
    sqlite3_bind_int64(query, 1, connection);
    sqlite3_bind_int64(query, 2, record);
    return sqlite3_step(query) == SQLITE_ROW && row_read(query, TABLE_BLOCK, row) &&
           row->connection == connection && row->first_record <= record &&
           record < block_row_end(row) && row->resume_record <= row->first_record;
}

bool store_find(struct store *store, int64_t connection, int64_t record, struct block_row *row)
{
    const bool is_found = step_to_row(store->row_by_record, connection, record, row);

    sqlite3_reset(store->row_by_record);
    return is_found;
}

/* Copies the data out, so that the transaction is over before the decoding starts. */
static bool fetch(struct store *store, sqlite3_stmt *query, int64_t connection, int64_t record,
                  struct block_row *row)
{
    struct span data;
    const bool is_read =
        step_to_row(query, connection, record, row) && row_read_data(query, row, &data);

    store->stored.size = 0;
    if (is_read)
        buffer_append(&store->stored, data);
    sqlite3_reset(query);
    return is_read;
}

bool store_check(struct store *store, int64_t connection, int64_t record, struct block_row *row)
{
    return fetch(store, store->block_by_record, connection, record, row);
}

bool store_surely_lacks(struct store *store, int64_t connection, int64_t record,
                        bool (*is_wanted)(enum message_type), struct block_row *row)
{
    struct span text;

    if (!store_check(store, connection, record, row) || row->codec != CODEC_LINES ||
        !codec_templates(store->codec, buffer_span(&store->stored), (size_t)row->bytes, &text))
        return false;
    for (struct span line; text.size > 0;) {
        span_cut(&text, '\n', &line);
        if (is_wanted(message_type(line)))
            return false;
    }
    return true;
}

static bool load(struct store *store, sqlite3_stmt *query, int64_t connection, int64_t record,
                 struct block_row *row, struct block *block)
{
    return fetch(store, query, connection, record, row) &&
           codec_decode(store->codec, (enum codec_id)row->codec, buffer_span(&store->stored),
                        (size_t)row->records, (size_t)row->bytes, block) &&
           block->entries.items[0].time_us == row->first_us &&
           ARRAY_LAST(&block->entries).time_us == row->last_us;
}

static void add_to_survey(void *context, int64_t rowid, const void *row)
{
    struct store *const store = context;

    ARRAY_PUSH(&store->survey, (struct stored_row){rowid, *(const struct block_row *)row});
}

static int compare_positions(const void *left, const void *right)
{
    const struct block_row *const a = &((const struct stored_row *)left)->row;
    const struct block_row *const b = &((const struct stored_row *)right)->row;

    if (a->connection != b->connection)
        return a->connection < b->connection ? -1 : 1;
    return (a->first_record > b->first_record) - (a->first_record < b->first_record);
}

size_t store_survey(struct store *store, const struct stored_row **rows, bool *is_table_sound)
{
    if (!store->has_surveyed) {
        store->has_surveyed = true;
        store->is_table_sound = scan_table(store->db, TABLE_BLOCK, add_to_survey, store);
        ARRAY_SORT(&store->survey, compare_positions);
    }
    *rows = store->survey.items;
    *is_table_sound = store->is_table_sound;
    return store->survey.count;
}

/* The index of the first surveyed row that does not end before this record. */
static size_t search_survey(const struct stored_row *rows, size_t count, int64_t connection,
                            int64_t record)
{
    size_t low = 0;

    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        const struct block_row *const row = &rows[middle].row;

        if (row->connection < connection ||
            (row->connection == connection && block_row_end(row) <= record))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

bool store_load(struct store *store, int64_t connection, int64_t record, struct block_row *row,
                struct block *block)
{
    const struct stored_row *rows = NULL;
    bool is_table_sound = false;

    if (load(store, store->block_by_record, connection, record, row, block))
        return true;
    const size_t count = store_survey(store, &rows, &is_table_sound);
    for (size_t i = search_survey(rows, count, connection, record);
         i < count && rows[i].row.connection == connection && store->block_by_rowid != NULL; i++) {
        const int64_t first = rows[i].row.first_record;

        sqlite3_bind_int64(store->block_by_rowid, 3, rows[i].rowid);
        if (load(store, store->block_by_rowid, connection, first > record ? first : record, row,
                 block))
            return true;
    }
    return false;
}
