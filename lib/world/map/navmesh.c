#include "lib/world/map/navmesh.h"

#include "lib/util/parse.h"
#include "lib/util/text_file.h"

static struct span take_word(struct span *rest)
{
    size_t size = 0;

    *rest = span_trim(*rest);
    while (size < rest->size && rest->data[size] != ' ' && rest->data[size] != '\t')
        size++;
    const struct span word = span_head(*rest, size);
    *rest = span_skip(*rest, size);
    return word;
}

static bool read_vertex(struct span rest, struct navmesh *mesh, struct error *error)
{
    struct vector vertex;

    vertex.x = value_number(take_word(&rest));
    vertex.y = value_number(take_word(&rest));
    vertex.z = value_number(take_word(&rest));
    if (isnan(vertex.x + vertex.y + vertex.z) || take_word(&rest).size > 0)
        return FAIL(error, "a vertex needs three numbers");
    ARRAY_PUSH(&mesh->vertices, vertex);
    return true;
}

/* The polygon becomes a fan of triangles around its first corner. */
static bool read_polygon(struct span rest, struct navmesh *mesh, struct error *error)
{
    struct mesh_triangle triangle = {0};
    size_t count = 0;

    for (struct span word; (word = take_word(&rest)).size > 0; count++) {
        int64_t index = 0;

        if (!parse_integer(word, &index) || index < 0 || index >= (int64_t)mesh->vertices.count)
            return FAIL(error, "a polygon's corner is none of the %zu vertices before it",
                        mesh->vertices.count);
        triangle.corners[1] = triangle.corners[2];
        triangle.corners[count == 0 ? 0 : 2] = (uint32_t)index;
        if (mesh->triangles.count == NAVMESH_MOST_TRIANGLES)
            return FAIL(error, "there are more than %d triangles", NAVMESH_MOST_TRIANGLES);
        if (count >= 2)
            ARRAY_PUSH(&mesh->triangles, triangle);
    }
    return count >= 3 || FAIL(error, "a polygon needs three corners");
}

static bool read_line(struct span rest, struct navmesh *mesh, struct error *error)
{
    const struct span kind = take_word(&rest);

    if (span_equal(kind, SPAN("v")))
        return read_vertex(rest, mesh, error);
    if (span_equal(kind, SPAN("p")))
        return read_polygon(rest, mesh, error);
    return kind.size == 0 || FAIL(error, "a navmesh's lines start with v or p");
}

bool navmesh_parse(struct span text, struct navmesh *mesh, struct error *error)
{
    struct text_line line;

    for (size_t number = 1; text_take_line(&text, &line); number++)
        if (!read_line(line.text, mesh, error))
            return FAIL_WRAP(error, "line %zu", number);
    return mesh->triangles.count > 0 || FAIL(error, "it has no polygons");
}

bool navmesh_load(const char *path, struct navmesh *mesh, struct error *error)
{
    struct buffer text = {0};
    const bool is_read = text_file_load(path, NAVMESH_MOST_BYTES, &text, error) &&
                         navmesh_parse(buffer_span(&text), mesh, error);

    buffer_free(&text);
    return is_read || FAIL_WRAP(error, "%s", path);
}

void navmesh_free(struct navmesh *mesh)
{
    free(mesh->vertices.items);
    free(mesh->triangles.items);
}
