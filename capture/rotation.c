#include "capture/rotation.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "lib/tape/read/tape.h"
#include "lib/util/array.h"
#include "lib/util/file.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

enum { MOST_PENDING_BYTES = 12 << 20, HEAVY_READ_BYTES = 60 << 10 };

/* A stay of bots that is shorter than both is no match, and only a few in a row get a tape each. */
enum { FEWEST_READS_OF_MATCH = 100, MOST_BRIEF_STAYS = 3 };
static const int64_t SHORTEST_MATCH_US = 10 * SECOND;

static const int64_t PAUSE_BEFORE_APPENDING_US = SECOND;
static const int64_t ROTATION_RETRY_US = 10 * SECOND;

struct open_tape {
    char *path;
    struct writer *writer;
    int64_t offset_us; /* from monotonic time to tape time */
    size_t connections;
    size_t open_connections;
    size_t open_bots;
    bool has_match;
    int64_t failing_since_us; /* 0 while commits succeed */
    bool has_gap;
    bool is_deleted;
    bool is_spare; /* begun by a rotation, and removed again if nothing comes */
};

struct rotation {
    struct rotation_options options;
    ARRAY(struct open_tape *) tapes;
    int64_t latest_us;
    int64_t next_rotation_us;
    size_t brief_stays;
    bool is_in_haste;
    bool has_lost_data;
    struct open_tape *run_tape; /* NULL while no run is open */
    int64_t run_id;
    struct lint_warnings lint_warnings;
};

static char *name_for_now(const char *pattern)
{
    const time_t now = time(NULL);
    char name[PATH_MAX];
    struct tm parts;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    const size_t size = strftime(name, sizeof name, pattern, localtime_r(&now, &parts));
#pragma GCC diagnostic pop
    return xstrdup(size > 0 ? name : pattern);
}

/* A tape that was moved away while open still has its log under the old name. */
static bool is_taken(const struct rotation *rotation, const char *name)
{
    for (size_t i = 0; i < rotation->tapes.count; i++)
        if (strcmp(rotation->tapes.items[i]->path, name) == 0)
            return true;
    return file_exists(name);
}

/* match.db, or else match-2.db, match-3.db... */
static char *unused_name(const struct rotation *rotation, const char *wanted)
{
    const char *const slash = strrchr(wanted, '/');
    const char *const dot = strrchr(slash ? slash : wanted, '.');
    const size_t stem = dot ? (size_t)(dot - wanted) : strlen(wanted);
    char *name = xstrdup(wanted);

    for (int number = 2; is_taken(rotation, name); number++) {
        free(name);
        name = xasprintf("%.*s-%d%s", (int)stem, wanted, number, wanted + stem);
    }
    return name;
}

/* The tape time of now: by the wall clock if that is usable, but always after what is there. */
static int64_t resume_time_us(struct writer *writer, int64_t unix_us)
{
    if (writer_end_us(writer) < 0) {
        writer_set_origin(writer, unix_us);
        return 0;
    }
    const int64_t origin_us = writer_origin_unix_us(writer);
    return clock_later(origin_us != 0 ? unix_us - origin_us : 0,
                       writer_end_us(writer) + PAUSE_BEFORE_APPENDING_US);
}

/* Takes over `path`. */
static bool add_tape(struct rotation *rotation, char *path, int64_t now_us, struct error *error)
{
    const struct writer_options options = {.is_live = true,
                                           .keeps_passwords = rotation->options.keeps_passwords};
    struct writer *const writer = writer_open(path, options, error);

    if (writer == NULL) {
        free(path);
        return false;
    }
    const int64_t unix_us = clock_unix_us() - (clock_monotonic_us() - now_us);
    log_note("%s %s", writer_end_us(writer) < 0 ? "recording to" : "appending to", path);
    struct open_tape *const tape = xmalloc(sizeof *tape);
    *tape = (struct open_tape){
        .path = path,
        .writer = writer,
        .offset_us = resume_time_us(writer, unix_us) - now_us,
        .is_spare = rotation->tapes.count > 0,
    };
    ARRAY_PUSH(&rotation->tapes, tape);
    return true;
}

struct rotation *rotation_open(const struct rotation_options *options, struct error *error)
{
    struct rotation *const rotation = xcalloc(1, sizeof *rotation);

    rotation->options = *options;
    rotation->lint_warnings.ignored = options->ignored_rules;
    if (add_tape(rotation, name_for_now(options->name), clock_monotonic_us(), error))
        return rotation;
    free(rotation);
    return NULL;
}

void rotation_start_next_tape(struct rotation *rotation, int64_t now_us)
{
    char *const wanted = name_for_now(rotation->options.name);
    struct error error;

    if (!add_tape(rotation, unused_name(rotation, wanted), now_us, &error)) {
        log_warning("staying on %s: %s", ARRAY_LAST(&rotation->tapes)->path, error.text);
        rotation->next_rotation_us = now_us + ROTATION_RETRY_US;
    }
    free(wanted);
}

void rotation_begin_run(struct rotation *rotation, const struct run *run)
{
    struct run placed = *run;

    rotation->run_tape = ARRAY_LAST(&rotation->tapes);
    placed.start_us += rotation->run_tape->offset_us;
    rotation->run_id = writer_begin_run(rotation->run_tape->writer, &placed);
}

void rotation_add_run_event(struct rotation *rotation, const struct run_event *event)
{
    struct run_event placed = *event;

    placed.time_us += rotation->run_tape->offset_us;
    writer_append_event(rotation->run_tape->writer, &placed);
}

void rotation_end_run(struct rotation *rotation, const struct run *run)
{
    struct run placed = *run;

    placed.end_us += rotation->run_tape->offset_us;
    writer_end_run(rotation->run_tape->writer, rotation->run_id, &placed);
    rotation->run_tape = NULL;
}

void rotation_begin(struct rotation *rotation, struct placement *placement,
                    const struct connection *connection)
{
    struct open_tape *const tape = ARRAY_LAST(&rotation->tapes);
    struct connection placed = *connection;

    rotation->latest_us = connection->start_us;
    placed.start_us += tape->offset_us;
    placed.run =
        connection->run == RUN_IN_PROGRESS && tape == rotation->run_tape ? rotation->run_id : 0;
    if (placed.run == 0)
        placed.controls = placed.route = 0;
    *placement = (struct placement){.tape = tape,
                                    .track = writer_begin(tape->writer, &placed),
                                    .lint.warnings = &rotation->lint_warnings};
    track_set_listener(placement->track, live_linter_listener(&placement->lint));
    tape->connections++;
    tape->open_connections++;
    log_note("connection %" PRId64 ": %s -> %s", track_connection(placement->track)->id,
             connection->client_address, connection->server_address);
}

void rotation_append(struct rotation *rotation, struct placement *placement,
                     const struct record *record)
{
    const struct connection *const connection = track_connection(placement->track);
    struct record placed = *record;

    rotation->latest_us = record->time_us;
    rotation->has_lost_data |= record->kind == RECORD_GAP;
    placed.time_us += placement->tape->offset_us;
    /* Warnings are not worth slowing a sender that is this far ahead of any game. */
    if (rotation->is_in_haste && record->bytes.size >= HEAVY_READ_BYTES)
        track_set_listener(placement->track, (struct line_listener){0});
    writer_append(placement->tape->writer, placement->track, &placed);
    if (!placement->is_bot && strcmp(connection->kind, KIND_BOT) == 0) {
        placement->is_bot = true;
        placement->tape->open_bots++;
    }
}

static void rotate_after_stay(struct rotation *rotation, int64_t now_us)
{
    const struct open_tape *const tape = ARRAY_LAST(&rotation->tapes);

    rotation->brief_stays = tape->has_match ? 0 : rotation->brief_stays + 1;
    if (rotation->brief_stays == MOST_BRIEF_STAYS + 1)
        log_note("bots keep coming and going, so %s stays in use until a match has been played",
                 tape->path);
    if (rotation->brief_stays <= MOST_BRIEF_STAYS && now_us >= rotation->next_rotation_us)
        rotation_start_next_tape(rotation, now_us);
}

void rotation_end(struct rotation *rotation, struct placement *placement, int64_t time_us,
                  const char *ended_by, const char *ending)
{
    struct open_tape *const tape = placement->tape;
    /* A live writer keeps the track until its next commit. */
    const struct connection *const connection = track_connection(placement->track);

    writer_end(tape->writer, placement->track, time_us + tape->offset_us, ended_by, ending);
    log_note("connection %" PRId64 " of %s%s%s: %s after %s", connection->id, tape->path,
             connection->bot_name[0] != '\0' ? ", " : "", connection->bot_name,
             connection_describe_ending(connection).text,
             clock_duration(connection->end_us - connection->start_us).text);
    linter_free(&placement->lint.linter);
    typed_line_free(&placement->lint.typed);
    tape->open_connections--;
    if (!placement->is_bot)
        return;
    tape->has_match |= connection->records >= FEWEST_READS_OF_MATCH ||
                       connection->end_us - connection->start_us >= SHORTEST_MATCH_US;
    if (--tape->open_bots == 0 && rotation->options.rotates_between_matches &&
        tape == ARRAY_LAST(&rotation->tapes) && strcmp(ending, ENDING_STOPPED) != 0)
        rotate_after_stay(rotation, time_us);
}

static void close_tape(struct rotation *rotation, struct open_tape *tape)
{
    struct error error;

    if (!writer_close(tape->writer, &error)) {
        log_error("%s; the tape is not whole", error.text);
        rotation->has_lost_data = true;
    } else if (tape->is_deleted) {
        log_error("%s was deleted while it was being recorded", tape->path);
    } else if (tape->is_spare && tape->connections == 0) {
        unlink(tape->path);
    } else {
        log_note("closed %s: %zu connection%s recorded", tape->path, tape->connections,
                 text_plural(tape->connections));
    }
    free(tape->path);
    free(tape);
}

static bool is_full(struct rotation *rotation)
{
    return rotation->options.rotate_bytes > 0 && ARRAY_LAST(&rotation->tapes)->connections > 0 &&
           clock_monotonic_us() >= rotation->next_rotation_us &&
           rotation_file_bytes(rotation) >= rotation->options.rotate_bytes;
}

static bool is_crowded(const struct open_tape *tape)
{
    return writer_pending_bytes(tape->writer) >= MOST_PENDING_BYTES;
}

static bool has_failed_too_long(const struct open_tape *tape)
{
    return tape->failing_since_us != 0 &&
           clock_monotonic_us() - tape->failing_since_us >= DISK_PATIENCE_US;
}

static void commit_tape(struct rotation *rotation, struct open_tape *tape)
{
    struct error error;

    if (writer_flush(tape->writer, &error)) {
        if (tape->failing_since_us != 0)
            log_note("the disk works again");
        tape->failing_since_us = 0;
    } else if (tape->failing_since_us == 0) {
        log_warning("%s; the match goes on, and gbtape keeps trying", error.text);
        tape->failing_since_us = clock_monotonic_us();
    }
    if (has_failed_too_long(tape) && is_crowded(tape) && writer_give_up_pending(tape->writer)) {
        if (!tape->has_gap)
            log_warning("%s is not taking data, so the tape will have a gap", tape->path);
        tape->has_gap = rotation->has_lost_data = true;
    }
    if (!tape->is_deleted && writer_is_file_deleted(tape->writer)) {
        log_warning("%s has been deleted, and what goes on it is lost; SIGHUP starts a new tape",
                    tape->path);
        tape->is_deleted = rotation->has_lost_data = true;
    }
}

bool rotation_commit(struct rotation *rotation)
{
    for (size_t i = rotation->tapes.count; i-- > 0;) {
        struct open_tape *const tape = rotation->tapes.items[i];

        commit_tape(rotation, tape);
        const bool is_written = tape->failing_since_us == 0 && !writer_has_backlog(tape->writer);
        if (tape != ARRAY_LAST(&rotation->tapes) && tape->open_connections == 0 &&
            tape != rotation->run_tape && (is_written || has_failed_too_long(tape))) {
            close_tape(rotation, tape);
            ARRAY_REMOVE(&rotation->tapes, i, 1);
        }
    }
    if (is_full(rotation))
        rotation_start_next_tape(rotation, rotation->latest_us);
    return ARRAY_LAST(&rotation->tapes)->failing_since_us == 0;
}

void rotation_set_haste(struct rotation *rotation, bool is_in_haste)
{
    rotation->is_in_haste = is_in_haste;
    for (size_t i = 0; i < rotation->tapes.count; i++)
        writer_compress_fast(rotation->tapes.items[i]->writer, is_in_haste);
}

/* A failure loses nothing, as the journal rows stay. The next commit is what reports the disk. */
bool rotation_compact(struct rotation *rotation)
{
    struct error ignored;

    for (size_t i = 0; i < rotation->tapes.count; i++)
        if (rotation->tapes.items[i]->failing_since_us == 0 &&
            writer_has_backlog(rotation->tapes.items[i]->writer))
            return writer_compact(rotation->tapes.items[i]->writer, &ignored);
    return false;
}

bool rotation_is_crowded(const struct rotation *rotation)
{
    for (size_t i = 0; i < rotation->tapes.count; i++)
        if (is_crowded(rotation->tapes.items[i]))
            return true;
    return false;
}

int64_t rotation_file_bytes(struct rotation *rotation)
{
    return writer_file_bytes(ARRAY_LAST(&rotation->tapes)->writer);
}

bool rotation_close(struct rotation *rotation)
{
    for (size_t i = 0; i < rotation->tapes.count; i++)
        close_tape(rotation, rotation->tapes.items[i]);
    const bool is_whole = !rotation->has_lost_data;
    lookup_free(&rotation->lint_warnings.given);
    free(rotation->tapes.items);
    free(rotation);
    return is_whole;
}
