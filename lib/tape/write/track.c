#include "lib/tape/write/track.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <zlib.h>

#include "lib/protocol/message.h"
#include "lib/util/clock.h"
#include "lib/util/text.h"

enum {
    PIECE_MOST_RECORDS = BLOCK_MOST_RECORDS / 4,
    LINE_BYTES_OF_INTEREST = 4096,
    LARGE_READ_BYTES = 60 << 10,
};

static const double LATEST_GAME_SECONDS = 1e12;

struct track *track_new(const struct connection *connection, int64_t id, bool masks_passwords)
{
    struct track *const track = xcalloc(1, sizeof *track);
    struct connection *const own = &track->connection;

    *own = *connection;
    own->id = id;
    own->start_us = own->end_us = tape_time_clamp(own->start_us);
    own->records = own->lines = own->bytes = own->gaps = 0;
    own->ended_by[0] = '\0';
    span_copy(SPAN(ENDING_OPEN), own->ending, sizeof own->ending);
    if (own->kind[0] == '\0')
        span_copy(SPAN(KIND_UNKNOWN), own->kind, sizeof own->kind);
    if (own->clock_origin_us == 0) {
        own->clock_origin_us = DEFAULT_CLOCK_ORIGIN_US;
        own->seed = DEFAULT_SEED;
    }
    track->journal_rows.connection = id;
    track->is_dirty = true;
    track->masks_passwords = masks_passwords;
    track->splitters[SIDE_CLIENT].side = SIDE_CLIENT;
    track->derives_identity = own->identity[0] == '\0';
    return track;
}

void track_free(struct track *track)
{
    track_drop_pieces(track, track->pieces.count);
    free(track->pieces.items);
    splitter_free(&track->splitters[SIDE_SERVER]);
    splitter_free(&track->splitters[SIDE_CLIENT]);
    free(track);
}

/* Fills an empty field from the line's attribute, as whole UTF-8 characters. */
static void learn_text(char *field, size_t capacity, struct span line, struct span name)
{
    struct buffer text = {0};
    struct span value;

    if (field[0] != '\0' || !message_find(line, name, &value))
        return;
    text_append_utf8(&text, span_head(value, 2 * capacity));
    span_copy(text_whole_characters(buffer_span(&text), capacity - 1), field, capacity);
    buffer_free(&text);
}

static void learn_kind(struct connection *connection, struct span kind)
{
    if (strcmp(connection->kind, KIND_UNKNOWN) == 0)
        span_copy(kind, connection->kind, sizeof connection->kind);
}

static void learn_name(struct connection *connection, struct span line)
{
    if (strcmp(connection->kind, KIND_OBSERVER) != 0 && strcmp(connection->kind, KIND_CONTROL) != 0)
        learn_text(connection->bot_name, sizeof connection->bot_name, line, SPAN("Name"));
}

static void inspect_server_line(struct connection *connection, struct block_row *row,
                                enum message_type type, struct span line)
{
    double seconds = 0;

    switch (type) {
    case GB_HELLO_BOT:
    case GB_INITED:
        learn_kind(connection, SPAN(KIND_BOT));
        break;
    case GB_HELLO_CONTROL_SERVER:
        learn_kind(connection, SPAN(KIND_CONTROL));
        break;
    case GB_HELLO_OBSERVER:
        learn_kind(connection, SPAN(KIND_OBSERVER));
        break;
    case GB_NFO:
        /* The original Gamebots and USARSim greet with it. */
        learn_kind(connection, SPAN(KIND_BOT));
        learn_text(connection->map, sizeof connection->map, line, SPAN("Level"));
        break;
    case GB_CONFCH:
    case GB_SLF:
        learn_name(connection, line);
        break;
    case GB_BEG:
        if (message_find_number(line, SPAN("Time"), &seconds) && seconds >= 0 &&
            seconds < LATEST_GAME_SECONDS)
            block_row_cover(row, llround(seconds * 1000));
        break;
    case GB_DIE:
        row->deaths++;
        break;
    default:
        break;
    }
}

static void tell_listener(const struct track *track, const struct record *record,
                          enum message_type type, struct span text)
{
    const struct line line = {
        .time_us = record->time_us,
        .connection = track->connection.id,
        .side = record->side,
        .text = text,
        .is_cut_off = record->kind != RECORD_DATA || text.size >= LINE_BYTES_OF_INTEREST,
        .follows_gap = track->connection.gaps > 0,
        .has_bare_lf = track->splitters[record->side].has_bare_lf,
    };

    track->listener.hear(track->listener.context, type, &line);
}

static void inspect_line(struct track *track, struct block_row *row, const struct record *record,
                         struct span line)
{
    const enum message_type type = message_type(line);

    if (track->listener.hear != NULL)
        tell_listener(track, record, type, line);
    row->lines++;
    track->connection.lines++;
    if (record->side == SIDE_SERVER)
        inspect_server_line(&track->connection, row, type, line);
    else if (type == GB_INIT)
        learn_name(&track->connection, line);
}

static bool is_inside_line(const struct splitter *splitter)
{
    return splitter->follows_cr || splitter_partial(splitter).size > 0;
}

static void inspect_record(struct track *track, struct block_row *row, struct record record)
{
    struct splitter *const splitter = &track->splitters[record.side];
    const bool continues_line = splitter_partial(splitter).size > 0;
    const int64_t lines_before = row->lines;
    struct span line;

    while (splitter_next(splitter, &record.bytes, &line))
        inspect_line(track, row, &record, line);
    if (record.kind != RECORD_DATA && splitter_finish(splitter, &line))
        inspect_line(track, row, &record, line);
    if (!continues_line || row->lines > lines_before)
        track->line_starts[record.side] = track->connection.records;
    if (splitter->partial.size > LINE_BYTES_OF_INTEREST)
        splitter->partial.size = LINE_BYTES_OF_INTEREST;
}

static struct piece *piece_with_room(struct track *track, int64_t time_us, size_t piece_bytes)
{
    if (track->pieces.count > 0) {
        struct piece *const last = &ARRAY_LAST(&track->pieces);

        if ((size_t)last->row.bytes < piece_bytes && last->row.records < PIECE_MOST_RECORDS)
            return last;
    }
    struct block_row row = {
        .connection = track->connection.id,
        .first_record = track->connection.records,
        .resume_record = track->connection.records,
        .first_us = time_us,
        .min_game_ms = -1,
        .max_game_ms = -1,
    };
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (is_inside_line(&track->splitters[side]) && track->line_starts[side] < row.resume_record)
            row.resume_record = track->line_starts[side];
    ARRAY_PUSH(&track->pieces, (struct piece){.row = row});
    return &ARRAY_LAST(&track->pieces);
}

/* The identity is a hash of the bytes and their times, so the same traffic has the same one. */
static void add_to_identity(struct track *track, const struct record *record)
{
    uint32_t *const crcs = track->identity_crcs;
    const uint64_t delay_us = (uint64_t)(record->time_us - track->connection.start_us);
    const uint64_t head = htole64(delay_us << 3 | (uint64_t)record->kind << 1 | record->side);

    if (record->bytes.size > 0)
        crcs[0] = (uint32_t)crc32_z(crcs[0], (const Bytef *)record->bytes.data, record->bytes.size);
    crcs[1] = (uint32_t)crc32_z(crcs[1] ^ crcs[0], (const Bytef *)&head, sizeof head);
}

void track_append(struct track *track, const struct record *record, size_t piece_bytes)
{
    struct piece *const piece = piece_with_room(track, record->time_us, piece_bytes);
    struct record stored = *record;

    /* A heavy sender will fill the piece, and growing it by steps would copy it again and again. */
    if (piece->row.records == 0 && record->bytes.size >= LARGE_READ_BYTES)
        buffer_reserve(&piece->block.streams[record->side], piece_bytes + record->bytes.size);
    block_append(&piece->block, record);
    stored.bytes = SPAN("");
    if (record->kind == RECORD_DATA) {
        const struct buffer *const stream = &piece->block.streams[record->side];
        char *const copy = stream->data + stream->size - record->bytes.size;

        if (track->masks_passwords && record->side == SIDE_CLIENT)
            password_mask(&track->mask, copy, record->bytes.size);
        stored.bytes = (struct span){copy, record->bytes.size};
    }
    /* What follows a gap may be a new line, or the rest of a password. */
    if (record->kind == RECORD_GAP && record->side == SIDE_CLIENT &&
        track->mask.state != MASK_IN_SECRET)
        track->mask = (struct password_mask){0};
    inspect_record(track, &piece->row, stored);
    if (track->derives_identity)
        add_to_identity(track, &stored);

    piece->row.records++;
    piece->row.bytes += (int64_t)stored.bytes.size;
    piece->row.last_us = record->time_us;
    track->connection.records++;
    track->connection.bytes += (int64_t)stored.bytes.size;
    track->connection.gaps += record->kind == RECORD_GAP;
    track->connection.end_us = record->time_us;
    track->is_dirty = true;
}

void track_end(struct track *track, int64_t time_us, const char *ended_by, const char *ending)
{
    struct connection *const connection = &track->connection;

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct span line;

        connection->lines += splitter_finish(&track->splitters[side], &line);
    }
    connection->end_us = tape_time_clamp(clock_later(connection->end_us, time_us));
    span_copy(span_of(ended_by), connection->ended_by, sizeof connection->ended_by);
    span_copy(span_of(ending), connection->ending, sizeof connection->ending);
    if (track->derives_identity)
        snprintf(connection->identity, sizeof connection->identity, "%08" PRIx32 "%08" PRIx32,
                 track->identity_crcs[0], track->identity_crcs[1]);
    track->has_ended = track->is_dirty = true;
    track->listener = (struct line_listener){0};
}

size_t track_drop_pieces(struct track *track, size_t count)
{
    size_t memory = 0;

    for (size_t i = 0; i < count; i++) {
        struct block *const block = &track->pieces.items[i].block;

        memory += block_memory(block);
        block_free(block);
    }
    ARRAY_REMOVE(&track->pieces, 0, count);
    return memory;
}

bool track_replace_with_gaps(struct track *track)
{
    struct connection *const connection = &track->connection;
    const int64_t end_us = connection->end_us;
    uint64_t lost[SIDE_COUNT] = {0};

    if (track->pieces.count == 0)
        return false;
    const int64_t first_us = track->pieces.items[0].row.first_us;
    for (size_t i = 0; i < track->pieces.count; i++) {
        const struct piece *const piece = &track->pieces.items[i];

        for (size_t j = 0; j < piece->block.entries.count; j++) {
            lost[piece->block.entries.items[j].side] += piece->block.entries.items[j].size;
            connection->gaps -= piece->block.entries.items[j].kind == RECORD_GAP;
        }
        connection->records -= piece->row.records;
        connection->lines -= piece->row.lines;
        connection->bytes -= piece->row.bytes;
    }
    track_drop_pieces(track, track->pieces.count);
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++) {
        const struct record gap = {
            .time_us = first_us, .side = side, .kind = RECORD_GAP, .lost = lost[side]};

        if (gap.lost > 0)
            track_append(track, &gap, SIZE_MAX);
    }
    connection->end_us = end_us;
    return lost[SIDE_SERVER] + lost[SIDE_CLIENT] > 0;
}
