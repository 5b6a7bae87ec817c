#include "replay/source/computed_paths.h"

#include "lib/game/level_reader.h"
#include "lib/protocol/splitter.h"
#include "lib/world/server/path_reply.h"

struct computed_paths {
    struct name_pool pool;
    struct names names;
    struct level_reader reader;
    struct splitter lines;
    bool is_placed;      /* so the handshake is over */
    struct vector place; /* NOWHERE while the bot is dead */
    bool has_tried_map;
    struct map *map; /* made at the first request; NULL if the handshake has none */
};

struct computed_paths *computed_paths_new(void)
{
    struct computed_paths *const paths = xmalloc(sizeof *paths);

    *paths = (struct computed_paths){.pool.lock = PTHREAD_MUTEX_INITIALIZER,
                                     .names.pool = &paths->pool,
                                     .reader = level_reader_begin(level_new(), &paths->names)};
    return paths;
}

void computed_paths_free(struct computed_paths *paths)
{
    if (paths == NULL)
        return;
    map_free(paths->map);
    level_free(paths->reader.level);
    splitter_free(&paths->lines);
    names_free(&paths->names);
    name_pool_free(&paths->pool);
    free(paths);
}

void computed_paths_note_sent(struct computed_paths *paths, struct span bytes)
{
    for (struct span line; splitter_next(&paths->lines, &bytes, &line);) {
        const enum message_type type = message_type(line);

        if (type == GB_SLF || type == GB_UPD || type == GB_DIE) {
            paths->place =
                place_from(message_value(line, type == GB_UPD ? SPAN("Loc") : SPAN("Location")));
            paths->is_placed = true;
        } else if (!paths->is_placed) {
            level_read_line(&paths->reader, type, line);
        }
    }
}

bool computed_paths_answer(struct computed_paths *paths, struct span request, struct buffer *reply)
{
    if (paths->is_placed && !paths->has_tried_map) {
        struct error no_map;

        paths->map = map_new(paths->reader.level, NULL, &no_map);
        paths->has_tried_map = true;
    }
    if (paths->map != NULL)
        path_reply_write(paths->map, paths->place, request, reply);
    return paths->map != NULL;
}
