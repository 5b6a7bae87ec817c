/*
 * The ways in which a run can be varied. Besides its seed, a run can get another network, an event
 * that the world makes happen, or lines that are edited as the server might have written them.
 */
#ifndef GBTAPE_REPLAY_FUZZ_MUTATIONS_H
#define GBTAPE_REPLAY_FUZZ_MUTATIONS_H

#include "lib/world/server/happenings.h"

enum { MOST_MUTATIONS = 6 };

enum mutation_effect {
    EFFECT_NONE, /* on a tape, so it needs the world */
    EFFECT_SPLIT,
    EFFECT_LAG,
    EFFECT_STALL,
    EFFECT_DROP,
    EFFECT_EDIT,   /* the attributes of lines of that type */
    EFFECT_REMOVE, /* those lines */
};

struct mutation_kind {
    const char *description; /* a clause to follow "fails when" */
    /* In the world it stands in place of the effect. The second follows it after a while. */
    enum happening happenings[2];
    enum mutation_effect effect;
    enum message_type type;
    const char *names; /* of attributes, with spaces between them */
    const char *value; /* their new value, or NULL to remove them; also the happening's text */
    bool needs_tape;   /* the world has no such lines, or sends them so by itself */
};

/* Plain ones come before those that build on them. */
extern const struct mutation_kind mutation_kinds[];
extern const size_t mutation_kind_count;

struct mutation {
    const struct mutation_kind *kind;
    int64_t after_us; /* from the start of the run; it takes effect as soon as it can then */
    uint64_t choice;  /* seeds whatever else is open */
};

/* The bot that a line is for, as its connection has told it. */
struct addressee {
    char id[NAME_SIZE]; /* empty until it has joined a GameBots2004 server */
    char name[NAME_SIZE];
};

void addressee_note(struct addressee *bot, enum message_type type, struct span line);

/* The kind's value for that bot. */
struct span mutation_text(const struct mutation_kind *kind, const char *bot_name);

/*
 * Edits a line of the kind's type in place, or empties it to remove it. False if that changes
 * nothing, or would make a line that the server cannot send.
 */
bool mutation_edit(const struct mutation_kind *kind, const struct addressee *bot,
                   struct buffer *line);

#endif
