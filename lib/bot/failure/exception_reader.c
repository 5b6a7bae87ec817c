#include "lib/bot/failure/exception_reader.h"

#include <ctype.h>

#include "lib/util/alloc.h"

#define PYTHON_TRACEBACK "Traceback (most recent call last):"

enum { LINES_AFTER_ANNOUNCEMENT = 5, LONGEST_MESSAGE_LINES = 10 };

/* Takes the prefix, if it is there. */
static bool take(struct span *text, struct span prefix)
{
    const bool is_there = span_starts_with(*text, prefix);

    if (is_there)
        *text = span_skip(*text, prefix.size);
    return is_there;
}

/* What is there from that part on; empty if it is missing. */
static struct span from_part(struct span text, struct span part)
{
    const char *const at = memmem(text.data, text.size, part.data, part.size);

    return span_skip(text, at != NULL ? (size_t)(at - text.data) : text.size);
}

static bool is_indented(struct span line)
{
    return line.size > 0 && (line.data[0] == ' ' || line.data[0] == '\t');
}

static bool is_frame(struct span line)
{
    return is_indented(line) && span_starts_with(span_trim(line), SPAN("at "));
}

static void restart_with(struct exception *exception, struct span title)
{
    exception_set_title(exception, title);
    exception->frame_count = 0;
}

/* Java, Node and C#. The stage counts the lines of a long message. */
static bool take_trace_line(struct exception_reader *reader, struct span line)
{
    struct exception *const exception = &reader->exception;
    struct span text = span_trim(line);

    if (is_frame(line))
        exception_add_outer_frame(exception, text);
    else if (take(&text, SPAN("Caused by: ")) || take(&text, SPAN("---> ")))
        restart_with(exception, text);
    else if (take(&text, SPAN("Node.js v")))
        exception->is_uncaught = true;
    else
        return text.size == 0 || is_indented(line) || span_equal(text, SPAN("}")) ||
               (exception->frame_count == 0 && reader->stage++ < LONGEST_MESSAGE_LINES);
    return true;
}

static void take_pogamut_cause(struct exception *exception, struct span cause)
{
    const struct span place = from_part(cause, SPAN(" (at "));

    restart_with(exception, span_head(cause, cause.size - place.size));
}

/* The stage says whether the frames are the cause's, and not those of the code that reports it. */
static bool take_pogamut_line(struct exception_reader *reader, struct span line)
{
    struct span text = span_trim(line);

    if (take(&text, SPAN("Cause:      class "))) {
        take_pogamut_cause(&reader->exception, text);
    } else if (take(&text, SPAN("Caused by: class "))) {
        take_pogamut_cause(&reader->exception, text);
        reader->stage = true;
    } else if (reader->stage && is_indented(line)) {
        exception_add_outer_frame(&reader->exception, text);
    }
    return !span_equal(line, SPAN("]"));
}

static bool take_python_line(struct exception_reader *reader, struct span line)
{
    enum { IN_FRAMES, AFTER_TITLE, BEFORE_NEXT_IN_CHAIN };

    /* An exception group is drawn in a box. */
    take(&line, SPAN("  | "));
    if (reader->stage == IN_FRAMES && !is_indented(line)) {
        exception_set_title(&reader->exception, line);
        reader->stage = AFTER_TITLE;
    } else if (reader->stage == IN_FRAMES) {
        if (span_starts_with(span_trim(line), SPAN("File \"")))
            exception_add_inner_frame(&reader->exception, line);
    } else if (span_starts_with(line, SPAN("During handling of the above exception")) ||
               span_starts_with(line, SPAN("The above exception was the direct cause"))) {
        reader->stage = BEFORE_NEXT_IN_CHAIN;
    } else if (reader->stage == BEFORE_NEXT_IN_CHAIN &&
               span_contains(line, SPAN(PYTHON_TRACEBACK))) {
        reader->exception.frame_count = 0;
        reader->stage = IN_FRAMES;
    } else {
        return line.size == 0;
    }
    return true;
}

/* Rust and C++. The stage says whether the message is on the next line. */
static bool take_panic_line(struct exception_reader *reader, struct span line)
{
    if (reader->stage) {
        struct buffer title = {0};

        buffer_printf(&title, "%s %.*s", buffer_text(&reader->exception.title),
                      SPAN_ARGS(span_trim(line)));
        exception_set_title(&reader->exception, buffer_span(&title));
        buffer_free(&title);
        reader->stage = false;
        return true;
    }
    if (is_frame(line) && !span_contains(line, SPAN("/rustc/")))
        exception_add_outer_frame(&reader->exception, line);
    return is_indented(line) || span_starts_with(line, SPAN("stack backtrace:"));
}

/* Any program may print "panic: ", so it counts only once a goroutine's stack follows. */
static bool take_go_line(struct exception_reader *reader, struct span line)
{
    struct buffer frame = {0};

    if (!reader->exception.is_uncaught) {
        reader->exception.is_uncaught = span_starts_with(line, SPAN("goroutine "));
        return reader->exception.is_uncaught || line.size == 0 || is_indented(line) ||
               span_starts_with(line, SPAN("[signal "));
    }
    if (is_indented(line)) {
        buffer_printf(&frame, "%s at %.*s", buffer_text(&reader->previous),
                      SPAN_ARGS(span_trim(line)));
        exception_add_outer_frame(&reader->exception, buffer_span(&frame));
        buffer_free(&frame);
    }
    return line.size > 0;
}

/* The stage counts the lines before the first frame. */
static bool take_sanitizer_line(struct exception_reader *reader, struct span line)
{
    const struct span text = span_trim(line);

    if (text.size < 2 || text.data[0] != '#' || !isdigit((unsigned char)text.data[1]))
        return reader->exception.frame_count == 0 && reader->stage++ < LONGEST_MESSAGE_LINES;
    exception_add_outer_frame(&reader->exception, text);
    return true;
}

static bool begin_uncaught(struct exception_reader *reader, struct span line)
{
    const struct span sanitizer = from_part(line, SPAN("Sanitizer: "));
    struct span rest = line;
    struct span thread;

    if ((take(&rest, SPAN("Exception in thread \"")) && span_cut(&rest, '"', &thread)) ||
        take(&rest, SPAN("Unhandled exception. ")) || take(&rest, SPAN("Unhandled Exception: "))) {
        reader->take_line = take_trace_line;
    } else if (take(&rest, SPAN("    Cause:      class "))) {
        rest = span_head(rest, rest.size - from_part(rest, SPAN(" (at ")).size);
        reader->take_line = take_pogamut_line;
    } else if (span_starts_with(line, SPAN("thread '")) &&
               span_contains(line, SPAN(" panicked at "))) {
        rest = from_part(line, SPAN(" panicked at "));
        reader->take_line = take_panic_line;
        reader->stage = line.data[line.size - 1] == ':';
    } else if (span_starts_with(line, SPAN("terminate called after throwing"))) {
        reader->take_line = take_panic_line;
        reader->stage = true;
    } else if (sanitizer.size > 0 && (span_contains(line, SPAN("==ERROR: ")) ||
                                      span_contains(line, SPAN("WARNING: ThreadS")) ||
                                      span_contains(line, SPAN("WARNING: MemoryS")))) {
        span_cut(&rest, ' ', &thread);
        reader->take_line = take_sanitizer_line;
    } else if (span_contains(line, SPAN(": runtime error: ")) &&
               !span_starts_with(line, SPAN("panic: "))) {
        reader->take_line = take_sanitizer_line;
    } else {
        return false;
    }
    reader->exception.is_uncaught = true;
    exception_set_title(&reader->exception, rest);
    return true;
}

/* What comes before an uncaught exception that otherwise looks like one that was logged. */
static bool is_announcement(struct span line)
{
    static const char *const parts[] = {
        "Exception in thread ",
        "Exception in callback ",
        "exception was never retrieved",
        "Unhandled Exception:",
    };
    const struct span text = span_trim(line);

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_contains(line, span_of(parts[i])))
            return true;
    /* Python's multiprocessing; and Node, which points at the source. */
    return (span_starts_with(line, SPAN("Process ")) && line.data[line.size - 1] == ':') ||
           span_equal(text, SPAN("^"));
}

static void begin(struct exception_reader *reader, struct span line)
{
    struct exception *const exception = &reader->exception;

    reader->stage = 0;
    if (begin_uncaught(reader, line))
        return;
    if (span_starts_with(line, SPAN("panic: ")) || span_starts_with(line, SPAN("fatal error: "))) {
        reader->take_line = take_go_line;
        exception_set_title(exception, line);
        return;
    }
    if (span_contains(line, SPAN(PYTHON_TRACEBACK))) {
        reader->take_line = take_python_line;
    } else if (is_frame(line)) {
        reader->take_line = take_trace_line;
        exception_set_title(exception, buffer_span(&reader->previous));
        exception_add_outer_frame(exception, line);
    }
    exception->is_uncaught = reader->take_line != NULL && reader->announced_lines > 0;
    if (reader->take_line != NULL)
        reader->announced_lines = 0;
    else if (is_announcement(line))
        reader->announced_lines = LINES_AFTER_ANNOUNCEMENT;
    else
        reader->announced_lines -= reader->announced_lines > 0;
}

void exception_reader_add(struct exception_reader *reader, struct span line,
                          struct exception *finished)
{
    if (reader->take_line != NULL && !reader->take_line(reader, line)) {
        *finished = reader->exception;
        reader->exception = (struct exception){0};
        reader->take_line = NULL;
    }
    if (reader->take_line == NULL)
        begin(reader, line);
    reader->previous.size = 0;
    buffer_append(&reader->previous, line);
}

void exception_reader_free(struct exception_reader *reader)
{
    exception_free(&reader->exception);
    buffer_free(&reader->previous);
}
