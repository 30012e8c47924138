#include "system/windows/native.h"

#include "system/process.h"

#include <io.h>
#include <wchar.h>

enum { LONGEST_TEXT = 32767 }; /* of a command line, and of PATH */

typedef struct command {
    wchar_t program[FRAG_MAX_PATH];
    wchar_t line[LONGEST_TEXT + 1];
} command;

/* Not CreateProcess's own search, which starts in the current folder. Only an .exe will do, as a
 * batch file would have cmd.exe read the words. */
static bool find_program(command *run, const char *name) {
    wchar_t wide[FRAG_MAX_PATH + 4], *folders = run->line;
    if (!frag_widen(wide, FRAG_MAX_PATH, name)) return false;
    if (!frag_has_extension(name, "exe")) wcscat(wide, L".exe");
    if (!GetEnvironmentVariableW(L"PATH", folders, LONGEST_TEXT + 1)) *folders = L'\0';
    const bool is_path = frag_base_name(name) != name;
    DWORD length = is_path    ? SearchPathW(L".", wide, NULL, FRAG_MAX_PATH, run->program, NULL)
                   : *folders ? SearchPathW(folders, wide, NULL, FRAG_MAX_PATH, run->program, NULL)
                              : 0;
    errno = ENOENT;
    return length > 0 && length < FRAG_MAX_PATH;
}

/* A program splits its own command line. In quotes, backslashes are special only before a quote. */
static char *put_quoted(char *to, const char *word) {
    *to++ = '"';
    for (size_t backslashes = 0;; word++) {
        if (*word == '"' || !*word)
            for (size_t i = 0; i < backslashes + (*word == '"'); i++) *to++ = '\\';
        if (!*word) break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        *to++ = *word;
    }
    *to++ = '"';
    return to;
}

static bool join_words(command *run, char *const words[]) {
    size_t size = 1;
    for (int i = 0; words[i]; i++) size += 2 * strlen(words[i]) + 3;
    char *line = malloc(size), *end = line;
    if (!line) return false;
    for (int i = 0; words[i]; i++) {
        if (i > 0) *end++ = ' ';
        end = put_quoted(end, words[i]);
    }
    *end = '\0';
    bool fits = frag_widen(run->line, LONGEST_TEXT + 1, line);
    free(line);
    return fits;
}

/* The child inherits the three handles alone, or it would hold other children's pipes open. */
static bool create_process(frag_process *process, command *run, HANDLE standard[3]) {
    _Alignas(16) char list[256];
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = standard[0],
                             .hStdOutput = standard[1],
                             .hStdError = standard[2]},
                            (void *)list};
    SIZE_T size = sizeof list;
    if (!frag_succeeded(InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)))
        return false;
    PROCESS_INFORMATION child = {0};
    bool started = frag_succeeded(
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  standard, 3 * sizeof *standard, NULL, NULL) &&
        CreateProcessW(run->program, run->line, NULL, NULL, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW, NULL, NULL,
                       &start.StartupInfo, &child));
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (!started) return false;
    CloseHandle(child.hThread);
    process->native = (intptr_t)child.hProcess;
    return true;
}

static bool spawn(frag_process *process, command *run, const HANDLE standard[3]) {
    HANDLE self = GetCurrentProcess(), inheritable[3];
    int copied = 0;
    while (copied < 3 &&
           frag_succeeded(DuplicateHandle(self, standard[copied], self, &inheritable[copied], 0,
                                          TRUE, DUPLICATE_SAME_ACCESS)))
        copied++;
    bool started = copied == 3 && create_process(process, run, inheritable);
    while (copied > 0) CloseHandle(inheritable[--copied]);
    return started;
}

static bool open_pipe(frag_handle *reader, frag_handle *writer) {
    HANDLE ends[2];
    return frag_succeeded(CreatePipe(&ends[0], &ends[1], NULL, FRAG_PIPE_SIZE)) &&
           frag_handle_adopt(reader, ends[0]) && frag_handle_adopt(writer, ends[1]);
}

bool frag_process_start(frag_process *process, char *const words[], const frag_handle *output) {
    frag_handle its_input = {0}, its_output = {0};
    *process = (frag_process){0};
    command *run = malloc(sizeof *run);
    bool started = run && find_program(run, words[0]) && join_words(run, words) &&
                   (process->log = frag_tmpfile()) && open_pipe(&its_input, &process->input) &&
                   (output || open_pipe(&process->output, &its_output)) &&
                   spawn(process, run,
                         (HANDLE[]){native_of(&its_input), native_of(output ? output : &its_output),
                                    (HANDLE)_get_osfhandle(_fileno(process->log))});
    int cause = errno;
    frag_handle_close(&its_input);
    frag_handle_close(&its_output);
    free(run);
    errno = cause;
    return started;
}

frag_exit frag_process_wait(frag_process *process, frag_stop stop) {
    frag_handle_close(&process->input);
    HANDLE child = (HANDLE)process->native;
    if (!child) return (frag_exit){.lost = true};
    while (WaitForSingleObject(child, FRAG_STOP_POLL_MS) == WAIT_TIMEOUT)
        if (frag_is_stopped(stop)) TerminateProcess(child, 1);
    DWORD status = 0;
    bool known = GetExitCodeProcess(child, &status);
    CloseHandle(child);
    process->native = 0;
    return (frag_exit){(int)status, .lost = !known};
}

void frag_process_release(frag_process *process) {
    if (process->native) TerminateProcess((HANDLE)process->native, 1);
    frag_process_wait(process, (frag_stop){0});
    frag_handle_close(&process->output);
    if (process->log) fclose(process->log);
    process->log = NULL;
}

unsigned long frag_process_id(void) { return GetCurrentProcessId(); }
