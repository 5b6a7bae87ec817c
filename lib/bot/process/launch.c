#include "lib/bot/process/launch.h"

#include "lib/util/clock.h"
#include "lib/util/rng.h"

static const uint64_t RANGE_OF_ORIGINS_US = UINT64_C(365) * 24 * 3600 * SECOND;

void bot_apply_seed(const struct bot_options *options, int64_t *seed, int64_t *clock_origin_us)
{
    if (options->seed == BOT_UNSET || options->seed == *seed)
        return;
    *seed = options->seed;
    *clock_origin_us = DEFAULT_CLOCK_ORIGIN_US +
                       (int64_t)rng_below(&(struct rng){(uint64_t)*seed}, RANGE_OF_ORIGINS_US);
}

void bot_merge_settings(struct bot_options *options, struct run_settings *settings)
{
    options->controls = settings->controls &= options->controls;
    if (options->settle_us != BOT_UNSET)
        settings->settle_us = options->settle_us;
    options->settle_us = settings->settle_us;
    if (options->pattern != NULL && options->pattern != settings->pattern)
        span_copy(span_of(options->pattern), settings->pattern, sizeof settings->pattern);
    options->pattern = settings->pattern[0] != '\0' ? settings->pattern : NULL;
}

void bot_launch_redirect(struct bot_launch *launch, const struct address *from,
                         const struct address *listening)
{
    for (size_t i = 0; i < launch->redirect_count; i++)
        if (address_equal(&launch->redirects[i].from, from))
            return;
    if (launch->redirect_count < MOST_REDIRECTS)
        launch->redirects[launch->redirect_count++] =
            (struct redirect){*from, address_local(listening)};
}
