#include "analyze/match/player_list.h"

/* Bounds the work; the game itself takes 32. */
enum { MOST_NAMESAKES = 64 };

/* A bot may be back before its old connection is seen to close. */
static const int64_t OVERLAP_US = SECOND / 2;

typedef ARRAY(struct person) person_list;

static void merge_person(person_list *people, struct lookup *by_id, const struct person *person)
{
    const size_t index = lookup_add(by_id, key_of(person->id), people->count);

    if (index >= people->count)
        ARRAY_PUSH(people, *person);
    struct person *const known = &people->items[index];
    if (person->name_source > known->name_source) {
        known->name = person->name;
        known->name_source = person->name_source;
    }
    if (person->role > known->role)
        known->role = person->role;
}

static int compare_connections(const void *first, const void *second)
{
    const struct witness *const a = *(struct witness *const *)first;
    const struct witness *const b = *(struct witness *const *)second;

    if (a->connection->id != b->connection->id)
        return a->connection->id < b->connection->id ? -1 : 1;
    return (a->start_us > b->start_us) - (a->start_us < b->start_us);
}

static witness_list list_owners(const struct match *match)
{
    witness_list owners = {0};

    for (size_t i = 0; i < match->witnesses.count; i++)
        if (match->witnesses.items[i]->self != NULL)
            ARRAY_PUSH(&owners, match->witnesses.items[i]);
    ARRAY_SORT(&owners, compare_connections);
    return owners;
}

/* The server lists spectators with the players, and a human who only watches shows nothing else. */
static bool is_spectator(const struct match *match, const struct person *person)
{
    return person->role == ROLE_SPECTATOR || (person->role == ROLE_LISTED && match->is_ut2004 &&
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
    for (size_t i = latest->count; i-- > 0 && latest->count - i <= MOST_NAMESAKES;) {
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
        ARRAY_PUSH(&match->players,
                   (struct player){facts_next_id(match->facts, "players") + (int64_t)index,
                                   .person = *person});
        ARRAY_PUSH(latest, connection);
    }
    lookup_add(&match->players_by_id, key_of(person->id), index);
}

void player_list_make(struct match *match)
{
    const witness_list owners = list_owners(match);
    person_list people = {0};
    struct lookup by_id = {0};
    struct lookup bots = {0}; /* by id: an index of the owners */
    connection_list latest = {0};

    for (size_t i = 0; i < owners.count; i++) {
        merge_person(&people, &by_id, &(struct person){.id = owners.items[i]->self});
        if (owners.items[i]->kind == WITNESS_BOT)
            lookup_add(&bots, key_of(owners.items[i]->self), i);
    }
    for (size_t i = 0; i < match->witnesses.count; i++)
        for (size_t k = 0; k < match->witnesses.items[i]->people.count; k++)
            merge_person(&people, &by_id, &match->witnesses.items[i]->people.items[k]);
    for (size_t i = 0; i < people.count; i++) {
        const struct person *const person = &people.items[i];
        const size_t bot = lookup_find(&bots, key_of(person->id));

        if (is_spectator(match, person))
            FACTS_ADD(match->facts, "spectators", INTEGER(match->row_id), TEXT(person->id),
                      TEXT(person->name ? person->name : person->id),
                      INTEGER(person->role == ROLE_LISTED));
        else
            add_player(match, &latest, person,
                       bot < owners.count ? owners.items[bot]->connection : NULL);
    }
    free((void *)owners.items);
    free(people.items);
    free((void *)latest.items);
    lookup_free(&by_id);
    lookup_free(&bots);
}
