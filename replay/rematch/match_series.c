#include "replay/rematch/match_series.h"

#include <assert.h>

#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/workers.h"

/* The first byte of a worker's answer. The outcome, or the error's text, follows. */
enum { ANSWER_PLAYED = 'p', ANSWER_ERROR = 'e' };

struct answer {
    bool has_come;
    struct buffer bytes;
};

static void work(void *context, size_t index, struct buffer *out)
{
    const struct match_series *const series = context;
    struct match_outcome outcome = {0};
    struct error error;

    if (series->play(series->context, index, &outcome, &error)) {
        buffer_push(out, ANSWER_PLAYED);
        match_outcome_pack(&outcome, out);
    } else {
        buffer_printf(out, "%c%s", ANSWER_ERROR, error.text);
    }
    match_outcome_free(&outcome);
}

static bool take(const struct match_series *series, size_t index, struct buffer *answer,
                 bool *goes_on, struct error *error)
{
    if (answer->size == 0)
        return FAIL(error, "a process that played a match failed");
    if (answer->data[0] == ANSWER_ERROR)
        return FAIL(error, "%s", buffer_text(answer) + 1);
    struct match_outcome outcome = match_outcome_unpack(span_skip(buffer_span(answer), 1));

    *goes_on = series->take(series->context, index, &outcome);
    match_outcome_free(&outcome);
    return true;
}

bool match_series_play(const struct match_series *series, struct error *error)
{
    struct match_series own = *series;
    struct workers workers = {.work = work, .context = &own};
    ARRAY(struct answer) waiting = {0}; /* for each match that has started and is not yet taken */
    size_t taken = 0;
    bool goes_on = true;
    bool ok = true;

    interrupt_catch();
    while (ok && goes_on && taken < series->count) {
        if (waiting.count > 0 && waiting.items[0].has_come) {
            ok = take(series, taken++, &waiting.items[0].bytes, &goes_on, error);
            buffer_free(&waiting.items[0].bytes);
            ARRAY_REMOVE(&waiting, 0, 1);
        } else if (workers.running.count < series->jobs && taken + waiting.count < series->count) {
            workers_start(&workers, taken + waiting.count);
            ARRAY_PUSH(&waiting, (struct answer){0});
        } else {
            struct answer answer = {.has_come = true};
            const size_t index = workers_collect(&workers, &answer.bytes);

            assert(index - taken < waiting.count);
            waiting.items[index - taken] = answer;
            ok = interrupt_check(error);
        }
    }
    workers_cancel(&workers);
    for (size_t i = 0; i < waiting.count; i++)
        buffer_free(&waiting.items[i].bytes);
    free(waiting.items);
    return ok;
}

static void end_soon(void *context, struct game_server *server, int64_t time_us)
{
    enum { SECONDS_TO_FIND_TEAM_MATES = 5 };

    (void)context;
    (void)time_us;
    if (server->seconds_run > SECONDS_TO_FIND_TEAM_MATES)
        game_server_end(server);
}

/* A Pogamut team talks through a server on a fixed port, where two matches would meet. */
size_t match_series_choose_jobs(const struct match_plan *plan, const struct bot_options *bot)
{
    struct match_plan from_the_start = *plan;
    struct match_request request = match_request_new(&from_the_start, bot, DEFAULT_SEED);
    struct match_outcome outcome = {0};
    struct error shown_by_the_series;

    from_the_start.moment_us = NO_MOMENT;
    request.vary = end_soon;
    request.play.bot.skips_stacks = true;
    if (workers_count_cores() > 1)
        match_play(&request, &outcome, &shown_by_the_series);
    match_outcome_free(&outcome);
    if (outcome.has_peers)
        log_note("playing one match at a time, since a bot talks to another server than the game; "
                 "give --jobs if its copies cannot disturb each other there");
    return outcome.has_peers ? 1 : workers_count_cores();
}
