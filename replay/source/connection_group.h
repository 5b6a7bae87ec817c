/* Which connections of a tape are played together, to one start of a bot. */
#ifndef GBTAPE_REPLAY_SOURCE_CONNECTION_GROUP_H
#define GBTAPE_REPLAY_SOURCE_CONNECTION_GROUP_H

#include "lib/tape/read/tape.h"
#include "lib/tape/run.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"

/* What --connection and --together say. Zeroed, they were not given. */
struct choice {
    const char *connections; /* numbers, with commas between them */
    bool is_together;
};

struct connection_group {
    struct run run; /* with id 0 it is made up, for connections that belong to none */
    ARRAY(struct connection) connections; /* in the order of their ids, each with its route */
    int64_t lead;                         /* the id of the one that moments are taken from */
    size_t route_count;
    bool is_together; /* by the user's choice */
};

typedef ARRAY(struct connection_group) connection_group_list;

/* What the choice leaves open is up to these. */
struct connection_group_rules {
    /* Those that gbtape started a bot for or, failing any, those of bots. Otherwise all. */
    bool is_for_a_bot;
    bool (*also_wants)(const struct tape *tape, const struct connection *connection);
    bool splits_runs;
};

/* Adds at least one group, or fails. A connection brings its whole run with it. */
bool connection_groups_choose(struct tape *tape, const struct choice *choice,
                              struct connection_group_rules rules, connection_group_list *groups,
                              struct error *error);
void connection_groups_free(connection_group_list *groups);

/* `group` is a struct connection_group, so that this can be a selection's `wants`. */
bool connection_group_has(const struct connection *connection, const void *group);

/* A row with nothing but that route, and the addresses of the group's connections of its kind. */
struct connection connection_group_addresses_on(const struct connection_group *group,
                                                int64_t route);

/* As in "connection 2 (Hunter)" or "connections 1-6", made printable. */
void connection_group_append_name(const struct connection_group *group, struct buffer *out);

/* The options that choose it again, each after a space. */
void connection_group_append_options(const struct connection_group *group, struct buffer *out);

#endif
