#include "cli/bench/bench_report.h"

#include "cli/lab/profile_report.h"

#include <jansson.h>
#include <math.h>

static const char *simd_of(const BenchCase *bench_case)
{
    const DeviceInfo *info = &bench_case->device->info;
    return info->is_host ? SIMD_NAMES[info->simd] : NULL;
}

static const char *kernel_of(const BenchCase *bench_case)
{
    return bench_case->user_kernel     ? "yours"
           : bench_case->options.typed ? "typed"
           : bench_case->options.plain ? "plain"
                                       : "tuned";
}

void report_begin(BenchReport *report, bool json, const BenchCase *cases, int count)
{
    *report = (BenchReport){.list = json ? json_array() : NULL};
    if (json)
        return;
    for (int index = 0; index < count; index++) {
        const Device *device = cases[index].device;
        if (index == 0 || device->info.kind != cases[index - 1].device->info.kind)
            printf("%s: %s (start-up %.1f ms, which no time below includes)\n",
                   device_label(device->info.kind), device->info.name,
                   cases[index].startup_seconds * 1e3);
    }
    printf("\n%-19s %-6s %-6s %-4s %7s %-6s %11s %8s %9s %7s %6s %s\n", "scene", "device", "kernel",
           "type", "threads", "simd", "ms", "copy ms", "speed-up", "of peak", "differ", "rows");
}

static void add_row(BenchReport *report, const char *scene, const BenchCase *bench_case,
                    const Timing *timing, const Timing *baseline)
{
    const DeviceInfo *info = &bench_case->device->info;
    const char *simd = simd_of(bench_case);
    char copy[16] = "-";
    char peak[16] = "-";
    char rows[16] = "all";
    char differ[16] = "-";
    if (timing->differing_pixels >= 0)
        snprintf(differ, sizeof differ, "%d", timing->differing_pixels);
    if (!info->is_host)
        snprintf(copy, sizeof copy, "%.3f", timing->copy_seconds * 1e3);
    if (!isnan(timing->fraction_of_peak))
        snprintf(peak, sizeof peak, "%.0f%%", timing->fraction_of_peak * 100);
    if (timing->row_stride > 1)
        snprintf(rows, sizeof rows, "1/%d", timing->row_stride);
    printf("%-19s %-6s %-6s f%-3d %7d %-6s %11.3f %8s %8.1fx %7s %6s %-5s", scene,
           DEVICE_NAMES[info->kind], kernel_of(bench_case), timing->precision.bits, info->threads,
           simd ? simd : "-", timing->seconds * 1e3, copy, baseline->seconds / timing->seconds,
           peak, differ, rows);
    if (timing->precision.perturbed)
        printf(" orbit %.1f, table %.1f, first frame %.1f ms", timing->orbit_seconds * 1e3,
               timing->table_seconds * 1e3, timing->first_frame_seconds * 1e3);
    if (timing->compile_seconds > 0)
        printf(" compiled in %.0f ms", timing->compile_seconds * 1e3);
    putchar('\n');
    fflush(stdout);
    report->in_deep_scenes |= timing->precision.perturbed;
}

static void add_milliseconds(json_t *object, const char *key, double seconds)
{
    json_object_set_new(object, key, json_real(seconds * 1e3));
}

/* The sum over many pixels at a high limit fits no integer. */
static json_t *json_of_count(double count)
{
    return count < 0x1p63 ? json_integer((json_int_t)count) : json_real(count);
}

void report_add(BenchReport *report, const char *scene, const BenchCase *bench_case,
                const Timing *timing, const Timing *baseline)
{
    if (!report->list) {
        add_row(report, scene, bench_case, timing, baseline);
        return;
    }
    const DeviceInfo *info = &bench_case->device->info;
    json_t *object = json_pack(
        "{ss ss ss ss ss sb si ss? si so so? so? si}", "scene", scene, "device",
        DEVICE_NAMES[info->kind], "device_name", info->name, "kernel", kernel_of(bench_case),
        "precision", timing->precision.bits == 64 ? "f64" : "f32", "perturbed",
        timing->precision.perturbed, "threads", info->threads, "simd", simd_of(bench_case),
        "row_stride", timing->row_stride, "iterations", json_of_count(timing->iterations),
        "fraction_of_peak", json_real(timing->fraction_of_peak), "differing_pixels",
        timing->differing_pixels < 0 ? NULL : json_integer(timing->differing_pixels),
        "compared_pixels", timing->compared_pixels);
    add_milliseconds(object, "milliseconds", timing->seconds);
    add_milliseconds(object, "copy_milliseconds", timing->copy_seconds);
    add_milliseconds(object, "startup_milliseconds", bench_case->startup_seconds);
    if (timing->compile_seconds > 0)
        add_milliseconds(object, "compile_milliseconds", timing->compile_seconds);
    if (timing->precision.perturbed) {
        add_milliseconds(object, "orbit_milliseconds", timing->orbit_seconds);
        add_milliseconds(object, "table_milliseconds", timing->table_seconds);
        add_milliseconds(object, "first_frame_milliseconds", timing->first_frame_seconds);
    }
    if (bench_case->user_kernel)
        json_object_set_new(object, "profile", profile_to_json(&report->profile, report->source));
    json_array_append_new(report->list, object);
}

void report_end(BenchReport *report, bool complete)
{
    if (report->list && complete) {
        json_dumpf(report->list, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else if (complete) {
        printf("\nms: the median time to iterate and colour every pixel. Where rows is 1/k, every "
               "k-th row was timed,\nand the time scaled. Speed-up is over the scene's first line. "
               "Of peak is blank where steps were skipped.\n");
        if (report->in_deep_scenes)
            printf("Deep scenes have one kernel, whose plain form is one scalar thread. Their ms "
                   "is a frame with its orbit ready.\n");
        printf("%s", report->source ? "\n" : "");
        profile_print_launches(&report->profile);
        profile_print_lines(&report->profile, report->source, report->with_ptx);
    }
    kernel_profile_destroy(&report->profile);
    json_decref(report->list);
}
