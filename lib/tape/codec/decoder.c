#include "lib/tape/codec/decoder.h"

#include "lib/tape/codec/model.h"
#include "lib/tape/codec/records.h"
#include "lib/util/varint.h"

/* With this much room beyond a stream's end, a line need not be measured before it is printed. */
enum {
    MOST_PRINTED = TEMPLATE_MOST_BYTES + TEMPLATE_MOST_HOLES * TUPLE_MOST_BYTES + DECODER_OVERREAD,
};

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

static char *print_line(const struct template *template, char *at)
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

/* Returns where the line ends, which is after `at`, or NULL. */
static char *take_line(struct decoder *decoder, struct line_type *type, char *at, const char *end)
{
    struct model *const model = decoder->model;

    if (type == model->verbatim.type) {
        const struct span line = first_line(span_head(decoder->text, (size_t)(end - at)));

        decoder->text = span_skip(decoder->text, line.size);
        model_advance(model, &model->verbatim);
        return line.size > 0 ? mempcpy(at, line.data, line.size) : NULL;
    }
    const unsigned symbol = rans_take(&decoder->reader, model_choice_frequencies(model, type));
    struct template *const template = take_template(decoder, type, symbol / 2);

    if (template == NULL)
        return NULL;
    model_advance(model, template);
    if (symbol % 2)
        return template->line.size > 0
                   ? copy_with_overrun(at, template->line.data, template->line.size)
                   : NULL;
    take_tuples(decoder, template);
    char *const after = print_line(template, at);

    template->line = (struct span){at, (size_t)(after - at)};
    return after;
}

static bool take_stream(struct decoder *decoder, size_t size, size_t records, struct buffer *stream,
                        struct marks *marks)
{
    char *const start = buffer_reserve(stream, size + MOST_PRINTED);
    const char *const end = start + size;

    model_reset(decoder->model);
    marks->offsets.count = 0;
    for (char *at = start; at < end;) {
        bool marked = false;
        struct line_type *const type = take_type(decoder, &marked);

        if (marked)
            ARRAY_PUSH(&marks->offsets, (uint32_t)(at - start));
        if (type == NULL || marks->offsets.count > records)
            return false;
        at = take_line(decoder, type, at, end);
        if (at == NULL || at > end || decoder->reader.failed)
            return false;
    }
    ARRAY_PUSH(&marks->offsets, (uint32_t)size);
    stream->size = size;
    return true;
}

bool decoder_start(struct decoder *decoder, struct span *stored)
{
    return varint_take(stored, &decoder->server_bytes) &&
           rans_reader_start(&decoder->reader, stored);
}

bool decoder_run(struct decoder *decoder, struct span text, size_t records, size_t bytes,
                 struct block *block)
{
    if (decoder->server_bytes > bytes)
        return false;
    const size_t sizes[SIDE_COUNT] = {decoder->server_bytes, bytes - decoder->server_bytes};

    block_clear(block);
    decoder->text = text;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (!take_stream(decoder, sizes[side], records, &block->streams[side],
                         &decoder->marks[side]))
            return false;
    return records_decode(block, records, decoder->marks, &decoder->reader) &&
           decoder->text.size == 0 && rans_reader_is_at_end(&decoder->reader);
}
