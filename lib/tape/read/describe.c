#include "lib/tape/read/describe.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "lib/tape/read/runs.h"
#include "lib/util/clock.h"
#include "lib/util/text.h"

static const char *const state_names[] = {
    [TAPE_CLOSED] = "closed",
    [TAPE_RECORDING] = "recording",
    [TAPE_UNCLOSED] = "unclosed",
};

struct totals {
    int64_t lines;
    int64_t bytes;
    int64_t file_bytes;
    int name_width;
    int map_width;
};

struct ending_text describe_ending(const struct connection *connection)
{
    struct ending_text ending;
    const bool is_close = strcmp(connection->ending, ENDING_CLOSE) == 0;

    if (is_close || strcmp(connection->ending, ENDING_RESET) == 0)
        snprintf(ending.text, sizeof ending.text, "%s by the %s", is_close ? "closed" : "reset",
                 connection->ended_by);
    else
        snprintf(ending.text, sizeof ending.text, "%s", connection->ending);
    return ending;
}

/* Appends the text, or a dash for none, and pads it to `width`. Returns its own width. */
static int append_cell(struct buffer *out, const char *text, int width)
{
    const size_t start = out->size;
    int characters = 0;

    text_append_printable(out, span_of(text[0] != '\0' ? text : "-"));
    for (size_t i = start; i < out->size; i++)
        characters += (out->data[i] & 0xc0) != 0x80;
    buffer_printf(out, "%*s", width > characters ? width - characters : 0, "");
    return characters;
}

static void widen(int *width, const char *text)
{
    struct buffer cell = {0};
    const int needed = append_cell(&cell, text, 0);

    *width = needed > *width ? needed : *width;
    buffer_free(&cell);
}

static struct totals add_up(const struct tape *tape)
{
    struct totals totals = {.name_width = 3, .map_width = 3};
    struct stat status;

    for (size_t i = 0; i < tape_connection_count(tape); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (__builtin_add_overflow(totals.lines, connection->lines, &totals.lines) ||
            __builtin_add_overflow(totals.bytes, connection->bytes, &totals.bytes))
            totals.lines = totals.bytes = INT64_MAX;
        widen(&totals.name_width, connection->bot_name);
        widen(&totals.map_width, connection->map);
    }
    if (stat(tape_path(tape), &status) == 0)
        totals.file_bytes = status.st_size;
    return totals;
}

static void append_row(struct buffer *out, const struct connection *connection,
                       const struct totals *totals)
{
    buffer_printf(out, "%4" PRId64 "  ", connection->id);
    append_cell(out, connection->kind, 10);
    append_cell(out, connection->bot_name, totals->name_width + 2);
    append_cell(out, connection->map, totals->map_width);
    buffer_printf(out, " %9s %9s %9" PRId64 "  ", clock_duration(connection->start_us).text,
                  clock_duration(connection->end_us - connection->start_us).text,
                  connection->lines);
    append_cell(out, describe_ending(connection).text, 0);
    if (connection->gaps > 0)
        buffer_printf(out, ", %" PRId64 " gap%s", connection->gaps,
                      text_plural((uint64_t)connection->gaps));
    if (connection->run != 0)
        buffer_printf(out, ", in run %" PRId64, connection->run);
    if (connection->client_address[0] != '\0') {
        buffer_printf(out, "\n      ");
        append_cell(out, connection->client_address, 0);
        buffer_printf(out, " -> ");
        append_cell(out, connection->server_address, 0);
    }
    buffer_push(out, '\n');
}

static void append_run_row(struct buffer *out, const struct run *run)
{
    buffer_printf(out, "Run %" PRId64 ": %" PRId64 " connection%s, seed %" PRId64 ", ", run->id,
                  run->connections, text_plural((uint64_t)run->connections), run->seed);
    if (run->failure[0] != '\0') {
        buffer_printf(out, "the bot ");
        append_cell(out, run->failure, 0);
    } else if (strcmp(run->ending, ENDING_EXIT) == 0 || strcmp(run->ending, ENDING_SIGNAL) == 0) {
        buffer_printf(out, "ended with %s %" PRId64,
                      strcmp(run->ending, ENDING_EXIT) == 0 ? "exit status" : "signal",
                      run->status);
    } else {
        append_cell(out, run->ending, 0);
    }
    buffer_printf(out, "%s\n", run->controls == CONTROL_ALL ? "" : "; not under full control");
}

void describe_tape_as_text(const struct tape *tape, struct buffer *out)
{
    const struct totals totals = add_up(tape);
    const size_t count = tape_connection_count(tape);

    append_cell(out, tape_path(tape), 0);
    buffer_printf(out, ": %s, %zu connection%s, %s long", state_names[tape_state(tape)], count,
                  text_plural(count), clock_duration(tape_end_us(tape)).text);
    if (tape_origin_unix_us(tape) != 0)
        buffer_printf(out, ", from %s", clock_date(tape_origin_unix_us(tape)).text);
    buffer_printf(out, "\n%" PRId64 " lines, %s of traffic in a file of %s\n", totals.lines,
                  text_size((uint64_t)totals.bytes).text,
                  text_size((uint64_t)totals.file_bytes).text);
    if (count > 0)
        buffer_printf(out, "\n%4s  %-10s%-*s%-*s %9s %9s %9s  %s\n", "#", "Kind",
                      totals.name_width + 2, "Bot", totals.map_width, "Map", "Start", "Length",
                      "Lines", "End");
    for (size_t i = 0; i < count; i++)
        append_row(out, tape_connection_at(tape, i), &totals);
    if (tape_run_count(tape) > 0)
        buffer_push(out, '\n');
    for (int64_t id = 1; id <= tape_run_count(tape); id++)
        append_run_row(out, tape_run(tape, id));
}

/* Empty text is unknown, which JSON calls null. */
static void append_text_field(struct buffer *out, const char *name, const char *text)
{
    buffer_printf(out, ", \"%s\": ", name);
    if (text[0] == '\0')
        buffer_append(out, SPAN("null"));
    else
        text_append_json(out, span_of(text));
}

static void append_date_field(struct buffer *out, const char *name, int64_t unix_us)
{
    const struct clock_text date = clock_date(unix_us);

    append_text_field(out, name, unix_us != 0 ? date.text : "");
}

static void append_connection(struct buffer *out, const struct connection *connection)
{
    buffer_printf(out, "{\"id\": %" PRId64, connection->id);
    append_text_field(out, "identity", connection->identity);
    append_text_field(out, "kind", connection->kind);
    append_text_field(out, "bot_name", connection->bot_name);
    append_text_field(out, "map", connection->map);
    append_text_field(out, "client_address", connection->client_address);
    append_text_field(out, "listen_address", connection->listen_address);
    append_text_field(out, "server_address", connection->server_address);
    append_date_field(out, "started_at", connection->start_unix_us);
    buffer_printf(out, ", \"start\": %.6f, \"end\": %.6f", clock_seconds(connection->start_us),
                  clock_seconds(connection->end_us));
    append_text_field(out, "ended_by", connection->ended_by);
    append_text_field(out, "ending", connection->ending);
    if (connection->run != 0)
        buffer_printf(out, ", \"run\": %" PRId64, connection->run);
    else
        buffer_printf(out, ", \"run\": null");
    buffer_printf(out,
                  ", \"controlled\": %s, \"seed\": %" PRId64 ", \"lines\": %" PRId64
                  ", \"bytes\": %" PRId64 ", \"gaps\": %" PRId64 "}",
                  connection->controls != 0 ? "true" : "false", connection->seed, connection->lines,
                  connection->bytes, connection->gaps);
}

static void append_run(struct buffer *out, const struct run *run)
{
    buffer_printf(out, "{\"id\": %" PRId64 ", \"start\": %.6f, \"end\": %.6f", run->id,
                  clock_seconds(run->start_us), clock_seconds(run->end_us));
    append_text_field(out, "ending", run->ending);
    append_text_field(out, "failure", run->failure);
    buffer_printf(out, ", \"status\": %" PRId64 ", \"seed\": %" PRId64 ", \"repeatable\": %s}",
                  run->status, run->seed, run->controls == CONTROL_ALL ? "true" : "false");
}

void describe_tape_as_json(const struct tape *tape, struct buffer *out)
{
    const struct totals totals = add_up(tape);

    buffer_printf(out, "{\"format_version\": %" PRId64, tape_format_version(tape));
    append_text_field(out, "state", state_names[tape_state(tape)]);
    append_date_field(out, "started_at", tape_origin_unix_us(tape));
    buffer_printf(out,
                  ", \"seconds\": %.6f, \"lines\": %" PRId64 ", \"bytes\": %" PRId64
                  ", \"file_bytes\": %" PRId64 ", \"connections\": [",
                  clock_seconds(tape_end_us(tape)), totals.lines, totals.bytes, totals.file_bytes);
    for (size_t i = 0; i < tape_connection_count(tape); i++) {
        buffer_printf(out, "%s\n  ", i > 0 ? "," : "");
        append_connection(out, tape_connection_at(tape, i));
    }
    buffer_printf(out, "\n], \"runs\": [");
    for (int64_t id = 1; id <= tape_run_count(tape); id++) {
        buffer_printf(out, "%s\n  ", id > 1 ? "," : "");
        append_run(out, tape_run(tape, id));
    }
    buffer_printf(out, "\n]}\n");
}
