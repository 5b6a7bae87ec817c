#include <err.h>
#include <signal.h>

#include "bench/driver.h"
#include "lib/util/alloc.h"
#include "lib/util/file.h"
#include "lib/util/parse.h"

static const struct {
    const char *name;
    int fewest_words;
    void (*run)(char *const *words);
} jobs[] = {
    {"free-port", 0, job_free_port}, {"ping", 3, job_ping}, {"stream", 4, job_stream},
    {"crowd", 6, job_crowd},         {"time", 2, job_time}, {"game", 3, job_game},
};

double number_of(const char *word)
{
    double number = 0;

    if (!parse_number(span_of(word), &number) || number < 0)
        errx(2, "'%s' is no number", word);
    return number;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;

    return (a > b) - (a < b);
}

double percentile(double *values, size_t count, double fraction)
{
    qsort(values, count, sizeof *values, ascending);
    return values[(size_t)((double)(count - 1) * fraction)];
}

int main(int argc, char **argv)
{
    file_raise_descriptor_limit();
    for (size_t i = 0; argc >= 2 && i < COUNT_OF(jobs); i++) {
        if (strcmp(argv[1], jobs[i].name) == 0 && argc - 2 >= jobs[i].fewest_words) {
            jobs[i].run(argv + 2);
            return 0;
        }
    }
    errx(2, "this is a part of bench/run");
}
