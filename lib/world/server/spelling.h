/* The parts that several kinds of line share. */
#ifndef GBTAPE_WORLD_SERVER_SPELLING_H
#define GBTAPE_WORLD_SERVER_SPELLING_H

#include "lib/world/server/types.h"

/* An id that is the map's name, a dot and `name`. */
void spell_actor(struct buffer *out, const char *attribute, const struct game_server *server,
                 const char *name);

/* The Id of a thing that was made during the match, as in DM-Deck17.RocketProjProID12. */
void spell_numbered_id(struct buffer *out, const struct game_server *server, const char *class_name,
                       const char *infix, int64_t serial);

void spell_item_id(struct buffer *out, const struct game_server *server,
                   const struct placed_item *item);

/* Location, Amount, Dropped and Type. */
void spell_item(struct buffer *out, const struct placed_item *item);

struct rotation spell_rotation(const struct body *body);

/* Location, Rotation and Velocity. */
void spell_pose(struct buffer *out, const struct body *body);

/* Begins a PLR line, with all but the pose and the weapon. */
void spell_player(struct buffer *out, const struct player *player);

enum trace_kind {
    TRACE_RESULT_ONLY,
    TRACE_FAST, /* it has the attributes of a hit, but they are empty */
    TRACE_WALLS,
    TRACE_ACTORS,
};

/* From, To, Result, HitId, HitLocation and HitNormal. The ray passes `tracer`, which may be NULL.
 */
void spell_trace(struct buffer *out, const struct game_server *server, const struct player *tracer,
                 struct vector from, struct vector to, enum trace_kind kind);

#endif
