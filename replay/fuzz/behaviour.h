/* What a bot has shown in one run, as hashes: the kinds of its commands and of its output. */
#ifndef GBTAPE_REPLAY_FUZZ_BEHAVIOUR_H
#define GBTAPE_REPLAY_FUZZ_BEHAVIOUR_H

#include "lib/protocol/types.h"
#include "lib/util/array.h"
#include "lib/util/lookup.h"

/* Zeroed, it is empty. */
struct behaviour {
    ARRAY(uint64_t) traits;
    struct lookup known;
    uint64_t last_complaint; /* the kind of the last line on standard error */
};

/* Returns whether it was new. */
bool behaviour_add(struct behaviour *behaviour, uint64_t trait);

/* `event` is what the bot was told just before, or GB_UNKNOWN. */
void behaviour_note_command(struct behaviour *behaviour, struct span command,
                            enum message_type event);
void behaviour_note_output(struct behaviour *behaviour, int stream, struct span line);

/* The same for two texts that differ only in their numbers. */
uint64_t behaviour_kind_of_text(struct span text);

void behaviour_free(struct behaviour *behaviour);

#endif
