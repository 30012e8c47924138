/* The files that the command has begun. They are kept in one place, so that they take their names
 * together or not at all. */
#ifndef TOOLS_OUTPUTS_H
#define TOOLS_OUTPUTS_H

#include <softfrag.h>

enum { MOST_OUTPUTS = 6 }; /* at a time: a sky's faces */

/* Begins a file, and gives the sink that takes its frames. */
frag_status open_output(const char *path, frag_write_options options, const frag_sink **sink,
                        frag_error *error);

/* Makes a folder for the outputs, unless it exists. It is removed again if they fail. */
frag_status make_output_folder(const char *path, frag_error *error);

/* Finishes the outputs if `status` is FRAG_OK, and otherwise abandons them. Returns the result. */
frag_status close_outputs(frag_status status, frag_error *error);

/* Makes a private folder for files that last as long as the process. `*folder` is absolute. */
frag_status make_scratch_folder(const char **folder, frag_error *error);

/* Removes the unfinished outputs and the scratch folder. */
void clean_up_files(void);

/* The given format, or else the extension's; FRAG_FILE_AUTO if there is neither. `path` may be
 * NULL. */
frag_file_format output_format(const char *path, frag_file_format given);

/* Tells the user if the options have a colour tag that matters, and that the file cannot hold. */
void note_lost_color(const char *path, frag_write_options options);

#endif
