#include "system/clock.h"
