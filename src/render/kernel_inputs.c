#include "render/kernel_inputs.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/util.h"
#include "device/lab/user_source.h"
#include "render/sample_grid.h"
#include "scene/parse.h"

enum {
    USUAL_WHOLE_LIMIT = 1024, /* a whole kernel gives no counts for an automatic one to follow */
};

_Static_assert((int)MAX_SETTINGS == MAX_PARAMETERS && (int)MAX_SLIDER_NAME == MAX_PARAMETER_NAME,
               "a slider is a parameter");

SliceParams kernel_whole_picture(const Scene *scene, Precision precision)
{
    SampleGrid grid = sample_grid_of_region(scene, region_whole(scene, 1), 0);
    SliceParams slice = sample_grid_params(&grid, scene, precision, &(Dynamics){0}, NULL);
    slice.end = grid.rows;
    return slice;
}

/* The parameters that change from frame to frame. Any other is a slider's setting. */
enum {
    LIVE_TIME,
    LIVE_FRAME,
    LIVE_POINTER,
    NOT_LIVE,
};

static int live_input_named(const char *name)
{
    static const char *const names[] = {"time", "frame", "pointer"};
    int input = 0;
    while (input < NOT_LIVE && strcmp(name, names[input]) != 0)
        input++;
    return input;
}

static void read_parameters(FrameInputs *inputs, const View *view)
{
    StillInputs *still = &inputs->still;
    for (const FormulaParameter *parameter = view->parameters;
         parameter < view->parameters + view->parameter_count; parameter++) {
        double value = decimal_to_double(&parameter->value.re);
        int input = live_input_named(parameter->name);
        if (input == LIVE_TIME) {
            inputs->time = value;
        } else if (input == LIVE_FRAME) {
            inputs->frame = floor(fmax(value, 0));
        } else if (input == LIVE_POINTER) {
            inputs->pointer[0] = value * still->width;
            inputs->pointer[1] = decimal_to_double(&parameter->value.im) * still->height;
        } else {
            memcpy(still->settings[still->setting_count].name, parameter->name,
                   strlen(parameter->name));
            still->settings[still->setting_count++].value = value;
        }
    }
}

FrameInputs kernel_inputs(const Scene *scene)
{
    SliceParams slice = kernel_whole_picture(scene, (Precision){.bits = 64});
    Offset across = {slice.across.re.f64, slice.across.im.f64},
           down = {slice.down.re.f64, slice.down.im.f64};
    FrameInputs inputs = {
        .still =
            {scene->width, scene->height,
             scene->iterations == AUTOMATIC ? USUAL_WHOLE_LIMIT
                                            : (int)i64_min(scene->iterations, INT32_MAX),
             .origin = {slice.origin.re.f64 + slice.first_u * across.x + slice.first_v * down.x,
                        slice.origin.im.f64 + slice.first_u * across.y + slice.first_v * down.y},
             .across = {across.x, across.y}, .down = {down.x, down.y},
             .c = {slice.c.re.f64, slice.c.im.f64}},
        .pointer = {scene->width / 2.0, scene->height / 2.0},
    };
    read_parameters(&inputs, &scene->view);
    return inputs;
}

bool kernel_plan(LaunchPlan *plan, const Scene *scene, Error *error)
{
    FrameInputs inputs = kernel_inputs(scene);
    return launch_plan_read(plan, scene->kernel, &inputs, error) ||
           LOCATE(error, "%s", scene->kernel_name);
}

bool kernel_check_parameters(const Scene *scene, Error *error)
{
    if (!user_source_is_whole(scene->kernel))
        return true;
    LaunchPlan *plan = xmalloc(sizeof *plan);
    bool ok = kernel_plan(plan, scene, error);
    StillInputs still = kernel_inputs(scene).still;
    for (int index = 0; ok && index < still.setting_count; index++) {
        const char *name = still.settings[index].name;
        ok = false;
        for (int other = 0; other < plan->name_count; other++)
            ok |= plan->names[other].is_slider && ascii_case_equal(plan->names[other].name, name);
        ok = ok || REFUSE(error,
                          "the kernel has no slider '%s'; correct it, or drop a file's parameters "
                          "with --param none",
                          name);
    }
    free(plan);
    return ok;
}

bool kernel_set_input(View *view, const char *name, double re, double im)
{
    const int digits = 7;
    char lower[MAX_PARAMETER_NAME + 1] = {0};
    for (int index = 0; name[index] && index < MAX_PARAMETER_NAME; index++)
        lower[index] = ascii_to_lower(name[index]);
    Text text = {0};
    text_add_rounded(&text, re, digits);
    text_add(&text, ",");
    text_add_rounded(&text, im, digits);
    Point value;
    point_init(&value);
    Error out_of_range;
    bool ok =
        parse_point(&value, text.chars, &out_of_range) && view_set_parameter(view, lower, &value);
    point_destroy(&value);
    text_free(&text);
    return ok;
}

View kernel_still_view(const View *view)
{
    View still = *view;
    still.parameter_count = 0;
    for (int index = 0; index < view->parameter_count; index++) {
        if (live_input_named(view->parameters[index].name) == NOT_LIVE)
            still.parameters[still.parameter_count++] = view->parameters[index];
    }
    return still;
}
