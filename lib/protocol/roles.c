#include "lib/protocol/roles.h"

enum {
    REQUEST = 1,
    HANDSHAKE_COMMAND = 2,
    ESSENTIAL = 4,
    PLAY = 8,
    INVENTORY = 16,
    EVENT = 32,
};

static const struct {
    unsigned int flags;
    enum message_type closer;
    enum message_type request;
} roles[GB_TYPE_COUNT] = {
    [GB_HELLO_BOT] = {.flags = ESSENTIAL},
    [GB_HELLO_CONTROL_SERVER] = {.flags = ESSENTIAL},
    [GB_HELLO_OBSERVER] = {.flags = ESSENTIAL},
    [GB_READY] = {.flags = HANDSHAKE_COMMAND},
    [GB_PASSWORD] = {.flags = HANDSHAKE_COMMAND | ESSENTIAL},
    [GB_PASSWDOK] = {.flags = ESSENTIAL},
    [GB_INIT] = {.flags = HANDSHAKE_COMMAND},
    [GB_NFO] = {.flags = ESSENTIAL},
    [GB_CONFCH] = {.flags = ESSENTIAL},
    [GB_INITED] = {.flags = ESSENTIAL},

    [GB_SHS] = {.flags = ESSENTIAL, .closer = GB_EHS},
    [GB_SMUT] = {.closer = GB_EMUT},
    [GB_SITC] = {.closer = GB_EITC},
    [GB_SNAV] = {.closer = GB_ENAV},
    [GB_SNGP] = {.closer = GB_ENGP},
    [GB_SMOV] = {.closer = GB_EMOV},
    [GB_SINV] = {.closer = GB_EINV},
    [GB_SPLR] = {.closer = GB_EPLR},
    [GB_SMAP] = {.closer = GB_EMAP},
    [GB_BEG] = {.flags = PLAY, .closer = GB_END},

    [GB_GETPATH] = {.flags = REQUEST},
    [GB_CHECKREACH] = {.flags = REQUEST},
    [GB_TRACE] = {.flags = REQUEST},
    [GB_FTRACE] = {.flags = REQUEST},
    [GB_SPTH] = {.closer = GB_EPTH, .request = GB_GETPATH},
    [GB_PTH] = {.request = GB_GETPATH},
    [GB_RCH] = {.request = GB_CHECKREACH},
    [GB_TRC] = {.request = GB_TRACE},
    [GB_FTR] = {.request = GB_FTRACE},

    [GB_SLF] = {.flags = PLAY},
    [GB_UPD] = {.flags = PLAY},
    [GB_ALIVE] = {.flags = PLAY},
    [GB_SEN] = {.flags = PLAY},
    [GB_STA] = {.flags = PLAY},
    [GB_ASTA] = {.flags = PLAY},
    [GB_MISSTA] = {.flags = PLAY},
    [GB_SPW] = {.flags = PLAY | INVENTORY | EVENT},
    [GB_AIN] = {.flags = INVENTORY},
    [GB_CWP] = {.flags = INVENTORY},
    [GB_IPK] = {.flags = INVENTORY | EVENT},
    [GB_DIE] = {.flags = PLAY | EVENT},
    [GB_KIL] = {.flags = EVENT},
    [GB_DAM] = {.flags = EVENT},
    [GB_HIT] = {.flags = EVENT},
    [GB_WAL] = {.flags = EVENT},
    [GB_FAL] = {.flags = EVENT},
    [GB_BMP] = {.flags = EVENT},
    [GB_JOIN] = {.flags = EVENT},
    [GB_LEFT] = {.flags = EVENT},
    [GB_PAUSED] = {.flags = EVENT},
    [GB_RESUMED] = {.flags = EVENT},
    [GB_GAMERESTART] = {.flags = EVENT},
    [GB_MAPCHANGE] = {.flags = EVENT},
    [GB_FIN] = {.flags = EVENT},
};

enum message_type role_frame_closer(enum message_type type)
{
    return roles[type].closer;
}

enum message_type role_request_of(enum message_type reply)
{
    return roles[reply].request;
}

bool role_is_request(enum message_type type)
{
    return roles[type].flags & REQUEST;
}

struct span role_id_attribute(enum message_type type)
{
    return type == GB_SPTH ? SPAN("MessageId") : SPAN("Id");
}

bool role_is_handshake_command(enum message_type type)
{
    return roles[type].flags & HANDSHAKE_COMMAND;
}

bool role_is_essential(enum message_type type)
{
    return roles[type].flags & ESSENTIAL;
}

bool role_is_play(enum message_type type)
{
    return roles[type].flags & PLAY;
}

bool role_is_inventory(enum message_type type)
{
    return roles[type].flags & INVENTORY;
}

bool role_is_event(enum message_type type)
{
    return roles[type].flags & EVENT;
}
