#include "lib/bot/bot.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/bot/environment.h"
#include "lib/bot/keeper.h"
#include "lib/bot/process_tree.h"
#include "lib/bot/shared_page.h"
#include "lib/net/far_end.h"
#include "lib/net/socket.h"
#include "lib/util/clock.h"
#include "lib/util/embed.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/rng.h"

/* Inside the program, so that there is no second file to install or to find. */
EMBED(preload_library, "preload.so");

static const uint64_t RANGE_OF_ORIGINS_US = UINT64_C(365) * 24 * 3600 * SECOND;

/* The shared page comes first, since the preloaded library maps the start of the file. */
struct mapping {
    struct shared_page shared;
    struct keeper_report report;
};

struct bot {
    pid_t keeper;
    int control_fd;
    int library_fd;
    int page_fd;
    struct mapping *page;
    struct idle_watch *watch;
    bool has_ended_by_itself;
};

int64_t bot_clock_origin_for(int64_t seed)
{
    return DEFAULT_CLOCK_ORIGIN_US +
           (int64_t)rng_below(&(struct rng){(uint64_t)seed}, RANGE_OF_ORIGINS_US);
}

void bot_apply_seed(const struct bot_options *options, struct connection *connection)
{
    if (options->seed == BOT_UNSET || options->seed == connection->seed)
        return;
    connection->seed = options->seed;
    connection->clock_origin_us = bot_clock_origin_for(options->seed);
}

static bool share_page(struct bot *bot, const struct bot_launch *launch)
{
    bot->library_fd = memfd_create("gbtape-preload.so", MFD_CLOEXEC);
    bot->page_fd = memfd_create("gbtape-page", MFD_CLOEXEC);
    if (bot->library_fd < 0 || bot->page_fd < 0 ||
        !file_write_all(bot->library_fd, EMBEDDED(preload_library)) ||
        ftruncate(bot->page_fd, sizeof *bot->page) != 0)
        return false;
    void *const page =
        mmap(NULL, sizeof *bot->page, PROT_READ | PROT_WRITE, MAP_SHARED, bot->page_fd, 0);
    if (page == MAP_FAILED)
        return false;
    bot->page = page;
    bot->page->shared.unix_us = launch->clock_origin_us;
    bot->page->shared.seed = launch->seed;
    bot->page->shared.sets_clock = launch->controls & CONTROL_CLOCK;
    bot->page->shared.sets_random = launch->controls & CONTROL_RANDOM;
    return true;
}

static bool start_keeper(struct bot *bot, const struct bot_options *options,
                         const struct bot_launch *launch)
{
    int ends[2];
    char started = 0;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    string_list words = environment_words(options->command, launch);
    string_list variables = environment_variables(launch, bot->library_fd, bot->page_fd);
    bot->control_fd = ends[0];
    bot->keeper = fork();
    if (bot->keeper == 0)
        keeper_run(&(struct keeper_job){
            .words = words.items,
            .variables = variables.items,
            .shows_output = options->shows_output,
            .pattern = options->pattern,
            .report = &bot->page->report,
            .control_fd = ends[1],
        });
    close(ends[1]);
    string_list_free(&words);
    string_list_free(&variables);
    if (bot->keeper < 0)
        return false;
    const bool has_answered = read(bot->control_fd, &started, 1) == 1;
    errno = bot->page->report.start_errno;
    return has_answered && errno == 0;
}

struct bot *bot_start(const struct bot_options *options, const struct bot_launch *launch,
                      struct error *error)
{
    struct bot *const bot = xcalloc(1, sizeof *bot);

    bot->control_fd = -1;
    if (share_page(bot, launch) && start_keeper(bot, options, launch)) {
        /* Watching takes two descriptors for each of its threads. */
        file_raise_descriptor_limit();
        bot->watch = idle_watch_new(bot->keeper);
        return bot;
    }
    error_set_errno(error, "cannot start the bot '%s'", options->command[0]);
    bot_free(bot);
    return NULL;
}

void bot_set_clock(struct bot *bot, int64_t unix_us)
{
    bot->page->shared.unix_us = unix_us;
}

enum activity bot_activity(struct bot *bot)
{
    return idle_watch_probe(bot->watch);
}

bool bot_owns_connection(const struct bot *bot, int fd)
{
    const struct address near = socket_local_address(fd);
    const struct address far = socket_peer_address(fd);
    struct far_end far_end;

    /* A socket that was closed at once has no inode any more. */
    if (far_end_look_up(fd, &far_end) && far_end.inode != 0)
        return process_tree_holds_socket(bot->keeper, far_end.inode);
    return strcmp(address_local_host(&near).text, address_local_host(&far).text) == 0;
}

int bot_end_fd(const struct bot *bot)
{
    return bot->control_fd;
}

bool bot_has_ended(const struct bot *bot)
{
    return bot->page->report.has_ended;
}

bool bot_stop(struct bot *bot, int64_t grace_us)
{
    const int64_t deadline_us = clock_monotonic_us() + grace_us;

    if (bot->keeper <= 0)
        return bot->has_ended_by_itself;
    while (!bot_has_ended(bot) && !interrupt_requested() && clock_monotonic_us() < deadline_us)
        interrupt_poll(&(struct pollfd){.fd = bot->control_fd, .events = POLLIN}, 1, deadline_us);
    bot->has_ended_by_itself = bot_has_ended(bot);
    shutdown(bot->control_fd, SHUT_WR);
    waitpid(bot->keeper, NULL, 0);
    bot->keeper = 0;
    return bot->has_ended_by_itself;
}

int bot_wait_status(const struct bot *bot)
{
    return bot->page->report.wait_status;
}

bool bot_output_has_matched(const struct bot *bot)
{
    return bot->page->report.has_matched;
}

void bot_append_output_tail(const struct bot *bot, struct buffer *out)
{
    const struct keeper_report *const report = &bot->page->report;
    const size_t end = report->output_bytes;

    for (size_t at = end > KEEPER_TAIL_BYTES ? end - KEEPER_TAIL_BYTES : 0; at < end; at++)
        buffer_push(out, report->tail[at % KEEPER_TAIL_BYTES]);
}

void bot_free(struct bot *bot)
{
    if (bot == NULL)
        return;
    bot_stop(bot, 0);
    idle_watch_free(bot->watch);
    if (bot->page != NULL)
        munmap(bot->page, sizeof *bot->page);
    const int fds[] = {bot->control_fd, bot->library_fd, bot->page_fd};
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        if (fds[i] >= 0)
            close(fds[i]);
    free(bot);
}
