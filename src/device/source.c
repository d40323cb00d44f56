#include "device/source.h"

#include "base/assets.h"
#include "formula/emit.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_FILES = 128,
};

typedef struct {
    const Asset *files[MAX_FILES];
    int count;
} Written;

/* Whether the line that ends here begins a branch of an #if. */
static bool follows_condition(const char *start, const char *end)
{
    while (end > start && end[-1] != '\n')
        end--;
    return strncmp(end, "#if ", 4) == 0 || strncmp(end, "#else", 5) == 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): each file is written once */
static void add_file(Text *text, Written *written, const char *name, int name_length)
{
    static const char directive[] = "\n#include \"";
    char path[64];
    snprintf(path, sizeof path, "%.*s", name_length, name);
    const Asset *file = asset_find(path);
    for (int index = 0; index < written->count; index++) {
        if (written->files[index] == file)
            return;
    }
    written->files[written->count++] = file;
    const char *rest = file->data;
    for (const char *found = NULL; (found = strstr(rest, directive));) {
        text_add(text, "%.*s\n", (int)(found - rest), rest);
        const char *included = found + strlen(directive);
        rest = strchr(included, '"') + 1;
        /* What a branch of an #if includes may not be compiled, and so must be written again. */
        Written copy = *written;
        add_file(text, follows_condition(file->data, found) ? &copy : written, included,
                 (int)(rest - included) - 1);
    }
    text_add(text, "%s", rest);
}

static void add_line(Text *text, const Launch *launch, TapeForm form, int line)
{
    const ParsedFormula *parsed = &launch->program->parsed;
    text_add(text, "if (form == %d && (0", (int)form);
    for (int phase = PHASE_OF_START; phase < parsed->phases; phase++) {
        if (line_of_phase(parsed, phase) == line)
            text_add(text, " || phase == %d", phase);
    }
    text_add(text, ")) {\n");
    emit_tape(text, program_tape(launch->program, form, launch->with_derivatives, line),
              form >= FORM_FLOATEXP);
    text_add(text, "}\n");
}

static void add_forms(Text *text, const Launch *launch, TapeForm first, TapeForm last)
{
    for (TapeForm form = first; form <= last; form++) {
        for (int line = 0; line < launch->program->parsed.line_count; line++) {
            if (program_runs_line(launch->program, form, launch->kernel == KERNEL_PERTURBED, line))
                add_line(text, launch, form, line);
        }
    }
    text_add(text, "}\n");
}

/* The two functions that kernels/iterate/tape.h declares. */
static void add_steps(Text *text, const Launch *launch)
{
    const char *const common = "const SliceBuffers *buffers, const TapeMemory *memory";
    text_add(text,
             "KERNEL_FN void tape_step(%s, TapeForm form, int phase, const real *inputs, "
             "real *outputs)\n{\n",
             common);
    add_forms(text, launch, FORM_START, FORM_NATIVE);
    text_add(text,
             "KERNEL_FN void tape_step_floatexp(%s, TapeForm form, int phase, "
             "const RealExp *inputs, RealExp *outputs)\n{\n",
             common);
    add_forms(text, launch, FORM_FLOATEXP, FORM_FAR);
}

void source_write(Text *text, const char *file, const Launch *launch)
{
    text_add(text, "#define REAL_BITS %d\n#define WITH_DERIVATIVES %d\n#define FAMILY %d\n",
             launch->bits == 64 ? 64 : 32, launch->with_derivatives, launch->family);
    text_add(text, "#define STATISTICS %u\n", launch_statistics(launch));
    if (launch->family == FAMILY_FORMULA) {
        FormulaTraits traits = launch->program->traits;
        text_add(text, "#define TRAITS {%d, %d, %d, %d, %d, %d, %d, %d, %d, %d}\n", traits.phases,
                 traits.has_w, traits.converges, traits.tests_attraction, traits.keeps_move,
                 traits.escape_is_final, traits.centred, traits.mirrors, traits.unbounded,
                 traits.pole_at_zero);
    }
    Written written = {0};
    add_file(text, &written, file, (int)strlen(file));
    if (launch->family == FAMILY_FORMULA)
        add_steps(text, launch);
}
