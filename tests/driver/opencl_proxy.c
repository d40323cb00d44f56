/* Takes the place of libOpenCL.so.1, and passes its calls on to the system's, REAL_LOADER. Every
 * device then claims to be a GPU. FAULT_INJECT="opencl 7" makes the seventh call fail, and prints
 * "injected". With OPENCL_PROXY_CLOVER set, devices have only OpenCL C 1.1. With
 * OPENCL_PROXY_RUSTICL set, every platform is Rusticl with no device enabled. */
#include "device/opencl/loader.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEVICE_NOT_FOUND = -1,
    OUT_OF_RESOURCES = -5,
};

/* No function has more parameters, and each is a whole number or a pointer. */
#define WORDS void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i

/* A kernel is polled thousands of times. Those count as one call, or they would crowd out the rest.
 */
static atomic_bool is_polling;

static bool fails(const char *name)
{
    static atomic_long calls;
    const char *plan = getenv("FAULT_INJECT");
    bool repeats = is_polling && strcmp(name, "clGetEventInfo") == 0;
    if (!plan || repeats || ++calls != strtol(plan + strlen("opencl"), NULL, 10))
        return false;
    fprintf(stderr, "injected %s\n", name);
    return true;
}

static void *pass_on(const char *name, WORDS)
{
    bool rusticl = getenv("OPENCL_PROXY_RUSTICL");
    if (rusticl && strcmp(name, "clGetDeviceIDs") == 0)
        return (void *)DEVICE_NOT_FOUND; /* NOLINT(performance-no-int-to-ptr): it is a status */
    void *(*real)(WORDS) = NULL;
    *(void **)&real = dlsym(dlopen(REAL_LOADER, RTLD_NOW | RTLD_DEEPBIND), name);
    void *result = real(a, b, c, d, e, f, g, h, i);
    is_polling = strcmp(name, "clGetEventInfo") == 0 && *(int *)d > CL_COMPLETE;
    unsigned property = strcmp(name, "clGetDeviceInfo") == 0 ? (unsigned)(uintptr_t)b : 0;
    if (property == CL_DEVICE_TYPE)
        *(uint64_t *)d = CL_DEVICE_TYPE_GPU;
    if (property == CL_DEVICE_OPENCL_C_VERSION && getenv("OPENCL_PROXY_CLOVER"))
        snprintf(d, (size_t)c, "OpenCL C 1.1 ");
    if (rusticl && strcmp(name, "clGetPlatformInfo") == 0)
        snprintf(d, (size_t)c, "rusticl");
    return result;
}

/* The status comes after the listed parameters. */
static void *refuse_to_make(const char *parameters, void *const *words)
{
    for (const char *comma = parameters; comma; comma = strchr(comma + 1, ','))
        words++;
    if (*words)
        *(int *)*words = OUT_OF_RESOURCES;
    return NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the names are being declared */
#define FUNCTION(name, ...)                                                             \
    int name(WORDS);                                                                    \
    int name(WORDS)                                                                     \
    {                                                                                   \
        return fails(#name) ? OUT_OF_RESOURCES                                          \
                            : (int)(intptr_t)pass_on(#name, a, b, c, d, e, f, g, h, i); \
    }

#define MAKER(name, ...)                                                                    \
    void *name(WORDS);                                                                      \
    void *name(WORDS)                                                                       \
    {                                                                                       \
        return fails(#name) ? refuse_to_make(#__VA_ARGS__, (void *[]){a, b, c, d, e, f, g}) \
                            : pass_on(#name, a, b, c, d, e, f, g, h, i);                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

OPENCL_FUNCTIONS(FUNCTION)
OPENCL_MAKERS(MAKER)
