#include "replay/compare/pairs.h"

#include <math.h>

static bool has_ended_early(const struct match_outcome *outcome)
{
    return outcome->failure.kind != FAILURE_NONE || outcome->has_left_early;
}

bool match_was_broken_off(const struct match_outcome *outcome)
{
    return has_ended_early(outcome) && outcome->failed_bot == 0;
}

bool pair_is_void(const struct match_pair *pair)
{
    for (enum compared_bot bot = BASE_BOT; bot < COMPARED_BOTS; bot++)
        if (has_ended_early(&pair->outcomes[bot]) && pair->outcomes[bot].failed_bot > 0)
            return true;
    return false;
}

/* A weak bot that stops early would look strong. Two that stop at about one time are on a par. */
static bool has_fair_figures(const struct match_pair *pair)
{
    const struct match_outcome *const base = &pair->outcomes[BASE_BOT];
    const struct match_outcome *const changed = &pair->outcomes[NEW_BOT];

    if (!has_ended_early(base) && !has_ended_early(changed))
        return true;
    return base->failure.kind == FAILURE_NONE && changed->failure.kind == FAILURE_NONE &&
           match_was_broken_off(base) && match_was_broken_off(changed) &&
           fabs(base->seconds - changed->seconds) <= base->seconds / 10;
}

static struct figure_series *find_series(struct pairs *pairs, const struct match_figure *figure)
{
    for (size_t i = 0; i < pairs->figures.count; i++)
        if (strcmp(pairs->figures.items[i].figure.name, figure->name) == 0)
            return &pairs->figures.items[i];
    ARRAY_PUSH(&pairs->figures, (struct figure_series){.figure = *figure});
    return &ARRAY_LAST(&pairs->figures);
}

static void fill_up(struct figure_series *series, size_t count)
{
    while (series->values.count < count)
        ARRAY_PUSH(&series->values, (struct figure_pair){NAN, NAN});
}

void pairs_add(struct pairs *pairs, struct played_match matches[COMPARED_BOTS])
{
    ARRAY_PUSH(&pairs->list,
               (struct match_pair){{matches[BASE_BOT].outcome, matches[NEW_BOT].outcome},
                                   matches[NEW_BOT].base_fails_alike});
    const bool is_fair = has_fair_figures(&ARRAY_LAST(&pairs->list));

    for (enum compared_bot bot = BASE_BOT; bot < COMPARED_BOTS; bot++) {
        for (size_t i = 0; i < matches[bot].figures.count; i++) {
            const struct match_figure *const figure = &matches[bot].figures.items[i];
            struct figure_series *const series = find_series(pairs, figure);

            fill_up(series, pairs->list.count);
            struct figure_pair *const values = &ARRAY_LAST(&series->values);

            *(bot == BASE_BOT ? &values->first : &values->second) = is_fair ? figure->value : NAN;
        }
        free(matches[bot].figures.items);
        matches[bot] = (struct played_match){0};
    }
    for (size_t i = 0; i < pairs->figures.count; i++)
        fill_up(&pairs->figures.items[i], pairs->list.count);
}

bool failures_are_alike(const struct failure *a, const struct failure *b)
{
    const size_t class_size = strcspn(a->cause, ":");

    return a->kind == b->kind && a->wait_status == b->wait_status &&
           class_size == strcspn(b->cause, ":") && memcmp(a->cause, b->cause, class_size) == 0;
}

size_t pairs_count_broken_off(const struct pairs *pairs, enum compared_bot bot)
{
    size_t count = 0;

    for (size_t i = 0; i < pairs->list.count; i++)
        count += match_was_broken_off(&pairs->list.items[i].outcomes[bot]);
    return count;
}

struct cpu_time pairs_cpu_time(const struct pairs *pairs, enum compared_bot bot)
{
    struct cpu_time sum = {0};

    for (size_t i = 0; i < pairs->list.count; i++)
        cpu_time_add(&sum, pairs->list.items[i].outcomes[bot].cpu);
    return sum;
}

void played_match_free(struct played_match *match)
{
    match_outcome_free(&match->outcome);
    free(match->figures.items);
}

void pairs_free(struct pairs *pairs)
{
    for (size_t i = 0; i < pairs->list.count; i++)
        for (enum compared_bot bot = BASE_BOT; bot < COMPARED_BOTS; bot++)
            match_outcome_free(&pairs->list.items[i].outcomes[bot]);
    for (size_t i = 0; i < pairs->figures.count; i++)
        free(pairs->figures.items[i].values.items);
    free(pairs->list.items);
    free(pairs->figures.items);
}
