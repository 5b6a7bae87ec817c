#include "lib/preload/jvm_agent.h"

#include "lib/preload/jvm_keys.h"
#include "lib/preload/wait.h"

int32_t Agent_OnLoad(interface *vm, const char *options, void *reserved);

static interface *machine;
static interface *tool;
static THREAD_LOCAL bool is_java_thread;

/* Pogamut starts a team's bots on a pool, whose threads would race if they began together. */
static void note_thread_start(void)
{
    is_java_thread = true;
    if (preload_page()->clock_spacing_us > 0)
        wait_for_turn();
}

static void note_class_load(interface *own_tool, interface *java, void *thread, void *class)
{
    (void)thread;
    preload_page()->class_loaded_at_us = preload_page()->now_us;
    jvm_keys_note_class(own_tool, java, class);
}

static void enable(int event)
{
    CALL(tool, JVMTI_SET_EVENT_NOTIFICATION_MODE, int, int, void *, ...)
    (tool, JVMTI_ENABLE, event, NULL);
}

EXPORT int32_t Agent_OnLoad(interface *vm, const char *options, void *reserved)
{
    const any_function callbacks[] = {NULL, NULL, note_thread_start,
                                      NULL, NULL, (any_function)note_class_load};

    (void)options, (void)reserved;
    machine = vm;
    is_java_thread = true;
    if (CALL(vm, JVM_GET_ENV, interface **, int32_t)(vm, &tool, JVMTI_VERSION_1) != 0)
        return 0;
    CALL(tool, JVMTI_SET_EVENT_CALLBACKS, const any_function *, int32_t)
    (tool, callbacks, sizeof callbacks);
    enable(JVMTI_THREAD_START);
    enable(JVMTI_CLASS_LOAD);
    return 0;
}

bool jvm_agent_is_inner_thread(void)
{
    return tool != NULL && !is_java_thread;
}

bool jvm_agent_is_making_keys(void)
{
    interface *java = NULL;

    return tool != NULL && is_java_thread &&
           CALL(machine, JVM_GET_ENV, interface **, int32_t)(machine, &java, JNI_VERSION_1_2) ==
               0 &&
           jvm_keys_are_being_made(tool, java);
}
