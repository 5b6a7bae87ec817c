#include "replay/check/differences.h"

/* How many commands may be passed over to find two runs in step again. */
enum { FARTHEST_RESYNC = 64, BATCHES_OF_SLIP = 1 };

/*
 * A traffic without batches is all one batch. Once so many commands have been looked for in all of
 * it in vain, the verdict stands, and the rest are looked for only nearby.
 */
enum { MOST_FULL_SEARCHES = 16 };

typedef ARRAY(size_t) index_list;

/* A log's commands that are not ignored, and the stretch of them that is being looked at. */
struct side_view {
    const struct command_log *log;
    index_list kept;
    size_t at;
    size_t end;
    index_list unmatched;
    size_t paired; /* the first of `unmatched` are no longer that */
};

struct comparison {
    const struct match_rules *rules;
    struct side_view expected;
    struct side_view actual;
    int64_t batch;
    size_t failed_searches;
    difference_list differences;
};

static struct side_view view_of(const struct match_rules *rules, const struct command_log *log)
{
    const size_t count = log->entries.count;
    struct side_view view = {.log = log, .kept = {xcalloc(count, sizeof(size_t)), 0, count}};

    for (size_t i = 0; i < count; i++)
        if (!command_is_ignored(rules, command_log_text(log, i)))
            ARRAY_PUSH(&view.kept, i);
    return view;
}

static int64_t batch_at(const struct side_view *view, size_t position)
{
    return position < view->kept.count ? view->log->entries.items[view->kept.items[position]].batch
                                       : INT64_MAX;
}

static struct span command_at(const struct side_view *view, size_t position)
{
    return command_log_text(view->log, view->kept.items[position]);
}

/* Moves both views on to the next batch that either has commands in. */
static bool next_batch(struct comparison *comparison)
{
    struct side_view *const views[] = {&comparison->expected, &comparison->actual};
    const int64_t expected = batch_at(views[0], views[0]->end);
    const int64_t actual = batch_at(views[1], views[1]->end);

    comparison->batch = expected < actual ? expected : actual;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        views[i]->at = views[i]->end;
        while (views[i]->end < views[i]->kept.count &&
               batch_at(views[i], views[i]->end) == comparison->batch)
            views[i]->end++;
    }
    return views[0]->at < views[0]->end || views[1]->at < views[1]->end;
}

static size_t take_same_type(struct side_view *view, struct span command)
{
    for (size_t i = 0; i < view->unmatched.count - view->paired && i < FARTHEST_RESYNC; i++) {
        size_t *const rest = view->unmatched.items + view->paired;
        const size_t position = rest[i];

        if (span_equal_nocase(message_word(command_at(view, position)), message_word(command))) {
            memmove(rest + 1, rest, i * sizeof *rest);
            view->paired++;
            return view->kept.items[position];
        }
    }
    return NO_COMMAND;
}

/* An unmatched command on each side makes one change if their types agree, or if they are alone. */
static void report_unmatched(struct comparison *comparison)
{
    struct side_view *const expected = &comparison->expected;
    struct side_view *const actual = &comparison->actual;
    const bool is_swap = expected->unmatched.count == 1 && actual->unmatched.count == 1;

    for (size_t i = 0; i < expected->unmatched.count; i++) {
        const size_t position = expected->unmatched.items[i];
        const size_t partner =
            is_swap ? actual->kept.items[actual->unmatched.items[--actual->unmatched.count]]
                    : take_same_type(actual, command_at(expected, position));

        ARRAY_PUSH(&comparison->differences,
                   (struct command_difference){expected->kept.items[position], partner,
                                               comparison->batch});
    }
    for (size_t i = actual->paired; i < actual->unmatched.count; i++)
        ARRAY_PUSH(&comparison->differences,
                   (struct command_difference){NO_COMMAND,
                                               actual->kept.items[actual->unmatched.items[i]],
                                               comparison->batch});
    expected->unmatched.count = actual->unmatched.count = actual->paired = 0;
}

static void pass_over(struct side_view *view, size_t count)
{
    for (; count > 0 && view->at < view->end; count--)
        ARRAY_PUSH(&view->unmatched, view->at++);
}

/* Passes over as few commands as it takes to reach a like pair, and over that pair. */
static void resync(struct comparison *comparison)
{
    struct side_view *const expected = &comparison->expected;
    struct side_view *const actual = &comparison->actual;

    for (size_t distance = 0; distance <= FARTHEST_RESYNC; distance++) {
        for (size_t i = 0, j = distance; i <= distance; i++, j--) {
            if (expected->at + i < expected->end && actual->at + j < actual->end &&
                commands_match(comparison->rules, command_at(expected, expected->at + i),
                               command_at(actual, actual->at + j))) {
                pass_over(expected, i);
                pass_over(actual, j);
                expected->at++;
                actual->at++;
                return;
            }
        }
    }
    pass_over(expected, FARTHEST_RESYNC / 2);
    pass_over(actual, FARTHEST_RESYNC / 2);
}

static difference_list conclude(struct comparison *comparison)
{
    free(comparison->expected.kept.items);
    free(comparison->expected.unmatched.items);
    free(comparison->actual.kept.items);
    free(comparison->actual.unmatched.items);
    return comparison->differences;
}

difference_list differences_find_exact(const struct match_rules *rules,
                                       const struct command_log *expected,
                                       const struct command_log *actual)
{
    struct comparison comparison = {rules, view_of(rules, expected),
                                    .actual = view_of(rules, actual)};

    while (next_batch(&comparison)) {
        while (comparison.expected.at < comparison.expected.end ||
               comparison.actual.at < comparison.actual.end) {
            resync(&comparison);
            report_unmatched(&comparison);
        }
    }
    return conclude(&comparison);
}

/* Searches outwards from `near`. */
static bool has_like_nearby(struct comparison *comparison, const struct side_view *view,
                            size_t *near, struct span command)
{
    const size_t reach =
        comparison->failed_searches < MOST_FULL_SEARCHES ? SIZE_MAX : FARTHEST_RESYNC / 2;
    bool can_go_up = true;
    bool can_go_down = true;

    for (size_t step = 0; step < reach && (can_go_up || can_go_down); step++) {
        const size_t up = *near + step;
        const size_t down = *near - step - 1;

        can_go_up = can_go_up && batch_at(view, up) - BATCHES_OF_SLIP <= comparison->batch;
        can_go_down = can_go_down && step < *near &&
                      batch_at(view, down) >= comparison->batch - BATCHES_OF_SLIP;
        const bool is_up =
            can_go_up && commands_match(comparison->rules, command_at(view, up), command);
        if (is_up ||
            (can_go_down && commands_match(comparison->rules, command_at(view, down), command))) {
            *near = is_up ? up : down;
            return true;
        }
    }
    comparison->failed_searches++;
    *near += *near < view->end;
    return false;
}

static void find_unmatched(struct comparison *comparison, struct side_view *view,
                           const struct side_view *other)
{
    size_t near = other->at;

    for (size_t position = view->at; position < view->end; position++) {
        const struct span command = command_at(view, position);
        const bool is_repeat = view->unmatched.count > 0 &&
                               commands_match(comparison->rules, command,
                                              command_at(view, ARRAY_LAST(&view->unmatched)));

        if (!is_repeat && !has_like_nearby(comparison, other, &near, command))
            ARRAY_PUSH(&view->unmatched, position);
    }
}

difference_list differences_find_loose(const struct match_rules *rules,
                                       const struct command_log *expected,
                                       const struct command_log *actual)
{
    struct comparison comparison = {rules, view_of(rules, expected),
                                    .actual = view_of(rules, actual)};

    while (next_batch(&comparison)) {

        find_unmatched(&comparison, &comparison.expected, &comparison.actual);
        find_unmatched(&comparison, &comparison.actual, &comparison.expected);
        report_unmatched(&comparison);
    }
    return conclude(&comparison);
}

bool differences_are_only_delays(const struct match_rules *rules,
                                 const struct command_log *expected,
                                 const struct command_log *actual)
{
    struct comparison comparison = {rules, view_of(rules, expected),
                                    .actual = view_of(rules, actual)};
    const size_t count = comparison.expected.kept.count;
    bool is_same = count > 0 && count <= comparison.actual.kept.count;

    for (size_t i = 0; is_same && i < count; i++)
        is_same = commands_match(rules, command_at(&comparison.expected, i),
                                 command_at(&comparison.actual, i)) &&
                  batch_at(&comparison.expected, i) >= batch_at(&comparison.actual, i);
    const bool is_later = is_same && batch_at(&comparison.expected, count - 1) >
                                         batch_at(&comparison.actual, count - 1) + BATCHES_OF_SLIP;
    conclude(&comparison);
    return is_later;
}

void differences_allow_additions(difference_list *differences, int64_t first_batch)
{
    while (differences->count > 0 && ARRAY_LAST(differences).expected == NO_COMMAND &&
           ARRAY_LAST(differences).batch >= first_batch)
        differences->count--;
}
