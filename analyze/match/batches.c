#include "analyze/match/steps.h"

#include "analyze/match/players.h"
#include "lib/game/names.h"
#include "lib/util/text.h"

/* The first six columns of each table. Batches are counted on across a reconnection. */
#define KEY(at)                                                                                    \
    ID(MATCH, match->row_id), ID(PLAYER, player->row_id), INTEGER(offset + (at).ticks), WHEN(at)

static void store_state(const struct match *match, const struct match_player *player, size_t offset,
                        const struct own_state *state)
{
    ADD_ROW(match->tables, "ticks", KEY(state->at), PLACE(state->place), PLACE(state->velocity),
            REAL(state->rotation.x), REAL(state->rotation.y), REAL(state->health),
            REAL(state->armour), REAL(state->adrenaline), TEXT(state->weapon), REAL(state->ammo[0]),
            REAL(state->ammo[1]), INTEGER(state->is_shooting), INTEGER(state->enemy != NULL),
            TEXT(state->activity), TEXT(state->better_weapon));
}

static void store_sighting(const struct match *match, const struct match_player *player,
                           size_t offset, const struct sighting *seen)
{
    const struct match_player *const other = match_find_player(match, seen->player);

    if (other != NULL && seen->at.ticks > 0)
        ADD_ROW(match->tables, "sightings", KEY(seen->at), ID(PLAYER, other->row_id),
                PLACE(seen->place),
                REAL(vector_distance(seen->place, player_place(player, seen->at.game_time))));
}

struct command_type {
    char text[32];
};

static struct command_type type_of(const char *command)
{
    struct command_type type;

    span_copy(text_whole_characters(message_word(span_of(command)), sizeof type.text - 1),
              type.text, sizeof type.text);
    for (char *letter = type.text; *letter != '\0'; letter++)
        *letter = ascii_upper(*letter);
    return type;
}

static void store_command(const struct match *match, const struct match_player *player,
                          size_t offset, const struct sent_command *command, const char *text)
{
    const struct command_type type = type_of(text);

    ADD_ROW(match->tables, "commands", KEY(command->at), TEXT(type.text), PLACE(command->place),
            TEXT(text), ID(PLAYER, player_row_id(match_find_player(match, command->target))));
}

/* It goes backwards from the last of the player's batches, and so meets each last command first. */
static void store_last_commands(const struct match *match, const struct match_player *player,
                                size_t batches)
{
    struct lookup by_type = {0};
    ARRAY(size_t) latest_batches = {0};
    int64_t place = 0;

    for (size_t i = player_main_connection_count(player); i-- > 0;) {
        const struct connection_facts *const facts = player->connections.items[i];

        batches -= facts->ticks.count;
        for (size_t k = facts->commands.count; k-- > 0;) {
            const struct sent_command *const command = &facts->commands.items[k];
            const char *const text = facts->command_texts.data + command->text_offset;
            const struct command_type type = type_of(text);
            const size_t batch = batches + command->at.ticks;
            size_t *const latest =
                LOOKUP_ITEM(&by_type, names_hash(span_of(type.text)), &latest_batches, 0);

            if (batch > 0 && batch != *latest && strcmp(type.text, "PASSWORD") != 0 &&
                strcmp(type.text, "SETPASS") != 0)
                ADD_ROW(match->tables, "last_commands", ID(PLAYER, player->row_id),
                        REAL(command->at.game_time), TEXT(type.text), REAL(command->place.x),
                        REAL(command->place.y),
                        ID(PLAYER, player_row_id(match_find_player(match, command->target))),
                        TEXT(text), INTEGER(--place));
            *latest = batch;
        }
    }
    lookup_free(&by_type);
    free(latest_batches.items);
}

void batches_store(const struct match *match, const struct match_player *player)
{
    const bool stores_states = tables_need(match->tables, "ticks");
    const bool stores_sightings = tables_need(match->tables, "sightings");
    const bool stores_commands = tables_need(match->tables, "commands");
    size_t offset = 0;

    for (size_t i = 0; i < player_main_connection_count(player); i++) {
        const struct connection_facts *const facts = player->connections.items[i];
        const struct sent_command *const commands = facts->commands.items;

        for (size_t k = 0; stores_states && k < facts->states.count; k++)
            store_state(match, player, offset, &facts->states.items[k]);
        for (size_t k = 0; stores_sightings && k < facts->sightings.count; k++)
            store_sighting(match, player, offset, &facts->sightings.items[k]);
        for (size_t k = 0; stores_commands && k < facts->commands.count; k++)
            store_command(match, player, offset, &commands[k],
                          facts->command_texts.data + commands[k].text_offset);
        offset += facts->ticks.count;
    }
    if (tables_need(match->tables, "last_commands"))
        store_last_commands(match, player, offset);
}
