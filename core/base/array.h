/* Growable arrays of any type, and small helpers for sizes. */
#ifndef CORE_BASE_ARRAY_H
#define CORE_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/param.h> /* MIN, MAX */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An array starts zeroed and is released with free(array.items). */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Both are false, with the array unchanged, if memory runs out. */
#define ARRAY_RESERVE(array, wanted)                                                               \
    ((wanted) <= (array)->capacity ||                                                              \
     array_grow(&(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE((array), (array)->count + 1) &&                                                 \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

bool array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);

static inline size_t divide_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit;
}

static inline size_t round_up(size_t size, size_t unit) {
    return divide_up(size, unit) * unit;
}

#endif
