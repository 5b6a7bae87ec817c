/* The parts that message types play in a conversation. */
#ifndef GBTAPE_PROTOCOL_ROLES_H
#define GBTAPE_PROTOCOL_ROLES_H

#include "lib/protocol/types.h"

/* The commands without which the server does not go on, in order. A dialect may lack any. */
enum handshake_step {
    STEP_NONE,
    STEP_ASK, /* for the description of the game */
    STEP_UNLOCK,
    STEP_JOIN,
    STEP_COUNT
};

/* The type that closes the frame which this one opens, as END for BEG; or GB_UNKNOWN. */
enum message_type role_frame_closer(enum message_type type);

/* The type of the line before this frame that the frame belongs to, as NAV for SNGP. */
enum message_type role_frame_owner(enum message_type type);

bool role_begins_batch(enum message_type type);
bool role_ends_batch(enum message_type type);

/* The request that this type replies to, as GETPATH for SPTH; or GB_UNKNOWN. */
enum message_type role_request_of(enum message_type reply);
bool role_is_request(enum message_type type);

/* The attribute that ties a request or a reply of this type to the other. */
struct span role_id_attribute(enum message_type type);

/* Whether a server of some dialect starts with it. A hello is sent at no other time. */
bool role_is_greeting(enum message_type type);
bool role_is_hello(enum message_type type);

enum message_type role_command_of_step(enum handshake_step step);
bool role_is_handshake_command(enum message_type type);
enum handshake_step role_step_answered_by(enum message_type type);

/* The description is the frame in which the server lists the map, its items and its players. */
bool role_begins_description(enum message_type type);
bool role_ends_description(enum message_type type);

/* Whether it is the last line of the handshake, after which batches come. */
bool role_ends_handshake(enum message_type type);

/* A client needs the first line of such a type to get through the handshake, and to have a body. */
bool role_is_essential(enum message_type type);

/* Whether the type shows that the handshake is over. */
bool role_is_play(enum message_type type);

/* What tells a bot what it carries. */
bool role_is_inventory(enum message_type type);
bool role_clears_inventory(enum message_type type);

/* What a bot believes beyond its death: every such line, or of a setting the latest. */
bool role_is_lasting(enum message_type type);
bool role_is_setting(enum message_type type);

/* Something that happened to a player, as against the steady flow of batches and updates. */
bool role_is_event(enum message_type type);

#endif
