/* What the bot decides. It touches no socket and no clock: bytes go in and commands come out. */
#ifndef GBTAPE_EXAMPLES_BOT_BRAIN_H
#define GBTAPE_EXAMPLES_BOT_BRAIN_H

#include <stdint.h>

#include "lib/util/buffer.h"

enum { BRAIN_USUAL_RETREAT = 35 };

/* Each is one habit for gbtape's coaching to find. In the order of WEAKNESS_NAMES. */
enum weakness { WEAKNESS_NONE, WEAKNESS_AIM, WEAKNESS_WEAPON, WEAKNESS_TRIGGER, WEAKNESS_IDLE };
#define WEAKNESS_NAMES "none|aim|weapon|trigger|idle"

bool weakness_parse(const char *name, enum weakness *weakness);

/* The texts must outlive the brain. */
struct brain_settings {
    const char *name;
    const char *password;  /* NULL if it knows none */
    int64_t retreat_below; /* with less health than this it looks for more instead of fighting */
    enum weakness weakness;
    bool is_blue;    /* in a team game it joins the second team */
    bool is_fragile; /* it has a bug for gbtape fuzz to find */
};

struct brain;

struct brain *brain_new(struct brain_settings settings);
void brain_free(struct brain *brain);

/* Takes what the server sent, cut anywhere, and appends the answers to `commands`. */
void brain_receive(struct brain *brain, struct span bytes, int64_t unix_us,
                   struct buffer *commands);

/* Why the server would not let it play, or NULL. */
const char *brain_refusal(const struct brain *brain);

#endif
