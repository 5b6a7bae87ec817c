#include "replay/check/group_differences.h"

#include "lib/util/clock.h"
#include "lib/util/text.h"

static int64_t end_of_batch_us(const struct play_result *result, int64_t batch)
{
    return (size_t)batch + 1 < result->batch_times_us.count
               ? result->batch_times_us.items[batch + 1]
               : TAPE_LATEST_US;
}

struct group_differences group_differences_find(struct finding common,
                                                const struct reference *reference,
                                                const struct bot_run *run,
                                                const struct bot_run *later)
{
    struct group_differences all = {.first_by_us = NEVER, .is_only_later = true};

    for (size_t i = 0; i < run->results.count; i++) {
        const struct play_result *const result = &run->results.items[i];
        struct finding finding = common;

        finding.connection = &common.group->connections.items[i];
        finding.expected = later != NULL ? &result->live : reference_commands(reference, i, run);
        finding.actual = later != NULL ? &later->results.items[i].live : &result->live;
        finding.labels[0] = later != NULL ? "first run:" : "expected:";
        finding.labels[1] = later != NULL ? "later run:" : "actual:  ";
        const difference_list differences =
            later != NULL ? differences_find_exact(common.rules, finding.expected, finding.actual)
                          : reference_compare(reference, i, common.rules, run);
        all.count += differences.count;
        tally_add(&all.types, &differences, finding.expected, finding.actual);
        const int64_t by_us =
            differences.count > 0 ? end_of_batch_us(result, differences.items[0].batch) : NEVER;
        all.is_only_later &= by_us == NEVER || differences_are_only_delays(
                                                   common.rules, finding.expected, finding.actual);
        if (by_us >= all.first_by_us) {
            free(differences.items);
            continue;
        }
        free(all.first.differences.items);
        all.first = finding;
        all.first.differences = differences;
        all.first_by_us = by_us;
    }
    return all;
}

void group_differences_free(struct group_differences *differences)
{
    free(differences->types.items);
    free(differences->first.differences.items);
}

void group_differences_explain_recorded_failure(const struct group_differences *differences,
                                                const struct connection_group *group,
                                                struct buffer *out)
{
    if (group->run.failure[0] == '\0')
        return;
    buffer_printf(out, "  In the recorded run, the bot ");
    text_append_printable(out, span_of(group->run.failure));
    buffer_printf(out, ".\n  That did not happen this time");
    if (differences->count == 0) {
        buffer_printf(out, ", though it sent the same commands all the way there.\n");
        return;
    }
    buffer_printf(out,
                  ", which does not show that it is mended: the bot parted from the recording ");
    explain_place(&differences->first, out);
    buffer_printf(out, ".\n");
}
