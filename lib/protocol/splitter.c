#include "lib/protocol/splitter.h"

enum { LARGEST_KEPT_BUFFER = 16 << 10 };

static size_t find_line_end(enum side side, struct span input)
{
    size_t at = 0;

    if (side == SIDE_SERVER) {
        const char *const lf = memchr(input.data, '\n', input.size);

        return lf ? (size_t)(lf - input.data) : input.size;
    }
    while (at < input.size && input.data[at] != '\r' && input.data[at] != '\n')
        at++;
    return at;
}

static void skip_lf_after_cr(struct splitter *splitter, struct span *input)
{
    if (!splitter->follows_cr || input->size == 0)
        return;
    splitter->follows_cr = false;
    if (input->data[0] == '\n')
        *input = span_skip(*input, 1);
}

__attribute__((noinline)) static bool take_any_line(struct splitter *splitter, struct span *input,
                                                    struct span *line)
{
    if (splitter->is_partial_spent) {
        splitter->partial.size = 0;
        if (splitter->partial.capacity > LARGEST_KEPT_BUFFER)
            buffer_free(&splitter->partial);
        splitter->is_partial_spent = false;
    }
    skip_lf_after_cr(splitter, input);
    if (input->size == 0)
        return false;

    *line = span_head(*input, find_line_end(splitter->side, *input));
    *input = span_skip(*input, line->size);
    if (input->size == 0) {
        buffer_append(&splitter->partial, *line);
        return splitter->partial.size >= SPLITTER_LONGEST_LINE && splitter_finish(splitter, line);
    }
    if (splitter->partial.size > 0) {
        buffer_append(&splitter->partial, *line);
        splitter_finish(splitter, line);
    }

    splitter->follows_cr = input->data[0] == '\r';
    *input = span_skip(*input, 1);
    splitter->has_bare_lf = splitter->side == SIDE_CLIENT && !splitter->follows_cr;
    splitter->has_seen_bare_lf |= splitter->has_bare_lf;
    if (line->size > 0 && line->data[line->size - 1] == '\r')
        line->size--;
    skip_lf_after_cr(splitter, input);
    return true;
}

bool splitter_next(struct splitter *splitter, struct span *input, struct span *line)
{
    /* Nearly every line is the server's, and whole within a read. */
    const char *const lf = splitter->side == SIDE_SERVER && splitter->partial.size == 0 &&
                                   !splitter->is_partial_spent && input->size > 0
                               ? memchr(input->data, '\n', input->size)
                               : NULL;

    if (lf == NULL)
        return take_any_line(splitter, input, line);
    const size_t size = (size_t)(lf - input->data);
    *line = (struct span){input->data, size - (size > 0 && lf[-1] == '\r')};
    *input = (struct span){lf + 1, input->size - size - 1};
    return true;
}

struct span splitter_partial(const struct splitter *splitter)
{
    return splitter->is_partial_spent ? SPAN("") : buffer_span(&splitter->partial);
}

bool splitter_finish(struct splitter *splitter, struct span *line)
{
    *line = splitter_partial(splitter);
    splitter->is_partial_spent = true;
    splitter->follows_cr = splitter->has_bare_lf = false;
    return line->size > 0;
}

void splitter_free(struct splitter *splitter)
{
    buffer_free(&splitter->partial);
}
