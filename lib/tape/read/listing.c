#include "lib/tape/read/listing.h"

#include <inttypes.h>
#include <unistd.h>

#include "lib/protocol/message.h"
#include "lib/protocol/transcript.h"
#include "lib/tape/read/lines.h"
#include "lib/tape/read/moment.h"
#include "lib/tape/read/run_output.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

enum { FLUSH_BYTES = 64 << 10 };

struct printer {
    struct tape *tape;
    const struct listing *listing;
    struct window window;
    FILE *stream;
    bool is_terminal;
    bool is_done;
    struct printed_reader printed;
    struct buffer out;
};

static bool is_selected(const struct connection *connection, const void *context)
{
    const struct listing *const listing = context;

    if (listing->connection != 0 && listing->connection != connection->id)
        return false;
    if (listing->bot_connections.count > 0)
        return lookup_find(&listing->bot_connections, (uint64_t)connection->id) != NO_INDEX;
    return listing->bot_name == NULL ||
           span_equal_nocase(span_of(connection->bot_name), span_of(listing->bot_name));
}

static bool has_listed_type(const struct listing *listing, struct span line)
{
    for (size_t i = 0; i < listing->type_count; i++) {
        for (struct span rest = span_of(listing->types[i]); rest.size > 0;) {
            struct span type;

            span_cut(&rest, ',', &type);
            if (span_equal_nocase(span_trim(type), message_word(line)))
                return true;
        }
    }
    return listing->type_count == 0;
}

static bool is_listed(const struct listing *listing, const struct line *line)
{
    return !listing->hides[line->side] && has_listed_type(listing, line->text) &&
           (listing->text == NULL || span_contains_nocase(line->text, span_of(listing->text)));
}

static void append_json_line(struct buffer *out, const struct line *line)
{
    struct span rest = line->text;
    const char *separator = "";

    buffer_printf(out, "{\"time\":%.6f,\"connection\":%" PRId64 ",\"direction\":\"%s\",\"type\":",
                  clock_seconds(line->time_us), line->connection, side_name(line->side));
    text_append_json(out, message_word(line->text));
    /* Pairs, not an object: a name can repeat. */
    buffer_append(out, SPAN(",\"attributes\":["));
    for (struct attribute attribute; message_next_attribute(&rest, &attribute); separator = ",") {
        buffer_printf(out, "%s[", separator);
        text_append_json(out, attribute.name);
        buffer_push(out, ',');
        text_append_json(out, attribute.value);
        buffer_push(out, ']');
    }
    buffer_append(out, SPAN("],\"line\":"));
    text_append_json(out, line->text);
    buffer_append(out, SPAN("}\n"));
}

static void flush_if_full(struct printer *printer)
{
    if (printer->out.size < FLUSH_BYTES)
        return;
    buffer_flush(&printer->out, printer->stream);
    printer->is_done |= ferror(printer->stream) != 0;
}

static void append_printed(struct printer *printer, int64_t run, const struct run_event *event)
{
    static const char *const streams[] = {
        [RUN_STDOUT] = "stdout", [RUN_STDERR] = "stderr", [RUN_LINES_LEFT_OUT] = "gbtape"};
    const double seconds = clock_seconds(event->time_us);
    struct buffer *const out = &printer->out;

    if (printer->listing->format == LISTING_JSON_LINES) {
        buffer_printf(out,
                      "{\"time\":%.6f,\"run\":%" PRId64 ",\"stream\":\"%s\",\"text\":", seconds,
                      run, streams[event->kind]);
        text_append_json(out, span_of(event->text));
        buffer_append(out, SPAN("}\n"));
        return;
    }
    buffer_printf(out, "# %.6f\t%s\t", seconds, streams[event->kind]);
    text_append_printable(out, span_of(event->text));
    buffer_push(out, '\n');
}

static void print_output_before(struct printer *printer, int64_t time_us)
{
    const char *const wanted = printer->listing->text;
    struct run_event event;

    for (int64_t run; printed_reader_next(&printer->printed, time_us, &run, &event);) {
        if (event.kind == RUN_LINES_LEFT_OUT)
            snprintf(event.text, sizeof event.text, "%" PRId64 " lines were not kept",
                     event.amount);
        if (event.time_us >= printer->window.from_us && event.time_us <= printer->window.to_us &&
            (wanted == NULL || span_contains_nocase(span_of(event.text), span_of(wanted))))
            append_printed(printer, run, &event);
    }
}

static void find_runs(struct printer *printer)
{
    const struct listing *const listing = printer->listing;

    for (size_t i = 0; i < tape_connection_count(printer->tape); i++) {
        const struct connection *const connection = tape_connection_at(printer->tape, i);

        if (connection->run != 0 && is_selected(connection, listing))
            printed_reader_add_run(&printer->printed, connection->run);
    }
    /* A bot that never connected has printed why. */
    for (int64_t id = 1; listing->connection == 0 && listing->bot_name == NULL &&
                         id <= tape_run_count(printer->tape);
         id++)
        printed_reader_add_run(&printer->printed, id);
}

static void print_lines(struct printer *printer, struct line_reader *reader)
{
    if (printer->listing->shows_output)
        find_runs(printer);
    for (struct line line; !printer->is_done && line_reader_next(reader, &line);) {
        print_output_before(printer, line.time_us);
        printer->is_done = line.time_us > printer->window.to_us;
        if (printer->is_done || !is_listed(printer->listing, &line))
            continue;
        if (printer->listing->format == LISTING_JSON_LINES)
            append_json_line(&printer->out, &line);
        else if (printer->is_terminal)
            transcript_append_printable_row(&printer->out, line.time_us, line.connection, line.side,
                                            line.text);
        else
            transcript_append_row(&printer->out, line.time_us, line.connection, line.side,
                                  line.text);
        flush_if_full(printer);
    }
    print_output_before(printer, NEVER);
}

static void print_bytes(struct printer *printer, struct merge *merge)
{
    for (struct merge_item item; !printer->is_done && merge_next(merge, &item);) {
        printer->is_done = item.record.time_us > printer->window.to_us;
        if (!printer->is_done && item.record.time_us >= printer->window.from_us &&
            !printer->listing->hides[item.record.side])
            buffer_append(&printer->out, item.record.bytes);
        flush_if_full(printer);
    }
}

/* Counts the connections that the filters leave, and gives the id of the first. */
static size_t count_selected(const struct tape *tape, const struct listing *listing, int64_t *first)
{
    size_t count = 0;

    for (size_t i = tape_connection_count(tape); i-- > 0;) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (is_selected(connection, listing)) {
            *first = connection->id;
            count++;
        }
    }
    return count;
}

static bool prepare(struct printer *printer, struct selection *selection, struct error *error)
{
    const struct listing *const listing = printer->listing;
    const bool may_come_later = listing->follows && tape_state(printer->tape) == TAPE_RECORDING;
    const bool is_narrowed = listing->connection != 0 || listing->bot_name != NULL;
    int64_t first = 0;
    const size_t count = count_selected(printer->tape, listing, &first);

    if (listing->connection != 0 && !may_come_later &&
        !tape_connection(printer->tape, listing->connection, error))
        return false;
    if (listing->bot_name != NULL && count == 0 && !may_come_later)
        return FAIL(error, "no connection is of a bot named '%s'; 'gbtape info' lists them",
                    listing->bot_name);
    if (listing->format == LISTING_RAW && count > 1)
        return FAIL(error,
                    "--raw would mix the bytes of %zu connections; pick one with --connection",
                    count);
    *selection = (struct selection){is_narrowed ? first : 0, is_selected, .context = listing};
    if (!window_resolve(printer->tape, selection, listing->from, listing->to, &printer->window,
                        error))
        return false;
    if (printer->window.from_us > tape_end_us(printer->tape) && !listing->follows)
        log_warning("the tape ends at %s; for a time as the report shows it, write match:1:59",
                    clock_duration(tape_end_us(printer->tape)).text);
    selection->connection =
        listing->format == LISTING_RAW && count == 1 ? first : listing->connection;
    selection->from_us = printer->window.from_us;
    return true;
}

bool listing_print(struct tape *tape, const struct listing *listing, FILE *stream,
                   struct error *error)
{
    struct printer printer = {.tape = tape,
                              .listing = listing,
                              .stream = stream,
                              .is_terminal = isatty(fileno(stream)),
                              .printed.tape = tape};
    struct selection selection;
    bool ok = true;

    if (!prepare(&printer, &selection, error))
        return false;
    struct merge *const merge =
        listing->format == LISTING_RAW ? merge_open(tape, &selection) : NULL;
    struct line_reader *const reader = merge ? NULL : line_reader_open(tape, &selection);
    while (ok) {
        if (merge != NULL)
            print_bytes(&printer, merge);
        else
            print_lines(&printer, reader);
        buffer_flush(&printer.out, stream);
        if (fflush(stream) != 0 || printer.is_done || !listing->follows ||
            tape_state(tape) != TAPE_RECORDING)
            break;
        ok = tape_refresh(tape, error);
    }
    merge_close(merge);
    line_reader_close(reader);
    printed_reader_free(&printer.printed);
    buffer_free(&printer.out);
    return ok;
}
