/* Node mixes its process id into Math.random, and takes a seed only on its command line. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/preload/preload.h"
#include "lib/preload/random.h"

#define SEED_OPTION "--random-seed="
#define SEEDED_VARIABLE "GBTAPE_SEEDED_NODE"

static bool starts_with(const char *word, const char *start)
{
    return word != NULL && strncmp(word, start, strlen(start)) == 0;
}

__attribute__((constructor(150))) static void seed_node(int count, char **words)
{
    char seed[48];

    if (count < 1 || !preload_page()->sets_random ||
        (strcmp(basename(words[0]), "node") != 0 && strcmp(basename(words[0]), "nodejs") != 0) ||
        !preload_is_first_start())
        return;
    /* Node passes its own options on to the children that it forks. */
    const bool has_parents_seed =
        getenv(SEEDED_VARIABLE) != NULL && starts_with(words[1], SEED_OPTION);
    setenv(SEEDED_VARIABLE, "1", true);
    snprintf(seed, sizeof seed, SEED_OPTION "%" PRIu64,
             ((uint64_t)preload_page()->seed + random_stream()) % INT32_MAX + 1);
    preload_start_again(words, (char *const[]){seed, NULL}, has_parents_seed);
}
