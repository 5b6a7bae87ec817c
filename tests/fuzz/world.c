/*
 * Any lines are either refused as a tape to play on, or give a world that can take over from them,
 * measure its drift from them, and then be sent all their commands. The first byte of each line
 * says on which connection it comes and from which side, and what happens after it.
 */
#include "lib/world/server/drift.h"
#include "lib/world/server/happenings.h"
#include "lib/world/server/server.h"
#include "lib/world/server/takeover.h"

enum { CONNECTIONS = 4, MOST_TICKS = 200 };

struct row {
    int64_t connection;
    enum side side;
    unsigned choice;
    struct span line;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool next_row(struct span *rest, struct row *row)
{
    if (rest->size == 0)
        return false;
    const unsigned bits = (uint8_t)rest->data[0];

    *row =
        (struct row){bits % CONNECTIONS, bits & 4 ? SIDE_CLIENT : SIDE_SERVER, .choice = bits >> 3};
    *rest = span_skip(*rest, 1);
    span_cut(rest, '\n', &row->line);
    return true;
}

static void play(struct game_server *game, struct game_connection **connections, struct span input)
{
    struct row row;

    for (int ticks = 0; ticks < MOST_TICKS && next_row(&input, &row);) {
        struct game_connection *const connection = connections[row.connection];

        if (row.side == SIDE_SERVER)
            continue;
        game_server_hear(game, connection, row.line);
        if (row.line.size == 0 && row.choice <= HAPPEN_MAP_CHANGE)
            game_server_make_happen(game, connection, (enum happening)row.choice, SPAN("Text"));
        for (unsigned i = 0; i < row.choice; i++, ticks++)
            game_server_tick(game);
        game_connection_take_output(connection);
    }
    FOR_EACH_PLAYER (player, game->world)
        if (!isfinite(vector_length(player->body.place) + vector_length(player->body.velocity) +
                      player->body.yaw))
            abort();
}

static void go_on_from(struct scenario *scenario, struct span input)
{
    struct game_server *const game = game_server_new(scenario, game_settings_of(scenario));
    struct takeover *const takeover = takeover_new(game);
    struct drift *const drift = drift_new(scenario);
    struct game_connection *connections[CONNECTIONS];
    struct span rest = input;

    for (struct row row; next_row(&rest, &row);) {
        takeover_note(takeover, row.connection, row.side, row.line);
        drift_note(drift, row.connection, row.side, row.line);
    }
    drift_finish(drift);
    for (int64_t i = 0; i < CONNECTIONS; i++)
        connections[i] = takeover_keep(takeover, i);
    takeover_finish(takeover);
    game_server_play_on(game, 60, true);
    for (size_t i = 0; i < CONNECTIONS; i++)
        if (connections[i] == NULL)
            connections[i] = game_server_open(game, i % 2 ? CONNECTION_CONTROL : CONNECTION_BOT);
    game_server_add_opponents(game, -1, NULL, 0);
    play(game, connections, input);
    game_server_free(game);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span input = {(const char *)data, size};
    struct scenario *const scenario = scenario_new();
    struct span rest = input;
    struct error error;

    for (struct row row; next_row(&rest, &row);)
        scenario_note(scenario, row.connection, row.side, row.line);
    if (scenario_finish(scenario, NULL, &error))
        go_on_from(scenario, input);
    scenario_free(scenario);
    return 0;
}
