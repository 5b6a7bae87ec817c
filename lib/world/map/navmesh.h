/*
 * A Pogamut navigation mesh: the surfaces of a map on which a player can stand.
 *
 * Its file is text. "v X Y Z" is a vertex, and "p I J K ..." is a convex polygon of vertices that
 * came before it, counted from 0.
 */
#ifndef GBTAPE_WORLD_MAP_NAVMESH_H
#define GBTAPE_WORLD_MAP_NAVMESH_H

#include <stdint.h>

#include "lib/game/geometry.h"
#include "lib/util/array.h"
#include "lib/util/error.h"

/* The largest mesh of a stock map has 2 MB and 50,000 triangles. */
enum { NAVMESH_MOST_BYTES = 16000000, NAVMESH_MOST_TRIANGLES = 500000 };

/* How far a standing player's centre is above the mesh. */
enum { NAVMESH_CLEARANCE = 41 };

struct mesh_triangle {
    uint32_t corners[3];
    bool is_lava;
};

/* A zeroed one is empty. */
struct navmesh {
    ARRAY(struct vector) vertices;
    ARRAY(struct mesh_triangle) triangles;
    /* A made-up level knows its whole floor, so nothing is guessed from its links. */
    bool is_exact;
};

/* After a failure too, the caller frees the mesh. */
bool navmesh_parse(struct span text, struct navmesh *mesh, struct error *error);
bool navmesh_load(const char *path, struct navmesh *mesh, struct error *error);

void navmesh_free(struct navmesh *mesh);

#endif
