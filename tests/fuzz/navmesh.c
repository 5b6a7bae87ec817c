/* Any text is either refused as a navmesh, or gives a map on which places can be looked up. */
#include "lib/world/server/scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const handshake[] = {"SHS",
                                            "NFO {Level M}",
                                            "NAV {Id A} {Location 0,0,41}",
                                            "INGP {Id B}",
                                            "NAV {Id B} {Location 300,0,41}",
                                            "EHS"};
    struct scenario *const scenario = scenario_new();
    struct navmesh mesh = {0};
    struct error error;

    for (size_t i = 0; i < COUNT_OF(handshake); i++)
        scenario_note(scenario, 1, SIDE_SERVER, span_of(handshake[i]));
    if (navmesh_parse((struct span){(const char *)data, size}, &mesh, &error) &&
        scenario_build_map(scenario, &mesh, &error)) {
        for (size_t i = 0; i < mesh.vertices.count; i++) {
            const struct vector place = map_nearest_place(scenario->map, mesh.vertices.items[i]);

            if (isnan(vector_length(place)))
                abort();
            air_is_clear(&scenario->map->air, place, mesh.vertices.items[0]);
        }
    }
    navmesh_free(&mesh);
    scenario_free(scenario);
    return 0;
}
