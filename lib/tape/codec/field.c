#include "lib/tape/codec/field.h"

enum {
    STEP_SCALE_SHIFT = 16,
    MOST_DISTANCE_BITS = 40,
    MANY_DECIMALS = FREQUENCY_SYMBOLS - 1, /* or more: two plain bits tell */
    HALF_BITS_TO_SWITCH = 7,               /* about what a change of mode costs */
};

struct prediction {
    int64_t parts[TUPLE_PARTS];
};

static const struct cell blank_cell = {.tuple.spelling.count = 1};

void column_reset(struct column *column)
{
    column->latest = &blank_cell;
    for (size_t i = 0; i < COUNT_OF(column->modes); i++)
        frequencies_reset(column->modes[i], COUNT_OF(column->modes[i]));
    frequencies_reset(&column->count, 1);
    frequencies_reset(column->decimals, TUPLE_PARTS);
    number_frequencies_reset(&column->place, 1);
    for (size_t i = 0; i < TUPLE_PARTS; i++)
        number_frequencies_reset(column->errors[i], ERROR_CLASSES);
}

void places_reset(struct places *places)
{
    places->count = 0;
    memset(places->by_hash, 0, sizeof places->by_hash);
}

void cell_reset(struct cell *cell, const struct column *column)
{
    *cell = *column->latest;
    cell->writer = NULL;
}

/* What encoding and decoding share */

/* The product may wrap, which only spoils the prediction. */
static int64_t predicted_step(int64_t velocity, const struct predictor *predictor)
{
    return (int64_t)((uint64_t)velocity * (uint64_t)predictor->usual) >> STEP_SCALE_SHIFT;
}

static inline int64_t predict_part(const struct field *field, unsigned mode, size_t i)
{
    const struct cell *const cell = field->cell;

    if (mode <= MODE_STEADY)
        return cell->tuple.parts[i] + (cell->step[i] * (mode - MODE_NEAR) >> 1);
    if (mode == MODE_FRESH)
        return 0;
    if (field->role == FIELD_FOLLOWING)
        return field->guide->tuple.parts[i] + cell->offset[i];
    return cell->tuple.parts[i] + predicted_step(field->guide->tuple.parts[i], &cell->predictor);
}

static inline struct prediction predict(const struct field *field, unsigned mode)
{
    return (struct prediction){
        {predict_part(field, mode, 0), predict_part(field, mode, 1), predict_part(field, mode, 2)}};
}

static struct number_frequencies *error_frequencies(const struct field *field, size_t i)
{
    return &field->column->errors[i][field->cell->error_classes[i]];
}

static void note_error(struct cell *cell, size_t i, uint64_t error)
{
    const unsigned class = (bit_length(error) + 3) / 4;

    cell->error_classes[i] = (uint8_t)(class < ERROR_CLASSES ? class : ERROR_CLASSES - 1);
}

static void learn_step_scale(struct cell *cell, const struct cell *velocity)
{
    uint64_t distance = 0;
    uint64_t speed = 0;

    for (size_t i = 0; i < TUPLE_PARTS; i++) {
        distance += (uint64_t)llabs(cell->step[i]);
        speed += (uint64_t)llabs(velocity->tuple.parts[i]);
    }
    if (speed > 0 && distance >> MOST_DISTANCE_BITS == 0)
        predictor_learn(&cell->predictor, (int64_t)((distance << STEP_SCALE_SHIFT) / speed));
}

static bool is_place(const struct field *field, const struct tuple *tuple)
{
    return field->role == FIELD_PLACE && tuple->spelling.count == TUPLE_PARTS;
}

static inline void change(const struct field *field, unsigned mode, const struct tuple *tuple,
                          struct places *places)
{
    struct cell *const cell = field->cell;

    for (size_t i = 0; i < TUPLE_PARTS; i++)
        cell->step[i] = tuple->parts[i] - cell->tuple.parts[i];
    if (field->role == FIELD_MOVING)
        learn_step_scale(cell, field->guide);
    if (field->role == FIELD_FOLLOWING)
        for (size_t i = 0; i < TUPLE_PARTS; i++)
            cell->offset[i] = tuple->parts[i] - field->guide->tuple.parts[i];
    if (is_place(field, tuple))
        places->ring[places->count++ % MOST_PLACES] = *tuple;
    cell->tuple = *tuple;
    cell->text.size = 0;
    cell->mode = (uint8_t)mode;
    cell->writer = field->column;
    field->column->latest = cell;
}

/* Encoding */

static inline uint64_t error_of(const struct tuple *tuple, struct prediction prediction, size_t i)
{
    return zigzag(tuple->parts[i] - prediction.parts[i]);
}

/* The lower the better. The mode is in the low bits, so the least cost also gives its mode. */
static inline unsigned mode_cost(const struct field *field, unsigned mode,
                                 const struct tuple *tuple)
{
    const struct prediction prediction = predict(field, mode);
    const unsigned bits = bit_length(error_of(tuple, prediction, 0)) +
                          bit_length(error_of(tuple, prediction, 1)) +
                          bit_length(error_of(tuple, prediction, 2));

    return (2 * bits + (mode == field->cell->mode ? 0 : HALF_BITS_TO_SWITCH)) * FREQUENCY_SYMBOLS +
           mode;
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static unsigned choose_mode(const struct field *field, const struct tuple *tuple)
{
    const unsigned near = mode_cost(field, MODE_NEAR, tuple);

    if (field->guide != NULL)
        return least(near, mode_cost(field, MODE_GUIDED, tuple)) % FREQUENCY_SYMBOLS;
    return least(
               least(near, mode_cost(field, MODE_FRESH, tuple)),
               least(mode_cost(field, MODE_SLOWING, tuple), mode_cost(field, MODE_STEADY, tuple))) %
           FREQUENCY_SYMBOLS;
}

/* How many places have come since this one, or MOST_PLACES if it is not remembered. */
static uint32_t find_place(struct places *places, const struct tuple *tuple)
{
    uint32_t *const slot = &places->by_hash[tuple_hash(tuple) % COUNT_OF(places->by_hash)];
    const uint32_t number = *slot;

    *slot = places->count;
    if (number >= places->count || places->count - number > MOST_PLACES ||
        !tuple_equal(&places->ring[number % MOST_PLACES], tuple))
        return MOST_PLACES;
    return places->count - 1 - number;
}

static void encode_spelling(struct column *column, struct spelling spelling,
                            struct rans_writer *writer)
{
    rans_put(writer, &column->count, spelling.count);
    for (size_t i = 0; i < spelling.count; i++) {
        const unsigned decimals = spelling.decimals[i];

        rans_put(writer, &column->decimals[i], least(decimals, MANY_DECIMALS));
        if (decimals >= MANY_DECIMALS)
            rans_put_bits(writer, decimals - MANY_DECIMALS, 2);
    }
}

static void encode_errors(const struct field *field, unsigned mode, const struct tuple *tuple,
                          struct rans_writer *writer)
{
    const struct prediction prediction = predict(field, mode);

    for (size_t i = 0; i < tuple->spelling.count; i++) {
        const uint64_t error = zigzag(tuple->parts[i] - prediction.parts[i]);

        rans_put_number(writer, error_frequencies(field, i), error);
        note_error(field->cell, i, error);
    }
}

void field_encode_change(const struct field *field, const struct tuple *tuple,
                         struct places *places, struct rans_writer *writer)
{
    struct frequencies *const modes = field_mode_frequencies(field);
    const uint32_t age = is_place(field, tuple) ? find_place(places, tuple) : MOST_PLACES;
    unsigned mode = MODE_PEER;

    if (tuple_equal(tuple, &field->column->latest->tuple)) {
        rans_put(writer, modes, mode);
    } else if (age < MOST_PLACES) {
        mode = MODE_PLACE;
        rans_put(writer, modes, mode);
        rans_put_number(writer, &field->column->place, age);
    } else {
        if (!spelling_equal(tuple->spelling, field->cell->tuple.spelling)) {
            rans_put(writer, modes, MODE_RESPELL);
            encode_spelling(field->column, tuple->spelling, writer);
        }
        mode = choose_mode(field, tuple);
        rans_put(writer, modes, mode);
        encode_errors(field, mode, tuple, writer);
    }
    change(field, mode, tuple, places);
}

/* Decoding */

static bool decode_spelling(struct column *column, struct spelling *spelling,
                            struct rans_reader *reader)
{
    *spelling = (struct spelling){.count = (uint8_t)rans_take(reader, &column->count)};
    if (spelling->count == 0 || spelling->count > TUPLE_PARTS)
        return false;
    for (size_t i = 0; i < spelling->count; i++) {
        uint64_t decimals = rans_take(reader, &column->decimals[i]);

        if (decimals == MANY_DECIMALS)
            decimals += rans_take_bits(reader, 2);
        if (decimals >= TUPLE_MOST_DIGITS)
            return false;
        spelling->decimals[i] = (uint8_t)decimals;
    }
    return true;
}

static bool decode_errors(const struct field *field, unsigned mode, struct tuple *tuple,
                          struct rans_reader *reader)
{
    if (mode < MODE_NEAR || mode > MODE_FRESH || (mode == MODE_GUIDED && field->guide == NULL))
        return false;
    const struct prediction prediction = predict(field, mode);

    for (size_t i = 0; i < tuple->spelling.count; i++) {
        const uint64_t error = rans_take_number(reader, error_frequencies(field, i));
        const int64_t part = (int64_t)((uint64_t)prediction.parts[i] + (uint64_t)unzigzag(error));

        if (part < -TUPLE_PART_LIMIT || part >= TUPLE_PART_LIMIT)
            return false;
        tuple->parts[i] = part;
        note_error(field->cell, i, error);
    }
    return true;
}

static bool decode_place(struct column *column, const struct places *places, struct tuple *tuple,
                         struct rans_reader *reader)
{
    const uint64_t age = rans_take_number(reader, &column->place);

    if (age >= places->count || age >= MOST_PLACES)
        return false;
    *tuple = places->ring[(places->count - 1 - age) % MOST_PLACES];
    return true;
}

void field_decode_change(const struct field *field, unsigned mode, struct places *places,
                         struct rans_reader *reader)
{
    struct tuple tuple = {.spelling = field->cell->tuple.spelling};
    bool valid = true;

    if (mode == MODE_PEER) {
        tuple = field->column->latest->tuple;
    } else if (mode == MODE_PLACE) {
        valid = decode_place(field->column, places, &tuple, reader);
    } else {
        if (mode == MODE_RESPELL) {
            valid = decode_spelling(field->column, &tuple.spelling, reader);
            mode = rans_take(reader, field_mode_frequencies(field));
        }
        valid = valid && decode_errors(field, mode, &tuple, reader);
    }
    if (valid)
        change(field, mode, &tuple, places);
    else
        reader->failed = true;
}
