#include "base/system.h"

#include "base/file.h"
#include "base/posix/signals.h"
#include "base/util.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void clock_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

static cpu_set_t processors;

__attribute__((constructor)) static void note_processors(void)
{
    sched_getaffinity(0, sizeof processors, &processors);
}

int system_processors(void)
{
    return CPU_COUNT(&processors) > 0 ? CPU_COUNT(&processors) : 1;
}

void system_use_all_processors(void)
{
    sched_setaffinity(0, sizeof processors, &processors);
}

/* glibc would give each thread a heap, and cannot trim the ends of those. Compilers and drivers,
 * which run on short-lived threads, leave hundreds of megabytes there. */
__attribute__((constructor)) static void share_one_heap(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

void system_return_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

MemoryUse system_memory(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    const char *pages = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (MemoryUse){pages ? strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0,
                       (size_t)usage.ru_maxrss * 1024};
}

bool system_own_path(char *path, size_t size, Error *error)
{
    ssize_t length = readlink("/proc/self/exe", path, size);
    if (length < 0 || (size_t)length >= size)
        return FAIL(error, "cannot find the program's own file: %s",
                    strerror(length < 0 ? errno : ENAMETOOLONG));
    path[length] = '\0';
    return true;
}

bool system_add_user_folder(Text *path, UserFolder folder, Error *error)
{
    const char *variable = folder == USER_CACHE ? "XDG_CACHE_HOME" : "XDG_STATE_HOME";
    const char *chosen = getenv(variable);
    const char *home = getenv("HOME");
    if (chosen && chosen[0] == '/')
        text_add(path, "%s/juliascope/", chosen);
    else if (home && *home)
        text_add(path, "%s/%s/juliascope/", home, folder == USER_CACHE ? ".cache" : ".local/state");
    else
        return FAIL(error, "there is no place for the user's files; set HOME or %s", variable);
    return true;
}

const char *system_library_name(const char *posix, const char *windows)
{
    (void)windows;
    return posix;
}

void *library_open(const char *name, Error *error)
{
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        error_set(error, ERROR_WORK, "%s", dlerror());
    return library;
}

void *library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

static atomic_bool interrupted;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

/* SIGQUIT stays the way to end a program that does not answer. */
static void quit_at_once(int signal_number)
{
    outputs_abandon();
    raise(signal_number);
}

static sigset_t ignored_at_start;

__attribute__((constructor)) static void note_ignored_signals(void)
{
    sigemptyset(&ignored_at_start);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction inherited;
        if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler == SIG_IGN)
            sigaddset(&ignored_at_start, number);
    }
}

/* A signal that was ignored stays ignored, as nohup expects. */
static void catch_unless_ignored(int signal_number, const struct sigaction *action)
{
    if (sigismember(&ignored_at_start, signal_number))
        signal(signal_number, SIG_IGN);
    else
        sigaction(signal_number, action, NULL);
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    for (int index = 0; index < LENGTH(FATAL_SIGNALS); index++)
        catch_unless_ignored(FATAL_SIGNALS[index], &action);
    catch_unless_ignored(
        SIGQUIT, &(struct sigaction){.sa_handler = quit_at_once, .sa_flags = (int)SA_RESETHAND});
    /* A closed pipe or a file size limit then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool interrupt_requested(void)
{
    return interrupted;
}
