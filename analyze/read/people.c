#include "analyze/read/people.h"

#include "analyze/read/handlers.h"

static void note_team(struct fact_reader *reader, const struct known_player *who)
{
    if (!isnan(who->team))
        ARRAY_PUSH(&reader->facts->team_changes,
                   (struct team_change){reader_now(reader), who->person.id, who->team});
}

static void update_person(struct fact_reader *reader, const struct known_player *who)
{
    reader->facts->people.items[who->person_index] = who->person;
}

/* Adds the person to `reader->facts->people`. NULL for no id. Valid until the next call. */
static struct known_player *people_add(struct fact_reader *reader, const char *id,
                                       enum participation participation)
{
    struct connection_facts *const facts = reader->facts;

    if (id == NULL)
        return NULL;
    struct known_player *const who =
        LOOKUP_ITEM(&reader->known_players_by_id, key_of(id), &reader->known_players,
                    (struct known_player){.person.id = id, .team = NAN});

    if (who->facts != facts) {
        who->facts = facts;
        who->person_index = facts->people.count;
        who->score_index = NO_INDEX;
        ARRAY_PUSH(&facts->people, who->person);
        note_team(reader, who);
    }
    if (participation > who->person.participation) {
        who->person.participation = participation;
        update_person(reader, who);
    }
    return who;
}

/* A corpse or an empty vehicle is reported with its own id, where a player's id would be. */
static bool is_corpse_or_vehicle(struct span id)
{
    struct span level;
    struct span rest = id;

    if (span_cut(&rest, '.', &level))
        id = rest;
    return span_contains(id, SPAN("Pawn")) || span_contains(id, SPAN("VehID"));
}

const char *people_add_player(struct fact_reader *reader, enum attribute_name id)
{
    if (!typed_has(reader->typed, id) || is_corpse_or_vehicle(typed_text(reader->typed, id)))
        return NULL;
    const struct known_player *const who = people_add(reader, reader_id(reader, id), PLAYING);

    return who ? who->person.id : NULL;
}

void people_keep_self(struct fact_reader *reader, const char *id)
{
    if (id == NULL || is_corpse_or_vehicle(span_of(id)))
        return;
    people_add(reader, id, PLAYING);
    reader->facts->self = id;
}

static void give_name(struct fact_reader *reader, struct known_player *who, struct span name,
                      enum name_source source)
{
    if (name.size == 0 || source <= who->person.name_source)
        return;
    who->person.name = names_text(reader->names, name);
    who->person.name_source = source;
    update_person(reader, who);
}

struct known_player *people_set_self(struct fact_reader *reader, const char *id)
{
    if (id == NULL)
        return NULL;
    if (reader->facts->self != NULL && reader->facts->self != id)
        reader_next_facts(reader, false);
    reader->facts->self = id;

    struct known_player *const who = people_add(reader, id, PLAYING);
    if (reader->asked_name != NULL)
        give_name(reader, who, span_of(reader->asked_name), NAME_ASKED_FOR);
    reader->asked_name = NULL;
    return who;
}

void people_describe(struct fact_reader *reader, struct known_player *who)
{
    const double number = typed_integer(reader->typed, ATTR_Team);

    if (who->person.name_source < NAME_SEEN)
        give_name(reader, who, typed_text(reader->typed, ATTR_Name), NAME_SEEN);
    if (!isnan(number) && number != who->team) {
        who->team = number;
        note_team(reader, who);
    }
}

/* A bot's INIT gives its name. An observer's says whom to watch from now on. */
bool read_init(struct fact_reader *reader)
{
    const struct span name = typed_text(reader->typed, ATTR_Name);

    if (reader->facts->kind == CONNECTION_BOT && reader->facts->self == NULL && name.size > 0)
        reader->asked_name = names_text(reader->names, name);
    return true;
}

bool read_inited(struct fact_reader *reader)
{
    people_set_self(reader, reader_id(reader, ATTR_BotId));
    return true;
}

bool read_join(struct fact_reader *reader)
{
    struct known_player *const who = people_add(reader, reader_id(reader, ATTR_Id), ONLY_LISTED);

    if (who != NULL)
        give_name(reader, who, typed_text(reader->typed, ATTR_Name), NAME_JOINED);
    return who != NULL;
}

bool read_departure(struct fact_reader *reader)
{
    const struct departure departure = {reader->time_us, reader_id(reader, ATTR_Id),
                                        reader->typed->line.side == SIDE_CLIENT};

    if (departure.player != NULL &&
        (!departure.is_kick || reader->facts->kind == CONNECTION_CONTROL))
        ARRAY_PUSH(&reader->facts->departures, departure);
    return departure.player != NULL;
}

bool read_player(struct fact_reader *reader)
{
    const bool is_spectator = typed_is_true(reader->typed, ATTR_Spectator);
    struct known_player *const who =
        people_add(reader, reader_id(reader, ATTR_Id), is_spectator ? SPECTATING : PLAYING);
    const struct vector place = reader_place(reader, ATTR_Location);

    if (who == NULL)
        return false;
    people_describe(reader, who);
    if (vector_is_known(place) && !is_spectator)
        ARRAY_PUSH(&reader->facts->sightings,
                   (struct sighting){reader_now(reader), who->person.id, place});
    return true;
}

static bool is_same_score(const struct score *a, const struct score *b)
{
    return a->score == b->score && !islessgreater(a->deaths, b->deaths);
}

/* Of a run of equal scores, the first and the last are kept. */
static bool add_player_score(struct fact_reader *reader, const char *id, double points,
                             double deaths)
{
    struct connection_facts *const facts = reader->facts;
    const bool has_played = islessgreater(points, 0) || deaths > 0;
    struct known_player *const who = people_add(reader, id, has_played ? PLAYING : ONLY_LISTED);

    if (who == NULL || isnan(points))
        return false;
    const struct score score = {reader_now(reader), who->person.id, NAN, points, deaths};
    /* The index is stale once old scores have been dropped. */
    if (who->score_index >= facts->scores.count ||
        facts->scores.items[who->score_index].player != score.player ||
        !is_same_score(&facts->scores.items[who->score_index], &score)) {
        ARRAY_PUSH(&facts->scores, score);
        who->score_index = facts->scores.count;
        ARRAY_PUSH(&facts->scores, score);
    }
    facts->scores.items[who->score_index].at = score.at;
    facts->dialect_hints |= HINT_SCORES;
    return true;
}

bool read_player_score(struct fact_reader *reader)
{
    return add_player_score(reader, reader_id(reader, ATTR_Id),
                            typed_integer(reader->typed, ATTR_Score),
                            typed_integer(reader->typed, ATTR_Deaths));
}

static bool add_team_score(struct fact_reader *reader, double team, double points)
{
    const struct score score = {reader_now(reader), NULL, team, points, NAN};

    if (isnan(score.team) || isnan(score.score))
        return false;
    ARRAY_PUSH(&reader->facts->scores, score);
    return true;
}

bool read_team_score(struct fact_reader *reader)
{
    return add_team_score(reader,
                          typed_integer(reader->typed, reader_either(reader, ATTR_Team, ATTR_Id)),
                          typed_integer(reader->typed, ATTR_Score));
}

bool read_game_status(struct fact_reader *reader)
{
    struct attribute entry;
    struct span list;

    if (message_find_list(typed_line_spell(reader->typed), SPAN("PlayerScores"), &list))
        while (message_next_attribute(&list, &entry))
            add_player_score(reader, names_id(reader->names, entry.name),
                             value_integer(entry.value), NAN);
    if (message_find_list(typed_line_spell(reader->typed), SPAN("TeamScores"), &list))
        while (message_next_attribute(&list, &entry))
            add_team_score(reader, value_integer(entry.name), value_integer(entry.value));
    return true;
}
