/*
 * Reads one connection as typed lines. They are the lines that lines.h gives, but most are never
 * spelled out. Only one that a read or a block divides, or that is odd, goes through text.
 */
#ifndef GBTAPE_TAPE_READ_TYPED_LINES_H
#define GBTAPE_TAPE_READ_TYPED_LINES_H

#include "lib/tape/read/tape.h"
#include "lib/tape/typed_line.h"
#include "lib/util/tasks.h"

struct typed_reader;

struct typed_reader *typed_reader_open(struct tape *tape, int64_t connection,
                                       struct task_pool *pool);
void typed_reader_close(struct typed_reader *reader);

/* Lets the pool's idle threads decode that many blocks ahead, each of which takes memory. */
void typed_reader_look_ahead(struct typed_reader *reader, size_t blocks);

/* NULL at the end; after tape_refresh there may be more. The line lasts until the next call. */
struct typed_line *typed_reader_next(struct typed_reader *reader);

#endif
