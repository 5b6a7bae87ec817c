/*
 * Tapes in, a scratch SQLite database out. facts.sql describes its tables and statistics.sql its
 * views. Every output reads those, so a figure has one definition. No tape is ever written to.
 */
#ifndef GBTAPE_ANALYZE_ANALYSIS_H
#define GBTAPE_ANALYZE_ANALYSIS_H

#include <sqlite3.h>
#include <stddef.h>

#include "lib/util/error.h"

struct analysis_request {
    char *const *paths; /* of tapes; with none, the tables are there but empty */
    size_t path_count;
    /* These cost time or room, so their tables stay empty unless they are asked for. */
    bool wants_positions;
    bool wants_occupancy;
    bool wants_coaching;
    bool wants_ticks;
    bool wants_floors;
    const struct navmesh *meshes; /* for the floors, of any of the maps */
    size_t mesh_count;
    const char *roster_path; /* may be NULL */
};

struct analysis {
    sqlite3 *db;       /* in memory, or beyond its cache in a file without a name */
    size_t flaw_count; /* as tape_flaw_count has it, over all the tapes */
    bool is_live;      /* one of them is still being recorded */
};

/* On failure there is nothing to close. */
bool analysis_open(struct analysis *analysis, const struct analysis_request *request,
                   struct error *error);
void analysis_close(struct analysis *analysis);

#endif
