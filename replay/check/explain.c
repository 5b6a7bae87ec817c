#include "replay/check/explain.h"

#include <inttypes.h>

#include "lib/util/clock.h"
#include "lib/util/text.h"
#include "replay/check/context_lines.h"

enum { LONGEST_COMMAND = 400, MOST_EPISODES = 5, BATCHES_BETWEEN_EPISODES = 4 };

static const struct logged_command *entry_of(const struct finding *finding,
                                             const struct command_difference *difference)
{
    return difference->actual != NO_COMMAND
               ? &finding->actual->entries.items[difference->actual]
               : &finding->expected->entries.items[difference->expected];
}

static void append_place(const struct logged_command *entry, struct buffer *out)
{
    struct traffic_summary place = {.frames.batch = entry->batch};
    struct buffer text = {0};

    memcpy(place.frames.game_time, entry->game_time, sizeof entry->game_time);
    traffic_summary_append_place(&place, &text);
    text_append_printable(out, buffer_span(&text));
    buffer_free(&text);
}

void explain_place(const struct finding *finding, struct buffer *out)
{
    append_place(entry_of(finding, &finding->differences.items[0]), out);
    if (finding->group->connections.count == 1)
        return;
    buffer_printf(out, finding->connection->bot_name[0] != '\0' ? ", as " : ",");
    text_append_printable(out, span_of(finding->connection->bot_name));
    buffer_printf(out, " on connection %" PRId64, finding->connection->id);
}

/* Returns the tape time of the last of them. */
static int64_t append_told(const struct finding *finding, int64_t batch, struct buffer *out)
{
    struct told told = told_collect(finding->tape, finding->connection->id, batch);

    buffer_printf(out, "  Around then the bot was told");
    if (told.left_out > 0)
        buffer_printf(out, " (%zu more line%s left out)", told.left_out,
                      text_plural(told.left_out));
    buffer_printf(out, ":\n");
    for (size_t i = 0; i < told.count; i++)
        traffic_summary_append_quote(out, buffer_span(&told.lines[i]));
    told_free(&told);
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

static void append_difference(const struct finding *finding,
                              const struct command_difference *difference, struct buffer *out)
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

void explain_replay_command(const struct tape *tape, const struct connection_group *group,
                            const struct bot_options *bot, const struct run_settings *settings,
                            int64_t time_us, struct buffer *out)
{
    struct buffer options = {0};

    connection_group_append_options(group, &options);
    buffer_printf(&options, " --to %.6f%s", clock_seconds(time_us),
                  settings->computes_paths ? " --compute-paths" : "");
    buffer_printf(out, "  To go there:\n");
    bot->append_replay_command(bot, tape_path(tape), buffer_span(&options), out);
    buffer_free(&options);
}

/* The index after the last difference of the episode that starts at `first`. */
static size_t episode_end(const difference_list *differences, size_t first)
{
    size_t end = first + 1;

    while (end < differences->count &&
           differences->items[end].batch - differences->items[end - 1].batch <=
               BATCHES_BETWEEN_EPISODES)
        end++;
    return end;
}

/* Of the batches after that one, the first with a command. NULL if there is none. */
static const struct logged_command *first_command_after(const struct command_log *log,
                                                        int64_t batch)
{
    for (size_t i = 0; i < log->entries.count; i++)
        if (log->entries.items[i].batch > batch)
            return &log->entries.items[i];
    return NULL;
}

static void append_episode(const struct finding *finding, size_t first, size_t end,
                           struct buffer *out)
{
    const struct command_difference *const differences = finding->differences.items;
    const struct logged_command *const agreed =
        first_command_after(finding->actual, differences[end - 1].batch);
    const bool has_agreed = agreed != NULL && (end == finding->differences.count ||
                                               agreed->batch < differences[end].batch);
    struct told told =
        told_collect(finding->tape, finding->connection->id, differences[first].batch);

    buffer_printf(out, "    %zu ", end - first);
    append_place(entry_of(finding, &differences[first]), out);
    if (has_agreed) {
        buffer_printf(out, "; it agreed again ");
        append_place(agreed, out);
    } else if (end == finding->differences.count) {
        buffer_printf(out, "; it never agreed again");
    }
    buffer_push(out, '\n');
    if (told_main_line(&told).size > 0) {
        buffer_printf(out, "      told:");
        traffic_summary_append_quote(out, told_main_line(&told));
    }
    told_free(&told);
}

static void append_episodes(const struct finding *finding, struct buffer *out)
{
    const difference_list *const differences = &finding->differences;
    size_t count = 0;

    for (size_t first = 0; first < differences->count; first = episode_end(differences, first))
        count++;
    buffer_printf(
        out, "  The differences make %zu episode%s%s:\n", count, text_plural(count),
        count > 1 ? "; later ones may only follow from the first, since a tape cannot react" : "");
    for (size_t i = 0, first = 0; i < count && i < MOST_EPISODES;
         i++, first = episode_end(differences, first))
        append_episode(finding, first, episode_end(differences, first), out);
    if (count > MOST_EPISODES)
        buffer_printf(out, "    and %zu more\n", count - MOST_EPISODES);
}

void explain_differences(const struct finding *finding, struct buffer *out)
{
    const struct command_difference *const first = &finding->differences.items[0];

    buffer_printf(out, "  The first difference is ");
    explain_place(finding, out);
    buffer_printf(out, ":\n");
    append_difference(finding, first, out);
    const int64_t time_us = append_told(finding, first->batch, out);
    explain_replay_command(finding->tape, finding->group, finding->bot, finding->settings, time_us,
                           out);
    append_episodes(finding, out);
}
