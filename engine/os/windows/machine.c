#include "os/machine.h"

#include <process.h>
#include <stdlib.h>
#include <windows.h>

double clock_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

int machine_cores(void) {
    DWORD_PTR allowed, present;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present)) return 0;
    return __builtin_popcountll(allowed);
}

static unsigned __stdcall run_thread(void *argument) {
    const Thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool thread_start(Thread *thread) {
    thread->handle = _beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != 0;
}

void thread_join(Thread *thread) {
    WaitForSingleObject((HANDLE)thread->handle, INFINITE);
    CloseHandle((HANDLE)thread->handle);
}

void thread_yield(void) {
    SwitchToThread();
}

/* Sleep(1) would last for a whole tick of the scheduler, which is 15.6 ms. */
void thread_nap(void) {
    Sleep(0);
}

/* What _aligned_malloc gives cannot go to `free`. The Makefile has the assembler use no instruction
 * that needs more alignment than this has. */
void *memory_allocate(size_t alignment, size_t size) {
    (void)alignment;
    return malloc(size);
}

/* Large pages need a privilege that programs do not usually hold. */
void memory_prefer_huge_pages(void *memory, size_t size) {
    (void)memory, (void)size;
}
