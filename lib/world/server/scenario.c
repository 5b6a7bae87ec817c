#include "lib/world/server/scenario.h"

#include "lib/game/dialect.h"

/* A real handshake has under a megabyte. One that is longer than this is cut off there. */
enum { LONGEST_HANDSHAKE = 32 << 20, MOST_OPEN_HANDSHAKES = 16 };

/* Several connections can be in the middle of theirs, and not each has the graph. */
struct open_handshake {
    int64_t connection;
    struct buffer lines;
    bool has_graph;
};

static const char *const game_types[] = {[GAME_DEATHMATCH] = "BotDeathMatch",
                                         [GAME_TEAM_DEATHMATCH] = "BotTeamGame",
                                         [GAME_CAPTURE_THE_FLAG] = "BotCTFGame"};

struct scenario *scenario_new(void)
{
    struct scenario *const scenario = xmalloc(sizeof *scenario);

    *scenario = (struct scenario){.level = level_new(),
                                  .pool.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .names.pool = &scenario->pool};
    return scenario;
}

static void close_handshake(struct scenario *scenario, size_t index)
{
    buffer_free(&scenario->open_handshakes.items[index].lines);
    ARRAY_REMOVE(&scenario->open_handshakes, index, 1);
}

void scenario_free(struct scenario *scenario)
{
    if (scenario == NULL)
        return;
    while (scenario->open_handshakes.count > 0)
        close_handshake(scenario, 0);
    free(scenario->open_handshakes.items);
    free(scenario->players.items);
    free((void *)scenario->not_modelled.items);
    description_free(&scenario->description);
    map_free(scenario->map);
    level_free(scenario->level);
    names_free(&scenario->names);
    name_pool_free(&scenario->pool);
    free(scenario);
}

static void adopt_handshake(struct scenario *scenario, struct span lines)
{
    struct level_reader reader = level_reader_begin(scenario->level, &scenario->names);

    for (struct span line; span_cut(&lines, '\n', &line);)
        description_read_line(&scenario->description, &reader, line);
}

static void note_handshake_line(struct scenario *scenario, int64_t connection,
                                enum message_type type, struct span line)
{
    size_t index = 0;

    while (index < scenario->open_handshakes.count &&
           scenario->open_handshakes.items[index].connection != connection)
        index++;
    if (index == scenario->open_handshakes.count) {
        if (type != GB_SHS)
            return;
        if (index == MOST_OPEN_HANDSHAKES)
            close_handshake(scenario, --index);
        ARRAY_PUSH(&scenario->open_handshakes, (struct open_handshake){.connection = connection});
    }
    struct open_handshake *const handshake = &scenario->open_handshakes.items[index];

    handshake->has_graph |= type == GB_INGP;
    if (handshake->lines.size < LONGEST_HANDSHAKE) {
        buffer_append(&handshake->lines, line);
        buffer_push(&handshake->lines, '\n');
    }
    if (type != GB_EHS)
        return;
    if (handshake->has_graph)
        adopt_handshake(scenario, buffer_span(&handshake->lines));
    close_handshake(scenario, index);
}

/* NULL if the list is full, or the id is None. */
static struct listed_player *list_player(struct scenario *scenario, struct span value)
{
    const char *const id = names_id(&scenario->names, value);
    struct listed_player *vacated = NULL;

    for (size_t i = 0; i < scenario->players.count; i++) {
        if (scenario->players.items[i].id == id)
            return &scenario->players.items[i];
        if (scenario->players.items[i].has_left)
            vacated = &scenario->players.items[i];
    }
    if (id == NULL || (vacated == NULL && scenario->players.count == MOST_PLAYERS))
        return NULL;
    if (vacated == NULL) {
        ARRAY_PUSH(&scenario->players, (struct listed_player){0});
        vacated = &ARRAY_LAST(&scenario->players);
    }
    *vacated = (struct listed_player){id, .team = NO_TEAM};
    return vacated;
}

static void note_player(struct scenario *scenario, int64_t connection, enum message_type type,
                        struct span line)
{
    enum { ID, NAME, TEAM, SPECTATOR };
    const bool is_own = type == GB_INITED || type == GB_SLF;
    MESSAGE_FIELDS(field, line, is_own ? SPAN("BotId") : SPAN("Id"), SPAN("Name"), SPAN("Team"),
                   SPAN("Spectator"));
    struct listed_player *const player = list_player(scenario, field[ID]);
    const double team = value_integer(field[TEAM]);

    if (player == NULL)
        return;
    if (player->name == NULL && field[NAME].size > 0)
        player->name = names_text(&scenario->names, field[NAME]);
    if (team >= 0 && team < TEAM_COUNT)
        player->team = (int)team;
    if (type == GB_INITED)
        player->connection = connection;
    if (type == GB_PLR)
        player->is_spectator = value_is_true(field[SPECTATOR]);
    player->has_left |= type == GB_LEFT;
}

static unsigned dialect_hints_in(enum message_type type, struct span line, bool is_first)
{
    switch (type) {
    case GB_NFO:
        return is_first ? HINT_NO_GREETING : 0;
    case GB_SLF:
        return message_value(line, SPAN("BotId")).size == 0 ? HINT_NO_BOT_ID : 0;
    case GB_ITC:
    case GB_AIN:
        return span_contains_nocase(line, SPAN("UTWeap_")) ? HINT_UT3_CLASSES : 0;
    case GB_DAM:
        return span_contains(line, SPAN("UTDmgType_")) ? HINT_UT3_CLASSES : 0;
    case GB_SEN:
        return HINT_SENSORS;
    case GB_HIT:
        return HINT_HITS;
    case GB_PLS:
        return HINT_SCORES;
    default:
        return 0;
    }
}

void scenario_note(struct scenario *scenario, int64_t connection, enum side side, struct span line)
{
    if (side != SIDE_SERVER || scenario->is_past_its_map)
        return;
    const enum message_type type = message_type(line);
    const bool has_map = scenario->level->points.count > 0;

    scenario->dialect_hints |= dialect_hints_in(type, line, !scenario->has_lines);
    scenario->has_lines = true;
    if (!has_map)
        note_handshake_line(scenario, connection, type, line);
    else if (type == GB_NFO)
        scenario->is_past_its_map =
            names_id(&scenario->names, message_value(line, SPAN("Level"))) != scenario->level->map;
    if (type == GB_PLR || type == GB_PLS || type == GB_JOIN || type == GB_LEFT || type == GB_SLF ||
        type == GB_INITED)
        note_player(scenario, connection, type, line);
}

bool scenario_build_map(struct scenario *scenario, const struct navmesh *mesh, struct error *error)
{
    struct level_reader reader = level_reader_begin(scenario->level, &scenario->names);

    if (!map_check_level(scenario->level, error))
        return false;
    if (scenario->level->map == NULL)
        return FAIL(error, "the handshake has no NFO line to name the map and the game type");
    description_complete(&scenario->description, &reader);
    scenario->map = map_new(scenario->level, mesh, error);
    return scenario->map != NULL;
}

static bool set_rules(struct scenario *scenario, struct error *error)
{
    const struct level *const level = scenario->level;
    const char *const name = level->game_type ? level->game_type : "None";
    size_t type = 0;

    while (type < COUNT_OF(game_types) &&
           !span_equal_nocase(span_of(name), span_of(game_types[type])))
        type++;
    if (type == COUNT_OF(game_types))
        return FAIL(error, "the game type is %s, and the world plays only %s, %s and %s", name,
                    game_types[0], game_types[1], game_types[2]);
    if (type == GAME_CAPTURE_THE_FLAG && !level->has_bases)
        return FAIL(error, "the handshake's NFO line does not say where the flags' bases are");
    scenario->rules =
        (struct game_rules){.type = (enum game_type)type,
                            .goal = (int)level->goal,
                            .seconds = (level->seconds_left + 60 * level->minutes) * GAME_TIME_RATE,
                            .has_overtime = true,
                            .has_weapon_stay = level->has_weapon_stay};
    return true;
}

static void add_not_modelled(struct scenario *scenario, const char *name)
{
    for (size_t i = 0; i < scenario->not_modelled.count; i++)
        if (scenario->not_modelled.items[i] == name)
            return;
    ARRAY_PUSH(&scenario->not_modelled, name);
}

static void list_not_modelled(struct scenario *scenario)
{
    /* The first is always there, and the next two only draw. */
    static const char *const known[] = {"DMMutator", "GBHUDMutator", "PathMarkerMutator",
                                        "MutExplosiveAmmo"};
    const struct level *const level = scenario->level;

    for (size_t i = 0; i < level->mutators.count; i++) {
        bool is_known = false;

        for (size_t k = 0; k < COUNT_OF(known); k++)
            is_known |= span_contains_nocase(span_of(level->mutators.items[i]), span_of(known[k]));
        if (!is_known)
            add_not_modelled(scenario, level->mutators.items[i]);
    }
    for (size_t i = 0; i < level->items.count; i++) {
        const struct game_class *const type = level->items.items[i].type;

        if (class_supply(type) == NULL &&
            (type->weapon_kind == NO_WEAPON ||
             weapons[type->weapon_kind].modes[0].kind == FIRE_NOT_MODELLED))
            add_not_modelled(scenario, type->name);
    }
}

bool scenario_finish(struct scenario *scenario, const struct navmesh *mesh, struct error *error)
{
    const enum dialect dialect = dialect_from_hints(scenario->dialect_hints);

    if (dialect != UT2004)
        return FAIL(error, "the tape's dialect is %s, and the world plays only %s",
                    dialect_name(dialect), dialect_name(UT2004));
    if (!scenario_build_map(scenario, mesh, error) || !set_rules(scenario, error))
        return false;
    list_not_modelled(scenario);
    return true;
}
