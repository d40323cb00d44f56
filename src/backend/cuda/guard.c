#include "backend/cuda/guard.h"

#include "backend/cuda/nvrtc.h"
#include "backend/cuda/ptx.h"
#include "base/memory.h"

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
    int our_file, line;
    int checks;
} Guard;

/* Checks have a scope of their own, and so may all use these names. */
static void begin_check(Guard *guard)
{
    text_add(guard->text, "{\n.reg .b64 g_at, g_low, g_high;\n.reg .b32 g_short;\n"
                          ".reg .pred g_good, g_also;\nmov.pred g_good, 0;\n");
}

static void end_check(Guard *guard, Fault fault)
{
    text_add(guard->text,
             "@!g_good st.global.v2.u32 [" GUARD_NOTE "], {%d, %d};\n@!g_good exit;\n}\n", fault,
             guard->line);
    guard->checks++;
}

static void forbid(Guard *guard, Fault fault)
{
    begin_check(guard);
    end_check(guard, fault);
}

static bool may_reach(const PtxAccess *access, PtxSpace space)
{
    return (access->space == space || access->space == SPACE_GENERIC) &&
           !(access->writes && space == SPACE_CONST);
}

static void load_address(Guard *guard, const PtxAccess *access)
{
    PtxName base = access->base;
    if (ptx_starts(base.chars, "%r") && !ptx_starts(base.chars, "%rd"))
        text_add(guard->text, "add.s32 g_short, %.*s, %lld;\ncvt.u64.u32 g_at, g_short;\n",
                 base.length, base.chars, access->offset);
    else
        text_add(guard->text, "mov.u64 g_at, %.*s;\nadd.s64 g_at, g_at, %lld;\n", base.length,
                 base.chars, access->offset);
}

/* Allows what starts from g_low to g_high bytes after it. An address below it wraps round. */
static void allow_range(Guard *guard, const PtxAccess *access, PtxSpace space)
{
    if (access->space == SPACE_GENERIC)
        text_add(guard->text, "cvta.%s.u64 g_low, g_low;\n", PTX_SPACES[space]);
    text_add(guard->text,
             "sub.s64 g_low, g_at, g_low;\nsetp.le.or.u64 g_good, g_low, g_high, g_good;\n");
}

static void allow_variable(Guard *guard, const PtxAccess *access, const PtxVariable *variable)
{
    if (!may_reach(access, variable->space) || variable->bytes < access->bytes)
        return;
    text_add(guard->text, "mov.u64 g_low, %.*s;\nmov.u64 g_high, %lld;\n", variable->name.length,
             variable->name.chars, variable->bytes - access->bytes);
    allow_range(guard, access, variable->space);
}

/* The stack grows downwards. Puts its end in g_low, and the bytes in use in g_high. */
static void measure_stack(Guard *guard)
{
    text_add(guard->text, "stacksave.u64 g_low;\nld.global.u64 g_high, [guard_top];\n"
                          "sub.s64 g_high, g_high, g_low;\n");
}

/* A function cannot name its callers' variables, but may have pointers to them. */
static void allow_callers(Guard *guard, const PtxAccess *access)
{
    if (may_reach(access, SPACE_LOCAL)) {
        measure_stack(guard);
        text_add(guard->text, "sub.s64 g_high, g_high, %d;\nmax.s64 g_high, g_high, 0;\n",
                 access->bytes);
        allow_range(guard, access, SPACE_LOCAL);
    }
    if (access->space == SPACE_SHARED)
        text_add(guard->text, "mov.pred g_good, 1;\n");
    if (access->space == SPACE_GENERIC)
        text_add(guard->text, "isspacep.shared g_also, g_at;\nor.pred g_good, g_good, g_also;\n");
}

/* Where malloc's memory lies is not known, but it is never near null. */
static void allow_heap(Guard *guard)
{
    text_add(guard->text, "isspacep.global g_also, g_at;\n"
                          "setp.ge.and.u64 g_also, g_at, 0x100000000, g_also;\n"
                          "or.pred g_good, g_good, g_also;\n");
}

static bool is_plainly_good(const Guard *guard, const PtxAccess *access)
{
    for (int place = 0; place < guard->count; place++) {
        if (ptx_same(guard->variables[place].name, access->base))
            return access->offset >= 0 && access->offset % access->bytes == 0 &&
                   access->offset <= guard->variables[place].bytes - access->bytes;
    }
    return false;
}

static void check_access(Guard *guard, const PtxAccess *access)
{
    if (is_plainly_good(guard, access))
        return;
    begin_check(guard);
    load_address(guard, access);
    for (int place = 0; place < guard->count; place++)
        allow_variable(guard, access, &guard->variables[place]);
    if (!guard->in_entry)
        allow_callers(guard, access);
    if (guard->has_heap && may_reach(access, SPACE_GLOBAL))
        allow_heap(guard);
    text_add(guard->text, "and.b64 g_at, g_at, %d;\nsetp.eq.and.u64 g_good, g_at, 0, g_good;\n",
             access->bytes - 1);
    end_check(guard, access->writes ? FAULT_WRITE : FAULT_READ);
}

/* The compiler gathers a function's arrays into one variable. */
static const PtxVariable *own_arrays(const Guard *guard)
{
    for (int place = guard->outer_count; place < guard->count; place++) {
        if (guard->variables[place].space == SPACE_LOCAL)
            return &guard->variables[place];
    }
    return NULL;
}

/* Keeps the highest address that any caller has used. Local addresses are the same in every thread.
 * The assembler may merge frames, so each caller must speak for its own arrays. */
static void note_stack_top(Guard *guard)
{
    const PtxVariable *arrays = own_arrays(guard);
    begin_check(guard);
    text_add(guard->text, "stacksave.u64 g_low;\n");
    if (arrays)
        text_add(guard->text,
                 "mov.u64 g_high, %.*s;\nadd.s64 g_high, g_high, %lld;\n"
                 "max.u64 g_low, g_low, g_high;\n",
                 arrays->name.length, arrays->name.chars, arrays->bytes);
    text_add(guard->text, "ld.global.u64 g_high, [guard_top];\nsetp.lt.u64 g_also, g_high, g_low;\n"
                          "@g_also red.global.max.u64 [guard_top], g_low;\n}\n");
}

static void check_recursion(Guard *guard)
{
    const PtxVariable *arrays = own_arrays(guard);
    begin_check(guard);
    measure_stack(guard);
    text_add(guard->text, "setp.le.s64 g_good, g_high, %lld;\n",
             STACK_BYTES - (arrays ? arrays->bytes : 0));
    end_check(guard, FAULT_STACK);
}

static bool is_library(PtxName function)
{
    return ptx_starts(function.chars, "__internal") || ptx_starts(function.chars, "vprintf");
}

static void check_call(Guard *guard, PtxName callee)
{
    if (ptx_starts(callee.chars, "__assertfail"))
        forbid(guard, FAULT_ASSERT);
    else if (!is_library(callee))
        note_stack_top(guard);
    if (ptx_same(callee, guard->function))
        check_recursion(guard);
}

static void check_statement(Guard *guard, const char *line, const char *rest)
{
    PtxAccess access;
    PtxName callee;
    if (is_library(guard->function) || strstr(line, "// trusted"))
        return;
    if (ptx_read_access(line, &access))
        check_access(guard, &access);
    else if (ptx_read_call(line, rest, &callee))
        check_call(guard, callee);
    else if (ptx_starts(line, "trap;") || ptx_starts(line, "brkpt;"))
        forbid(guard, FAULT_TRAP);
}

static void follow_declarations(Guard *guard, const char *line)
{
    PtxVariable variable;
    int file = 0;
    int number = 0;
    if (ptx_read_place(line, &file, &number)) {
        guard->line = file != guard->our_file && number > 0 ? number : guard->line;
    } else if (ptx_read_function(line, &guard->function)) {
        guard->in_entry = strstr(line, ".entry ");
        guard->has_heap |= ptx_starts(guard->function.chars, "malloc");
    } else if (ptx_read_variable(line, &variable)) {
        guard->variables =
            memory_resize(guard->variables, (size_t)(guard->count + 1) * sizeof variable);
        guard->variables[guard->count++] = variable;
        guard->outer_count = guard->depth == 0 ? guard->count : guard->outer_count;
    }
    for (const char *letter = line; *letter; letter++)
        guard->depth += (*letter == '{') - (*letter == '}');
    if (guard->depth == 0)
        guard->count = guard->outer_count;
}

bool guard_write(Text *guarded, char *ptx)
{
    Guard guard = {guarded, .our_file = ptx_find_file(ptx, NVRTC_SOURCE_NAME)};
    for (const char *line = NULL; (line = string_next_line(&ptx));) {
        if (guard.depth > 0 && guard.function.chars)
            check_statement(&guard, line, ptx);
        follow_declarations(&guard, line);
        text_add(guarded, "%s\n", line);
        if (ptx_starts(line, ".address_size"))
            text_add(guarded, ".visible .global .align 8 .b8 " GUARD_NOTE "[8];\n"
                              ".global .align 8 .u64 guard_top;\n");
    }
    free(guard.variables);
    return guard.checks > 0;
}

bool guard_passed(GuardNote note, Error *error)
{
    static const char *const causes[] = {
        [FAULT_READ] = "it read outside its variables; look for a bad index or pointer",
        [FAULT_WRITE] = "it wrote outside its variables; look for a bad index or pointer",
        [FAULT_ASSERT] = "an assertion failed",
        [FAULT_TRAP] = "it reached a trap",
        [FAULT_STACK] = "the recursion is too deep for a thread's 1 KB of stack; use a loop",
    };
    return note.fault <= FAULT_NONE || note.fault > FAULT_STACK ||
           FAIL(error, "the kernel faulted at line %d: %s", note.line, causes[note.fault]);
}
