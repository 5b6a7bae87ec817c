#include "analyze/match/connections.h"

#include "analyze/match/endings.h"

static const char *or_null(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

static void store_findings(struct facts *facts, struct origin tape, const struct witness *witness)
{
    for (size_t i = 0; i < witness->lint.count; i++) {
        const struct lint_finding *const finding = &witness->lint.items[i];

        FACTS_ADD(
            facts, "findings", ROW_ID(witness->match_id), ROW_ID(witness->player_id),
            TEXT(tape.path), INTEGER(witness->connection->id), TEXT(lint_rule_name(finding->rule)),
            TEXT(finding->severity == SEVERITY_ERROR ? "error" : "note"), INTEGER(finding->count),
            TAPE_TIME(finding->time_us), TEXT(finding->example), TEXT(finding->message));
    }
}

static void store_connection(struct facts *facts, struct origin tape, const struct witness *last)
{
    const struct connection *const connection = last->connection;
    char host[sizeof connection->client_address];

    span_copy(connection_host(connection->client_address), host, sizeof host);
    FACTS_ADD(facts, "connections", TEXT(tape.path), INTEGER(connection->id),
              TEXT(connection->kind), TEXT(or_null(connection->bot_name)), TEXT(or_null(host)),
              ROW_ID(last->match_id), ROW_ID(last->player_id), TAPE_TIME(connection->start_us),
              TAPE_TIME(connection->end_us),
              TEXT(last->match_id != 0 ? last->leaving : endings_leaving_without_match(last)),
              INTEGER(tape.number));
}

void connections_store(struct facts *facts, struct origin tape, const witness_list *witnesses)
{
    for (size_t i = 0; i < witnesses->count; i++) {
        store_findings(facts, tape, witnesses->items[i]);
        if (witnesses->items[i]->is_last)
            store_connection(facts, tape, witnesses->items[i]);
    }
}
