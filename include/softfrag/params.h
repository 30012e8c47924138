/* Setting a shader's parameters by name, and changing them over time. */
#ifndef SOFTFRAG_PARAMS_H
#define SOFTFRAG_PARAMS_H

#include <softfrag/descriptor.h>

/* Fills the shader's parameter struct, of shader->params_size bytes, with its defaults. */
FRAG_API void frag_params_init(const frag_shader *shader, void *params);

/* NULL if there is none; the message then suggests the nearest. */
FRAG_API const frag_param *frag_param_find(const frag_shader *shader, const char *name,
                                           frag_error *error);

/* The components of a vector, of a matrix's column, or of an array's element; 1 for a scalar. */
FRAG_API int frag_param_rows(const frag_param *param);

/* A parameter's fields by name, for bindings. The texts are "name", "help", "choices", "type" (such
 * as "float" or "cubemap") and "role" (such as "none" or "mouse"), each "" if it has none. The
 * numbers are "count", "rows", "columns", "length", "channel", "min", "max" and "unused". Any other
 * name gives NULL or NaN. */
FRAG_API const char *frag_param_text(const frag_param *param, const char *field);
FRAG_API double frag_param_number(const frag_param *param, const char *field);

/* Sets a parameter from text: "0.5", "1,0.9,0.7", "#ffe6b3", "true" or the name of a choice. One
 * number sets every component. On failure nothing changes. */
FRAG_API frag_status frag_param_parse(const frag_shader *shader, void *params, const char *name,
                                      const char *text, frag_error *error);

#define FRAG_MAX_KEY_VALUES 16

/* A parameter's value at a time. Between two keys numbers move linearly (whole ones are rounded),
 * and switches and choices wait for the later key; before the first key and after the last, the
 * value holds. Keys may come in any order. */
typedef struct frag_key {
    const char *name;
    double time;
    double value[FRAG_MAX_KEY_VALUES];
} frag_key;

/* Reads "VALUE@SECONDS", with the value as for frag_param_parse. */
FRAG_API frag_status frag_key_parse(const frag_shader *shader, frag_key *key, const char *name,
                                    const char *text, frag_error *error);

#endif
