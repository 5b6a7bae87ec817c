#include "lib/world/map/air.h"

#include "lib/game/graph.h"

enum { BLOCK_WIDTH = 32, BLOCK_HEIGHT = 16, WORD_BITS = 64 };

/* The room above a floor that a player needs, and that a hall has. */
enum { BODY_ROOM = 100, HALL_HEIGHT = 700 };

/* How far from a link the air reaches, and how far its floor is sure to hide what is below. */
enum { OPEN_MARGIN = 150, SURE_MARGIN = 100 };

/* The blocks of a patch that are within `margin`, from `bottom` to `top` above its surface. */
struct layer {
    double margin;
    double bottom, top;
    bool is_open;
};

static int block_at(double coordinate, double origin, int block_size, int count)
{
    return (int)clamp((coordinate - origin) / block_size, 0, count - 1);
}

static uint64_t *column_at(const struct air *air, int x, int y)
{
    return &air->words[((size_t)y * (size_t)air->sizes[0] + (size_t)x) * air->words_in_a_column];
}

static void fill_column(const struct air *air, uint64_t *column, double bottom, double top,
                        bool is_open)
{
    const int first = block_at(bottom, air->origin.z, BLOCK_HEIGHT, air->sizes[2]);
    const int last = block_at(top, air->origin.z, BLOCK_HEIGHT, air->sizes[2]);

    for (int word = first / WORD_BITS; word <= last / WORD_BITS; word++) {
        uint64_t bits = UINT64_MAX;

        if (word == first / WORD_BITS)
            bits &= UINT64_MAX << (first % WORD_BITS);
        if (word == last / WORD_BITS)
            bits &= UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
        column[word] = is_open ? column[word] | bits : column[word] & ~bits;
    }
}

static void fill_layer(struct air *air, const struct patch *patch, struct layer layer)
{
    const struct box box = patch_bounds(patch);
    const struct vector origin = air->origin;
    const int last_x = block_at(box.high.x, origin.x, BLOCK_WIDTH, air->sizes[0]);
    const int last_y = block_at(box.high.y, origin.y, BLOCK_WIDTH, air->sizes[1]);

    for (int y = block_at(box.low.y, origin.y, BLOCK_WIDTH, air->sizes[1]); y <= last_y; y++) {
        for (int x = block_at(box.low.x, origin.x, BLOCK_WIDTH, air->sizes[0]); x <= last_x; x++) {
            const struct vector centre = {origin.x + (x + 0.5) * BLOCK_WIDTH,
                                          origin.y + (y + 0.5) * BLOCK_WIDTH, 0};
            double height = 0;

            if (patch_distance(patch, centre, &height) > lesser(layer.margin, patch->margin))
                continue;
            const double surface = height - BODY_HALF_HEIGHT;
            fill_column(air, column_at(air, x, y), surface + layer.bottom, surface + layer.top,
                        layer.is_open);
        }
    }
}

/* The grid starts at a multiple of the block size, so that a made-up level's walls lie on it. */
static void make_grid(struct air *air, struct box bounds)
{
    const struct vector low = vector_advance(bounds.low, (struct vector){1, 1, 1}, -BODY_ROOM);
    const struct vector high = vector_advance(
        bounds.high, (struct vector){BODY_ROOM, BODY_ROOM, HALL_HEIGHT + BODY_ROOM}, 1);

    air->origin = (struct vector){low.x - remainder(low.x, BLOCK_WIDTH),
                                  low.y - remainder(low.y, BLOCK_WIDTH),
                                  low.z - remainder(low.z, BLOCK_HEIGHT)};
    air->sizes[0] = (int)((high.x - low.x) / BLOCK_WIDTH);
    air->sizes[1] = (int)((high.y - low.y) / BLOCK_WIDTH);
    air->sizes[2] = (int)((high.z - low.z) / BLOCK_HEIGHT);
    air->words_in_a_column = (size_t)air->sizes[2] / WORD_BITS + 1;
    air->words = xcalloc((size_t)air->sizes[0] * (size_t)air->sizes[1] * air->words_in_a_column,
                         sizeof *air->words);
}

/* A sloping link may be a flight of stairs or thin air, so only a level one hides what is below. */
static bool is_sure_floor(const struct patch *patch)
{
    const struct box box = patch_bounds(patch);

    return patch->kind == PATCH_WALK && box.high.z - box.low.z <= STEP_HEIGHT;
}

void air_build(struct air *air, const struct floor *floor)
{
    const struct patch *const end = floor->patches.items + floor->patches.count;

    make_grid(air, floor->bounds);
    for (const struct patch *each = floor->patches.items; each < end; each++) {
        const double top = greater(HALL_HEIGHT, each->ceiling - patch_bounds(each).low.z);

        fill_layer(air, each, (struct layer){OPEN_MARGIN, 0, top, true});
    }
    for (const struct patch *each = floor->patches.items; each < end; each++)
        if (is_sure_floor(each))
            fill_layer(air, each,
                       (struct layer){SURE_MARGIN, -2 * BLOCK_HEIGHT, -BLOCK_HEIGHT, false});
    /* No floor may cut through a place where a player can stand. */
    for (const struct patch *each = floor->patches.items; each < end; each++)
        fill_layer(air, each, (struct layer){OPEN_MARGIN, 0, BODY_ROOM, true});
}

void air_free(struct air *air)
{
    free(air->words);
}

/* A ray's progress along one axis of the grid. */
struct axis {
    int block;
    int step;
    double to_next_block; /* from the ray's start */
    double per_block;
};

static struct axis axis_start(double offset, double direction, int block_size)
{
    const double position = offset / block_size;
    const int block = (int)position;
    const double per_block = block_size / greater(fabs(direction), 1e-12);

    if (direction < 0)
        return (struct axis){block, -1, (position - block) * per_block, per_block};
    return (struct axis){block, 1, (block + 1 - position) * per_block, per_block};
}

/* Returns the sign of the normal of the face that it crossed. */
static int axis_advance(struct axis *axis)
{
    axis->block += axis->step;
    axis->to_next_block += axis->per_block;
    return -axis->step;
}

static inline bool is_open(const struct air *air, int x, int y, int z)
{
    return (unsigned)x < (unsigned)air->sizes[0] && (unsigned)y < (unsigned)air->sizes[1] &&
           (unsigned)z < (unsigned)air->sizes[2] &&
           (column_at(air, x, y)[(unsigned)z / WORD_BITS] >> ((unsigned)z % WORD_BITS) & 1);
}

/*
 * Blocks are coarse, so a player at the very edge of the floor can be in a solid one. A ray from
 * there is let out of it, and a line of sight to there is let in.
 */
struct ray_end air_cast(const struct air *air, struct vector from, struct vector direction,
                        double length)
{
    const struct vector offset = vector_from_to(air->origin, from);

    if (!(vector_length(offset) < 1e7))
        return (struct ray_end){0, vector_scale(direction, -1)};
    struct axis x = axis_start(offset.x, direction.x, BLOCK_WIDTH);
    struct axis y = axis_start(offset.y, direction.y, BLOCK_WIDTH);
    struct axis z = axis_start(offset.z, direction.z, BLOCK_HEIGHT);
    const double way_out = is_open(air, x.block, y.block, z.block) ? 0 : BLOCK_WIDTH;

    for (;;) {
        const double distance = lesser(x.to_next_block, lesser(y.to_next_block, z.to_next_block));
        struct vector normal = {0};

        if (!(distance < length))
            return (struct ray_end){.distance = length};
        if (distance == x.to_next_block)
            normal.x = axis_advance(&x);
        else if (distance == y.to_next_block)
            normal.y = axis_advance(&y);
        else
            normal.z = axis_advance(&z);
        if (!is_open(air, x.block, y.block, z.block) && distance >= way_out)
            return (struct ray_end){distance, normal};
    }
}

bool air_is_clear(const struct air *air, struct vector from, struct vector to)
{
    const double distance = vector_distance(from, to) - BODY_RADIUS;

    return air_cast(air, from, vector_direction(from, to), distance).distance >= distance;
}
