#include "cli/match_options.h"

#include "cli/moments.h"
#include "lib/util/clock.h"

bool match_options_given(const struct match_arguments *given, struct tape *tape,
                         struct match_options *options, struct error *error)
{
    const char *to = NULL;

    *options = given->options;
    if (options->time_us == 0)
        return FAIL(error, "--time takes a duration above 0");
    options->time_us = clock_later(options->time_us, 0);
    options->against = given->against.items;
    options->against_count = given->against.count;
    return moments_prepare(tape, &options->from, &to, NULL, error);
}
