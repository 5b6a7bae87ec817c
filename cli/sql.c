#include <unistd.h>

#include "analyze/sql/query.h"
#include "cli/command.h"
#include "lib/util/file.h"
#include "lib/util/text_file.h"

enum { LARGEST_QUERY_BYTES = 10 * 1000 * 1000 };

static struct query_request request;
static int format;

static const struct option_spec options[] = {
    {"format", FORMAT_NAMES, "how to print; the default is text", .choice = &format},
    {"save", "FILE",
     "write the facts, the statistics and the query's tables as a plain SQLite file",
     .text = &request.save_path},
    {"with-lines", NULL, "save the table `lines` too", .flag = &request.saves_lines},
    ROSTER_OPTION(request.tapes.roster_path),
    {0},
};

static bool read_query(const char *path, struct buffer *text, struct error *error)
{
    if (!text_file_load(path, LARGEST_QUERY_BYTES, text, error))
        return FAIL_WRAP(error, "the query %s", path);

    const char *const sql = buffer_text(text);

    request.sql = sql[strspn(sql, " \t\n")] != '\0' ? sql : NULL;
    return true;
}

static bool find_query(const struct arguments *arguments, struct buffer *text, struct error *error)
{
    const size_t count = arguments->operand_count;
    const char *const last = arguments->operands[count - 1];
    const char *const extension = strrchr(last, '.');
    const bool has_query = count > 1 && !tape_is_tape(last);

    request.tapes.paths = arguments->operands;
    request.tapes.path_count = has_query ? count - 1 : count;
    if (has_query ? strcmp(last, "-") == 0 : request.save_path == NULL && !isatty(STDIN_FILENO))
        return read_query("/dev/stdin", text, error);
    if (has_query && extension != NULL && strcasecmp(extension, ".sql") == 0 &&
        (strchr(last, ' ') == NULL || file_exists(last)))
        return read_query(last, text, error);
    request.sql = has_query ? last : NULL;
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct buffer text = {0};
    struct error error;
    size_t flaw_count = 0;
    bool ok = find_query(arguments, &text, &error);

    request.format = (enum format)format;
    if (ok && request.save_path == NULL && (request.sql == NULL || request.saves_lines))
        ok = FAIL(&error, request.saves_lines ? "--with-lines needs --save"
                                              : "give a query after the tape, or --save");
    ok = ok && query_run(&request, stdout, &flaw_count, &error);
    buffer_free(&text);
    if (!ok)
        return command_fail(&error);
    return flaw_count > 0 ? EXIT_FINDING : EXIT_FINE;
}

const struct command sql_command = {
    .name = "sql",
    .usage = "TAPE... QUERY [OPTION]...",
    .summary = "query the lines, facts and statistics with SQL",
    .description =
        "Runs SQLite statements over the table `lines` and over the facts and views that\n"
        "stats is made from. attribute(text, NAME) picks a value out of a line. The\n"
        "tapes are only read. QUERY can be a .sql file, or - for standard input. With\n"
        "--save it may be left out.",
    .examples = "gbtape sql match.db 'SELECT name, type FROM sqlite_schema'\n"
                "gbtape sql match.db 'SELECT weapon, count(*) FROM kills GROUP BY 1'\n"
                "gbtape sql match.db \"SELECT attribute(text, 'Health') FROM lines LIMIT 9\"\n"
                "gbtape sql match.db --save facts.db",
    .options = options,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_sql = true,
    .run = run,
};
