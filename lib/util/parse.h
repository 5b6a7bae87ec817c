/* Numbers and names as people and programs write them. The whole text must be the value. */
#ifndef GBTAPE_UTIL_PARSE_H
#define GBTAPE_UTIL_PARSE_H

#include <stdint.h>

#include "lib/util/error.h"
#include "lib/util/span.h"

bool parse_integer(struct span text, int64_t *value);

/* A finite decimal number, such as -1.50 or 1.0E-4. */
bool parse_number(struct span text, double *value);

/* The size of a short plain number, such as -1.50, that the text starts with; otherwise 0. */
size_t parse_leading_decimal(struct span text, double *value);

/* A duration that is not negative: 90, 1.5s, 20ms, 2m, 1h, 1:30 or 1:02:03.5. */
bool parse_duration(struct span text, int64_t *duration_us);

/* A count of bytes: 4096, 500k, 200M or 2G, in powers of 1000, with or without a B. */
bool parse_size(struct span text, int64_t *bytes);

/* The Kth of N shares of some work. */
struct shard {
    int64_t number;
    int64_t count;
};

/* The value of --shard, K/N. */
bool parse_shard(const char *text, struct shard *shard, struct error *error);

/* The index of the word, in any case, among names that end with NULL; or the number of names. */
size_t parse_name(struct span word, const char *const *names);

/*
 * Each word is one of the names, or several with commas between them. Sets `is_named` at their
 * indexes. `noun` says in the error what the names are of.
 */
bool parse_names(const char *const *words, size_t count, const char *noun, const char *const *names,
                 bool *is_named, struct error *error);

#endif
