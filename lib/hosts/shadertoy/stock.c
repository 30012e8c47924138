#include "hosts/paths.h"
#include "hosts/shadertoy/media.h"

#include "core/util.h"

#include <string.h>

/* Shadertoy names a file by its hash, of which these are the first digits. Older projects have the
 * second name. */
static const struct {
    const char *hash, *old_name;
    toy_stock stock;
} known[] = {
    {"0a40562379b63", "tex10.png", {64, 1, true}},   /* grey noise, small */
    {"0c7bf5fe9462d", "tex12.png", {256, 1, true}},  /* grey noise, medium */
    {"3083c722c0c73", "tex11.png", {64, 4, true}},   /* RGBA noise, small */
    {"f735bee5b64ef", "tex16.png", {256, 4, true}},  /* RGBA noise, medium */
    {"cb49c003b4543", NULL, {1024, 4, true}},        /* blue noise */
    {"85a6d68622b36", "tex15.png", {8, 1, true}},    /* Bayer matrix */
    {"ad56fba948dfb", "tex19.png", {512, 1, false}}, /* pebbles */
};
static const char grey_volume[] = "27012b4eadd0c";

static bool starts(const char *name, const char *hash) {
    return strncmp(name, hash, strlen(hash)) == 0;
}

toy_stock frag_toy_stock(const char *file, frag_texture_kind kind) {
    const char *name = frag_base_name(file);
    if (kind == FRAG_TEXTURE_3D) return (toy_stock){32, starts(name, grey_volume) ? 1 : 4, true};
    if (kind == FRAG_TEXTURE_CUBE) return (toy_stock){128, 3, false};
    for (int i = 0; i < FRAG_COUNT(known); i++)
        if (starts(name, known[i].hash) ||
            (known[i].old_name && strstr(file, "presets/") && !strcmp(name, known[i].old_name)))
            return known[i].stock;
    return (toy_stock){512, 3, false};
}
