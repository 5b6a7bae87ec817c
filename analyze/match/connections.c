#include "analyze/match/connections.h"

#include "analyze/match/endings.h"
#include "lib/tape/read/runs.h"

static const char *or_null(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

static void store_findings(struct fact_tables *tables, struct tape_info tape,
                           const struct connection_facts *facts)
{
    for (size_t i = 0; i < facts->lint.count; i++) {
        const struct lint_finding *const finding = &facts->lint.items[i];

        ADD_ROW(
            tables, "findings", ID(MATCH, facts->match_id), ID(PLAYER, facts->player_id),
            TEXT(tape.path), INTEGER(facts->connection->id), TEXT(lint_rule_name(finding->rule)),
            TEXT(finding->severity == SEVERITY_ERROR ? "error" : "note"), INTEGER(finding->count),
            TAPE_TIME(finding->time_us), TEXT(finding->example), TEXT(finding->message));
    }
}

static void store_connection(struct fact_tables *tables, struct tape_info tape,
                             const struct connection_facts *last)
{
    const struct connection *const connection = last->connection;
    char host[sizeof connection->client_address];

    span_copy(connection_host(connection->client_address), host, sizeof host);
    ADD_ROW(tables, "connections", TEXT(tape.path), INTEGER(connection->id), TEXT(connection->kind),
            TEXT(or_null(connection->bot_name)), TEXT(or_null(host)), ID(MATCH, last->match_id),
            ID(PLAYER, last->player_id), TAPE_TIME(connection->start_us),
            TAPE_TIME(connection->end_us),
            TEXT(last->match_id != 0 ? last->leaving : endings_leaving_without_match(last)),
            THIS_TAPE, POSITIVE(connection->run));
}

void connections_store(struct fact_tables *tables, struct tape_info tape,
                       const facts_list *connections)
{
    for (size_t i = 0; i < connections->count; i++) {
        store_findings(tables, tape, connections->items[i]);
        if (connections->items[i]->is_last)
            store_connection(tables, tape, connections->items[i]);
    }
}

void connections_store_runs(struct fact_tables *tables, struct tape_info info, struct tape *tape)
{
    for (int64_t id = 1; id <= tape_run_count(tape); id++)
        ADD_ROW(tables, "runs", TEXT(info.path), THIS_TAPE, INTEGER(id),
                TEXT(or_null(tape_run(tape, id)->failure)));
}
