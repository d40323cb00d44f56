/* A cached file is the binary's size, its hash, and the binary. A driver may crash on a damaged
 * binary, so one that does not match is never shown to it. */
#include "device/opencl/programs.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/system.h"
#include "base/text.h"
#include "device/lab/user_source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BINARY_BYTES = 64 << 20,
};

static int build(const ClTarget *target, ClHandle program)
{
    bool exact = loader_number(target->cl, target->device, CL_DEVICE_SINGLE_FP_CONFIG) &
                 CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    const char *options = exact ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
    return target->cl->clBuildProgram(program, 1, &target->device, options, NULL, NULL);
}

static bool name_in_cache(Text *path, const ClTarget *target, const char *source)
{
    char identity[2][256] = {{0}};
    target->cl->clGetDeviceInfo(target->device, CL_DEVICE_NAME, sizeof *identity, identity[0],
                                NULL);
    target->cl->clGetDeviceInfo(target->device, CL_DRIVER_VERSION, sizeof *identity, identity[1],
                                NULL);
    uint64_t hash =
        hash_bytes(hash_bytes(HASH_START, identity, sizeof identity), source, strlen(source));
    Error ignored; /* with no cache, each start compiles */
    if (!system_add_user_folder(path, USER_CACHE, &ignored) ||
        !folder_make_all(path->chars, &ignored))
        return false;
    text_add(path, "opencl-%016" PRIx64 ".bin", hash);
    return true;
}

static ClHandle load_binary(const ClTarget *target, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    uint64_t header[2] = {0};
    bool fits = fread(header, sizeof header, 1, file) == 1 && header[0] <= MAX_BINARY_BYTES;
    size_t size = (size_t)header[0];
    unsigned char *binary = fits ? malloc(size + 1) : NULL;
    ClHandle program = NULL;
    if (binary && fread(binary, size, 1, file) == 1 &&
        hash_bytes(HASH_START, binary, size) == header[1])
        program =
            target->cl->clCreateProgramWithBinary(target->context, 1, &target->device, &size,
                                                  (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    fclose(file);
    if (!program || build(target, program) == 0)
        return program;
    target->cl->clReleaseProgram(program);
    return NULL;
}

static void keep_binary(const Loader *cl, ClHandle program, const char *path)
{
    size_t size = 0;
    cl->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size > 0 ? calloc(size, 1) : NULL;
    if (binary &&
        cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == 0) {
        uint64_t header[2] = {size, hash_bytes(HASH_START, binary, size)};
        Output output = {0};
        Error ignored;
        (void)(output_open(&output, path, &ignored) &&
               output_write(&output, header, sizeof header, &ignored) &&
               output_write(&output, binary, size, &ignored) && output_commit(&output, &ignored));
        output_close(&output);
    }
    free(binary);
}

static void report_log(const ClTarget *target, ClHandle program, bool is_users, Error *error)
{
    const Loader *cl = target->cl;
    size_t size = 0;
    cl->clGetProgramBuildInfo(program, target->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    bool has_log = log && cl->clGetProgramBuildInfo(program, target->device, CL_PROGRAM_BUILD_LOG,
                                                    size, log, NULL) == 0;
    if (has_log && is_users && strstr(log, "'shade'"))
        user_source_refuse(error);
    else if (has_log && is_users)
        error_set(error, ERROR_INPUT, "the kernel does not compile as OpenCL C:\n%s",
                  string_trim(log));
    else if (has_log)
        log_message(LOG_VERBATIM, "%s", log);
    free(log);
}

static ClHandle compile(const ClTarget *target, const char *source, bool is_users, Error *error)
{
    int status = 0;
    ClHandle program =
        target->cl->clCreateProgramWithSource(target->context, 1, &source, NULL, &status);
    if (loader_check(status ? status : build(target, program), "compile a kernel", error))
        return program;
    if (program) {
        report_log(target, program, is_users, error);
        target->cl->clReleaseProgram(program);
    }
    return NULL;
}

ClHandle programs_build_users(const ClTarget *target, const char *source, Error *error)
{
    return compile(target, source, true, error);
}

ClHandle programs_build(const ClTarget *target, const char *source, bool keep, Error *error)
{
    Text path = {0};
    keep = keep && name_in_cache(&path, target, source);
    ClHandle program = keep ? load_binary(target, path.chars) : NULL;
    if (!program && (program = compile(target, source, false, error)) && keep)
        keep_binary(target->cl, program, path.chars);
    text_free(&path);
    return program;
}
