#include "command.h"
#include "picture.h"
#include "safeguards.h"

#include <stdio.h>
#include <string.h>

typedef struct comparison {
    frag_tolerance allowed;
    const char *paths[2], *map_path;
    file_set inputs;
    frag_image map;
    frag_difference result;
} comparison;

static frag_status compare(comparison *c, int argc, char **argv, frag_error *error) {
    const option_rule options[] = {
        TOLERANCE_OPTIONS(c->allowed), {"diff", read_text, .to = &c->map_path}, {0}};
    FRAG_TRY(
        parse_arguments(argc, argv, &(syntax){{options}, 2, 2, "two images"}, c->paths, error));
    FRAG_TRY(refuse_terminal(c->map_path, error));
    FRAG_TRY(frag_file_compare(&c->result, c->paths[0], c->paths[1], c->allowed, 0,
                               c->map_path ? &c->map : NULL, error));
    if (c->map_path) FRAG_TRY(refuse_overwrite(&c->inputs, c->map_path, error));
    bool map_on_stdout = c->map_path && strcmp(c->map_path, "-") == 0;
    fprintf(map_on_stdout ? stderr : stdout, "%s\n", c->result.text);
    return c->map.pixels ? save_picture(&c->map, c->map_path, (frag_cpu){0}, error) : FRAG_OK;
}

static int run(int argc, char **argv) {
    frag_error error = {0};
    comparison c = {0};
    collect_inputs(&c.inputs);
    frag_status status = compare(&c, argc, argv, &error);
    stop_collecting();
    file_set_free(&c.inputs);
    frag_image_free(&c.map);
    return status == FRAG_OK && !c.result.same ? EXIT_DIFFERENT : report(status, &error);
}

const command compare_command = {
    "compare", "say whether and how two images differ",
    "usage: softfrag compare A B [options]\n"
    "\n"
    "Compares two images of any formats, alpha included. Exits with 0 if they are the same and 1\n"
    "if not. Images of two sizes are never the same, and a NaN differs from everything.\n"
    "Animations are compared frame by frame, and the first frame that differs is named.\n"
    "\n"
    "  --tolerance LEVELS      let a channel be off by this many 255ths (0)\n"
    "  --max-pixels N          let this many pixels be off by more (0)\n"
    "  --diff FILE             draw where they differ: red to yellow, or blue if within "
    "tolerance\n",
    run};
