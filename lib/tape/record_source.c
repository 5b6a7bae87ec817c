#include "lib/tape/record_source.h"

void record_source_save(struct record_source *source, struct writer *writer)
{
    struct track *const track = writer_begin(writer, &source->connection);

    for (struct record record; source->next(source, &record);)
        writer_append(writer, track, &record);
    writer_end(writer, track, source->connection.end_us, source->connection.ended_by,
               source->connection.ending);
}
