#include "lib/tape/codec/model.h"

struct synonym {
    const char *word;
    const char *meaning;
};

/* Lines of these types are all about one entity, whatever their attributes say. */
static const struct synonym entities[] = {
    {"SLF", "SLF"}, {"UPD", "SLF"}, {"BEG", "BEG"}, {"END", "BEG"}, {NULL, NULL},
};

static const struct synonym labels[] = {
    {"Loc ", "Location "},
    {"Rot ", "Rotation "},
    {"Vel ", "Velocity "},
    {NULL, NULL},
};

struct model *model_new(void)
{
    struct model *const model = xmalloc(sizeof *model);

    model->type_count = 0;
    return model;
}

static void free_types(struct model *model)
{
    while (model->type_count > 0)
        free(model->types[--model->type_count].templates.items);
}

void model_free(struct model *model)
{
    free_types(model);
    free(model);
}

void model_reset(struct model *model)
{
    free_types(model);
    model->template_count = 0;
    model->hole_count = 0;
    model->cell_count = 0;
    model->column_count = 0;
    memset(&model->cell_index, 0, sizeof model->cell_index);
    memset(&model->column_index, 0, sizeof model->column_index);
    places_reset(&model->places);
    number_frequencies_reset(&model->type_frequencies, 1);
    model->verbatim = (struct template){.type = model_add_type(model)};
    model->previous = &model->verbatim;
}

struct line_type *model_add_type(struct model *model)
{
    if (model->type_count == MODEL_MOST_TYPES)
        return NULL;
    struct line_type *const type = &model->types[model->type_count++];

    *type = (struct line_type){0};
    return type;
}

bool model_can_add(const struct model *model, struct span text)
{
    size_t holes = 0;
    struct span lead;

    if (text.size > TEMPLATE_MOST_BYTES || model->template_count == MODEL_MOST_TEMPLATES)
        return false;
    while (span_cut(&text, SHAPE_HOLE, &lead))
        holes++;
    return holes <= TEMPLATE_MOST_HOLES && model->hole_count + holes <= MODEL_MOST_HOLES;
}

static struct span before(struct span text, char stop)
{
    struct span head;

    span_cut(&text, stop, &head);
    return head;
}

static struct span translate(const struct synonym *synonym, struct span word, struct span otherwise)
{
    for (; synonym->word != NULL; synonym++)
        if (span_equal(word, span_of(synonym->word)))
            return span_of(synonym->meaning);
    return otherwise;
}

static struct column *find_column(struct model *model, uint32_t hash)
{
    size_t number = 0;

    if (index_find(&model->column_index, hash, &number))
        return &model->columns[number];
    if (model->column_count < MODEL_MOST_COLUMNS) {
        index_set(&model->column_index, hash, model->column_count);
        column_reset(&model->columns[model->column_count++]);
    }
    return &model->columns[model->column_count - 1];
}

/* No template has a cell twice, so a line's tuples can all be decoded before any is printed. */
static struct cell *find_cell(struct model *model, uint32_t hash, const struct column *column)
{
    size_t number = 0;

    if (!index_find(&model->cell_index, hash, &number) ||
        model->cell_users[number] == model->template_count) {
        number = model->cell_count++;
        index_set(&model->cell_index, hash, number);
        cell_reset(&model->cells[number], column);
    }
    model->cell_users[number] = (uint16_t)model->template_count;
    return &model->cells[number];
}

static void guide(struct hole *hole, const struct hole *by, enum field_role role)
{
    if (hole != NULL && by != NULL) {
        hole->field.guide = by->field.cell;
        hole->field.role = role;
    }
}

static void assign_roles(struct template *template, struct hole *location, struct hole *velocity,
                         struct hole *floor)
{
    uint8_t coded_here = 0;

    for (size_t i = 0; i < template->hole_count; i++)
        template->holes[i].field.role = velocity == NULL ? FIELD_PLACE : FIELD_PLAIN;
    guide(location, velocity, FIELD_MOVING);
    guide(floor, location, FIELD_FOLLOWING);
    for (int guided = 0; guided < 2; guided++)
        for (uint8_t i = 0; i < template->hole_count; i++)
            if ((template->holes[i].field.guide != NULL) == guided)
                template->holes[coded_here++].coded_here = i;
}

static void find_holes(struct model *model, struct template *template)
{
    struct span rest = {template->text, template->size};
    const struct span start = before(before(rest, SHAPE_HOLE), '}');
    const struct span word = before(start, ' ');
    const uint32_t type = hash_more(HASH_START, word);
    const uint32_t entity = hash_more(HASH_START, translate(entities, word, start));
    uint32_t column = type;
    uint32_t cell = entity;
    struct hole *location = NULL;
    struct hole *velocity = NULL;
    struct hole *floor = NULL;
    struct span lead;

    while (span_cut(&rest, SHAPE_HOLE, &lead)) {
        struct hole *const hole = &template->holes[template->hole_count++];
        const char *const brace = memrchr(lead.data, '{', lead.size);
        struct span label = lead;

        if (brace != NULL) {
            label = span_skip(lead, (size_t)(brace + 1 - lead.data));
            label = translate(labels, label, label);
            column = hash_more(type, before(label, ' '));
            cell = entity;
        }
        cell = hash_more(cell, label);
        *hole = (struct hole){.lead = (uint16_t)lead.size};
        hole->field.column = find_column(model, column);
        hole->field.cell = find_cell(model, cell, hole->field.column);
        location = span_equal(label, SPAN("Location ")) ? hole : location;
        velocity = span_equal(label, SPAN("Velocity ")) ? hole : velocity;
        floor = span_equal(label, SPAN("FloorLocation ")) ? hole : floor;
    }
    template->tail = (uint16_t)lead.size;
    assign_roles(template, location, velocity, floor);
}

struct template *model_add_template(struct model *model, struct line_type *type, struct span text)
{
    struct template *const template = &model->templates[model->template_count++];

    *template = (struct template){
        .text = text.data,
        .size = (uint16_t)text.size,
        .holes = model->holes + model->hole_count,
        .type = type,
        .number = (uint16_t)type->templates.count,
    };
    ARRAY_PUSH(&type->templates, template);
    find_holes(model, template);
    model->hole_count += template->hole_count;
    return template;
}
