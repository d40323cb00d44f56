#include "cli/bench/ladder_report.h"

#include "base/file.h"
#include "base/util.h"

#include <jansson.h>
#include <math.h>

/* Bars are logarithmic, from 10 microseconds: the times span five powers of ten. */
static double decades(double seconds)
{
    return clamp(log10(seconds) + 5, 0, 6);
}

static double speed_up(const Ladder *ladder, int index)
{
    return ladder->steps[0].timing.seconds / ladder->steps[index].timing.seconds;
}

/* The least side from which the GPU wins every race, or 0. */
static int overtaking_side(const Ladder *ladder)
{
    int side = 0;
    for (const Race *race = ladder->races + ladder->race_count;
         race > ladder->races && race[-1].gpu_seconds < race[-1].cpu_seconds; race--)
        side = race[-1].side;
    return side;
}

/* The frames of the whole scene after which the GPU has made up for its start, or 0. */
static int frames_to_repay(const Ladder *ladder)
{
    const LadderStep *cpu = &ladder->steps[2];
    const LadderStep *gpu = &ladder->steps[ladder->step_count - 1];
    double gain = cpu->timing.seconds - gpu->timing.seconds - gpu->timing.copy_seconds;
    double debt = gpu->bench_case.startup_seconds - cpu->bench_case.startup_seconds;
    return gain > 0 ? (int)clamp(ceil(debt / gain), 1, 1e9) : 0;
}

static void print_races(const Ladder *ladder)
{
    printf("\nA whole frame by the clock, with launch and copy, on the best of each:\n\n");
    printf("%11s %10s %10s\n", "image", "CPU ms", "GPU ms");
    for (const Race *race = ladder->races; race < ladder->races + ladder->race_count; race++)
        printf("%6dx%-4d %10.3f %10.3f\n", race->side, race->side, race->cpu_seconds * 1e3,
               race->gpu_seconds * 1e3);
    int side = overtaking_side(ladder);
    if (side == 0)
        printf("\nThe GPU does not overtake the CPU at these sizes.\n");
    else
        printf("\nThe GPU is ahead from %dx%d pixels on%s.\n", side, side,
               side == ladder->races[0].side ? ", the smallest image tried" : "");
    if (frames_to_repay(ladder) > 0)
        printf("It repays its start-up after %d frames of %dx%d.\n", frames_to_repay(ladder),
               ladder->width, ladder->height);
}

void ladder_print(const Ladder *ladder)
{
    const double cells_per_decade = 6;
    const DeviceInfo *cpu = &ladder->steps[2].bench_case.device->info;
    printf("%s, %dx%d. Each step drew the reference's very pixels before it was timed.\n",
           ladder->scene_name, ladder->width, ladder->height);
    printf("CPU: %s, %d threads, SIMD %s\n", cpu->name, cpu->threads, SIMD_NAMES[cpu->simd]);
    if (ladder->race_count > 0)
        printf("GPU: %s\n", ladder->steps[MAX_STEPS - 1].bench_case.device->info.name);
    printf("\n%-28s %11s %10s %8s %9s  %s\n", "step", "start-up ms", "kernel ms", "copy ms",
           "speed-up", "kernel time (6 marks to a factor of 10)");
    for (int index = 0; index < ladder->step_count; index++) {
        const LadderStep *step = &ladder->steps[index];
        printf("%-28s %11.1f %10.3f %8.3f %8.1fx  ", step->label,
               step->bench_case.startup_seconds * 1e3, step->timing.seconds * 1e3,
               step->timing.copy_seconds * 1e3, speed_up(ladder, index));
        for (long cell = lround(cells_per_decade * decades(step->timing.seconds)); cell > 0; cell--)
            putchar('#');
        if (step->timing.row_stride > 1)
            printf(" (timed on 1/%d of the rows)", step->timing.row_stride);
        putchar('\n');
    }
    putchar('\n');
    for (int index = 0; index < ladder->step_count; index++)
        printf("%s\n    %s\n", ladder->steps[index].label, ladder->steps[index].idea);
    if (ladder->race_count > 0)
        print_races(ladder);
}

void ladder_print_json(const Ladder *ladder)
{
    json_t *steps = json_array();
    for (const LadderStep *step = ladder->steps; step < ladder->steps + ladder->step_count;
         step++) {
        const DeviceInfo *info = &step->bench_case.device->info;
        json_array_append_new(
            steps, json_pack("{ss ss ss ss si sf sf sf}", "step", step->label, "idea", step->idea,
                             "device", DEVICE_NAMES[info->kind], "device_name", info->name,
                             "row_stride", step->timing.row_stride, "startup_milliseconds",
                             step->bench_case.startup_seconds * 1e3, "milliseconds",
                             step->timing.seconds * 1e3, "copy_milliseconds",
                             step->timing.copy_seconds * 1e3));
    }
    json_t *races = json_array();
    for (const Race *race = ladder->races; race < ladder->races + ladder->race_count; race++)
        json_array_append_new(races, json_pack("{si sf sf}", "side", race->side, "cpu_milliseconds",
                                               race->cpu_seconds * 1e3, "gpu_milliseconds",
                                               race->gpu_seconds * 1e3));
    int side = overtaking_side(ladder);
    json_t *report = json_pack("{ss so so so?}", "scene", ladder->scene_name, "steps", steps,
                               "sizes", races, "overtaking_side", side ? json_integer(side) : NULL);
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(report);
}

enum {
    CHART_LEFT = 220,
    CHART_TOP = 64,
    DECADE_WIDTH = 90,
    STEP_HEIGHT = 44,
};

static const struct {
    const char *name, *colour;
    int top, height;
} BARS[] = {
    {"kernel", "#d1611f", 0, 18}, {"copy", "#2a7ab0", 19, 7}, {"start-up", "#a3a9b3", 27, 7}};

static void draw_step(Text *svg, const Ladder *ladder, int index)
{
    const LadderStep *step = &ladder->steps[index];
    const double seconds[] = {step->timing.seconds, step->timing.copy_seconds,
                              step->bench_case.startup_seconds};
    int top = CHART_TOP + index * STEP_HEIGHT;
    text_add(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", CHART_LEFT - 8, top + 14,
             step->label);
    for (int bar = 0; bar < LENGTH(BARS); bar++)
        text_add(svg, "<rect x='%d' y='%d' width='%.0f' height='%d' fill='%s'/>\n", CHART_LEFT,
                 top + BARS[bar].top, DECADE_WIDTH * decades(seconds[bar]), BARS[bar].height,
                 BARS[bar].colour);
    text_add(svg, "<text x='%.0f' y='%d'>%.*f ms, %.0f&#215;</text>\n",
             CHART_LEFT + 6 + DECADE_WIDTH * decades(seconds[0]), top + 14,
             seconds[0] < 0.01 ? 2 : 0, seconds[0] * 1e3, speed_up(ladder, index));
}

bool ladder_write_svg(const Ladder *ladder, const char *path, Error *error)
{
    static const char *const marks[] = {"0.01 ms", "0.1 ms", "1 ms", "10 ms",
                                        "100 ms",  "1 s",    "10 s"};
    int bottom = CHART_TOP + ladder->step_count * STEP_HEIGHT;
    Text svg = {0};
    text_add(&svg,
             "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='%d' font-size='13' "
             "font-family='sans-serif'>\n<rect width='820' height='%d' fill='white'/>\n"
             "<text x='12' y='24' font-size='16'>One image of %dx%d pixels, on a logarithmic "
             "scale</text>\n",
             bottom + 30, bottom + 30, ladder->width, ladder->height);
    for (int bar = 0; bar < LENGTH(BARS); bar++)
        text_add(
            &svg,
            "<rect x='%d' y='36' width='12' height='12' fill='%s'/><text x='%d' y='47'>%s</text>\n",
            CHART_LEFT + bar * DECADE_WIDTH, BARS[bar].colour, CHART_LEFT + bar * DECADE_WIDTH + 17,
            BARS[bar].name);
    for (int mark = 0; mark < LENGTH(marks); mark++) {
        int x = CHART_LEFT + mark * DECADE_WIDTH;
        text_add(&svg,
                 "<path d='M%d %dV%d' stroke='#e0e0e0'/><text x='%d' y='%d' "
                 "text-anchor='middle'>%s</text>\n",
                 x, CHART_TOP - 4, bottom, x, bottom + 16, marks[mark]);
    }
    for (int index = 0; index < ladder->step_count; index++)
        draw_step(&svg, ladder, index);
    text_add(&svg, "</svg>\n");
    bool ok = file_write(path, svg.chars, svg.length, error);
    text_free(&svg);
    return ok;
}
