#include "lib/tape/read/read_ahead.h"

struct block_task {
    struct task task;
    struct store *store;
    int64_t connection;
    int64_t record;

    bool is_loaded;
    struct block_row row;
    struct block block;
    struct typed_block typed;
};

static void load(void *context)
{
    struct block_task *const task = context;

    task->is_loaded = store_load(task->store, task->connection, task->record, &task->row,
                                 &task->block, &task->typed);
}

static void drop_first(struct read_ahead *ahead)
{
    struct block_task *const task = ahead->tasks.items[0];

    task_cancel(ahead->pool, &task->task);
    block_free(&task->block);
    typed_block_free(&task->typed);
    free(task);
    ARRAY_REMOVE(&ahead->tasks, 0, 1);
}

/* Starts tasks for the blocks that follow the one which holds `record`. */
static void look_ahead(struct read_ahead *ahead, struct store *store, int64_t connection,
                       int64_t record, int64_t records)
{
    struct block_row row;

    if (ahead->tasks.count > 0)
        record = ARRAY_LAST(&ahead->tasks)->record;
    while (ahead->tasks.count < ahead->depth && store_find(store, connection, record, &row) &&
           (record = block_row_end(&row)) < records) {
        struct block_task *const task = xmalloc(sizeof *task);

        *task = (struct block_task){{load, .context = task}, store, connection, .record = record};
        ARRAY_PUSH(&ahead->tasks, task);
        task_start(ahead->pool, &task->task);
    }
}

bool read_ahead_load(struct read_ahead *ahead, struct store *store, int64_t connection,
                     int64_t record, int64_t records, struct block_row *row, struct block *block)
{
    /* After damage, or once the recorder has compressed its journal, blocks begin elsewhere. */
    while (ahead->tasks.count > 0 && ahead->tasks.items[0]->record != record)
        drop_first(ahead);
    if (ahead->tasks.count == 0) {
        look_ahead(ahead, store, connection, record, records);
        return store_load(store, connection, record, row, block, &ahead->typed);
    }
    struct block_task *const task = ahead->tasks.items[0];

    task_finish(ahead->pool, &task->task);
    const struct block_task done = *task;

    task->block = *block;
    task->typed = ahead->typed;
    drop_first(ahead);
    *row = done.row;
    *block = done.block;
    ahead->typed = done.typed;
    if (done.is_loaded)
        look_ahead(ahead, store, connection, row->first_record, records);
    return done.is_loaded;
}

void read_ahead_free(struct read_ahead *ahead)
{
    while (ahead->tasks.count > 0)
        drop_first(ahead);
    free((void *)ahead->tasks.items);
    typed_block_free(&ahead->typed);
}
