#include "replay/shrink/removable_lines.h"

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/open_requests.h"
#include "lib/protocol/roles.h"

struct line_facts {
    bool is_essential;
    size_t depth;
    size_t unit_last; /* the last entry of the unit that it starts; NO_INDEX if it starts none */
    size_t request;   /* the entry that it answers, or NO_INDEX */
};

struct removable_lines {
    struct editable_connection *connection;
    struct line_facts *facts; /* one for each entry */
    size_t depth;
};

static bool is_server_line(const struct entry *entry)
{
    return entry->side == SIDE_SERVER && entry->kind == RECORD_DATA && !entry->is_line_start;
}

/* A frame is the unit of its first line. A point's links are part of the point's unit. */
static void find_frames(struct removable_lines *lines)
{
    const struct entry *const entries = lines->connection->entries.items;
    struct frame_position frames = {0};
    size_t unit_starts[FRAME_POSITION_DEEPEST_FRAME] = {0};
    size_t previous = NO_INDEX;

    for (size_t i = 0; i < lines->connection->entries.count; i++) {
        struct line_facts *const facts = &lines->facts[i];
        const enum message_type owner = role_frame_owner(entries[i].type);
        const bool has_owner =
            owner != GB_UNKNOWN && previous != NO_INDEX && entries[previous].type == owner;

        *facts = (struct line_facts){.unit_last = NO_INDEX, .request = NO_INDEX};
        if (!is_server_line(&entries[i]))
            continue;
        facts->depth = role_begins_batch(entries[i].type) ? 0 : frames.depth;
        frame_position_note(&frames, entries[i].text);
        if (frames.depth < facts->depth)
            lines->facts[unit_starts[frames.depth]].unit_last = i;
        else if (frames.depth == facts->depth || !has_owner)
            facts->unit_last = i;
        if (frames.depth > facts->depth)
            unit_starts[facts->depth] = has_owner ? previous : i;
        lines->depth = facts->depth > lines->depth ? facts->depth : lines->depth;
        previous = i;
    }
}

static void find_essentials(struct removable_lines *lines)
{
    bool is_seen[GB_TYPE_COUNT] = {false};

    for (size_t i = 0; i < lines->connection->entries.count; i++) {
        const enum message_type type = lines->connection->entries.items[i].type;

        lines->facts[i].is_essential = role_is_essential(type) && !is_seen[type];
        is_seen[type] = true;
    }
}

/* The client's close goes too: it would excuse the live bot for leaving anywhere. */
static void remove_needless_commands(struct removable_lines *lines)
{
    struct entry *const entries = lines->connection->entries.items;
    open_requests requests = {0};

    for (size_t i = 0; i < lines->connection->entries.count; i++) {
        const size_t answered =
            open_requests_find_answered(&requests, entries[i].type, entries[i].text);

        if (answered < requests.count) {
            lines->facts[i].request = (size_t)requests.items[answered].mark;
            entries[lines->facts[i].request].kind = RECORD_DATA;
            open_requests_remove(&requests, answered);
        } else if (entries[i].side == SIDE_CLIENT &&
                   !role_is_handshake_command(message_type(entries[i].text))) {
            if (role_is_request(message_type(entries[i].text)))
                open_requests_add(&requests, entries[i].text, 0, (int64_t)i);
            entry_remove(&entries[i]);
        }
    }
    open_requests_free(&requests);
}

struct removable_lines *removable_lines_find(struct editable_connection *connection)
{
    struct removable_lines *const lines = xmalloc(sizeof *lines);

    *lines =
        (struct removable_lines){.connection = connection,
                                 .facts = xcalloc(connection->entries.count, sizeof *lines->facts)};
    find_frames(lines);
    find_essentials(lines);
    remove_needless_commands(lines);
    return lines;
}

void removable_lines_free(struct removable_lines *lines)
{
    free(lines->facts);
    free(lines);
}

size_t removable_lines_depth(const struct removable_lines *lines)
{
    return lines->depth;
}

void removable_lines_list(struct removable_lines *lines, size_t depth, unit_list *units)
{
    bool is_alive = false;

    for (size_t i = 0; i < lines->connection->entries.count; i++) {
        const struct entry *const entry = &lines->connection->entries.items[i];
        const struct line_facts *const facts = &lines->facts[i];
        bool can_go =
            is_server_line(entry) && facts->depth == depth && facts->unit_last != NO_INDEX;

        /* Nothing happens to a bot that has not spawned, so a spawn goes only after its death has.
         */
        can_go &= entry->type != GB_SPW || is_alive;
        is_alive = entry->type == GB_SPW || (is_alive && entry->type != GB_DIE);
        for (size_t j = i; can_go && j <= facts->unit_last; j++)
            can_go = !lines->facts[j].is_essential;
        if (can_go)
            ARRAY_PUSH(units, (struct unit){lines, i, facts->unit_last, entry->time_us});
    }
}

void units_remove(const struct unit *units, size_t count)
{
    for (const struct unit *unit = units; unit < units + count; unit++) {
        struct entry *const entries = unit->lines->connection->entries.items;

        for (size_t i = unit->first; i <= unit->last; i++) {
            if (is_server_line(&entries[i]))
                entry_remove(&entries[i]);
            if (unit->lines->facts[i].request != NO_INDEX)
                entry_remove(&entries[unit->lines->facts[i].request]);
        }
    }
}
