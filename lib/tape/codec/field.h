/* Codes the tuple in one hole of a line as its difference from a prediction. */
#ifndef GBTAPE_TAPE_CODEC_FIELD_H
#define GBTAPE_TAPE_CODEC_FIELD_H

#include "lib/protocol/tuple.h"
#include "lib/tape/codec/predictor.h"
#include "lib/tape/codec/rans.h"

/* Where a tuple comes from. The values are stored on tapes. */
enum field_mode {
    MODE_SAME = 0,    /* the cell's, unchanged */
    MODE_NEAR = 1,    /* near the cell's */
    MODE_SLOWING = 2, /* half of the cell's last step further */
    MODE_STEADY = 3,  /* the whole of that step further */
    MODE_GUIDED = 4,  /* where the guide says */
    MODE_FRESH = 5,   /* near zero */
    MODE_PLACE = 6,   /* a place seen before */
    MODE_PEER = 7,    /* what the column held last, for any entity */
    MODE_RESPELL = 8, /* a new spelling, then one of the modes from NEAR to FRESH */
};

enum { ERROR_CLASSES = 5, MOST_PLACES = 1 << 12 };

struct column;

/* What is known of one attribute of one entity, such as a player's location. */
struct cell {
    struct tuple tuple;
    struct span text; /* of the tuple in the stream; empty if it has yet to appear there */
    const struct column *writer; /* the last that set it: SLF and UPD share cells */
    uint8_t mode;
    uint8_t error_classes[TUPLE_PARTS]; /* an error tends to be as large as the last */
    int64_t step[TUPLE_PARTS];
    int64_t offset[TUPLE_PARTS]; /* from a guide that it follows */
    struct predictor predictor;  /* its step for each unit of a velocity, in 65536ths */
};

/* What is known of one attribute of one message type, over all entities. */
struct column {
    const struct cell *latest;
    struct frequencies modes[MODE_RESPELL][2];
    struct frequencies count;
    struct frequencies decimals[TUPLE_PARTS];
    struct number_frequencies place;
    struct number_frequencies errors[TUPLE_PARTS][ERROR_CLASSES];
};

enum field_role {
    FIELD_PLAIN,
    FIELD_PLACE,     /* on a line without a velocity: its vectors are remembered */
    FIELD_MOVING,    /* its guide is its velocity */
    FIELD_FOLLOWING, /* it keeps its distance from its guide */
};

struct field {
    struct cell *cell;
    struct column *column;
    const struct cell *guide; /* another hole's, which helps to predict this one; or NULL */
    enum field_role role;
};

/* Bots steer by the same navigation points and items again and again. */
struct places {
    uint32_t count;
    uint32_t by_hash[MOST_PLACES * 2]; /* the encoder's guess at a tuple's number; may be stale */
    struct tuple ring[MOST_PLACES];
};

void column_reset(struct column *column);
void places_reset(struct places *places);

/* Starts a cell as a copy of the column's latest: a new rocket flies like the last one. */
void cell_reset(struct cell *cell, const struct column *column);

/* Codes a tuple that differs from the cell's. */
void field_encode_change(const struct field *field, const struct tuple *tuple,
                         struct places *places, struct rans_writer *writer);

/* The part of field_decode that follows a mode other than MODE_SAME. */
void field_decode_change(const struct field *field, unsigned mode, struct places *places,
                         struct rans_reader *reader);

static inline struct frequencies *field_mode_frequencies(const struct field *field)
{
    return &field->column->modes[field->cell->mode][field->cell->writer == field->column];
}

/* UPD repeating SLF does not mean that the bot has stopped, so that leaves the mode alone. */
static inline void field_keep(const struct field *field)
{
    struct cell *const cell = field->cell;

    cell->mode = cell->writer == field->column ? MODE_SAME : cell->mode;
    cell->writer = field->column;
    field->column->latest = cell;
}

static inline void field_encode_same(const struct field *field, struct rans_writer *writer)
{
    rans_put(writer, field_mode_frequencies(field), MODE_SAME);
    field_keep(field);
}

/* Leaves a printable tuple in the cell, whatever the input. Bad input fails the reader. */
static inline void field_decode(const struct field *field, struct places *places,
                                struct rans_reader *reader)
{
    const unsigned mode = rans_take(reader, field_mode_frequencies(field));

    if (mode == MODE_SAME)
        field_keep(field);
    else
        field_decode_change(field, mode, places, reader);
}

#endif
