#include "replay/server/recording.h"

#include "lib/util/clock.h"

struct writer *recording_open_tape(const char *path, bool replaces, struct error *error)
{
    return writer_open(
        path,
        (struct writer_options){.keeps_ties = true, .must_be_new = true, .replaces = replaces},
        error);
}

/* The bot's clock when the tape's shows that time. */
static int64_t clock_origin_at(const struct run *run, int64_t time_us)
{
    return run->clock_origin_us + time_us - run->start_us;
}

static void begin_run(struct recording *recording, int64_t start_us)
{
    const struct playback *const playback = recording->playback;
    const struct run run = {.start_us = start_us,
                            .clock_origin_us = clock_origin_at(&playback->run, start_us),
                            .seed = playback->run.seed};
    struct run_setup setup = playback->setup;

    if (playback->ignores_timings)
        setup.timings.size = 0;
    recording->run = writer_begin_run(recording->writer, &run);
    run_write_setup(writer_event_sink(recording->writer), start_us, &setup);
}

struct recording recording_begin(struct writer *writer, const struct playback *playback,
                                 const struct supervisor *supervisor)
{
    struct recording recording = {writer, playback, supervisor, .time_us = playback->run.start_us};

    if (writer != NULL && supervisor != NULL)
        begin_run(&recording, playback->run.start_us);
    return recording;
}

struct track *recording_open(struct recording *recording, const struct connection *like,
                             int64_t time_us)
{
    if (recording->writer == NULL)
        return NULL;
    if (recording->supervisor == NULL)
        begin_run(recording, time_us);
    struct connection connection = {
        .start_us = time_us,
        .paced_from_us = like->paced_from_us > like->start_us ? like->paced_from_us : 0,
        .clock_origin_us = clock_origin_at(&recording->playback->run, time_us),
        .seed = recording->playback->run.seed,
        .controls = supervisor_controls(recording->supervisor),
        .run = recording->run,
        .route = like->route,
    };

    memcpy(connection.listen_address, like->listen_address, sizeof connection.listen_address);
    memcpy(connection.server_address, like->server_address, sizeof connection.server_address);
    return writer_begin(recording->writer, &connection);
}

void recording_add(struct recording *recording, struct track *track, struct record record)
{
    if (track == NULL)
        return;
    record.tie = recording->tie = record.time_us > recording->time_us ? 0 : recording->tie + 1;
    record.time_us = recording->time_us = clock_later(recording->time_us, record.time_us);
    writer_append(recording->writer, track, &record);
}

/*
 * A replay closes a connection at its end, unless the server did. That must come after the reads of
 * the last microsecond, on whichever connection.
 */
static int64_t just_after_us(const struct recording *recording, int64_t time_us)
{
    return clock_later(recording->time_us, time_us) + 1;
}

void recording_close(struct recording *recording, struct track *track, struct record record,
                     const char *ending)
{
    recording_add(recording, track, record);
    if (track != NULL)
        writer_end(recording->writer, track,
                   record.side == SIDE_CLIENT ? just_after_us(recording, 0) : recording->time_us,
                   side_name(record.side), ending);
}

void recording_stop(struct recording *recording, struct track *track, int64_t time_us)
{
    if (track != NULL)
        writer_end(recording->writer, track, just_after_us(recording, time_us), ENDED_BY_GBTAPE,
                   ENDING_STOPPED);
}

void recording_end(struct recording *recording, const struct bot_outcome *outcome)
{
    struct run run = {.end_us = just_after_us(recording, outcome->failed_at_us)};

    if (recording->writer == NULL || recording->supervisor == NULL)
        return;
    /* Chance decides whether a bot that played to the end has exited by the time it is stopped. */
    bot_outcome_describe_run(outcome->failure.kind != FAILURE_NONE
                                 ? outcome
                                 : &(struct bot_outcome){.controls = outcome->controls},
                             &run);
    writer_end_run(recording->writer, recording->run, &run);
}
