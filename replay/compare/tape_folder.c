#include "replay/compare/tape_folder.h"

#include <inttypes.h>
#include <unistd.h>

#include "lib/bot/files/folders.h"
#include "lib/util/file.h"

typedef ARRAY(char *) path_list;

static char *path_of_side(const struct tape_folder *folder, enum compared_bot bot)
{
    return xasprintf("%s/%s", folder->path, compared_bot_name(bot));
}

char *tape_folder_path_of(const struct tape_folder *folder, size_t pair, enum compared_bot bot)
{
    return xasprintf("%s/%s/seed-%" PRId64 ".db", folder->path, compared_bot_name(bot),
                     folder->options->seed + (int64_t)pair);
}

static bool prepare_side(const struct tape_folder *folder, enum compared_bot bot,
                         struct error *error)
{
    char *const side = path_of_side(folder, bot);
    bool ok = file_make_folder(side, error);

    for (size_t pair = 0; ok && pair < (size_t)folder->options->most_pairs; pair++) {
        char *const path = tape_folder_path_of(folder, pair, bot);

        ok = !file_exists(path) || FAIL(error, "%s exists already; give --out a new folder", path);
        free(path);
    }
    free(side);
    return ok;
}

bool tape_folder_open(struct tape_folder *folder, const struct compare_options *options,
                      struct error *error)
{
    static const struct user_files no_folders;

    *folder = (struct tape_folder){
        options, options->folder != NULL
                     ? xstrdup(options->folder)
                     : folder_make_temporary(&no_folders, FOLDER_FOR_TAPES, error)};
    if (folder->path != NULL && file_make_folder(folder->path, error) &&
        prepare_side(folder, BASE_BOT, error) && prepare_side(folder, NEW_BOT, error))
        return true;
    free(folder->path);
    return false;
}

/* Both bots have the same name, and the coach sets a name against the others. */
static void append_entrants(const char *path, enum compared_bot bot, struct buffer *roster)
{
    struct error ignored;
    struct tape *const tape = tape_open_quietly(path, &ignored);
    size_t count = 0;

    for (size_t i = 0; tape != NULL && i < tape_connection_count(tape); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (connection->run != 1 || strcmp(connection->kind, KIND_BOT) != 0)
            continue;
        buffer_printf(roster, "%s%s,%" PRId64 ",%s", compared_bot_name(bot), strrchr(path, '/'),
                      connection->id, compared_bot_name(bot));
        if (++count > 1)
            buffer_printf(roster, " %zu", count);
        buffer_push(roster, '\n');
    }
    tape_close(tape);
}

char *tape_folder_write_report(const struct tape_folder *folder, const struct pairs *pairs,
                               size_t failed_pair, struct error *error)
{
    char *const roster_path = xasprintf("%s/roster.csv", folder->path);
    char *const report_path = xasprintf("%s/report.html", folder->path);
    struct buffer roster = {0};
    path_list tapes = {0};

    buffer_printf(&roster, "tape,connection,entrant\n");
    for (size_t pair = 0; pair < pairs->list.count; pair++) {
        for (enum compared_bot bot = BASE_BOT; bot < COMPARED_BOTS; bot++) {
            if ((pair >= MOST_PAIRS_IN_REPORT && pair != failed_pair) ||
                !pairs->list.items[pair].outcomes[bot].has_tape)
                continue;
            ARRAY_PUSH(&tapes, tape_folder_path_of(folder, pair, bot));
            append_entrants(ARRAY_LAST(&tapes), bot, &roster);
        }
    }
    const bool ok =
        file_replace(roster_path, buffer_span(&roster), error) &&
        folder->options->write_report(tapes.items, tapes.count, roster_path, report_path, error);

    for (size_t i = 0; i < tapes.count; i++)
        free(tapes.items[i]);
    free((void *)tapes.items);
    buffer_free(&roster);
    free(roster_path);
    if (!ok)
        free(report_path);
    return ok ? report_path : NULL;
}

void tape_folder_close(struct tape_folder *folder, size_t pair_count, size_t failed_pair)
{
    const bool is_temporary = folder->options->folder == NULL;

    for (enum compared_bot bot = BASE_BOT; bot < COMPARED_BOTS; bot++) {
        char *const side = path_of_side(folder, bot);

        for (size_t pair = is_temporary ? 0 : pair_count;
             pair < (size_t)folder->options->most_pairs; pair++) {
            char *const path = tape_folder_path_of(folder, pair, bot);

            if (bot == BASE_BOT || pair != failed_pair)
                unlink(path);
            free(path);
        }
        rmdir(side);
        free(side);
    }
    if (is_temporary)
        rmdir(folder->path);
    free(folder->path);
}
