/* The JSON in the comment that an ISF file starts with. Each reader refuses what is wrong with its
 * value, at that value's line. */
#ifndef FRAG_HOSTS_ISF_HEADER_H
#define FRAG_HOSTS_ISF_HEADER_H

#include "hosts/host.h"
#include "hosts/json.h"

typedef struct isf_header {
    host_build *build;
    const char *copy; /* of the file up to the comment's end, with all but the JSON blanked */
    json root;
} isf_header;

/* Where the JSON would start: at the brace that opens the first comment, or NULL. */
const char *frag_isf_find_header(const char *text);

isf_header frag_isf_read_header(host_build *build);

glsl_place frag_isf_place(const isf_header *header, json value);
#define ISF_ERROR(header, value, ...) \
    HOST_ERROR((header)->build, frag_isf_place(header, value), __VA_ARGS__)

/* A string, or a number as written; "" for anything else. */
const char *frag_isf_text(const isf_header *header, json value);

/* A name that GLSL is to have. `owner` is blamed if there is no value. */
const char *frag_isf_name(const isf_header *header, json value, json owner);

/* A number, a switch, or a string that holds one. False for null, or if there is no value. */
bool frag_isf_number(const isf_header *header, json value, double *number);
bool frag_isf_flag(const isf_header *header, json value);

/* The first object of the root's list of that name, and the object after one. */
json frag_isf_first(const isf_header *header, const char *list);
json frag_isf_next(const isf_header *header, json item);

/* inputs.c: adds the inputs and the imported images to the build's parameters, and returns their
 * declarations. */
const char *frag_isf_declare_inputs(const isf_header *header);

/* The declarations for an image of that name. */
const char *frag_isf_declare_image(const host_build *build, const char *name);

/* size.c: works out an expression for a target's width or height. It may read the frame's size and
 * the step's parameters. On failure, `*end` is where in the text the mistake is, and otherwise
 * NULL. */
double frag_isf_evaluate(const char *expression, const frag_graph_state *step, const char **end);

#endif
