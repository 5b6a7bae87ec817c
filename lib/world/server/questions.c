/* The commands that change nothing, and get a reply. */
#include "lib/world/server/handlers.h"
#include "lib/world/server/handshake.h"
#include "lib/world/server/path_reply.h"
#include "lib/world/server/spelling.h"

void run_ping(const struct command *command)
{
    if (command->sender->kind == CONNECTION_BOT)
        line_time(&command->sender->output, "PONG", server_time(command->server));
    else
        line_whole(&command->sender->output, "PONG");
}

void run_getnavs(const struct command *command)
{
    handshake_write_section(command->server, SECTION_GRAPH, &command->sender->output);
}

void run_getinvs(const struct command *command)
{
    handshake_write_section(command->server, SECTION_ITEMS, &command->sender->output);
}

void run_getplrs(const struct command *command)
{
    line_whole(&command->sender->output, "SPLR");
    handshake_send_players(command->server, command->sender);
    line_whole(&command->sender->output, "EPLR");
}

void run_getmaps(const struct command *command)
{
    struct buffer *const out = &command->sender->output;

    line_whole(out, "SMAP");
    line_start(out, "IMAP");
    line_text(out, "Name", server_map_name(command->server));
    line_end(out);
    line_whole(out, "EMAP");
}

void run_getitc(const struct command *command)
{
    const char *const name = catalogue_find_pickup(command_text(command->line, "Type"));

    if (name != NULL) {
        const struct game_class type = class_describe(name);

        description_write_class(&command->sender->output, &type);
    }
}

void run_getpath(const struct command *command)
{
    path_reply_write(command->world->map,
                     player_is_alive(command->player) ? command->player->body.place : NOWHERE,
                     command->line, &command->sender->output);
}

void run_checkreach(const struct command *command)
{
    const bool has_target = command_has(command->line, "Target");
    const struct target target =
        has_target ? command_find_actor(command, command_text(command->line, "Target"))
                   : target_at(command_vector(command->line, "Location"));
    const struct vector from = command->player->body.place;
    struct buffer *const out = &command->sender->output;

    if (!target.is_set)
        return;
    line_start(out, "RCH");
    line_span(out, "Id", command_text(command->line, "Id"));
    line_flag(out, "Reachable", floor_is_walkable(&command->world->map->floor, from, target.place));
    line_vector(out, "From", from);
    if (has_target)
        line_vector(out, "To", target.place);
    line_end(out);
}

/* A ray with no From starts at the bot, if it is alive. */
static void answer_trace(const struct command *command, const char *reply, enum trace_kind kind)
{
    const struct player *const tracer = command->sender->player;
    const bool is_alive = tracer != NULL && player_is_alive(tracer);
    const bool has_start = command_has(command->line, "From");
    struct buffer *const out = &command->sender->output;

    if (!command_has(command->line, "To") || !(has_start || is_alive))
        return;
    line_start(out, reply);
    line_span(out, "Id", command_text(command->line, "Id"));
    spell_trace(out, command->server, tracer,
                has_start ? command_vector(command->line, "From") : tracer->body.place,
                command_vector(command->line, "To"), kind);
    line_end(out);
}

void run_trace(const struct command *command)
{
    answer_trace(command, "TRC",
                 command_flag(command->line, "TraceActors") ? TRACE_ACTORS : TRACE_WALLS);
}

void run_ftrace(const struct command *command)
{
    const struct player *const tracer = command->sender->player;

    if (command->sender->kind == CONNECTION_CONTROL || (tracer != NULL && player_is_alive(tracer)))
        answer_trace(command, "FTR", TRACE_RESULT_ONLY);
}
