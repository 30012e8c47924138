#include "system/windows/native.h"

#include "system/clock.h"

double frag_seconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void frag_sleep(int milliseconds) { Sleep((DWORD)milliseconds); }
