/* What a tape says about one start of a bot's command. schema.sql describes each field. */
#ifndef GBTAPE_TAPE_RUN_H
#define GBTAPE_TAPE_RUN_H

#include <stdint.h>

#include "lib/util/array.h"

/* Values of `ending`, beside those of a connection: open, stopped, interrupted and unknown. */
#define ENDING_EXIT "exit"
#define ENDING_SIGNAL "signal"

enum { MOST_ROUTES = 1024 };

struct run {
    int64_t id;
    int64_t start_us;
    int64_t end_us;
    int64_t clock_origin_us;
    int64_t seed;
    int64_t controls;
    char ending[16];
    int64_t status;
    char failure[256];
    int64_t connections;
    int64_t first_event;
    int64_t events;
};

/* The values are stored on tapes. */
enum run_event_kind { RUN_STDOUT = 0, RUN_STDERR = 1, RUN_LINES_LEFT_OUT = 2, RUN_SLIP = 3 };

struct run_event {
    int64_t id;
    int64_t time_us;
    int64_t kind;
    int64_t amount;
    char text[1024];
};

/* From this tape time on, the bot's clock is that much further behind the tape's. */
struct slip {
    int64_t time_us;
    int64_t amount_us;
};

typedef ARRAY(struct slip) slip_list;

#endif
