#include "analyze/report/excerpts.h"

#include "analyze/report/data.h"
#include "lib/protocol/message.h"
#include "lib/tape/read/lines.h"
#include "lib/util/log.h"
#include "lib/util/lookup.h"
#include "lib/util/text.h"

enum { LONGEST_LINE = 640 };

/* The columns of the view `wanted_excerpts`. */
enum { CONNECTION, FROM_US, AT_US, LINES };

/* Half of its lines run up to the moment, a quarter are earlier events, and a quarter follow. */
struct quoted_moment {
    int64_t from_us;
    int64_t at_us;
    size_t lines;
};

struct held_line {
    int64_t number;
    int64_t time_us;
    enum side side;
    bool is_event;
    size_t full_size;
    char *text; /* the first LONGEST_LINE bytes */
};

struct quoted_connection {
    int64_t connection;
    ARRAY(struct quoted_moment) excerpts; /* in time order */
    size_t next;                          /* the first excerpt whose moment has not passed */
    int64_t line_count;
    bool was_nav;
    ARRAY(struct held_line) held; /* for the next excerpt */
    size_t lines_to_follow;       /* the last excerpt still needs this many */
};

struct pass {
    struct fact_tables *tables;
    int64_t tape_id;
    ARRAY(struct quoted_connection) streams;
    struct lookup by_id;
};

static bool is_event(const struct line *line)
{
    static const enum message_type events[] = {GB_SPW, GB_DIE, GB_KIL, GB_DAM, GB_HIT, GB_IPK,
                                               GB_CWP, GB_WAL, GB_FAL, GB_BMP, GB_VMS, GB_VMT};
    const enum message_type type = message_type(line->text);

    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (type == events[i])
            return line->side == SIDE_SERVER;
    return false;
}

static void store_held(const struct pass *pass, struct quoted_connection *stream)
{
    struct buffer text = {0};

    for (size_t i = 0; i < stream->held.count; i++) {
        const struct held_line *const line = &stream->held.items[i];

        text.size = 0;
        text_append_printable(&text,
                              span_head((struct span){line->text, line->full_size}, LONGEST_LINE));
        if (line->full_size > LONGEST_LINE)
            buffer_printf(&text, "… (%s in all)", text_size(line->full_size).text);
        ADD_ROW(pass->tables, "page_lines", INTEGER(pass->tape_id), INTEGER(stream->connection),
                INTEGER(line->number), TAPE_TIME(line->time_us), INTEGER(line->side),
                INTEGER(line->is_event), TEXT(buffer_text(&text)));
        free(line->text);
    }
    stream->held.count = 0;
    buffer_free(&text);
}

static void hold_line(struct quoted_connection *stream, const struct line *line)
{
    ARRAY_PUSH(&stream->held,
               (struct held_line){stream->line_count, line->time_us, line->side, is_event(line),
                                  line->text.size, span_dup(span_head(line->text, LONGEST_LINE))});
}

static void drop_held(struct quoted_connection *stream, size_t index)
{
    free(stream->held.items[index].text);
    ARRAY_REMOVE(&stream->held, index, 1);
}

/* Of the lines that are no longer among the latest, only the last few events stay. */
static void thin_held(struct quoted_connection *stream, const struct quoted_moment *excerpt)
{
    const size_t latest = excerpt->lines / 2;

    if (stream->held.count <= latest)
        return;
    const size_t leaving = stream->held.count - latest - 1;
    if (!stream->held.items[leaving].is_event)
        drop_held(stream, leaving);
    else if (leaving >= excerpt->lines / 4)
        drop_held(stream, 0);
}

static void take_line(const struct pass *pass, struct quoted_connection *stream,
                      const struct line *line)
{
    const struct quoted_moment *const end = stream->excerpts.items + stream->excerpts.count;
    const struct quoted_moment *next = stream->excerpts.items + stream->next;
    const bool is_nav = message_type(line->text) == GB_NAV;
    const bool repeats_nav = is_nav && stream->was_nav;

    stream->line_count++;
    stream->was_nav = is_nav;
    /* A batch can list dozens of points in sight, which would crowd out all else. */
    if (repeats_nav)
        return;
    for (; next < end && line->time_us > next->at_us; next++, stream->next++)
        stream->lines_to_follow = next->lines / 4;
    if (stream->lines_to_follow > 0) {
        stream->lines_to_follow--;
        hold_line(stream, line);
        store_held(pass, stream);
    } else if (next < end && line->time_us >= next->from_us) {
        hold_line(stream, line);
        thin_held(stream, next);
    }
}

static void read_lines(const struct pass *pass, struct tape *tape)
{
    struct line_reader *const reader = line_reader_open(tape, &(struct selection){0});
    struct line line;

    for (size_t count = 0; line_reader_next(reader, &line); count++) {
        const size_t index = lookup_find(&pass->by_id, (uint64_t)line.connection);

        if (index < pass->streams.count)
            take_line(pass, &pass->streams.items[index], &line);
        if (count % 4096 == 0)
            log_progress("%s: quoting lines, at %s", tape_path(tape),
                         clock_duration(line.time_us).text);
    }
    line_reader_close(reader);
}

static bool find_excerpts(struct pass *pass, struct error *error)
{
    sqlite3 *const db = pass->tables->db;
    sqlite3_stmt *const query =
        sql_prepare(db, "SELECT * FROM wanted_excerpts WHERE tape_id = ? ORDER BY 1, at_us");

    sqlite3_bind_int64(query, 1, pass->tape_id);
    while (sqlite3_step(query) == SQLITE_ROW) {
        const int64_t connection = sqlite3_column_int64(query, CONNECTION);

        struct quoted_connection *const stream =
            LOOKUP_ITEM(&pass->by_id, (uint64_t)connection, &pass->streams,
                        (struct quoted_connection){.connection = connection});

        ARRAY_PUSH(&stream->excerpts,
                   (struct quoted_moment){sqlite3_column_int64(query, FROM_US),
                                          sqlite3_column_int64(query, AT_US),
                                          (size_t)sqlite3_column_int(query, LINES)});
    }
    return sql_finish(query) || REPORT_FAIL(db, error);
}

bool excerpts_store(struct fact_tables *tables, struct tape *tape, int64_t tape_id,
                    struct error *error)
{
    struct pass pass = {.tables = tables, .tape_id = tape_id};
    const bool ok = find_excerpts(&pass, error);

    if (ok)
        read_lines(&pass, tape);
    for (size_t i = 0; i < pass.streams.count; i++) {
        struct quoted_connection *const stream = &pass.streams.items[i];

        /* Its last moment may have had no line after it. */
        store_held(&pass, stream);
        free(stream->held.items);
        free(stream->excerpts.items);
    }
    free(pass.streams.items);
    lookup_free(&pass.by_id);
    return ok;
}
