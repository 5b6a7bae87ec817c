#include "lib/world/server/dispatch.h"

#include "lib/protocol/vocabulary.h"
#include "lib/world/rules/world.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/news.h"

/* Without it the command is ignored, as in the game. */
enum need { NEEDS_NOTHING, NEEDS_PLAYER, NEEDS_LIVING_PLAYER };

struct handler {
    void (*run)(const struct command *command);
    unsigned connections;
    enum need need;
};

enum { ON_BOTH = ON_BOT | ON_CONTROL };

static const struct handler handlers[GB_TYPE_COUNT] = {
    [GB_MOVE] = {run_move, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_CMOVE] = {run_cmove, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_STOP] = {run_stop, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_JUMP] = {run_jump, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_DODGE] = {run_dodge, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_TURNTO] = {run_turnto, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_ROTATE] = {run_rotate, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_SETWALK] = {run_setwalk, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_SETCROUCH] = {run_setcrouch, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_SHOOT] = {run_shoot, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_STOPSHOOT] = {run_stopshoot, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_CHANGEWEAPON] = {run_changeweapon, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_THROW] = {run_throw, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_PICK] = {run_pick, ON_BOT, NEEDS_LIVING_PLAYER},

    [GB_PING] = {run_ping, ON_BOTH, NEEDS_NOTHING},
    [GB_GETNAVS] = {run_getnavs, ON_BOTH, NEEDS_NOTHING},
    [GB_GETINVS] = {run_getinvs, ON_BOTH, NEEDS_NOTHING},
    [GB_GETPLRS] = {run_getplrs, ON_CONTROL, NEEDS_NOTHING},
    [GB_GETMAPS] = {run_getmaps, ON_CONTROL, NEEDS_NOTHING},
    [GB_GETITC] = {run_getitc, ON_BOT, NEEDS_PLAYER},
    [GB_GETPATH] = {run_getpath, ON_BOT, NEEDS_PLAYER},
    [GB_CHECKREACH] = {run_checkreach, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_TRACE] = {run_trace, ON_BOTH, NEEDS_NOTHING},
    [GB_FTRACE] = {run_ftrace, ON_BOTH, NEEDS_NOTHING},

    [GB_READY] = {run_ready, ON_BOTH, NEEDS_NOTHING},
    [GB_INIT] = {run_init, ON_BOT, NEEDS_NOTHING},
    [GB_QUIT] = {run_quit, ON_BOTH, NEEDS_NOTHING},
    [GB_DISCONNECT] = {run_quit, ON_BOT, NEEDS_NOTHING},
    [GB_CONF] = {run_conf, ON_BOTH, NEEDS_PLAYER},
    [GB_SETNAME] = {run_setname, ON_BOT, NEEDS_PLAYER},
    [GB_ADDRAY] = {run_addray, ON_BOT, NEEDS_NOTHING},
    [GB_REMOVERAY] = {run_removeray, ON_BOT, NEEDS_PLAYER},
    [GB_STARTPLRS] = {run_startplrs, ON_CONTROL, NEEDS_NOTHING},
    [GB_ENDPLRS] = {run_endplrs, ON_CONTROL, NEEDS_NOTHING},

    [GB_MESSAGE] = {run_message, ON_BOTH, NEEDS_NOTHING},
    [GB_SENDCTRLMSG] = {run_sendctrlmsg, ON_BOTH, NEEDS_NOTHING},
    [GB_RESPAWN] = {run_respawn, ON_BOTH, NEEDS_PLAYER},
    [GB_SETSKIN] = {run_respawn, ON_BOT, NEEDS_PLAYER},
    [GB_KILL] = {run_kill, ON_CONTROL, NEEDS_LIVING_PLAYER},
    [GB_KICK] = {run_kick, ON_CONTROL, NEEDS_PLAYER},
    [GB_ADDBOT] = {run_addbot, ON_CONTROL, NEEDS_NOTHING},
    [GB_ADDINV] = {run_addinv, ON_BOTH, NEEDS_LIVING_PLAYER},
    [GB_CHATTR] = {run_chattr, ON_BOT, NEEDS_LIVING_PLAYER},
    [GB_CHATRR] = {run_chattr, ON_CONTROL, NEEDS_LIVING_PLAYER},
    [GB_CHANGETEAM] = {run_changeteam, ON_BOTH, NEEDS_PLAYER},
    [GB_PAUSE] = {run_pause, ON_BOTH, NEEDS_NOTHING},
    [GB_CONFGAME] = {run_confgame, ON_CONTROL, NEEDS_NOTHING},
    [GB_SETGAMESPEED] = {run_setgamespeed, ON_CONTROL, NEEDS_NOTHING},
    [GB_CHANGEMAP] = {run_changemap, ON_CONTROL, NEEDS_NOTHING},
};

static void hear_while_locked(const struct command *command, enum message_type type)
{
    struct game_connection *const sender = command->sender;

    if (type == GB_READY)
        line_whole(&sender->output, "PASSWORD {BlockedByIP 127.0.0.1}");
    if (type != GB_PASSWORD)
        return;
    if (span_equal(command_text(command->line, "Password"),
                   span_of(command->server->settings.password))) {
        line_whole(&sender->output, "PASSWDOK");
        sender->stage = STAGE_GREETED;
        run_ready(command);
    } else {
        line_whole(&sender->output, "PASSWDWRONG");
        /* FIN comes from a bot's player, and it has none. */
        sender->has_had_fin = sender->kind == CONNECTION_BOT;
        news_finish(sender);
    }
}

static bool has_what_it_needs(struct command *command, enum need need)
{
    if (need == NEEDS_NOTHING)
        return true;
    if (command->sender->kind == CONNECTION_CONTROL)
        command->player = world_find_player(command->world, command_text(command->line, "Id"));
    return command->player != NULL && command->player->kind != PLAYER_SPECTATOR &&
           (need == NEEDS_PLAYER || player_is_alive(command->player));
}

void dispatch_command(struct game_server *server, struct game_connection *sender, struct span line)
{
    const unsigned connection = sender->kind == CONNECTION_BOT ? ON_BOT : ON_CONTROL;
    const enum message_type type =
        message_is_heard_by_server(line) ? message_type(line) : GB_UNKNOWN;
    struct command command = {server, server->world, sender, line, sender->player};

    if (sender->stage == STAGE_CLOSED || server->world->has_ended)
        return;
    if (sender->stage == STAGE_LOCKED) {
        hear_while_locked(&command, type);
    } else if (handlers[type].connections & connection) {
        if (has_what_it_needs(&command, handlers[type].need))
            handlers[type].run(&command);
    } else if (type != GB_PASSWORD && vocabulary_find(SIDE_CLIENT, type, connection) != NULL) {
        /* The real server ignores any other line too. */
        not_modelled_count(server, span_of(message_type_name(type)));
    }
    news_tell_events(server);
}
