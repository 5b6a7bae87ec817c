#include "capture/rotation.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "lib/tape/read/describe.h"
#include "lib/util/array.h"
#include "lib/util/file.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

enum { MOST_PENDING_BYTES = 12 << 20 };

static const int64_t PAUSE_BEFORE_APPENDING_US = SECOND;
static const int64_t ROTATION_RETRY_US = 10 * SECOND;

struct shelved_tape {
    char *path;
    struct writer *writer;
    int64_t offset_us; /* from monotonic time to tape time */
    size_t connections;
    size_t open_connections;
    size_t open_bots;
    int64_t failing_since_us; /* 0 while commits succeed */
    bool has_gap;
    bool is_deleted;
    bool is_spare; /* begun by a rotation, and removed again if nothing comes */
};

struct shelf {
    struct shelf_options options;
    ARRAY(struct shelved_tape *) tapes;
    int64_t latest_us;
    int64_t next_rotation_us;
    bool has_lost_data;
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
static bool is_taken(const struct shelf *shelf, const char *name)
{
    for (size_t i = 0; i < shelf->tapes.count; i++)
        if (strcmp(shelf->tapes.items[i]->path, name) == 0)
            return true;
    return file_exists(name);
}

/* match.db, or else match-2.db, match-3.db... */
static char *unused_name(const struct shelf *shelf, const char *wanted)
{
    const char *const slash = strrchr(wanted, '/');
    const char *const dot = strrchr(slash ? slash : wanted, '.');
    const size_t stem = dot ? (size_t)(dot - wanted) : strlen(wanted);
    char *name = xstrdup(wanted);

    for (int number = 2; is_taken(shelf, name); number++) {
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
static bool add_tape(struct shelf *shelf, char *path, int64_t now_us, struct error *error)
{
    const struct writer_options options = {.is_live = true,
                                           .keeps_passwords = shelf->options.keeps_passwords};
    struct writer *const writer = writer_open(path, options, error);

    if (writer == NULL) {
        free(path);
        return false;
    }
    const int64_t unix_us = clock_unix_us() - (clock_monotonic_us() - now_us);
    log_note("%s %s", writer_end_us(writer) < 0 ? "recording to" : "appending to", path);
    struct shelved_tape *const tape = xmalloc(sizeof *tape);
    *tape = (struct shelved_tape){
        .path = path,
        .writer = writer,
        .offset_us = resume_time_us(writer, unix_us) - now_us,
        .is_spare = shelf->tapes.count > 0,
    };
    ARRAY_PUSH(&shelf->tapes, tape);
    return true;
}

struct shelf *shelf_open(const struct shelf_options *options, struct error *error)
{
    struct shelf *const shelf = xcalloc(1, sizeof *shelf);

    shelf->options = *options;
    if (add_tape(shelf, name_for_now(options->name), clock_monotonic_us(), error))
        return shelf;
    free(shelf);
    return NULL;
}

void shelf_rotate(struct shelf *shelf, int64_t now_us)
{
    char *const wanted = name_for_now(shelf->options.name);
    struct error error;

    if (!add_tape(shelf, unused_name(shelf, wanted), now_us, &error)) {
        log_warning("staying on %s: %s", ARRAY_LAST(&shelf->tapes)->path, error.text);
        shelf->next_rotation_us = now_us + ROTATION_RETRY_US;
    }
    free(wanted);
}

void shelf_begin(struct shelf *shelf, struct slot *slot, const struct connection *connection)
{
    struct shelved_tape *const tape = ARRAY_LAST(&shelf->tapes);
    struct connection placed = *connection;

    shelf->latest_us = connection->start_us;
    placed.start_us += tape->offset_us;
    *slot = (struct slot){.tape = tape, .track = writer_begin(tape->writer, &placed)};
    tape->connections++;
    tape->open_connections++;
    log_note("connection %" PRId64 ": %s -> %s", track_connection(slot->track)->id,
             connection->client_address, connection->server_address);
}

void shelf_append(struct shelf *shelf, struct slot *slot, const struct record *record)
{
    const struct connection *const connection = track_connection(slot->track);
    struct record placed = *record;

    shelf->latest_us = record->time_us;
    shelf->has_lost_data |= record->kind == RECORD_GAP;
    placed.time_us += slot->tape->offset_us;
    writer_append(slot->tape->writer, slot->track, &placed);
    if (!slot->is_bot && strcmp(connection->kind, KIND_BOT) == 0) {
        slot->is_bot = true;
        slot->tape->open_bots++;
    }
    if (!slot->has_been_warned && track_has_bare_lf(slot->track)) {
        slot->has_been_warned = true;
        log_warning("connection %" PRId64 " ends its commands with a bare LF; the game hears only "
                    "those that end with CR LF",
                    connection->id);
    }
}

void shelf_end(struct shelf *shelf, struct slot *slot, int64_t time_us, const char *ended_by,
               const char *ending)
{
    struct shelved_tape *const tape = slot->tape;
    /* A live writer keeps the track until its next commit. */
    const struct connection *const connection = track_connection(slot->track);

    writer_end(tape->writer, slot->track, time_us + tape->offset_us, ended_by, ending);
    log_note("connection %" PRId64 " of %s%s%s: %s after %s", connection->id, tape->path,
             connection->bot_name[0] != '\0' ? ", " : "", connection->bot_name,
             describe_ending(connection).text,
             clock_duration(connection->end_us - connection->start_us).text);
    tape->open_connections--;
    if (slot->is_bot && --tape->open_bots == 0 && shelf->options.rotates_between_matches &&
        tape == ARRAY_LAST(&shelf->tapes) && strcmp(ending, ENDING_STOPPED) != 0)
        shelf_rotate(shelf, time_us);
}

static void close_tape(struct shelf *shelf, struct shelved_tape *tape)
{
    struct error error;

    if (!writer_close(tape->writer, &error)) {
        log_error("%s; the tape is not whole", error.text);
        shelf->has_lost_data = true;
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

static bool is_full(struct shelf *shelf)
{
    return shelf->options.rotate_bytes > 0 && ARRAY_LAST(&shelf->tapes)->connections > 0 &&
           clock_monotonic_us() >= shelf->next_rotation_us &&
           shelf_file_bytes(shelf) >= shelf->options.rotate_bytes;
}

static bool is_crowded(const struct shelved_tape *tape)
{
    return writer_pending_bytes(tape->writer) >= MOST_PENDING_BYTES;
}

static bool is_hopeless(const struct shelved_tape *tape)
{
    return tape->failing_since_us != 0 &&
           clock_monotonic_us() - tape->failing_since_us >= DISK_PATIENCE_US;
}

static void commit_tape(struct shelf *shelf, struct shelved_tape *tape)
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
    if (is_hopeless(tape) && is_crowded(tape) && writer_give_up_pending(tape->writer)) {
        if (!tape->has_gap)
            log_warning("%s is not taking data, so the tape will have a gap", tape->path);
        tape->has_gap = shelf->has_lost_data = true;
    }
    if (!tape->is_deleted && writer_is_file_deleted(tape->writer)) {
        log_warning("%s has been deleted, and what goes on it is lost; SIGHUP starts a new tape",
                    tape->path);
        tape->is_deleted = shelf->has_lost_data = true;
    }
}

bool shelf_commit(struct shelf *shelf)
{
    for (size_t i = shelf->tapes.count; i-- > 0;) {
        struct shelved_tape *const tape = shelf->tapes.items[i];

        commit_tape(shelf, tape);
        const bool is_written = tape->failing_since_us == 0 && !writer_has_backlog(tape->writer);
        if (tape != ARRAY_LAST(&shelf->tapes) && tape->open_connections == 0 &&
            (is_written || is_hopeless(tape))) {
            close_tape(shelf, tape);
            ARRAY_REMOVE(&shelf->tapes, i, 1);
        }
    }
    if (is_full(shelf))
        shelf_rotate(shelf, shelf->latest_us);
    return ARRAY_LAST(&shelf->tapes)->failing_since_us == 0;
}

/* A failure loses nothing, as the journal rows stay. The next commit is what reports the disk. */
bool shelf_compact(struct shelf *shelf)
{
    struct error ignored;

    for (size_t i = 0; i < shelf->tapes.count; i++)
        if (shelf->tapes.items[i]->failing_since_us == 0 &&
            writer_has_backlog(shelf->tapes.items[i]->writer))
            return writer_compact(shelf->tapes.items[i]->writer, &ignored);
    return false;
}

bool shelf_is_crowded(const struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->tapes.count; i++)
        if (is_crowded(shelf->tapes.items[i]))
            return true;
    return false;
}

int64_t shelf_file_bytes(struct shelf *shelf)
{
    return writer_file_bytes(ARRAY_LAST(&shelf->tapes)->writer);
}

bool shelf_close(struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->tapes.count; i++)
        close_tape(shelf, shelf->tapes.items[i]);
    const bool is_whole = !shelf->has_lost_data;
    free(shelf->tapes.items);
    free(shelf);
    return is_whole;
}
