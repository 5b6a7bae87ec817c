#include "lib/util/log.h"

#include <pthread.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/util/clock.h"
#include "lib/util/text.h"

#define ERASE_LINE "\r\033[K"

enum { LONGEST_MESSAGE = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer status;
static bool has_timestamps;
static _Atomic int64_t next_progress_us;
static void (*redirected)(struct span text);

bool log_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

void log_use_timestamps(void)
{
    has_timestamps = true;
}

void log_redirect(void (*write_text)(struct span text))
{
    pthread_mutex_lock(&lock);
    redirected = write_text;
    pthread_mutex_unlock(&lock);
}

/* Writes the text and then the status line, which the text has erased. Needs the lock. */
static void emit(struct buffer *text)
{
    buffer_append(text, buffer_span(&status));
    if (redirected != NULL)
        redirected(buffer_span(text));
    else
        buffer_flush(text, stderr);
    buffer_free(text);
}

/* A NULL prefix also leaves out the timestamp. */
__attribute__((format(printf, 2, 0))) static void write_line(const char *prefix, const char *format,
                                                             va_list arguments)
{
    char message[LONGEST_MESSAGE];
    struct buffer text = {0};

    vsnprintf(message, sizeof message, format, arguments);
    pthread_mutex_lock(&lock);
    if (status.size > 0)
        buffer_append(&text, SPAN(ERASE_LINE));
    if (prefix != NULL && has_timestamps)
        buffer_printf(&text, "%s ", clock_date(clock_unix_us()).text);
    buffer_append(&text, span_of(prefix ? prefix : ""));
    text_append_printable(&text, span_of(message));
    buffer_push(&text, '\n');
    emit(&text);
    pthread_mutex_unlock(&lock);
}

/* A status line that wrapped could not be erased. */
static void fit_status_to_terminal(void)
{
    struct winsize window = {0};
    const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    const size_t width = is_known ? window.ws_col - 1U : 79;

    status.size = text_whole_characters(buffer_span(&status), width).size;
}

static void replace_status(const char *message)
{
    struct buffer text = {0};

    pthread_mutex_lock(&lock);
    if (status.size > 0 || message[0] != '\0') {
        status.size = 0;
        text_append_printable(&status, span_of(message));
        fit_status_to_terminal();
        buffer_append(&text, SPAN(ERASE_LINE));
        emit(&text);
    }
    pthread_mutex_unlock(&lock);
}

__attribute__((format(printf, 1, 0))) static void write_status(const char *format,
                                                               va_list arguments)
{
    char message[LONGEST_MESSAGE];

    vsnprintf(message, sizeof message, format, arguments);
    if (log_is_terminal())
        replace_status(message);
}

__attribute__((format(printf, 1, 0))) static void write_progress(const char *format,
                                                                 va_list arguments)
{
    const int64_t now_us = clock_monotonic_us();
    const bool has_just_begun = next_progress_us == 0;

    if (now_us < next_progress_us)
        return;
    next_progress_us = now_us + (log_is_terminal() ? SECOND / 5 : 3 * SECOND);
    if (has_just_begun)
        return;
    if (log_is_terminal())
        write_status(format, arguments);
    else
        write_line("", format, arguments);
}

void log_hide_progress(void)
{
    next_progress_us = NEVER;
}

/* Defines a printf-like function whose body is one call that takes `format` and `arguments`. */
#define DEFINE_VARIADIC(name, call)                                                                \
    void name(const char *format, ...)                                                             \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (call);                                                                                    \
        va_end(arguments);                                                                         \
    }

DEFINE_VARIADIC(log_note, write_line("", format, arguments))
DEFINE_VARIADIC(log_warning, write_line("warning: ", format, arguments))
DEFINE_VARIADIC(log_error, write_line("gbtape: ", format, arguments))
DEFINE_VARIADIC(log_announce, write_line(NULL, format, arguments))
DEFINE_VARIADIC(log_status, write_status(format, arguments))
DEFINE_VARIADIC(log_progress, write_progress(format, arguments))

void log_clear_status(void)
{
    replace_status("");
}
