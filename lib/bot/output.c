#include "lib/bot/output.h"

#include "lib/bot/dialogue.h"

void output_add(struct output *output, struct span line)
{
    struct buffer *const kept = &output->recent[output->count++ % OUTPUT_LINES];

    kept->size = 0;
    buffer_append(kept, line);
    if (output->pattern != NULL && !output->has_matched)
        output->has_matched = regexec(output->pattern, buffer_text(kept), 0, NULL, 0) == 0;
}

void output_append_end(const struct output *output, struct buffer *out)
{
    const size_t end = output->count;

    buffer_printf(out, end > 0 ? "  The end of its output:\n" : "  It printed nothing.\n");
    for (size_t i = end > OUTPUT_LINES ? end - OUTPUT_LINES : 0; i < end; i++)
        dialogue_append_quote(out, buffer_span(&output->recent[i % OUTPUT_LINES]));
}

void output_free(struct output *output)
{
    for (size_t i = 0; i < OUTPUT_LINES; i++)
        buffer_free(&output->recent[i]);
}
