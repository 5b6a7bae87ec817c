#include "lib/bot/failure/lost_control.h"

#include <stdio.h>
#include <sys/stat.h>

#include "lib/util/file.h"
#include "lib/util/text.h"

static struct stat status_of(pid_t process, const char *name)
{
    struct stat status = {0};
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    stat(path, &status);
    return status;
}

static struct span launcher_fault(const struct shared_page *page)
{
    return (struct span){page->launcher_fault,
                         strnlen(page->launcher_fault, sizeof page->launcher_fault)};
}

/* NULL if only a launcher could tell. */
static const char *find_cause(const struct shared_page *page, pid_t process, struct span maps)
{
    if (process == 0 || maps.size == 0)
        return launcher_fault(page).size > 0
                   ? NULL
                   : "the program that connected is out of sight, in a container or another user's";
    if (status_of(process, "ns/pid").st_ino != page->pid_namespace)
        return "it runs in a container";
    if (!span_contains(maps, SPAN("/ld-")))
        return "it is a static program, which loads no library";
    if (span_contains(maps, SPAN("/ld-musl")))
        return "it is built on musl, and gbtape's library on glibc";
    if (status_of(process, "exe").st_mode & (S_ISUID | S_ISGID))
        return "it is a set-user-id or set-group-id program, which ignores LD_PRELOAD";
    if (!span_contains(maps, SPAN("/preload.so")) && launcher_fault(page).size == 0)
        return "it has not loaded gbtape's library, as a 32-bit program cannot";
    return launcher_fault(page).size > 0 ? NULL
                                         : "it makes its own system calls, as Go programs do";
}

void lost_control_explain(const struct bot *bot, int fd, struct buffer *out)
{
    const pid_t process = bot_connecting_process(bot, fd);
    char *const path = xasprintf("/proc/%d/maps", process);
    struct buffer maps = {0};
    struct error unused;

    file_read(path, &maps, &unused);
    const char *const cause = find_cause(bot_page(bot), process, buffer_span(&maps));
    text_append_printable(out, cause != NULL ? span_of(cause) : launcher_fault(bot_page(bot)));
    buffer_free(&maps);
    free(path);
}

static const char *find_own_setting(const struct output *output)
{
    static const char *const settings[] = {"preload.so",
                                           "LD_PRELOAD",
                                           "NODE_OPTIONS",
                                           "node_random.js",
                                           "RUBYOPT",
                                           "ruby_random.rb",
                                           "--random-seed",
                                           "-agentpath",
                                           "hashCode=2",
                                           "ActiveProcessorCount",
                                           "UsePerfData",
                                           "java.io.tmpdir",
                                           "PYTHONHASHSEED",
                                           "PYTHONFAULTHANDLER",
                                           "PERL_HASH_SEED",
                                           "ASAN_OPTIONS",
                                           "DOTNET_PROCESSOR_COUNT"};

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (output_mentions(output, settings[i]))
            return settings[i];
    return NULL;
}

void lost_control_advise(const struct bot *bot, bool has_crashed, const struct output *output,
                         struct buffer *out)
{
    const struct span fault = launcher_fault(bot_page(bot));
    const char *const setting = find_own_setting(output);

    if (setting != NULL)
        buffer_printf(out,
                      "  Its output names %s, which gbtape set. To see whether that is the "
                      "cause, give\n  --no-clock --no-random --no-stable-hashes.\n",
                      setting);
    if (fault.size > 0) {
        buffer_printf(out, "  gbtape could not lead it to its port, since ");
        text_append_printable(out, fault);
        buffer_printf(out, ".\n");
    }
    if ((!has_crashed && setting == NULL) || output_mentions(output, "refused"))
        buffer_printf(out, "  Give it the address with {host} and {port}, or have it read "
                           "GBTAPE_HOST and GBTAPE_PORT.\n");
}
