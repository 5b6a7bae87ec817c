/*
 * Imports one direction of one connection that has no times, such as the output of nc. Reads and
 * their times are made up from the traffic itself.
 */
#include <math.h>

#include "capture/import/importer.h"
#include "capture/import/sniff.h"
#include "lib/protocol/message.h"
#include "lib/protocol/password.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

/* Keeps reads apart, in a transcript too, where the traffic does not say how far. */
#define STEP_US MILLISECOND

/* Between two batches when the game's clock has started again. */
#define USUAL_BATCH_US (SECOND / 4)

/* No server runs for so long, so a later Time is garbage. */
static const double LATEST_GAME_SECONDS = 1e8;

enum { LONGEST_READ = 1 << 20 };

/* Turns game times into times of the log. */
struct log_clock {
    bool is_set;
    int64_t shift_us;
    int64_t last_batch_us;
};

struct raw_log {
    struct destination *destination;
    struct track *track;
    enum side side;
    bool restores_line_ends;
    bool has_begun;
    bool expects_answer; /* the server now waits for the client */
    struct log_clock clock;
    int64_t time_us; /* of the read that is being gathered */
    struct buffer read;
};

static bool find_game_time(struct span line, int64_t *game_us)
{
    double seconds = 0;

    if (!message_find_number(line, SPAN("Time"), &seconds) || seconds < 0 ||
        seconds > LATEST_GAME_SECONDS)
        return false;
    *game_us = llround(seconds * (double)SECOND);
    return true;
}

/* Only batches come in order: any other Time can move the clock on but never starts it again. */
static int64_t time_of_stamped_line(struct raw_log *log, struct span line, bool is_batch)
{
    struct log_clock *const clock = &log->clock;
    int64_t game_us = 0;

    if (!find_game_time(line, &game_us))
        return log->time_us;
    if (!clock->is_set)
        clock->shift_us = log->time_us + (log->has_begun ? STEP_US : 0) - game_us;
    else if (is_batch && game_us < clock->last_batch_us)
        clock->shift_us = log->time_us + USUAL_BATCH_US - game_us;
    clock->is_set = true;
    if (is_batch)
        clock->last_batch_us = game_us;
    return clock_later(game_us + clock->shift_us, log->time_us);
}

static bool is_stamped(enum message_type type)
{
    return type == GB_BEG || type == GB_ALIVE || type == GB_SEN || type == GB_STA ||
           type == GB_ASTA || type == GB_MISSTA;
}

/* A later time than the last line's starts a new read, so that a replay can wait there. */
static int64_t time_of_line(struct raw_log *log, struct span line, enum message_type type)
{
    const bool starts_read = log->side == SIDE_CLIENT || log->expects_answer || type == GB_BEG ||
                             type == GB_PASSWDOK || type == GB_PASSWDWRONG;
    const int64_t time_us =
        is_stamped(type) ? time_of_stamped_line(log, line, type == GB_BEG) : log->time_us;

    return starts_read && log->has_begun && time_us == log->time_us ? time_us + STEP_US : time_us;
}

static bool write_read(struct raw_log *log, struct error *error)
{
    const struct record record = {
        .time_us = log->time_us, .side = log->side, .bytes = buffer_span(&log->read)};

    log->read.size = 0;
    return destination_append(log->destination, log->track, record, error);
}

static void append_line(struct raw_log *log, const struct text_line *line)
{
    const bool is_half_an_end = log->restores_line_ends && line->end.size == 1;

    buffer_append(&log->read, line->text);
    /* A terminal's log has typed commands on the server's side, which the writer does not mask. */
    if (!log->destination->request->keeps_passwords && sniff_is_command(line->text))
        password_mask(&(struct password_mask){0}, log->read.data + log->read.size - line->text.size,
                      line->text.size);
    buffer_append(&log->read, is_half_an_end ? SPAN("\r\n") : line->end);
}

static bool gather_line(const struct text_line *line, void *context, struct error *error)
{
    struct raw_log *const log = context;

    if (span_trim(line->text).size > 0) {
        const enum message_type type = message_type(line->text);
        const int64_t time_us = time_of_line(log, line->text, type);

        if (time_us > log->time_us && !write_read(log, error))
            return false;
        log->time_us = time_us;
        log->expects_answer =
            type == GB_EHS || role_is_hello(type) || (role_is_greeting(type) && !log->has_begun);
        log->has_begun = true;
    }
    append_line(log, line);
    return log->read.size < LONGEST_READ || write_read(log, error);
}

/* What `nc -l` hears from a bot has commands and nothing else. */
static enum side find_side(struct span head)
{
    const struct sniff sniff = sniff_sample(head);

    return sniff.from_client > 0 && sniff.from_server == 0 ? SIDE_CLIENT : SIDE_SERVER;
}

/* Servers end lines with CRLF, and a bot would hang at a bare LF. Bots do send those. */
static bool has_altered_line_ends(struct span head)
{
    return span_contains(head, SPAN("\n")) != span_contains(head, SPAN("\r")) &&
           find_side(head) == SIDE_SERVER;
}

static bool import_raw(const struct source *source, struct destination *destination,
                       struct error *error)
{
    struct raw_log log = {.destination = destination};
    struct buffer head = {0};
    bool is_ok = source_read_head(source, &head, error);

    log.side = find_side(buffer_span(&head));
    log.restores_line_ends =
        !destination->request->keeps_line_ends && has_altered_line_ends(buffer_span(&head));
    buffer_free(&head);
    if (log.restores_line_ends)
        log_note("%s: its line ends were altered; storing them with the CRLF that a server sends "
                 "(--keep-line-ends prevents this)",
                 source->name);

    destination_place(destination, source, 0, 0);
    log.track = destination_begin(destination, (struct connection){0});
    is_ok = is_ok && source_read_lines(source, "importing", gather_line, &log, error) &&
            write_read(&log, error);
    destination_end(destination, log.track, log.time_us, "", ENDING_UNKNOWN);
    buffer_free(&log.read);
    return is_ok;
}

static bool recognizes_raw(struct span head)
{
    const struct sniff sniff = sniff_sample(head);

    return sniff_is_gamebots(&sniff);
}

const struct importer raw_importer = {
    .recognizes = recognizes_raw,
    .run = import_raw,
};
