/* An array that grows. Start with zeros, and free `items`. */
#ifndef FRAG_RASTER_LIST_H
#define FRAG_RASTER_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define FRAG_LIST(type)         \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Makes room for `total` items in all. False if memory ran out, and the list is as it was. */
#define frag_list_reserve(list, total) \
    ((total) <= (list)->capacity ||    \
     frag_list_grow(&(list)->items, &(list)->capacity, total, sizeof *(list)->items))

/* Appends an item, or returns false. */
#define frag_list_add(list, ...)                   \
    (frag_list_reserve(list, (list)->count + 1) && \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))

bool frag_list_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size);

#endif
