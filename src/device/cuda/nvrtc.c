#include "device/cuda/nvrtc.h"

#include "base/log.h"
#include "base/system.h"
#include "base/util.h"
#include "device/cuda/nvrtc_functions.h"
#include "device/platform.h"
#include "device/symbols.h"
#include "kernels/math/dialect.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CURE "or set JULIASCOPE_NVRTC to the path of its NVRTC"
#define NVRTC_SYMBOL(name, ...) {#name, offsetof(Nvrtc, name)},

enum {
    MAX_CAPABILITIES = 256,
};

static const char *const NAMES[][2] = {
    {"libnvrtc.so.13", "nvrtc64_130_0.dll"},
    {"libnvrtc.so.12", "nvrtc64_120_0.dll"},
    {"libnvrtc.so.11.2", "nvrtc64_112_0.dll"},
    {"/usr/local/cuda/lib64/libnvrtc.so", "nvrtc.dll"},
    {"/usr/local/cuda-12/lib64/libnvrtc.so.12", NULL},
    {"/opt/cuda/lib64/libnvrtc.so", NULL},
};

typedef struct {
    NVRTC_FUNCTIONS(STATUS_MEMBER)
    int major, minor;
    bool tried, found, works;
    Error failure; /* if it does not work */
} Nvrtc;

static char *fetch(void *program, int (*measure)(void *, size_t *), int (*copy)(void *, char *),
                   Error *error)
{
    size_t size = 0;
    int status = measure(program, &size);
    char *bytes = calloc(size + 1, 1);
    if (!bytes) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    status = status ? status : copy(program, bytes);
    if (status == NVRTC_SUCCESS)
        return bytes;
    error_set(error, ERROR_WORK,
              "NVRTC gave no result (error %d); reinstall the CUDA Toolkit, " CURE, status);
    free(bytes);
    return NULL;
}

/* NVRTC 12.9 warns of the very cards that it is chosen for, and has no option against that. */
static void split_log(char *log, Text *messages, Text *report)
{
    static const char deprecation[] = "nvrtc: warning: Architectures prior to";
    for (const char *line = NULL; (line = strsep(&log, "\n"));) {
        if (strncmp(line, "ptxas info", strlen("ptxas info")) == 0 ||
            strstr(line, " bytes stack frame, "))
            text_add(report, "%s\n", line);
        else if (strncmp(line, deprecation, strlen(deprecation)) != 0)
            text_add(messages, "%s\n", line);
    }
}

/* Only an error of compilation is the user's. Learners' files start by including headers whose
 * contents NVRTC has built in, so those are given as empty. */
static bool compile(const Nvrtc *nvrtc, void **program, const char *source,
                    const char *const *options, Text *report, Error *error)
{
    static const char *const headers[] = {"cuda_runtime.h", "cuda.h", "stdio.h", "math.h",
                                          "assert.h"};
    static const char *const contents[LENGTH(headers)] = {"", "", "", "", ""};
    int option_count = 0;
    while (options[option_count])
        option_count++;
    int status = nvrtc->nvrtcCreateProgram(program, source, NVRTC_SOURCE_NAME, LENGTH(headers),
                                           contents, headers);
    status = status ? status : nvrtc->nvrtcCompileProgram(*program, option_count, options);
    char *log =
        *program ? fetch(*program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, error)
                 : NULL;
    Text kept = {0};
    split_log(log, &kept, report);
    const char *messages = kept.chars ? string_trim(kept.chars) : "";
    if (status == NVRTC_ERROR_COMPILATION)
        error_set(error, ERROR_INPUT, "the kernel does not compile:\n%s", messages);
    else if (status)
        error_set(error, ERROR_WORK,
                  "NVRTC %d.%d failed (error %d: %.*s); reinstall the CUDA Toolkit, " CURE,
                  nvrtc->major, nvrtc->minor, status, int_min((int)strcspn(messages, "\n"), 400),
                  messages);
    else if (*messages)
        log_message(LOG_VERBATIM, "%s", messages);
    free(log);
    text_free(&kept);
    return status == NVRTC_SUCCESS;
}

/* NVRTC loads its builtins library by its bare name, which is found outside the library path only
 * if it is open already. If it is not beside NVRTC, NVRTC may yet find it itself. */
static void open_builtins(const Nvrtc *nvrtc, const char *name)
{
    Text path = {0};
    Error ignored;
    platform_add_nvrtc_builtins(&path, name, nvrtc->major, nvrtc->minor);
    library_open(text_string(&path), &ignored);
    text_free(&path);
}

static bool load(Nvrtc *nvrtc, const char *name, Error *error)
{
    static const Symbol symbols[] = {NVRTC_FUNCTIONS(NVRTC_SYMBOL){0}};
    Error cause;
    void *library = library_open(name, &cause);
    nvrtc->found = library != NULL;
    if (!library)
        return FAIL(error, "%s; install the CUDA Toolkit, " CURE, cause.message);
    const char *missing = symbols_bind(nvrtc, library, symbols);
    if (missing)
        return FAIL(error, "%s lacks %s; install CUDA 12 or later, " CURE, name, missing);
    nvrtc->nvrtcVersion(&nvrtc->major, &nvrtc->minor);
    open_builtins(nvrtc, name);
    /* A broken installation shows here, where nobody's source can get the blame. */
    void *program = NULL;
    Text report = {0};
    bool ok = compile(nvrtc, &program, "", (const char *[]){"--generate-line-info", NULL}, &report,
                      error);
    text_free(&report);
    if (program)
        nvrtc->nvrtcDestroyProgram(&program);
    return ok;
}

/* The newest compute capability that the compiler knows and the card can run, or 0. */
static int nearest_capability(const Nvrtc *nvrtc, int capability)
{
    int known[MAX_CAPABILITIES] = {0};
    nvrtc->nvrtcGetSupportedArchs(known);
    int best = 0;
    for (int index = 0; index < MAX_CAPABILITIES; index++)
        best = known[index] <= capability && known[index] > best ? known[index] : best;
    return best;
}

static bool suits(Nvrtc *nvrtc, const char *name, NvrtcTarget target, Error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!nvrtc->tried) {
        nvrtc->tried = true;
        nvrtc->works = load(nvrtc, name, &nvrtc->failure);
    }
    pthread_mutex_unlock(&lock);
    if (!nvrtc->works) {
        *error = nvrtc->failure;
        return false;
    }
    const char *too_old = nearest_capability(nvrtc, target.capability) == 0 ? "card"
                          : target.driver_version && nvrtc->major > target.driver_version / 1000
                              ? "driver"
                              : NULL;
    return !too_old || FAIL(error, "NVRTC %d.%d is too new for the %s; install CUDA %d, " CURE,
                            nvrtc->major, nvrtc->minor, too_old, nvrtc->major - 1);
}

static const Nvrtc *choose(NvrtcTarget target, Error *error)
{
    static Nvrtc libraries[LENGTH(NAMES)];
    const char *chosen = getenv("JULIASCOPE_NVRTC");
    bool named = chosen && *chosen;
    bool explained = false; /* by the first that is there, which says more than a missing file */
    for (int index = 0; index < (named ? 1 : LENGTH(NAMES)); index++) {
        const char *name = named ? chosen : system_library_name(NAMES[index][0], NAMES[index][1]);
        Error reason;
        if (!name)
            continue;
        if (suits(&libraries[index], name, target, &reason))
            return &libraries[index];
        if (index == 0 || (!explained && libraries[index].found))
            *error = reason;
        explained |= libraries[index].found;
    }
    error_locate(error, "CUDA cannot compile without NVRTC");
    error->from_gpu = true;
    return NULL;
}

bool nvrtc_find(NvrtcTarget target, int *version, Error *error)
{
    const Nvrtc *nvrtc = choose(target, error);
    if (nvrtc && version)
        *version = 1000 * nvrtc->major + 10 * nvrtc->minor;
    return nvrtc != NULL;
}

bool nvrtc_compile(const char *source, NvrtcTarget target, bool debug, NvrtcOutput *output,
                   Error *error)
{
    *output = (NvrtcOutput){0};
    const Nvrtc *nvrtc = choose(target, error);
    if (!nvrtc)
        return false;
    int capability = nearest_capability(nvrtc, target.capability);
    /* A card that is newer than the compiler gets PTX, which its driver translates. */
    bool native = capability == target.capability && !debug;
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             native ? "sm" : "compute", capability);
    /* Code from its cache would come with no report. */
    const char *options[] = {architecture,
                             debug ? "--device-debug" : "--generate-line-info",
                             "--device-as-default-execution-space",
                             native && nvrtc->major >= 12 ? "--ptxas-options=-v" : NULL,
                             100 * nvrtc->major + nvrtc->minor >= 1209 ? "--no-cache" : NULL,
                             NULL};
    void *program = NULL;
    Text report = {0};
    text_add(&report, "%s", "");
    if (compile(nvrtc, &program, source, options, &report, error))
        output->code = native
                           ? fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, error)
                           : fetch(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, error);
    if (output->code)
        output->ptx = fetch(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, error);
    output->report = report.chars;
    if (program)
        nvrtc->nvrtcDestroyProgram(&program);
    if (output->ptx)
        return true;
    nvrtc_output_free(output);
    error->from_gpu = error->kind != ERROR_INPUT;
    return false;
}

void nvrtc_output_free(NvrtcOutput *output)
{
    free(output->code);
    free(output->ptx);
    free(output->report);
    *output = (NvrtcOutput){0};
}
