#include "lib/bot/preload/runtimes.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "lib/bot/preload/preload.h"
#include "lib/bot/preload/random.h"

#define NODE_SEED_OPTION "--random-seed="
#define NODE_SEEDED_VARIABLE "GBTAPE_SEEDED_NODE"

bool runtimes_sleep_is_work(const void *caller)
{
    static THREAD_LOCAL const void *last_caller;
    static THREAD_LOCAL bool is_work;
    Dl_info place;

    if (caller != last_caller)
        is_work =
            dladdr(caller, &place) != 0 && strcmp(basename(place.dli_fname), "libjvm.so") == 0;
    last_caller = caller;
    return is_work;
}

/*
 * OpenJDK 8 looks clock_gettime up in librt, which would go past this library. It gets this one,
 * through which glibc's other functions are found as well. The last call must stay a tail call,
 * since glibc searches by who called.
 */
EXPORT void *dlopen(const char *name, int flags)
{
    FIND_REAL(dlopen);
    static const char inside = 0;
    static Dl_info self;

    if (name != NULL && strcmp(name, "librt.so.1") == 0 && preload_is_virtual() &&
        dladdr(&inside, &self) != 0)
        name = self.dli_fname;
    return real(name, flags);
}

/* Node mixes its process id into Math.random, and takes a seed only on its command line. */
__attribute__((constructor)) static void seed_node(int count, char **words)
{
    const unsigned long program = getauxval(AT_EXECFN);
    const char *path = NULL;
    char option[48];

    if (count < 1 || !preload_page()->sets_random ||
        (strcmp(basename(words[0]), "node") != 0 && strcmp(basename(words[0]), "nodejs") != 0))
        return;
    /* Its children are given its options, so the process id tells whose this one is. */
    snprintf(option, sizeof option, "%d", getpid());
    const char *const last_seeded = getenv(NODE_SEEDED_VARIABLE);
    const bool is_child = last_seeded != NULL;
    if (is_child && strcmp(last_seeded, option) == 0)
        return;
    setenv(NODE_SEEDED_VARIABLE, option, true);
    snprintf(option, sizeof option, NODE_SEED_OPTION "%" PRIu64,
             ((uint64_t)preload_page()->seed + random_stream()) % INT32_MAX + 1);

    char **const seeded = calloc((size_t)count + 2, sizeof *seeded);
    const bool has_seed =
        is_child && count > 1 && strncmp(words[1], NODE_SEED_OPTION, strlen(NODE_SEED_OPTION)) == 0;
    if (seeded == NULL)
        return;
    seeded[0] = words[0];
    seeded[1] = option;
    for (int i = 1 + has_seed; i < count; i++)
        seeded[i + !has_seed] = words[i];
    memcpy((void *)&path, &program, sizeof program);
    execv(path, seeded);
    free((void *)seeded);
}
