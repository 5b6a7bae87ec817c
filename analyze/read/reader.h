/* The state of reading one connection, shared by the files that each read some types of line. */
#ifndef GBTAPE_ANALYZE_READ_READER_H
#define GBTAPE_ANALYZE_READ_READER_H

#include "analyze/read/reactions.h"
#include "lib/game/level_reader.h"
#include "lib/lint/linter.h"
#include "lib/util/clock.h"

/* Someone the connection has heard of, in this match or before a restart. */
struct known_player {
    struct person person;
    double team;
    const struct connection_facts *facts; /* the last that mention it, at these indexes: */
    size_t person_index;
    size_t score_index; /* or NO_INDEX */
};

struct owned_weapon {
    const char *weapon;
    int tier;
    bool is_empty;
};

struct fact_reader {
    facts_list *all_facts; /* the caller's; `facts` is the last that this reader added */
    struct names *names;
    struct connection_facts *facts;
    size_t facts_count;
    struct level *level;
    struct level_reader level_reader;
    struct typed_line *typed; /* the line that is being read */
    int64_t time_us;          /* of that, or of the last */
    int64_t waited_us;        /* likewise; see run_facts.h */
    struct linter linter;

    int64_t restart_us; /* when the restart that is under way began, or NEVER */
    struct reactions reactions;
    const char *asked_name; /* in the bot's INIT */
    struct detail detail;
    bool has_greeting;
    bool is_in_batch;
    /* This batch was waiting when the bot got the last, so it had no time to act between them. */
    bool is_in_backlog;
    bool is_paused;

    bool is_alive;
    bool is_driving;
    bool is_shooting; /* as it last told the server */
    bool has_state_in_life;
    bool has_gap; /* since the last sample */
    int64_t spawn_us;
    size_t batches_alive;
    double health;
    const char *weapon;
    ARRAY(struct owned_weapon) owned_weapons;

    ARRAY(struct known_player) known_players;
    struct lookup known_players_by_id;
    struct lookup shots_seen;
};

/* The reader appends to `all_facts`, whose items are for the caller to free. */
struct fact_reader reader_begin(const struct connection *connection, struct detail detail,
                                struct names *names, facts_list *all_facts);

/* A copy of the facts that it is reading, as if the connection ended now. */
struct connection_facts *reader_copy_facts(const struct fact_reader *reader);

/* Call it when the connection has ended. It frees the reader. */
void reader_end(struct fact_reader *reader);

/* These read an attribute of the current line, as names.h and place_from do. */
const char *reader_id(struct fact_reader *reader, enum attribute_name name);
const struct game_class *reader_class(struct fact_reader *reader, enum attribute_name name);

static inline struct vector reader_place(const struct fact_reader *reader, enum attribute_name name)
{
    struct vector place;

    return typed_vector(reader->typed, name, &place) ? place_if_possible(place) : NOWHERE;
}

/* A place in a command, as the server reads or misreads it; NOWHERE if it is none. */
struct vector reader_commanded_place(const struct fact_reader *reader, enum attribute_name name);

/* The first name if the current line has such an attribute, and otherwise the second. */
static inline enum attribute_name reader_either(const struct fact_reader *reader,
                                                enum attribute_name first,
                                                enum attribute_name second)
{
    return typed_has(reader->typed, first) ? first : second;
}

/* The time of the current line. */
struct fact_time reader_now(const struct fact_reader *reader);

/* Takes note of the game time. */
void reader_tick(struct fact_reader *reader, double game_time);

/* Starts a new connection_facts: of the same match or, with `is_reset`, of the next. */
void reader_next_facts(struct fact_reader *reader, bool is_reset);
void reader_next_level(struct fact_reader *reader);

#endif
