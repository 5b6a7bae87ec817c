/*
 * Messages on standard error. Each is one line, made printable, so text from the wire can be
 * passed as it is. Any thread may call these.
 */
#ifndef GBTAPE_UTIL_LOG_H
#define GBTAPE_UTIL_LOG_H

#include <stdbool.h>

#include "lib/util/span.h"

void log_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A line that scripts wait for, so it never gets a prefix. */
void log_announce(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Replaces the line that stays below the messages on a terminal. Elsewhere it does nothing. */
void log_status(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_clear_status(void);

/*
 * For long work: call it often. A terminal gets a status line; a log gets a line every few
 * seconds. Quick work prints nothing. End with log_clear_status.
 */
void log_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a child process, whose parent shows the progress of the whole job. */
void log_hide_progress(void);

/* Whether standard error is one. */
bool log_is_terminal(void);

/* Starts each message with the date and time. */
void log_use_timestamps(void);

/* Sends the output to `write_text` in place of standard error; NULL undoes that. */
void log_redirect(void (*write_text)(struct span text));

#endif
