/*
 * A heap holds each connection that has more to give. One that has not begun stands in it under
 * its start time, unopened, so memory follows how many connections overlap and not how many there
 * are.
 */
#include "lib/tape/read/merge.h"

#include <inttypes.h>

#include "lib/tape/read/cursor.h"
#include "lib/tape/read/internal.h"
#include "lib/util/text.h"

/* Far above any recording: the writer makes blocks smaller when many connections overlap. */
static const size_t MOST_MEMORY = (size_t)768 << 20;

struct merge_input {
    struct cursor *cursor;
    size_t memory;
    struct record head;
    bool has_head; /* otherwise only head.time_us is set, as a lower bound */
    bool is_finished;
};

struct merge {
    struct tape *tape;
    struct selection selection;
    size_t first; /* the index of the connection that the first source is of */
    ARRAY(struct merge_input) sources;
    ARRAY(size_t) heap;
    uint64_t refreshes;
    size_t memory;
};

static bool comes_before(const struct merge *merge, size_t a, size_t b)
{
    const struct merge_input *const x = &merge->sources.items[a];
    const struct merge_input *const y = &merge->sources.items[b];

    if (x->head.time_us != y->head.time_us)
        return x->head.time_us < y->head.time_us;
    if (x->has_head != y->has_head)
        return !x->has_head;
    return x->head.tie != y->head.tie ? x->head.tie < y->head.tie : a < b;
}

static void sift_down(struct merge *merge, size_t at)
{
    size_t *const heap = merge->heap.items;

    for (size_t child; (child = 2 * at + 1) < merge->heap.count; at = child) {
        if (child + 1 < merge->heap.count && comes_before(merge, heap[child + 1], heap[child]))
            child++;
        if (!comes_before(merge, heap[child], heap[at]))
            return;
        const size_t moved = heap[at];
        heap[at] = heap[child];
        heap[child] = moved;
    }
}

static bool is_selected(const struct merge *merge, const struct connection *connection)
{
    const struct selection *const selection = &merge->selection;

    return (selection->connection == 0 || selection->connection == connection->id) &&
           (connection->end_us >= selection->from_us || tape_may_add_to(merge->tape, connection)) &&
           (selection->wants == NULL || selection->wants(connection, selection->context));
}

static void fill_heap(struct merge *merge)
{
    merge->refreshes = merge->tape->refreshes;
    for (size_t i = 0; merge->first + i < merge->tape->connections.count; i++) {
        const struct connection *const connection =
            tape_connection_at(merge->tape, merge->first + i);

        if (merge->selection.connection != 0 && connection->id > merge->selection.connection)
            break;
        if (i == merge->sources.count)
            ARRAY_PUSH(&merge->sources, (struct merge_input){.head.time_us = connection->start_us});
        if (!merge->sources.items[i].is_finished && is_selected(merge, connection))
            ARRAY_PUSH(&merge->heap, i);
    }
    for (size_t i = merge->heap.count / 2; i-- > 0;)
        sift_down(merge, i);
}

size_t selection_first_index(const struct selection *selection, const struct tape *tape)
{
    struct error ignored;
    const struct connection *const only =
        selection->connection != 0 ? tape_connection(tape, selection->connection, &ignored) : NULL;

    return only != NULL ? (size_t)(only - tape->connections.items) : 0;
}

struct merge *merge_open(struct tape *tape, const struct selection *selection)
{
    struct merge *const merge = xcalloc(1, sizeof *merge);

    merge->tape = tape;
    merge->selection = *selection;
    merge->first = selection_first_index(selection, tape);
    fill_heap(merge);
    return merge;
}

void merge_close(struct merge *merge)
{
    if (merge == NULL)
        return;
    for (size_t i = 0; i < merge->sources.count; i++)
        cursor_close(merge->sources.items[i].cursor);
    free(merge->sources.items);
    free(merge->heap.items);
    free(merge);
}

static void finish_source(struct merge *merge, struct merge_input *source)
{
    merge->memory -= source->memory;
    cursor_close(source->cursor);
    *source = (struct merge_input){.is_finished = true};
}

/* Reads the next record of the connection on top of the heap, and moves it to its place. */
static void advance_top(struct merge *merge)
{
    struct merge_input *const source = &merge->sources.items[merge->heap.items[0]];
    const struct connection *const connection =
        tape_connection_at(merge->tape, merge->first + merge->heap.items[0]);

    if (source->cursor == NULL) {
        source->cursor = cursor_open(merge->tape, connection->id);
        cursor_skip_to(source->cursor, merge->selection.from_us);
    }
    source->has_head = cursor_next(source->cursor, &source->head);
    merge->memory -= source->memory;
    source->memory = cursor_memory(source->cursor);
    merge->memory += source->memory;
    if (merge->memory > MOST_MEMORY) {
        tape_add_flaw(merge->tape,
                      "connection %" PRId64 " and those after it are left out: their blocks need "
                      "over %s at once; read them one at a time",
                      connection->id, text_size(MOST_MEMORY).text);
        merge->heap.count = 0;
        return;
    }
    if (!source->has_head) {
        if (!tape_may_add_to(merge->tape, connection))
            finish_source(merge, source);
        merge->heap.items[0] = merge->heap.items[--merge->heap.count];
    }
    sift_down(merge, 0);
}

bool merge_next(struct merge *merge, struct merge_item *item)
{
    if (merge->heap.count == 0 && merge->refreshes != merge->tape->refreshes)
        fill_heap(merge);
    while (merge->heap.count > 0 && !merge->sources.items[merge->heap.items[0]].has_head)
        advance_top(merge);
    if (merge->heap.count == 0)
        return false;

    const size_t index = merge->first + merge->heap.items[0];
    const struct connection *const connection = tape_connection_at(merge->tape, index);
    struct merge_input *const source = &merge->sources.items[merge->heap.items[0]];
    *item = (struct merge_item){
        .connection = connection->id,
        .index = index,
        .is_last = cursor_is_at_end(source->cursor) && !tape_may_add_to(merge->tape, connection),
        .record = source->head,
    };
    /* It stays on top, and its bytes stay in place, until the next call. */
    source->has_head = false;
    return true;
}
