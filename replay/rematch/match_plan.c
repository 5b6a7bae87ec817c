#include "replay/rematch/match_plan.h"

#include <inttypes.h>
#include <libgen.h>

#include "lib/tape/read/lines.h"
#include "lib/tape/read/moment.h"
#include "lib/util/file.h"
#include "lib/util/text.h"
#include "replay/source/handover.h"

static bool choose_moment(struct match_plan *plan, struct error *error)
{
    const struct connection_group *const group = &plan->group;
    const struct selection scope = {group->lead, connection_group_has, .context = group};
    struct window window;

    if (plan->options.from == NULL)
        return true;
    if (!window_resolve(plan->tape, &scope, plan->options.from, NULL, &window, error))
        return false;
    if (window.from_us > group->run.end_us)
        return FAIL(error, "--from is at %s, and the bot's recording ends at %s",
                    clock_duration(window.from_us).text, clock_duration(group->run.end_us).text);
    plan->moment_us = handover_choose_moment(plan->tape, group, window.from_us);
    for (size_t i = 0; plan->moment_us >= 0 && i < group->connections.count; i++)
        if (strcmp(group->connections.items[i].kind, KIND_OBSERVER) == 0)
            return FAIL(error,
                        "the bot has an observer connection, and the world has no observers");
    return plan->moment_us >= 0 ||
           FAIL(error,
                "the bot is not in the game at %s, so there is nothing to go on from; leave "
                "--from out to play a whole match",
                clock_duration(window.from_us).text);
}

/* A run can last for several maps. This connection says which is meant. */
static const struct connection *find_player(const struct match_plan *plan)
{
    const struct connection *const connections = plan->group.connections.items;

    for (size_t i = 0; i < plan->group.connections.count; i++)
        if (strcmp(connections[i].kind, KIND_BOT) == 0 && connections[i].map[0] != '\0' &&
            connections[i].end_us >= plan->moment_us)
            return &connections[i];
    return &connections[0];
}

static bool is_of_same_match(const struct connection *connection, const void *context)
{
    const struct connection *const player = context;

    return connection->start_us <= player->end_us && connection->end_us >= player->start_us &&
           (player->map[0] == '\0' ||
            span_equal_nocase(span_of(connection->map), span_of(player->map)));
}

static struct line_reader *read_match(const struct match_plan *plan)
{
    return line_reader_open(
        plan->tape, &(struct selection){.wants = is_of_same_match, .context = find_player(plan)});
}

/* The path of the map's navmesh in that folder's navmesh/, or NULL. */
static char *find_navmesh_in(const char *folder, const char *map)
{
    char *const path = xasprintf("%s/navmesh/%s.navmesh", folder, map);

    if (file_exists(path))
        return path;
    free(path);
    return NULL;
}

/*
 * Pogamut looks in the working folder. A script may change that first, so the folders of the files
 * on the command line are tried too, and those above them, as for target/bot.jar.
 */
static char *find_navmesh(const char *map, char *const *bot)
{
    if (map == NULL || strchr(map, '/') != NULL)
        return NULL;
    char *path = find_navmesh_in(".", map);

    for (; path == NULL && bot != NULL && *bot != NULL; bot++) {
        char *const word = xstrdup(*bot);
        char *folder = word;

        for (int up = 0; path == NULL && up < 2 && file_exists(*bot); up++)
            path = find_navmesh_in(folder = dirname(folder), map);
        free(word);
    }
    return path;
}

static bool load_scenario(struct match_plan *plan, char *const *bot, struct error *error)
{
    struct line_reader *const reader = read_match(plan);
    struct navmesh mesh = {0};

    for (struct line line; line_reader_next(reader, &line);)
        scenario_note(plan->scenario, line.connection, line.side, line.text);
    line_reader_close(reader);
    plan->navmesh = plan->options.navmesh != NULL ? xstrdup(plan->options.navmesh)
                                                  : find_navmesh(plan->scenario->level->map, bot);
    const bool ok =
        (plan->navmesh == NULL || navmesh_load(plan->navmesh, &mesh, error)) &&
        (scenario_finish(plan->scenario, plan->navmesh != NULL ? &mesh : NULL, error) ||
         FAIL_WRAP(error, "cannot simulate %s%s%s", tape_path(plan->tape),
                   plan->navmesh != NULL ? " with " : "", plan->navmesh ? plan->navmesh : ""));

    navmesh_free(&mesh);
    return ok;
}

static void measure_drift(struct match_plan *plan)
{
    struct line_reader *const reader = read_match(plan);
    struct drift *const drift = drift_new(plan->scenario);

    for (struct line line; line_reader_next(reader, &line);)
        drift_note(drift, line.connection, line.side, line.text);
    line_reader_close(reader);
    plan->drift = drift_finish(drift);
}

struct match_plan *match_plan_for_group(struct tape *tape, const struct connection_group *group,
                                        const struct match_options *options, char *const *bot,
                                        struct error *error)
{
    struct match_plan *const plan = xmalloc(sizeof *plan);

    *plan = (struct match_plan){*options, tape, *group, NO_MOMENT, .scenario = scenario_new()};
    memset(&plan->group.connections, 0, sizeof plan->group.connections);
    ARRAY_APPEND(&plan->group.connections, &group->connections);
    if (!choose_moment(plan, error) || !load_scenario(plan, bot, error)) {
        match_plan_free(plan);
        return NULL;
    }
    if (!options->skips_drift)
        measure_drift(plan);
    return plan;
}

struct match_plan *match_plan_new(struct tape *tape, const struct match_options *options,
                                  char *const *bot, struct error *error)
{
    const struct connection_group_rules rules = {.is_for_a_bot = true};
    connection_group_list groups = {0};
    const bool ok =
        (options->opponents < MOST_PLAYERS - (int64_t)options->against_count ||
         FAIL(error, "there is room for %d players, the bot included", MOST_PLAYERS)) &&
        connection_groups_choose(tape, &options->choice, rules, &groups, error) &&
        (options->choice.connections == NULL || groups.count == 1 ||
         FAIL(error, "those connections are not of one run; --together gives them to one bot"));
    struct match_plan *const plan =
        ok ? match_plan_for_group(tape, &groups.items[0], options, bot, error) : NULL;

    connection_groups_free(&groups);
    tape_close_file(tape);
    return plan;
}

void match_plan_free(struct match_plan *plan)
{
    if (plan == NULL)
        return;
    free(plan->group.connections.items);
    scenario_free(plan->scenario);
    free(plan->navmesh);
    free(plan);
}

static void append_text(struct buffer *out, const char *before, const char *text)
{
    buffer_printf(out, "%s", before);
    text_append_printable(out, span_of(text));
}

static void append_drift(const struct drift_result *drift, struct buffer *out)
{
    if (drift->stretches == 0) {
        buffer_printf(out, "  Drift: unknown, since the tape has no commands that moved a bot.\n");
        return;
    }
    buffer_printf(out,
                  "  Drift: given the tape's own commands for 2 s, the world ends %.0f units from "
                  "the recorded place\n  (median of %zu stretch%s; 90%% within %.0f). %zu ended "
                  "over %d off%s\n",
                  drift->median, drift->stretches, drift->stretches == 1 ? "" : "es",
                  drift->ninetieth_percentile, drift->astray, DRIFT_ASTRAY,
                  drift->worst_link_count > 0 ? ", most on these links:" : ".");
    for (size_t i = 0; i < drift->worst_link_count; i++) {
        const struct link_drift *const link = &drift->worst_links[i];

        append_text(out, "    ", link->from);
        append_text(out, " to ", link->to);
        buffer_printf(out, ": %zu, by %.0f on average\n", link->stretches, link->mean);
    }
}

void match_plan_append_description(const struct match_plan *plan, struct buffer *out)
{
    const struct scenario *const scenario = plan->scenario;

    append_text(out, "Simulated: ", scenario->level->game_type);
    append_text(out, " on ", scenario->level->map);
    if (plan->navmesh != NULL)
        append_text(out, ", with the floor of ", plan->navmesh);
    if (plan->moment_us != NO_MOMENT)
        buffer_printf(out, ", from tape time %s", clock_duration(plan->moment_us).text);
    buffer_printf(out, ".\n");
    for (size_t i = 0; i < scenario->not_modelled.count; i++)
        append_text(out, i == 0 ? "  On this map, but not modelled: " : ", ",
                    scenario->not_modelled.items[i]);
    if (scenario->not_modelled.count > 0)
        buffer_printf(out, ".\n");
    append_drift(&plan->drift, out);
}
