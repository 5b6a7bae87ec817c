/* SQL functions that take a line apart. Each gives NULL for what is not there. */
#include "analyze/sql/lines.h"

#include "lib/protocol/message.h"
#include "lib/util/alloc.h"
#include "lib/util/parse.h"

static struct span text_of(sqlite3_value *value)
{
    const char *const text = (const char *)sqlite3_value_text(value);

    return text ? (struct span){text, (size_t)sqlite3_value_bytes(value)} : SPAN("");
}

/* A number comes as a number, so that it compares and sums as one. 007 is a name. */
static void attribute(sqlite3_context *result, int argc, sqlite3_value **argv)
{
    struct span value;
    int64_t integer = 0;
    double number = 0;

    (void)argc;
    if (!message_find(text_of(argv[0]), text_of(argv[1]), &value))
        return;
    const bool is_padded = value.size > 1 && value.data[0] == '0' && value.data[1] != '.';
    if (!is_padded && parse_integer(value, &integer))
        sqlite3_result_int64(result, integer);
    else if (!is_padded && parse_number(value, &number))
        sqlite3_result_double(result, number);
    else
        sqlite3_result_text(result, value.data, (int)value.size, SQLITE_TRANSIENT);
}

static void coordinate(sqlite3_context *result, int argc, sqlite3_value **argv)
{
    const char *const name = sqlite3_user_data(result);
    struct vector vector;

    (void)argc;
    if (value_vector(text_of(argv[0]), &vector))
        sqlite3_result_double(
            result, (double[]){vector.x, vector.y, vector.z}[name[strlen(name) - 1] - 'x']);
}

int lines_add_functions(sqlite3 *db)
{
    static char coordinates[][sizeof "vector_x"] = {"vector_x", "vector_y", "vector_z"};
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    int status = sqlite3_create_function(db, "attribute", 2, flags, NULL, attribute, NULL, NULL);

    for (size_t i = 0; i < COUNT_OF(coordinates) && status == SQLITE_OK; i++)
        status = sqlite3_create_function(db, coordinates[i], 1, flags, coordinates[i], coordinate,
                                         NULL, NULL);
    return status;
}
