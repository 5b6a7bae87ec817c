#include "lib/preload/runtimes.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/preload/jdwp.h"
#include "lib/preload/preload.h"
#include "lib/preload/random.h"

#define NODE_SEED_OPTION "--random-seed="
#define NODE_SEEDED_VARIABLE "GBTAPE_SEEDED_NODE"

enum { LARGEST_FRAME = 4096 };

static atomic_bool has_jvm;
static _Atomic uintptr_t jvm_start;
static _Atomic uintptr_t jvm_end;

static bool is_jvm_library(const char *path)
{
    return path != NULL && strcmp(basename(path), "libjvm.so") == 0;
}

static int find_jvm_code(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (size_t i = 0; i < library->dlpi_phnum && is_jvm_library(library->dlpi_name); i++) {
        if (library->dlpi_phdr[i].p_type == PT_LOAD && (library->dlpi_phdr[i].p_flags & PF_X)) {
            jvm_start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            jvm_end = jvm_start + library->dlpi_phdr[i].p_memsz;
        }
    }
    return jvm_end != 0;
}

static bool is_in_jvm(const void *address)
{
    if (has_jvm && jvm_end == 0)
        dl_iterate_phdr(find_jvm_code, NULL);
    return (uintptr_t)address >= jvm_start && (uintptr_t)address < jvm_end;
}

bool runtimes_sleep_is_work(const void *caller)
{
    return is_in_jvm(caller);
}

/*
 * Java code and the JVM's bookkeeping read a clock through one function, so its caller tells them
 * apart. HotSpot is built with frame pointers: a frame starts with the one before, and a return
 * address.
 */
const void *runtimes_inner_reader(const void *caller, const void *const *frame)
{
    if (!is_in_jvm(caller))
        return NULL;
    const void *const *const outer = frame[0];
    return (uintptr_t)outer - (uintptr_t)frame < LARGEST_FRAME && is_in_jvm(outer[1]) ? outer[1]
                                                                                      : NULL;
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

    jdwp_note_library(name);
    if (is_jvm_library(name))
        has_jvm = true;
    if (name != NULL && strcmp(name, "librt.so.1") == 0 && preload_is_virtual() &&
        dladdr(&inside, &self) != 0)
        name = self.dli_fname;
    return real(name, flags);
}

static int announce_uncaught(const char *event, void *arguments, void *unused)
{
    (void)arguments, (void)unused;
    if (strcmp(event, "sys.excepthook") == 0)
        dprintf(STDERR_FILENO, "Exception in thread MainThread:\n");
    return 0;
}

/* Python prints an uncaught exception as it does a logged one, except in its other threads. */
__attribute__((constructor)) static void watch_python(void)
{
    void *const symbol = dlsym(RTLD_DEFAULT, "PySys_AddAuditHook");
    int (*add_hook)(int (*)(const char *, void *, void *), void *) = NULL;

    memcpy((void *)&add_hook, &symbol, sizeof symbol);
    if (add_hook != NULL && preload_page()->pid_namespace != 0)
        add_hook(announce_uncaught, NULL);
}

/* Node mixes its process id into Math.random, and takes a seed only on its command line. */
__attribute__((constructor)) static void seed_node(int count, char **words)
{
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
    execv(preload_program_path(), seeded);
    free((void *)seeded);
}
