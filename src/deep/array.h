/* A growing array of items of one size. Zero is empty. */
#ifndef DEEP_ARRAY_H
#define DEEP_ARRAY_H

#include <stddef.h>
#include <stdlib.h>

typedef struct {
    void *items;
    int count, capacity;
} Array;

/* Returns the first of `added` new items, which are not set, or NULL if memory has run out. */
static inline void *array_extend(Array *array, size_t item_size, int added)
{
    if (array->count + added > array->capacity) {
        int capacity = array->count + added + array->count / 2 + 1024;
        void *grown = realloc(array->items, (size_t)capacity * item_size);
        if (!grown)
            return NULL;
        array->items = grown;
        array->capacity = capacity;
    }
    array->count += added;
    return (char *)array->items + (size_t)(array->count - added) * item_size;
}

#endif
