#include "capture/run_output.h"

#include "lib/util/text.h"

struct line_head {
    int64_t time_us;
    int64_t kind;
    size_t size;
};

static void record_line(const struct run_output *output, struct line_head head, struct span text)
{
    struct run_event event = {.time_us = head.time_us, .kind = head.kind};

    span_copy(text, event.text, sizeof event.text);
    recorder_add_run_event(output->recorder, &event);
}

static struct span take_held_line(struct run_output *output, struct line_head *head)
{
    const struct span rest = span_skip(buffer_span(&output->held), output->held_from);

    memcpy(head, rest.data, sizeof *head);
    output->held_from += sizeof *head + head->size;
    return span_head(span_skip(rest, sizeof *head), head->size);
}

static void hold_line(struct run_output *output, struct line_head head, struct span text)
{
    buffer_append(&output->held, (struct span){(const char *)&head, sizeof head});
    buffer_append(&output->held, text);
    while (output->held.size - output->held_from > RUN_OUTPUT_BYTES_AT_EACH_END) {
        take_held_line(output, &head);
        output->left_out.time_us = head.time_us;
        output->left_out.amount++;
    }
    if (output->held_from > RUN_OUTPUT_BYTES_AT_EACH_END) {
        buffer_drop_front(&output->held, output->held_from);
        output->held_from = 0;
    }
}

/* As valid UTF-8 without NULs, cut between characters to what an event holds. */
static void make_storable(struct span line, struct buffer *text)
{
    const size_t most = sizeof(struct run_event){0}.text - 1;

    text_append_utf8(text, span_head(line, most + 4));
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] == '\0')
            text->data[i] = ' ';
    text->size = text_whole_characters(buffer_span(text), most).size;
}

/* Until that many bytes have been recorded in all. */
static void record_held_lines(struct run_output *output, size_t most_bytes)
{
    for (struct line_head head;
         output->held_from < output->held.size && output->recorded_bytes < most_bytes;) {
        const struct span text = take_held_line(output, &head);

        output->recorded_bytes += sizeof head + text.size;
        record_line(output, head, text);
    }
    if (output->held_from == output->held.size)
        output->held_from = output->held.size = 0;
}

void run_output_note_joining(struct run_output *output)
{
    output->has_joined = true;
    record_held_lines(output, RUN_OUTPUT_BYTES_AT_EACH_END);
}

void run_output_add(struct run_output *output, int stream, struct span line)
{
    struct buffer text = {0};

    make_storable(line, &text);
    const struct line_head head = {clock_monotonic_us(), stream == 0 ? RUN_STDOUT : RUN_STDERR,
                                   text.size};
    hold_line(output, head, buffer_span(&text));
    if (output->has_joined ||
        output->held.size > RUN_OUTPUT_BYTES_AT_EACH_END - sizeof(struct run_event))
        record_held_lines(output, RUN_OUTPUT_BYTES_AT_EACH_END);
    buffer_free(&text);
}

void run_output_finish(struct run_output *output)
{
    output->left_out.kind = RUN_LINES_LEFT_OUT;
    if (output->left_out.amount > 0)
        recorder_add_run_event(output->recorder, &output->left_out);
    record_held_lines(output, SIZE_MAX);
    buffer_free(&output->held);
}
