/* Runs every TEST in a process and a scratch folder of its own, and several files side by side. */
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/workers.h"
#include "tests/support/test.h"

/* Only there to end a test that hangs. */
enum { TIMEOUT_SECONDS = 180 };

struct test_file {
    const char *path;
    TCase *tests;
    size_t count;
    pid_t runner;
    int64_t start_us;
};

struct totals {
    size_t passed;
    size_t failed;
    size_t skipped;
    struct buffer failures; /* they come last, since a CI service may show only the end of a log */
};

static ARRAY(struct test_file) files;
static char build_folder[PATH_MAX];
static char source_folder[PATH_MAX];
static char scratch_folder[PATH_MAX];
static const char *skips_path; /* a line for each skipped test of the file that is being run */

const char *build_path(const char *name)
{
    return format("%s/%s", build_folder, name);
}

const char *source_path(const char *name)
{
    return format("%s/%s", source_folder, name);
}

static void enter_new_folder(void)
{
    char *const folder = xasprintf("%s/XXXXXX", scratch_folder);

    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    free(folder);
}

void test_register(const char *path, const TTest *test, int cases)
{
    if (files.count == 0 || strcmp(ARRAY_LAST(&files).path, path) != 0) {
        TCase *const tests = tcase_create("test");

        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(tests, enter_new_folder, NULL);
        ARRAY_PUSH(&files, (struct test_file){path, .tests = tests});
    }
    tcase_add_loop_test(ARRAY_LAST(&files).tests, test, 0, cases);
    ARRAY_LAST(&files).count += (size_t)cases;
}

/* Check knows no skips, so it sees a pass, and the totals are corrected afterwards. */
void test_skip(const char *reason)
{
    const int fd = open(skips_path, O_WRONLY | O_APPEND | O_CLOEXEC);

    ck_assert_int_gt(dprintf(fd, "skipped %s: %s\n", tcase_name(), reason), 0);
    _exit(0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static bool find_folders(const char *program)
{
    const char *const temporary = getenv("TMPDIR");

    snprintf(scratch_folder, sizeof scratch_folder, "%s/gbtape-test-XXXXXX",
             temporary ? temporary : "/tmp");
    if (realpath(program, build_folder) == NULL || getcwd(source_folder, PATH_MAX) == NULL)
        return false;
    build_folder[strlen(build_folder) - strlen("/tests/run")] = '\0';
    return mkdtemp(scratch_folder) != NULL;
}

/* tests/tape/writer.c is the suite tape/writer. */
static const char *suite_name(const struct test_file *file)
{
    const char *const name = file->path + strlen("tests/");

    return format("%.*s", (int)(strlen(name) - strlen(".c")), name);
}

static const char *scratch_file(const struct test_file *file, const char *ending)
{
    return format("%s/%td.%s", scratch_folder, file - files.items, ending);
}

/* The process prints its failures to a log, and exits with their number. */
static void start_file(struct test_file *file)
{
    enum { HIGHEST_STATUS = 255 };

    fflush(stdout);
    file->start_us = clock_monotonic_us();
    file->runner = fork();
    if (file->runner != 0)
        return;
    Suite *const suite = suite_create(suite_name(file));
    SRunner *const runner = srunner_create(suite);

    skips_path = scratch_file(file, "skips");
    close(creat(skips_path, 0600));
    dup2(open(scratch_file(file, "log"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    suite_add_tcase(suite, file->tests);
    srunner_run_all(runner, CK_SILENT);
    const int failed = srunner_ntests_failed(runner);
    if (failed > 0)
        srunner_print(runner, CK_NORMAL);
    fflush(stdout);
    _exit(failed < HIGHEST_STATUS ? failed : HIGHEST_STATUS);
}

static void finish_next_file(struct totals *totals)
{
    int status = 0;
    const pid_t runner = wait(&status);
    const struct test_file *file = files.items;
    struct buffer log = {0};
    struct buffer skips = {0};
    struct error ignored;

    while (file->runner != runner)
        file++;
    const size_t failed = WIFEXITED(status) ? (size_t)WEXITSTATUS(status) : file->count;
    printf("%-5s %-28s %3zu tests, %5.1f s\n", failed > 0 ? "FAIL" : "ok", suite_name(file),
           file->count, clock_seconds(clock_monotonic_us() - file->start_us));
    file_read(scratch_file(file, "log"), failed > 0 ? &totals->failures : &log, &ignored);
    file_read(scratch_file(file, "skips"), &skips, &ignored);
    printf("%s%s", buffer_text(&log), buffer_text(&skips));
    const size_t skipped = count_occurrences(buffer_text(&skips), "\n");
    totals->passed += file->count - failed - skipped;
    totals->failed += failed;
    totals->skipped += skipped;
    buffer_free(&log);
    buffer_free(&skips);
}

/* Tests spend much of their time waiting, so two files run on each core. */
static struct totals run_files(const char *prefix)
{
    const size_t most_running = 2 * workers_count_cores();
    struct totals totals = {0};
    size_t running = 0;

    for (size_t i = 0; i < files.count; i++) {
        if (strncmp(suite_name(&files.items[i]), prefix, strlen(prefix)) != 0)
            continue;
        if (running == most_running) {
            finish_next_file(&totals);
            running--;
        }
        start_file(&files.items[i]);
        running++;
    }
    for (; running > 0; running--)
        finish_next_file(&totals);
    return totals;
}

int main(int argc, char **argv)
{
    const bool forbids_skips = getenv("GBTAPE_NO_SKIPS") != NULL;

    if (argc > 2 || !find_folders(argv[0])) {
        fputs("run this from the top of the source tree, with the start of a suite's name or with "
              "nothing\n",
              stderr);
        return 2;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    /* The sanitizers' usual status, 1, is one that tests expect of gbtape. */
    setenv("ASAN_OPTIONS", "exitcode=99:verify_asan_link_order=0", 0);
    setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1", 0);
    struct totals totals = run_files(argc == 2 ? argv[1] : "");
    buffer_flush(&totals.failures, stdout);
    buffer_free(&totals.failures);
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    printf("%zu passed, %zu failed, %zu skipped%s\n", totals.passed, totals.failed, totals.skipped,
           forbids_skips && totals.skipped > 0 ? ", which GBTAPE_NO_SKIPS forbids" : "");
    return totals.passed + totals.skipped == 0 || totals.failed > 0 ||
           (forbids_skips && totals.skipped > 0);
}
