/* The JSON reader, and with the same bytes the scan for wiring and the volumes. */
#include "hosts/shadertoy/project.h"
#include "hosts/shadertoy/media.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_links(const toy_description *description) {
    const int image = description->pass_count - 1;
    if (description->passes[image].role != TOY_IMAGE) abort();
    for (int i = 0; i <= image; i++)
        for (int channel = 0; channel < TOY_CHANNELS; channel++) {
            const toy_input *input = &description->passes[i].inputs[channel];
            if (input->origin == TOY_PASS && (input->pass < 0 || input->pass >= image)) abort();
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
        check_links(&project->description);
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
