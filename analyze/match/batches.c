#include "analyze/match/steps.h"

#include "analyze/match/players.h"
#include "lib/util/text.h"

/* The first six columns of each table. Batches are counted on across a reconnection. */
#define KEY(at)                                                                                    \
    INTEGER(match->row_id), INTEGER(player->row_id), INTEGER(offset + (at).ticks), WHEN(at)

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
        ADD_ROW(match->tables, "sightings", KEY(seen->at), INTEGER(other->row_id),
                PLACE(seen->place),
                REAL(vector_distance(seen->place, player_place(player, seen->at.game_time))));
}

static void store_command(const struct match *match, const struct match_player *player,
                          size_t offset, const struct sent_command *command)
{
    const struct span word = message_word(span_of(command->text));
    char type[32];

    span_copy(text_whole_characters(word, sizeof type - 1), type, sizeof type);
    for (char *letter = type; *letter != '\0'; letter++)
        *letter = ascii_upper(*letter);
    ADD_ROW(match->tables, "commands", KEY(command->at), TEXT(type), PLACE(command->place),
            TEXT(command->text), ROW_ID(player_row_id(match_find_player(match, command->target))));
}

void batches_store(const struct match *match, const struct match_player *player)
{
    size_t offset = 0;

    for (size_t i = 0; match->tables->wants_ticks && i < player_main_connection_count(player);
         i++) {
        const struct connection_facts *const facts = player->connections.items[i];

        for (size_t k = 0; k < facts->states.count; k++)
            store_state(match, player, offset, &facts->states.items[k]);
        for (size_t k = 0; k < facts->sightings.count; k++)
            store_sighting(match, player, offset, &facts->sightings.items[k]);
        for (size_t k = 0; k < facts->commands.count; k++)
            store_command(match, player, offset, &facts->commands.items[k]);
        offset += facts->ticks.count;
    }
}
