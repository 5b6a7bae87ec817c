/*
 * JNI and JVMTI hand out a pointer to a table of functions. The places in those tables are fixed by
 * the two standards, so building gbtape needs no JDK.
 */
#ifndef GBTAPE_PRELOAD_JVM_TABLES_H
#define GBTAPE_PRELOAD_JVM_TABLES_H

#include "lib/preload/preload.h"

typedef const any_function *interface;

enum { JNI_VERSION_1_2 = 0x00010002, JVMTI_VERSION_1 = 0x30010000 };
enum { JVMTI_ENABLE = 1, JVMTI_THREAD_START = 52, JVMTI_CLASS_LOAD = 55 };

enum { JVM_GET_ENV = 6 };
enum {
    JNI_FIND_CLASS = 6,
    JNI_EXCEPTION_CLEAR = 17,
    JNI_GET_OBJECT_CLASS = 31,
    JNI_GET_FIELD_ID = 94,
    JNI_SET_LONG_FIELD = 110,
    JNI_GET_STATIC_FIELD_ID = 144,
    JNI_GET_STATIC_OBJECT_FIELD = 145,
};
enum {
    JVMTI_SET_EVENT_NOTIFICATION_MODE = 1,
    JVMTI_DEALLOCATE = 46,
    JVMTI_GET_CLASS_SIGNATURE = 47,
    JVMTI_GET_METHOD_NAME = 63,
    JVMTI_GET_METHOD_DECLARING_CLASS = 64,
    JVMTI_GET_STACK_TRACE = 103,
    JVMTI_SET_EVENT_CALLBACKS = 121,
};

/* The function at that place, with these parameters after the first. CALL's returns a status. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define CALL_FOR(type, table, place, ...) ((type(*)(interface *, __VA_ARGS__))(*(table))[place])
#define CALL(table, place, ...) CALL_FOR(int32_t, table, place, __VA_ARGS__)

#endif
