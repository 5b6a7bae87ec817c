#include "lib/protocol/roles.h"

enum {
    REQUEST = 1 << 0,
    ESSENTIAL = 1 << 1,
    PLAY = 1 << 2,
    INVENTORY = 1 << 3,
    CLEARS_INVENTORY = 1 << 4,
    EVENT = 1 << 5,
    HELLO = 1 << 6,
    GREETING = 1 << 7,
    BEGINS_DESCRIPTION = 1 << 8,
    ENDS_DESCRIPTION = 1 << 9,
    ENDS_HANDSHAKE = 1 << 10,
    BEGINS_BATCH = 1 << 11,
    ENDS_BATCH = 1 << 12,
    LASTING = 1 << 13,
    SETTING = 1 << 14,
};

static const enum message_type step_commands[STEP_COUNT] = {
    [STEP_ASK] = GB_READY,
    [STEP_UNLOCK] = GB_PASSWORD,
    [STEP_JOIN] = GB_INIT,
};

static const struct {
    unsigned int flags;
    enum message_type closer;
    enum message_type request;
    enum message_type owner;
    enum handshake_step answers;
} roles[GB_TYPE_COUNT] = {
    [GB_HELLO_BOT] = {.flags = HELLO | GREETING | ESSENTIAL},
    [GB_HELLO_CONTROL_SERVER] = {.flags = HELLO | GREETING | ESSENTIAL},
    [GB_HELLO_OBSERVER] = {.flags = HELLO | GREETING | ESSENTIAL},
    [GB_PASSWORD] = {.flags = ESSENTIAL, .answers = STEP_ASK},
    [GB_PASSWDOK] = {.flags = ESSENTIAL, .answers = STEP_UNLOCK},
    [GB_PASSWDWRONG] = {.answers = STEP_UNLOCK},
    [GB_NFO] = {.flags = GREETING | ESSENTIAL | SETTING},
    [GB_CONFCH] = {.flags = ESSENTIAL | SETTING, .answers = STEP_JOIN},
    [GB_INITED] = {.flags = ESSENTIAL | ENDS_HANDSHAKE, .answers = STEP_JOIN},

    [GB_SHS] = {.flags = ESSENTIAL | BEGINS_DESCRIPTION, .closer = GB_EHS, .answers = STEP_ASK},
    [GB_EHS] = {.flags = ENDS_DESCRIPTION},
    [GB_SMUT] = {.closer = GB_EMUT},
    [GB_SITC] = {.closer = GB_EITC},
    [GB_SNAV] = {.closer = GB_ENAV},
    [GB_SNGP] = {.closer = GB_ENGP, .owner = GB_NAV},
    [GB_SMOV] = {.closer = GB_EMOV},
    [GB_SINV] = {.closer = GB_EINV},
    [GB_SPLR] = {.closer = GB_EPLR},
    [GB_SMAP] = {.closer = GB_EMAP},
    [GB_BEG] = {.flags = PLAY | BEGINS_BATCH, .closer = GB_END},
    [GB_END] = {.flags = ENDS_BATCH},

    [GB_GETPATH] = {.flags = REQUEST},
    [GB_CHECKREACH] = {.flags = REQUEST},
    [GB_TRACE] = {.flags = REQUEST},
    [GB_FTRACE] = {.flags = REQUEST},
    [GB_SPTH] = {.closer = GB_EPTH, .request = GB_GETPATH},
    [GB_PTH] = {.request = GB_GETPATH},
    [GB_RCH] = {.request = GB_CHECKREACH},
    [GB_TRC] = {.request = GB_TRACE},
    [GB_FTR] = {.request = GB_FTRACE},

    [GB_SLF] = {.flags = PLAY | ESSENTIAL},
    [GB_UPD] = {.flags = PLAY},
    [GB_ALIVE] = {.flags = PLAY},
    [GB_SEN] = {.flags = PLAY},
    [GB_STA] = {.flags = PLAY},
    [GB_ASTA] = {.flags = PLAY},
    [GB_MISSTA] = {.flags = PLAY},
    [GB_SPW] = {.flags = PLAY | ESSENTIAL | INVENTORY | EVENT},
    [GB_AIN] = {.flags = INVENTORY},
    [GB_CWP] = {.flags = INVENTORY},
    [GB_WUP] = {.flags = INVENTORY},
    [GB_THROWN] = {.flags = INVENTORY},
    [GB_LIN] = {.flags = INVENTORY},
    [GB_ENTERED] = {.flags = INVENTORY},
    [GB_ITC] = {.flags = LASTING},
    [GB_TEAMCHANGE] = {.flags = LASTING},
    [GB_VCH] = {.flags = SETTING},
    [GB_IPK] = {.flags = INVENTORY | EVENT},
    [GB_DIE] = {.flags = PLAY | CLEARS_INVENTORY | EVENT},
    [GB_KIL] = {.flags = EVENT},
    [GB_DAM] = {.flags = EVENT},
    [GB_HIT] = {.flags = EVENT},
    [GB_WAL] = {.flags = EVENT},
    [GB_FAL] = {.flags = EVENT},
    [GB_BMP] = {.flags = EVENT},
    [GB_JOIN] = {.flags = EVENT | LASTING},
    [GB_LEFT] = {.flags = EVENT | LASTING},
    [GB_PAUSED] = {.flags = EVENT | LASTING},
    [GB_RESUMED] = {.flags = EVENT | LASTING},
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
    for (enum handshake_step step = STEP_ASK; step < STEP_COUNT; step++)
        if (step_commands[step] == type)
            return true;
    return false;
}

enum message_type role_command_of_step(enum handshake_step step)
{
    return step_commands[step];
}

enum handshake_step role_step_answered_by(enum message_type type)
{
    return roles[type].answers;
}

enum message_type role_frame_owner(enum message_type type)
{
    return roles[type].owner;
}

bool role_is_hello(enum message_type type)
{
    return roles[type].flags & HELLO;
}

bool role_is_greeting(enum message_type type)
{
    return roles[type].flags & GREETING;
}

bool role_begins_description(enum message_type type)
{
    return roles[type].flags & BEGINS_DESCRIPTION;
}

bool role_ends_description(enum message_type type)
{
    return roles[type].flags & ENDS_DESCRIPTION;
}

bool role_ends_handshake(enum message_type type)
{
    return roles[type].flags & ENDS_HANDSHAKE;
}

bool role_begins_batch(enum message_type type)
{
    return roles[type].flags & BEGINS_BATCH;
}

bool role_ends_batch(enum message_type type)
{
    return roles[type].flags & ENDS_BATCH;
}

bool role_clears_inventory(enum message_type type)
{
    return roles[type].flags & CLEARS_INVENTORY;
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

bool role_is_lasting(enum message_type type)
{
    return roles[type].flags & LASTING;
}

bool role_is_setting(enum message_type type)
{
    return roles[type].flags & SETTING;
}

bool role_is_event(enum message_type type)
{
    return roles[type].flags & EVENT;
}
