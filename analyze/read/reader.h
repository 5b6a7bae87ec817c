/* The state of reading one connection, shared by the files that each read some types of line. */
#ifndef GBTAPE_ANALYZE_READ_READER_H
#define GBTAPE_ANALYZE_READ_READER_H

#include "analyze/read/tape_witnesses.h"
#include "lib/tape/read/lines.h"
#include "lib/util/clock.h"

/* Someone the connection has heard of, in this match or before a restart. */
struct acquaintance {
    struct person person;
    double team;
    const struct witness *witness; /* the last in which it came up, at these indexes: */
    size_t person_index;
    size_t score_index; /* or NO_INDEX */
};

struct reader {
    struct findings *findings;
    struct names *names;
    struct witness *witness;
    size_t witness_count;
    struct level *level;
    struct line line;

    int64_t restart_us;   /* when the restart that is under way began, or NEVER */
    int64_t batch_end_us; /* of a batch that no command has followed, or NEVER */
    size_t linking_point; /* the one that links are being listed for, or NO_INDEX */
    const char *asked_name;
    bool has_greeting;
    bool is_in_batch;
    bool is_paused;

    bool is_alive;
    bool has_gap; /* since the last sample */
    int64_t spawn_us;
    size_t batches_alive;
    double health;
    const char *weapon;

    ARRAY(struct acquaintance) acquaintances;
    struct lookup acquaintances_by_id;
    struct lookup shots_seen;
};

/* A reader adds its witnesses and levels to the findings as it goes. */
struct reader reader_begin(struct findings *findings, struct names *names,
                           const struct connection *connection);
void reader_take(struct reader *reader, const struct line *line);
void reader_free(struct reader *reader);

/* Declares `values` as those of the line's attributes that are named, in that order. */
#define FIELDS(values, reader, ...)                                                                \
    struct span values[COUNT_OF(((const struct span[]){__VA_ARGS__}))];                            \
    message_find_each((reader)->line.text, (const struct span[]){__VA_ARGS__}, COUNT_OF(values),   \
                      values)

/* These give NaN or NOWHERE for a value that is missing or that no game could send. */
double field_number(struct span value);
double field_integer(struct span value);
struct vector field_place(struct span value);

/* The time of the current line. */
struct fact_time reader_now(const struct reader *reader);

/* Takes note of the game time. */
void reader_tick(struct reader *reader, double game_time);

/* Ends the witness and begins the next, of the same match unless `is_reset`. */
void reader_next_witness(struct reader *reader, bool is_reset);
void reader_next_level(struct reader *reader);

/* Makes the player one of the witness's people. NULL for no id. It lasts until the next call. */
struct acquaintance *reader_meet(struct reader *reader, struct span id, enum role role);

/* As reader_meet, for someone who takes part; gives only the id. */
const char *reader_meet_player(struct reader *reader, struct span id);

/* Says whom the connection plays or watches. */
struct acquaintance *reader_meet_self(struct reader *reader, struct span id);

void reader_describe(struct reader *reader, struct acquaintance *who, struct span name,
                     struct span team);

/* Each reads a type of line, and returns false if the line lacks what that type must have. */

/* handshake.c */
bool read_game_info(struct reader *reader);
bool read_mutator(struct reader *reader);
bool read_item_category(struct reader *reader);
bool read_nav_point(struct reader *reader);
bool read_nav_link(struct reader *reader);
bool read_item(struct reader *reader);

/* people.c */
bool read_init(struct reader *reader);
bool read_inited(struct reader *reader);
bool read_join(struct reader *reader);
bool read_player(struct reader *reader);
bool read_player_score(struct reader *reader);
bool read_team_score(struct reader *reader);
bool read_game_status(struct reader *reader);

/* self.c */
bool read_spawn(struct reader *reader);
bool read_self(struct reader *reader);
bool read_location_update(struct reader *reader);
bool read_sensor(struct reader *reader);
bool read_weapon_change(struct reader *reader);
bool read_pickup(struct reader *reader);
bool read_inventory(struct reader *reader);
bool read_wall(struct reader *reader);
bool read_fall(struct reader *reader);
bool read_move(struct reader *reader);
bool read_keep_moving(struct reader *reader);
bool read_stop(struct reader *reader);

/* combat.c */
bool read_damage(struct reader *reader);
bool read_hit(struct reader *reader);
bool read_death(struct reader *reader);
bool read_kill(struct reader *reader);

/* sights.c */
bool read_flag(struct reader *reader);
bool read_ball(struct reader *reader);
bool read_domination_point(struct reader *reader);
bool read_nav_point_in_view(struct reader *reader);
bool read_projectile(struct reader *reader);

#endif
