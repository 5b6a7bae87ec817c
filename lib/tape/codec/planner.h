/* Finds or makes the template for each line of a stream, and reads the tuples that fill it. */
#ifndef GBTAPE_TAPE_CODEC_PLANNER_H
#define GBTAPE_TAPE_CODEC_PLANNER_H

#include "lib/tape/codec/model.h"

/* How a line is to be coded. */
struct line_plan {
    struct template *template;
    size_t size;
    enum template_choice choice;
    bool new_type;
    bool repeats; /* the template's last line */
};

/* What is in one hole. */
struct filling {
    struct span text;
    struct tuple tuple; /* only if it changed */
    bool changed;
};

struct planner {
    struct model *model;
    struct buffer *text; /* new templates and verbatim lines go here; it must have room */
    struct filling fillings[TEMPLATE_MOST_HOLES]; /* of the last plan, unless it repeats */
    struct span stream;
    size_t lines_size; /* up to the stream's last line feed */
    struct index type_index, template_index;
    struct buffer candidate;
};

/* The model must just have been reset. */
void planner_start(struct planner *planner, struct model *model, struct buffer *text,
                   struct span stream);

/* The model must have advanced over every line before `offset`. */
struct line_plan planner_plan(struct planner *planner, size_t offset);

void planner_free(struct planner *planner);

#endif
