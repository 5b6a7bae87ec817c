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
} roles[MSG_TYPE_COUNT] = {
    [MSG_HELLO_BOT] = {ESSENTIAL},
    [MSG_HELLO_CONTROL_SERVER] = {ESSENTIAL},
    [MSG_HELLO_OBSERVER] = {ESSENTIAL},
    [MSG_READY] = {HANDSHAKE_COMMAND},
    [MSG_PASSWORD] = {HANDSHAKE_COMMAND | ESSENTIAL},
    [MSG_PASSWDOK] = {ESSENTIAL},
    [MSG_INIT] = {HANDSHAKE_COMMAND},
    [MSG_NFO] = {ESSENTIAL},
    [MSG_CONFCH] = {ESSENTIAL},
    [MSG_INITED] = {ESSENTIAL},

    [MSG_SHS] = {ESSENTIAL, .closer = MSG_EHS},
    [MSG_SMUT] = {.closer = MSG_EMUT},
    [MSG_SITC] = {.closer = MSG_EITC},
    [MSG_SNAV] = {.closer = MSG_ENAV},
    [MSG_SNGP] = {.closer = MSG_ENGP},
    [MSG_SMOV] = {.closer = MSG_EMOV},
    [MSG_SINV] = {.closer = MSG_EINV},
    [MSG_SPLR] = {.closer = MSG_EPLR},
    [MSG_SMAP] = {.closer = MSG_EMAP},
    [MSG_BEG] = {PLAY, .closer = MSG_END},

    [MSG_GETPATH] = {REQUEST},
    [MSG_CHECKREACH] = {REQUEST},
    [MSG_TRACE] = {REQUEST},
    [MSG_FTRACE] = {REQUEST},
    [MSG_SPTH] = {.closer = MSG_EPTH, .request = MSG_GETPATH},
    [MSG_PTH] = {.request = MSG_GETPATH},
    [MSG_RCH] = {.request = MSG_CHECKREACH},
    [MSG_TRC] = {.request = MSG_TRACE},
    [MSG_FTR] = {.request = MSG_FTRACE},

    [MSG_SLF] = {PLAY},
    [MSG_UPD] = {PLAY},
    [MSG_ALIVE] = {PLAY},
    [MSG_SEN] = {PLAY},
    [MSG_STA] = {PLAY},
    [MSG_ASTA] = {PLAY},
    [MSG_MISSTA] = {PLAY},
    [MSG_SPW] = {PLAY | INVENTORY | EVENT},
    [MSG_AIN] = {INVENTORY},
    [MSG_CWP] = {INVENTORY},
    [MSG_IPK] = {INVENTORY | EVENT},
    [MSG_DIE] = {PLAY | EVENT},
    [MSG_KIL] = {EVENT},
    [MSG_DAM] = {EVENT},
    [MSG_HIT] = {EVENT},
    [MSG_WAL] = {EVENT},
    [MSG_FAL] = {EVENT},
    [MSG_BMP] = {EVENT},
    [MSG_JOIN] = {EVENT},
    [MSG_LEFT] = {EVENT},
    [MSG_PAUSED] = {EVENT},
    [MSG_RESUMED] = {EVENT},
    [MSG_GAMERESTART] = {EVENT},
    [MSG_MAPCHANGE] = {EVENT},
    [MSG_FIN] = {EVENT},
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
    return type == MSG_SPTH ? SPAN("MessageId") : SPAN("Id");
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
