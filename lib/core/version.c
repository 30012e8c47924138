#include <softfrag/base.h>

const char *frag_version(void) { return FRAG_VERSION; }
