/* Runs every TEST in a process and a scratch folder of its own. */
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "lib/util/array.h"
#include "tests/support/test.h"

/* Only there to end a test that hangs. */
enum { TIMEOUT_SECONDS = 180 };

struct test_file {
    const char *path;
    TCase *tests;
};

static ARRAY(struct test_file) files;
static char build_folder[PATH_MAX];
static char source_folder[PATH_MAX];
static char scratch_folder[PATH_MAX];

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
        ARRAY_PUSH(&files, (struct test_file){path, tests});
    }
    tcase_add_loop_test(ARRAY_LAST(&files).tests, test, 0, cases);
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

/* tests/tape/writer.c is the suite tape/writer. GBTAPE_SUITES picks suites by their start. */
static void add_suites(SRunner *runner)
{
    const char *const prefix = getenv("GBTAPE_SUITES");

    for (size_t i = 0; i < files.count; i++) {
        const char *const name = files.items[i].path + strlen("tests/");

        if (prefix == NULL || strncmp(name, prefix, strlen(prefix)) == 0) {
            Suite *const suite = suite_create(format("%.*s", (int)strlen(name) - 2, name));

            suite_add_tcase(suite, files.items[i].tests);
            srunner_add_suite(runner, suite);
        }
    }
}

int main(int argc, char **argv)
{
    SRunner *const runner = srunner_create(NULL);

    if (argc != 1 || !find_folders(argv[0])) {
        fputs("run this without arguments, from the top of the source tree\n", stderr);
        return 2;
    }
    signal(SIGPIPE, SIG_IGN);
    /* The sanitizers' usual status, 1, is one that tests expect of gbtape. */
    setenv("ASAN_OPTIONS", "exitcode=99:verify_asan_link_order=0", 0);
    setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1", 0);
    add_suites(runner);
    srunner_run_all(runner, CK_ENV);
    const bool has_passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return has_passed ? 0 : 1;
}
