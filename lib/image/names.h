/* What an output's name says: its format, and the place of a frame's number. */
#ifndef FRAG_IMAGE_NAMES_H
#define FRAG_IMAGE_NAMES_H

#include <softfrag/writer.h>

#include "core/path.h"

/* The format with a name such as "png", in either case. */
frag_status frag_file_format_from_name(frag_file_format *format, const char *name,
                                       frag_error *error);

/* The format that FRAG_FILE_AUTO stands for with this path. */
frag_status frag_file_format_from_path(frag_file_format *format, const char *path,
                                       frag_error *error);

/* Whether the path has a place for a frame's number. */
bool frag_path_is_sequence(const char *path);

/* The file that a writer opened on `pattern` gives to the frame with this number. */
frag_status frag_frame_path(char path[FRAG_MAX_PATH], const char *pattern, int number,
                            frag_error *error);

#endif
