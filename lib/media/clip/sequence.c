/* Numbered image files. The lowest number that exists is the first picture. */
#include "media/clip/source.h"

#include "core/file.h"
#include "core/path.h"

#include <softfrag/writer.h>

#include <limits.h>
#include <stdlib.h>

typedef struct sequence {
    frag_source source;
    int first, last, count; /* of the files */
    int next;               /* counted from the first */
    size_t number_at;       /* in a file's name */
} sequence;

static frag_status read_frame(frag_source *source, frag_source_frame *frame, frag_error *error) {
    sequence *files = (sequence *)source;
    frame->start = frame->end = files->next;
    if (files->next == files->count) return FRAG_OK;
    char path[FRAG_MAX_PATH];
    FRAG_TRY(frag_frame_path(path, source->name, files->first + files->next, error));
    frag_reading reading = frag_reading_into(frame);
    FRAG_TRY(frag_read_file(&reading, path, error));
    frame->end = ++files->next;
    return FRAG_OK;
}

static frag_status seek(frag_source *source, double position, frag_error *error) {
    (void)error;
    ((sequence *)source)->next = (int)position;
    return FRAG_OK;
}

/* A pattern may have digits after the frame's number, so each length is tried. */
static bool count_file(void *context, const char *name) {
    sequence *files = context;
    if (strlen(name) <= files->number_at) return true;
    int number = 0;
    for (const char *at = name + files->number_at;
         *at >= '0' && *at <= '9' && number < INT_MAX / 10 - 1; at++) {
        char path[FRAG_MAX_PATH];
        number = 10 * number + (*at - '0');
        if (frag_frame_path(path, files->source.name, number, NULL) != FRAG_OK ||
            strcmp(frag_base_name(path), name) != 0)
            continue;
        if (files->count++ == 0 || number < files->first) files->first = number;
        if (number > files->last) files->last = number;
        break;
    }
    return true;
}

static frag_status find_files(sequence *files, frag_error *error) {
    const char *pattern = files->source.name;
    char low[FRAG_MAX_PATH], high[FRAG_MAX_PATH];
    FRAG_TRY(frag_frame_path(low, pattern, 0, error));
    FRAG_TRY(frag_frame_path(high, pattern, -1, error));
    const size_t folder = (size_t)(frag_base_name(low) - low);
    if (strncmp(low, high, folder) != 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: the number must be in the files' names, not in a folder's", pattern);
    while (low[folder + files->number_at] == high[folder + files->number_at]) files->number_at++;
    low[folder] = '\0';
    if (!frag_visit_folder(folder ? low : ".", count_file, files))
        return frag_fail_errno(error, "cannot read %s", pattern);
    return files->count ? FRAG_OK
                        : frag_fail(error, FRAG_ERROR_SYSTEM, "no file is named like %s", pattern);
}

/* The files are read later and by another thread, so the caller's watch learns of them now. */
static frag_status check_files(const sequence *files, frag_error *error) {
    for (int number = files->first; number <= files->last; number++) {
        char path[FRAG_MAX_PATH];
        FRAG_TRY(frag_frame_path(path, files->source.name, number, error));
        if (!frag_is_regular_file(path))
            return frag_fail(error, FRAG_ERROR_DATA,
                             "%s is missing from a sequence that runs from %d to %d", path,
                             files->first, files->last);
        FRAG_TRY(frag_note_read(path, (frag_bytes){0}, error));
    }
    return FRAG_OK;
}

frag_status frag_sequence_open(frag_source **source, const char *pattern, frag_error *error) {
    sequence *files = frag_source_create(source, sizeof *files, &(frag_istream){.name = pattern});
    if (!files) return frag_fail_memory(error);
    FRAG_TRY(find_files(files, error));
    FRAG_TRY(check_files(files, error));
    frag_source *made = &files->source;
    made->read = read_frame, made->seek = seek;
    made->length = files->count;
    made->seek_cost = 0;
    return FRAG_OK;
}
