/* The commands that join and leave the match, and that set up a connection or its player. */
#include "lib/world/rules/movement.h"
#include "lib/world/rules/world.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/handshake.h"
#include "lib/world/server/news.h"

enum { MOST_RAYS = 256, HIGHEST_SKILL = 7 };

/* The first batch is due at once, so it comes even while the clock stands. */
static void start_reports(const struct command *command, bool wants_batches)
{
    command->sender->stage = STAGE_RUNNING;
    command->sender->wants_batches = wants_batches;
    command->sender->report_at = command->server->seconds_run + (wants_batches ? 0 : 1);
}

void run_ready(const struct command *command)
{
    if (command->sender->player == NULL)
        handshake_send(command->server, command->sender);
    if (command->sender->kind == CONNECTION_CONTROL)
        start_reports(command, true);
}

/* A kind of player that the command does not name stays as it was. */
void run_startplrs(const struct command *command)
{
    struct game_connection *const control = command->sender;

    if (command_has(command->line, "GBBots"))
        control->hides_bots = !command_flag(command->line, "GBBots");
    if (command_has(command->line, "UnrealBots"))
        control->hides_built_in = !command_flag(command->line, "UnrealBots");
    start_reports(command, true);
}

void run_endplrs(const struct command *command)
{
    start_reports(command, false);
}

struct player *settings_add_player(struct game_server *server, enum player_kind kind,
                                   struct span name, int team)
{
    static const char *const classes[] = {
        [PLAYER_BOT] = "RemoteBot", [PLAYER_BUILT_IN] = "GBxBot", [PLAYER_SPECTATOR] = "GBxPlayer"};
    char id[NAME_SIZE];
    char made_up_name[32];

    do
        snprintf(id, sizeof id, "%.200s.%s%d", server_map_name(server), classes[kind],
                 ++server->players_named);
    while (world_find_player(server->world, span_of(id)) != NULL);
    snprintf(made_up_name, sizeof made_up_name, "%s%d", kind == PLAYER_BUILT_IN ? "Native" : "Bot",
             server->players_named);
    return world_join(server->world, kind, span_of(id),
                      name.size > 0 ? name : span_of(made_up_name), team);
}

static void remove_ray(struct game_connection *bot, struct span id)
{
    for (size_t i = bot->rays.count; i-- > 0;)
        if (span_equal(span_of(bot->rays.items[i].id), id))
            ARRAY_REMOVE(&bot->rays, i, 1);
}

static void set_default_rays(struct game_connection *bot)
{
    bot->rays.count = 0;
    ARRAY_PUSH(&bot->rays, (struct auto_ray){"StraightAhead", .length = 250});
    ARRAY_PUSH(&bot->rays, (struct auto_ray){"45toLeft", -FULL_TURN / 8.0, .length = 200});
    ARRAY_PUSH(&bot->rays, (struct auto_ray){"45toRight", FULL_TURN / 8.0, .length = 200});
}

void run_addray(const struct command *command)
{
    struct game_connection *const bot = command->sender;
    const struct span id = command_text(command->line, "Id");
    const struct vector direction = command_vector(command->line, "Direction");
    struct auto_ray ray = {.yaw = vector_yaw(direction),
                           .pitch = vector_pitch(direction),
                           .length = command_number(command->line, "Length"),
                           .is_fast = command_flag(command->line, "FastTrace"),
                           .hits_actors = command_flag(command->line, "TraceActors"),
                           .follows_floor = command_flag(command->line, "FloorCorrection")};

    span_copy(id, ray.id, sizeof ray.id);
    remove_ray(bot, id);
    if (span_equal(id, SPAN("Default")))
        set_default_rays(bot);
    else if (bot->rays.count < MOST_RAYS)
        ARRAY_PUSH(&bot->rays, ray);
    else
        not_modelled_count(command->server, SPAN("ADDRAY beyond 256 rays"));
}

void run_removeray(const struct command *command)
{
    const struct span id = command_text(command->line, "Id");

    remove_ray(command->sender, id);
    if (span_equal(id, SPAN("All")))
        command->sender->rays.count = 0;
}

void settings_read_init(struct game_connection *bot, struct span line)
{
    struct abilities *const abilities = &bot->player->abilities;
    const double skill = command_number(line, "DesiredSkill");
    const double accuracy = command_number(line, "DesiredAccuracy");

    abilities->skill = skill > 0 && skill <= HIGHEST_SKILL ? skill : HIGHEST_SKILL;
    abilities->accuracy = accuracy > 0 && accuracy <= 1 ? accuracy : 1;
    abilities->leads_target = command_flag(line, "ShouldLeadTarget");
    abilities->spawns_manually = command_flag(line, "ManualSpawn");
    abilities->picks_up_manually = command_flag(line, "AutoPickupOff");
    bot->settings.traces_rays = command_flag(line, "AutoTrace");
    if (bot->settings.traces_rays && bot->rays.count == 0)
        set_default_rays(bot);
}

static void announce_settings(struct game_server *server, struct game_connection *bot)
{
    const size_t start = bot->output.size;

    handshake_write_settings(bot, &bot->output);
    news_tell_control(server, span_skip(buffer_span(&bot->output), start));
}

void run_init(const struct command *command)
{
    struct game_connection *const bot = command->sender;
    const struct span line = command->line;

    if (bot->player != NULL)
        return;
    /* The game puts a bot that names no team in the first. */
    const int team = command_number(line, "Team") == 1;
    bot->player =
        settings_add_player(command->server, PLAYER_BOT, command_text(line, "Name"), team);
    if (bot->player == NULL) {
        news_finish(bot);
        return;
    }
    news_tell_events(command->server);
    bot->stage = STAGE_RUNNING;
    settings_read_init(bot, line);
    announce_settings(command->server, bot);
    handshake_write_abilities(bot->player, &bot->output);
    if (command_has(line, "Location") || command_has(line, "Rotation"))
        settings_spawn(command->world, bot->player, command_vector(line, "Location"),
                       command_vector(line, "Rotation"));
}

void settings_spawn(struct world *world, struct player *player, struct vector place,
                    struct vector rotation)
{
    world_spawn(world, player, vector_length(place) > 0 ? place : NOWHERE);
    if (vector_length(place) > 0)
        movement_face(&player->body, rotation.y, 0);
}

void run_quit(const struct command *command)
{
    struct game_connection *const connection = command->sender;

    news_finish(connection);
    if (connection->player != NULL)
        world_leave(command->world, connection->player);
    connection->player = NULL;
}

static void set_number(struct game_connection *bot, struct attribute attribute)
{
    struct abilities *const abilities = &bot->player->abilities;
    const double number = command_read_number(attribute.value);
    const struct vector rates = command_read_vector(attribute.value);

    if (span_equal(attribute.name, SPAN("SpeedMultiplier")) && number >= 0.1 && number <= 2)
        abilities->speed_factor = number;
    if (span_equal(attribute.name, SPAN("VisionTime")) && number >= 0.05 && number <= 2)
        bot->settings.batch_seconds = number;
    if (span_equal(attribute.name, SPAN("RotationRate")) && vector_length(rates) > 0) {
        bot->settings.turn_rates = (struct rotation){(int)rates.x, (int)rates.y, (int)rates.z};
        abilities->turn_rate = fabs(rates.y);
    }
}

/* The game compares these names exactly. */
void settings_read_conf(struct game_connection *bot, struct span line)
{
    struct abilities *const abilities = &bot->player->abilities;
    struct bot_settings *const settings = &bot->settings;
    const struct {
        struct span name;
        bool *flag;
    } flags[] = {
        {SPAN("ManualSpawn"), &abilities->spawns_manually},
        {SPAN("Invulnerable"), &abilities->is_invulnerable},
        {SPAN("AutoPickupOff"), &abilities->picks_up_manually},
        {SPAN("AutoTrace"), &settings->traces_rays},
        {SPAN("SynchronousOff"), &settings->has_no_batches},
        {SPAN("SyncNavPointsOff"), &settings->has_no_points},
        {SPAN("ShowDebug"), &settings->shows_debug},
        {SPAN("ShowFocalPoint"), &settings->shows_focus},
        {SPAN("DrawTraceLines"), &settings->draws_rays},
    };

    for (struct attribute each; message_next_attribute(&line, &each);) {
        if (span_equal(each.name, SPAN("Name"))) {
            span_copy(each.value, bot->player->name, sizeof bot->player->name);
            continue;
        }
        set_number(bot, each);
        for (size_t i = 0; i < COUNT_OF(flags); i++)
            if (span_equal(each.name, flags[i].name))
                *flags[i].flag = command_read_flag(each.value);
    }
}

void run_conf(const struct command *command)
{
    struct game_connection *const bot = news_connection_of(command->server, command->player);

    if (bot == NULL)
        return;
    settings_read_conf(bot, command->line);
    announce_settings(command->server, bot);
}

void run_setname(const struct command *command)
{
    if (command_has(command->line, "Name"))
        span_copy(command_text(command->line, "Name"), command->player->name,
                  sizeof command->player->name);
}
