#include "base/system.h"

#include "base/windows/failure.h"

#include <malloc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <windows.h>

#include <psapi.h>

static UINT console_code_page;

__attribute__((constructor)) static void prepare_process(void)
{
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    /* A DLL that came with a folder of scenes must not be taken for a driver. */
    SetDllDirectoryA("");
    /* A library that does not load is an error to report, not a dialogue to wait on. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
}

/* The console outlives the program, so its settings are put back. */
__attribute__((destructor)) static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

double clock_now(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

/* Windows sleeps for a tick of up to 16 ms or not at all, so a shorter pause only yields. */
void clock_sleep(double seconds)
{
    Sleep((DWORD)fmax(seconds * 1e3, 0));
}

int system_processors(void)
{
    DWORD_PTR ours = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &ours, &all);
    return ours ? __builtin_popcountll(ours) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void system_use_all_processors(void)
{
    /* Here a new thread takes the process's processors, not its creator's. */
}

void system_return_memory(void)
{
    _heapmin();
}

MemoryUse system_memory(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (MemoryUse){counters.WorkingSetSize, counters.PeakWorkingSetSize};
}

bool system_own_path(char *path, size_t size, Error *error)
{
    DWORD length = GetModuleFileNameA(NULL, path, (DWORD)size);
    return (length > 0 && length < size) ||
           FAIL(error, "cannot find the program's own file: %s", windows_failure());
}

bool system_add_user_folder(Text *path, UserFolder folder, Error *error)
{
    const char *data = getenv("LOCALAPPDATA");
    if (!data || !*data)
        return FAIL(error, "there is no place for the user's files; set LOCALAPPDATA");
    text_add(path, "%s/juliascope/%s", data, folder == USER_CACHE ? "cache/" : "");
    return true;
}

const char *system_library_name(const char *posix, const char *windows)
{
    (void)posix;
    return windows;
}

void *library_open(const char *name, Error *error)
{
    HMODULE library = LoadLibraryA(name);
    if (!library)
        error_set(error, ERROR_WORK, "%s: %s", name, windows_failure());
    return library;
}

void *library_symbol(void *library, const char *name)
{
    return __extension__(void *) GetProcAddress(library, name);
}

static atomic_bool interrupted;

static BOOL WINAPI note_interrupt(DWORD event)
{
    interrupted = true;
    /* A console or session that is closing ends the process when this returns, or after five
     * seconds. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void interrupt_catch(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool interrupt_requested(void)
{
    return interrupted;
}
