/* What a bot has left in the scratch folder of its private view. */
#ifndef GBTAPE_BOT_FILES_WRITTEN_FILES_H
#define GBTAPE_BOT_FILES_WRITTEN_FILES_H

#include "lib/util/buffer.h"

/* In the scratch folder. Below the first, each file has its whole usual path. */
#define WRITTEN_FOLDER "files"
#define TEMPORARY_FOLDER "tmp"

/* A file that gbtape has put back was last changed then, which tells it from the bot's. */
enum { RESTORED_FILE_TIME = 1000000000 };

/* Appends a report's line that says where they are. False if the bot wrote none. */
bool written_files_describe(const char *scratch_folder, struct buffer *out);

#endif
