#include "os/process.h"

#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "os/machine.h"
#include "os/program.h"
#include "os/windows/errand.h"
#include "os/windows/errors.h"

enum { COMMAND_LIMIT = 32767, PIPE_SIZE = 1 << 20 };

static const char ERRAND_FLAG[] = "--carom-errand";

/* Quotes a word as the C runtime will read it back: backslashes are doubled only before a quote. */
static char *quote(char *to, const char *word) {
    *to++ = '"';
    for (size_t backslashes = 0;; word++) {
        if (*word == '"' || !*word) {
            size_t added = backslashes + (*word == '"');
            to = (char *)memset(to, '\\', added) + added;
        }
        if (!*word) break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        *to++ = *word;
    }
    *to++ = '"';
    return to;
}

static bool join_words(const char *const *words, char line[COMMAND_LIMIT]) {
    char *end = line;
    for (; *words; words++) {
        errno = E2BIG;
        if ((end - line) + 2 * strlen(*words) + 4 > COMMAND_LIMIT) return false;
        if (end > line) *end++ = ' ';
        end = quote(end, *words);
    }
    *end = 0;
    return true;
}

static void let_inherit(HANDLE handle) {
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
}

/* `input` and `group` may be NULL. A process in a group waits until it has been put there. */
static bool start(Process *process, const char *const *words, HANDLE input, HANDLE group) {
    char line[COMMAND_LIMIT];
    HANDLE output, child_output;
    if (!join_words(words, line)) return false;
    if (!CreatePipe(&output, &child_output, NULL, PIPE_SIZE)) return failed();
    HANDLE nowhere = CreateFileA("NUL", GENERIC_READ | GENERIC_WRITE,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    STARTUPINFOA streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input ? input : nowhere,
                            .hStdOutput = child_output,
                            .hStdError = group ? nowhere : child_output};
    let_inherit(streams.hStdInput);
    let_inherit(streams.hStdOutput);
    let_inherit(streams.hStdError);
    PROCESS_INFORMATION child;
    bool started = CreateProcessA(NULL, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL,
                                  &streams, &child) ||
                   failed();
    CloseHandle(nowhere);
    CloseHandle(child_output);
    if (!started) {
        CloseHandle(output);
        return false;
    }
    if (group) AssignProcessToJobObject(group, child.hProcess);
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
    *process = (Process){
        .id = (intptr_t)child.hProcess, .output = (intptr_t)output, .group = (intptr_t)group};
    return true;
}

bool process_start(Process *process, const char *const *words) {
    return start(process, words, NULL, NULL);
}

static void limit_group(HANDLE group, DWORD flags, size_t bytes) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags,
                                                   .ProcessMemoryLimit = bytes};
    SetInformationJobObject(group, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* The group ends when its handle is closed, which Carom's own end does too. */
bool process_start_confined(Process *process, const char *const *words, unsigned seconds) {
    (void)seconds;
    HANDLE group = CreateJobObjectA(NULL, NULL);
    if (!group) return failed();
    limit_group(group, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, 0);
    if (start(process, words, NULL, group)) return true;
    CloseHandle(group);
    return false;
}

static bool transfer_all(HANDLE pipe, void *data, size_t size, bool is_writing) {
    for (DWORD count; size > 0; size -= count, data = (char *)data + count) {
        DWORD piece = size < PIPE_SIZE ? (DWORD)size : PIPE_SIZE;
        if (is_writing ? !WriteFile(pipe, data, piece, &count, NULL)
                       : !ReadFile(pipe, data, piece, &count, NULL) || count == 0)
            return false;
    }
    return true;
}

/* The program may lie at another address in the child, so the errand's functions move with it. */
typedef struct {
    Errand errand;
    uintptr_t program;
} Request;

bool process_start_errand(Process *process, const Errand *errand) {
    char program[PATH_LIMIT];
    HANDLE child_input, input;
    errno = ENOSYS;
    if (!errand->size || !program_path(program)) return false;
    if (!CreatePipe(&child_input, &input, NULL, PIPE_SIZE)) return failed();
    bool started = start(process, (const char *[]){program, ERRAND_FLAG, NULL}, child_input, NULL);
    CloseHandle(child_input);
    /* A child that dies before it has read everything is found out by its missing reply. */
    Request request = {*errand, (uintptr_t)GetModuleHandleA(NULL)};
    if (started && transfer_all(input, &request, sizeof request, true))
        transfer_all(input, errand->data, errand->size, true);
    CloseHandle(input);
    return started;
}

static struct {
    HANDLE group;
    size_t bytes;
    double deadline;
} allowance;

void errand_allow(size_t bytes, unsigned seconds) {
    allowance.bytes += bytes;
    allowance.deadline += seconds;
    limit_group(allowance.group, JOB_OBJECT_LIMIT_PROCESS_MEMORY, allowance.bytes);
    double left = allowance.deadline - clock_seconds();
    program_set_alarm(left < 1 ? 1 : (unsigned)left);
}

bool errand_send(const void *data, size_t size) {
    return transfer_all(GetStdHandle(STD_OUTPUT_HANDLE), (void *)data, size, true);
}

void serve_errand(char **words) {
    if (!words[0] || !words[1] || strcmp(words[1], ERRAND_FLAG) != 0) return;
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    Request request;
    Errand *errand = &request.errand;
    if (!transfer_all(input, &request, sizeof request, false) ||
        !(errand->data = malloc(errand->size)) ||
        !transfer_all(input, errand->data, errand->size, false))
        _exit(1);
    uintptr_t shift = (uintptr_t)GetModuleHandleA(NULL) - request.program;
    errand->run = (void (*)(const Errand *))((uintptr_t)errand->run + shift);
    errand->task = (void (*)(void))((uintptr_t)errand->task + shift);
    allowance.group = CreateJobObjectA(NULL, NULL);
    AssignProcessToJobObject(allowance.group, GetCurrentProcess());
    allowance.deadline = clock_seconds();
    errand_allow(errand->size + errand->bytes, errand->seconds);
    errand->run(errand);
    _exit(0);
}

/* A pipe of this kind cannot be waited for, so this waits for the process instead, briefly. */
ptrdiff_t process_read(Process *process, void *buffer, size_t size) {
    HANDLE child = (HANDLE)process->id, output = (HANDLE)process->output;
    if (!process->has_ended) {
        DWORD waiting = 0;
        process->has_ended = WaitForSingleObject(child, 0) != WAIT_TIMEOUT;
        if (!PeekNamedPipe(output, NULL, 0, NULL, &waiting, NULL)) return 0;
        process->unread = waiting;
    }
    if (process->unread == 0) {
        WaitForSingleObject(child, 2);
        return process->has_ended ? 0 : PROCESS_IS_SILENT;
    }
    DWORD count = (DWORD)(size < process->unread ? size : process->unread);
    if (!ReadFile(output, buffer, count, &count, NULL)) return 0;
    process->unread -= count;
    return count;
}

int process_finish(Process *process) {
    static const DWORD FIRST_EXCEPTION = 0x80000000, LAST_EXCEPTION = 0xcfffffff;
    HANDLE child = (HANDLE)process->id;
    CloseHandle((HANDLE)process->output);
    if (process->group) {
        TerminateJobObject((HANDLE)process->group, 1);
        CloseHandle((HANDLE)process->group);
    }
    DWORD status = 1;
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    if (status == STATUS_CONTROL_C_EXIT) return STATUS_INTERRUPTED;
    return status >= FIRST_EXCEPTION && status <= LAST_EXCEPTION ? STATUS_CRASHED : (int)status;
}
