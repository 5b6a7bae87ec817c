/* Test results as JUnit XML, which CI services show. */
#ifndef GBTAPE_UTIL_JUNIT_H
#define GBTAPE_UTIL_JUNIT_H

#include <stdint.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

enum junit_result { JUNIT_PASSED, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_RESULT_COUNT };

struct junit_case {
    struct span group;
    struct span name;
    enum junit_result result;
    struct span message;
    struct span details;
    int64_t duration_us;
};

/* Zeroed, it has no cases. */
struct junit {
    struct buffer cases;
    size_t counts[JUNIT_RESULT_COUNT];
    int64_t duration_us;
};

void junit_add(struct junit *junit, struct junit_case test);

/* Frees it too. */
bool junit_save(struct junit *junit, const char *suite, const char *path, struct error *error);

#endif
