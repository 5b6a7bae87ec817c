#include "lib/bot/process/bot.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/bot/files/earlier_state.h"
#include "lib/bot/files/folders.h"
#include "lib/bot/process/attachment.h"
#include "lib/bot/process/environment.h"
#include "lib/bot/process/process_tree.h"
#include "lib/bot/process/reaper.h"
#include "lib/bot/schedule/timings.h"
#include "lib/net/far_end.h"
#include "lib/net/socket.h"
#include "lib/protocol/splitter.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/rng.h"
#include "lib/util/secrets.h"

enum { STREAMS = 2, MESSAGES_AT_ONCE = 64 };

static const int64_t EARLIEST_MONOTONIC_ORIGIN_US = 1000 * SECOND;
static const uint64_t MONOTONIC_ORIGINS_MS = UINT64_C(1000000000);

struct bot {
    pid_t reaper;
    pid_t root;
    int control_fd;
    struct shared_files files;
    struct view view;
    struct idle_watch *watch;
    struct output_handler handler;
    struct splitter lines[STREAMS];
    bool is_held_up;
    bool has_ended;
    int wait_status;
};

static void fill_page(struct shared_page *page, const struct bot_options *options,
                      const struct bot_launch *launch)
{
    struct rng rng = {~(uint64_t)launch->seed};
    struct stat namespace = {0};

    stat("/proc/self/ns/pid", &namespace);
    page->has_virtual_time = options->controls & CONTROL_VIRTUAL_TIME;
    page->sets_random = options->controls & CONTROL_RANDOM;
    page->seed = launch->seed;
    page->wall_origin_us = launch->clock_origin_us;
    /* Java seeds its generators from this clock, so it goes by the seed. */
    page->monotonic_origin_us =
        EARLIEST_MONOTONIC_ORIGIN_US + (int64_t)rng_below(&rng, MONOTONIC_ORIGINS_MS) * MILLISECOND;
    page->is_live = launch->is_live;
    page->is_exact = options->is_exact;
    page->real_origin_us = launch->start_us;
    page->most_oversleep_us = launch->setup->settings.most_oversleep_us;
    page->clock_spacing_us = launch->setup->settings.clock_spacing_us;
    page->first_missed_timing_us = page->class_loaded_at_us = page->shares_key_generator_us = NEVER;
    page->attached_process = options->attachment ? options->attachment->process : 0;
    page->attached_wait_status = STATUS_OF_UNKNOWN_SIGNAL;
    page->owner = geteuid();
    page->pid_namespace = namespace.st_ino;
    page->redirect_count = launch->redirect_count;
    memcpy(page->redirects, launch->redirects, sizeof page->redirects);
}

static char *const *inherited_variables(const struct bot_options *options)
{
    return options->attachment ? options->attachment->lists[ATTACHMENT_VARIABLES].items : environ;
}

static bool make_files(struct bot *bot, const struct bot_options *options,
                       const struct bot_launch *launch, struct error *error)
{
    struct user_files *const user_files = xcalloc(1, sizeof *user_files);
    const timing_list timings = launch->follows_timings
                                    ? timings_decode(buffer_span(&launch->setup->timings))
                                    : (timing_list){0};

    folders_find_user_folders(user_files,
                              options->attachment ? options->attachment->process : getpid(),
                              environment_find(inherited_variables(options), "HOME"));
    const bool ok =
        shared_files_create(&bot->files, user_files, timings.items, timings.count, error);
    free(timings.items);
    free(user_files);
    if (!ok)
        return false;
    fill_page(bot->files.page, options, launch);
    if (launch->is_live)
        return earlier_state_watch(&bot->files.page->files, bot->files.page_path) ||
               FAIL_ERRNO(error, "cannot write to %s", bot->files.folder);
    return options->changes_real_files ||
           view_create(&bot->view, &bot->files.page->files, launch->setup, error);
}

static bool start_reaper(struct bot *bot, const struct bot_options *options,
                         const struct bot_launch *launch)
{
    struct reaper_message started = {.value = EPIPE};
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const struct attachment *const attachment = options->attachment;
    string_list words = environment_words(
        attachment ? attachment->lists[ATTACHMENT_WORDS].items : options->command, launch);
    char *const tmpdir = bot->view.scratch_folder != NULL ? view_tmpdir(&bot->view) : NULL;
    string_list variables = environment_variables(inherited_variables(options), options->controls,
                                                  launch, &bot->files, tmpdir);

    free(tmpdir);
    secrets_add_from_command(words.items, inherited_variables(options));
    bot->control_fd = ends[0];
    bot->reaper = fork();
    if (bot->reaper == 0)
        reaper_run(&(struct reaper_job){
            .words = words.items,
            .variables = variables.items,
            .shows_output = options->shows_output,
            .fixes_addresses = options->controls & CONTROL_HASHES,
            .shares_terminal = options->is_debugged,
            .attachment = attachment,
            .files = &bot->files,
            .view = &bot->view,
            .control_fd = ends[1],
        });
    close(ends[1]);
    bot->root = attachment ? attachment->process : bot->reaper;
    string_list_free(&words);
    string_list_free(&variables);
    if (bot->reaper < 0 || recv(bot->control_fd, &started, sizeof started, 0) < 0)
        return false;
    errno = started.value;
    return errno == 0;
}

struct bot *bot_start(const struct bot_options *options, const struct bot_launch *launch,
                      struct output_handler handler, struct error *error)
{
    struct bot *const bot = xmalloc(sizeof *bot);

    *bot = (struct bot){.control_fd = -1, .handler = handler};
    if (make_files(bot, options, launch, error)) {
        if (start_reaper(bot, options, launch)) {
            /* Watching takes two descriptors for each of its threads. */
            file_raise_descriptor_limit();
            bot->watch = idle_watch_new(bot->reaper, bot->files.page, options->is_debugged);
            return bot;
        }
        error_set(error, "%s", strerror(errno));
    }
    error_wrap(error, "cannot start the bot '%s'", options->command[0]);
    bot_free(bot);
    return NULL;
}

struct shared_page *bot_page(const struct bot *bot)
{
    return bot->files.page;
}

struct idle_watch *bot_watch(const struct bot *bot)
{
    return bot->watch;
}

pid_t bot_root(const struct bot *bot)
{
    return bot->root;
}

int bot_fd(const struct bot *bot)
{
    return bot->control_fd;
}

static void take_output(struct bot *bot, int stream, struct span bytes)
{
    const bool is_at_end = bytes.size == 0;
    struct span line;

    while (splitter_next(&bot->lines[stream], &bytes, &line))
        bot->handler.take(bot->handler.context, stream, line);
    if (is_at_end && splitter_finish(&bot->lines[stream], &line))
        bot->handler.take(bot->handler.context, stream, line);
}

static bool take_message(struct bot *bot)
{
    const size_t head_size = offsetof(struct reaper_message, bytes);
    struct reaper_message message;
    const ssize_t size = recv(bot->control_fd, &message, sizeof message, MSG_DONTWAIT);

    if (size < 0 && errno == EAGAIN)
        return false;
    if (size < (ssize_t)head_size) {
        close(bot->control_fd);
        bot->control_fd = -1;
        bot->has_ended = true;
    } else if (message.kind == REAPER_OUTPUT) {
        take_output(bot, message.value, (struct span){message.bytes, (size_t)size - head_size});
    } else if (message.kind == REAPER_ENDED) {
        bot->has_ended = true;
        bot->wait_status = message.value;
    } else {
        bot->is_held_up = message.value;
    }
    return true;
}

bool bot_listen(struct bot *bot)
{
    int count = 0;

    while (count < MESSAGES_AT_ONCE && bot->control_fd >= 0 && take_message(bot))
        count++;
    return count > 0;
}

bool bot_is_held_up(const struct bot *bot)
{
    return bot->is_held_up;
}

bool bot_has_ended(const struct bot *bot)
{
    return bot->has_ended;
}

int bot_wait_status(const struct bot *bot)
{
    return bot->wait_status;
}

/* 0 if the kernel will not say, or the socket was closed at once. */
static uint32_t far_inode(int fd)
{
    struct far_end far_end;

    return far_end_look_up(fd, &far_end) ? far_end.inode : 0;
}

bool bot_owns_connection(const struct bot *bot, int fd)
{
    const struct address near = socket_local_address(fd);
    const struct address far = socket_peer_address(fd);
    const uint32_t inode = far_inode(fd);

    if (inode != 0)
        return process_tree_find_socket(bot->root, inode) != 0;
    return strcmp(address_local_host(&near).text, address_local_host(&far).text) == 0;
}

pid_t bot_connecting_process(const struct bot *bot, int fd)
{
    return process_tree_find_socket(bot->root, far_inode(fd));
}

bool bot_controls_connection(const struct bot *bot, int fd)
{
    const uint32_t inode = far_inode(fd);

    return inode == 0 || shared_page_has_game_socket(bot->files.page, inode);
}

void bot_begin_stopping(struct bot *bot)
{
    shutdown(bot->control_fd, SHUT_WR);
}

char *bot_take_scratch_folder(struct bot *bot)
{
    char *const folder = bot->view.scratch_folder;

    bot->view.scratch_folder = NULL;
    return folder;
}

void bot_free(struct bot *bot)
{
    if (bot == NULL)
        return;
    if (bot->control_fd >= 0)
        close(bot->control_fd);
    if (bot->reaper > 0)
        waitpid(bot->reaper, NULL, 0);
    idle_watch_free(bot->watch);
    shared_files_free(&bot->files);
    view_free(&bot->view);
    splitter_free(&bot->lines[0]);
    splitter_free(&bot->lines[1]);
    free(bot);
}
