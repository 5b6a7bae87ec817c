#include "cli/command.h"

#include "lib/util/log.h"

enum exit_status command_fail(const struct error *error)
{
    log_clear_status();
    log_error("%s", error->text);
    return EXIT_TROUBLE;
}

enum exit_status command_finish(struct tape *tape, bool ok, const struct error *error)
{
    const bool is_flawed = ok && tape_flaw_count(tape) > 0;

    tape_close(tape);
    if (!ok)
        return command_fail(error);
    return is_flawed ? EXIT_FINDING : EXIT_FINE;
}
