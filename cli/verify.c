#include <inttypes.h>

#include "cli/command.h"

#include "lib/tape/read/verify.h"
#include "lib/tape/write/copy.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

static const char *recovery_path;

static const struct option_spec options[] = {
    {"recover", "OUT", "save all that can be read to the new tape OUT", .text = &recovery_path},
    {0},
};

static void print_findings(const struct tape *tape)
{
    struct buffer name = {0};

    const size_t count = tape_connection_count(tape);
    const size_t flaw_count = tape_flaw_count(tape);
    size_t named = 0;
    int64_t lines = 0;

    text_append_printable(&name, span_of(tape_path(tape)));
    const char *const path = buffer_text(&name);
    for (; tape_flaw(tape, named) != NULL; named++)
        printf("%s: %s\n", path, tape_flaw(tape, named));
    if (flaw_count > named)
        printf("%s: and %zu more\n", path, flaw_count - named);
    for (size_t i = 0; i < count; i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        lines += flaw_count == 0 ? connection->lines : 0;
        if (strcmp(connection->ending, ENDING_INTERRUPTED) == 0)
            printf("%s: note: connection %" PRId64 " ends where its recorder was killed\n", path,
                   connection->id);
    }
    if (flaw_count == 0)
        printf("%s: ok%s, %zu connection%s, %" PRId64 " lines\n", path,
               tape_state(tape) == TAPE_RECORDING ? " so far (it is being recorded)" : "", count,
               text_plural(count), lines);
    buffer_free(&name);
}

static bool recover(struct tape *tape, struct error *error)
{
    struct tape_copy copy = {.source = tape,
                             .name = tape_path(tape),
                             .writer = copy_open_target(tape, recovery_path, false, error),
                             .marks_losses = true};
    const size_t count = tape_connection_count(tape);

    if (copy.writer == NULL)
        return false;
    if (!copy_tape(&copy, error)) {
        writer_abandon(copy.writer);
        return false;
    }
    log_clear_status();
    if (!writer_close(copy.writer, error))
        return false;
    text_print(stdout, recovery_path);
    printf(": saved %zu connection%s, with a gap wherever something was lost\n", count,
           text_plural(count));
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct tape *const tape = tape_open_quietly(arguments->operands[0], &error);

    if (tape == NULL)
        return command_fail(&error);
    verify_everything(tape);
    print_findings(tape);
    return command_finish(tape, recovery_path == NULL || recover(tape, &error), &error);
}

const struct command verify_command = {
    .name = "verify",
    .usage = "TAPE [--recover OUT]",
    .summary = "check that a tape is whole, or save what is left of it",
    .description = "Reads every row and block, checks their checksums, and names what is damaged.\n"
                   "The status is 1 if the tape is damaged, has a gap or was not closed.",
    .examples = "gbtape verify match.db\n"
                "gbtape verify broken.db --recover saved.db",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
