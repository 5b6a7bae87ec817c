#include "lib/tape/record_source.h"

void reel_save(struct reel *reel, struct writer *writer)
{
    struct track *const track = writer_begin(writer, &reel->connection);

    for (struct record record; reel->next(reel, &record);)
        writer_append(writer, track, &record);
    writer_end(writer, track, reel->connection.end_us, reel->connection.ended_by,
               reel->connection.ending);
}
