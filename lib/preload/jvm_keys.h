/*
 * In a JVM, keys and a bot's own UUIDs come from one generator, which reads /dev/urandom ahead. So
 * a read is judged by the Java code that it is for, and what was read ahead is made to expire.
 */
#ifndef GBTAPE_PRELOAD_JVM_KEYS_H
#define GBTAPE_PRELOAD_JVM_KEYS_H

#include "lib/preload/jvm_tables.h"

void jvm_keys_note_class(interface *tool, interface *java, void *class);

/* For a Java thread that reads a random device. */
bool jvm_keys_are_being_made(interface *tool, interface *java);

#endif
