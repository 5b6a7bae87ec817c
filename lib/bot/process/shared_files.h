/*
 * The preloaded library and its page, as files that a bot can open even as another user or after
 * closing every descriptor. The page's name is a secret, in a folder that nobody else can list.
 */
#ifndef GBTAPE_BOT_PROCESS_SHARED_FILES_H
#define GBTAPE_BOT_PROCESS_SHARED_FILES_H

#include "lib/preload/shared_page.h"
#include "lib/util/error.h"

/* Zeroed, there are none. */
struct shared_files {
    char *folder;
    char *library_path;
    char *node_script_path;
    char *ruby_script_path;
    char *page_path;
    size_t page_size;
    struct shared_page *page;
};

/* The page gets the folders of `user_files`. */
bool shared_files_create(struct shared_files *files, const struct user_files *user_files,
                         const struct timing *timings, size_t timing_count, struct error *error);

void shared_files_free(struct shared_files *files);

#endif
