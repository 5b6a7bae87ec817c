#include "analyze/figures/needs.h"

#include "lib/game/names.h"
#include "lib/util/parse.h"
#include "lib/util/sql.h"

struct statement {
    const char *script;
    struct span text;
    uint64_t table;
    bool is_needed;
};

static bool is_in_word(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || ascii_is_digit(c) || c == '_';
}

/* Empty at the end. */
static struct span take_word(struct span *rest)
{
    size_t start = 0;

    while (start < rest->size && !is_in_word(rest->data[start]))
        start++;
    size_t end = start;

    while (end < rest->size && is_in_word(rest->data[end]))
        end++;
    const struct span word = {rest->data + start, end - start};

    *rest = span_skip(*rest, end);
    return word;
}

/* A script's next word, parenthesis or semicolon outside comments and strings. Empty at the end. */
static struct span take_token(struct span *rest)
{
    while (rest->size > 0 && !is_in_word(rest->data[0])) {
        const struct span first = span_head(*rest, 1);
        struct span skipped;

        *rest = span_skip(*rest, 1);
        if (first.data[0] == '(' || first.data[0] == ')' || first.data[0] == ';')
            return first;
        if (first.data[0] == '\'')
            span_cut(rest, '\'', &skipped);
        else if (first.data[0] == '-' && span_starts_with(*rest, first))
            span_cut(rest, '\n', &skipped);
    }
    return take_word(rest);
}

void needs_add(struct needs *needs, const char *text)
{
    for (struct span rest = span_of(text), word; (word = take_word(&rest)).size > 0;)
        lookup_add(&needs->words, names_hash(word), 0);
}

/* Some columns have a table's name, so only the words of FROM clauses count, and those after IN. */
static void add_tables_read(struct needs *needs, struct span script)
{
    uint64_t in_from = 0; /* a bit for each open parenthesis, with the innermost lowest */
    struct span before = {0};

    for (struct span token; (token = take_token(&script)).size > 0; before = token) {
        if (token.data[0] == '(')
            in_from = in_from << 1 | (in_from & 1);
        else if (token.data[0] == ')')
            in_from >>= 1;
        else if (span_equal(token, SPAN("FROM")))
            in_from |= 1;
        else if (span_equal(token, SPAN("SELECT")) || span_equal(token, SPAN("WHERE")))
            in_from &= ~UINT64_C(1);
        else if ((in_from & 1) != 0 || span_equal(before, SPAN("IN")))
            lookup_add(&needs->words, names_hash(token), 0);
    }
}

void needs_add_code(struct needs *needs, const char *script)
{
    add_tables_read(needs, span_of(script));
}

void needs_add_query(struct needs *needs, const char *sql)
{
    const struct span text = span_of(sql);

    needs_add(needs, sql);
    needs->has_every_table |=
        span_contains_nocase(text, SPAN("sqlite_")) || span_contains_nocase(text, SPAN("pragma"));
    if (span_contains_nocase(text, SPAN("episodes")))
        needs_add(needs, "fights");
}

/* The scripts write keywords in upper case, and tables in lower case. */
static struct span table_of(struct span statement)
{
    bool is_index = false;

    for (struct span word; (word = take_token(&statement)).size > 0;) {
        if (word.data[0] >= 'a' && !is_index)
            return word;
        is_index = (is_index || span_equal(word, SPAN("INDEX"))) && !span_equal(word, SPAN("ON"));
    }
    return statement;
}

void needs_add_script(struct needs *needs, const char *script)
{
    const char *start = script;

    for (const char *at = script; (at = strpbrk(at, "-';")) != NULL; at++) {
        const struct span text = {start, (size_t)(at - start)};

        if (at[0] == '-' && at[1] == '-') {
            at = strchr(at, '\n');
        } else if (*at == '\'') {
            at = strchr(at + 1, '\'');
        } else if (*at == ';') {
            ARRAY_PUSH(&needs->statements,
                       (struct statement){script, text, names_hash(table_of(text)), false});
            start = at + 1;
        }
    }
}

bool needs_name_any(const struct needs *needs, const struct needs *others)
{
    for (size_t i = 0; i < others->statements.count; i++)
        if (lookup_find(&needs->words, others->statements.items[i].table) != NO_INDEX)
            return true;
    return false;
}

void needs_complete(struct needs *needs)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = needs->statements.count; i-- > 0;) {
            struct statement *const statement = &needs->statements.items[i];

            if (statement->is_needed || lookup_find(&needs->words, statement->table) == NO_INDEX)
                continue;
            statement->is_needed = has_grown = true;
            add_tables_read(needs, statement->text);
        }
    }
}

bool table_is_large(const char *table)
{
    static const char *const large[] = {"positions", "ticks",         "sightings",
                                        "commands",  "last_commands", NULL};

    return large[parse_name(span_of(table), large)] != NULL;
}

bool needs_has(const struct needs *needs, const char *table)
{
    return lookup_find(&needs->words, names_hash(span_of(table))) != NO_INDEX ||
           (needs->has_every_table && !table_is_large(table));
}

bool needs_run(const struct needs *needs, sqlite3 *db, const char *script)
{
    bool ok = true;

    for (size_t i = 0; ok && i < needs->statements.count; i++) {
        const struct statement *const statement = &needs->statements.items[i];

        if (statement->script == script && (statement->is_needed || needs->has_every_table))
            ok = sql_runf(db, "%.*s", SPAN_ARGS(statement->text));
    }
    return ok;
}

void needs_free(struct needs *needs)
{
    lookup_free(&needs->words);
    free(needs->statements.items);
}
