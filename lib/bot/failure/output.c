#include "lib/bot/failure/output.h"

#include "lib/bot/traffic_summary.h"
#include "lib/util/text.h"

/* Takes the exception over. */
static void keep(struct output *output, struct exception exception)
{
    if (exception.is_uncaught && !output->uncaught.is_uncaught) {
        output->uncaught = exception;
    } else if (!exception.is_uncaught && exception.frame_count > 0) {
        if (output->caught_count++ == 0)
            buffer_append(&output->first_caught, buffer_span(&exception.title));
        exception_free(&output->last_caught);
        output->last_caught = exception;
        output->last_caught_at = output->count;
    } else {
        exception_free(&exception);
    }
}

bool output_set_pattern(struct output *output, const char *pattern, struct error *error)
{
    const int status = regcomp(&output->pattern, pattern, REG_EXTENDED | REG_NOSUB);

    output->has_pattern = status == 0;
    if (status != 0)
        regerror(status, &output->pattern, error->text, sizeof error->text);
    return status == 0 || FAIL_WRAP(error, "the pattern '%s'", pattern);
}

void output_add(struct output *output, int stream, struct span line, bool looks_for_exceptions)
{
    struct exception_reader *const reader = &output->readers[stream];
    struct buffer *const kept = &output->recent[output->count++ % OUTPUT_LINES];
    struct exception finished = {0};

    kept->size = 0;
    buffer_append(kept, line);
    if (output->has_pattern && !output->has_matched &&
        regexec(&output->pattern, buffer_text(kept), 0, NULL, 0) == 0) {
        output->has_matched = true;
        text_append_printable(&output->match, line);
    }
    if (looks_for_exceptions || reader->exception.is_uncaught)
        exception_reader_add(reader, line, &finished);
    keep(output, finished);
}

void output_finish(struct output *output)
{
    for (size_t stream = OUTPUT_STREAMS; stream-- > 0;) {
        keep(output, output->readers[stream].exception);
        output->readers[stream].exception = (struct exception){0};
    }
}

const struct exception *output_uncaught(const struct output *output)
{
    if (output->uncaught.is_uncaught)
        return &output->uncaught;
    for (size_t stream = OUTPUT_STREAMS; stream-- > 0;)
        if (output->readers[stream].exception.is_uncaught)
            return &output->readers[stream].exception;
    return NULL;
}

const struct exception *output_caught_lately(const struct output *output)
{
    return output->caught_count > 0 && output->count - output->last_caught_at < OUTPUT_LINES
               ? &output->last_caught
               : NULL;
}

/* OUTPUT_STREAMS if none is. */
static size_t stream_with_caught(const struct output *output)
{
    size_t stream = 0;

    while (stream < OUTPUT_STREAMS && output->readers[stream].exception.frame_count == 0)
        stream++;
    return stream;
}

const struct exception *output_last_caught(const struct output *output, size_t *number)
{
    const size_t stream = stream_with_caught(output);

    *number = output->caught_count + (stream < OUTPUT_STREAMS);
    if (stream < OUTPUT_STREAMS)
        return &output->readers[stream].exception;
    return output->caught_count > 0 ? &output->last_caught : NULL;
}

void output_blame_last_caught(struct output *output)
{
    const size_t stream = stream_with_caught(output);

    if (stream < OUTPUT_STREAMS) {
        output->readers[stream].exception.is_uncaught = true;
        return;
    }
    output->uncaught = output->last_caught;
    output->uncaught.is_uncaught = true;
    output->last_caught = (struct exception){0};
    output->caught_count = 0;
}

bool output_mentions(const struct output *output, const char *text)
{
    for (size_t i = 0; i < OUTPUT_LINES; i++)
        if (span_contains(buffer_span(&output->recent[i]), span_of(text)))
            return true;
    return false;
}

void output_append_end(const struct output *output, struct buffer *out)
{
    const size_t end = output->count;

    buffer_printf(out, end > 0 ? "  The end of its output:\n" : "  It printed nothing.\n");
    for (size_t i = end > OUTPUT_LINES ? end - OUTPUT_LINES : 0; i < end; i++)
        traffic_summary_append_quote(out, buffer_span(&output->recent[i % OUTPUT_LINES]));
}

void output_free(struct output *output)
{
    for (size_t i = 0; i < OUTPUT_LINES; i++)
        buffer_free(&output->recent[i]);
    for (size_t stream = 0; stream < OUTPUT_STREAMS; stream++)
        exception_reader_free(&output->readers[stream]);
    exception_free(&output->uncaught);
    exception_free(&output->last_caught);
    buffer_free(&output->first_caught);
    buffer_free(&output->match);
    if (output->has_pattern)
        regfree(&output->pattern);
}
