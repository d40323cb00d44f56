#include "device/cuda/ptx_probes.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/util.h"
#include "device/cuda/ptx.h"

#include <stdlib.h>

static const char DECLARATION[] = ".visible .const .align 8 .b8 " PROBE_PLACES "[24];\n";

/* Where a pass over the PTX has come to. */
typedef struct {
    int user_file;
    int depth; /* of braces */
    int function;
    bool in_entry, in_section;
    int line;        /* of the user's file; 0 in other code */
    bool is_located; /* the line was stated since this was last cleared, and is not only left from
                        before */
} Walk;

static void follow(Walk *walk, const char *line)
{
    PtxName name;
    int file = 0, number = 0;
    walk->in_section |= ptx_starts(line, ".section");
    if (ptx_read_location(line, &file, &number)) {
        bool is_inlined = strstr(line, "inlined_at");
        walk->line = file == walk->user_file && number > 0 ? number : is_inlined ? walk->line : 0;
        walk->is_located = true;
    } else if (ptx_read_function(line, &name)) {
        walk->function++;
        walk->in_entry = strstr(line, ".entry ");
        walk->line = 0;
    }
    walk->depth += ptx_change_of_depth(line);
}

static bool is_instruction(const Walk *walk, const char *line)
{
    return walk->depth > 0 && !walk->in_section && (ascii_is_alpha(*line) || *line == '@');
}

/* ---- Lines ---- */

/* A thread leaves after a second. The time is not read as volatile: ptxas would take every loop for
 * a spin lock, and no longer gather a warp's lanes after it. */
static void add_counter(Text *text, int counter)
{
    text_add(
        text,
        "{\n.reg .b32 p_mask, p_word;\n.reg .b64 p_at, p_began, p_now;\n.reg .pred p_first, p_if;\n"
        "activemask.b32 p_mask;\nmov.u32 p_word, %%lanemask_lt;\nand.b32 p_word, p_word, p_mask;\n"
        "setp.eq.u32 p_first, p_word, 0;\n"
        "mov.u32 p_word, %%smid;\nand.b32 p_word, p_word, %d;\nld.const.u64 p_at, [" PROBE_PLACES
        "];\n"
        "mad.wide.u32 p_at, p_word, %zu, p_at;\n"
        "popc.b32 p_word, p_mask;\ncvt.u64.u32 p_now, p_word;\n"
        "@p_first red.global.add.u64 [p_at+%zu], p_now;\n@p_first red.global.add.u64 [p_at+%zu], "
        "1;\n",
        COUNTER_COPIES - 1, sizeof(Counter), (size_t)counter * COUNTER_COPIES * sizeof(Counter),
        (size_t)counter * COUNTER_COPIES * sizeof(Counter) + offsetof(Counter, warps));
    text_add(text,
             "ld.global.u64 p_began, [p_at];\nmov.u64 p_now, %%globaltimer;\n"
             "setp.eq.u64 p_if, p_began, 0;\n@p_if st.global.u64 [p_at], p_now;\n"
             "sub.s64 p_now, p_now, p_began;\nsetp.gt.and.s64 p_if, p_now, 1000000000, !p_if;\n"
             "@p_if st.global.u64 [p_at+8], 1;\n@p_if exit;\n}\n");
}

static void note_line(BlockLines *blocks, struct BlockLine item)
{
    if (blocks->count > 0 && memcmp(&blocks->items[blocks->count - 1], &item, sizeof item) == 0)
        return;
    blocks->items = xrealloc(blocks->items, (size_t)(blocks->count + 1) * sizeof item);
    blocks->items[blocks->count++] = item;
}

/* Where paths join, the compiler moves, jumps and returns under the last path's line. */
static bool is_of_its_line(const Walk *walk, const char *line)
{
    static const char *const at_joins[] = {"mov.", "ld.", "st.param", "bra", "ret"};
    for (int index = 0; !walk->is_located && index < LENGTH(at_joins); index++) {
        if (ptx_starts(line, at_joins[index]))
            return false;
    }
    return walk->line > 0;
}

void ptx_add_counters(Text *counted, BlockLines *blocks, char *ptx)
{
    Walk walk = {ptx_user_file(ptx), .line = 0};
    blocks->counter_count = 1;
    bool is_counted = false; /* the present block */
    for (char *line = NULL; (line = string_next_line(&ptx));) {
        follow(&walk, line);
        if (walk.depth == 0 || ptx_starts(line, "$L__BB"))
            is_counted = walk.is_located = false;
        if (is_instruction(&walk, line) && is_of_its_line(&walk, line)) {
            if (!is_counted)
                add_counter(counted, blocks->counter_count++);
            is_counted = true;
            note_line(blocks,
                      (struct BlockLine){walk.function, blocks->counter_count - 1, walk.line});
        }
        if (*line == '@' && strstr(line, " bra"))
            is_counted = walk.is_located = false;
        if (ptx_starts(line, ".target"))
            line[strcspn(line, ",")] = '\0';
        if (!walk.in_section && !ptx_starts(line, ".loc\t") && !ptx_starts(line, ".file"))
            text_add(counted, "%s\n%s", line, ptx_starts(line, ".address_size") ? DECLARATION : "");
        walk.in_section &= *line != '}';
    }
}

static Counter total_of(const Counter *copies, int counter)
{
    Counter total = {0};
    for (int copy = 0; copy < COUNTER_COPIES; copy++) {
        total.threads += copies[counter * COUNTER_COPIES + copy].threads;
        total.warps += copies[counter * COUNTER_COPIES + copy].warps;
    }
    return total;
}

/* A template's line is in several functions, whose counts add up. */
bool block_lines_total(const BlockLines *blocks, const Counter *copies, LineProfile *lines,
                       int line_count)
{
    struct {
        int function;
        Counter busiest;
    } *seen = xcalloc((size_t)line_count, sizeof *seen);
    for (const struct BlockLine *item = blocks->items; item && item < blocks->items + blocks->count;
         item++) {
        if (item->line >= line_count) /* by a #line of the user's */
            continue;
        Counter total = total_of(copies, item->counter);
        Counter before =
            seen[item->line].function == item->function ? seen[item->line].busiest : (Counter){0};
        if (total.threads <= before.threads)
            continue;
        lines[item->line].threads += total.threads - before.threads;
        lines[item->line].warps += total.warps - before.warps;
        seen[item->line].function = item->function;
        seen[item->line].busiest = total;
    }
    free(seen);
    return total_of(copies, 0).warps == 0;
}

/* ---- Pixels ---- */

/* A pixel may be written byte by byte, and the first of those has the cycles. */
static void note_write(Text *text, const PtxAccess *access, int pixel_bytes)
{
    text_add(text,
             "{\n.reg .b32 p_word;\n.reg .b64 p_at, p_base;\n.reg .pred p_if;\n"
             "mov.u32 p_word, %%clock;\nmov.u64 p_at, %.*s;\nadd.s64 p_at, p_at, %lld;\n"
             "ld.const.u64 p_base, [" PROBE_PLACES
             "+8];\nsub.s64 p_at, p_at, p_base;\ndiv.u64 p_at, p_at, %d;\n"
             "ld.const.u64 p_base, [" PROBE_PLACES "+16];\nsetp.lt.u64 p_if, p_at, p_base;\n"
             "ld.const.u64 p_base, [" PROBE_PLACES "];\nmad.lo.u64 p_at, p_at, %zu, p_base;\n"
             "sub.u32 p_word, p_word, p_clock;\n@p_if add.u32 p_clock, p_clock, p_word;\n"
             "max.u32 p_word, p_word, 1;\n@p_if red.global.max.u32 [p_at], p_word;\n"
             "mov.u32 p_word, %%smid;\n@p_if st.global.u32 [p_at+4], p_word;\n"
             "@p_if st.global.u32 [p_at+8], p_start;\n}\n",
             access->base.length, access->base.chars, access->offset, pixel_bytes,
             sizeof(PixelProfile));
}

void ptx_add_map(Text *mapped, char *ptx, int pixel_bytes)
{
    Walk walk = {0};
    for (const char *line = NULL; (line = string_next_line(&ptx));) {
        bool was_outside = walk.depth == 0;
        follow(&walk, line);
        PtxAccess access;
        if (walk.in_entry && is_instruction(&walk, line) && ptx_read_access(line, &access) &&
            access.writes && (access.space == SPACE_GLOBAL || access.space == SPACE_GENERIC))
            note_write(mapped, &access, pixel_bytes);
        text_add(mapped, "%s\n%s", line, ptx_starts(line, ".address_size") ? DECLARATION : "");
        if (walk.in_entry && !walk.in_section && was_outside && walk.depth == 1)
            text_add(mapped, ".reg .b32 p_clock, p_start;\nmov.u32 p_start, "
                             "%%globaltimer_lo;\nmov.u32 p_clock, %%clock;\n");
    }
}

/* ---- The listing ---- */

void ptx_list_by_line(Text *listing, char *ptx, LineProfile *lines, int line_count)
{
    Walk walk = {ptx_user_file(ptx), .line = 0};
    for (char *line = NULL; (line = string_next_line(&ptx));) {
        follow(&walk, line);
        if (walk.line == 0 || walk.line >= line_count ||
            !(is_instruction(&walk, line) || ptx_starts(line, "$L__BB")))
            continue;
        lines[walk.line].makes_doubles |=
            ptx_starts(line, "cvt.f64.f32") || ptx_starts(line, "cvt.ftz.f64.f32");
        text_add(listing, "%d", walk.line);
        for (const char *word = NULL; (word = strsep(&line, " \t"));)
            text_add(listing, "%s%s", *word ? " " : "", word);
        text_add(listing, "\n");
    }
}
