/*
 * What one connection saw of one match, as the server reported it: nothing here is merged yet with
 * what other connections saw. After a restart, a new map, or an observer's switch to another
 * player, the same connection gets a new `struct connection_facts`.
 *
 * Players are named by their ids, which names.h interns, so they can be compared as pointers. A
 * number that the server did not send is NaN, which is why counts and teams are doubles.
 */
#ifndef GBTAPE_ANALYZE_READ_CONNECTION_FACTS_H
#define GBTAPE_ANALYZE_READ_CONNECTION_FACTS_H

#include "analyze/read/fact_time.h"
#include "analyze/read/run_facts.h"
#include "lib/game/dialect.h"
#include "lib/game/level.h"
#include "lib/lint/findings.h"
#include "lib/tape/connection.h"
#include "lib/util/buffer.h"

enum connection_kind { CONNECTION_BOT, CONNECTION_OBSERVER, CONNECTION_CONTROL };
enum ending { ENDING_NONE, ENDING_FINISH, ENDING_MAP_CHANGE, ENDING_RESTART };

/* The game time that a line gave, and when that line was recorded. */
struct tick {
    double game_time;
    int64_t tape_us;
    int64_t waited_us; /* the line arrived at most this long before; see run_facts.h */
};

static inline int64_t tick_earliest_us(struct tick tick)
{
    return tick.tape_us - tick.waited_us;
}

/* When two reports of a person differ, the higher value of each enum wins. */
enum name_source { NAME_NONE, NAME_SEEN, NAME_JOINED, NAME_ASKED_FOR };
enum participation { ONLY_LISTED, SPECTATING, PLAYING };

/* A player or a spectator. */
struct person {
    const char *id;
    const char *name;
    enum name_source name_source;
    enum participation participation;
};

struct team_change {
    struct fact_time at;
    const char *player;
    double team;
};

/* One position of a player. */
struct sample {
    struct fact_time at;
    struct vector place;
    bool begins_life;
    bool follows_gap;           /* so anything may have happened since the last one */
    bool is_shooting_or_paused; /* so standing still is not idling */
    bool is_in_backlog;         /* see fact_reader */
    bool is_told_to_move;       /* set by stuck_store */
    bool
        is_discontinuous; /* a respawn, teleport or gap came before it; set by player_facts_merge */
};

/* Another player in view. */
struct sighting {
    struct fact_time at;
    const char *player;
    struct vector place;
};

/* A command to move or to stop. */
struct move_command {
    struct fact_time at;
    enum { MOVE_STOP, MOVE_TO_PLACE, MOVE_ONWARD } kind;
    struct vector first;
    struct vector last;
};

struct weapon_change {
    struct fact_time at;
    const char *weapon;
};

/* A DIE or a KIL. */
struct death_report {
    struct fact_time at;
    const char *victim; /* NULL in a DIE: it is the connection's own player */
    const char *killer;
    const struct game_class *type;
    size_t kill; /* its number among the match's kills, from 1, once kills_merge has found that */
};

/* Kills that are alike, and whose reports are gone; see match/past.h. */
struct kill_sum {
    const char *killer;
    const char *victim;
    const char *kind;
    const char *weapon;
    int64_t times;
};

/* A DAM or a HIT. */
struct damage_report {
    struct fact_time at;
    const char *other; /* the attacker in a DAM, the victim in a HIT; may be NULL */
    const struct game_class *type;
    double damage;
    double overkill;
    bool is_world;
    bool is_fatal;
};

struct pickup_report {
    struct fact_time at;
    const char *item_id;
    const struct game_class *type;
    struct vector place;
    double amount;
    enum { SPAWN_LONG_AGO, SPAWN_RECENT, SPAWN_NOW } spawn;
};

/* A WAL or a FAL. */
struct wall_or_fall {
    struct fact_time at;
    bool is_fall;
};

/* Of a player or, with no player, of a team. */
struct score {
    struct fact_time at;
    const char *player;
    double team;
    double score;
    double deaths;
};

enum objective_kind { OBJECTIVE_FLAG, OBJECTIVE_BALL, OBJECTIVE_POINT };
enum objective_state { STATE_UNKNOWN, STATE_HOME, STATE_HELD, STATE_DROPPED, STATE_SCORED };

/* A domination point is held by its team, or at home if it is neutral. */
struct objective_report {
    struct fact_time at;
    const char *id;
    enum objective_kind kind;
    enum objective_state state;
    double team;
    const char *holder;
    struct vector place;
};

/* Whether a box of explosive ammo was there when its place was in view. */
struct box_sighting {
    struct fact_time at;
    const char *item_id;
    bool is_there;
};

/* The first sight of a projectile, where there is explosive ammo. */
struct shot {
    struct fact_time at;
    const struct game_class *type;
    struct vector place;
    struct vector velocity;
    struct vector shooter_place;
};

/* What is read only if it is asked for. */
struct detail {
    bool has_lint;
    bool has_states;
    bool has_commands;
};

/* What one batch says of the connection's own player. */
struct own_state {
    struct fact_time at;
    struct vector place;
    struct vector velocity;
    struct vector rotation;
    double health;
    double armour;
    double adrenaline;
    double ammo[2];
    const char *weapon;
    const char *activity;      /* what the bot shows in brackets after its name */
    const char *enemy;         /* the first in view */
    const char *better_weapon; /* one with ammo that it owns, if any */
    bool begins_life;
    bool is_in_backlog; /* see fact_reader */
    bool is_shooting;
    bool is_alt_firing;
    bool is_told_to_shoot; /* it sent SHOOT before the next batch */
    bool has_double_damage;
};

struct sent_command {
    struct fact_time at;
    size_t text_offset;  /* in `command_texts` */
    struct vector place; /* where it is to move, shoot or look */
    const char *target;  /* the id that it names as its Target, or NULL */
};

/* Game time for which a living bot sent nothing. */
struct silence_stretch {
    struct fact_time at;
    double seconds;
};

/* A LEFT, or a control connection's KICK. */
struct departure {
    int64_t tape_us;
    const char *player;
    bool is_kick;
};

/* The lines of one type that were unknown or malformed. */
struct skipped {
    int64_t tape_us;
    const char *type;
    bool is_malformed;
    int64_t lines;
};

struct connection_facts {
    const struct connection *connection;
    const struct run_facts *run; /* NULL unless gbtape started the bot */
    struct level *level;
    size_t number; /* from 0, among the connection_facts of this connection */
    enum connection_kind kind;
    const char *self; /* the player that it plays or watches, or NULL */
    int64_t start_us;
    int64_t end_us;
    int64_t lines;
    bool follows_restart;
    bool follows_reset; /* this connection's previous facts were of another match */
    bool has_commands;
    enum ending ending;
    int64_t finish_us; /* of its FIN or MAPCHANGE, if it has that ending */
    bool has_quit;     /* the client asked to leave before any FIN came */
    bool is_last;      /* the connection ended here */
    unsigned dialect_hints;

    ARRAY(struct tick) ticks;
    ARRAY(int64_t) speed_changes_us; /* pauses, their ends and new game speeds */
    ARRAY(int64_t) reactions_us;     /* from a batch to the next command */
    ARRAY(int64_t) lateness_us;      /* how far the bot ran behind; see reactions.c */
    int64_t possible_lateness_us;    /* a late start that nothing confirmed or ruled out */
    int64_t longest_wait_us;         /* of a tick */
    struct silence_stretch longest_silence;
    struct silence_stretch last_silence; /* which no command has ended */
    double longest_pause;                /* the longest silence that a command did end */
    ARRAY(struct departure) departures;
    ARRAY(struct person) people;
    ARRAY(struct skipped) skipped;
    ARRAY(struct kill_sum) earlier_kills;
    lint_finding_list lint;

    ARRAY(struct team_change) team_changes;
    ARRAY(struct sample) samples;
    ARRAY(struct sighting) sightings;
    ARRAY(struct move_command) moves;
    ARRAY(struct weapon_change) weapons;
    ARRAY(struct death_report) deaths;
    ARRAY(struct damage_report) taken;
    ARRAY(struct damage_report) dealt;
    ARRAY(struct damage_report) harmless; /* the HITs that did no damage */
    ARRAY(struct pickup_report) pickups;
    ARRAY(struct wall_or_fall) walls_and_falls;
    ARRAY(struct score) scores;
    ARRAY(struct objective_report) objectives;
    ARRAY(struct box_sighting) box_sightings;
    ARRAY(struct shot) shots;
    ARRAY(struct own_state) states;
    ARRAY(struct sent_command) commands;
    struct buffer command_texts; /* each as names_append_text has it */

    struct connection_facts *original; /* of a copy */

    /* Once its match is stored; 0 or NULL for none. */
    int64_t match_id;
    int64_t player_id;
    const char *leaving;
};

/* The arrays whose items start with a fact_time. */
/* clang-format off */
#define TIMED_FACTS(X) \
    X(team_changes) X(samples) X(sightings) X(moves) X(weapons) X(deaths) X(taken) X(dealt) \
    X(pickups) X(walls_and_falls) X(scores) X(objectives) X(box_sightings) X(shots) \
    X(states) X(commands) X(harmless)

#define OTHER_FACTS(X) \
    X(ticks) X(speed_changes_us) X(reactions_us) X(lateness_us) X(departures) X(people) X(skipped) \
    X(earlier_kills)

/* clang-format on */

typedef ARRAY(struct connection_facts *) facts_list;

/* For sorting a facts_list by connection, and then by `number`. */
int connection_facts_compare(const void *first, const void *second);

/* A measure of the memory and time that analysing it takes: 1 for a fact, 10 for an event. */
size_t connection_facts_cost(const struct connection_facts *facts);

/* For the caller to free. They share their level. */
struct connection_facts *connection_facts_copy(struct connection_facts *facts);

/* Also frees its level, unless other connection_facts still use that. */
void connection_facts_free(struct connection_facts *facts);

#endif
