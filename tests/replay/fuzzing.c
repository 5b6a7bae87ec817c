#include "tests/replay/fuzzing.h"

#include <glob.h>

#include "tests/support/story.h"
#include "tests/world/game.h"

void import_with_map(void)
{
    import_quiet_match("t.db", storeys_handshake(DEATHMATCH));
}

const char *only_file(const char *pattern)
{
    glob_t found;

    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    const char *const path = format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

struct outcome see_again(const char *report)
{
    const char *const command = strstr(report, "    gbtape replay ");

    ck_assert_ptr_nonnull(command);
    return RUN("sh", "-c",
               format("%s/%.*s", build_path("."), (int)strcspn(command + 4, "\n"), command + 4));
}
