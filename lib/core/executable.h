#include "system/memory.h"
#define frag_executable_free frag_pages_free
