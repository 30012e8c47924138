/* The options of `render`, which `view` and the lines of a `test` manifest take too. */
#ifndef TOOLS_REQUEST_H
#define TOOLS_REQUEST_H

#include "options.h"

typedef struct request {
    const char *shader;
    frag_job job; /* all but the shader and its parameters; what is not given is 0 */
    bool size_of_input;
    bool is_part; /* of a longer run, as it names its first frame */
    double duration, overlap;
    word_list settings; /* NAME=VALUE */

    const char *output;
    frag_write_options writing;
    bool skip_existing, mute;
    frag_tolerance allowed; /* in a manifest */

    frag_program_options opening; /* less the lists, and what the job has */
    word_list defines, include_folders;
} request;

/* Which options are taken: always those for the shader and the time, then for the picture too, and
 * for a tolerance or for the output. */
typedef enum request_kind { REQUEST_SHADER, REQUEST_GOLDEN, REQUEST_RENDER } request_kind;

/* argv[0] is the command's name. Call request_free after this, also if it fails. */
frag_status request_parse(request *asked, request_kind kind, int argc, char **argv,
                          frag_error *error);

/* The same for the shader, the time and the picture, with a command's own options. */
frag_status request_parse_with(request *asked, const option_rule *own, int argc, char **argv,
                               frag_error *error);

/* The output's; FRAG_FILE_AUTO if there is no output, or no such format. */
frag_file_format request_format(const request *asked);

void request_free(request *asked);

#endif
