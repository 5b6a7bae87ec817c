/*
 * What the encoder and the decoder both learn from one direction's lines. A line is a template,
 * which is its text with a hole in place of each tuple, and the tuples that fill the holes.
 */
#ifndef GBTAPE_TAPE_CODEC_MODEL_H
#define GBTAPE_TAPE_CODEC_MODEL_H

#include "lib/tape/codec/field.h"
#include "lib/tape/codec/typed_block.h"

/* All of these are part of the format. */
enum {
    TEMPLATE_MOST_BYTES = 1 << 12,
    TEMPLATE_MOST_HOLES = 255,
    MODEL_MOST_TEMPLATES = 1 << 14,
    MODEL_MOST_HOLES = 1 << 15,
    MODEL_MOST_TYPES = 256,
    MODEL_MOST_COLUMNS = 512,
    MODEL_INDEX_BITS = 13,
    TYPE_FOLLOWERS = 7,
};

/* How a line's template is named among those of its type. */
enum template_choice {
    CHOICE_FIRST_GUESS,
    CHOICE_SECOND_GUESS,
    CHOICE_NUMBER,
    CHOICE_NEW,
};

struct hole {
    struct field field;
    uint16_t lead;      /* how many bytes of text come before it, since the hole before */
    uint8_t coded_here; /* which hole is coded at this position: guides go first */
};

/* The templates that came next in some situation, the latest first. */
struct guesses {
    struct template *templates[2];
};

struct template
{
    const char *text;
    struct span line;         /* the last line that had this template */
    struct typed_entry typed; /* the same, for a decoder that does not print */
    struct hole *holes;
    struct line_type *type;
    struct guesses next; /* after it, in a run of lines of its type */
    uint16_t size;
    uint16_t tail;   /* how many bytes of text follow the last hole */
    uint16_t number; /* among those of its type */
    uint8_t hole_count;
    uint8_t follower; /* which of its type's followers came after it last */
};

/* The templates that start with one word. */
struct line_type {
    ARRAY(struct template *) templates;
    struct guesses first; /* at the start of a run */
    uint16_t latest;      /* the number of the template last used */
    uint8_t follower_count;
    struct line_type *followers[TYPE_FOLLOWERS];
    struct frequencies follower_frequencies[TYPE_FOLLOWERS + 1];
    struct frequencies choice_frequencies[2];
    struct number_frequencies number_frequencies;
};

/* Finds things by a hash of their name. A collision replaces the entry, so no input is slow. */
struct index {
    struct index_slot {
        uint32_t hash;
        uint32_t number; /* plus one */
    } slots[1 << MODEL_INDEX_BITS];
};

/* Large, but only the parts in use are ever touched. */
struct model {
    struct template *previous;
    struct template verbatim; /* for the lines without a template; it is of type 0 */
    struct number_frequencies type_frequencies;
    size_t template_count, hole_count, cell_count, type_count, column_count;
    struct index cell_index, column_index;
    struct places places;
    struct line_type types[MODEL_MOST_TYPES];
    struct column columns[MODEL_MOST_COLUMNS];
    struct template templates[MODEL_MOST_TEMPLATES];
    struct hole holes[MODEL_MOST_HOLES];
    struct cell cells[MODEL_MOST_HOLES];
    uint16_t cell_users[MODEL_MOST_HOLES]; /* the newest template that has each */
};

struct model *model_new(void);
void model_free(struct model *model);

/* Before each stream. */
void model_reset(struct model *model);

/* NULL if there are too many. */
struct line_type *model_add_type(struct model *model);

/* Whether a template is within the limits and the model has room for it. */
bool model_can_add(const struct model *model, struct span text);

/* The text must stay where it is until the model is reset. */
struct template *model_add_template(struct model *model, struct line_type *type, struct span text);

/* Up to and including the first line feed, or all. */
static inline struct span first_line(struct span text)
{
    const char *const feed = memchr(text.data, '\n', text.size);

    return feed == NULL ? text : span_head(text, (size_t)(feed + 1 - text.data));
}

/* FNV-1a, continued from `hash`. */
#define HASH_START UINT32_C(2166136261)
static inline uint32_t hash_more(uint32_t hash, struct span bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        hash = (hash ^ (uint8_t)bytes.data[i]) * UINT32_C(16777619);
    return hash;
}

static inline struct index_slot *index_slot(struct index *index, uint32_t hash)
{
    return &index->slots[hash * UINT32_C(2654435761) >> (32 - MODEL_INDEX_BITS)];
}

static inline bool index_find(struct index *index, uint32_t hash, size_t *number)
{
    const struct index_slot *const slot = index_slot(index, hash);

    *number = slot->number - 1;
    return slot->number > 0 && slot->hash == hash;
}

static inline void index_set(struct index *index, uint32_t hash, size_t number)
{
    *index_slot(index, hash) = (struct index_slot){hash, (uint32_t)number + 1};
}

static inline struct frequencies *model_follower_frequencies(const struct model *model)
{
    return &model->previous->type->follower_frequencies[model->previous->follower];
}

/* Lets a type follow the previous line's. When the list is full, the last entry is replaced. */
static inline void model_add_follower(struct model *model, struct line_type *type)
{
    struct line_type *const before = model->previous->type;

    if (before->follower_count < TYPE_FOLLOWERS)
        before->follower_count++;
    before->followers[before->follower_count - 1] = type;
}

static inline struct guesses *model_guesses(const struct model *model, struct line_type *type)
{
    return model->previous->type == type ? &model->previous->next : &type->first;
}

static inline struct frequencies *model_choice_frequencies(const struct model *model,
                                                           struct line_type *type)
{
    return &type->choice_frequencies[model->previous->type == type];
}

/* Makes a template the previous line's. */
static inline void model_advance(struct model *model, struct template *template)
{
    struct guesses *const guesses = model_guesses(model, template->type);

    if (guesses->templates[0] != template)
        *guesses = (struct guesses){{template, guesses->templates[0]}};
    template->type->latest = template->number;
    model->previous = template;
}

#endif
