#include "cli/lab/standalone.h"

#include "base/assets.h"
#include "base/memory.h"
#include "device/lab/user_source.h"
#include "render/kernel_profile.h"

static void add_float(Text *text, double value)
{
    const int digits = 9; /* which read back as the same float */
    text_add_rounded(text, (float)value, digits);
}

static void wrap_shade(Text *source, const Scene *scene)
{
    text_add(source, "#define IS_JULIA %d\n#define ESCAPE_NORM (float)", scene->view.julia);
    add_float(source, scene->escape_radius * scene->escape_radius);
    text_add(source, "\n\n%s\n%s\n%s", (const char *)asset_find("standalone/shade_before.cu")->data,
             scene->kernel, (const char *)asset_find("standalone/shade_after.cu")->data);
}

/* What the first kernel that gets the pixels takes them as. */
static PlanText type_of_pixels(const LaunchPlan *plan, const char *source)
{
    for (const PlannedLaunch *launch = plan->launches; launch < plan->launches + plan->launch_count;
         launch++) {
        const char *at = user_source_find(source, launch->kernel);
        at = at ? strchr(at, '(') : NULL;
        for (int index = 0; at && index < launch->argument_count;
             index++, at = strchr(at + 1, ',')) {
            const char *type = at + 1 + strspn(at + 1, " \t\r\n");
            int length = (int)strcspn(type, "*,)");
            PlanValue value = launch->arguments[index];
            if (value.kind == VALUE_BUFFER && value.parts[0] == 0 && type[length] == '*' &&
                strncmp(type, "const", 5) != 0)
                return (PlanText){type, length};
        }
    }
    return (PlanText){"uchar4 ", sizeof "uchar4"};
}

static void declare_buffer(Text *text, const PlanName *name, PlanText type)
{
    text_add(text, "    %.*s%s*%s;\n", type.length, type.chars,
             type.chars[type.length - 1] == ' ' ? "" : " ", name->name);
    if (name->text.length == 0) {
        text_add(text, "    check(cudaMalloc(&pixels, 4ULL * width * height));\n");
        return;
    }
    const char *count = strchr(name->text.chars, '[') + 1;
    text_add(text, "    size_t %s_bytes = sizeof *%s * (%.*s);\n", name->name, name->name,
             (int)strcspn(count, "]"), count);
    text_add(text,
             "    check(cudaMalloc(&%s, %s_bytes));\n    check(cudaMemset(%s, 0, %s_bytes));\n",
             name->name, name->name, name->name, name->name);
}

static void declare_value(Text *text, const PlanName *name)
{
    static const char *const types[] = {"int", "float", "float2"};
    PlanValue value = name->value;
    text_add(text, "    const %s %s = %s", types[value.kind], name->name,
             value.kind == VALUE_FLOAT2 ? "make_float2(" : "");
    if (value.kind == VALUE_INT)
        text_add(text, "%d", (int)value.parts[0]);
    else
        add_float(text, value.parts[0]);
    if (value.kind == VALUE_FLOAT2) {
        text_add(text, ", ");
        add_float(text, value.parts[1]);
    }
    text_add(text, "%s;\n", value.kind == VALUE_FLOAT2 ? ")" : "");
}

static bool is_named(const PlanName *name, const char *word)
{
    return strcmp(name->name, word) == 0;
}

static bool is_worked_out(const PlanName *name)
{
    return name->text.length > 0 && !name->is_slider && name->value.kind != VALUE_BUFFER;
}

static void add_declarations(Text *text, const LaunchPlan *plan, const char *source)
{
    const PlanName *end = plan->names + plan->name_count;
    for (const PlanName *name = plan->names + 1; name < end; name++) {
        if (is_named(name, "frame") && name->value.parts[0] > 0)
            text_add(text, "    int frame = 0;\n");
        else if (name->value.kind == VALUE_BUFFER)
            declare_buffer(text, name, name->type);
        else if (is_worked_out(name))
            text_add(text, "    %.*s\n", name->text.length, name->text.chars);
        else if (name->is_used || is_named(name, "width") || is_named(name, "height"))
            declare_value(text, name);
    }
    declare_buffer(text, plan->names, type_of_pixels(plan, source));
}

static void add_launches(Text *text, const LaunchPlan *plan, int last_frame)
{
    int indent = last_frame > 0 ? 8 : 4;
    if (last_frame > 0)
        text_add(text, "    for (; frame <= %d; frame++) {\n", last_frame);
    text_add(text, "%*scheck(cudaMemset(pixels, 0, 4ULL * width * height));\n", indent, "");
    text_add(text, "%*scheck(cudaEventRecord(started));\n", indent, "");
    for (const PlannedLaunch *launch = plan->launches; launch < plan->launches + plan->launch_count;
         launch++)
        text_add(text, "%*s%.*s\n%*scheck(cudaGetLastError());\n", indent, "", launch->text.length,
                 launch->text.chars, indent, "");
    text_add(text, "%*scheck(cudaEventRecord(ended));\n%s", indent, "",
             last_frame > 0 ? "    }\n" : "");
}

static void add_frees(Text *text, const LaunchPlan *plan)
{
    for (const PlanName *name = plan->names; name < plan->names + plan->name_count; name++) {
        if (name->value.kind == VALUE_BUFFER)
            text_add(text, "    check(cudaFree(%s));\n", name->name);
    }
}

static void add_main(Text *text, const LaunchPlan *plan, const Scene *scene)
{
    const char *rest = asset_find("standalone/main.cu")->data;
    int gaps = 0;
    for (PlanText line; source_next_line(&rest, &line);) {
        static const char mark[] = " here.";
        bool is_gap = line.length > (int)sizeof mark &&
                      strncmp(line.chars + line.length - strlen(mark), mark, strlen(mark)) == 0;
        if (!is_gap)
            text_add(text, "%.*s\n", line.length, line.chars);
        else if (gaps++ == 0)
            add_declarations(text, plan, scene->kernel);
        else if (gaps == 2)
            add_launches(text, plan, (int)kernel_inputs(scene).frame);
        else
            add_frees(text, plan);
    }
}

bool standalone_write(Text *program, const Scene *scene, Error *error)
{
    if (!user_source_check(scene->kernel, error))
        return false;
    if (user_source_find(scene->kernel, "main"))
        return REFUSE(error, "%s has a main already; nvcc builds it as it is", scene->kernel_name);
    Text wrapped = {0};
    Scene whole = *scene; /* borrows its numbers */
    if (!user_source_is_whole(scene->kernel)) {
        wrap_shade(&wrapped, scene);
        whole.kernel = wrapped.chars;
    }
    LaunchPlan *plan = xmalloc(sizeof *plan);
    bool ok = kernel_plan(plan, &whole, error);
    if (ok) {
        text_add(program,
                 "// Build and run this with: nvcc -arch=native THIS.cu -o draw && ./draw\n\n"
                 "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n\n");
        const char *rest = whole.kernel;
        for (PlanText line; source_next_line(&rest, &line);) {
            if (strncmp(line.chars + strspn(line.chars, " \t"), "//:", 3) != 0)
                text_add(program, "%.*s\n", line.length, line.chars);
        }
        text_add(program, "%s", string_ends_with(program->chars, "\n\n") ? "" : "\n");
        add_main(program, plan, &whole);
    }
    free(plan);
    text_free(&wrapped);
    return ok;
}
