#include "system/handle.h"
