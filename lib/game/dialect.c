#include "lib/game/dialect.h"

enum dialect dialect_from_hints(unsigned hints)
{
    if (hints & HINT_SENSORS)
        return USARSIM;
    if (hints & HINT_UT3_CLASSES)
        return UT3;
    if (!(hints & HINT_NO_BOT_ID))
        return UT2004;
    if (hints & HINT_NO_GREETING)
        return ORIGINAL;
    return hints & (HINT_HITS | HINT_SCORES) ? UDK : UE2;
}

const char *dialect_name(enum dialect dialect)
{
    static const char *const names[] = {"ut2004", "ut3", "udk", "ue2", "original", "usarsim"};

    return names[dialect];
}
