#include "replay/source/playback.h"

#include "lib/tape/read/excerpt.h"
#include "lib/tape/read/runs.h"
#include "lib/tape/write/run_copier.h"
#include "lib/util/clock.h"

struct playback playback_without_sources(struct tape *tape, const struct connection_group *group)
{
    return (struct playback){
        .run = group->run,
        .setup = run_read_setup(tape, &group->run),
        .route_count = group->route_count,
        .group = group,
    };
}

void playback_free(struct playback *playback)
{
    free((void *)playback->sources.items);
    run_setup_free(&playback->setup);
}

struct playback playback_open(struct tape *tape, const struct connection_group *group,
                              struct window window)
{
    struct playback playback = playback_without_sources(tape, group);

    for (size_t i = 0; i < group->connections.count; i++)
        if (group->connections.items[i].start_us <= window.to_us)
            ARRAY_PUSH(&playback.sources, excerpt_open(tape, &group->connections.items[i], window));
    return playback;
}

void playback_close(struct playback *playback)
{
    for (size_t i = 0; i < playback->sources.count; i++)
        excerpt_close(playback->sources.items[i]);
    playback_free(playback);
}

void playback_save(struct playback *playback, struct tape *tape, struct writer *writer)
{
    const struct run *const run = &playback->run;
    playback->setup.settings.is_derived = true;
    /* What the bot printed live is not what it prints on this. */
    struct run_copier copier = {.source = tape,
                                .writer = writer,
                                .window = {NEVER, NEVER},
                                .settings = &playback->setup.settings};
    const int64_t run_id = run_copier_copy(&copier, run);

    for (size_t i = 0; i < playback->sources.count; i++) {
        struct connection *const connection = &playback->sources.items[i]->connection;

        connection->run = run_id;
        connection->seed = run->seed;
        connection->clock_origin_us = run->clock_origin_us + connection->start_us - run->start_us;
        record_source_save(playback->sources.items[i], writer);
    }
    run_copier_free(&copier);
}
