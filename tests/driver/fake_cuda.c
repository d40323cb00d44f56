/* A fake for libcuda.so.1 that runs the kernels on the CPU, so that the CUDA back end and its
 * failures can be tested without a GPU.
 *
 * FAKE_CUDA_FAULT="cuMemAlloc_v2 3 2" makes that function fail with error 2 from its third call on.
 * FAKE_CUDA_USER_FAULT does so in a process that has loaded the user's kernel.
 * FAULT_INJECT="cuda 7" makes only the seventh of all calls fail, and prints "injected".
 * With FAKE_CUDA_GATE=FILE, the driver does not start until that file exists.
 * FAKE_CUDA_CAPABILITY=61 and FAKE_CUDA_VERSION=12090 make the card and the driver older.
 * FAKE_CUDA_MULTIPROCESSORS=132 makes the card seem fast enough to take reference orbits.
 * With FAKE_CUDA_INTEROP set, OpenGL buffers can be shared.
 * With FAKE_CUDA_IDLE set, kernels compute nothing.
 * With FAKE_CUDA_PTX=FILE, a module that is PTX is copied there. With FAKE_CUDA_OLD, it is refused.
 * FAKE_CUDA_NOTE="2 14" is what the bounds checks of such a module have to say: fault 2, at
 * line 14.
 *
 * A whole kernel only adds the width of its block to the first byte of its first argument.
 */
#include "base/system.h"
#include "base/util.h"
#include "device/cuda/driver.h"
#include "device/cuda/ptx_bounds_check.h"
#include "device/lab/launch_plan.h"
#include "gpu_threads.h"
#include "orbit_blocks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the name is being declared */
#define PROTOTYPE(name, ...) CuResult name(__VA_ARGS__);
CUDA_FUNCTIONS(PROTOTYPE)

static atomic_bool has_user_kernel;

static CuResult outcome(const char *function)
{
    static atomic_long calls;
    const char *plan = getenv("FAULT_INJECT");
    if (plan && strncmp(plan, "cuda", 4) == 0 && ++calls == strtol(plan + 4, NULL, 10)) {
        fprintf(stderr, "injected %s\n", function);
        return CU_UNKNOWN;
    }
    const char *fault = getenv(has_user_kernel ? "FAKE_CUDA_USER_FAULT" : "FAKE_CUDA_FAULT");
    size_t length = strlen(function);
    if (!fault || strncmp(fault, function, length) != 0 || fault[length] != ' ')
        return CU_SUCCESS;
    char *rest = NULL;
    return ++calls >= strtol(fault + length, &rest, 10) ? (CuResult)strtol(rest, NULL, 10)
                                                        : CU_SUCCESS;
}

#define OUTCOME outcome(__func__)

/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): they are the driver's */
#define DOES_NOTHING(name, ...) \
    CuResult name(__VA_ARGS__)  \
    {                           \
        return OUTCOME;         \
    }

DOES_NOTHING(cuDevicePrimaryCtxRelease_v2, int card)
DOES_NOTHING(cuCtxSetCurrent, CuHandle context)
DOES_NOTHING(cuModuleUnload, CuHandle module)
DOES_NOTHING(cuStreamDestroy_v2, CuHandle stream)
DOES_NOTHING(cuStreamSynchronize, CuHandle stream)
DOES_NOTHING(cuFuncSetAttribute, CuHandle function, int attribute, int value)
DOES_NOTHING(cuEventQuery, CuHandle event)

static char handle;

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static CuResult give_number(int *to, int value, CuResult result)
{
    *to = value;
    return result;
}

static CuResult give_handle(CuHandle *to, CuResult result)
{
    *to = result ? NULL : &handle;
    return result;
}

static CuResult give_memory(void **to, size_t size, CuResult result)
{
    *to = result ? NULL : malloc(size);
    return result;
}

static CuResult take_memory(void *memory)
{
    free(memory);
    return CU_SUCCESS;
}

static CuResult copy(void *to, const void *from, size_t size, CuResult result)
{
    if (result == CU_SUCCESS)
        memcpy(to, from, size);
    return result;
}

static CuResult fill(void *to, int byte, size_t size, CuResult result)
{
    memset(to, byte, size);
    return result;
}

#define RETURNS(value, name, ...) \
    CuResult name(__VA_ARGS__)    \
    {                             \
        return value;             \
    }

static CuResult pass_gate(CuResult result)
{
    const char *gate = getenv("FAKE_CUDA_GATE");
    for (struct stat file; gate && stat(gate, &file) != 0;)
        clock_sleep(0.01);
    return result;
}

RETURNS(pass_gate(OUTCOME), cuInit, unsigned flags)
RETURNS(give_number(version, setting("FAKE_CUDA_VERSION", 13000), OUTCOME), cuDriverGetVersion,
        int *version)
RETURNS(give_number(value, attribute == CU_FUNCTION_MAX_THREADS ? 1024 : attribute, OUTCOME),
        cuFuncGetAttribute, int *value, int attribute, CuHandle function)
RETURNS(fill(to, byte, size, OUTCOME), cuMemsetD8Async, void *to, unsigned char byte, size_t size,
        CuHandle stream)
RETURNS(give_number(count, 1, OUTCOME), cuDeviceGetCount, int *count)
RETURNS(give_number(card, index, OUTCOME), cuDeviceGet, int *card, int index)
RETURNS(give_number(blocks, 1, OUTCOME), cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks,
        CuHandle function, int threads, size_t shared_bytes)
RETURNS(give_handle(context, OUTCOME), cuDevicePrimaryCtxRetain, CuHandle *context, int card)
RETURNS(give_handle(stream, OUTCOME), cuStreamCreate, CuHandle *stream, unsigned flags)
RETURNS(give_memory(memory, size, OUTCOME), cuMemAlloc_v2, void **memory, size_t size)
RETURNS(give_memory(memory, size, OUTCOME), cuMemAllocHost_v2, void **memory, size_t size)
RETURNS(give_memory(event, sizeof(double), OUTCOME), cuEventCreate, CuHandle *event, unsigned flags)
RETURNS(take_memory(memory), cuMemFree_v2, void *memory)
RETURNS(take_memory(memory), cuMemFreeHost, void *memory)
RETURNS(take_memory(event), cuEventDestroy_v2, CuHandle event)
RETURNS(copy(to, from, size, OUTCOME), cuMemcpyHtoDAsync_v2, void *to, const void *from,
        size_t size, CuHandle stream)
RETURNS(copy(to, from, size, OUTCOME), cuMemcpyDtoHAsync_v2, void *to, const void *from,
        size_t size, CuHandle stream)

/* Interop, with OpenGL's own mapping in the place of CUDA's. Misuse ends the program. */
typedef struct {
    unsigned buffer;
    void *mapped;
} GlResource;

static void *gl_map_or_unmap(const GlResource *resource)
{
    const unsigned pixel_pack_buffer = 0x88eb, write_only = 0x88b9;
    void (*bind)(unsigned, unsigned) = NULL;
    void *(*map)(unsigned, unsigned) = NULL;
    unsigned char (*unmap)(unsigned) = NULL;
    Error error;
    void *gl = library_open("libGL.so.1", &error);
    *(void **)&bind = library_symbol(gl, "glBindBuffer");
    *(void **)&map = library_symbol(gl, "glMapBuffer");
    *(void **)&unmap = library_symbol(gl, "glUnmapBuffer");
    bind(pixel_pack_buffer, resource->buffer);
    void *memory = resource->mapped ? NULL : map(pixel_pack_buffer, write_only);
    if (resource->mapped ? !unmap(pixel_pack_buffer) : !memory)
        abort();
    bind(pixel_pack_buffer, 0);
    return memory;
}

static GlResource *expect_mapped(CuHandle resource, bool mapped)
{
    GlResource *own = resource;
    if ((own->mapped != NULL) != mapped)
        abort();
    return own;
}

CuResult cuGraphicsGLRegisterBuffer(CuHandle *resource, unsigned buffer, unsigned flags)
{
    GlResource *own = getenv("FAKE_CUDA_INTEROP") ? calloc(1, sizeof *own) : NULL;
    if (!own)
        return CU_OPERATING_SYSTEM; /* as a real driver answers when OpenGL runs on Mesa */
    own->buffer = buffer;
    *resource = own;
    return CU_SUCCESS;
}

CuResult cuGraphicsUnregisterResource(CuHandle resource)
{
    free(expect_mapped(resource, false));
    return OUTCOME;
}

CuResult cuGraphicsMapResources(unsigned count, CuHandle *resources, CuHandle stream)
{
    GlResource *own = expect_mapped(*resources, false);
    CuResult result = OUTCOME;
    own->mapped = result ? NULL : gl_map_or_unmap(own);
    return result;
}

CuResult cuGraphicsUnmapResources(unsigned count, CuHandle *resources, CuHandle stream)
{
    GlResource *own = expect_mapped(*resources, true);
    own->mapped = gl_map_or_unmap(own);
    return OUTCOME;
}

CuResult cuGraphicsResourceGetMappedPointer_v2(void **memory, size_t *size, CuHandle resource)
{
    *memory = expect_mapped(resource, true)->mapped;
    return OUTCOME;
}

/* NVRTC asks a loaded driver for its cache of compiled code. */
CuResult cuGetExportTable(const void **table, const void *which);
RETURNS(CU_UNKNOWN, cuGetExportTable, const void **table, const void *which)

CuResult cuGetErrorString(CuResult result, const char **text)
{
    *text = "a staged fault";
    return CU_SUCCESS;
}

CuResult cuDeviceGetName(char *name, int size, int card)
{
    snprintf(name, (size_t)size, "Fake");
    return OUTCOME;
}

static int multiprocessors(void)
{
    return setting("FAKE_CUDA_MULTIPROCESSORS", 1);
}

CuResult cuDeviceGetAttribute(int *value, int attribute, int card)
{
    int ratio = getenv("FAKE_CUDA_GEFORCE") ? 64 : 2;
    int capability = setting("FAKE_CUDA_CAPABILITY", 80);
    *value = attribute == CU_ATTRIBUTE_CLOCK_KHZ            ? 1000000
             : attribute == CU_ATTRIBUTE_MULTIPROCESSORS    ? multiprocessors()
             : attribute == CU_ATTRIBUTE_RESIDENT_THREADS   ? 2048
             : attribute == CU_ATTRIBUTE_MAJOR              ? capability / 10
             : attribute == CU_ATTRIBUTE_MINOR              ? capability % 10
             : attribute == CU_ATTRIBUTE_FP32_TO_FP64_RATIO ? ratio
                                                            : 1;
    return OUTCOME;
}

CuResult cuEventRecord(CuHandle event, CuHandle stream)
{
    *(double *)event = clock_now();
    return OUTCOME;
}

CuResult cuEventElapsedTime(float *milliseconds, CuHandle start, CuHandle end)
{
    *milliseconds = (float)((*(double *)end - *(double *)start) * 1e3);
    return OUTCOME;
}

CuResult cuModuleLoadData(CuHandle *module, const void *image)
{
    bool is_ptx = strncmp(image, "//", 2) == 0;
    FILE *file = is_ptx && getenv("FAKE_CUDA_PTX") ? fopen(getenv("FAKE_CUDA_PTX"), "w") : NULL;
    if (file) {
        fputs(image, file);
        fclose(file);
    }
    return give_handle(module, is_ptx && getenv("FAKE_CUDA_OLD") ? CU_NEWER_PTX : OUTCOME);
}

static FaultNote note;

CuResult cuModuleGetGlobal_v2(void **memory, size_t *size, CuHandle module, const char *name)
{
    static BufferRange constants[MAX_BUFFERS];
    *memory = strcmp(name, FAULT_NOTE) == 0 ? (void *)&note : constants;
    return OUTCOME;
}

static void leave_note(void)
{
    char *words = getenv("FAKE_CUDA_NOTE");
    note.fault = words ? (int)strtol(words, &words, 10) : FAULT_NONE;
    note.line = words ? (int)strtol(words, NULL, 10) : 0;
}

static char orbit_prepare, orbit_steps, orbit_results,
    whole_kernel; /* their addresses are handles */

static CuHandle orbit_function(const char *name)
{
    return strstr(name, "prepare") ? &orbit_prepare
           : strstr(name, "steps") ? &orbit_steps
                                   : &orbit_results;
}

/* Any other function's handle is one of these, whose index holds what its name tells. Code that was
 * compiled at run time, and the ladder's, is replaced by the plain kernel. */
enum {
    IS_64_BITS = 1,
    HAS_DERIVATIVES = 2,
    IS_PER_PIXEL = 4,
    VARIANTS = 8,
};
static char functions[(KERNEL_PAINT + 1) * VARIANTS];

static CuHandle function_named(const char *name)
{
    static const char *const kernels[] = {"plain", "tuned", "perturbed", "peak", "paint"};
    int kernel = KERNEL_PAINT;
    while (kernel > KERNEL_PLAIN && !strstr(name, kernels[kernel]))
        kernel--;
    return &functions[kernel * VARIANTS + (strstr(name, "_64") ? IS_64_BITS : 0) +
                      (strstr(name, "_1") ? HAS_DERIVATIVES : 0) +
                      (strstr(name, "per_pixel") ? IS_PER_PIXEL : 0)];
}

static Launch launch_of(CuHandle function)
{
    unsigned index = (unsigned)((char *)function - functions);
    return (Launch){.kernel = index / VARIANTS,
                    .bits = index & IS_64_BITS ? 64 : 32,
                    .with_derivatives = index & HAS_DERIVATIVES,
                    .rung = index & IS_PER_PIXEL ? RUNG_THREAD_PER_PIXEL : RUNG_NONE};
}

CuResult cuModuleGetFunction(CuHandle *function, CuHandle module, const char *name)
{
    bool is_whole = strncmp(name, "_Z", 2) == 0;
    if (is_whole || strstr(name, "user"))
        has_user_kernel = true;
    *function = is_whole                ? &whole_kernel
                : strstr(name, "orbit") ? orbit_function(name)
                                        : function_named(name);
    return OUTCOME;
}

static void return_as_user_kernel(const SliceParams *slice, const SampleBuffers *samples)
{
    for (int pixel = slice->first * slice->columns; pixel < slice->end * slice->columns; pixel++) {
        Sample sample = sample_load(&slice->format, samples, pixel);
        UserSample returned = {(int)sample_escape_count(sample), sample.norm};
        memcpy(&samples->packed[pixel], &returned, sizeof returned);
    }
}

CuResult cuLaunchKernel(CuHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CuHandle stream, void **arguments, void **extra)
{
    CuResult result = OUTCOME;
    if (result || getenv("FAKE_CUDA_IDLE"))
        return result;
    leave_note();
    if (function == &whole_kernel) {
        (**(unsigned char ***)arguments)[0] += (unsigned char)block_x;
        return CU_SUCCESS;
    }
    if (function == &orbit_prepare || function == &orbit_results) {
        (function == &orbit_prepare ? orbit_blocks_prepare : orbit_blocks_results)(
            arguments[0], arguments[1], (int)grid_x);
        return CU_SUCCESS;
    }
    Launch launch = launch_of(function);
    bool is_users = has_user_kernel;
    memcpy(&launch.params, arguments[0], is_users ? sizeof(SliceParams) : sizeof launch.params);
    memcpy(&launch.buffers, arguments[1], is_users ? sizeof(SliceBuffers) : sizeof launch.buffers);
    if (!is_users)
        memcpy(&launch.painting, arguments[2], sizeof launch.painting);
    SliceParams *slice = &launch.params.slice;
    if (slice->traits.phases > 0 && launch.kernel == KERNEL_PERTURBED &&
        !launch.buffers.slice.reference.info)
        return CU_UNKNOWN; /* a formula's code is not here, and z^2 + c cannot follow its reference
                            */
    if (is_users)
        slice->format = sample_format(0, 0);
    gpu_threads_run(&launch, (LaunchGrid){grid_x, grid_y, block_x});
    if (is_users)
        return_as_user_kernel(slice, &launch.buffers.slice.samples);
    return CU_SUCCESS;
}

CuResult cuLaunchCooperativeKernel(CuHandle function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CuHandle stream,
                                   void **arguments)
{
    const CuResult too_large = 720;
    CuResult result = (int)grid_x > multiprocessors() ? too_large : OUTCOME;
    if (result || getenv("FAKE_CUDA_IDLE"))
        return result;
    return orbit_blocks_steps(arguments[0], arguments[1], shared_bytes) ? CU_SUCCESS
                                                                        : CU_OUT_OF_MEMORY;
}
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
