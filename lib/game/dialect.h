/* Which kind of GameBots a tape speaks. No line says so, but several give a hint. */
#ifndef GBTAPE_GAME_DIALECT_H
#define GBTAPE_GAME_DIALECT_H

enum dialect { UT2004, UT3, UDK, UE2, ORIGINAL, USARSIM };

enum dialect_hint {
    HINT_NO_GREETING = 1 << 0, /* NFO is the first line */
    HINT_NO_BOT_ID = 1 << 1,   /* in SLF */
    HINT_UT3_CLASSES = 1 << 2,
    HINT_SENSORS = 1 << 3,
    HINT_HITS = 1 << 4,
    HINT_SCORES = 1 << 5,
};

enum dialect dialect_from_hints(unsigned hints);
const char *dialect_name(enum dialect dialect);

#endif
