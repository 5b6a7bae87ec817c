#include "replay/check/explain.h"

#include <inttypes.h>

#include "lib/protocol/roles.h"
#include "lib/tape/read/lines.h"
#include "lib/util/clock.h"
#include "lib/util/text.h"

enum { MOST_TOLD_LINES = 10, MOST_LATER_DIFFERENCES = 3, LONGEST_COMMAND = 400 };

static const struct logged_command *entry_of(const struct finding *finding,
                                             const struct difference *difference)
{
    return difference->actual != NO_COMMAND
               ? &finding->actual->entries.items[difference->actual]
               : &finding->expected->entries.items[difference->expected];
}

static void append_place(const struct logged_command *entry, struct buffer *out)
{
    struct dialogue place = {.conversation.batch = entry->batch};
    struct buffer text = {0};

    memcpy(place.conversation.game_time, entry->game_time, sizeof entry->game_time);
    dialogue_append_place(&place, &text);
    text_append_printable(out, buffer_span(&text));
    buffer_free(&text);
}

void explain_place(const struct finding *finding, struct buffer *out)
{
    append_place(entry_of(finding, &finding->differences.items[0]), out);
    if (finding->playlist->connections.count == 1)
        return;
    buffer_printf(out, finding->connection->bot_name[0] != '\0' ? ", as " : ",");
    text_append_printable(out, span_of(finding->connection->bot_name));
    buffer_printf(out, " on connection %" PRId64, finding->connection->id);
}

/* The higher, the sooner a line gives way when there are too many to show. */
static int irrelevance(struct span line)
{
    const enum message_type type = message_type(line);

    if (type == GB_BEG || type == GB_SLF || type == GB_END || role_is_event(type))
        return 0;
    return type == GB_UPD || type == GB_NAV || type == GB_INV || type == GB_PLS ? 2 : 1;
}

struct told {
    struct buffer lines[MOST_TOLD_LINES + 1];
    size_t count;
    size_t left_out;
    int64_t last_us;
};

static void add_told_line(struct told *told, struct span line)
{
    size_t least_relevant = 0;

    told->lines[told->count].size = 0;
    buffer_append(&told->lines[told->count++], line);
    if (told->count <= MOST_TOLD_LINES)
        return;
    for (size_t i = 1; i < told->count; i++)
        if (irrelevance(buffer_span(&told->lines[i])) >
            irrelevance(buffer_span(&told->lines[least_relevant])))
            least_relevant = i;
    const struct buffer spare = told->lines[least_relevant];
    array_close_up(told->lines, &told->count, least_relevant, 1, sizeof spare);
    told->lines[told->count] = spare;
    told->left_out++;
}

/* The events that led up to the batch, the batch, and what came before the next. */
static void collect_told(const struct finding *finding, int64_t batch, struct told *told)
{
    struct line_reader *const reader =
        line_reader_open(finding->tape, &(struct selection){.connection = finding->connection->id});
    struct conversation conversation = {0};

    for (struct line line; line_reader_next(reader, &line);) {
        const bool was_in_batch = conversation.is_in_batch;

        if (line.side != SIDE_SERVER)
            continue;
        const enum message_type type = conversation_note(&conversation, line.text);
        if (conversation.batch > batch)
            break;
        told->last_us = line.time_us;
        if (conversation.batch == batch ||
            (conversation.batch == batch - 1 && !was_in_batch && type != GB_UPD))
            add_told_line(told, line.text);
    }
    line_reader_close(reader);
}

/* Returns the tape time of the last of them. */
static int64_t append_told(const struct finding *finding, int64_t batch, struct buffer *out)
{
    struct told told = {0};

    collect_told(finding, batch, &told);
    buffer_printf(out, "  Around then the bot was told");
    if (told.left_out > 0)
        buffer_printf(out, " (%zu more line%s left out)", told.left_out,
                      text_plural(told.left_out));
    buffer_printf(out, ":\n");
    for (size_t i = 0; i < COUNT_OF(told.lines); i++) {
        if (i < told.count)
            dialogue_append_quote(out, buffer_span(&told.lines[i]));
        buffer_free(&told.lines[i]);
    }
    return told.last_us;
}

/* Prints the bytes, and as many `mark`s as they take columns. */
static void append_marked(struct buffer *out, struct buffer *marks, struct span bytes, char mark)
{
    const size_t start = out->size;

    text_append_printable(out, bytes);
    for (size_t i = start; i < out->size; i++)
        if ((out->data[i] & 0xc0) != 0x80)
            buffer_push(marks, mark);
}

/* With carets under each attribute in which it differs from `other`, if that is of its type. */
static void append_command(const struct finding *finding, const char *label, struct span command,
                           struct span other, struct buffer *out)
{
    const bool is_comparable = span_equal_nocase(message_word(command), message_word(other));
    struct span unprinted = span_head(command, LONGEST_COMMAND);
    struct span rest = unprinted;
    struct buffer marks = {0};
    size_t marks_end = 0;

    buffer_printf(out, "    %s ", label);
    buffer_printf(&marks, "    %*s ", (int)strlen(label), "");
    for (struct attribute attribute; is_comparable && message_next_attribute(&rest, &attribute);) {
        if (!command_attribute_differs(finding->rules, command, attribute, other))
            continue;
        const char *const open = attribute.name.data - 1;
        append_marked(out, &marks, span_head(unprinted, (size_t)(open - unprinted.data)), ' ');
        append_marked(out, &marks, (struct span){open, (size_t)(rest.data - open)}, '^');
        unprinted = rest;
        marks_end = marks.size;
    }
    text_append_printable(out, unprinted);
    buffer_printf(out, "%s\n", command.size > LONGEST_COMMAND ? "..." : "");
    if (marks_end > 0)
        buffer_printf(out, "%.*s\n", (int)marks_end, marks.data);
    buffer_free(&marks);
}

static void append_difference(const struct finding *finding, const struct difference *difference,
                              struct buffer *out)
{
    const struct span nothing = SPAN("(nothing)");
    const struct span expected = difference->expected != NO_COMMAND
                                     ? command_log_text(finding->expected, difference->expected)
                                     : nothing;
    const struct span actual = difference->actual != NO_COMMAND
                                   ? command_log_text(finding->actual, difference->actual)
                                   : nothing;

    append_command(finding, finding->labels[0], expected, actual, out);
    append_command(finding, finding->labels[1], actual, expected, out);
}

static void append_bot_options(const struct bot_options *bot, struct buffer *out)
{
    static const struct {
        int64_t control;
        const char *option;
    } switches[] = {
        {CONTROL_LOCKSTEP, "--no-lockstep"},
        {CONTROL_CLOCK, "--no-clock"},
        {CONTROL_RANDOM, "--no-random"},
        {CONTROL_HASHES, "--no-stable-hashes"},
    };

    if (bot->seed != BOT_UNSET)
        buffer_printf(out, " --seed %" PRId64, bot->seed);
    if (bot->settle_us != BOT_UNSET)
        buffer_printf(out, " --settle %gs", clock_seconds(bot->settle_us));
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (!(bot->controls & switches[i].control))
            buffer_printf(out, " %s", switches[i].option);
}

void explain_replay_command(const struct tape *tape, const struct playlist *playlist,
                            const struct bot_options *bot, int64_t time_us, struct buffer *out)
{
    buffer_printf(out, "  To go there:\n    gbtape replay ");
    text_append_shell(out, span_of(tape_path(tape)));
    playlist_append_options(playlist, out);
    buffer_printf(out, " --to %.6f", clock_seconds(time_us));
    if (bot->is_release_1 != playlist_is_of_release_1(playlist))
        buffer_printf(out, " --clock %s", bot->is_release_1 ? "release-1" : "virtual");
    append_bot_options(bot, out);
    buffer_printf(out, " --");
    for (char *const *word = bot->command; *word != NULL; word++) {
        buffer_push(out, ' ');
        text_append_shell(out, span_of(*word));
    }
    buffer_push(out, '\n');
}

void explain_differences(const struct finding *finding, struct buffer *out)
{
    const struct difference *const differences = finding->differences.items;
    const size_t later = finding->differences.count - 1;

    buffer_printf(out, "  The first difference is ");
    explain_place(finding, out);
    buffer_printf(out, ":\n");
    append_difference(finding, &differences[0], out);
    const int64_t time_us = append_told(finding, differences[0].batch, out);
    explain_replay_command(finding->tape, finding->playlist, finding->bot, time_us, out);
    if (later == 0)
        return;
    buffer_printf(
        out, "  The other %zu may only follow from it, since a tape cannot react. Next:", later);
    for (size_t i = 1; i <= later && i <= MOST_LATER_DIFFERENCES; i++)
        buffer_printf(out, "%s batch %" PRId64, i > 1 ? "," : "", differences[i].batch);
    buffer_printf(out, ".\n");
}
