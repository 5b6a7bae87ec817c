#include "analyze/match/summary.h"

#include "analyze/match/players.h"

static const char *const ending_names[] = {NULL, "finish", "map change", "restart"};
static const char *const kind_names[] = {KIND_BOT, KIND_OBSERVER, KIND_CONTROL};

/* A server that sends scores has done so within this many batches. */
enum { BATCHES_WITH_A_SCORE = 10 };

struct summary summary_make(const facts_list *connections)
{
    struct summary summary = {.start_us = connections->items[0]->start_us};

    for (size_t i = 0; i < connections->count; i++) {
        const struct connection_facts *const facts = connections->items[i];

        summary.dialect_hints |= facts->dialect_hints;
        summary.follows_restart |= facts->follows_restart;
        summary.has_open_connection |=
            facts->is_last && strcmp(facts->connection->ending, ENDING_OPEN) == 0;
        summary.has_player |= facts->self != NULL || facts->deaths.count > 0;
        if (summary.server == NULL && facts->kind == CONNECTION_BOT &&
            facts->connection->server_address[0] != '\0')
            summary.server = facts->connection->server_address;
    }
    summary.dialect = dialect_from_hints(summary.dialect_hints);
    return summary;
}

/* A server that sends neither scores nor a hit for a bot's kills is of a kind that has no HIT. */
static bool has_hits(const struct match *match, const struct summary *summary)
{
    if (summary->dialect_hints & HINT_HITS)
        return true;
    if (summary->dialect == UE2 || summary->dialect == USARSIM)
        return false;
    if (summary->dialect_hints & HINT_SCORES || match->clock.ticks.count < BATCHES_WITH_A_SCORE)
        return true;
    for (size_t i = 0; i < match->kills.count; i++) {
        const struct kill *const kill = &match->kills.items[i];

        if (kill->killer != NULL && kill->killer != kill->victim &&
            kill->killer->connections.count > 0)
            return false;
    }
    return true;
}

static void store_match(const struct match *match, struct tape_info tape,
                        const struct summary *summary)
{
    const struct connection *const first = match->connections.items[0]->connection;
    /* An import may have had to put a recording elsewhere on the tape than at its date. */
    const int64_t origin_us =
        first->start_unix_us != 0 ? first->start_unix_us - first->start_us : tape.unix_us;
    const struct clock_text date = clock_date(origin_us + summary->start_us);
    const struct game_clock *const clock = &match->clock;
    const double first_tick = clock->ticks.count > 0 ? clock->ticks.items[0].game_time : NAN;
    const double last_tick = clock->ticks.count > 0 ? ARRAY_LAST(&clock->ticks).game_time : NAN;
    const double last_kill = match->kills.count > 0 ? ARRAY_LAST(&match->kills).at.game_time : NAN;
    const double start = isnan(first_tick) ? clock_seconds(summary->start_us) : first_tick;
    const double end = isnan(last_tick) ? clock_seconds(match->end_us) : last_tick;

    const bool is_running =
        tape.is_recording && summary->has_open_connection && match->ending == ENDING_NONE;

    ADD_ROW(match->tables, "match_times", ID(MATCH, match->row_id),
            INTEGER((origin_us != 0 ? origin_us : tape.guessed_unix_us) +
                    (is_running ? summary->start_us : match->end_us)));
    ADD_ROW(match->tables, "matches", ID(MATCH, match->row_id), TEXT(tape.path),
            TEXT(match->level->map), TEXT(match->level->game_type),
            TEXT(dialect_name(summary->dialect)), TEXT(origin_us != 0 ? date.text : NULL),
            TAPE_TIME(summary->start_us), TAPE_TIME(match->end_us), REAL(start),
            REAL(fmax(end, last_kill)), TEXT(ending_names[match->ending]),
            INTEGER(match->ending == ENDING_RESTART && !summary->follows_restart),
            INTEGER(summary->has_player && summary->dialect != USARSIM),
            INTEGER(has_hits(match, summary)), ID(GRAPH, match->nav.row_id), REAL(match->cell_size),
            THIS_TAPE, TEXT(summary->server), POSITIVE((int64_t)match->level->goal), INTEGER(1),
            INTEGER(is_running), INTEGER(run_facts_is_simulated(match->connections.items[0]->run)));
    for (size_t i = 0; i < match->level->mutators.count; i++)
        ADD_ROW(match->tables, "mutators", ID(MATCH, match->row_id),
                TEXT(match->level->mutators.items[i]));
}

static void store_match_connection(const struct match *match, struct connection_facts *facts)
{
    const int64_t connection = facts->connection->id;

    facts->match_id = match->row_id;
    facts->player_id = player_row_id(match_find_player(match, facts->self));
    ADD_ROW(match->tables, "match_connections", ID(MATCH, match->row_id), INTEGER(connection),
            TEXT(kind_names[facts->kind]), ID(PLAYER, facts->player_id), TAPE_TIME(facts->start_us),
            TAPE_TIME(facts->end_us), INTEGER(facts->lines), TEXT(facts->connection->identity));
    for (size_t i = 0; i < facts->skipped.count; i++) {
        const struct skipped *const skipped = &facts->skipped.items[i];

        ADD_ROW(match->tables, "skipped_lines", ID(MATCH, match->row_id), INTEGER(connection),
                TAPE_TIME(skipped->tape_us), TEXT(skipped->is_malformed ? "malformed" : "unknown"),
                TEXT(skipped->type), INTEGER(skipped->lines));
    }
}

void summary_store(const struct match *match, struct tape_info tape, const struct summary *summary)
{
    store_match(match, tape, summary);
    for (size_t i = 0; i < match->connections.count; i++)
        store_match_connection(match, match->connections.items[i]);
}
