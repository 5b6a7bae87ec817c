#include "lib/preload/processes.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/preload/thread_time.h"
#include "lib/preload/wait.h"
#include "lib/util/rng.h"

static struct process_entry self;
static uint64_t process_name;
static bool has_connected;
static THREAD_LOCAL uint64_t thread_name;
static THREAD_LOCAL uint64_t children;

static uint64_t mix(uint64_t a, uint64_t b)
{
    return rng_next(&(struct rng){rng_next(&(struct rng){a}) + b});
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    do
        hash = mix(hash, (unsigned char)*text);
    while (*text++ != '\0');
    return hash;
}

static size_t entry_count(const struct process_log *log)
{
    return log->count < MOST_PROCESSES ? log->count : MOST_PROCESSES;
}

static void add_entry(struct process_log *log, struct process_entry entry)
{
    const size_t index = log->count++;

    entry.process = getpid();
    if (index < MOST_PROCESSES)
        log->entries[index] = entry;
}

/* An entry of this very process is of the program that it ran before. */
static void note_ended(struct process_log *log)
{
    for (struct process_entry *entry = log->entries; entry < log->entries + entry_count(log);
         entry++)
        if (!entry->has_ended && !entry->is_worker)
            entry->has_ended =
                entry->process == getpid() || (kill(entry->process, 0) != 0 && errno == ESRCH);
}

/* The lowest that no running process has: of this program, or else of any. */
static uint64_t free_number(const struct process_log *log, bool of_any_program)
{
    bool is_taken[MOST_PROCESSES + 1] = {false};
    uint64_t number = 0;

    for (const struct process_entry *entry = log->entries; entry < log->entries + entry_count(log);
         entry++)
        if (!entry->has_ended && (of_any_program || entry->program == self.program) &&
            entry->number < MOST_PROCESSES)
            is_taken[entry->number] = true;
    while (is_taken[number])
        number++;
    return log->count < MOST_PROCESSES ? number : log->count;
}

uint64_t processes_take_random_stream(void)
{
    struct process_log *const log = &preload_page()->random_streams;
    struct process_entry entry = self;
    uint64_t repeats = 0;

    if (preload_page()->socket_count == 0)
        note_ended(log);
    entry.number = free_number(log, true);
    for (const struct process_entry *other = log->entries; other < log->entries + entry_count(log);
         other++) {
        entry.is_worker |= other->process == getppid() && other->program == self.program;
        repeats += other->command == self.command && other->number == entry.number;
    }
    add_entry(log, entry);
    return entry.number | repeats << 32;
}

static void count_child(void)
{
    children++;
}

static void become_child(void)
{
    process_name = mix(processes_thread_name(), children);
    has_connected = false;
    thread_time_add_offset((int64_t)(children % 1000) * preload_page()->clock_spacing_us);
    children = 0;
}

/* A script that runs `date` until a time has come must see the time pass. */
static bool has_run_before(const struct process_log *log)
{
    for (size_t i = 0; i < entry_count(log); i++)
        if (log->entries[i].command == self.command)
            return true;
    return log->count >= MOST_PROCESSES;
}

/* After the constructors that start the program anew. */
__attribute__((constructor(200))) static void note_start(int count, char **words)
{
    struct shared_page *const page = preload_page();
    const int saved_errno = errno;

    self.program = self.command = count > 0 ? mix_text(0, basename(words[0])) : 0;
    for (int i = 1; i < count; i++)
        self.command = mix_text(self.command, words[i]);
    if (!page->has_virtual_time)
        return;
    /* Programs that start together are numbered one by one. */
    if (page->clock_spacing_us > 0)
        wait_for_turn();
    thread_time_note_expiry(0);
    if (!has_run_before(&page->starts))
        thread_time_start_at(page->now_us);
    note_ended(&page->starts);
    struct process_entry entry = self;
    entry.number = free_number(&page->starts, false);
    add_entry(&page->starts, entry);
    /* Many generators are seeded from the clock, so two copies of a bot must not see the same. */
    thread_time_add_offset((int64_t)(entry.number % 1000) * page->clock_spacing_us);
    process_name = mix(self.program, entry.number);
    pthread_atfork(count_child, NULL, become_child);
    errno = saved_errno;
}

void processes_note_connection(void)
{
    struct shared_page *const page = preload_page();
    const int64_t start_us = thread_time_start_us();

    page->now_us -= start_us;
    for (size_t i = 0; start_us > 0 && i < page->slots_used && i < MOST_WAITS; i++) {
        page->slots[i].since_us -= start_us;
        if (page->slots[i].deadline_us != NEVER)
            page->slots[i].deadline_us -= start_us;
    }
    /* The program's name, and how many threads its runtime starts, may differ in a replay. */
    if (!has_connected)
        process_name = page->socket_count;
    has_connected = true;
    children = (page->socket_count + 1) << 32;
}

uint64_t processes_thread_name(void)
{
    return mix(process_name, thread_name) >> 1 | 1;
}

struct new_thread {
    void *(*run)(void *);
    void *argument;
    uint64_t name;
};

static void *run_thread(void *memory)
{
    const struct new_thread thread = *(struct new_thread *)memory;

    free(memory);
    thread_name = thread.name;
    return thread.run(thread.argument);
}

EXPORT int pthread_create(pthread_t *restrict handle, const pthread_attr_t *restrict attributes,
                          void *(*run)(void *), void *restrict argument)
{
    FIND_REAL(pthread_create);
    struct new_thread *const thread = malloc(sizeof *thread);

    if (thread == NULL)
        return EAGAIN;
    *thread = (struct new_thread){run, argument, mix(thread_name, ++children)};
    const int cause = real(handle, attributes, run_thread, thread);
    if (cause != 0)
        free(thread);
    return cause;
}
