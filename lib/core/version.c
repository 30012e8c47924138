#include <softfrag/base.h>

#include <stdlib.h>

const char *frag_version(void) { return FRAG_VERSION; }

void frag_free(void *memory) { free(memory); }
