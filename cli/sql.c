#include "analyze/sql/query.h"
#include "cli/command.h"

static int format;
static const char *save_path;
static const char *roster_path;

static const struct option_spec options[] = {
    {"format", FORMAT_NAMES, "how to print; the default is text", .choice = &format},
    {"save", "FILE", "write the facts and statistics as a plain SQLite file", .text = &save_path},
    ROSTER_OPTION(roster_path),
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    const size_t count = arguments->operand_count;
    const char *const last = arguments->operands[count - 1];
    const bool has_query = count > 1 && !tape_is_tape(last);
    const struct query_request request = {
        .paths = arguments->operands,
        .path_count = has_query ? count - 1 : count,
        .sql = has_query ? last : NULL,
        .roster_path = roster_path,
        .format = (enum format)format,
        .save_path = save_path,
    };
    struct error error;
    size_t flaw_count = 0;

    if (!has_query && save_path == NULL) {
        error_set(&error, "give a query after the tape, or --save");
        return command_fail(&error);
    }
    if (!query_run(&request, stdout, &flaw_count, &error))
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
        "tapes are only read. With --save the query may be left out.",
    .examples = "gbtape sql match.db 'SELECT name, type FROM sqlite_schema'\n"
                "gbtape sql match.db 'SELECT weapon, count(*) FROM kills GROUP BY 1'\n"
                "gbtape sql match.db \"SELECT attribute(text, 'Health') FROM lines LIMIT 9\"\n"
                "gbtape sql match.db --save facts.db",
    .options = options,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
