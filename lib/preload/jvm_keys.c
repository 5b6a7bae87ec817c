#include "lib/preload/jvm_keys.h"

#include <string.h>

#include "lib/util/alloc.h"

enum { MOST_FRAMES = 64 };

struct java_frame {
    void *method;
    int64_t location;
};

static atomic_bool has_read_device;
static atomic_bool has_key_class;

static bool is_key_class(interface *tool, void *class)
{
    static const char *const parts[] = {"ssl/", "tls/", "crypto/", "KeyPair", "KeyGen", "ssh"};
    char *name = NULL;
    bool is_found = false;

    if (CALL(tool, JVMTI_GET_CLASS_SIGNATURE, void *, char **, char **)(tool, class, &name, NULL) !=
        0)
        return false;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        is_found |= strstr(name, parts[i]) != NULL;
    CALL(tool, JVMTI_DEALLOCATE, char *)(tool, name);
    return is_found;
}

static void *find_field(interface *java, int place, void *class, const char *name, const char *type)
{
    return class != NULL ? CALL_FOR(void *, java, place, void *, const char *,
                                    const char *)(java, class, name, type)
                         : NULL;
}

/* NativePRNG drops the bytes that it has left once its last read is a tenth of a second old. */
static void expire_bytes_read_ahead(interface *java)
{
    void *const class = CALL_FOR(void *, java, JNI_FIND_CLASS,
                                 const char *)(java, "sun/security/provider/NativePRNG");
    void *const instance = find_field(java, JNI_GET_STATIC_FIELD_ID, class, "INSTANCE",
                                      "Lsun/security/provider/NativePRNG$RandomIO;");
    void *const reader = instance != NULL ? CALL_FOR(void *, java, JNI_GET_STATIC_OBJECT_FIELD,
                                                     void *, void *)(java, class, instance)
                                          : NULL;
    void *const reader_class =
        reader != NULL ? CALL_FOR(void *, java, JNI_GET_OBJECT_CLASS, void *)(java, reader) : NULL;
    void *const last_read = find_field(java, JNI_GET_FIELD_ID, reader_class, "lastRead", "J");

    if (last_read != NULL)
        ((void (*)(interface *, void *, void *, int64_t))(*java)[JNI_SET_LONG_FIELD])(java, reader,
                                                                                      last_read, 0);
    else
        ((void (*)(interface *))(*java)[JNI_EXCEPTION_CLEAR])(java);
}

void jvm_keys_note_class(interface *tool, interface *java, void *class)
{
    if (has_key_class || !is_key_class(tool, class))
        return;
    has_key_class = true;
    if (has_read_device)
        expire_bytes_read_ahead(java);
}

/* Everything that the generator gives out is mixed with one stream, which must stay seeded. */
static bool is_seeding_mixer(interface *tool, void *method)
{
    char *name = NULL;

    if (CALL(tool, JVMTI_GET_METHOD_NAME, void *, char **, char **, char **)(tool, method, &name,
                                                                             NULL, NULL) != 0)
        return false;
    const bool is_it = strcmp(name, "getMixRandom") == 0;
    CALL(tool, JVMTI_DEALLOCATE, char *)(tool, name);
    return is_it;
}

static bool is_for_keys(interface *tool)
{
    struct java_frame frames[MOST_FRAMES];
    int32_t count = 0;
    void *class = NULL;

    CALL(tool, JVMTI_GET_STACK_TRACE, void *, int32_t, int32_t, struct java_frame *, int32_t *)
    (tool, NULL, 0, MOST_FRAMES, frames, &count);
    for (int32_t i = 0; i < count && !is_seeding_mixer(tool, frames[i].method); i++)
        if (CALL(tool, JVMTI_GET_METHOD_DECLARING_CLASS, void *, void **)(tool, frames[i].method,
                                                                          &class) == 0 &&
            is_key_class(tool, class))
            return true;
    return false;
}

bool jvm_keys_are_being_made(interface *tool, interface *java)
{
    static _Atomic int64_t first_key_us = NEVER;
    struct shared_page *const page = preload_page();

    has_read_device = true;
    if (!has_key_class)
        return false;
    expire_bytes_read_ahead(java);
    const bool is_making_keys = is_for_keys(tool);
    /* A key may take more or less of the mixer's stream by chance. */
    if (is_making_keys)
        first_key_us = clock_earlier(first_key_us, page->now_us);
    else if (first_key_us != NEVER)
        page->shares_key_generator_us = first_key_us;
    return is_making_keys;
}
