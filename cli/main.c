#include <errno.h>
#include <signal.h>
#include <string.h>

#include "cli/command_line.h"
#include "cli/help.h"
#include "lib/tape/database.h"
#include "lib/util/log.h"

extern const struct command capture_command;
extern const struct command import_command;
extern const struct command info_command;
extern const struct command cat_command;
extern const struct command cut_command;
extern const struct command verify_command;
extern const struct command replay_command;
extern const struct command check_command;
extern const struct command shrink_command;
extern const struct command rematch_command;
extern const struct command compare_command;
extern const struct command lint_command;
extern const struct command fuzz_command;
extern const struct command env_command;
extern const struct command stats_command;
extern const struct command report_command;
extern const struct command sql_command;

/* clang-format off */
static const struct command *const commands[] = {
    &capture_command,
    &import_command,
    &info_command,
    &cat_command,
    &cut_command,
    &verify_command,
    &replay_command,
    &check_command,
    &shrink_command,
    &rematch_command,
&compare_command,
    &lint_command,
    &fuzz_command,
    &env_command,
    &stats_command,
    &report_command,
    &sql_command,
};
/* clang-format on */

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    log_error("unknown command '%s'; try 'gbtape --help'", name);
    return NULL;
}

static enum exit_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        help_print_overview(commands, COUNT_OF(commands), stderr);
        return EXIT_TROUBLE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("gbtape " GBTAPE_VERSION);
        return EXIT_FINE;
    }
    const bool wants_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
                            strcmp(argv[1], "help") == 0;
    if (wants_help && argc == 2) {
        help_print_overview(commands, COUNT_OF(commands), stdout);
        return EXIT_FINE;
    }
    const struct command *const command = find_command(argv[wants_help ? 2 : 1]);
    if (command == NULL)
        return EXIT_TROUBLE;
    if (!wants_help)
        return command_line_run(command, argc - 1, argv + 1);
    help_print_command(command);
    return EXIT_FINE;
}

int main(int argc, char **argv)
{
    /* A file size limit is then an error like any other. */
    signal(SIGXFSZ, SIG_IGN);
    database_exit_when_out_of_memory();
    const enum exit_status status = dispatch(argc, argv);

    log_clear_status();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        log_error("cannot write the output: %s", strerror(errno));
        return EXIT_TROUBLE;
    }
    return (int)status;
}
