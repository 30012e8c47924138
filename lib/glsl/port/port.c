/* From a frag_glsl to C text, under a name that the caller chose. */
#include "glsl/port/print.h"
#include "glsl/runtime/request.h"

#include "core/util.h"

#include <stdlib.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct port_job {
    const frag_glsl *glsl;
    const char *symbol;
    char *text, *header;
} port_job;

/* The transcendentals that the C inlines. More would slow the C compiler for little gain. */
enum { INLINE_BUDGET = 600 };

/* The C undefines any macro of the name, which leaves keywords and what is declared. */
static bool is_taken(const char *symbol) {
    static const char *const prefixes[] = {"frag_", "FRAG_", "port_", "PORT_", "SOFTFRAG_", "__"};
    for (int i = 0; i < FRAG_COUNT(prefixes); i++)
        if (strncmp(symbol, prefixes[i], strlen(prefixes[i])) == 0) return true;
    for (int op = 0; op < IR_OP_COUNT; op++) /* most are in <math.h> too */
        if (frag_ir_operations[op].function && strcmp(symbol, frag_ir_operations[op].function) == 0)
            return true;
    return frag_is_c_keyword(symbol) ||
           glsl_among(symbol, "LANES|NULL|cell_run|defined|free|main|rand|random");
}

static void port(glsl_context *context, void *argument) {
    port_job *job = argument;
    glsl_request request = frag_glsl_request(context, job->glsl);
    const ir_target target = {.inline_budget = INLINE_BUDGET};
    const lir_program *program = frag_glsl_translate(context, &request, &target);
    job->text = strdup(frag_print_file(context, program, job->symbol));
    job->header = strdup(frag_print_header(context, &program->descriptor, job->symbol));
}

frag_status frag_glsl_port_with_header(char **text, char **header, const frag_glsl *glsl,
                                       const char *symbol, frag_error *error) {
    *text = *header = NULL;
    if (!symbol || strspn(symbol, LETTERS) == 0 || symbol[strspn(symbol, LETTERS "0123456789")])
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "'%s' cannot be the name of a C variable",
                         symbol ? symbol : "");
    if (is_taken(symbol))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "C or softfrag's headers use the name '%s'; choose another", symbol);
    port_job job = {glsl, .symbol = symbol};
    frag_status status = frag_glsl_run(port, &job, error);
    if (status == FRAG_OK && job.text && job.header) {
        *text = job.text, *header = job.header;
        return FRAG_OK;
    }
    free(job.text);
    free(job.header);
    FRAG_TRY(status);
    return frag_fail_memory(error);
}

frag_status frag_glsl_port(char **text, const frag_glsl *glsl, const char *symbol,
                           frag_error *error) {
    char *header;
    frag_status status = frag_glsl_port_with_header(text, &header, glsl, symbol, error);
    free(header);
    return status;
}
