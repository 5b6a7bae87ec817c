#include <inttypes.h>
#include <unistd.h>

#include "analyze/references.h"
#include "cli/command.h"
#include "cli/moments.h"
#include "lib/protocol/message.h"
#include "lib/protocol/transcript.h"
#include "lib/tape/read/lines.h"
#include "lib/tape/read/moment.h"
#include "lib/tape/read/run_output.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"
#include "lib/util/lookup.h"
#include "lib/util/text.h"

enum { EITHER_SIDE = -1, FLUSH_BYTES = 64 << 10 };

enum { FORMAT_TRANSCRIPT, FORMAT_JSON_LINES };

/* A line is printed if it passes every filter. A zero or NULL filter passes everything. */
static int64_t connection_id;
static const char *bot_name;
static struct lookup bot_connections; /* by id; if there are any, they stand for `bot_name` */
static const char *wanted_text;
static const char *from;
static const char *to;
static bool follows;
static bool shows_output;
static word_list types;
static int direction = EITHER_SIDE;
static int raw_side = EITHER_SIDE;
static int format = FORMAT_TRANSCRIPT;

static const struct option_spec options[] = {
    {"connection", "N", "only this connection", .count = &connection_id},
    {"bot", "NAME", "only the bot with this name, or this label or id in stats", .text = &bot_name},
    {"direction", "server|client", "only what this side sent", .choice = &direction},
    {"type", "TYPE,...", "only messages of these types", .list = &types},
    {"grep", "TEXT", "only lines that hold this text, in any case", .text = &wanted_text},
    {"from", "WHEN", "start here", .text = &from},
    {"to", "WHEN", "stop here", .text = &to},
    {"follow", NULL, "keep printing until the recorder closes the tape", 'f', .flag = &follows},
    {"output", NULL, "also what the bot printed, as rows that start with '#'",
     .flag = &shows_output},
    {"format", "text|json", "a transcript (the default), or JSON Lines", .choice = &format},
    {"raw", "server|client", "the exact bytes that one side of one connection sent",
     .choice = &raw_side},
    {0},
};

struct line_printer {
    struct tape *tape;
    struct window window;
    bool is_terminal;
    bool is_done;
    struct output_reader output;
    struct buffer out;
};

static bool is_selected(const struct connection *connection, const void *context)
{
    (void)context;

    if (connection_id != 0 && connection_id != connection->id)
        return false;
    if (bot_connections.count > 0)
        return lookup_find(&bot_connections, (uint64_t)connection->id) != NO_INDEX;
    return bot_name == NULL || span_equal_nocase(span_of(connection->bot_name), span_of(bot_name));
}

static bool has_listed_type(struct span line)
{
    for (size_t i = 0; i < types.count; i++) {
        for (struct span rest = span_of(types.items[i]); rest.size > 0;) {
            struct span type;

            span_cut(&rest, ',', &type);
            if (span_equal_nocase(span_trim(type), message_word(line)))
                return true;
        }
    }
    return types.count == 0;
}

static bool has_wanted_text(struct span text)
{
    return wanted_text == NULL || span_contains_nocase(text, span_of(wanted_text));
}

static bool is_listed(const struct line *line)
{
    return (direction == EITHER_SIDE || direction == (int)line->side) &&
           has_listed_type(line->text) && has_wanted_text(line->text);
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

static void flush_if_full(struct line_printer *printer)
{
    if (printer->out.size < FLUSH_BYTES)
        return;
    buffer_flush(&printer->out, stdout);
    printer->is_done |= ferror(stdout) != 0;
}

static void append_output(struct line_printer *printer, int64_t run, const struct run_event *event)
{
    static const char *const streams[] = {
        [RUN_STDOUT] = "stdout", [RUN_STDERR] = "stderr", [RUN_LINES_LEFT_OUT] = "gbtape"};
    const double seconds = clock_seconds(event->time_us);
    struct buffer *const out = &printer->out;

    if (format == FORMAT_JSON_LINES) {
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

static void print_output_before(struct line_printer *printer, int64_t time_us)
{
    struct run_event event;

    for (int64_t run; output_reader_next(&printer->output, time_us, &run, &event);) {
        if (event.kind == RUN_LINES_LEFT_OUT)
            snprintf(event.text, sizeof event.text, "%" PRId64 " lines were not kept",
                     event.amount);
        if (event.time_us >= printer->window.from_us && event.time_us <= printer->window.to_us &&
            has_wanted_text(span_of(event.text)))
            append_output(printer, run, &event);
    }
}

static void find_runs(struct line_printer *printer)
{

    for (size_t i = 0; i < tape_connection_count(printer->tape); i++) {
        const struct connection *const connection = tape_connection_at(printer->tape, i);

        if (connection->run != 0 && is_selected(connection, NULL))
            output_reader_add_run(&printer->output, connection->run);
    }
    /* A bot that never connected has printed why. */
    for (int64_t id = 1;
         connection_id == 0 && bot_name == NULL && id <= tape_run_count(printer->tape); id++)
        output_reader_add_run(&printer->output, id);
}

static void print_lines(struct line_printer *printer, struct line_reader *reader)
{
    if (shows_output)
        find_runs(printer);
    for (struct line line; !printer->is_done && line_reader_next(reader, &line);) {
        print_output_before(printer, line.time_us);
        printer->is_done = line.time_us > printer->window.to_us;
        if (printer->is_done || !is_listed(&line))
            continue;
        if (format == FORMAT_JSON_LINES)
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

static void print_bytes(struct line_printer *printer, struct merge *merge)
{
    for (struct merge_item item; !printer->is_done && merge_next(merge, &item);) {
        printer->is_done = item.record.time_us > printer->window.to_us;
        if (!printer->is_done && item.record.time_us >= printer->window.from_us &&
            (int)item.record.side == raw_side)
            buffer_append(&printer->out, item.record.bytes);
        flush_if_full(printer);
    }
}

/* Counts the connections that the filters leave, and gives the id of the first. */
static size_t count_selected(const struct tape *tape, int64_t *first)
{
    size_t count = 0;

    for (size_t i = tape_connection_count(tape); i-- > 0;) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (is_selected(connection, NULL)) {
            *first = connection->id;
            count++;
        }
    }
    return count;
}

static bool prepare(struct line_printer *printer, struct selection *selection, struct error *error)
{
    const bool may_come_later = follows && tape_state(printer->tape) == TAPE_RECORDING;
    const bool is_narrowed = connection_id != 0 || bot_name != NULL;
    int64_t first = 0;
    const size_t count = count_selected(printer->tape, &first);

    if (connection_id != 0 && !may_come_later &&
        !tape_connection(printer->tape, connection_id, error))
        return false;
    if (bot_name != NULL && count == 0 && !may_come_later)
        return FAIL(error, "no connection is of a bot named '%s'; 'gbtape info' lists them",
                    bot_name);
    if (raw_side != EITHER_SIDE && count > 1)
        return FAIL(error,
                    "--raw would mix the bytes of %zu connections; pick one with --connection",
                    count);
    *selection = (struct selection){.connection = is_narrowed ? first : 0, .wants = is_selected};
    if (!window_resolve(printer->tape, selection, from, to, &printer->window, error))
        return false;
    if (printer->window.from_us > tape_end_us(printer->tape) && !follows)
        log_warning("the tape ends at %s; for a time as the report shows it, write match:1:59",
                    clock_duration(tape_end_us(printer->tape)).text);
    selection->connection = raw_side != EITHER_SIDE && count == 1 ? first : connection_id;
    selection->from_us = printer->window.from_us;
    return true;
}

static bool print_tape(struct tape *tape, struct error *error)
{
    struct line_printer printer = {
        .tape = tape, .is_terminal = isatty(STDOUT_FILENO), .output.tape = tape};
    struct selection selection;
    bool ok = true;

    if (!prepare(&printer, &selection, error))
        return false;
    struct merge *const merge = raw_side != EITHER_SIDE ? merge_open(tape, &selection) : NULL;
    struct line_reader *const reader = merge ? NULL : line_reader_open(tape, &selection);
    while (ok) {
        if (merge != NULL)
            print_bytes(&printer, merge);
        else
            print_lines(&printer, reader);
        buffer_flush(&printer.out, stdout);
        if (fflush(stdout) != 0 || printer.is_done || !follows ||
            tape_state(tape) != TAPE_RECORDING)
            break;
        ok = tape_refresh(tape, error);
    }
    merge_close(merge);
    line_reader_close(reader);
    output_reader_free(&printer.output);
    buffer_free(&printer.out);
    return ok;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;

    if (raw_side != EITHER_SIDE && (types.count > 0 || wanted_text != NULL || shows_output ||
                                    direction != EITHER_SIDE || format != FORMAT_TRANSCRIPT)) {
        error_set(&error, "--raw prints bytes, so it takes no --type, --grep, --direction, "
                          "--output or --format");
        return command_fail(&error);
    }

    struct tape *const tape = tape_open(arguments->operands[0], &error);
    const bool ok =
        tape != NULL && moments_prepare(tape, &from, &to, NULL, &error) &&
        (bot_name == NULL || references_find_player(tape, bot_name, &bot_connections, &error)) &&
        print_tape(tape, &error);

    return command_finish(tape, ok, &error);
}

const struct command cat_command = {
    .name = "cat",
    .usage = "TAPE [OPTION]...",
    .summary = "print a tape's lines, or follow a live one",
    .description = "Prints one row for each line: SECONDS, CONNECTION, S or C, and the line, with\n"
                   "tabs between them. 'gbtape import' reads that back.\n\n" MOMENT_HELP,
    .examples = "gbtape cat match.db --type DIE,KIL\n"
                "gbtape cat match.db --bot Hunter --from death:3-2s --to death:3\n"
                "gbtape cat match.db --follow --direction client\n"
                "gbtape cat match.db --connection 1 --raw server",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
