#include "lib/tape/write/journal.h"

struct journal {
    struct row_inserter *inserter;
    struct encoders *encoders;
    struct codec *codec;
    struct block part;
    struct block whole;
};

struct journal *journal_new(struct row_inserter *inserter, struct encoders *encoders)
{
    struct journal *const journal = xcalloc(1, sizeof *journal);

    journal->inserter = inserter;
    journal->encoders = encoders;
    journal->codec = codec_new();
    return journal;
}

void journal_free(struct journal *journal)
{
    if (journal == NULL)
        return;
    codec_free(journal->codec);
    block_free(&journal->part);
    block_free(&journal->whole);
    free(journal);
}

bool journal_insert(struct journal *journal, const struct encoding_job *encoded)
{
    return row_insert(journal->inserter, TABLE_BLOCK, &encoded->row, buffer_span(&encoded->stored));
}

static bool can_follow(const struct block_row *whole, const struct block_row *part)
{
    return whole->records == 0 ||
           (part->first_record == block_row_end(whole) && part->first_us >= whole->last_us &&
            whole->bytes + part->bytes <= BLOCK_MOST_BYTES / 2 &&
            whole->records + part->records <= BLOCK_MOST_RECORDS);
}

static void add_part(struct journal *journal, struct block_row *whole, const struct block_row *part)
{
    struct block_position position = {0};

    for (struct record record; block_next(&journal->part, &position, &record);)
        block_append(&journal->whole, &record);
    if (whole->records == 0) {
        *whole = *part;
        return;
    }
    whole->records += part->records;
    whole->last_us = part->last_us;
    block_row_cover(whole, part->min_game_ms);
    block_row_cover(whole, part->max_game_ms);
    whole->deaths += part->deaths;
    whole->lines += part->lines;
    whole->bytes += part->bytes;
}

static void bind_range(sqlite3_stmt *statement, int64_t connection, int64_t first, int64_t end)
{
    sqlite3_bind_int64(statement, 1, connection);
    sqlite3_bind_int64(statement, 2, first);
    sqlite3_bind_int64(statement, 3, end);
}

#define IN_RANGE "WHERE connection = ? AND first_record >= ? AND first_record < ?"

/* Joins the range's first adjacent journal rows. Damaged ones are left as they are. */
static bool gather(struct journal *journal, const struct journal_range *range,
                   struct block_row *whole)
{
    sqlite3_stmt *const query = row_select(journal->inserter->db, TABLE_BLOCK, true,
                                           IN_RANGE " AND codec = 0 ORDER BY first_record");

    block_clear(&journal->whole);
    bind_range(query, range->connection, range->first, range->end);
    while (sqlite3_step(query) == SQLITE_ROW) {
        struct block_row part;
        struct span data;

        if (!row_read(query, TABLE_BLOCK, &part) || !row_read_data(query, &part, &data) ||
            !codec_decode(journal->codec, CODEC_PLAIN, data, (size_t)part.records,
                          (size_t)part.bytes, &journal->part))
            continue;
        if (!can_follow(whole, &part))
            break;
        add_part(journal, whole, &part);
    }
    return sql_finish(query);
}

static bool delete_parts(sqlite3 *db, const struct block_row *whole)
{
    sqlite3_stmt *const statement = sql_prepare(db, "DELETE FROM block " IN_RANGE);

    bind_range(statement, whole->connection, whole->first_record, block_row_end(whole));
    sqlite3_step(statement);
    return sql_finish(statement);
}

bool journal_compact(struct journal *journal, const struct journal_range *range, int64_t *rest)
{
    struct block_row whole = {0};

    if (!gather(journal, range, &whole))
        return false;
    *rest = whole.records > 0 && whole.first_record >= range->first ? block_row_end(&whole)
                                                                    : range->end;
    if (whole.records == 0)
        return true;
    struct encoding_job job = {whole, &journal->whole, .is_compressed = true};
    encoders_run(journal->encoders, &job, 1, (struct side_job){0});
    const bool ok = delete_parts(journal->inserter->db, &whole) && journal_insert(journal, &job);
    buffer_free(&job.stored);
    return ok;
}
