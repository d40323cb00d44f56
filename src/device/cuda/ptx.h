/* Reads what the bounds checker and the probes need of PTX, CUDA's assembly language, in the form
 * that NVRTC writes: a statement to a line. Each function takes a trimmed line, and returns whether
 * it is of its kind.
 */
#ifndef DEVICE_CUDA_PTX_H
#define DEVICE_CUDA_PTX_H

#include "device/lab/launch_plan.h"

/* A piece of the text. */
typedef struct {
    const char *chars;
    int length;
} PtxName;

/* Each space has addresses of its own. A generic address may lie in any. */
typedef enum {
    SPACE_GLOBAL,
    SPACE_CONST,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_GENERIC,
} PtxSpace;

extern const char *const PTX_SPACES[SPACE_GENERIC];

typedef struct {
    PtxName name;
    PtxSpace space;
    long long bytes;
} PtxVariable;

typedef struct {
    PtxName base; /* a register, a variable or a number */
    long long offset;
    PtxSpace space;
    int bytes;
    bool writes;
} PtxAccess;

bool ptx_same(PtxName a, PtxName b);
bool ptx_starts(const char *line, const char *start);

bool ptx_read_variable(const char *line, PtxVariable *variable);

/* A load, a store or an atomic operation, unless of a parameter. */
bool ptx_read_access(const char *line, PtxAccess *access);

/* The first line of a function, or of its prototype. */
bool ptx_read_function(const char *line, PtxName *name);

/* The start of the lines that make a call. `rest` is the text after it. */
bool ptx_read_call(const char *line, const char *rest, PtxName *callee);

/* A .loc line: the source file and line of the statements after it. */
bool ptx_read_location(const char *line, int *file, int *line_number);

/* The number by which .loc lines name the user's file, or 0. */
int ptx_user_file(const char *ptx);

/* Its opening braces, less its closing ones. */
int ptx_change_of_depth(const char *line);

typedef struct {
    int bytes;
    bool is_float, is_struct;
} PtxParameter;

typedef struct {
    PtxName name;
    PtxParameter parameters[MAX_ARGUMENTS];
    int parameter_count; /* may be more than it has room for */
} PtxEntry;

/* The __global__ function that has this name in the source. */
bool ptx_find_entry(const char *ptx, const char *name, PtxEntry *entry);

#endif
