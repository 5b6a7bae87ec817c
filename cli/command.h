/* A command is one of these, in a file of its own, and a row in main.c's table. */
#ifndef GBTAPE_CLI_COMMAND_H
#define GBTAPE_CLI_COMMAND_H

#include <stdint.h>
#include <stdio.h>

#include "lib/tape/read/tape.h"
#include "lib/util/array.h"
#include "lib/util/error.h"

/* As diff(1) has it. */
enum exit_status { EXIT_FINE = 0, EXIT_FINDING = 1, EXIT_TROUBLE = 2 };

typedef ARRAY(const char *) word_list;

/* Set exactly one of the pointers: its type says how the value is read. */
struct option_spec {
    const char *name;
    const char *value; /* its name in the help; NULL for a flag */
    const char *help;
    char letter;
    const char *old_name; /* still accepted, and left out of the help; may be NULL */
    bool *flag;
    const char **text;
    word_list *list;  /* may be repeated */
    int64_t *count;   /* 1 or more */
    int64_t *integer; /* 0 or more */
    double *number;   /* 0 or more */
    int64_t *duration_us;
    int64_t *bytes;
    int *choice; /* the index of the word given among those in `value`, as in "text|json" */
};

#define ROSTER_OPTION(path)                                                                        \
    {                                                                                              \
        "roster", "FILE", "a CSV file that names and disqualifies entrants, and voids matches",    \
            .text = &(path)                                                                        \
    }

struct arguments {
    char *const *operands;
    size_t operand_count;
    char *const *bot; /* what follows "--", ended by NULL; or NULL */
};

enum bot_use { BOT_UNUSED, BOT_OPTIONAL, BOT_REQUIRED };

struct command {
    const char *name;
    const char *usage;                        /* what follows the name */
    const char *summary;                      /* one line */
    const char *description;                  /* lines of at most 80 columns */
    const char *examples;                     /* one a line */
    const struct option_spec *options;        /* ended by a zeroed one */
    const struct option_spec *shared_options; /* likewise, or NULL */
    size_t fewest_operands;
    size_t most_operands;
    enum bot_use bot;
    bool takes_sql; /* whose comments start like options */
    enum exit_status (*run)(const struct arguments *arguments);
};

/* Prints the error, for `return command_fail(&error)`. */
enum exit_status command_fail(const struct error *error);

/* Closes the tape, which may be NULL, and returns the status of a command that has read it. */
enum exit_status command_finish(struct tape *tape, bool ok, const struct error *error);

#endif
