#include "lib/bot/files/written_files.h"

#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/preload/file_names.h"
#include "lib/util/alloc.h"
#include "lib/util/text.h"

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool written_files_describe(const char *scratch_folder, struct buffer *out)
{
    char *roots[] = {xasprintf("%s/" WRITTEN_FOLDER, scratch_folder),
                     xasprintf("%s/" TEMPORARY_FOLDER, scratch_folder), NULL};
    FTS *const walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, compare_names);
    struct buffer first = {0};
    size_t count = 0;

    for (const FTSENT *entry = NULL; walk != NULL && (entry = fts_read(walk)) != NULL;)
        if (entry->fts_info == FTS_F && entry->fts_statp->st_mtime != RESTORED_FILE_TIME &&
            !file_name_is_of_cache(entry->fts_path) && count++ == 0)
            text_append_printable(&first, span_of(entry->fts_path + strlen(scratch_folder) + 1));
    if (count > 0)
        buffer_printf(out,
                      "  Your files are unchanged. The %zu file%s that the bot wrote %s kept in "
                      "%s:\n    %s%s\n",
                      count, text_plural(count), count == 1 ? "is" : "are", scratch_folder,
                      buffer_text(&first), count > 1 ? ", and others" : "");
    if (walk != NULL)
        fts_close(walk);
    buffer_free(&first);
    free(roots[0]);
    free(roots[1]);
    return count > 0;
}
