#include "replay/reel.h"

#include "lib/tape/copy.h"

void reel_save(struct reel *reel, struct writer *writer)
{
    struct track *const track = writer_begin(writer, &reel->connection);

    for (struct record record; reel->next(reel, &record);)
        writer_append(writer, track, &record);
    copy_end_track(writer, track, &reel->connection);
}
