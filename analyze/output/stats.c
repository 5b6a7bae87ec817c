#include "analyze/output/stats.h"

#include "analyze/output/comparison.h"
#include "analyze/output/matrix.h"
#include "analyze/output/omissions.h"
#include "lib/util/embed.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"
#include "lib/util/sql.h"
#include "lib/util/text.h"

EMBED(sections_sql, "analyze/output/sections.sql");
EMBED(coaching_sections_sql, "analyze/output/coaching_sections.sql");

/* When a section is printed without being named. */
enum { FOR_EVERYONE = 1, FOR_A_PLAYER = 2, IN_TEXT = 3, IN_JSON = 4, IN_CSV = 8, TO_COMPARE = 16 };

/* Its rows are those of the view section_NAME. */
struct section {
    const char *name;
    const char *title;
    unsigned usually;      /* bits of the enum above */
    bool is_overall;       /* of all the matches together */
    bool is_coaching;      /* its totals do not go by results */
    const char *json_name; /* if it is not the name */
    const struct matrix_style
        *matrix; /* in text, columns 2 and 4 name a cell, and the last fills it */
};

static const struct matrix_style kill_matrix = {"Killer", "Victim ", "0"};
static const struct matrix_style cross_table = {"Entrant", "Against ", "."};

static const struct section sections[] = {
    {"advice", "Largest gaps to the field", .usually = FOR_A_PLAYER, .is_overall = true,
     .is_coaching = true},
    {"scoreboard", "Scoreboard", .usually = IN_TEXT},
    {"players", "Players", .usually = IN_JSON | IN_CSV},
    {"teams", "Teams", .usually = IN_TEXT | IN_JSON},
    {"disagreements", "The server's own scores disagree", .usually = IN_TEXT | IN_JSON,
     .json_name = "score_disagreements"},
    {"matrix", "Who killed whom", .usually = FOR_EVERYONE, .matrix = &kill_matrix},
    {"fighting", "Streaks, assists and lives", .usually = IN_TEXT},
    {"damage", "Damage", .usually = IN_TEXT},
    {"weapons", "Weapons", .usually = FOR_A_PLAYER | IN_JSON},
    {"opponents", "Opponents", .usually = FOR_A_PLAYER | IN_JSON},
    {"accuracy", "Accuracy (estimated)", .usually = FOR_A_PLAYER, .is_coaching = true},
    {"habits", "Habits", .usually = FOR_A_PLAYER, .is_coaching = true},
    {"states", "By state", .usually = FOR_A_PLAYER, .is_coaching = true},
    {"fights", "Fights", .is_coaching = true},
    {"movement", "Movement", .usually = IN_TEXT},
    {"stuck", "Stuck", .usually = IN_TEXT},
    {"categories", "Pickups", .usually = IN_TEXT},
    {"items", "Items", .usually = FOR_A_PLAYER | IN_JSON},
    {"objectives", "Objectives", .usually = IN_TEXT | IN_JSON},
    {"explosions", "Ammo explosions (inferred)", .usually = IN_TEXT | IN_JSON,
     .json_name = "inferred_ammo_explosions"},
    {"reactions", "Reaction to a batch", .usually = IN_TEXT},
    {"lags", "The server fell behind", .usually = IN_TEXT | IN_JSON, .json_name = "server_lags"},
    {"findings", "Ignored commands and cheats (see gbtape lint)", .usually = IN_TEXT | IN_JSON},
    {"kills", "Deaths", .usually = IN_JSON},
    {"scores", "Score over time", .usually = IN_JSON, .json_name = "score_timeline"},
    {"occupancy", "Occupancy", .usually = 0},
    {"standings", "Standings", .usually = IN_TEXT | IN_JSON, .is_overall = true},
    {"cross", "Cross-table (wins-draws-losses)", .usually = IN_TEXT | IN_JSON, .is_overall = true,
     .json_name = "cross_table", .matrix = &cross_table},
    {"results", "Results", .usually = IN_TEXT | IN_JSON, .is_overall = true},
    {"field", "Habits beside the field's", .is_overall = true, .is_coaching = true},
    {"comparison", "Comparison", .usually = TO_COMPARE, .is_overall = true},
    {"omissions", "Matches that are left out", .is_overall = true},
};

enum { SECTION_COUNT = COUNT_OF(sections), OMISSIONS = SECTION_COUNT - 1 };

/* Each view is run once, and its rows are taken off match by match. */
struct section_query {
    sqlite3_stmt *query;
    int status; /* of its last step */
};

struct stats_printer {
    sqlite3 *db;
    const struct stats_request *request;
    FILE *out;
    bool is_wanted[SECTION_COUNT];
    struct section_query matches;
    struct section_query queries[SECTION_COUNT];
    int64_t match_count;
    bool has_printed;
};

static bool is_usual(const struct section *section, const struct stats_request *request)
{
    if (request->compared[0] != NULL && request->format != FORMAT_JSON)
        return section->usually & TO_COMPARE;
    if (request->format == FORMAT_TEXT)
        return section->usually & (request->player ? FOR_A_PLAYER : FOR_EVERYONE);
    if (request->format == FORMAT_CSV)
        return section->usually & IN_CSV;
    return section->usually & (request->compared[0] ? IN_JSON | TO_COMPARE : IN_JSON);
}

static bool choose_sections(const struct stats_request *request, bool *is_wanted,
                            struct error *error)
{
    const char *names[SECTION_COUNT + 2] = {[SECTION_COUNT] = "all"};
    bool is_named[SECTION_COUNT + 1] = {0};
    size_t count = 0;

    for (size_t i = 0; i < SECTION_COUNT; i++)
        names[i] = sections[i].name;
    if (!parse_names(request->sections, request->section_count, "section", names, is_named, error))
        return false;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        is_wanted[i] = is_named[i] || is_named[SECTION_COUNT] ||
                       (request->section_count == 0 && is_usual(&sections[i], request));
        count += is_wanted[i];
    }
    return count == 1 || request->format != FORMAT_CSV ||
           FAIL(error, "a CSV file holds one table; name one section");
}

bool stats_check(const struct stats_request *request, struct analysis_request *tapes,
                 struct error *error)
{
    bool is_wanted[SECTION_COUNT] = {0};
    const bool ok = choose_sections(request, is_wanted, error);

    needs_add_script(&tapes->needs, sections_sql);
    needs_add_script(&tapes->needs, coaching_sections_sql);
    needs_add(&tapes->needs, "section_match section_omissions simulation_note shown");
    if (request->compared[0] != NULL)
        needs_add(&tapes->needs, "compared_figures comparison");
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        char view[32];

        snprintf(view, sizeof view, "section_%s", sections[i].name);
        if (is_wanted[i])
            needs_add(&tapes->needs, view);
    }
    return ok;
}

static bool define_sections(const struct stats_printer *printer, const struct needs *needs,
                            struct error *error)
{
    const struct stats_request *const request = printer->request;
    int64_t shown = 0;
    int64_t sides = 0;

    if (!sql_runf(printer->db,
                  "CREATE TEMP TABLE options AS"
                  " SELECT %Q AS player, %Q AS \"first\", %Q AS second",
                  request->player, request->compared[0], request->compared[1]) ||
        !needs_run(needs, printer->db, sections_sql) ||
        !needs_run(needs, printer->db, coaching_sections_sql))
        return SQL_FAIL(printer->db, error, "cannot work out the statistics");
    if (request->player != NULL && sql_integer(printer->db, "SELECT count(*) FROM shown", &shown) &&
        shown == 0)
        return FAIL(error, "no player has the name, label or id '%s'", request->player);
    if (request->compared[0] == NULL)
        return true;
    sql_integer(printer->db, "SELECT total(DISTINCT side) FROM compared", &sides);
    if (sides == 1 + 2)
        return comparison_store(printer->db, error);
    omissions_log(printer->db, FROM_TOTALS);
    return FAIL(error, "'%s' played in none of these matches", request->compared[sides == 1]);
}

static struct section_query start_query(sqlite3 *db, const char *name)
{
    sqlite3_stmt *const query = sql_preparef(db, "SELECT * FROM section_%s", name);

    return (struct section_query){query, query ? sqlite3_step(query) : sqlite3_errcode(db)};
}

static bool has_failed(const struct section_query *cursor)
{
    return cursor->status != SQLITE_OK && cursor->status != SQLITE_ROW &&
           cursor->status != SQLITE_DONE;
}

/* A match id of 0 stands for all of them. */
static bool has_row(const struct section_query *cursor, int64_t match_id)
{
    return cursor->status == SQLITE_ROW &&
           (match_id == 0 || sqlite3_column_int64(cursor->query, 0) == match_id);
}

static void print_rows(const struct stats_printer *printer, struct section_query *cursor,
                       int64_t match_id)
{
    struct rows rows = {.out = printer->out,
                        .format = printer->request->format,
                        .query = cursor->query,
                        .is_section = true,
                        .indent = match_id != 0 ? 6 : 2};

    rows_begin(&rows);
    for (; has_row(cursor, match_id); cursor->status = sqlite3_step(cursor->query))
        rows_add(&rows);
    rows_finish(&rows);
}

static void print_matrix(const struct stats_printer *printer, const struct matrix_style *style,
                         struct section_query *cursor, int64_t match_id)
{
    struct matrix matrix = {.style = style};

    for (; has_row(cursor, match_id); cursor->status = sqlite3_step(cursor->query))
        matrix_add(&matrix, column_text(cursor->query, 1), column_text(cursor->query, 3),
                   column_text(cursor->query, sqlite3_column_count(cursor->query) - 1));
    matrix_finish(&matrix, printer->out);
}

static void print_line(const struct stats_printer *printer, struct span text)
{
    struct buffer line = {0};

    text_append_printable(&line, text);
    buffer_push(&line, '\n');
    buffer_flush(&line, printer->out);
    buffer_free(&line);
}

static void print_advice(const struct stats_printer *printer, struct section_query *cursor)
{
    enum { NAME, RANK, HABIT, ADVICE, WATCH };
    sqlite3_stmt *const row = cursor->query;

    for (; has_row(cursor, 0); cursor->status = sqlite3_step(row)) {
        const int rank = sqlite3_column_int(row, RANK);

        if (rank <= 1)
            print_line(printer, column_text(row, NAME));
        fprintf(printer->out, rank > 0 ? "  %d. " : "  ", rank);
        print_line(printer, column_text(row, ADVICE));
        if (column_text(row, WATCH).size > 0) {
            fputs("     Watch ", printer->out);
            print_line(printer, column_text(row, WATCH));
        }
    }
}

/* A section with nothing in it is left out, unless it was asked for. */
static void print_text_section(struct stats_printer *printer, size_t index, int64_t match_id)
{
    const struct section *const section = &sections[index];
    const struct stats_request *const request = printer->request;
    struct section_query *const cursor = &printer->queries[index];
    const bool is_asked_for = request->section_count > 0 || section->usually == TO_COMPARE;

    if (!is_asked_for &&
        (!has_row(cursor, match_id) ||
         (section->is_overall && !section->is_coaching && printer->match_count < 2)))
        return;
    fprintf(printer->out, "%s%s\n", printer->has_printed ? "\n" : "", section->title);
    printer->has_printed = true;
    for (size_t i = 0; i < 2 && section->usually == TO_COMPARE && request->compared[i]; i++) {
        fputs(i == 0 ? "First: " : "Second: ", printer->out);
        print_line(printer, span_of(request->compared[i]));
    }
    if (section->usually == TO_COMPARE)
        fputs("A draw counts as half a win. Damage figures are lower bounds.\n", printer->out);
    if (!has_row(cursor, match_id))
        fputs("none\n", printer->out);
    else if (strcmp(section->name, "advice") == 0)
        print_advice(printer, cursor);
    else if (section->matrix != NULL)
        print_matrix(printer, section->matrix, cursor, match_id);
    else
        print_rows(printer, cursor, match_id);
}

/* Those of a match, or with a match id of 0 the overall ones. */
static void print_sections(struct stats_printer *printer, int64_t match_id)
{
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const struct section *const section = &sections[i];

        if (!printer->is_wanted[i] || section->is_overall != (match_id == 0))
            continue;
        if (printer->request->format == FORMAT_TEXT) {
            print_text_section(printer, i, match_id);
            continue;
        }
        fprintf(printer->out, ",\n%*s\"%s\": ", match_id != 0 ? 6 : 2, "",
                section->json_name ? section->json_name : section->name);
        print_rows(printer, &printer->queries[i], match_id);
    }
}

/* The lines that head a match are its _text columns. */
static void print_heading(struct stats_printer *printer, int64_t match_id)
{
    sqlite3_stmt *const match = printer->matches.query;

    fprintf(printer->out, "%sMatch %lld: ", printer->has_printed ? "\n" : "", (long long)match_id);
    printer->has_printed = true;
    for (int i = 0; i < sqlite3_column_count(match); i++)
        if (strstr(sqlite3_column_name(match, i), "_text") && column_text(match, i).size > 0)
            print_line(printer, column_text(match, i));
}

static void print_simulation_note(struct stats_printer *printer)
{
    sqlite3_stmt *const note = sql_prepare(printer->db, "SELECT note FROM simulation_note");

    printer->has_printed = sqlite3_step(note) == SQLITE_ROW;
    if (printer->has_printed)
        print_line(printer, column_text(note, 0));
    sqlite3_finalize(note);
}

static void print_text(struct stats_printer *printer)
{
    struct section_query *const matches = &printer->matches;
    bool wants_matches = false;

    for (size_t i = 0; i < SECTION_COUNT; i++)
        wants_matches |= printer->is_wanted[i] && !sections[i].is_overall;
    print_simulation_note(printer);
    print_sections(printer, 0);
    for (; wants_matches && has_row(matches, 0); matches->status = sqlite3_step(matches->query)) {
        print_heading(printer, sqlite3_column_int64(matches->query, 0));
        print_sections(printer, sqlite3_column_int64(matches->query, 0));
    }
}

static void print_json(struct stats_printer *printer)
{
    struct section_query *const matches = &printer->matches;
    const char *before = "";

    fputs("{\n  \"matches\": [", printer->out);
    for (; has_row(matches, 0); matches->status = sqlite3_step(matches->query), before = ",") {
        fprintf(printer->out, "%s\n    {", before);
        rows_print_members(matches->query, 6, printer->out);
        print_sections(printer, sqlite3_column_int64(matches->query, 0));
        fputs("\n    }", printer->out);
    }
    fputs(printer->match_count > 0 ? "\n  ]" : "]", printer->out);
    print_sections(printer, 0);
    fputs("\n}\n", printer->out);
}

static void print_csv(struct stats_printer *printer)
{
    omissions_log_simulation(printer->db);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (printer->is_wanted[i])
            print_rows(printer, &printer->queries[i], 0);
}

static bool check_queries(const struct stats_printer *printer, struct error *error)
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (has_failed(&printer->queries[i]))
            return FAIL(error, "cannot work out the section %s: %s", sections[i].name,
                        sqlite3_errstr(printer->queries[i].status));
    return !has_failed(&printer->matches) ||
           SQL_FAIL(printer->db, error, "cannot work out the statistics");
}

/* No total over the matches is printed without those that it leaves out. */
static void add_omissions(struct stats_printer *printer)
{
    const enum format format = printer->request->format;
    bool has_total = false;
    enum omitted_from from = FROM_TOTALS;

    for (size_t i = 0; i < OMISSIONS; i++) {
        has_total |= printer->is_wanted[i] && sections[i].is_overall;
        if (printer->is_wanted[i] && sections[i].is_overall && !sections[i].is_coaching)
            from = FROM_RESULTS;
    }
    if (!has_total)
        return;
    if (format == FORMAT_CSV)
        omissions_log(printer->db, from);
    else
        printer->is_wanted[OMISSIONS] |=
            format == FORMAT_JSON || omissions_exist(printer->db, from);
}

bool stats_print(const struct analysis *analysis, const struct stats_request *request, FILE *out,
                 struct error *error)
{
    static void (*const print[])(struct stats_printer *) = {
        [FORMAT_TEXT] = print_text, [FORMAT_JSON] = print_json, [FORMAT_CSV] = print_csv};
    sqlite3 *const db = analysis->db;
    struct stats_printer printer = {.db = db, .request = request, .out = out};

    if (!choose_sections(request, printer.is_wanted, error) ||
        !define_sections(&printer, &analysis->request->needs, error))
        return false;
    if (sql_integer(db, "SELECT count(*) FROM matches", &printer.match_count) &&
        printer.match_count == 0)
        log_warning(
            "no match was found: no connection got as far as playing; 'gbtape lint' may tell why");
    add_omissions(&printer);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (printer.is_wanted[i])
            printer.queries[i] = start_query(db, sections[i].name);
    printer.matches = start_query(db, "match");
    if (check_queries(&printer, error))
        print[request->format](&printer);

    const bool ok = check_queries(&printer, error);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        sqlite3_finalize(printer.queries[i].query);
    sqlite3_finalize(printer.matches.query);
    return ok;
}
