#include "replay/check/context_lines.h"

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/tape/read/lines.h"
#include "lib/util/array.h"

/* The higher, the sooner a line gives way when there are too many to show. */
static int irrelevance(struct span line)
{
    const enum message_type type = message_type(line);

    if (type == GB_BEG || type == GB_SLF || type == GB_END || role_is_event(type))
        return 0;
    return type == GB_UPD || type == GB_NAV || type == GB_INV || type == GB_PLS ? 2 : 1;
}

static void add_told_line(struct told *told, struct span line)
{
    size_t least_relevant = 0;

    told->lines[told->count].size = 0;
    buffer_append(&told->lines[told->count++], line);
    if (told->count <= MOST_TOLD_LINES)
        return;
    for (size_t i = 1; i < told->count; i++)
        if (irrelevance(buffer_span(&told->lines[i])) >
            irrelevance(buffer_span(&told->lines[least_relevant])))
            least_relevant = i;
    const struct buffer spare = told->lines[least_relevant];
    array_close_up(told->lines, &told->count, least_relevant, 1, sizeof spare);
    told->lines[told->count] = spare;
    told->left_out++;
}

struct told told_collect(struct tape *tape, int64_t connection, int64_t batch)
{
    struct line_reader *const reader =
        line_reader_open(tape, &(struct selection){.connection = connection});
    struct frame_position frames = {0};
    struct told told = {0};

    for (struct line line; line_reader_next(reader, &line);) {
        const bool was_in_batch = frames.is_in_batch;

        if (line.side != SIDE_SERVER)
            continue;
        const enum message_type type = frame_position_note(&frames, line.text);
        if (frames.batch > batch)
            break;
        told.last_us = line.time_us;
        if (frames.batch == batch || (frames.batch == batch - 1 && !was_in_batch && type != GB_UPD))
            add_told_line(&told, line.text);
    }
    line_reader_close(reader);
    return told;
}

struct span told_main_line(const struct told *told)
{
    struct span found = SPAN("");

    for (size_t i = 0; i < told->count; i++) {
        const struct span line = buffer_span(&told->lines[i]);

        if (role_is_event(message_type(line)) || (found.size == 0 && message_type(line) == GB_SLF))
            found = line;
    }
    return found;
}

void told_free(struct told *told)
{
    for (size_t i = 0; i < COUNT_OF(told->lines); i++)
        buffer_free(&told->lines[i]);
}
