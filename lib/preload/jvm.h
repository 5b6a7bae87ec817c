/* What a Java virtual machine needs: its options, and its own calls told from those of the bot. */
#ifndef GBTAPE_PRELOAD_JVM_H
#define GBTAPE_PRELOAD_JVM_H

#include <stdbool.h>

/* The name, which may be NULL, of a library that is being loaded. */
void jvm_note_library(const char *name);

bool jvm_has_code_at(const void *address);

/* Where in the JVM's own code a reading of the clock comes from; NULL if Java code asked. */
const void *jvm_inner_caller(const void *caller, const void *const *frame);

#endif
