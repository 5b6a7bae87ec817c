/* Growable arrays of any type. A zeroed array is empty; free(array.items) releases it. */
#ifndef GBTAPE_UTIL_ARRAY_H
#define GBTAPE_UTIL_ARRAY_H

#include <stddef.h>
#include <string.h>

#include "lib/util/alloc.h"

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): items can be any type. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends a value, which must not be read from the array itself: the items may move. */
#define ARRAY_PUSH(array, ...)                                                                     \
    ((array)->items = array_make_room((array)->items, (array)->count, &(array)->capacity,          \
                                      sizeof *(array)->items),                                     \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

/* Likewise, but in front of the item at `index`. */
#define ARRAY_INSERT(array, index, ...)                                                            \
    ((array)->items = array_make_room((array)->items, (array)->count, &(array)->capacity,          \
                                      sizeof *(array)->items),                                     \
     memmove((array)->items + (index) + 1, (array)->items + (index),                               \
             ((array)->count++ - (index)) * sizeof *(array)->items),                               \
     (array)->items[index] = (__VA_ARGS__))

/* Appends all items of another array of the same type. */
#define ARRAY_APPEND(array, other)                                                                 \
    for (size_t item_ = 0; item_ < (other)->count; item_++)                                        \
    ARRAY_PUSH(array, (other)->items[item_])

/* Removes `how_many` items from `index` on, keeping the order of the rest. */
#define ARRAY_REMOVE(array, index, how_many)                                                       \
    array_close_up((array)->items, &(array)->count, index, how_many, sizeof *(array)->items)

/* qsort may not be given the NULL of an empty array. */
#define ARRAY_SORT(array, compare)                                                                 \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)   \
                        : (void)0)
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

static inline void *array_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items != NULL && count < *capacity)
        return items;
    *capacity = count < 4 ? 8 : count * 2;
    return xreallocarray(items, *capacity, item_size);
}

static inline void array_close_up(void *items, size_t *count, size_t index, size_t how_many,
                                  size_t item_size)
{
    char *const bytes = items;

    *count -= how_many;
    if (how_many > 0 && index < *count)
        memmove(bytes + index * item_size, bytes + (index + how_many) * item_size,
                (*count - index) * item_size);
}

#endif
