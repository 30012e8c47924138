/* One case of `test`: its golden, what it rendered, and what is written if the two differ. */
#ifndef TOOLS_GOLDEN_H
#define TOOLS_GOLDEN_H

#include "file_set.h"
#include "request.h"

typedef struct golden_case {
    const char *name; /* of the golden */
    int line;
    const char *scratch; /* the folder that holds what it rendered */
    frag_write_options writing;
    frag_tolerance allowed;
    bool has_golden, same;
    struct golden_case *next;
} golden_case;

/* Checks the golden's name against the request, and takes the options that the case needs later. */
frag_status golden_prepare(golden_case *c, const request *asked, frag_error *error);

/* Renders the case and compares it, writing only to the scratch folder. Unless it is `updating`, it
 * prints a failure. The files that the shader reads join `inputs`. */
frag_status golden_run(golden_case *c, request *asked, file_set *inputs, bool updating,
                       frag_error *error);

/* The files that a suite needs, which artifacts must leave alone. */
typedef struct suite_files {
    file_set inputs, goldens;
} suite_files;

frag_status golden_clear_artifacts(const golden_case *c, const suite_files *files,
                                   frag_error *error);

/* For a case that differs. */
frag_status golden_write_artifacts(const golden_case *c, const suite_files *files,
                                   frag_error *error);
frag_status golden_update(const golden_case *c, frag_error *error);

#endif
