#include "cli/command.h"

#include "lib/bot/process/attachment.h"

static const struct option_spec options[] = {{0}};

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    char *const library = attachment_install_library(&error);

    (void)arguments;
    if (library == NULL)
        return command_fail(&error);
    printf("LD_PRELOAD=%s\n", library);
    free(library);
    return EXIT_FINE;
}

const struct command env_command = {
    .name = "env",
    .usage = "",
    .summary = "print the variables for a bot that an IDE starts",
    .description =
        "Paste them once into the bot's run configuration. 'gbtape capture --attach' and\n"
        "'gbtape replay --attach' then take charge of the next program that is started\n"
        "with them, as if it had followed '--'. While no gbtape waits, they change\n"
        "nothing.",
    .examples = "gbtape env\n"
                "env $(gbtape env) java -jar hunter.jar",
    .options = options,
    .run = run,
};
