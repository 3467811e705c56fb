#include "os/program.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "os/machine.h"
#include "os/process.h"
#include "os/windows/errand.h"
#include "os/windows/errors.h"

const bool IS_WINDOWS = true;

/* A console outlives the program, and keeps whatever it was set to. */
static UINT console_page;

static void restore_console(void) {
    SetConsoleOutputCP(console_page);
}

static void prepare_stream(FILE *stream) {
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    _setmode(_fileno(stream), _O_BINARY);
    if (GetConsoleMode(handle, &mode))
        SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* Files and output hold the same bytes as on other systems. A crash opens no dialog, for which a
 * run of tests would wait. */
void program_begin(char **words) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    serve_errand(words);
    _fmode = _O_BINARY;
    prepare_stream(stdout);
    prepare_stream(stderr);
    console_page = GetConsoleOutputCP();
    if (console_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
}

/* A file that is dropped on the program gets a console of its own, which would close on the error
 * before anyone had read it. */
void program_end(int status) {
    DWORD sharers[2];
    bool is_watched = stream_is_terminal(stdin) && stream_is_terminal(stderr);
    if (status == 0 || !is_watched || GetConsoleProcessList(sharers, 2) != 1) return;
    fputs("\nPress Enter to close this window.", stderr);
    getchar();
}

bool program_path(char path[PATH_LIMIT]) {
    char called[PATH_LIMIT];
    return GetModuleFileNameA(NULL, called, sizeof called) ? path_resolve(called, path) : failed();
}

int64_t program_id(void) {
    return GetCurrentProcessId();
}

static void CALLBACK ring(void *context, BOOLEAN is_timer) {
    (void)context, (void)is_timer;
    TerminateProcess(GetCurrentProcess(), STATUS_TIMED_OUT);
}

void program_set_alarm(unsigned seconds) {
    enum { LONGEST = 24 * 24 * 60 * 60 };
    static HANDLE timer;
    if (timer) DeleteTimerQueueTimer(NULL, timer, NULL);
    if (seconds == 0 || seconds > LONGEST ||
        !CreateTimerQueueTimer(&timer, NULL, ring, NULL, seconds * 1000, 0, WT_EXECUTEONLYONCE))
        timer = NULL;
}

static atomic_bool caught;
static _Atomic double caught_at;
static void (*notice_interruption)(void);

/* Windows calls this on a new thread. When a console closes, it ends the process as soon as this
 * returns, so this leaves the ending to the main thread. */
static BOOL WINAPI note_event(DWORD event) {
    if (!caught) {
        caught_at = clock_seconds();
        caught = true;
        notice_interruption();
    }
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return clock_seconds() - caught_at <= PATIENCE_SECONDS;
}

void program_catch_interruptions(void (*notice)(void)) {
    bool is_first = !notice_interruption;
    notice_interruption = notice;
    if (is_first) SetConsoleCtrlHandler(note_event, TRUE);
}

bool program_is_interrupted(void) {
    return caught;
}

void program_obey_interruption(void) {
    if (caught) exit((int)STATUS_CONTROL_C_EXIT);
}
