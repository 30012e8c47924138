#include <softfrag/glsl.h>

#include "core/cpu.h"
#include "glsl/codegen/machine.h"
#include "system/memory.h"

bool frag_glsl_has_machine_code(frag_isa isa) {
    if (!frag_isa_supported(isa) || !frag_machine_for(isa ? isa : frag_isa_best())) return false;
    void *page = frag_executable_create("", 1);
    frag_pages_free(page, 1);
    return page != NULL;
}
