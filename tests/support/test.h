/*
 * What every test includes. A test starts in an empty folder of its own. What these helpers
 * return lives until the test ends, so tests free none of it.
 */
#ifndef GBTAPE_TESTS_SUPPORT_TEST_H
#define GBTAPE_TESTS_SUPPORT_TEST_H

#include <check.h>

#include "lib/util/alloc.h"
#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* Defines and registers a test that runs once for each `index` below `cases`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared here. */
#define TEST_EACH(name, index, cases)                                                              \
    static void name##_body(int index);                                                            \
    static const TTest name = {#name, name##_body, __FILE__, __LINE__};                            \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        test_register(__FILE__, &(name), (int)(cases));                                            \
    }                                                                                              \
    static void name##_body(int index __attribute__((unused)))
/* NOLINTEND(bugprone-macro-parentheses) */

#define TEST(name) TEST_EACH(name, only_case, 1)

#define assert_contains(text, part) assert_part_at(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) assert_part_at(text, part, false, __FILE__, __LINE__)
#define assert_same_bytes(actual, expected) assert_bytes_at(actual, expected, __FILE__, __LINE__)

void assert_part_at(const char *text, const char *part, bool is_wanted, const char *file, int line);
void assert_bytes_at(struct span actual, struct span expected, const char *file, int line);

/* For a call that returns false or NULL and fills in `error`. */
#define assert_ok(call, error) ck_assert_msg(!!(call), "%s", (error).text)

void test_register(const char *path, const TTest *test, int cases);

/* Ends a test that this machine cannot run. It counts as skipped, not as passed. */
_Noreturn void test_skip(const char *reason);

/* Absolute paths of what was built, such as "gbtape", and of a file in the source tree. */
const char *build_path(const char *name);
const char *source_path(const char *name);

const char *working_folder(void);

const char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* Takes over the buffer's memory. A NUL follows the bytes. */
struct span keep(struct buffer *buffer);

void write_file(const char *path, struct span contents);
struct span read_file(const char *path);

size_t count_occurrences(const char *text, const char *part);

#endif
