#include "analyze/tape_rows.h"

#include <sys/stat.h>

#include "analyze/match/connections.h"
#include "analyze/match/matches.h"
#include "lib/tape/read/runs.h"

static struct detail detail_for(const struct needs *needs)
{
    static const char *const made_of_states[] = {"shots", "absorbed_hits", "fights", "state_spans",
                                                 "ticks"};
    struct detail detail = {.has_lint = needs_has(needs, "findings"),
                            .has_commands =
                                needs_has(needs, "commands") || needs_has(needs, "last_commands")};

    detail.has_states = detail.has_commands;

    for (size_t i = 0; i < COUNT_OF(made_of_states); i++)
        detail.has_states |= needs_has(needs, made_of_states[i]);
    return detail;
}

static struct tape_info describe(const struct tape_rows *reader)
{
    struct stat file = {0};

    stat(reader->path, &file);
    return (struct tape_info){
        .path = reader->path,
        .unix_us = tape_origin_unix_us(reader->tape),
        .guessed_unix_us =
            file.st_mtim.tv_sec * SECOND + file.st_mtim.tv_nsec / 1000 - tape_end_us(reader->tape),
        .is_recording = reader->is_live,
        .floors = reader->settings->floors,
        .pool = reader->settings->pool,
        .keeps_only_scores = reader->settings->keeps_only_scores,
    };
}

static int compare_flaws(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

/* Threads came across them in any order. */
static void store_flaws(struct fact_tables *tables, const struct tape *tape)
{
    ARRAY(const char *) flaws = {0};

    for (const char *flaw; (flaw = tape_flaw(tape, flaws.count)) != NULL;)
        ARRAY_PUSH(&flaws, flaw);
    ARRAY_SORT(&flaws, compare_flaws);
    if (flaws.count < tape_flaw_count(tape))
        ARRAY_PUSH(&flaws, "it has more flaws than these");
    if (tape_state(tape) == TAPE_UNCLOSED)
        ARRAY_INSERT(&flaws, 0, "it was never closed, so its last moments may be missing");
    for (size_t i = 0; i < flaws.count; i++)
        ADD_ROW(tables, "tape_flaws", THIS_TAPE, TEXT(flaws.items[i]));
    free((void *)flaws.items);
}

/* The rows of the matches that are complete at that time. With NEVER, the tape's own too. */
static struct fact_tables make_rows(const struct tape_rows *reader, facts_list *facts,
                                    int64_t complete_us)
{
    const struct tape_info tape = describe(reader);
    struct fact_tables tables = {.needs = reader->settings->needs};

    matches_store(&tables, tape, facts, complete_us);
    if (complete_us == NEVER) {
        connections_store_runs(&tables, tape, reader->tape);
        store_flaws(&tables, reader->tape);
    }
    if (reader->settings->compresses_large_tables)
        tables_compress_large(&tables);
    return tables;
}

static bool open_tape(struct tape_rows *reader)
{
    const struct row_settings *const settings = reader->settings;

    reader->tape = tape_open(reader->path, &reader->error);
    if (reader->tape != NULL)
        reader->facts = tape_facts_open(reader->tape, detail_for(settings->needs),
                                        settings->follows, settings->pool);
    return reader->tape != NULL;
}

static void close_tape(struct tape_rows *reader)
{
    for (size_t i = 0; i < reader->waiting.count; i++)
        connection_facts_free(reader->waiting.items[i]);
    free((void *)reader->waiting.items);
    if (reader->facts != NULL)
        tape_facts_close(reader->facts);
    tape_close(reader->tape);
    reader->waiting = (facts_list){0};
    reader->facts = NULL;
    reader->tape = NULL;
}

static void step(void *context)
{
    struct tape_rows *const reader = context;
    int64_t complete_us = 0;

    reader->has_failed =
        (reader->tape == NULL && !open_tape(reader)) ||
        !tape_facts_read(reader->facts, &reader->waiting, &complete_us, &reader->error);
    reader->is_at_end =
        reader->has_failed || complete_us == NEVER || tape_facts_is_at_end(reader->facts);
    if (reader->has_failed)
        return;
    reader->is_live = tape_state(reader->tape) == TAPE_RECORDING;
    reader->flaw_count = tape_flaw_count(reader->tape);
    reader->rows = make_rows(reader, &reader->waiting, complete_us);
    if (complete_us == NEVER)
        close_tape(reader);
}

void tape_rows_start_step(struct tape_rows *reader)
{
    reader->rows = (struct fact_tables){0};
    reader->task = (struct task){step, .context = reader};
    task_start(reader->settings->pool, &reader->task);
}

void tape_rows_finish_step(struct tape_rows *reader)
{
    task_finish(reader->settings->pool, &reader->task);
}

/* It grows with all that a recorder adds. */
static uint64_t progress_of(const struct tape *tape)
{
    uint64_t progress = tape_state(tape) != TAPE_RECORDING;

    for (size_t i = 0; i < tape_connection_count(tape); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        progress += (uint64_t)connection->records + 2 - tape_may_add_to(tape, connection);
    }
    for (int64_t id = 1; id <= tape_run_count(tape); id++)
        progress += (uint64_t)tape_run(tape, id)->events + (uint64_t)tape_run(tape, id)->end_us;
    return progress;
}

/* The steps of a match use up its facts, so they get copies. */
struct fact_tables tape_rows_pause(struct tape_rows *reader)
{
    facts_list copies = {0};

    for (size_t i = 0; i < reader->waiting.count; i++)
        ARRAY_PUSH(&copies, connection_facts_copy(reader->waiting.items[i]));
    tape_facts_copy_open(reader->facts, &copies);
    const struct fact_tables tables = make_rows(reader, &copies, NEVER);

    free((void *)copies.items);
    tape_close_file(reader->tape);
    return tables;
}

enum tape_news tape_rows_resume(struct tape_rows *reader)
{
    const uint64_t progress = progress_of(reader->tape);

    if (!tape_reopen(reader->tape, &reader->error))
        return TAPE_IS_LOST;
    if (progress_of(reader->tape) == progress) {
        tape_close_file(reader->tape);
        return TAPE_IS_UNCHANGED;
    }
    reader->is_at_end = false;
    return tape_facts_take_in_more(reader->facts) ? TAPE_HAS_GROWN : TAPE_IS_LOST;
}

void tape_rows_free(struct tape_rows *reader)
{
    task_cancel(reader->settings->pool, &reader->task);
    tables_free(&reader->rows);
    close_tape(reader);
}
