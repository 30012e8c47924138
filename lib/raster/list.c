#include "raster/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool frag_list_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size) {
    if (total < 2 * *capacity) total = 2 * *capacity;
    if (total > SIZE_MAX / 2 / item_size) return false;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = realloc(items, total * item_size);
    if (!items) return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = total;
    return true;
}
