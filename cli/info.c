#include <inttypes.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "lib/tape/read/runs.h"
#include "lib/tape/read/verify.h"
#include "lib/util/clock.h"
#include "lib/util/table.h"
#include "lib/util/text.h"

enum { FORMAT_TEXT, FORMAT_JSON };

static int format = FORMAT_TEXT;

static const struct option_spec options[] = {
    {"format", "text|json", "how to print it (default: text)", .choice = &format},
    {0},
};

static const char *const state_names[] = {
    [TAPE_CLOSED] = "closed",
    [TAPE_RECORDING] = "recording",
    [TAPE_UNCLOSED] = "unclosed",
};

struct totals {
    int64_t lines;
    int64_t bytes;
    int64_t file_bytes;
};

static struct totals add_up(const struct tape *tape)
{
    struct totals totals = {0};
    struct stat status;

    for (size_t i = 0; i < tape_connection_count(tape); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (__builtin_add_overflow(totals.lines, connection->lines, &totals.lines) ||
            __builtin_add_overflow(totals.bytes, connection->bytes, &totals.bytes))
            totals.lines = totals.bytes = INT64_MAX;
    }
    if (stat(tape_path(tape), &status) == 0)
        totals.file_bytes = status.st_size;
    return totals;
}

static const char *or_dash(const char *text)
{
    return text[0] != '\0' ? text : "-";
}

static void add_row(struct table *table, const struct connection *connection)
{
    struct buffer cell = {0};
    char number[24];

    buffer_printf(&cell, "%s", connection_describe_ending(connection).text);
    if (connection->gaps > 0)
        buffer_printf(&cell, ", %" PRId64 " gap%s", connection->gaps,
                      text_plural((uint64_t)connection->gaps));
    if (connection->run != 0)
        buffer_printf(&cell, ", in run %" PRId64, connection->run);
    snprintf(number, sizeof number, "%" PRId64, connection->id);
    table_add_number(table, span_of(number));
    table_add_text(table, span_of(connection->kind));
    table_add_uncut_text(table, span_of(or_dash(connection->bot_name)));
    table_add_uncut_text(table, span_of(or_dash(connection->map)));
    table_add_number(table, span_of(clock_duration(connection->start_us).text));
    table_add_number(table,
                     span_of(clock_duration(connection->end_us - connection->start_us).text));
    snprintf(number, sizeof number, "%" PRId64, connection->lines);
    table_add_number(table, span_of(number));
    table_add_uncut_text(table, buffer_span(&cell));
    cell.size = 0;
    if (connection->client_address[0] != '\0')
        buffer_printf(&cell, "%s -> %s", connection->client_address,
                      or_dash(connection->server_address));
    table_add_uncut_text(table, buffer_span(&cell));
    buffer_free(&cell);
}

static void print_connections(const struct tape *tape)
{
    static const char *const headings[] = {"#",      "Kind",  "Bot", "Map",      "Start",
                                           "Length", "Lines", "End", "Addresses"};
    struct table table = {.out = stdout, .width = table_width_for(stdout)};

    putchar('\n');
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_column(&table, span_of(headings[i]));
    for (size_t i = 0; i < tape_connection_count(tape); i++)
        add_row(&table, tape_connection_at(tape, i));
    table_finish(&table);
}

static void append_setup_rows(struct buffer *out, const struct run_setup *setup)
{
    if (setup->settings.is_simulated)
        buffer_printf(out, "  Simulated: it was played in gbtape's model of the game.\n");
    if (setup->unrepeatable_us != NEVER) {
        buffer_printf(
            out, "  A replay may differ from %s on: ", clock_duration(setup->unrepeatable_us).text);
        text_append_printable(out, span_of(setup->unrepeatable_reason));
        buffer_printf(out, ".\n");
    }
    for (size_t i = 0; i < setup->files.count; i++) {
        const struct stored_file *const file = &setup->files.items[i];

        buffer_printf(out, file->was_created ? "  It created " : "  It changed ");
        text_append_printable(out, span_of(file->path));
        if (!file->was_created)
            buffer_printf(out, ", whose earlier %s are stored",
                          text_size(file->contents.size).text);
        buffer_push(out, '\n');
    }
}

static void append_run_row(struct buffer *out, struct tape *tape, const struct run *run)
{
    struct run_setup setup = run_read_setup(tape, run);

    buffer_printf(out, "Run %" PRId64 ": %" PRId64 " connection%s, seed %" PRId64 ", ", run->id,
                  run->connections, text_plural((uint64_t)run->connections), run->seed);
    if (run->failure[0] != '\0') {
        buffer_printf(out, "the bot ");
        text_append_printable(out, span_of(run->failure));
    } else if (strcmp(run->ending, ENDING_EXIT) == 0 || strcmp(run->ending, ENDING_SIGNAL) == 0) {
        buffer_printf(out, "ended with %s %" PRId64,
                      strcmp(run->ending, ENDING_EXIT) == 0 ? "exit status" : "signal",
                      run->status);
    } else {
        text_append_printable(out, span_of(run->ending));
    }
    buffer_printf(out, "%s\n", run->controls == CONTROL_ALL ? "" : "; not under full control");
    append_setup_rows(out, &setup);
    run_setup_free(&setup);
}

static void describe_as_text(struct tape *tape, struct buffer *out)
{
    const struct totals totals = add_up(tape);
    const size_t count = tape_connection_count(tape);

    text_append_printable(out, span_of(tape_path(tape)));
    buffer_printf(out, ": %s, %zu connection%s, %s long", state_names[tape_state(tape)], count,
                  text_plural(count), clock_duration(tape_end_us(tape)).text);
    if (tape_origin_unix_us(tape) != 0)
        buffer_printf(out, ", from %s", clock_date(tape_origin_unix_us(tape)).text);
    buffer_printf(out, "\n%" PRId64 " lines, %s of traffic in a file of %s\n", totals.lines,
                  text_size((uint64_t)totals.bytes).text,
                  text_size((uint64_t)totals.file_bytes).text);
    buffer_flush(out, stdout);
    if (count > 0)
        print_connections(tape);
    if (tape_run_count(tape) > 0)
        buffer_push(out, '\n');
    for (int64_t id = 1; id <= tape_run_count(tape); id++)
        append_run_row(out, tape, tape_run(tape, id));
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

static void append_setup(struct buffer *out, const struct run_setup *setup)
{
    const bool is_repeatable = setup->unrepeatable_us == NEVER;

    if (is_repeatable)
        buffer_printf(out, ", \"may_differ_from\": null");
    else
        buffer_printf(out, ", \"may_differ_from\": %.6f", clock_seconds(setup->unrepeatable_us));
    append_text_field(out, "may_differ_because", is_repeatable ? "" : setup->unrepeatable_reason);
    buffer_printf(out, ", \"is_simulated\": %s, \"files\": [",
                  setup->settings.is_simulated ? "true" : "false");
    for (size_t i = 0; i < setup->files.count; i++) {
        const struct stored_file *const file = &setup->files.items[i];

        buffer_printf(out, "%s{\"created\": %s, \"bytes\": %zu", i > 0 ? ", " : "",
                      file->was_created ? "true" : "false", file->contents.size);
        append_text_field(out, "path", file->path);
        buffer_push(out, '}');
    }
    buffer_push(out, ']');
}

static void append_run(struct buffer *out, struct tape *tape, const struct run *run)
{
    struct run_setup setup = run_read_setup(tape, run);

    buffer_printf(out, "{\"id\": %" PRId64 ", \"start\": %.6f, \"end\": %.6f", run->id,
                  clock_seconds(run->start_us), clock_seconds(run->end_us));
    append_text_field(out, "ending", run->ending);
    append_text_field(out, "failure", run->failure);
    buffer_printf(out, ", \"status\": %" PRId64 ", \"seed\": %" PRId64 ", \"repeatable\": %s",
                  run->status, run->seed,
                  run->controls == CONTROL_ALL && setup.unrepeatable_us == NEVER ? "true"
                                                                                 : "false");
    append_setup(out, &setup);
    buffer_push(out, '}');
    run_setup_free(&setup);
}

static void describe_as_json(struct tape *tape, struct buffer *out)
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
        append_run(out, tape, tape_run(tape, id));
    }
    buffer_printf(out, "\n]}\n");
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct buffer out = {0};
    struct tape *const tape = tape_open(arguments->operands[0], &error);

    if (tape == NULL)
        return command_fail(&error);
    if (format == FORMAT_JSON)
        describe_as_json(tape, &out);
    else
        describe_as_text(tape, &out);
    buffer_flush(&out, stdout);
    buffer_free(&out);
    verify_checksums(tape);
    return command_finish(tape, true, &error);
}

const struct command info_command = {
    .name = "info",
    .usage = "TAPE [--format text|json]",
    .summary = "list a tape's connections",
    .description =
        "Lists each connection with its kind, bot, map, times and ending. The status is 1\n"
        "if the tape has a gap or a wrong checksum.",
    .examples = "gbtape info match.db",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
