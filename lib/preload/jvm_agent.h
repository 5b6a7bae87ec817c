/* This library is also an agent of the JVM, which tells it of Java threads and their stacks. */
#ifndef GBTAPE_PRELOAD_JVM_AGENT_H
#define GBTAPE_PRELOAD_JVM_AGENT_H

#include <stdbool.h>

/* Whether the calling thread is one of a JVM's own, such as a compiler. */
bool jvm_agent_is_inner_thread(void);

/* Whether the calling thread is in Java code that makes keys or speaks TLS. */
bool jvm_agent_is_making_keys(void);

#endif
