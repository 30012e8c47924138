#include "artifact.h"

#include "system/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct receipt {
    char path[FRAG_MAX_PATH];
    char text[64];
} receipt;

static receipt receipt_for(const char *path) {
    receipt made = {0};
    const char *name = frag_base_name(path);
    snprintf(made.path, sizeof made.path, "%.*s.%s.softfrag", (int)(name - path), path, name);
    return made;
}

static uint32_t fnv1a(frag_bytes file) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < file.size; i++) hash = (hash ^ (uint8_t)file.data[i]) * 16777619U;
    return hash;
}

static frag_status add_checksum(receipt *made, const char *path, frag_error *error) {
    frag_bytes file;
    FRAG_TRY(frag_file_read(path, FRAG_MAX_IMAGE_FILE, &file, error));
    snprintf(made->text, sizeof made->text, "softfrag test wrote %zu bytes, FNV-1a %08x\n",
             file.size, fnv1a(file));
    free(file.data);
    return FRAG_OK;
}

frag_status record_artifact(const char *path, frag_error *error) {
    receipt made = receipt_for(path);
    FRAG_TRY(add_checksum(&made, path, error));
    return frag_file_save(made.path, made.text, strlen(made.text), error);
}

static frag_status remove_if_unchanged(const char *path, receipt *now, frag_error *error) {
    frag_bytes kept;
    FRAG_TRY(add_checksum(now, path, error));
    FRAG_TRY(frag_file_read(now->path, FRAG_MAX_IMAGE_FILE, &kept, error));
    if (strcmp(kept.data, now->text) == 0) frag_remove_file(path);
    free(kept.data);
    return FRAG_OK;
}

frag_status remove_artifact(const char *path, frag_error *error) {
    receipt now = receipt_for(path);
    if (!frag_is_regular_file(now.path)) return FRAG_OK;
    if (frag_is_regular_file(path)) FRAG_TRY(remove_if_unchanged(path, &now, error));
    frag_remove_file(now.path);
    return FRAG_OK;
}
