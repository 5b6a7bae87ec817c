#include "lib/preload/jvm_agent.h"

#include <string.h>

#include "lib/preload/wait.h"

/*
 * JNI and JVMTI hand out a pointer to a table of functions. The places in those tables are fixed by
 * the two standards, so building gbtape needs no JDK.
 */
typedef const any_function *interface;
enum {
    JNI_GET_ENV = 6,
    JVMTI_VERSION_1 = 0x30010000,
    JVMTI_ENABLE = 1,
    JVMTI_THREAD_START = 52,
    JVMTI_CLASS_LOAD = 55
};
enum {
    JVMTI_SET_EVENT_NOTIFICATION_MODE = 1,
    JVMTI_DEALLOCATE = 46,
    JVMTI_GET_CLASS_SIGNATURE = 47,
    JVMTI_GET_METHOD_DECLARING_CLASS = 64,
    JVMTI_GET_STACK_TRACE = 103,
    JVMTI_SET_EVENT_CALLBACKS = 121,
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define CALL(table, place, ...) ((int32_t(*)(interface *, __VA_ARGS__))(*(table))[place])

enum { MOST_FRAMES = 64 };

struct java_frame {
    void *method;
    int64_t location;
};

int32_t Agent_OnLoad(interface *vm, const char *options, void *reserved);

static interface *tool;
static THREAD_LOCAL bool is_java_thread;

/* Pogamut starts a team's bots on a pool, whose threads would race if they began together. */
static void note_thread_start(void)
{
    is_java_thread = true;
    if (preload_page()->clock_spacing_us > 0)
        wait_for_turn();
}

static void note_class_load(void)
{
    preload_page()->class_loaded_at_us = preload_page()->now_us;
}

static void enable(int event)
{
    CALL(tool, JVMTI_SET_EVENT_NOTIFICATION_MODE, int, int, void *, ...)
    (tool, JVMTI_ENABLE, event, NULL);
}

EXPORT int32_t Agent_OnLoad(interface *vm, const char *options, void *reserved)
{
    const any_function callbacks[] = {NULL, NULL, note_thread_start, NULL, NULL, note_class_load};

    (void)options, (void)reserved;
    is_java_thread = true;
    if (CALL(vm, JNI_GET_ENV, interface **, int32_t)(vm, &tool, JVMTI_VERSION_1) != 0)
        return 0;
    CALL(tool, JVMTI_SET_EVENT_CALLBACKS, const any_function *, int32_t)
    (tool, callbacks, sizeof callbacks);
    enable(JVMTI_THREAD_START);
    if (preload_page()->is_live)
        enable(JVMTI_CLASS_LOAD);
    return 0;
}

bool jvm_agent_is_inner_thread(void)
{
    return tool != NULL && !is_java_thread;
}

static bool is_of_key_class(void *method)
{
    static const char *const parts[] = {"ssl", "tls", "crypto", "KeyPair", "KeyGen", "ssh"};
    void *class = NULL;
    char *name = NULL;
    bool is_found = false;

    if (CALL(tool, JVMTI_GET_METHOD_DECLARING_CLASS, void *, void **)(tool, method, &class) != 0 ||
        CALL(tool, JVMTI_GET_CLASS_SIGNATURE, void *, char **, char **)(tool, class, &name, NULL) !=
            0)
        return false;
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        is_found |= strstr(name, parts[i]) != NULL;
    CALL(tool, JVMTI_DEALLOCATE, char *)(tool, name);
    return is_found;
}

bool jvm_agent_is_making_keys(void)
{
    struct java_frame frames[MOST_FRAMES];
    int32_t count = 0;

    if (tool == NULL || !is_java_thread ||
        CALL(tool, JVMTI_GET_STACK_TRACE, void *, int32_t, int32_t, struct java_frame *,
             int32_t *)(tool, NULL, 0, MOST_FRAMES, frames, &count) != 0)
        return false;
    for (int32_t i = 0; i < count; i++)
        if (is_of_key_class(frames[i].method))
            return true;
    return false;
}
