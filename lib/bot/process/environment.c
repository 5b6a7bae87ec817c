#include "lib/bot/process/environment.h"

#include <inttypes.h>

#include "lib/util/buffer.h"

#define STABLE_JVM_HASHES "-XX:+UnlockExperimentalVMOptions -XX:hashCode=2"

/* The JVM's own bookkeeping reads the clock in the bot's threads, as often as chance has it. */
#define REPEATABLE_JVM "-XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-LogEvents"

static const struct {
    const char *placeholder;
    const char *variable;
    const char *pogamut;
} route_kinds[ROUTE_KIND_COUNT] = {
    [ROUTE_BOT] = {"{port}", "GBTAPE_PORT", "bot"},
    [ROUTE_CONTROL] = {"{control_port}", "GBTAPE_CONTROL_PORT", "server"},
    [ROUTE_OBSERVER] = {"{observer_port}", "GBTAPE_OBSERVER_PORT", "observer"},
};

void string_list_free(string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

/* Returns the size of the placeholder that starts the word, or 0 if none does. */
static size_t fill_in_start(struct span word, const struct bot_launch *launch, struct buffer *out)
{
    if (span_starts_with(word, SPAN("{host}"))) {
        buffer_printf(out, "%s", address_local_host(launch->addresses[ROUTE_BOT]).text);
        return strlen("{host}");
    }
    for (size_t route = 0; route < ROUTE_KIND_COUNT; route++) {
        if (launch->addresses[route] &&
            span_starts_with(word, span_of(route_kinds[route].placeholder))) {
            buffer_printf(out, "%u", address_port(launch->addresses[route]));
            return strlen(route_kinds[route].placeholder);
        }
    }
    return 0;
}

static char *fill_in(struct span word, const struct bot_launch *launch)
{
    struct buffer filled = {0};

    while (word.size > 0) {
        const size_t size = fill_in_start(word, launch, &filled);

        if (size == 0)
            buffer_push(&filled, word.data[0]);
        word = span_skip(word, size > 0 ? size : 1);
    }
    buffer_push(&filled, '\0');
    return filled.data;
}

string_list environment_words(char *const *command, const struct bot_launch *launch)
{
    string_list words = {0};

    for (; *command != NULL; command++)
        ARRAY_PUSH(&words, fill_in(span_of(*command), launch));
    ARRAY_PUSH(&words, NULL);
    return words;
}

const char *environment_find(char *const *variables, const char *name)
{
    const size_t size = strlen(name);

    for (; *variables != NULL; variables++)
        if (strncmp(*variables, name, size) == 0 && (*variables)[size] == '=')
            return *variables + size + 1;
    return NULL;
}

/* Adds to what the variable holds already. */
static void extend(string_list *variables, char *const *inherited, const char *name,
                   const char *separator, const char *addition)
{
    const char *const old = environment_find(inherited, name);

    const bool has_old = old != NULL && old[0] != '\0';
    ARRAY_PUSH(variables, xasprintf("%s=%s%s%s", name, has_old ? old : "", has_old ? separator : "",
                                    addition));
}

/* Pogamut prefers a variable of the property's name, but some shells drop names with dots. */
static void add_pogamut_property(string_list *variables, struct buffer *java_options, char *setting)
{
    buffer_printf(java_options, "%s-D%s", java_options->size > 0 ? " " : "", setting);
    ARRAY_PUSH(variables, setting);
}

static void add_java_options(string_list *variables, int64_t controls,
                             const struct bot_launch *launch, const struct shared_files *files,
                             const char *tmpdir)
{
    struct buffer options = {0};

    for (size_t route = 0; route < ROUTE_KIND_COUNT; route++) {
        const struct address *const address = launch->addresses[route];

        if (address == NULL)
            continue;
        add_pogamut_property(variables, &options,
                             xasprintf("pogamut.ut2004.%s.host=%s", route_kinds[route].pogamut,
                                       address_local_host(address).text));
        add_pogamut_property(variables, &options,
                             xasprintf("pogamut.ut2004.%s.port=%u", route_kinds[route].pogamut,
                                       address_port(address)));
    }
    if (controls & CONTROL_HASHES)
        buffer_printf(&options, " " STABLE_JVM_HASHES);
    if (controls & CONTROL_VIRTUAL_TIME)
        buffer_printf(&options, " " REPEATABLE_JVM " -XX:ActiveProcessorCount=%" PRId64,
                      launch->setup->settings.processors);
    if (controls & (CONTROL_VIRTUAL_TIME | CONTROL_RANDOM))
        buffer_printf(&options, " -agentpath:%s", files->library_path);
    if (tmpdir != NULL)
        buffer_printf(&options, " -Djava.io.tmpdir=%s", tmpdir);
    /* Older JVMs lack some of these. */
    ARRAY_PUSH(variables, xasprintf(JAVA_OPTIONS_VARIABLE "=-XX:+IgnoreUnrecognizedVMOptions %s",
                                    buffer_text(&options)));
    buffer_free(&options);
}

string_list environment_variables(char *const *inherited, int64_t controls,
                                  const struct bot_launch *launch, const struct shared_files *files,
                                  const char *tmpdir)
{
    string_list variables = {0};

    ARRAY_PUSH(&variables,
               xasprintf("GBTAPE_HOST=%s", address_local_host(launch->addresses[ROUTE_BOT]).text));
    for (size_t route = 0; route < ROUTE_KIND_COUNT; route++)
        if (launch->addresses[route] != NULL)
            ARRAY_PUSH(&variables, xasprintf("%s=%u", route_kinds[route].variable,
                                             address_port(launch->addresses[route])));
    add_java_options(&variables, controls, launch, files, tmpdir);
    if (tmpdir != NULL)
        ARRAY_PUSH(&variables, xasprintf("TMPDIR=%s", tmpdir));
    if (controls & CONTROL_HASHES) {
        ARRAY_PUSH(&variables, xstrdup("PYTHONHASHSEED=0"));
        ARRAY_PUSH(&variables, xstrdup("PERL_HASH_SEED=0"));
    }
    if (controls & CONTROL_VIRTUAL_TIME) {
        ARRAY_PUSH(&variables, xasprintf("DOTNET_PROCESSOR_COUNT=%" PRId64,
                                         launch->setup->settings.processors));
        /* An idle pool would spin and read the clock for as long as chance has it. */
        ARRAY_PUSH(&variables, xstrdup("DOTNET_ThreadPool_UnfairSemaphoreSpinLimit=0"));
    }
    if (controls & CONTROL_RANDOM) {
        char *const node = xasprintf("--require=%s", files->node_script_path);
        char *const ruby = xasprintf("-r%s", files->ruby_script_path);

        extend(&variables, inherited, "NODE_OPTIONS", " ", node);
        extend(&variables, inherited, "RUBYOPT", " ", ruby);
        free(node);
        free(ruby);
    }
    extend(&variables, inherited, "LD_PRELOAD", ":", files->library_path);
    ARRAY_PUSH(&variables, xasprintf(SHARED_PAGE_VARIABLE "=%s", files->page_path));
    /* So that it can tell where its threads stand. */
    ARRAY_PUSH(&variables, xstrdup("PYTHONFAULTHANDLER=1"));
    /* A bot built with AddressSanitizer refuses to start with a library in front of it. */
    extend(&variables, inherited, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");
    ARRAY_PUSH(&variables, NULL);
    return variables;
}
