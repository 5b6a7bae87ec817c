#include "lib/tape/codec/encoder.h"

#include "lib/tape/codec/planner.h"
#include "lib/tape/codec/records.h"
#include "lib/util/varint.h"

enum {
    MOST_SYMBOLS = 1 << 20, /* bounds the memory; 2 MiB of a match take a sixth of that */
    SEEN_BITS = 1 << 15,
    SEEN_ONE_IN = 8,
};

struct encoder {
    struct model *model;
    struct planner planner;
    struct rans_writer writer;
    struct buffer text;
    uint8_t seen[SEEN_BITS / 8]; /* a bit for each hash of a tuple */
    size_t new_bytes;
};

struct encoder *encoder_new(void)
{
    struct encoder *const encoder = xcalloc(1, sizeof *encoder);

    encoder->model = model_new();
    return encoder;
}

void encoder_free(struct encoder *encoder)
{
    if (encoder == NULL)
        return;
    model_free(encoder->model);
    rans_writer_free(&encoder->writer);
    buffer_free(&encoder->text);
    planner_free(&encoder->planner);
    free(encoder);
}

static void put_type(struct encoder *encoder, const struct line_plan *plan, bool marked)
{
    struct model *const model = encoder->model;
    struct line_type *const type = plan->template->type;
    const struct line_type *const before = model->previous->type;
    uint8_t follower = 0;

    while (follower < TYPE_FOLLOWERS && before->followers[follower] != type)
        follower++;
    rans_put(&encoder->writer, model_follower_frequencies(model), follower * 2U + marked);
    model->previous->follower = follower;
    if (follower == TYPE_FOLLOWERS) {
        rans_put_number(&encoder->writer, &model->type_frequencies,
                        plan->new_type ? 0 : (size_t)(type - model->types) + 1);
        model_add_follower(model, type);
    }
}

static void put_choice(struct encoder *encoder, const struct line_plan *plan)
{
    struct line_type *const type = plan->template->type;

    rans_put(&encoder->writer, model_choice_frequencies(encoder->model, type),
             plan->choice * 2 + plan->repeats);
    if (plan->choice == CHOICE_NUMBER)
        rans_put_number(&encoder->writer, &type->number_frequencies,
                        zigzag(plan->template->number - type->latest));
}

/* Also estimates, from a sample by hash, how much is spent on tuples that are new to the block. */
static void put_change(struct encoder *encoder, const struct field *field,
                       const struct tuple *tuple)
{
    const size_t size_before = encoder->writer.bits.size;
    const uint32_t hash = tuple_hash(tuple);
    const uint32_t bit = hash % SEEN_BITS;

    field_encode_change(field, tuple, &encoder->model->places, &encoder->writer);
    if (hash > UINT32_MAX / SEEN_ONE_IN || encoder->seen[bit / 8] >> (bit % 8) & 1)
        return;
    encoder->seen[bit / 8] |= (uint8_t)(1 << (bit % 8));
    encoder->new_bytes += (encoder->writer.bits.size - size_before) * SEEN_ONE_IN;
}

static void put_tuples(struct encoder *encoder, const struct template *template)
{
    for (size_t i = 0; i < template->hole_count; i++) {
        const size_t coded_here = template->holes[i].coded_here;
        const struct field *const field = &template->holes[coded_here].field;
        const struct filling *const filling = &encoder->planner.fillings[coded_here];

        if (filling->changed)
            put_change(encoder, field, &filling->tuple);
        else
            field_encode_same(field, &encoder->writer);
        field->cell->text = filling->text;
    }
}

static bool put_stream(struct encoder *encoder, const struct block *block, enum side side)
{
    struct model *const model = encoder->model;
    const struct span stream = buffer_span(&block->streams[side]);
    struct read_finder reads = {.block = block, .side = side};

    model_reset(model);
    planner_start(&encoder->planner, model, &encoder->text, stream);
    for (size_t at = 0; at < stream.size;) {
        const struct line_plan plan = planner_plan(&encoder->planner, at);

        put_type(encoder, &plan, at > 0 && read_finder_ends_at(&reads, at));
        if (plan.template != &model->verbatim)
            put_choice(encoder, &plan);
        model_advance(model, plan.template);
        if (!plan.repeats)
            put_tuples(encoder, plan.template);
        plan.template->line = (struct span){stream.data + at, plan.size};
        at += plan.size;
        if (encoder->writer.ranges.count > MOST_SYMBOLS)
            return false;
    }
    return true;
}

bool encoder_run(struct encoder *encoder, const struct block *block, struct buffer *stored,
                 struct encoding *encoding)
{
    rans_writer_clear(&encoder->writer);
    memset(encoder->seen, 0, sizeof encoder->seen);
    encoder->new_bytes = 0;

    /* Templates point into the text, so it must not move. */
    encoder->text.size = 0;
    buffer_reserve(&encoder->text, block_bytes(block));

    if (!put_stream(encoder, block, SIDE_SERVER) || !put_stream(encoder, block, SIDE_CLIENT))
        return false;
    records_encode(block, &encoder->writer);

    stored->size = 0;
    varint_append(stored, block->streams[SIDE_SERVER].size);
    rans_writer_finish(&encoder->writer, stored);
    *encoding = (struct encoding){buffer_span(&encoder->text), encoder->new_bytes};
    return true;
}
