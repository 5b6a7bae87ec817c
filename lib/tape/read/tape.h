/*
 * A tape opened for reading. It may be damaged, hostile or still being recorded.
 *
 * Damage is not an error: readers skip what is damaged and go on. Each flaw that one of them comes
 * across, damage or a recorded gap, is named once on standard error and counted here.
 */
#ifndef GBTAPE_TAPE_READ_TAPE_H
#define GBTAPE_TAPE_READ_TAPE_H

#include <stddef.h>

#include "lib/tape/connection.h"
#include "lib/tape/read/tape_state.h"
#include "lib/util/error.h"

struct tape;

/* Warns if the tape was left unclosed. Several threads may each read it with a reader of their own.
 */
struct tape *tape_open(const char *path, struct error *error);
void tape_close(struct tape *tape);

/* As tape_open, for a caller that reports the state and the flaws itself. */
struct tape *tape_open_quietly(const char *path, struct error *error);

/*
 * SQLite's handle must not cross a fork. With these, a child has the tape's lists of connections
 * and runs without reading them again. Nothing but tape_close may be called in between.
 */
void tape_close_file(struct tape *tape);
bool tape_open_file(struct tape *tape, struct error *error);

/* Whether the file starts as a tape of any version does. */
bool tape_is_tape(const char *path);

const char *tape_path(const struct tape *tape);
enum tape_state tape_state(const struct tape *tape);

/* Whether the connection is still being recorded. */
bool tape_may_add_to(const struct tape *tape, const struct connection *connection);

/* The wall-clock time at tape time 0, or 0 if that is unknown. */
int64_t tape_origin_unix_us(const struct tape *tape);

/* The tape time of the last thing on it. */
int64_t tape_end_us(const struct tape *tape);

/* In the order of their ids. The pointers last until tape_refresh. */
size_t tape_connection_count(const struct tape *tape);
const struct connection *tape_connection_at(const struct tape *tape, size_t index);

/* By id; NULL, with an error that says which there are, if there is none. */
const struct connection *tape_connection(const struct tape *tape, int64_t id, struct error *error);

int64_t tape_file_bytes(const struct tape *tape);
int64_t tape_format_version(const struct tape *tape);

/* A tape shows what it held when it was opened. This waits a moment and takes in what is new. */
bool tape_refresh(struct tape *tape, struct error *error);

/* The same after tape_close_file, for a caller that has waited itself. */
bool tape_reopen(struct tape *tape, struct error *error);

/* A command that has read a flawed tape exits with status 1. */
size_t tape_flaw_count(const struct tape *tape);

/* The first flaws in words, from index 0; NULL after the last that was kept. */
const char *tape_flaw(const struct tape *tape, size_t index);

#endif
