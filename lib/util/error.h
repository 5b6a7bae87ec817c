/* A function that can fail returns false or NULL and says why. Each caller adds its context. */
#ifndef GBTAPE_UTIL_ERROR_H
#define GBTAPE_UTIL_ERROR_H

#include <stdbool.h>

struct error {
    char text[512];
};

void error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* As error_set, followed by ": " and what errno says. */
void error_set_errno(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts the context and ": " in front of what the error says already. */
void error_wrap(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, ...)`. Macros, so that static analysis sees the result. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_ERRNO(...) (error_set_errno(__VA_ARGS__), false)
#define FAIL_WRAP(...) (error_wrap(__VA_ARGS__), false)

#endif
