/*
 * Any lines must give facts that fit their tables. The first byte of each line says on which
 * connection it comes, from which side and how long after the last.
 */
#include "analyze/analysis.h"

#include <stdio.h>

#include "analyze/match/matches.h"
#include "analyze/read/dispatch.h"
#include "lib/util/clock.h"

enum { CONNECTIONS = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static sqlite3 *empty_tables(void)
{
    static struct analysis_request request = {.needs.has_every_table = true};
    static struct analysis analysis;
    struct error error;

    if (analysis.db == NULL && !analysis_open(&analysis, &request, &error))
        abort();
    sqlite3_exec(analysis.db, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_exec(analysis.db, "PRAGMA journal_mode = MEMORY; BEGIN", NULL, NULL, NULL);
    return analysis.db;
}

static void read_lines(facts_list *facts, struct name_pool *pool, struct span input)
{
    static const struct connection connections[CONNECTIONS] = {
        {.id = 1}, {.id = 2}, {.id = 3}, {.id = 4, .kind = KIND_OBSERVER}};
    static const int64_t delays_us[] = {0, 10 * MILLISECOND, SECOND / 4, 4 * SECOND};
    struct names names = {.pool = pool};
    struct fact_reader readers[CONNECTIONS];
    struct typed_line typed = {0};
    struct line *const line = &typed.line;

    for (size_t i = 0; i < CONNECTIONS; i++)
        readers[i] =
            reader_begin(&connections[i], (struct detail){true, true, true}, &names, facts);
    while (input.size > 0) {
        const unsigned bits = (uint8_t)input.data[0];

        input = span_skip(input, 1);
        span_cut(&input, '\n', &line->text);
        line->connection = connections[bits % CONNECTIONS].id;
        line->time_us += delays_us[(bits >> 2) % COUNT_OF(delays_us)];
        line->side = bits & 0x10 ? SIDE_CLIENT : SIDE_SERVER;
        line->follows_gap = bits & 0x80;
        typed_line_read_text(&typed, message_type(line->text));
        dispatch_line(&readers[bits % CONNECTIONS], &typed);
    }
    typed_line_free(&typed);
    for (size_t i = 0; i < CONNECTIONS; i++)
        reader_end(&readers[i]);
    names_free(&names);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct name_pool pool = {.lock = PTHREAD_MUTEX_INITIALIZER};
    facts_list facts = {0};
    struct fact_tables tables = {0};
    const struct tape_info tape = {.path = "fuzz.tape", .pool = task_pool_new(1)};
    struct error error;

    read_lines(&facts, &pool, (struct span){(const char *)data, size});
    matches_store(&tables, tape, &facts, NEVER);
    task_pool_free(tape.pool);
    free(facts.items);
    name_pool_free(&pool);
    if (!tables_move_to(&tables, empty_tables(), &error)) {
        fprintf(stderr, "%s\n", error.text);
        abort();
    }
    return 0;
}
