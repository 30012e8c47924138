#include "safeguards.h"

#include "command.h"
#include "system/command/console.h"
#include "system/path.h"
#include "system/threads.h"

#include <string.h>

static frag_status add_input(file_set *inputs, const char *path, frag_bytes contents,
                             frag_error *error) {
    if (file_set_find(inputs, path)) return FRAG_OK;
    known_file *input = file_set_add(inputs, path);
    if (!input) return frag_fail_memory(error);
    return frag_color_tag_decode(&input->color, contents.data, contents.size, error);
}

static frag_status note_input(void *inputs, const char *path, frag_bytes contents,
                              frag_error *error) {
    static frag_mutex lock = FRAG_MUTEX_INIT;
    frag_mutex_lock(&lock);
    frag_status status = add_input(inputs, path, contents, error);
    frag_mutex_unlock(&lock);
    return status;
}

void collect_inputs(file_set *inputs) {
    static frag_read_watch watch;
    watch = (frag_read_watch){note_input, inputs, run_stop()};
    frag_watch_reads(&watch);
}

void stop_collecting(void) { frag_watch_reads(NULL); }

/* Writing to a pipe or a device replaces nothing. */
frag_status refuse_overwrite(const file_set *inputs, const char *output, frag_error *error) {
    bool replaces =
        strcmp(output, "-") != 0 && (!frag_exists(output) || frag_is_regular_file(output));
    if (!replaces || !file_set_find(inputs, output)) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "writing %s would replace an input; give another name", output);
}

frag_status refuse_terminal(const char *output, frag_error *error) {
    if (!output || strcmp(output, "-") != 0 || !is_console(stdout)) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "- would write pixels to the terminal; pipe them, or try `softfrag view`");
}
