#include "replay/check/baseline.h"

#include <dirent.h>
#include <inttypes.h>

#include "lib/util/file.h"
#include "lib/util/parse.h"
#include "lib/util/text.h"
#include "lib/util/text_file.h"

#define SIGNATURE "gbtape baseline "
#define NO_GAME_TIME "-"

enum { BASELINE_VERSION = 3 };

/* Some ten million commands: days of play. */
enum { LARGEST_BASELINE_BYTES = 1000 * 1000 * 1000 };

char *baseline_path(const char *tape_path, int64_t connection)
{
    return xasprintf("%s.%" PRId64 ".baseline", tape_path, connection);
}

/* Escaped twice over, so that the file is UTF-8 and git takes it for text. */
static void append_text(struct buffer *out, struct span bytes)
{
    struct buffer escaped = {0};

    /* A reader would take it for part of the gap between two fields. */
    if (span_starts_with(bytes, SPAN(" "))) {
        buffer_append(out, SPAN("\\x20"));
        bytes = span_skip(bytes, 1);
    }
    text_append_escaped(&escaped, bytes);
    text_append_printable(out, buffer_span(&escaped));
    buffer_free(&escaped);
}

static void append_settings(struct buffer *out, const struct run_settings *settings)
{
    struct buffer row = {0};

    for (size_t i = 0; run_settings_append_row(settings, i, &row); i++, row.size = 0) {
        /* A reader trims each row. */
        const bool ends_in_blank = row.size > 0 && row.data[row.size - 1] == ' ';

        append_text(out, span_head(buffer_span(&row), row.size - ends_in_blank));
        buffer_printf(out, "%s%s", ends_in_blank ? "\\x20" : "", row.size > 0 ? "\n" : "");
    }
    buffer_free(&row);
}

bool baseline_save(const char *path, const struct connection *connection,
                   const struct baseline *baseline, struct error *error)
{
    const struct command_log *const log = &baseline->commands;
    struct buffer text = {0};

    buffer_printf(&text, SIGNATURE "%d\nconnection ", BASELINE_VERSION);
    append_text(&text, span_of(connection->identity));
    buffer_printf(&text, "\nseed %" PRId64 "\n", baseline->seed);
    append_settings(&text, &baseline->settings);
    buffer_printf(&text, "\n# batch, game time, command\n");
    for (size_t i = 0; i < log->entries.count; i++) {
        const struct logged_command *const entry = &log->entries.items[i];

        buffer_printf(&text, "%" PRId64 "\t%s\t", entry->batch,
                      entry->batch > 0 ? entry->game_time : NO_GAME_TIME);
        append_text(&text, command_log_text(log, i));
        buffer_push(&text, '\n');
    }
    const bool ok = text.size <= LARGEST_BASELINE_BYTES
                        ? file_replace(path, buffer_span(&text), error)
                        : FAIL(error, "%s would be larger than the limit of %s", path,
                               text_size(LARGEST_BASELINE_BYTES).text);
    buffer_free(&text);
    return ok;
}

struct baseline_parser {
    const struct connection *connection;
    struct baseline *baseline;
    bool has_signature;
    bool has_identity;
    struct buffer command;
};

/* An editor may have turned the tabs into spaces. */
static struct span take_field(struct span *rest)
{
    struct span field = span_head(*rest, 0);

    while (field.size < rest->size && !strchr(" \t", rest->data[field.size]))
        field.size++;
    *rest = span_trim(span_skip(*rest, field.size));
    return field;
}

static bool read_signature(struct baseline_parser *parser, struct span row, struct error *error)
{
    int64_t version = 0;

    if (!span_starts_with(row, SPAN(SIGNATURE)) ||
        !parse_integer(span_skip(row, strlen(SIGNATURE)), &version))
        return FAIL(error, "this is no baseline");
    parser->has_signature = true;
    parser->baseline->is_of_release_1 = version <= 1;
    parser->baseline->has_settings = version >= 3;
    return version <= BASELINE_VERSION ||
           FAIL(error, "a newer gbtape wrote this baseline, so please upgrade");
}

static bool read_row(struct baseline_parser *parser, struct span row, struct error *error)
{
    struct command_log *const log = &parser->baseline->commands;
    const struct span first = take_field(&row);
    int64_t batch = 0;

    if (span_equal(first, SPAN("connection"))) {
        parser->has_identity = true;
        return span_equal(row, span_of(parser->connection->identity)) ||
               FAIL(error, "this baseline belongs to another recording; --update replaces it");
    }
    if (span_equal(first, SPAN("seed")))
        return parse_integer(row, &parser->baseline->seed) || FAIL(error, "the seed is no number");
    parser->command.size = 0;
    if (text_append_unescaped(&parser->command, row) &&
        run_settings_read_row(&parser->baseline->settings, first, buffer_span(&parser->command)))
        return true;
    if (!parse_integer(first, &batch) || batch < 0 || batch > INT32_MAX)
        return FAIL(error, "'%.*s' is no batch number", SPAN_ARGS(span_head(first, 40)));
    if (log->entries.count > 0 && batch < ARRAY_LAST(&log->entries).batch)
        return FAIL(error, "batch %" PRId64 " is out of order", batch);
    const struct span game_time = take_field(&row);
    parser->command.size = 0;
    if (!text_append_unescaped(&parser->command, row))
        return FAIL(error, "a backslash must start \\xNN");
    command_log_add(log, batch, game_time, buffer_span(&parser->command));
    return row.size > 0 || FAIL(error, "a row is a batch, a game time and a command");
}

bool baseline_load(const char *path, const struct connection *connection, struct baseline *baseline,
                   struct error *error)
{
    struct baseline_parser parser = {.connection = connection, .baseline = baseline};
    struct text_file file = {.path = path, .most_bytes = LARGEST_BASELINE_BYTES};
    bool ok = true;

    *baseline = (struct baseline){.seed = connection->seed, .settings = run_settings_unstored()};
    for (struct text_line line; ok && text_file_next(&file, &line);) {
        const struct span row = span_trim(line.text);

        if (row.size > 0 && row.data[0] != '#')
            ok = (parser.has_signature ? read_row : read_signature)(&parser, row, error) ||
                 FAIL_WRAP(error, "%s:%" PRId64, path, line.number);
    }
    buffer_free(&parser.command);
    if (!text_file_close(&file, error))
        return FAIL_WRAP(error, "%s", path);
    return ok &&
           (parser.has_identity || FAIL(error, "%s does not say which connection it is of", path));
}

static bool is_orphan_of(const char *path, const struct connection *connection)
{
    char *const ending = xasprintf(".%" PRId64 ".baseline", connection->id);
    const size_t stem = strlen(path) > strlen(ending) ? strlen(path) - strlen(ending) : 0;
    char *const tape = span_dup(span_head(span_of(path), stem));
    struct baseline baseline = {0};
    struct error unused;
    const bool is_orphan = strcmp(path + stem, ending) == 0 && !file_exists(tape) &&
                           baseline_load(path, connection, &baseline, &unused);

    command_log_free(&baseline.commands);
    free(tape);
    free(ending);
    return is_orphan;
}

char *baseline_find_orphan(const char *tape_path, const struct connection *connection)
{
    char *const folder =
        span_dup(span_head(span_of(tape_path), (size_t)(basename(tape_path) - tape_path)));
    DIR *const entries = opendir(folder[0] != '\0' ? folder : ".");
    char *found = NULL;

    for (const struct dirent *entry;
         entries != NULL && found == NULL && (entry = readdir(entries)) != NULL;) {
        char *const path = xasprintf("%s%s", folder, entry->d_name);

        if (is_orphan_of(path, connection))
            found = path;
        else
            free(path);
    }
    if (entries != NULL)
        closedir(entries);
    free(folder);
    return found;
}
