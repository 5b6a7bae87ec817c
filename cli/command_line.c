#include "cli/command_line.h"

#include <assert.h>
#include <getopt.h>

#include "cli/help.h"
#include "lib/util/buffer.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"

enum { MOST_OPTIONS = 48, FIRST_OPTION_CODE = 256 };

/* A command's options in the forms that getopt_long takes. */
struct option_table {
    const struct option_spec *specs[MOST_OPTIONS];
    struct option long_options[MOST_OPTIONS + 2]; /* --help, then one for each spec, then zeros */
    char letters[2 * MOST_OPTIONS + 3];
    size_t count;
};

static void add_name(struct option_table *table, const struct option_spec *spec, const char *name)
{
    assert(table->count < MOST_OPTIONS);
    table->long_options[table->count + 1] = (struct option){
        .name = name,
        .has_arg = spec->value ? required_argument : no_argument,
        .val = spec->letter ? spec->letter : FIRST_OPTION_CODE + (int)table->count,
    };
    table->specs[table->count++] = spec;
}

static void add_options(struct option_table *table, const struct option_spec *spec)
{
    for (; spec != NULL && spec->name != NULL; spec++) {
        char *const letters_end = strchr(table->letters, '\0');

        add_name(table, spec, spec->name);
        if (spec->old_name != NULL)
            add_name(table, spec, spec->old_name);
        letters_end[0] = spec->letter;
        if (spec->letter && spec->value)
            letters_end[1] = ':';
    }
}

static const struct option_spec *find_option(const struct option_table *table, int code)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->long_options[i + 1].val == code)
            return table->specs[i];
    return NULL;
}

static bool choose(struct span choices, struct span word, int *choice)
{
    for (int index = 0; choices.size > 0; index++) {
        struct span candidate;

        span_cut(&choices, '|', &candidate);
        if (span_equal_nocase(candidate, word)) {
            *choice = index;
            return true;
        }
    }
    return false;
}

/* Returns what the value should have been, or NULL if it was stored. */
static const char *store_value(const struct option_spec *spec, const char *text)
{
    const struct span value = span_of(text);

    if (spec->text)
        *spec->text = text;
    if (spec->list)
        ARRAY_PUSH(spec->list, text);
    if (spec->count && !(parse_integer(value, spec->count) && *spec->count >= 1))
        return "a whole number from 1 up";
    if (spec->integer && !(parse_integer(value, spec->integer) && *spec->integer >= 0))
        return "a whole number from 0 up";
    if (spec->number && !(parse_number(value, spec->number) && *spec->number >= 0))
        return "a number from 0 up";
    if (spec->duration_us && !parse_duration(value, spec->duration_us))
        return "a duration such as 30s, 20ms or 1:30";
    if (spec->bytes && !parse_size(value, spec->bytes))
        return "a size such as 500M or 2G";
    if (spec->choice && !choose(span_of(spec->value), value, spec->choice))
        return spec->value;
    return NULL;
}

/* Says why getopt_long refused `word`, which it tells only in part. Returns false. */
static bool explain_refusal(const struct option_table *table, const char *word, struct error *error)
{
    struct span rest = span_of(word);
    struct span given;
    struct buffer candidates = {0};

    span_cut(&rest, '=', &given);
    for (const struct option *option = table->long_options; option->name != NULL; option++) {
        if (optopt == option->val)
            return FAIL(error, "--%s takes no value", option->name);
    }
    if (optopt != 0)
        return FAIL(error, "unknown option -%c", optopt);
    for (const struct option *option = table->long_options; option->name != NULL; option++) {
        if (span_starts_with(span_of(option->name), span_skip(given, strlen("--"))))
            buffer_printf(&candidates, "%s--%s", candidates.size > 0 ? ", " : "", option->name);
    }
    if (candidates.size > 0)
        error_set(error, "%.*s is ambiguous: it could be %s", SPAN_ARGS(given),
                  buffer_text(&candidates));
    else
        error_set(error, "unknown option %s", word);
    buffer_free(&candidates);
    return false;
}

static bool parse_options(const struct command *command, int argc, char **argv, bool *wants_help,
                          struct error *error)
{
    struct option_table table = {.long_options = {{.name = "help", .val = 'h'}}, .letters = ":h"};

    add_options(&table, command->options);
    add_options(&table, command->shared_options);
    for (int code;
         (code = getopt_long(argc, argv, table.letters, table.long_options, NULL)) >= 0;) {
        const struct option_spec *const spec = find_option(&table, code);

        if (code == 'h') {
            *wants_help = true;
            return true;
        }
        if (code == ':')
            return FAIL(error, "%s needs a value", argv[optind - 1]);
        if (spec == NULL)
            return explain_refusal(&table, argv[optind - 1], error);
        const char *const wanted = spec->flag ? NULL : store_value(spec, optarg);
        if (wanted != NULL)
            return FAIL(error, "--%s takes %s, not '%s'", spec->name, wanted, optarg);
        if (spec->flag)
            *spec->flag = true;
    }
    return true;
}

/* Returns how many words come before the bot's command line. */
static int split_off_bot(int argc, char **argv, struct arguments *arguments)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--") == 0) {
            arguments->bot = &argv[i + 1];
            return i;
        }
    }
    return argc;
}

/* No option has a space in its name. The comment is blanked, so that getopt passes it by. */
static void blank_leading_comments(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *const word = argv[i];

        if (span_starts_with(span_of(word), SPAN("--")) && strchr(word, '\n') != NULL &&
            strcspn(word, " \t\r\n") < strcspn(word, "=") + 1)
            memset(word, ' ', strcspn(word, "\n"));
    }
}

static bool check_arguments(const struct command *command, const struct arguments *arguments,
                            struct error *error)
{
    if (arguments->operand_count < command->fewest_operands)
        return FAIL(error, "too few arguments");
    if (arguments->operand_count > command->most_operands)
        return FAIL(error, "unexpected argument '%s'", arguments->operands[command->most_operands]);
    if (arguments->bot ? arguments->bot[0] == NULL : command->bot == BOT_REQUIRED)
        return FAIL(error, "give the command that starts the bot after --");
    return true;
}

enum exit_status command_line_run(const struct command *command, int argc, char **argv)
{
    struct arguments arguments = {0};
    struct error error;
    bool wants_help = false;

    if (command->bot != BOT_UNUSED)
        argc = split_off_bot(argc, argv, &arguments);
    if (command->takes_sql)
        blank_leading_comments(argc, argv);
    const bool is_parsed = parse_options(command, argc, argv, &wants_help, &error);
    if (wants_help) {
        help_print_command(command);
        return EXIT_FINE;
    }
    arguments.operands = &argv[optind];
    arguments.operand_count = (size_t)(argc - optind);
    if (is_parsed && check_arguments(command, &arguments, &error))
        return command->run(&arguments);
    log_error("%s: %s", command->name, error.text);
    log_note("usage: gbtape %s %s", command->name, command->usage);
    log_note("Try 'gbtape %s --help'.", command->name);
    return EXIT_TROUBLE;
}
