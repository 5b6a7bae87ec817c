#include "analyze/output/follow.h"

#include <glob.h>

#include "lib/tape/read/tape.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"

/* It sleeps for this many times as long as it worked, since the game may be on the same machine. */
enum { SLEEP_PER_WORK = 3 };

static const int64_t SHORTEST_SLEEP_US = SECOND / 2;

typedef ARRAY(char *) path_list;

/* Returns whether any was a pattern. */
static bool expand_patterns(const struct analysis_request *request, path_list *paths)
{
    bool has_pattern = false;

    for (size_t i = 0; i < request->path_count; i++) {
        const char *const word = request->paths[i];
        glob_t found = {0};

        if (strpbrk(word, "*?[") == NULL || file_exists(word)) {
            ARRAY_PUSH(paths, xstrdup(word));
            continue;
        }
        has_pattern = true;
        glob(word, 0, NULL, &found);
        for (size_t k = 0; k < found.gl_pathc; k++)
            if (tape_is_tape(found.gl_pathv[k]))
                ARRAY_PUSH(paths, xstrdup(found.gl_pathv[k]));
        globfree(&found);
    }
    return has_pattern;
}

static bool show_once(const struct analysis_request *request, struct viewer viewer,
                      struct analysis *analysis, struct error *error)
{
    struct analysis_request tapes = *request;
    path_list paths = {0};
    const bool has_pattern = viewer.follows && expand_patterns(request, &paths);

    if (viewer.follows) {
        tapes.paths = paths.items;
        tapes.path_count = paths.count;
    }
    bool ok = analysis_open(analysis, &tapes, error);
    if (ok) {
        analysis->is_live =
            viewer.follows && (analysis->is_live || has_pattern) && !interrupt_requested();
        ok = viewer.show(viewer.context, analysis, &tapes, error);
        analysis_close(analysis);
    }
    while (paths.count > 0)
        free(paths.items[--paths.count]);
    free((void *)paths.items);
    return ok;
}

bool follow_run(const struct analysis_request *request, struct viewer viewer, size_t *flaw_count,
                struct error *error)
{
    struct analysis analysis;

    if (viewer.follows)
        interrupt_catch();
    for (;;) {
        const int64_t start_us = clock_monotonic_us();

        if (!show_once(request, viewer, &analysis, error))
            return false;
        *flaw_count = analysis.flaw_count;
        if (!analysis.is_live)
            return true;
        const int64_t now_us = clock_monotonic_us();
        interrupt_poll(
            NULL, 0, now_us + clock_later(SHORTEST_SLEEP_US, SLEEP_PER_WORK * (now_us - start_us)));
    }
}
