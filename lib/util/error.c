#include "lib/util/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/util/span.h"

static void append(struct error *error, const char *text)
{
    const size_t used = strlen(error->text);

    span_copy(span_of(text), error->text + used, sizeof error->text - used);
}

__attribute__((format(printf, 3, 0))) static void compose(struct error *error, const char *cause,
                                                          const char *format, va_list arguments)
{
    vsnprintf(error->text, sizeof error->text, format, arguments);
    if (cause != NULL) {
        append(error, ": ");
        append(error, cause);
    }
}

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(error, NULL, format, arguments);
    va_end(arguments);
}

void error_set_errno(struct error *error, const char *format, ...)
{
    const int cause = errno;
    va_list arguments;

    va_start(arguments, format);
    compose(error, strerror(cause), format, arguments);
    va_end(arguments);
    errno = cause;
}

void error_wrap(struct error *error, const char *format, ...)
{
    const struct error cause = *error;
    va_list arguments;

    va_start(arguments, format);
    compose(error, cause.text, format, arguments);
    va_end(arguments);
}
