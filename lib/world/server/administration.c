/* Messages, the cheats that Pogamut's settings allow, and the commands that run a match. */
#include "lib/world/rules/damage.h"
#include "lib/world/rules/flags.h"
#include "lib/world/rules/items.h"
#include "lib/world/rules/world.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/news.h"

void run_message(const struct command *command)
{
    const struct span line = command->line;
    const struct chat chat = {command->sender->player, command_text(line, "Text"),
                              command_text(line, "Id"), command_flag(line, "Global"),
                              (int)command_number(line, "TeamIndex")};

    if (chat.text.size > 0 && (chat.speaker != NULL || command->sender->kind == CONNECTION_CONTROL))
        news_chat(command->server, chat);
}

static bool gets_control_message(const struct command *command,
                                 const struct game_connection *connection)
{
    if (connection->stage == STAGE_CLOSED)
        return false;
    if (command->sender->kind == CONNECTION_BOT)
        return connection->kind == CONNECTION_CONTROL;
    return connection->player != NULL &&
           (command_flag(command->line, "SendAll") ||
            span_equal(command_text(command->line, "BotId"), span_of(connection->player->id)));
}

/* From a bot it goes to every control connection, and from one of those to bots. */
void run_sendctrlmsg(const struct command *command)
{
    static const char *const names[] = {"PS1", "PS2", "PS3", "PI1", "PI2", "PI3",
                                        "PF1", "PF2", "PF3", "PB1", "PB2", "PB3"};

    FOR_EACH_CONNECTION (connection, command->server) {
        if (!gets_control_message(command, connection))
            continue;
        line_start(&connection->output, "CTRLMSG");
        line_span(&connection->output, "Type", command_text(command->line, "Type"));
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (command_has(command->line, names[i]))
                line_span(&connection->output, names[i], command_text(command->line, names[i]));
        line_end(&connection->output);
    }
}

void run_respawn(const struct command *command)
{
    settings_spawn(command->world, command->player, command_vector(command->line, "StartLocation"),
                   command_vector(command->line, "StartRotation"));
}

void run_kill(const struct command *command)
{
    damage_kill(command->world, command->player, NULL, &plain_damage);
}

void run_kick(const struct command *command)
{
    struct game_connection *const bot = news_connection_of(command->server, command->player);

    if (bot != NULL) {
        news_finish(bot);
        bot->player = NULL;
    }
    world_leave(command->world, command->player);
}

void run_addbot(const struct command *command)
{
    const struct span line = command->line;
    struct player *const player =
        settings_add_player(command->server, PLAYER_BUILT_IN, command_text(line, "Name"),
                            (int)command_number(line, "Team"));
    const double skill = command_number(line, "Skill");

    if (player == NULL)
        return;
    if (skill > 0 && skill <= 7)
        player->abilities.skill = skill;
    settings_spawn(command->world, player, command_vector(line, "StartLocation"),
                   command_vector(line, "StartRotation"));
}

void run_addinv(const struct command *command)
{
    const char *const name = catalogue_find_pickup(command_text(command->line, "Type"));
    struct game_connection *const bot = news_connection_of(command->server, command->player);

    if (name == NULL || bot == NULL)
        return;
    const struct game_class type = class_describe(name);
    struct placed_item item = items_describe(&type, command->player->body.place);

    if (!description_has_class(&command->server->scenario->description, name))
        description_write_class(&bot->output, &type);
    item.is_dropped = true;
    item.serial = ++command->world->last_serial;
    items_give(command->world, &item, command->player);
}

void run_chattr(const struct command *command)
{
    const int health = (int)command_number(command->line, "Health");
    const int adrenaline = (int)command_number(command->line, "Adrenaline");

    if (health > 0 && health <= supplies[HEALTH_KEG].limit)
        command->player->body.health = health;
    if (adrenaline > 0 && adrenaline <= supplies[ADRENALINE_PILL].limit)
        command->player->adrenaline = adrenaline;
}

static void write_team_change(struct buffer *out, const struct player *named, bool is_done,
                              struct span team)
{
    line_start(out, "TEAMCHANGE");
    if (named != NULL)
        line_text(out, "Id", named->id);
    line_flag(out, "Success", is_done);
    line_span(out, "DesiredTeam", team);
    line_end(out);
}

void run_changeteam(const struct command *command)
{
    struct game_connection *const bot = news_connection_of(command->server, command->player);
    const struct span wanted = command_text(command->line, "Team");
    const int team = (int)command_read_number(wanted);
    const bool is_done = team == 1 - command->player->team;
    struct buffer line = {0};

    if (bot == NULL || wanted.size == 0 || command->world->rules.type == GAME_DEATHMATCH)
        return;
    if (is_done) {
        flags_drop(command->world, command->player);
        command->player->team = team;
    }
    write_team_change(&bot->output, NULL, is_done, wanted);
    if (command->sender != bot)
        write_team_change(&line, command->player, is_done, wanted);
    news_tell_control(command->server, buffer_span(&line));
    buffer_free(&line);
}

void run_pause(const struct command *command)
{
    bool is_paused = command->server->is_paused;
    bool are_bots_paused = command->server->are_bots_paused;

    command_update_flag(command->line, "PauseAll", &is_paused);
    command_update_flag(command->line, "PauseBots", &are_bots_paused);
    if (command->sender->kind == CONNECTION_CONTROL || command->sender->player != NULL)
        news_set_pause(command->server, is_paused, are_bots_paused);
}

/* As in the game, a new time limit counts only from the next restart. */
void run_confgame(const struct command *command)
{
    struct game_rules *const rules = &command->world->rules;
    const int goal = (int)command_number(command->line, "GoalScore");
    const int minutes = (int)command_number(command->line, "TimeLimit");

    if (command_flag(command->line, "Restart"))
        news_restart(command->server);
    command_update_flag(command->line, "WeaponStay", &rules->has_weapon_stay);
    if (goal >= 1)
        rules->goal = goal;
    if (minutes >= 1)
        rules->seconds = 60 * minutes * command->server->settings.time_rate;
    if (command_number(command->line, "MaxLives") >= 1)
        not_modelled_count(command->server, SPAN("CONFGAME with MaxLives"));
}

void run_setgamespeed(const struct command *command)
{
    const double speed = command_number(command->line, "Speed");

    if (speed >= 0.01 && speed <= 50)
        command->server->game_speed = speed;
}

/* The game changes only to a map that it has, and this server has one. */
void run_changemap(const struct command *command)
{
    const struct span name = command_text(command->line, "MapName");

    if (span_equal(name, span_of(server_map_name(command->server))))
        news_change_map(command->server, name);
    else
        not_modelled_count(command->server, SPAN("CHANGEMAP to another map"));
}
