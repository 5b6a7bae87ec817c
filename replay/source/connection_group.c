#include "replay/source/connection_group.h"

#include <inttypes.h>

#include "lib/bot/process/launch.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/read/runs.h"
#include "lib/util/clock.h"
#include "lib/util/lookup.h"
#include "lib/util/parse.h"
#include "lib/util/text.h"

static int suitability(struct tape *tape, const struct connection *connection)
{
    if (connection->bytes == 0)
        return 0;
    if (strcmp(connection->kind, KIND_BOT) != 0)
        return 1;
    if (connection->run != 0 &&
        run_read_settings(tape, tape_run(tape, connection->run)).is_opponent)
        return 1;
    /* One without a name never joined the game. */
    return 2 + (connection->bot_name[0] != '\0' ? 2 : 0) +
           (connection->controls != 0 || connection->run != 0 ? 1 : 0);
}

static int least_suitability(struct tape *tape, struct connection_group_rules rules)
{
    int least = 1;

    for (size_t i = 0; rules.is_for_a_bot && i < tape_connection_count(tape); i++) {
        const int each = suitability(tape, tape_connection_at(tape, i));

        least = each > least ? each : least;
    }
    return least;
}

/* A script that tests whether the port is open, as `nc -z` does, closes before anything is said. */
static bool is_probe(struct tape *tape, const struct connection *connection)
{
    struct cursor *const cursor = cursor_open(tape, connection->id);
    struct record first;
    const bool has_left = cursor_next(cursor, &first) && first.side == SIDE_CLIENT &&
                          (first.kind == RECORD_CLOSE || first.kind == RECORD_RESET);

    cursor_close(cursor);
    return has_left;
}

static int64_t route_by_kind(const struct connection *connection)
{
    if (strcmp(connection->kind, KIND_CONTROL) == 0)
        return ROUTE_CONTROL;
    return strcmp(connection->kind, KIND_OBSERVER) == 0 ? ROUTE_OBSERVER : ROUTE_BOT;
}

static void complete(const struct tape *tape, struct connection_group *group)
{
    struct connection *const connections = group->connections.items;
    const struct connection *earliest = &connections[0];
    bool is_of_one_run = earliest->run != 0;

    for (size_t i = 0; i < group->connections.count; i++) {
        is_of_one_run &= connections[i].run == connections[0].run;
        if (connections[i].start_us < earliest->start_us)
            earliest = &connections[i];
    }
    group->run = is_of_one_run ? *tape_run(tape, earliest->run)
                               : (struct run){.start_us = earliest->start_us,
                                              .clock_origin_us = earliest->clock_origin_us,
                                              .seed = earliest->seed,
                                              .controls = earliest->controls,
                                              .ending = ENDING_UNKNOWN};
    for (size_t i = 0; i < group->connections.count; i++) {
        if (!is_of_one_run)
            connections[i].route =
                group->connections.count > 1 ? route_by_kind(&connections[i]) : 0;
        if ((size_t)connections[i].route >= group->route_count)
            group->route_count = (size_t)connections[i].route + 1;
        group->run.end_us = clock_later(group->run.end_us, connections[i].end_us);
    }
}

static struct connection_group
connection_group_around(struct tape *tape, const struct connection *lead, bool splits_runs)
{
    /* Most have one connection, and spare room in thousands of them would slow each fork. */
    struct connection_group group = {.lead = lead->id,
                                     .connections = {xmalloc(sizeof *lead), .capacity = 1}};

    ARRAY_PUSH(&group.connections, *lead);
    if (splits_runs)
        group.connections.items[0].run = 0;
    for (size_t i = 0; lead->run != 0 && !splits_runs && i < tape_connection_count(tape); i++) {
        const struct connection *const other = tape_connection_at(tape, i);
        const size_t place = group.connections.count - (other->id < lead->id);

        if (other->run == lead->run && other != lead && !is_probe(tape, other))
            ARRAY_INSERT(&group.connections, place, *other);
    }
    complete(tape, &group);
    return group;
}

static bool parse_numbers(const struct tape *tape, const char *text, struct lookup *ids,
                          struct error *error)
{
    struct span rest = span_of(text);

    for (bool has_more = true; has_more;) {
        struct span number;
        int64_t id = 0;

        has_more = span_cut(&rest, ',', &number);
        if (!parse_integer(span_trim(number), &id) || id < 1)
            return FAIL(error, "--connection takes numbers from 1, as in 2 or 1,3, not '%s'", text);
        if (!tape_connection(tape, id, error))
            return false;
        lookup_add(ids, (uint64_t)id, 0);
    }
    return true;
}

static bool is_chosen(struct tape *tape, const struct connection *connection,
                      const struct choice *choice, const struct lookup *ids,
                      struct connection_group_rules rules, int least)
{
    if (choice->connections != NULL)
        return lookup_find(ids, (uint64_t)connection->id) != NO_INDEX;
    return choice->is_together
               ? connection->bytes > 0 && !is_probe(tape, connection)
               : suitability(tape, connection) >= least ||
                     (rules.also_wants != NULL && rules.also_wants(tape, connection));
}

bool connection_groups_choose(struct tape *tape, const struct choice *choice,
                              struct connection_group_rules rules, connection_group_list *groups,
                              struct error *error)
{
    const size_t count_before = groups->count;
    const int least = least_suitability(tape, rules);
    struct connection_group together = {.is_together = true};
    struct lookup ids = {0};
    struct lookup runs = {0};
    const bool ok =
        choice->connections == NULL || parse_numbers(tape, choice->connections, &ids, error);

    for (size_t i = 0; ok && i < tape_connection_count(tape); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (!is_chosen(tape, connection, choice, &ids, rules, least))
            continue;
        if (choice->is_together)
            ARRAY_PUSH(&together.connections, *connection);
        else if (connection->run == 0 || rules.splits_runs ||
                 lookup_add(&runs, (uint64_t)connection->run, i) == i)
            ARRAY_PUSH(groups, connection_group_around(tape, connection, rules.splits_runs));
    }
    if (together.connections.count > 0) {
        complete(tape, &together);
        ARRAY_PUSH(groups, together);
    }
    lookup_free(&ids);
    lookup_free(&runs);
    return ok && (groups->count > count_before ||
                  FAIL(error, "%s has no traffic to replay", tape_path(tape)));
}

void connection_groups_free(connection_group_list *groups)
{
    for (size_t i = 0; i < groups->count; i++)
        free(groups->items[i].connections.items);
    free(groups->items);
}

bool connection_group_has(const struct connection *connection, const void *group)
{
    const struct connection_group *const own = group;

    for (size_t i = 0; i < own->connections.count; i++)
        if (own->connections.items[i].id == connection->id)
            return true;
    return false;
}

struct connection connection_group_addresses_on(const struct connection_group *group, int64_t route)
{
    struct connection row = {.route = route};

    for (size_t i = 0; i < group->connections.count; i++) {
        const struct connection *const like = &group->connections.items[i];

        if (route_by_kind(like) == route) {
            memcpy(row.listen_address, like->listen_address, sizeof row.listen_address);
            memcpy(row.server_address, like->server_address, sizeof row.server_address);
            break;
        }
    }
    return row;
}

void connection_group_append_name(const struct connection_group *group, struct buffer *out)
{
    const struct connection *const connections = group->connections.items;
    const size_t count = group->connections.count;

    buffer_printf(out, "connection%s ", text_plural(count));
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && connections[last + 1].id == connections[last].id + 1)
            last++;
        buffer_printf(out, "%s%" PRId64, first > 0 ? "," : "", connections[first].id);
        if (last > first)
            buffer_printf(out, "-%" PRId64, connections[last].id);
    }
    if (count == 1 && connections[0].bot_name[0] != '\0') {
        buffer_printf(out, " (");
        text_append_printable(out, span_of(connections[0].bot_name));
        buffer_push(out, ')');
    }
}

void connection_group_append_options(const struct connection_group *group, struct buffer *out)
{
    buffer_printf(out, "%s --connection ", group->is_together ? " --together" : "");
    for (size_t i = 0; group->is_together && i < group->connections.count; i++)
        buffer_printf(out, "%s%" PRId64, i > 0 ? "," : "", group->connections.items[i].id);
    if (!group->is_together)
        buffer_printf(out, "%" PRId64, group->lead);
}
