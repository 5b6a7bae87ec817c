#include "analyze/match/steps.h"

/* Bounds the work; the game itself takes 32. */
enum { MOST_PLAYERS_SEARCHED = 64 };

/* A bot may be back before its old connection is seen to close. */
static const int64_t OVERLAP_US = SECOND / 2;

typedef ARRAY(struct person) person_list;

static void merge_person(person_list *people, struct lookup *by_id, const struct person *person)
{
    struct person *const known = LOOKUP_ITEM(by_id, key_of(person->id), people, *person);

    if (person->name_source > known->name_source) {
        known->name = person->name;
        known->name_source = person->name_source;
    }
    if (person->participation > known->participation)
        known->participation = person->participation;
}

static facts_list list_connections_with_player(const struct match *match)
{
    facts_list with_player = {0};

    for (size_t i = 0; i < match->connections.count; i++)
        if (match->connections.items[i]->self != NULL)
            ARRAY_PUSH(&with_player, match->connections.items[i]);
    ARRAY_SORT(&with_player, connection_facts_compare);
    return with_player;
}

/* The server lists spectators with the players, and a human who only watches shows nothing else. */
static bool is_spectator(const struct match *match, const struct person *person)
{
    return person->participation == SPECTATING ||
           (person->participation == ONLY_LISTED && match->is_ut2004 &&
            !span_contains(span_of(person->id), SPAN("Bot")));
}

/* For each player, its latest bot connection; NULL if it has none. */
typedef ARRAY(const struct connection *) connection_list;

static bool continues(const struct connection *later, const struct connection *earlier)
{
    return earlier != NULL && earlier->start_us < later->start_us &&
           earlier->end_us - later->start_us <=
               clock_earlier(OVERLAP_US, (later->end_us - later->start_us) / 4) &&
           span_equal(connection_host(earlier->client_address),
                      connection_host(later->client_address));
}

/* The player of that name whose connection had ended when this one began; or NO_INDEX. */
static size_t find_earlier_self(const struct match *match, const connection_list *latest,
                                const struct person *person, const struct connection *connection)
{
    for (size_t i = latest->count; i-- > 0 && latest->count - i <= MOST_PLAYERS_SEARCHED;) {
        const char *const name = match->players.items[i].person.name;

        if (connection != NULL && name != NULL && person->name != NULL &&
            strcmp(name, person->name) == 0 && continues(connection, latest->items[i]))
            return i;
    }
    return NO_INDEX;
}

static void add_player(struct match *match, connection_list *latest, const struct person *person,
                       const struct connection *connection)
{
    size_t index = find_earlier_self(match, latest, person, connection);

    if (index != NO_INDEX) {
        match->players.items[index].reconnections++;
        latest->items[index] = connection;
    } else {
        index = match->players.count;
        ARRAY_PUSH(
            &match->players,
            (struct match_player){tables_take_ids(match->tables, ID_PLAYER, 1), .person = *person});
        ARRAY_PUSH(latest, connection);
    }
    lookup_add(&match->players_by_id, key_of(person->id), index);
}

void player_list_make(struct match *match)
{
    const facts_list with_player = list_connections_with_player(match);
    person_list people = {0};
    struct lookup by_id = {0};
    struct lookup bots = {0}; /* by id: an index of the owners */
    connection_list latest = {0};

    for (size_t i = 0; i < with_player.count; i++) {
        merge_person(&people, &by_id, &(struct person){.id = with_player.items[i]->self});
        if (with_player.items[i]->kind == CONNECTION_BOT)
            lookup_add(&bots, key_of(with_player.items[i]->self), i);
    }
    for (size_t i = 0; i < match->connections.count; i++)
        for (size_t k = 0; k < match->connections.items[i]->people.count; k++)
            merge_person(&people, &by_id, &match->connections.items[i]->people.items[k]);
    for (size_t i = 0; i < people.count; i++) {
        const struct person *const person = &people.items[i];
        const size_t bot = lookup_find(&bots, key_of(person->id));

        if (is_spectator(match, person))
            ADD_ROW(match->tables, "spectators", ID(MATCH, match->row_id), TEXT(person->id),
                    TEXT(person->name ? person->name : person->id),
                    INTEGER(person->participation == ONLY_LISTED));
        else
            add_player(match, &latest, person,
                       bot < with_player.count ? with_player.items[bot]->connection : NULL);
    }
    free((void *)with_player.items);
    free(people.items);
    free((void *)latest.items);
    lookup_free(&by_id);
    lookup_free(&bots);
}
