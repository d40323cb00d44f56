#include "backend/cuda/nvrtc.h"

#include "backend/symbols.h"
#include "base/system.h"
#include "base/text.h"
#include "base/util.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_CAPABILITIES = 256,
};

#define NVRTC_FUNCTIONS(F)                                                                   \
    F(nvrtcVersion, int *major, int *minor)                                                  \
    F(nvrtcGetSupportedArchs, int *capabilities)                                             \
    F(nvrtcCreateProgram, void **program, const char *source, const char *name, int headers, \
      const char *const *texts, const char *const *names)                                    \
    F(nvrtcCompileProgram, void *program, int count, const char *const *options)             \
    F(nvrtcGetProgramLogSize, void *program, size_t *size)                                   \
    F(nvrtcGetProgramLog, void *program, char *log)                                          \
    F(nvrtcGetCUBINSize, void *program, size_t *size)                                        \
    F(nvrtcGetCUBIN, void *program, char *code)                                              \
    F(nvrtcGetPTXSize, void *program, size_t *size)                                          \
    F(nvrtcGetPTX, void *program, char *code)                                                \
    F(nvrtcDestroyProgram, void **program)

typedef struct {
    NVRTC_FUNCTIONS(STATUS_MEMBER)
} Nvrtc;

#define NVRTC_SYMBOL(name, ...) {#name, offsetof(Nvrtc, name)},

static Nvrtc nvrtc;
static bool usable;

static bool load_from(const char *name)
{
    static const Symbol symbols[] = {NVRTC_FUNCTIONS(NVRTC_SYMBOL){0}};
    Error ignored;
    void *library = library_open(name, &ignored);
    return library && !symbols_bind(&nvrtc, library, symbols);
}

static void load(void)
{
    static const char *const names[][2] = {
        {"libnvrtc.so.13", "nvrtc64_130_0.dll"},
        {"libnvrtc.so.12", "nvrtc64_120_0.dll"},
        {"libnvrtc.so.11.2", "nvrtc64_112_0.dll"},
        {"/usr/local/cuda/lib64/libnvrtc.so", "nvrtc.dll"},
    };
    const char *chosen = getenv("JULIASCOPE_NVRTC");
    usable = chosen && load_from(chosen);
    for (int place = 0; !chosen && !usable && place < LENGTH(names); place++)
        usable = load_from(system_library_name(names[place][0], names[place][1]));
}

bool nvrtc_find(int *version, Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!usable) {
        error_set(error, ERROR_WORK,
                  "CUDA cannot compile without NVRTC; install the CUDA Toolkit, or set "
                  "JULIASCOPE_NVRTC to the library's path");
        error->from_gpu = true;
        return false;
    }
    int major = 0;
    int minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    if (version)
        *version = 1000 * major + 10 * minor;
    return true;
}

/* The newest that the compiler knows and the card can run, or 0. */
static int nearest_capability(int capability)
{
    int known[MOST_CAPABILITIES] = {0};
    nvrtc.nvrtcGetSupportedArchs(known);
    int best = 0;
    for (int place = 0; place < MOST_CAPABILITIES; place++)
        best = known[place] <= capability && known[place] > best ? known[place] : best;
    return best;
}

static char *fetch(void *program, int (*measure)(void *, size_t *), int (*copy)(void *, char *),
                   Error *error)
{
    size_t size = 0;
    measure(program, &size);
    char *bytes = calloc(size + 1, 1);
    if (bytes)
        copy(program, bytes);
    else
        (void)OUT_OF_MEMORY(error);
    return bytes;
}

static bool report(void *program, bool compiled, Error *error)
{
    char *log = fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog, error);
    if (!log)
        return false;
    const char *messages = string_trim(log);
    if (!compiled)
        error_set(error, ERROR_INPUT, "the kernel does not compile:\n%s", messages);
    else if (*messages)
        fprintf(stderr, "%s\n", messages);
    free(log);
    return compiled;
}

void *nvrtc_compile(const char *source, int capability, char **own_ptx, Error *error)
{
    if (!nvrtc_find(NULL, error))
        return NULL;
    int target = nearest_capability(capability);
    if (target == 0) {
        error_set(error, ERROR_WORK, "this NVRTC is too new for the card; install CUDA 12");
        error->from_gpu = true;
        return NULL;
    }
    /* A card that is newer than the compiler gets PTX, which its driver translates. */
    bool native = target == capability;
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             native ? "sm" : "compute", target);
    const char *options[] = {architecture, own_ptx ? "--generate-line-info" : "--fmad=false"};
    void *program = NULL;
    if (nvrtc.nvrtcCreateProgram(&program, source, NVRTC_SOURCE_NAME, 0, NULL, NULL) != 0) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    char *code = NULL;
    if (report(program, nvrtc.nvrtcCompileProgram(program, LENGTH(options), options) == 0, error))
        code = native ? fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, error)
                      : fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, error);
    if (code && own_ptx) {
        *own_ptx = fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, error);
        if (!*own_ptx) {
            free(code);
            code = NULL;
        }
    }
    nvrtc.nvrtcDestroyProgram(&program);
    return code;
}
