#include "lib/bot/process/process_tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/util/clock.h"

enum { PATH_CAPACITY = 64, CHILDREN_CAPACITY = 4096 };

int process_tree_open(struct thread_id id, const char *name)
{
    char path[PATH_CAPACITY];

    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", id.process, id.thread, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

bool process_tree_read(int fd, char *text, size_t capacity)
{
    const ssize_t size = fd >= 0 ? pread(fd, text, capacity - 1, 0) : -1;

    text[size > 0 ? size : 0] = '\0';
    return size >= 0;
}

bool process_tree_read_once(struct thread_id id, const char *name, char *text, size_t capacity)
{
    const int fd = process_tree_open(id, name);
    const bool is_read = process_tree_read(fd, text, capacity);

    if (fd >= 0)
        close(fd);
    return is_read;
}

int64_t process_tree_own_cpu_us(pid_t process)
{
    clockid_t clock = 0;
    struct timespec used;

    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return used.tv_sec * SECOND + used.tv_nsec / 1000;
}

int64_t process_tree_reaped_cpu_us(int stat_fd)
{
    enum { FIELDS_FROM_NAME_TO_CUTIME = 14 };
    char stat[512];

    process_tree_read(stat_fd, stat, sizeof stat);
    char *field = strrchr(stat, ')');

    for (int i = 0; i < FIELDS_FROM_NAME_TO_CUTIME && field != NULL; i++)
        field = strchr(field + 1, ' ');
    if (field == NULL)
        return 0;
    const int64_t user_ticks = strtoll(field, &field, 10);

    return (user_ticks + strtoll(field, NULL, 10)) * SECOND / sysconf(_SC_CLK_TCK);
}

static DIR *open_folder(pid_t process, const char *name)
{
    char path[PATH_CAPACITY];

    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return opendir(path);
}

static void add_threads_of(pid_t process, thread_list *threads)
{
    DIR *const tasks = open_folder(process, "task");

    if (tasks == NULL)
        return;
    for (const struct dirent *task; (task = readdir(tasks)) != NULL;)
        if (task->d_name[0] != '.')
            ARRAY_PUSH(threads, (struct thread_id){process, (pid_t)strtol(task->d_name, NULL, 10)});
    closedir(tasks);
}

void process_tree_list_threads(pid_t root, thread_list *threads)
{
    const size_t first = threads->count;

    add_threads_of(root, threads);
    for (size_t i = first; i < threads->count; i++) {
        char children[CHILDREN_CAPACITY];
        char *rest = children;

        process_tree_read_once(threads->items[i], "children", children, sizeof children);
        for (long child; (child = strtol(rest, &rest, 10)) > 0;)
            add_threads_of((pid_t)child, threads);
    }
}

static bool process_holds(pid_t process, const char *target)
{
    DIR *const fds = open_folder(process, "fd");
    bool is_held = false;

    if (fds == NULL)
        return false;
    for (const struct dirent *fd; !is_held && (fd = readdir(fds)) != NULL;) {
        char link[PATH_CAPACITY] = "";

        is_held = readlinkat(dirfd(fds), fd->d_name, link, sizeof link - 1) > 0 &&
                  strcmp(link, target) == 0;
    }
    closedir(fds);
    return is_held;
}

pid_t process_tree_find_socket(pid_t root, uint32_t inode)
{
    thread_list threads = {0};
    char target[PATH_CAPACITY];
    pid_t holder = 0;

    snprintf(target, sizeof target, "socket:[%" PRIu32 "]", inode);
    process_tree_list_threads(root, &threads);
    for (size_t i = 0; i < threads.count && holder == 0; i++)
        if (threads.items[i].thread == threads.items[i].process &&
            process_holds(threads.items[i].process, target))
            holder = threads.items[i].process;
    free(threads.items);
    return holder;
}

bool process_tree_is_traced(pid_t root, pid_t process)
{
    thread_list threads = {0};
    char status[1024];
    bool is_traced = false;

    process_tree_list_threads(root, &threads);
    for (size_t i = 0; i < threads.count && !is_traced; i++)
        is_traced = threads.items[i].thread == process &&
                    process_tree_read_once(threads.items[i], "status", status, sizeof status) &&
                    strstr(status, "\nTracerPid:\t0\n") == NULL;
    free(threads.items);
    return is_traced;
}

void process_tree_signal(pid_t root, int signal_number)
{
    thread_list threads = {0};

    process_tree_list_threads(root, &threads);
    for (size_t i = 0; i < threads.count; i++)
        if (threads.items[i].thread == threads.items[i].process &&
            threads.items[i].process != getpid())
            kill(threads.items[i].process, signal_number);
    free(threads.items);
}
