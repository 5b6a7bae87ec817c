/* The parts that message types play in a conversation. */
#ifndef GBTAPE_PROTOCOL_ROLES_H
#define GBTAPE_PROTOCOL_ROLES_H

#include "lib/protocol/types.h"

/* The type that closes the frame which this one opens, as END for BEG; or GB_UNKNOWN. */
enum message_type role_frame_closer(enum message_type type);

/* The request that this type replies to, as GETPATH for SPTH; or GB_UNKNOWN. */
enum message_type role_request_of(enum message_type reply);
bool role_is_request(enum message_type type);

/* The attribute that ties a request or a reply of this type to the other. */
struct span role_id_attribute(enum message_type type);

/* READY, PASSWORD and INIT: the commands without which the server does not go on. */
bool role_is_handshake_command(enum message_type type);

/* What a client needs, in order, to get through the handshake. */
bool role_is_essential(enum message_type type);

/* Whether the type shows that the handshake is over. */
bool role_is_play(enum message_type type);

/* What tells a bot what it carries. */
bool role_is_inventory(enum message_type type);

/* Something that happened to a player, as against the steady flow of batches and updates. */
bool role_is_event(enum message_type type);

#endif
