/*
 * Most lines fit one of two guessed templates, and comparing is much faster than taking a line
 * apart. Throughout, `lines` runs from the line at hand to the stream's last line feed.
 */
#include "lib/tape/codec/planner.h"

enum { MOST_LINE_BYTES = 4 * TEMPLATE_MOST_BYTES };

static inline bool holds(const char *at, const char *end, const char *text, size_t size)
{
    return size <= (size_t)(end - at) && memcmp(at, text, size) == 0;
}

/* Reads what tuple_parse would, but most tuples are as they were and need no parsing. */
static const char *fill(struct filling *filling, const struct cell *cell, const char *at,
                        const char *end)
{
    const size_t size = cell->text.size;
    const char *after = NULL;

    if (size > 0 && size < (size_t)(end - at) && at[size] == '}' &&
        memcmp(at, cell->text.data, size) == 0) {
        after = at + size;
        filling->changed = false;
    } else {
        after = tuple_parse(at, &filling->tuple);
        if (after == NULL)
            return NULL;
        filling->changed = !tuple_equal(&filling->tuple, &cell->tuple);
    }
    filling->text = (struct span){at, (size_t)(after - at)};
    return after;
}

/* The size of the line if it fits the template, which also sets the fillings; otherwise 0. */
static size_t match(struct planner *planner, const struct template *template, struct span lines)
{
    const char *const end = lines.data + lines.size;
    const char *at = lines.data;
    const char *text = template->text;

    for (size_t i = 0; i < template->hole_count; i++) {
        const struct hole *const hole = &template->holes[i];

        if (!holds(at, end, text, hole->lead))
            return 0;
        text += hole->lead + 1;
        at = fill(&planner->fillings[i], hole->field.cell, at + hole->lead, end);
        if (at == NULL)
            return 0;
    }
    return holds(at, end, text, template->tail) ? (size_t)(at - lines.data) + template->tail : 0;
}

/* The plan's size is 0 if the line does not fit the template. */
static struct line_plan try_template(struct planner *planner, struct template *template,
                                     enum template_choice choice, struct span lines)
{
    const struct span last = template->line;
    const bool repeats =
        last.size > 0 && holds(lines.data, lines.data + lines.size, last.data, last.size);

    return (struct line_plan){
        .template = template,
        .choice = choice,
        .size = repeats ? last.size : match(planner, template, lines),
        .repeats = repeats,
    };
}

static bool separates(char c)
{
    return c == ' ' || c == ',' || c == '}' || c == '\r' || c == '\n';
}

/* Digits that are part of a word, as in an id, stay in the template. */
static struct span make_template(struct buffer *candidate, struct span line)
{
    const char *const end = line.data + line.size;
    const char *copied = line.data;

    candidate->size = 0;
    for (const char *at = line.data + 1; at < end; at++) {
        struct tuple tuple;

        if (!(ascii_is_digit(*at) || *at == '-') || !separates(at[-1]))
            continue;
        const char *const after = tuple_parse(at, &tuple);
        if (after == NULL || !separates(*after))
            continue;
        buffer_append(candidate, (struct span){copied, (size_t)(at - copied)});
        buffer_push(candidate, SHAPE_HOLE);
        copied = after;
        at = after;
    }
    buffer_append(candidate, (struct span){copied, (size_t)(end - copied)});
    return buffer_span(candidate);
}

static uint32_t hash_template(struct span text)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < text.size; i += sizeof hash)
        hash = (hash ^ hash >> 32 ^ rans_load(text, i)) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(hash >> 32);
}

static uint32_t hash_type(struct span lines)
{
    size_t size = 0;

    while (!separates(lines.data[size]))
        size++;
    return hash_more(HASH_START, span_head(lines, size));
}

static struct span keep_text(struct planner *planner, struct span text)
{
    buffer_append(planner->text, text);
    return span_skip(buffer_span(planner->text), planner->text->size - text.size);
}

static struct line_plan plan_verbatim(struct planner *planner, struct span lines)
{
    const struct span line = keep_text(planner, first_line(lines));

    return (struct line_plan){.template = &planner->model->verbatim, .size = line.size};
}

/* For a line that was not guessed. `type` is NULL if the line is the first of its type. */
static struct line_plan look_up(struct planner *planner, struct line_type *type, struct span lines)
{
    struct model *const model = planner->model;
    const struct span line = first_line(lines);
    size_t number = 0;

    if (line.size > MOST_LINE_BYTES || memchr(line.data, SHAPE_HOLE, line.size) != NULL ||
        (type == NULL && model->type_count == MODEL_MOST_TYPES))
        return plan_verbatim(planner, line);
    const struct span candidate = make_template(&planner->candidate, line);
    const uint32_t hash = hash_template(candidate);
    struct line_plan plan = {.choice = CHOICE_NEW, .new_type = type == NULL};

    if (index_find(&planner->template_index, hash, &number)) {
        const struct line_plan known =
            try_template(planner, &model->templates[number], CHOICE_NUMBER, lines);

        if (known.size > 0)
            return known;
    }
    if (!model_can_add(model, candidate))
        return plan_verbatim(planner, line);
    if (plan.new_type) {
        index_set(&planner->type_index, hash_type(line), model->type_count);
        type = model_add_type(model);
    }
    index_set(&planner->template_index, hash, model->template_count);
    plan.template = model_add_template(model, type, keep_text(planner, candidate));
    plan.size = match(planner, plan.template, lines);
    return plan;
}

static struct line_plan plan_line(struct planner *planner, struct span lines)
{
    size_t number = 0;

    if (!index_find(&planner->type_index, hash_type(lines), &number))
        return look_up(planner, NULL, lines);
    struct line_type *const type = &planner->model->types[number];
    const struct guesses *const guesses = model_guesses(planner->model, type);

    for (size_t i = 0; i < COUNT_OF(guesses->templates) && guesses->templates[i] != NULL; i++) {
        const struct line_plan plan =
            try_template(planner, guesses->templates[i], (enum template_choice)i, lines);

        if (plan.size > 0)
            return plan;
    }
    return look_up(planner, type, lines);
}

void planner_start(struct planner *planner, struct model *model, struct buffer *text,
                   struct span stream)
{
    const char *const last = memrchr(stream.data, '\n', stream.size);

    planner->model = model;
    planner->text = text;
    planner->stream = stream;
    planner->lines_size = last == NULL ? 0 : (size_t)(last + 1 - stream.data);
    memset(&planner->type_index, 0, sizeof planner->type_index);
    memset(&planner->template_index, 0, sizeof planner->template_index);
}

struct line_plan planner_plan(struct planner *planner, size_t offset)
{
    const struct span rest = span_skip(planner->stream, offset);

    if (offset >= planner->lines_size)
        return plan_verbatim(planner, rest);
    return plan_line(planner, span_head(rest, planner->lines_size - offset));
}

void planner_free(struct planner *planner)
{
    buffer_free(&planner->candidate);
}
