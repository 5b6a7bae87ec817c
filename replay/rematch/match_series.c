#include "replay/rematch/match_series.h"

#include <assert.h>

#include "lib/util/interrupt.h"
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
