/*
 * time RUNS COMMAND...: runs it with its output discarded, and passes SIGTERM on to it.
 * Prints the median wall time in ms, the median share of a core in %, the peak memory in MB,
 * and the median CPU time in ms.
 */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/driver.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"

static volatile sig_atomic_t child;

static void pass_on(int signal_number)
{
    if (child > 0)
        kill(child, signal_number);
}

static double milliseconds(struct timeval duration)
{
    return (double)duration.tv_sec * 1e3 + (double)duration.tv_usec / 1e3;
}

static struct rusage run_once(char *const *command)
{
    struct rusage usage;
    int status = 0;

    child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(command[0], command);
        err(127, "%s", command[0]);
    }
    if (wait4(child, &status, 0, &usage) < 0 || (status != 0 && WTERMSIG(status) != SIGTERM))
        errx(1, "%s failed", command[0]);
    return usage;
}

void job_time(char *const *words)
{
    const size_t runs = (size_t)number_of(words[0]);
    double *const walls_ms = xcalloc(runs, sizeof *walls_ms);
    double *const shares = xcalloc(runs, sizeof *shares);
    double *const cpus_ms = xcalloc(runs, sizeof *cpus_ms);
    long peak_kib = 0;

    sigaction(SIGTERM, &(struct sigaction){.sa_handler = pass_on, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; i < runs; i++) {
        const int64_t start_us = clock_monotonic_us();
        const struct rusage usage = run_once(words + 1);

        walls_ms[i] = (double)(clock_monotonic_us() - start_us) / 1e3;
        cpus_ms[i] = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
        shares[i] = 100 * cpus_ms[i] / walls_ms[i];
        peak_kib = usage.ru_maxrss > peak_kib ? usage.ru_maxrss : peak_kib;
    }
    printf("%.1f %.2f %.1f %.0f\n", percentile(walls_ms, runs, 0.5), percentile(shares, runs, 0.5),
           (double)peak_kib * 1024 / 1e6, percentile(cpus_ms, runs, 0.5));
    free(walls_ms);
    free(shares);
    free(cpus_ms);
}
