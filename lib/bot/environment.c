#include "lib/bot/environment.h"

#include <inttypes.h>
#include <unistd.h>

#include "lib/bot/shared_page.h"
#include "lib/util/buffer.h"

#define STABLE_JVM_HASHES "-XX:+UnlockExperimentalVMOptions -XX:hashCode=2"

static const char *const pogamut_roles[ROLE_COUNT] = {"bot", "server", "observer"};

void string_list_free(string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

static char *fill_in(struct span word, const struct address *address)
{
    const struct span host = SPAN("{host}");
    const struct span port = SPAN("{port}");
    struct buffer filled = {0};

    while (word.size > 0) {
        if (span_starts_with(word, host)) {
            buffer_printf(&filled, "%s", address_local_host(address).text);
            word = span_skip(word, host.size);
        } else if (span_starts_with(word, port)) {
            buffer_printf(&filled, "%u", address_port(address));
            word = span_skip(word, port.size);
        } else {
            buffer_push(&filled, word.data[0]);
            word = span_skip(word, 1);
        }
    }
    buffer_push(&filled, '\0');
    return filled.data;
}

string_list environment_words(char *const *command, const struct bot_launch *launch)
{
    string_list words = {0};

    for (; *command != NULL; command++) {
        ARRAY_PUSH(&words, fill_in(span_of(*command), launch->addresses[ROLE_BOT]));
        /* Node mixes its process id into Math.random, and takes a seed in no other way. */
        if (words.count == 1 && (launch->controls & CONTROL_RANDOM) &&
            strcmp(basename(*command), "node") == 0)
            ARRAY_PUSH(&words,
                       xasprintf("--random-seed=%" PRIu64, (uint64_t)launch->seed % INT32_MAX + 1));
    }
    ARRAY_PUSH(&words, NULL);
    return words;
}

/* Adds to what the variable holds already. */
static void extend(string_list *variables, const char *name, const char *separator,
                   const char *addition)
{
    const char *const old = getenv(name);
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

static void add_java_options(string_list *variables, const struct bot_launch *launch)
{
    struct buffer options = {0};

    for (size_t role = 0; role < ROLE_COUNT; role++) {
        const struct address *const address = launch->addresses[role];

        if (address == NULL)
            continue;
        add_pogamut_property(variables, &options,
                             xasprintf("pogamut.ut2004.%s.host=%s", pogamut_roles[role],
                                       address_local_host(address).text));
        add_pogamut_property(
            variables, &options,
            xasprintf("pogamut.ut2004.%s.port=%u", pogamut_roles[role], address_port(address)));
    }
    if (launch->controls & CONTROL_HASHES)
        buffer_printf(&options, " " STABLE_JVM_HASHES);
    extend(variables, "JAVA_TOOL_OPTIONS", " ", buffer_text(&options));
    buffer_free(&options);
}

string_list environment_variables(const struct bot_launch *launch, int library_fd, int page_fd)
{
    const struct address *const address = launch->addresses[ROLE_BOT];
    string_list variables = {0};

    ARRAY_PUSH(&variables, xasprintf("GBTAPE_HOST=%s", address_local_host(address).text));
    ARRAY_PUSH(&variables, xasprintf("GBTAPE_PORT=%u", address_port(address)));
    add_java_options(&variables, launch);
    if (launch->controls & CONTROL_HASHES) {
        ARRAY_PUSH(&variables, xstrdup("PYTHONHASHSEED=0"));
        ARRAY_PUSH(&variables, xstrdup("PERL_HASH_SEED=0"));
    }
    if (launch->controls & (CONTROL_CLOCK | CONTROL_RANDOM)) {
        /* By way of /proc, so that they are found even by a child that inherits no descriptors. */
        char *const library = xasprintf("/proc/%d/fd/%d", getpid(), library_fd);

        extend(&variables, "LD_PRELOAD", ":", library);
        ARRAY_PUSH(&variables,
                   xasprintf(SHARED_PAGE_VARIABLE "=/proc/%d/fd/%d", getpid(), page_fd));
        /* A bot built with AddressSanitizer refuses to start with a library in front of it. */
        extend(&variables, "ASAN_OPTIONS", ":", "verify_asan_link_order=0");
        free(library);
    }
    ARRAY_PUSH(&variables, NULL);
    return variables;
}
