/* The options of `render`, which `view` and the lines of a `test` manifest take too. */
#ifndef TOOLS_REQUEST_H
#define TOOLS_REQUEST_H

#include "difference.h"

/* An option that may be repeated. The items point into the command line. */
typedef struct word_list {
    const char **items;
    int count;
} word_list;

typedef struct request {
    const char *shader;
    frag_job job; /* all but the shader and its parameters; the size is 0 unless given */
    bool size_of_input;
    double duration;
    word_list settings; /* NAME=VALUE */

    const char *output;
    frag_write_options writing;
    bool skip_existing;
    tolerance allowed; /* in a manifest */

    const char *channels[4];
    word_list defines, include_folders;
    bool precise, alpha;
    const char *media;
    bool stand_ins;
    const char *vertex, *mesh;
} request;

/* argv[0] is the command's name, which decides what options are taken. Call request_free after
 * this, also if it fails. */
frag_status request_parse(request *asked, int argc, char **argv, frag_error *error);
void request_free(request *asked);

#endif
