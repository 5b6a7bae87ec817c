#include "analyze/match/batches.h"

#include "analyze/match/players.h"
#include "lib/util/text.h"

/* The first six columns of each table. Batches are counted on across a reconnection. */
#define KEY(at)                                                                                    \
    INTEGER(match->row_id), INTEGER(player->row_id), INTEGER(offset + (at).ticks), WHEN(at)

static void store_state(const struct match *match, const struct player *player, size_t offset,
                        const struct own_state *state)
{
    FACTS_ADD(match->facts, "ticks", KEY(state->at), PLACE(state->place), PLACE(state->velocity),
              REAL(state->rotation.x), REAL(state->rotation.y), REAL(state->health),
              REAL(state->armour), REAL(state->adrenaline), TEXT(state->weapon),
              REAL(state->ammo[0]), REAL(state->ammo[1]), INTEGER(state->is_shooting),
              INTEGER(state->enemy != NULL), TEXT(state->activity));
}

static void store_sighting(const struct match *match, const struct player *player, size_t offset,
                           const struct sighting *seen)
{
    const struct player *const other = match_player(match, seen->player);

    if (other != NULL && seen->at.ticks > 0)
        FACTS_ADD(match->facts, "sightings", KEY(seen->at), INTEGER(other->row_id),
                  PLACE(seen->place),
                  REAL(vector_distance(seen->place, player_place(player, seen->at.game_time))));
}

static void store_command(const struct match *match, const struct player *player, size_t offset,
                          const struct sent_command *command)
{
    const struct span text = span_of(command->text);
    const struct span names[] = {SPAN("FirstLocation"), SPAN("Location")};
    struct span values[COUNT_OF(names)];
    char type[32];

    message_find_each(text, names, COUNT_OF(names), values);
    const struct vector place = place_from(values[values[0].data == NULL]);
    span_copy(text_whole_characters(message_word(text), sizeof type - 1), type, sizeof type);
    for (char *letter = type; *letter != '\0'; letter++)
        *letter = ascii_upper(*letter);
    FACTS_ADD(match->facts, "commands", KEY(command->at), TEXT(type), PLACE(place),
              TEXT(command->text));
}

void ticks_store(const struct match *match, const struct player *player)
{
    size_t offset = 0;

    for (size_t i = 0; match->facts->wants_ticks && i < player_witness_count(player); i++) {
        const struct witness *const witness = player->own.items[i];

        for (size_t k = 0; k < witness->states.count; k++)
            store_state(match, player, offset, &witness->states.items[k]);
        for (size_t k = 0; k < witness->sightings.count; k++)
            store_sighting(match, player, offset, &witness->sightings.items[k]);
        for (size_t k = 0; k < witness->commands.count; k++)
            store_command(match, player, offset, &witness->commands.items[k]);
        offset += witness->ticks.count;
    }
}
