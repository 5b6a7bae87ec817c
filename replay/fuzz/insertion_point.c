#include "replay/fuzz/insertion_point.h"

#include <stdarg.h>

#include "lib/protocol/message.h"

enum { BATCHES_ON_A_PATH = 4, LONGEST_LINE = 2048 };

static bool is_of_own_bot(const struct editable_tape *editable, const struct entry *player)
{
    for (size_t i = 0; i < editable->connections.count; i++)
        if (span_equal(editable->connections.items[i].self, entry_value(player, "Id")))
            return true;
    return false;
}

struct search {
    struct insertion_point now;
    bool is_stopped; /* by a pause, a restart or the end */
    int64_t path_batches_left;
};

static void note_entry(struct search *search, size_t index)
{
    struct insertion_point *const now = &search->now;
    const struct entry *const entry = &now->own->entries.items[index];

    switch (entry->type) {
    case GB_BEG:
    case GB_DIE:
    case GB_SPW:
    case GB_KIL:
    case GB_LEFT:
        now->self = now->enemy = now->item = (struct entry){0};
        search->path_batches_left--;
        if (entry->type == GB_SPW || now->spawn == 0)
            now->spawn = index;
        break;
    case GB_SLF:
        now->self = *entry;
        break;
    case GB_PLR:
        if (!is_of_own_bot(now->editable, entry))
            now->enemy = *entry;
        break;
    case GB_INV:
        now->item = *entry;
        break;
    case GB_IPTH:
        search->path_batches_left = BATCHES_ON_A_PATH;
        break;
    case GB_NFO:
        now->info = index;
        break;
    case GB_PAUSED:
    case GB_RESUMED:
    case GB_FIN:
        search->is_stopped = entry->type != GB_RESUMED;
        break;
    default:
        break;
    }
}

static bool has_what_is_needed(const struct search *search, enum insertion_point_need need)
{
    const struct insertion_point *const now = &search->now;

    return now->self.type == GB_SLF && !search->is_stopped &&
           (need != NEEDS_ENEMY || now->enemy.type == GB_PLR) &&
           (need != NEEDS_ITEM || now->item.type == GB_INV) &&
           (need != NEEDS_PATH || search->path_batches_left > 0);
}

static bool find_on(struct insertion_point *point, struct editable_connection *connection,
                    enum insertion_point_need need, int64_t time_us)
{
    struct search search = {.now = {point->editable, connection, .rng = point->rng}};
    bool is_found = false;

    for (size_t i = 0; i < connection->entries.count; i++) {
        const struct entry *const entry = &connection->entries.items[i];

        if (entry->type == GB_BEG && entry->line_end.size > 0 &&
            has_what_is_needed(&search, need)) {
            *point = search.now;
            point->at = i;
            is_found = true;
            if (entry->time_us >= time_us)
                break;
        }
        note_entry(&search, i);
    }
    return is_found;
}

bool insertion_point_find(struct insertion_point *point, enum insertion_point_need need,
                          int64_t time_us)
{
    const size_t count = point->editable->connections.count;
    const size_t first = rng_below(&point->rng, count);

    for (size_t i = 0; i < count; i++) {
        struct editable_connection *const connection =
            &point->editable->connections.items[(first + i) % count];

        if (connection->self.size > 0 && find_on(point, connection, need, time_us))
            return true;
    }
    return false;
}

int64_t insertion_point_time_us(const struct insertion_point *point)
{
    return point->own->entries.items[point->at - 1].time_us;
}

void insertion_point_tell(struct insertion_point *point, const char *format, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    editable_tape_insert(point->editable, point->own, point->at, span_of(text));
    if (point->wait_us > 0)
        editable_tape_delay(point->editable, point->own, point->at, point->wait_us);
    point->wait_us = 0;
    point->at++;
}

/* The first batch after the point, of a bot that is playing by then; or the count of entries. */
static size_t next_batch_on(const struct insertion_point *point,
                            const struct editable_connection *connection)
{
    bool is_playing = false;
    size_t index = 0;

    if (connection == point->own)
        return point->at;
    for (; index < connection->entries.count; index++) {
        const struct entry *const entry = &connection->entries.items[index];

        if (entry->type == GB_BEG && entry->time_us > insertion_point_time_us(point))
            break;
        is_playing |= entry->type == GB_INITED;
    }
    return is_playing ? index : connection->entries.count;
}

void insertion_point_tell_others(struct insertion_point *point, const char *format, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < point->editable->connections.count; i++) {
        struct editable_connection *const other = &point->editable->connections.items[i];
        const size_t index = next_batch_on(point, other);

        if (other != point->own && index < other->entries.count)
            editable_tape_insert(point->editable, other, index, span_of(text));
    }
}

struct entry *later_lines_next(struct later_lines *lines)
{
    const struct insertion_point *const point = lines->point;

    for (; lines->connection < point->editable->connections.count; lines->connection++) {
        struct editable_connection *const each =
            &point->editable->connections.items[lines->connection];

        if (lines->is_own_only && each != point->own)
            continue;
        if (lines->index == 0)
            lines->index = next_batch_on(point, each);
        while (lines->index < each->entries.count) {
            struct entry *const entry = &each->entries.items[lines->index++];

            lines->batches += entry->type == GB_BEG;
            if (lines->batches > lines->most_batches)
                break;
            if (entry->type != GB_UNKNOWN)
                return entry;
        }
        lines->index = 0;
        lines->batches = 0;
    }
    return NULL;
}
