#include "device/cuda/ptx_bounds_check.h"

#include "base/memory.h"
#include "device/cuda/ptx.h"

#include <stdlib.h>
#include <string.h>

/* Of a thread's 1024 bytes. The rest is for the next call's saved registers. */
static const int STACK_BYTES = 768;

typedef struct {
    Text *text;
    PtxVariable *variables; /* those in scope */
    int count, outer_count;
    PtxName function;
    bool in_entry, has_heap;
    int depth; /* of braces */
    int user_file, line;
    int buffer_count;
    int checks;
} BoundsChecker;

/* Checks have a scope of their own, and so may all use these names. */
static void begin_check(BoundsChecker *checker)
{
    text_add(checker->text, "{\n.reg .b64 g_at, g_low, g_high;\n.reg .b32 g_short;\n"
                            ".reg .pred g_good, g_also;\nmov.pred g_good, 0;\n");
}

static void end_check(BoundsChecker *checker, Fault fault)
{
    text_add(checker->text,
             "@!g_good st.global.v2.u32 [" FAULT_NOTE "], {%d, %d};\n@!g_good exit;\n}\n", fault,
             checker->line);
    checker->checks++;
}

static void forbid(BoundsChecker *checker, Fault fault)
{
    begin_check(checker);
    end_check(checker, fault);
}

static bool may_reach(const PtxAccess *access, PtxSpace space)
{
    return (access->space == space || access->space == SPACE_GENERIC) &&
           !(access->writes && space == SPACE_CONST);
}

static void load_address(BoundsChecker *checker, const PtxAccess *access)
{
    PtxName base = access->base;
    if (ptx_starts(base.chars, "%r") && !ptx_starts(base.chars, "%rd"))
        text_add(checker->text, "add.s32 g_short, %.*s, %lld;\ncvt.u64.u32 g_at, g_short;\n",
                 base.length, base.chars, access->offset);
    else
        text_add(checker->text, "mov.u64 g_at, %.*s;\nadd.s64 g_at, g_at, %lld;\n", base.length,
                 base.chars, access->offset);
}

/* Allows what starts from g_low to g_high bytes after it. An address below it wraps round. */
static void allow_range(BoundsChecker *checker, const PtxAccess *access, PtxSpace space)
{
    if (access->space == SPACE_GENERIC)
        text_add(checker->text, "cvta.%s.u64 g_low, g_low;\n", PTX_SPACES[space]);
    text_add(checker->text,
             "sub.s64 g_low, g_at, g_low;\nsetp.le.or.u64 g_good, g_low, g_high, g_good;\n");
}

static void allow_variable(BoundsChecker *checker, const PtxAccess *access,
                           const PtxVariable *variable)
{
    bool is_dynamic = variable->space == SPACE_SHARED && variable->bytes == 0;
    if (!may_reach(access, variable->space) || (!is_dynamic && variable->bytes < access->bytes))
        return;
    text_add(checker->text, "mov.u64 g_low, %.*s;\n", variable->name.length, variable->name.chars);
    if (is_dynamic) /* if the launch gave it too little, the range moves out of any address's reach
                     */
        text_add(checker->text,
                 "mov.u32 g_short, %%dynamic_smem_size;\ncvt.u64.u32 g_high, g_short;\nsub.s64 "
                 "g_high, g_high, %d;\n"
                 "setp.lt.s64 g_also, g_high, 0;\n@g_also mov.u64 g_low, -1;\nmax.s64 g_high, "
                 "g_high, 0;\n",
                 access->bytes);
    else
        text_add(checker->text, "mov.u64 g_high, %lld;\n", variable->bytes - access->bytes);
    allow_range(checker, access, variable->space);
}

static void allow_buffer(BoundsChecker *checker, const PtxAccess *access, int index)
{
    text_add(checker->text,
             "ld.const.v2.u64 {g_low, g_high}, [" BUFFER_RANGES
             "+%zu];\nsub.s64 g_high, g_high, %d;\n",
             (size_t)index * sizeof(BufferRange), access->bytes);
    allow_range(checker, access, SPACE_GLOBAL);
}

/* The stack grows downwards. Puts its end in g_low, and the bytes in use in g_high. */
static void measure_stack(BoundsChecker *checker)
{
    text_add(checker->text, "stacksave.u64 g_low;\nld.global.u64 g_high, [stack_top];\n"
                            "sub.s64 g_high, g_high, g_low;\n");
}

/* A function cannot name its callers' variables, but may have pointers to them. */
static void allow_callers(BoundsChecker *checker, const PtxAccess *access)
{
    if (may_reach(access, SPACE_LOCAL)) {
        measure_stack(checker);
        text_add(checker->text, "sub.s64 g_high, g_high, %d;\nmax.s64 g_high, g_high, 0;\n",
                 access->bytes);
        allow_range(checker, access, SPACE_LOCAL);
    }
    if (access->space == SPACE_SHARED)
        text_add(checker->text, "mov.pred g_good, 1;\n");
    if (access->space == SPACE_GENERIC)
        text_add(checker->text, "isspacep.shared g_also, g_at;\nor.pred g_good, g_good, g_also;\n");
}

/* Where malloc's memory lies is not known, but it is never near null. */
static void allow_heap(BoundsChecker *checker)
{
    text_add(checker->text, "isspacep.global g_also, g_at;\n"
                            "setp.ge.and.u64 g_also, g_at, 0x100000000, g_also;\n"
                            "or.pred g_good, g_good, g_also;\n");
}

static bool is_plainly_good(const BoundsChecker *checker, const PtxAccess *access)
{
    for (int index = 0; index < checker->count; index++) {
        if (ptx_same(checker->variables[index].name, access->base))
            return access->offset >= 0 && access->offset % access->bytes == 0 &&
                   access->offset <= checker->variables[index].bytes - access->bytes;
    }
    return false;
}

static void check_access(BoundsChecker *checker, const PtxAccess *access)
{
    if (is_plainly_good(checker, access))
        return;
    begin_check(checker);
    load_address(checker, access);
    for (int index = 0; index < checker->count; index++)
        allow_variable(checker, access, &checker->variables[index]);
    for (int index = 0; index < checker->buffer_count && may_reach(access, SPACE_GLOBAL); index++)
        allow_buffer(checker, access, index);
    if (!checker->in_entry)
        allow_callers(checker, access);
    if (checker->has_heap && may_reach(access, SPACE_GLOBAL))
        allow_heap(checker);
    text_add(checker->text, "and.b64 g_at, g_at, %d;\nsetp.eq.and.u64 g_good, g_at, 0, g_good;\n",
             access->bytes - 1);
    end_check(checker, access->writes ? FAULT_WRITE : FAULT_READ);
}

/* The compiler gathers a function's arrays into one variable. */
static const PtxVariable *own_arrays(const BoundsChecker *checker)
{
    for (int index = checker->outer_count; index < checker->count; index++) {
        if (checker->variables[index].space == SPACE_LOCAL)
            return &checker->variables[index];
    }
    return NULL;
}

/* Keeps the highest address that any caller has used. Local addresses are the same in every thread.
 * The assembler may merge frames, so each caller must speak for its own arrays. */
static void note_stack_top(BoundsChecker *checker)
{
    const PtxVariable *arrays = own_arrays(checker);
    begin_check(checker);
    text_add(checker->text, "stacksave.u64 g_low;\n");
    if (arrays)
        text_add(checker->text,
                 "mov.u64 g_high, %.*s;\nadd.s64 g_high, g_high, %lld;\n"
                 "max.u64 g_low, g_low, g_high;\n",
                 arrays->name.length, arrays->name.chars, arrays->bytes);
    text_add(checker->text,
             "ld.global.u64 g_high, [stack_top];\nsetp.lt.u64 g_also, g_high, g_low;\n"
             "@g_also red.global.max.u64 [stack_top], g_low;\n}\n");
}

static void check_recursion(BoundsChecker *checker)
{
    const PtxVariable *arrays = own_arrays(checker);
    begin_check(checker);
    measure_stack(checker);
    text_add(checker->text, "setp.le.s64 g_good, g_high, %lld;\n",
             STACK_BYTES - (arrays ? arrays->bytes : 0));
    end_check(checker, FAULT_STACK);
}

static bool is_library(PtxName function)
{
    return ptx_starts(function.chars, "__internal") || ptx_starts(function.chars, "vprintf");
}

static void check_call(BoundsChecker *checker, PtxName callee)
{
    if (ptx_starts(callee.chars, "__assertfail"))
        forbid(checker, FAULT_ASSERT);
    else if (!is_library(callee))
        note_stack_top(checker);
    if (ptx_same(callee, checker->function))
        check_recursion(checker);
}

static void check_statement(BoundsChecker *checker, const char *line, const char *rest)
{
    PtxAccess access;
    PtxName callee;
    if (is_library(checker->function) || strstr(line, "// trusted"))
        return;
    if (ptx_read_access(line, &access))
        check_access(checker, &access);
    else if (ptx_read_call(line, rest, &callee))
        check_call(checker, callee);
    else if (ptx_starts(line, "trap;") || ptx_starts(line, "brkpt;"))
        forbid(checker, FAULT_TRAP);
}

static void follow_declarations(BoundsChecker *checker, const char *line)
{
    PtxVariable variable;
    int file = 0;
    int number = 0;
    if (ptx_read_location(line, &file, &number)) {
        checker->line = file == checker->user_file && number > 0 ? number : checker->line;
    } else if (ptx_read_function(line, &checker->function)) {
        checker->in_entry = strstr(line, ".entry ");
        checker->has_heap |= ptx_starts(checker->function.chars, "malloc");
    } else if (ptx_read_variable(line, &variable)) {
        checker->variables =
            xrealloc(checker->variables, (size_t)(checker->count + 1) * sizeof variable);
        checker->variables[checker->count++] = variable;
        checker->outer_count = checker->depth == 0 ? checker->count : checker->outer_count;
    }
    checker->depth += ptx_change_of_depth(line);
    if (checker->depth == 0)
        checker->count = checker->outer_count;
}

bool ptx_add_bounds_checks(Text *checked, char *ptx, int buffer_count)
{
    BoundsChecker checker = {checked, .user_file = ptx_user_file(ptx),
                             .buffer_count = buffer_count};
    for (const char *line = NULL; (line = string_next_line(&ptx));) {
        if (checker.depth > 0 && checker.function.chars)
            check_statement(&checker, line, ptx);
        follow_declarations(&checker, line);
        text_add(checked, "%s\n", line);
        if (ptx_starts(line, ".address_size"))
            text_add(checked, ".visible .global .align 8 .b8 " FAULT_NOTE "[8];\n"
                              ".global .align 8 .u64 stack_top;\n");
        if (ptx_starts(line, ".address_size") && buffer_count > 0)
            text_add(checked, ".visible .const .align 16 .b8 " BUFFER_RANGES "[%zu];\n",
                     (size_t)buffer_count * sizeof(BufferRange));
    }
    free(checker.variables);
    return checker.checks > 0;
}

bool bounds_checks_passed(FaultNote note, Error *error)
{
    static const char *const causes[] = {
        [FAULT_READ] = "it read outside its variables and buffers; look for a bad index or pointer",
        [FAULT_WRITE] =
            "it wrote outside its variables and buffers; look for a bad index or pointer",
        [FAULT_ASSERT] = "an assertion failed",
        [FAULT_TRAP] = "it reached a trap",
        [FAULT_STACK] = "the recursion is too deep for a thread's 1 KB of stack; use a loop",
    };
    return note.fault <= FAULT_NONE || note.fault > FAULT_STACK ||
           FAIL(error, "the kernel faulted at line %d: %s", note.line, causes[note.fault]);
}
