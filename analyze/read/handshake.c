/* Decides which lines describe the level, and which level. lib/game reads them. */
#include "analyze/read/handlers.h"

bool read_level_line(struct fact_reader *reader)
{
    return level_read_line(&reader->level_reader, reader->typed->shape->type,
                           typed_line_spell(reader->typed));
}

bool read_game_info(struct fact_reader *reader)
{
    const char *const map = reader_id(reader, ATTR_Level);

    /* USARSim also answers queries with NFO. */
    if (map == NULL)
        return true;
    if (reader->level->map != NULL && reader->level->map != map)
        reader_next_level(reader);
    if (!reader->has_greeting && reader->facts->lines == 0)
        reader->facts->dialect_hints |= HINT_NO_GREETING;
    reader->level->told_us = reader->time_us;
    /* A bot that joins during a pause learns of the pause only here. */
    reader->is_paused |= typed_is_true(reader->typed, ATTR_BotsPaused);
    return read_level_line(reader);
}

/* The original Gamebots has no handshake: its points become known as they come into view. */
bool read_nav_point(struct fact_reader *reader)
{
    if (reader->is_in_batch && !(reader->facts->dialect_hints & HINT_NO_GREETING))
        return read_nav_point_in_view(reader);
    return read_level_line(reader);
}

bool read_item_or_mover(struct fact_reader *reader)
{
    return reader->is_in_batch || read_level_line(reader);
}
