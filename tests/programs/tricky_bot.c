/*
 * A bot with the habits that make runs differ: it seeds its generator from the wall clock and from
 * getrandom, fires on a wall-clock timer, has slow ticks, and keeps threads that wake for ever.
 * Its arguments are quirks, NAME or NAME=VALUE, most of which plant a bug at a batch.
 */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/time.h>
#include <unistd.h>

#include "lib/protocol/message.h"
#include "lib/protocol/splitter.h"
#include "lib/util/clock.h"
#include "lib/util/rng.h"
#include "tests/programs/game.h"

static sem_t batch_has_ended;
static char **quirks;
static int server;
static struct rng generator;
static int64_t batch;
static int64_t last_shot_us;
static bool has_seen_first_trigger;
static _Atomic int64_t deaf_until_us;

static const char *quirk(const char *name)
{
    const size_t size = strlen(name);

    for (char **word = quirks; *word != NULL; word++)
        if (strncmp(*word, name, size) == 0 && ((*word)[size] == '=' || (*word)[size] == '\0'))
            return *word + size + ((*word)[size] == '=');
    return NULL;
}

static bool is_planted_here(const char *name)
{
    return quirk(name) != NULL && strtol(quirk(name), NULL, 10) == batch;
}

static void work_for(int64_t duration_us)
{
    for (const int64_t end_us = clock_monotonic_us() + duration_us; clock_monotonic_us() < end_us;)
        continue;
}

/* As a JVM sleeps. If the deadline were not shifted it would be years past, and never wait. */
static void wait_by_wall_clock(int64_t duration_us)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    const struct timespec deadline = clock_timespec(clock_unix_us() + duration_us);

    pthread_mutex_lock(&lock);
    while (pthread_cond_timedwait(&never, &lock, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&lock);
}

static void seed_generator(void)
{
    struct timeval now;
    uint32_t random = 0;

    gettimeofday(&now, NULL);
    if (getrandom(&random, sizeof random, 0) < 0)
        abort();
    generator.state = (uint64_t)(time(NULL) + now.tv_usec) + random;
    if (quirk("flaky"))
        generator.state += (uint64_t)getpid();
    dprintf(server, "MESSAGE {Text %lld %u}\r\n", (long long)now.tv_sec, random);
}

static void misbehave(void)
{
    if (is_planted_here("crash")) {
        fputs("out of cheese\n", stderr);
        exit(3);
    }
    if (is_planted_here("kill"))
        raise(SIGKILL);
    if (is_planted_here("leave"))
        exit(0);
    while (is_planted_here("hang"))
        pause();
    while (is_planted_here("spin"))
        work_for(SECOND);
    if (is_planted_here("extra"))
        dprintf(server, "JUMP\r\n");
}

static void think(void)
{
    /* Like Pogamut, which skips a batch that comes too soon after the last. */
    if (quirk("rests") && clock_monotonic_us() < deaf_until_us)
        return;
    if (quirk("slow") && batch % 5 == 0)
        work_for(8 * MILLISECOND);
    if (quirk("slow") && batch % 7 == 0)
        clock_sleep(8 * MILLISECOND);
    if (quirk("slow") && batch % 4 == 0)
        wait_by_wall_clock(4 * MILLISECOND);
    misbehave();
    dprintf(server, "MOVE {FirstLocation %d.0,%d.0,0.0} {Speed 1}\r\n",
            (int)rng_below(&generator, 1000) + is_planted_here("change"), (int)batch);
    if (clock_unix_us() - last_shot_us >= 30 * MILLISECOND) {
        last_shot_us = clock_unix_us();
        dprintf(server, "SHOOT {At %lld}\r\n", (long long)last_shot_us);
    }
    deaf_until_us = clock_monotonic_us() + 16 * MILLISECOND;
}

/* Fails on the second trigger only if it has seen the first; with another status otherwise. */
static void watch_for_triggers(struct span line)
{
    if (quirk("first") && span_contains(line, span_of(quirk("first"))))
        has_seen_first_trigger = true;
    if (!quirk("second") || !span_contains(line, span_of(quirk("second"))))
        return;
    puts(has_seen_first_trigger ? "both triggers" : "only the second trigger");
    if (!quirk("survive"))
        exit(has_seen_first_trigger ? 7 : 8);
}

static void *think_until_planted(void *unused)
{
    while (sem_wait(&batch_has_ended) == 0 && !is_planted_here("worker"))
        think();
    return unused;
}

static void hear(struct span line)
{
    const enum message_type type = message_type(line);

    watch_for_triggers(line);
    batch += type == GB_BEG;
    if (type == GB_HELLO_BOT)
        dprintf(server, "READY\r\n");
    else if (type == GB_PASSWORD)
        dprintf(server, "PASSWORD {Password sesame}\r\n");
    else if (type == GB_EHS && !quirk("mute"))
        dprintf(server, "%sINIT {Name Tricky} {Jmx %d}\r\n",
                quirk("pogamut") ? "CONF {Name Tricky}\r\n" : "", getpid());
    else if (type == GB_INITED)
        seed_generator();
    else if (type == GB_END && quirk("worker"))
        sem_post(&batch_has_ended);
    else if (type == GB_END)
        think();
}

static void *wait_for_ever(void *unused)
{
    for (;;)
        wait_by_wall_clock(SECOND);
    return unused;
}

static void *tick_for_ever(void *unused)
{
    for (;;)
        clock_sleep(20 * MILLISECOND);
    return unused;
}

static void *work_for_ever(void *unused)
{
    for (;;)
        work_for(SECOND);
    return unused;
}

int main(int argc, char **argv)
{
    static struct splitter lines;
    char bytes[4096];
    pthread_t thread;

    quirks = argv + (argc > 0);
    signal(SIGPIPE, SIG_IGN);
    sem_init(&batch_has_ended, 0, 0);
    if (quirk("worker"))
        pthread_create(&thread, NULL, think_until_planted, NULL);
    if (quirk("threads")) {
        pthread_create(&thread, NULL, wait_for_ever, NULL);
        pthread_create(&thread, NULL, tick_for_ever, NULL);
    }
    server = connect_to_game(quirk("port"));
    if (quirk("busy"))
        pthread_create(&thread, NULL, work_for_ever, NULL);
    for (;;) {
        while (quirk("poll") && poll(&(struct pollfd){server, POLLIN, 0}, 1, 0) == 0)
            clock_sleep(MILLISECOND);
        const ssize_t size = read(server, bytes, sizeof bytes);
        /* Like Pogamut, it takes the server's close for an error. */
        if (size <= 0)
            return 1;
        for (struct span rest = {bytes, (size_t)size}, line; splitter_next(&lines, &rest, &line);)
            hear(line);
    }
}
