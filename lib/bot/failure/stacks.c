#include "lib/bot/failure/stacks.h"

#include <signal.h>
#include <sys/resource.h>

#include "lib/bot/process/process_tree.h"
#include "lib/bot/traffic_summary.h"

#define JVM_DEADLOCK "Found one Java-level deadlock"

enum { MOST_THREADS = 12, MOST_LINES_OF_A_THREAD = 7, STATUS_CAPACITY = 4096 };

static uint64_t caught_signals(struct thread_id id)
{
    char status[STATUS_CAPACITY];

    process_tree_read_once(id, "status", status, sizeof status);
    const char *const field = strstr(status, "SigCgt:");
    return field != NULL ? strtoull(field + strlen("SigCgt:"), NULL, 16) : 0;
}

bool stacks_request(pid_t root)
{
    thread_list threads = {0};
    bool has_asked = false;

    process_tree_list_threads(root, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        const struct thread_id id = threads.items[i];
        const uint64_t caught = id.thread == id.process ? caught_signals(id) : 0;
        const int wanted = caught >> (SIGQUIT - 1) & 1 ? SIGQUIT : SIGABRT;

        if (!(caught >> (wanted - 1) & 1))
            continue;
        prlimit(id.process, RLIMIT_CORE, &(struct rlimit){0}, NULL);
        has_asked |= kill(id.process, wanted) == 0;
    }
    free(threads.items);
    return has_asked;
}

static bool is_frame_of_jdk(struct span line)
{
    return span_starts_with(line, SPAN("\tat java.")) ||
           span_starts_with(line, SPAN("\tat jdk.")) || span_starts_with(line, SPAN("\tat sun."));
}

/* A thread that is only in the runtime's own code says nothing about the bot. */
static bool has_own_frame(struct span thread)
{
    for (struct span line; thread.size > 0;) {
        span_cut(&thread, '\n', &line);
        if ((span_starts_with(line, SPAN("\tat ")) && !is_frame_of_jdk(line)) ||
            span_starts_with(line, SPAN("  File \"")) ||
            span_starts_with(line, SPAN("goroutine ")) || span_starts_with(line, SPAN("  at ")))
            return true;
    }
    return false;
}

static void append_thread(struct span thread, struct buffer *out)
{
    size_t count = 0;

    for (struct span line; thread.size > 0 && count < MOST_LINES_OF_A_THREAD;) {
        span_cut(&thread, '\n', &line);
        /* The JVM follows a thread's name with a line's worth of figures. */
        const char *const name_end =
            line.size > 0 && line.data[0] == '"' ? memrchr(line.data, '"', line.size) : NULL;
        if (name_end != NULL)
            line.size = (size_t)(name_end - line.data) + 1;
        if (!is_frame_of_jdk(line)) {
            traffic_summary_append_quote(out, line);
            count++;
        }
    }
}

static struct span take_paragraph(struct span *rest)
{
    const char *const end = memmem(rest->data, rest->size, "\n\n", 2);
    const struct span paragraph = span_head(*rest, end ? (size_t)(end - rest->data) : rest->size);

    *rest = span_skip(*rest, end ? paragraph.size + 2 : rest->size);
    return paragraph;
}

void stacks_append(struct span dump, struct buffer *out)
{
    /* After its threads, a JVM that has found a deadlock prints those in it again. */
    const char *const deadlock = memmem(dump.data, dump.size, JVM_DEADLOCK, strlen(JVM_DEADLOCK));
    size_t count = 0;

    dump = span_head(dump, deadlock ? (size_t)(deadlock - dump.data) : dump.size);
    for (int wants_blocked = true; wants_blocked >= false; wants_blocked--) {
        for (struct span rest = dump; rest.size > 0 && count < MOST_THREADS;) {
            const struct span thread = take_paragraph(&rest);

            if (!has_own_frame(thread) || span_contains(thread, SPAN(": BLOCKED")) != wants_blocked)
                continue;
            if (count++ == 0)
                buffer_printf(out, "  Where its threads stand%s:\n",
                              deadlock ? "; the JVM has found a deadlock" : "");
            append_thread(thread, out);
        }
    }
}
