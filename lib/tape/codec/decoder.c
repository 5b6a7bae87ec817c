#include "lib/tape/codec/decoder.h"

#include "lib/tape/codec/model.h"
#include "lib/tape/codec/records.h"
#include "lib/util/varint.h"

/* With this much room beyond a stream's end, a line need not be measured before it is printed. */
enum {
    MOST_PRINTED = TEMPLATE_MOST_BYTES + TEMPLATE_MOST_HOLES * TUPLE_MOST_BYTES + DECODER_OVERREAD,
};

/* A game's blocks have a fraction of these. As typed lines, others can be many times their size. */
enum { MOST_TYPED_TEMPLATES = 1 << 15, MOST_TYPED_LINES = 1 << 18, MOST_TYPED_TUPLES = 1 << 18 };

struct decoder {
    struct model *model;
    struct rans_reader reader;
    struct span text; /* what is left of it */
    uint64_t server_bytes;
    struct marks marks[SIDE_COUNT];
};

struct decoder *decoder_new(void)
{
    struct decoder *const decoder = xcalloc(1, sizeof *decoder);

    decoder->model = model_new();
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder == NULL)
        return;
    model_free(decoder->model);
    free(decoder->marks[SIDE_SERVER].offsets.items);
    free(decoder->marks[SIDE_CLIENT].offsets.items);
    free(decoder);
}

static struct span take_text(struct decoder *decoder)
{
    const struct span line = first_line(decoder->text);

    decoder->text = span_skip(decoder->text, line.size);
    return line;
}

/* This and take_template return NULL if the input names none. */
static struct line_type *take_type(struct decoder *decoder, bool *marked)
{
    struct model *const model = decoder->model;
    const unsigned symbol = rans_take(&decoder->reader, model_follower_frequencies(model));
    const uint8_t follower = (uint8_t)(symbol / 2);

    *marked = symbol % 2;
    model->previous->follower = follower;
    if (follower < TYPE_FOLLOWERS)
        return model->previous->type->followers[follower];

    const uint64_t number = rans_take_number(&decoder->reader, &model->type_frequencies);
    if (number > model->type_count)
        return NULL;
    struct line_type *const type = number == 0 ? model_add_type(model) : &model->types[number - 1];

    model_add_follower(model, type);
    return type;
}

static struct template *take_template(struct decoder *decoder, struct line_type *type,
                                      unsigned choice)
{
    struct model *const model = decoder->model;

    if (choice <= CHOICE_SECOND_GUESS)
        return model_guesses(model, type)->templates[choice];
    if (choice == CHOICE_NUMBER) {
        const uint64_t step = rans_take_number(&decoder->reader, &type->number_frequencies);
        const uint64_t number = type->latest + (uint64_t)unzigzag(step);

        return number < type->templates.count ? type->templates.items[number] : NULL;
    }
    const struct span text = take_text(decoder);

    if (choice != CHOICE_NEW || text.size == 0 || !model_can_add(model, text))
        return NULL;
    return model_add_template(model, type, text);
}

static void take_tuples(struct decoder *decoder, const struct template *template)
{
    for (size_t i = 0; i < template->hole_count; i++)
        field_decode(&template->holes[template->holes[i].coded_here].field, &decoder->model->places,
                     &decoder->reader);
}

/* Faster than memcpy for short runs. The source may end just where the copy starts. */
static inline char *copy_with_overrun(char *to, const char *from, size_t size)
{
    size_t done = 0;

    do {
        char piece[DECODER_OVERREAD];

        memcpy(piece, from + done, sizeof piece);
        memcpy(to + done, piece, sizeof piece);
        done += sizeof piece;
    } while (done < size);
    return to + size;
}

static char *print_tuples(const struct template *template, char *at)
{
    const char *text = template->text;

    for (size_t i = 0; i < template->hole_count; i++) {
        const struct hole *const hole = &template->holes[i];
        struct cell *const cell = hole->field.cell;
        char *const start = copy_with_overrun(at, text, hole->lead);

        text += hole->lead + 1;
        at = cell->text.size > 0 ? copy_with_overrun(start, cell->text.data, cell->text.size)
                                 : tuple_print(&cell->tuple, start);
        cell->text = (struct span){start, (size_t)(at - start)};
    }
    return copy_with_overrun(at, text, template->tail);
}

static size_t print_line(struct template *template, bool repeats, char *at)
{
    if (!repeats)
        template->line = (struct span){at, (size_t)(print_tuples(template, at) - at)};
    else if (template->line.size > 0)
        copy_with_overrun(at, template->line.data, template->line.size);
    return template->line.size;
}

static uint32_t keep_template(struct typed_block *typed, struct span text, unsigned hole_count)
{
    ARRAY_PUSH(&typed->templates, (struct typed_template){text, .hole_count = hole_count});
    return (uint32_t)typed->templates.count - 1;
}

/* Of a cell's text, only the size is kept here. */
static void keep_tuples(struct typed_block *typed, struct template *template)
{
    size_t size = (size_t) template->size - template->hole_count;

    template->typed.first_tuple = (uint32_t)typed->tuples.count;
    for (size_t i = 0; i < template->hole_count; i++) {
        struct cell *const cell = template->holes[i].field.cell;

        if (cell->text.size == 0)
            cell->text.size = tuple_size(&cell->tuple);
        size += cell->text.size;
        ARRAY_PUSH(&typed->tuples, cell->tuple);
    }
    template->typed.size = (uint32_t)size;
}

/* Where the lines of one stream go: to `typed` if there is one, and otherwise to `start`. */
struct destination {
    struct typed_block *typed;
    enum side side;
    char *start;
    size_t size;
    size_t done;
};

static size_t keep_line(const struct destination *to, struct typed_entry entry)
{
    struct typed_block *const typed = to->typed;

    ARRAY_PUSH(&typed->lines[to->side], entry);
    return typed->templates.count <= MOST_TYPED_TEMPLATES &&
                   typed->tuples.count <= MOST_TYPED_TUPLES &&
                   typed->lines[to->side].count <= MOST_TYPED_LINES
               ? entry.size
               : 0;
}

static size_t take_verbatim(struct decoder *decoder, const struct destination *to)
{
    const struct span line = first_line(span_head(decoder->text, to->size - to->done));

    decoder->text = span_skip(decoder->text, line.size);
    model_advance(decoder->model, &decoder->model->verbatim);
    if (to->typed != NULL)
        return keep_line(
            to, (struct typed_entry){(uint32_t)line.size, keep_template(to->typed, line, 0), 0});
    memcpy(to->start + to->done, line.data, line.size);
    return line.size;
}

/* Returns the size of the line, or 0 if there can be no such line. */
static size_t take_line(struct decoder *decoder, struct line_type *type,
                        const struct destination *to)
{
    struct model *const model = decoder->model;

    if (type == model->verbatim.type)
        return take_verbatim(decoder, to);
    const unsigned symbol = rans_take(&decoder->reader, model_choice_frequencies(model, type));
    struct template *const template = take_template(decoder, type, symbol / 2);
    const bool repeats = symbol % 2;

    if (template == NULL)
        return 0;
    model_advance(model, template);
    if (!repeats)
        take_tuples(decoder, template);
    if (to->typed == NULL)
        return print_line(template, repeats, to->start + to->done);
    if (template->typed.size == 0)
        template->typed.template = keep_template(
            to->typed, (struct span){template->text, template->size}, template->hole_count);
    if (!repeats)
        keep_tuples(to->typed, template);
    return keep_line(to, template->typed);
}

static bool take_stream(struct decoder *decoder, struct destination to, size_t records)
{
    struct marks *const marks = &decoder->marks[to.side];

    model_reset(decoder->model);
    marks->offsets.count = 0;
    while (to.done < to.size) {
        bool marked = false;
        struct line_type *const type = take_type(decoder, &marked);

        if (marked)
            ARRAY_PUSH(&marks->offsets, (uint32_t)to.done);
        if (type == NULL || marks->offsets.count > records)
            return false;
        const size_t size = take_line(decoder, type, &to);

        to.done += size;
        if (size == 0 || to.done > to.size || decoder->reader.failed)
            return false;
    }
    ARRAY_PUSH(&marks->offsets, (uint32_t)to.size);
    return true;
}

bool decoder_start(struct decoder *decoder, struct span *stored)
{
    return varint_take(stored, &decoder->server_bytes) &&
           rans_reader_start(&decoder->reader, stored);
}

bool decoder_run(struct decoder *decoder, struct span text, size_t records, size_t bytes,
                 struct block *block, struct typed_block *typed)
{
    if (decoder->server_bytes > bytes)
        return false;
    const size_t sizes[SIDE_COUNT] = {decoder->server_bytes, bytes - decoder->server_bytes};

    block_clear(block);
    decoder->text = text;
    if (typed != NULL) {
        buffer_append(&typed->text, text);
        decoder->text = buffer_span(&typed->text);
    }
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++) {
        struct destination to = {typed, side, .size = sizes[side]};

        if (typed == NULL) {
            to.start = buffer_reserve(&block->streams[side], to.size + MOST_PRINTED);
            block->streams[side].size = to.size;
        }
        if (!take_stream(decoder, to, records))
            return false;
    }
    return records_decode(block, records, decoder->marks, &decoder->reader) &&
           decoder->text.size == 0 && rans_reader_is_at_end(&decoder->reader) &&
           block_is_consistent(block, sizes[SIDE_SERVER], sizes[SIDE_CLIENT]);
}
