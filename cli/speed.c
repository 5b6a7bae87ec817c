#include "cli/speed.h"

#include "lib/util/parse.h"
#include "replay/server/pace.h"

bool speed_parse(const char *text, const struct bot_options *bot, double *speed,
                 struct error *error)
{
    *speed = bot->command != NULL ? SPEED_DEFAULT : 1;
    if (text == NULL)
        return true;
    *speed = SPEED_MAX;
    return strcmp(text, "max") == 0 || (parse_number(span_of(text), speed) && *speed > 0) ||
           FAIL(error, "--speed takes a number above 0 or 'max', not '%s'", text);
}
