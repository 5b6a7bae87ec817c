#include "examples/arena/control_port.h"

#include "examples/arena/handshake.h"
#include "examples/arena/vision.h"
#include "lib/protocol/line_writer.h"

/* The game's settings: a batch every 0.1 s, or else only ALIVE every second. */
enum { TICKS_PER_CONTROL_BATCH = TICKS_PER_SECOND / 10, TICKS_PER_HEARTBEAT = TICKS_PER_SECOND };

static const double LEAST_GAME_SPEED = 0.01;
static const double MOST_GAME_SPEED = 50;

/* A command, and whose it is. */
struct request {
    struct world *world;
    struct control *control;
    struct buffer *out;
    struct span line;
};

struct control *control_port_accept(struct world *world)
{
    for (size_t i = 0; i < MOST_CONTROLS; i++) {
        struct control *const control = &world->controls[i];

        if (control->client.stage == STAGE_VACANT) {
            client_greet(&control->client, "HELLO_CONTROL_SERVER", world->rules.password);
            return control;
        }
    }
    return NULL;
}

void control_port_release(struct control *control)
{
    client_free(&control->client);
    *control = (struct control){0};
}

void control_port_broadcast(struct world *world, struct span lines)
{
    for (size_t i = 0; i < MOST_CONTROLS; i++)
        if (world->controls[i].client.stage == STAGE_ACTIVE)
            buffer_append(&world->controls[i].client.outbox, lines);
}

/* The dead are listed too, where they died and with no weapon. */
static void send_players(const struct world *world, struct control *control)
{
    struct buffer *const out = &control->client.outbox;

    for (size_t i = 0; i < world->player_count; i++) {
        const struct player *const player = &world->players[i];

        if (player->client.stage != STAGE_ACTIVE ||
            (player->is_native ? control->hides_natives : control->hides_bots))
            continue;
        vision_start_player(out, player);
        if (player_is_alive(player))
            line_text(out, "Weapon", weapons[player->body.weapon].class);
        line_end(out);
    }
}

static void send_report(const struct world *world, struct control *control)
{
    struct buffer *const out = &control->client.outbox;

    line_time(out, "ALIVE", world_time(world));
    if (!control->wants_batches)
        return;
    line_time(out, "BEG", world_time(world));
    vision_send_scores(world, out);
    send_players(world, control);
    line_time(out, "END", world_time(world));
}

void control_port_tick(struct world *world)
{
    for (size_t i = 0; i < MOST_CONTROLS; i++) {
        struct control *const control = &world->controls[i];

        if (control->client.stage != STAGE_ACTIVE || world->tick < control->next_report_tick)
            continue;
        send_report(world, control);
        control->next_report_tick =
            world->tick + (control->wants_batches ? TICKS_PER_CONTROL_BATCH : TICKS_PER_HEARTBEAT);
    }
}

/* The first batch is due at once, so it comes even while the clock stands. */
static void set_batches(const struct request *request, bool wants_batches)
{
    struct control *const control = request->control;

    control->client.stage = STAGE_ACTIVE;
    control->wants_batches = wants_batches;
    control->next_report_tick = request->world->tick + (wants_batches ? 0 : TICKS_PER_HEARTBEAT);
}

static void answer_getplrs(const struct request *request)
{
    line_whole(request->out, "SPLR");
    send_players(request->world, request->control);
    line_whole(request->out, "EPLR");
}

static void answer_ready(const struct request *request)
{
    handshake_start(request->world, request->out);
    answer_getplrs(request);
    line_whole(request->out, "EHS");
    set_batches(request, true);
}

/* A kind of player that the command does not name stays as it was. */
static void read_filter(const struct request *request, struct span name, bool *hides)
{
    struct span value;

    if (message_find(request->line, name, &value) && value.size > 0)
        *hides = !value_is_true(value);
}

static void run_startplrs(const struct request *request)
{
    read_filter(request, SPAN("GBBots"), &request->control->hides_bots);
    read_filter(request, SPAN("UnrealBots"), &request->control->hides_natives);
    set_batches(request, true);
}

static void run_endplrs(const struct request *request)
{
    set_batches(request, false);
}

static void run_setgamespeed(const struct request *request)
{
    double speed = 0;

    if (message_find_number(request->line, SPAN("Speed"), &speed) && speed >= LEAST_GAME_SPEED &&
        speed <= MOST_GAME_SPEED)
        request->world->game_speed = speed;
}

static void run_quit(const struct request *request)
{
    client_finish(&request->control->client);
}

static void answer_ping(const struct request *request)
{
    line_whole(request->out, "PONG");
}

static void answer_getmaps(const struct request *request)
{
    line_whole(request->out, "SMAP");
    line_whole(request->out, "IMAP {Name " LEVEL_NAME "}");
    line_whole(request->out, "EMAP");
}

static void answer_getnavs(const struct request *request)
{
    handshake_send_graph(request->world, request->out);
}

static void answer_getinvs(const struct request *request)
{
    handshake_send_items(request->world, request->out);
}

/* As in the game, any other command is ignored. */
static void run_command(const struct request *request)
{
    static const struct {
        const char *word;
        void (*run)(const struct request *request);
    } handlers[] = {
        {"READY", answer_ready},     {"STARTPLRS", run_startplrs},
        {"ENDPLRS", run_endplrs},    {"SETGAMESPEED", run_setgamespeed},
        {"QUIT", run_quit},          {"PING", answer_ping},
        {"GETMAPS", answer_getmaps}, {"GETPLRS", answer_getplrs},
        {"GETNAVS", answer_getnavs}, {"GETINVS", answer_getinvs},
    };
    const struct span word = message_word(request->line);

    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (span_equal_nocase(word, span_of(handlers[i].word)))
            handlers[i].run(request);
}

void control_port_receive(struct world *world, struct control *control, struct span bytes)
{
    struct client *const client = &control->client;
    struct request request = {world, control, .out = &client->outbox};

    while (client_next_command(client, &bytes, &request.line)) {
        if (client->stage != STAGE_LOCKED)
            run_command(&request);
        else if (client_try_unlock(client, world->rules.password, request.line))
            answer_ready(&request);
        else if (client->stage == STAGE_CLOSING)
            line_whole(request.out, "FIN");
    }
}
