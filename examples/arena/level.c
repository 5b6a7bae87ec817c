#include "examples/arena/level.h"

#include "lib/util/embed.h"

EMBED(level_plan, "examples/arena/level.txt");

enum { TILE_SIZE = 128, BARRIER_HEIGHT = 40, PASSAGE_STEP = 16 };

/* In tiles from the level's corner. The origin is in the middle of the level. */
static double column_at(double x)
{
    return x / TILE_SIZE + LEVEL_COLUMNS / 2.0;
}

static double row_at(double y)
{
    return y / TILE_SIZE + LEVEL_ROWS / 2.0;
}

char level_tile(int column, int row)
{
    if (column < 0 || column >= LEVEL_COLUMNS || row < 0 || row >= LEVEL_ROWS)
        return '#';
    return level_plan[row * (LEVEL_COLUMNS + 1) + column];
}

static char tile_at(double x, double y)
{
    return level_tile((int)column_at(x), (int)row_at(y));
}

struct vector level_tile_centre(int column, int row)
{
    return (struct vector){(column + 0.5 - LEVEL_COLUMNS / 2.0) * TILE_SIZE,
                           (row + 0.5 - LEVEL_ROWS / 2.0) * TILE_SIZE,
                           LEVEL_FLOOR + BODY_HALF_HEIGHT};
}

bool level_is_lava(struct vector place)
{
    return tile_at(place.x, place.y) == '~';
}

double level_ground(struct vector place)
{
    double ground = LEVEL_FLOOR;

    for (int corner = 0; corner < 4; corner++) {
        const char tile = tile_at(place.x + (corner & 1 ? BODY_RADIUS : -BODY_RADIUS),
                                  place.y + (corner & 2 ? BODY_RADIUS : -BODY_RADIUS));

        if (tile == '#')
            return INFINITY;
        if (tile == '=')
            ground = LEVEL_FLOOR + BARRIER_HEIGHT;
    }
    return ground;
}

/* A ray's progress along one axis of the grid. */
struct axis {
    int tile;
    int step;
    double to_next_tile; /* from the ray's start */
    double per_tile;
};

static struct axis axis_start(double position, double direction)
{
    const double tile = floor(position);
    const double per_tile = TILE_SIZE / fmax(fabs(direction), 1e-12);

    if (direction < 0)
        return (struct axis){(int)tile, -1, (position - tile) * per_tile, per_tile};
    return (struct axis){(int)tile, 1, (tile + 1 - position) * per_tile, per_tile};
}

struct ray_end level_cast(struct vector from, struct vector direction, double range)
{
    struct axis x = axis_start(column_at(from.x), direction.x);
    struct axis y = axis_start(row_at(from.y), direction.y);

    for (;;) {
        struct axis *const crossed = x.to_next_tile < y.to_next_tile ? &x : &y;
        const double distance = crossed->to_next_tile;

        if (distance >= range)
            return (struct ray_end){.distance = range};
        crossed->tile += crossed->step;
        crossed->to_next_tile += crossed->per_tile;
        if (level_tile(x.tile, y.tile) == '#')
            return (struct ray_end){distance,
                                    {crossed == &x ? -x.step : 0, crossed == &y ? -y.step : 0, 0}};
    }
}

bool level_has_sight(struct vector from, struct vector to)
{
    const double distance = flat_distance(from, to);

    return level_cast(from, flat_direction(from, to), distance).distance >= distance;
}

enum passage level_passage(struct vector from, struct vector to)
{
    const struct vector direction = flat_direction(from, to);
    const double distance = flat_distance(from, to);
    enum passage passage = PASSAGE_WALK;

    for (int gone = PASSAGE_STEP; gone < distance; gone += PASSAGE_STEP) {
        const struct vector place = flat_advance(from, direction, gone);
        const double ground = level_ground(place);

        if (isinf(ground) || level_is_lava(place))
            return PASSAGE_NONE;
        if (ground > LEVEL_FLOOR)
            passage = PASSAGE_JUMP;
    }
    return passage;
}
