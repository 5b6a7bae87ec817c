#include "lib/tape/read/store.h"

#include <pthread.h>

#include "lib/protocol/message.h"
#include "lib/tape/codec/codec.h"
#include "lib/tape/scan.h"

#define BY_RECORD "WHERE connection = ?1 AND first_record <= ?2 ORDER BY first_record DESC LIMIT 1"

/* What one thread needs to decode a block. */
struct workspace {
    struct codec *codec;
    struct buffer stored;
};

struct store {
    pthread_mutex_t lock; /* for all the rest. It is never held while a block is decoded. */
    sqlite3 *db;
    ARRAY(struct workspace) spare;
    sqlite3_stmt *row_by_record;
    sqlite3_stmt *block_by_record;
    sqlite3_stmt *block_by_rowid;
    sqlite3_stmt *event_by_id; /* made when first needed, as version 1 has no such table */
    ARRAY(struct stored_row) survey;
    bool has_surveyed;
    bool is_table_sound;
};

struct store *store_new(sqlite3 *db)
{
    struct store *const store = xcalloc(1, sizeof *store);

    store->db = db;
    pthread_mutex_init(&store->lock, NULL);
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
    for (size_t i = 0; i < store->spare.count; i++) {
        codec_free(store->spare.items[i].codec);
        buffer_free(&store->spare.items[i].stored);
    }
    free(store->spare.items);
    free(store->survey.items);
    free(store);
}

bool store_read_event(struct store *store, int64_t id, struct run_event *event)
{
    pthread_mutex_lock(&store->lock);
    if (store->event_by_id == NULL)
        store->event_by_id = row_select(store->db, TABLE_RUN_EVENT, false, "WHERE rowid = ?");
    sqlite3_bind_int64(store->event_by_id, 1, id);
    const bool is_read = sqlite3_step(store->event_by_id) == SQLITE_ROW &&
                         row_read(store->event_by_id, TABLE_RUN_EVENT, event);
    sqlite3_reset(store->event_by_id);
    pthread_mutex_unlock(&store->lock);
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
    pthread_mutex_lock(&store->lock);
    const bool is_found = step_to_row(store->row_by_record, connection, record, row);

    sqlite3_reset(store->row_by_record);
    pthread_mutex_unlock(&store->lock);
    return is_found;
}

static struct workspace borrow_workspace(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    const struct workspace space = store->spare.count > 0
                                       ? store->spare.items[--store->spare.count]
                                       : (struct workspace){.codec = codec_new()};

    pthread_mutex_unlock(&store->lock);
    return space;
}

static void return_workspace(struct store *store, struct workspace space)
{
    pthread_mutex_lock(&store->lock);
    ARRAY_PUSH(&store->spare, space);
    pthread_mutex_unlock(&store->lock);
}

/* Where a block is looked for: in a row that the survey found, or else by the index. */
struct block_place {
    int64_t connection;
    int64_t record;
    const struct stored_row *surveyed; /* may be NULL */
};

/* Copies the data out, so that the transaction is over before the decoding starts. */
static bool fetch(struct store *store, struct block_place place, struct block_row *row,
                  struct buffer *stored)
{
    sqlite3_stmt *const query =
        place.surveyed != NULL ? store->block_by_rowid : store->block_by_record;
    struct span data;

    pthread_mutex_lock(&store->lock);
    if (place.surveyed != NULL && query != NULL)
        sqlite3_bind_int64(query, 3, place.surveyed->rowid);
    const bool is_read =
        step_to_row(query, place.connection, place.record, row) && row_read_data(query, row, &data);

    stored->size = 0;
    if (is_read)
        buffer_append(stored, data);
    sqlite3_reset(query);
    pthread_mutex_unlock(&store->lock);
    return is_read;
}

bool store_check(struct store *store, int64_t connection, int64_t record, struct block_row *row)
{
    struct workspace space = borrow_workspace(store);
    const bool is_sound =
        fetch(store, (struct block_place){connection, record, NULL}, row, &space.stored);

    return_workspace(store, space);
    return is_sound;
}

bool store_surely_lacks(struct store *store, int64_t connection, int64_t record,
                        bool (*is_wanted)(enum message_type), struct block_row *row)
{
    struct workspace space = borrow_workspace(store);
    struct span text;
    bool lacks =
        fetch(store, (struct block_place){connection, record, NULL}, row, &space.stored) &&
        row->codec == CODEC_LINES &&
        codec_templates(space.codec, buffer_span(&space.stored), (size_t)row->bytes, &text);

    for (struct span line; lacks && text.size > 0;) {
        span_cut(&text, '\n', &line);
        lacks = !is_wanted(message_type(line));
    }
    return_workspace(store, space);
    return lacks;
}

static bool decode(const struct workspace *space, const struct block_row *row, struct block *block,
                   struct typed_block *typed)
{
    const enum codec_id id = (enum codec_id)row->codec;
    const struct span stored = buffer_span(&space->stored);
    const size_t records = (size_t)row->records;
    const size_t bytes = (size_t)row->bytes;

    return (typed != NULL
                ? codec_decode_typed(space->codec, id, stored, records, bytes, block, typed)
                : codec_decode(space->codec, id, stored, records, bytes, block)) &&
           block->entries.items[0].time_us == row->first_us &&
           ARRAY_LAST(&block->entries).time_us == row->last_us;
}

static bool load(struct store *store, struct block_place place, struct block_row *row,
                 struct block *block, struct typed_block *typed)
{
    struct workspace space = borrow_workspace(store);
    const bool is_loaded =
        fetch(store, place, row, &space.stored) &&
        decode(&space, row, block, row->first_record == place.record ? typed : NULL);

    return_workspace(store, space);
    return is_loaded;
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
    pthread_mutex_lock(&store->lock);
    if (!store->has_surveyed) {
        store->has_surveyed = true;
        store->is_table_sound = scan_table(store->db, TABLE_BLOCK, add_to_survey, store);
        ARRAY_SORT(&store->survey, compare_positions);
    }
    pthread_mutex_unlock(&store->lock);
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
                struct block *block, struct typed_block *typed)
{
    const struct stored_row *rows = NULL;
    bool is_table_sound = false;

    if (load(store, (struct block_place){connection, record, NULL}, row, block, typed))
        return true;
    const size_t count = store_survey(store, &rows, &is_table_sound);

    for (size_t i = search_survey(rows, count, connection, record);
         i < count && rows[i].row.connection == connection; i++) {
        const int64_t first = rows[i].row.first_record;

        if (load(store, (struct block_place){connection, first > record ? first : record, &rows[i]},
                 row, block, typed))
            return true;
    }
    return false;
}
