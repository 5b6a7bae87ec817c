#include "analyze/follow.h"

#include <glob.h>

#include "analyze/followed_tape.h"
#include "lib/game/names.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* It sleeps for this many times as long as it worked, since the game may be on the same machine. */
enum { SLEEP_PER_WORK = 3 };

static const int64_t SHORTEST_SLEEP_US = SECOND / 2;

struct tape_entry {
    struct followed_tape *tape; /* NULL once it has moved to a newer list */
    bool is_being_read;
    bool must_open; /* the user named it, and this is the first look */
};

typedef ARRAY(struct tape_entry) tape_list;

struct follower {
    const struct analysis_request *request;
    struct viewer viewer;
    struct row_settings settings;
    tape_list tapes; /* in the order of their paths, so that matches have their usual numbers */
    struct stat roster;
    bool has_pattern;
    bool has_looked;
    bool has_changed;
};

/* The tapes of the last look, until each has been found again. */
struct old_tapes {
    tape_list list;
    struct lookup by_path;
};

static void add_tape(struct follower *follower, struct old_tapes *old, const char *path,
                     bool is_named)
{
    size_t index = lookup_find(&old->by_path, names_hash(span_of(path)));
    struct tape_entry entry = {.must_open = is_named && !follower->has_looked,
                               .is_being_read = true};

    while (index < old->list.count && (old->list.items[index].tape == NULL ||
                                       strcmp(old->list.items[index].tape->path, path) != 0))
        index++;
    if (index < old->list.count && file_exists(path)) {
        entry.tape = old->list.items[index].tape;
        old->list.items[index].tape = NULL;
        entry.is_being_read = followed_tape_look(entry.tape);
    } else if (entry.must_open || tape_is_tape(path)) {
        entry.tape = followed_tape_new(path, &follower->settings);
    } else {
        return;
    }
    follower->has_changed |= entry.is_being_read;
    ARRAY_PUSH(&follower->tapes, entry);
}

static void add_tapes(struct follower *follower, struct old_tapes *old, const char *word)
{
    glob_t found = {0};

    if (strpbrk(word, "*?[") == NULL || file_exists(word)) {
        add_tape(follower, old, word, true);
        return;
    }
    follower->has_pattern = true;
    glob(word, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_tape(follower, old, found.gl_pathv[i], false);
    globfree(&found);
}

/* Returns whether it held any tape. */
static bool free_list(tape_list *list)
{
    bool held_any = false;

    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].tape != NULL) {
            followed_tape_free(list->items[i].tape);
            held_any = true;
        }
    }
    free(list->items);
    return held_any;
}

static void find_tapes(struct follower *follower)
{
    struct old_tapes old = {.list = follower->tapes};

    for (size_t i = 0; i < old.list.count; i++)
        lookup_add(&old.by_path, names_hash(span_of(old.list.items[i].tape->path)), i);
    follower->tapes = (tape_list){0};
    for (size_t i = 0; i < follower->request->path_count; i++)
        add_tapes(follower, &old, follower->request->paths[i]);
    follower->has_changed |= free_list(&old.list);
    lookup_free(&old.by_path);
}

/* A tape may be deleted, moved or half copied at any moment, and the cup goes on. */
static bool look(struct follower *follower, struct error *error)
{
    const char *const roster = follower->request->roster_path;

    follower->has_changed =
        (roster != NULL && file_has_changed(roster, &follower->roster)) || !follower->has_looked;
    find_tapes(follower);
    follower->has_looked = true;
    for (size_t i = 0; i < follower->tapes.count; i++) {
        const struct tape_entry entry = follower->tapes.items[i];
        const struct tape_rows *const reader = &entry.tape->reader;

        if (!entry.is_being_read)
            continue;
        followed_tape_catch_up(entry.tape);
        if (reader->has_failed && entry.must_open)
            return FAIL(error, "%s", reader->error.text);
        if (reader->has_failed && file_exists(entry.tape->path))
            log_warning("%s; it is left out until it changes", reader->error.text);
    }
    return true;
}

static bool is_live(const struct follower *follower)
{
    bool may_change = follower->has_pattern;

    for (size_t i = 0; i < follower->tapes.count; i++)
        may_change |= follower->tapes.items[i].tape->is_paused;
    return may_change && !interrupt_requested();
}

static int64_t find_latest_us(const struct follower *follower)
{
    int64_t latest_us = INT64_MIN;

    for (size_t i = 0; i < follower->tapes.count; i++) {
        const struct followed_tape *const tape = follower->tapes.items[i].tape;

        for (size_t k = 0; k < tape->parts.count; k++)
            latest_us = clock_later(latest_us, tape->parts.items[k].latest_us);
    }
    return latest_us;
}

static void add_rows(const struct follower *follower, struct analysis *analysis)
{
    const int64_t latest_us = find_latest_us(follower);

    for (size_t i = 0; i < follower->tapes.count; i++) {
        const struct followed_tape *const tape = follower->tapes.items[i].tape;

        for (size_t k = 0; k < tape->parts.count; k++) {
            struct tape_part *const part = &tape->parts.items[k];
            const bool is_under_way = tape->is_paused && k + 1 == tape->parts.count;

            if (!follower->viewer.wants_only_news || part->is_new || is_under_way ||
                part->latest_us == latest_us)
                analysis_add(analysis, &part->rows, i);
            else
                analysis_skip(analysis, &part->rows);
            part->is_new = false;
        }
        analysis->flaw_count += tape->reader.flaw_count;
    }
}

static bool show(const struct follower *follower, bool goes_on, size_t *flaw_count,
                 struct error *error)
{
    struct analysis_request request = *follower->request;
    char **const paths = xcalloc(follower->tapes.count + 1, sizeof *paths);
    struct analysis analysis;

    request.paths = paths;
    request.path_count = follower->tapes.count;
    for (size_t i = 0; i < follower->tapes.count; i++)
        paths[i] = follower->tapes.items[i].tape->path;
    bool ok = analysis_begin(&analysis, &request, error);

    analysis.is_live = goes_on;
    if (ok)
        add_rows(follower, &analysis);
    ok = ok && analysis_finish(&analysis, error) &&
         follower->viewer.show(follower->viewer.context, &analysis, error);
    *flaw_count = analysis.flaw_count;
    analysis_close(&analysis);
    free((void *)paths);
    return ok;
}

bool follow_run(struct analysis_request *request, struct viewer viewer, size_t *flaw_count,
                struct error *error)
{
    struct follower follower = {request, viewer, .settings = analysis_plan(request)};
    bool ok = true;

    follower.settings.follows = true;
    follower.settings.keeps_only_scores = viewer.wants_only_news;
    interrupt_catch();
    for (bool goes_on = true; ok && goes_on;) {
        const bool is_first = !follower.has_looked;
        const int64_t start_us = clock_monotonic_us();

        ok = look(&follower, error);
        goes_on = is_live(&follower);
        if (ok && (follower.has_changed || !goes_on))
            ok = show(&follower, goes_on, flaw_count, error);
        const int64_t now_us = clock_monotonic_us();
        /* The first look reads the whole past, which no later one does. */
        const int64_t sleep_us = is_first ? 0 : SLEEP_PER_WORK * (now_us - start_us);

        if (ok && goes_on)
            interrupt_poll(NULL, 0, now_us + clock_later(SHORTEST_SLEEP_US, sleep_us));
    }
    free_list(&follower.tapes);
    task_pool_free(follower.settings.pool);
    return ok;
}
