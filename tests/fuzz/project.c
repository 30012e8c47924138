/* The JSON reader and the scheduler, and with the same bytes the scan for wiring and the volumes.
 */
#include "shadertoy/project.h"
#include "shadertoy/media.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_schedule(frag_project *project) {
    frag_toy_schedule(project);
    const toy_pass *passes = project->description.passes;
    if (passes[project->image].role != TOY_IMAGE) abort();
    for (int i = 0; i <= project->image; i++)
        for (int channel = 0; channel < TOY_CHANNELS; channel++) {
            const toy_input *input = &passes[i].inputs[channel];
            if (input->origin != TOY_PASS) continue;
            if (input->pass < 0 || input->pass >= project->image) abort();
            if (project->stages[input->pass].history < project->stages[i].history) abort();
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    frag_project *project = calloc(1, sizeof *project);
    if (!text || !project) abort();
    memcpy(text, data, size);
    frag_error error;
    if (frag_toy_read_json(&project->description, "", text, size, size % 4 ? NULL : "inputs",
                           &error) == FRAG_OK)
        check_schedule(project);
    frag_project_free(project);
    frag_toy_has_wiring(text);

    FILE *file = fmemopen(text, size + 1, "rb");
    if (!file) abort();
    frag_texture volume;
    frag_toy_volume_read(&volume, file, (frag_cpu){0}, &error);
    frag_texture_free(&volume);
    fclose(file);
    free(text);
    return 0;
}
