#include "cli/help.h"

#include "lib/util/span.h"

enum { HELP_COLUMN = 28, PAGE_WIDTH = 80 };

void help_print_overview(const struct command *const *commands, size_t count, FILE *stream)
{
    fputs("usage: gbtape COMMAND [ARGUMENT]...\n\n"
          "Records, replays and analyses the GameBots traffic of Unreal Tournament bots.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'gbtape COMMAND --help' has options and examples; 'gbtape --version' the version.\n"
          "Exit status: 0 all is well, 1 a finding, 2 the job could not be done.\n",
          stream);
}

/* Prints words from HELP_COLUMN on, given that the line has reached `column`. */
static void print_wrapped(struct span text, int column)
{
    if (column >= HELP_COLUMN - 1)
        column = PAGE_WIDTH;
    while (text.size > 0) {
        struct span word;

        span_cut(&text, ' ', &word);
        if (column + 1 + (int)word.size > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        const int padding = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", padding, "", SPAN_ARGS(word));
    }
    putchar('\n');
}

static void print_options(const struct option_spec *spec)
{
    for (; spec != NULL && spec->name != NULL; spec++) {
        int column = spec->letter ? printf("  -%c, ", spec->letter) : printf("  ");

        column += printf("--%s", spec->name);
        if (spec->value)
            column += printf(" %s", spec->value);
        print_wrapped(span_of(spec->help), column);
    }
}

void help_print_command(const struct command *command)
{
    printf("usage: gbtape %s %s\n\n%s\n", command->name, command->usage, command->description);
    if (command->options != NULL && command->options[0].name != NULL) {
        puts("\nOptions:");
        print_options(command->options);
        print_options(command->shared_options);
    }
    puts("\nExamples:");
    for (struct span rest = span_of(command->examples); rest.size > 0;) {
        struct span example;

        span_cut(&rest, '\n', &example);
        printf("  %.*s\n", SPAN_ARGS(example));
    }
}
