#include "cli/lab/profile_report.h"

#include <inttypes.h>
#include <jansson.h>

void profile_print_launches(const KernelProfile *profile)
{
    const ProfileSummary *summary = &profile->summary;
    Text text = {0};
    for (const LaunchProfile *launch = summary->launches;
         launch < summary->launches + summary->launch_count; launch++) {
        text_add(&text, "%s<<<(%u, %u, %u), (%u, %u, %u)>>> %.3f ms\n    ", launch->kernel,
                 launch->grid[0], launch->grid[1], launch->grid[2], launch->block[0],
                 launch->block[1], launch->block[2], launch->seconds * 1e3);
        launch_profile_describe(launch, &text);
        text_add(&text, "\n");
    }
    size_t length = text.length;
    kernel_profile_describe_doubles(profile, &text);
    printf("%s%s%s%s", text_string(&text), text.length > length ? "\n" : "", summary->note,
           *summary->note ? "\n" : "");
    text_free(&text);
}

void profile_print_lines(const KernelProfile *profile, const char *source, bool with_ptx)
{
    if (!profile->lines)
        return;
    printf("\n%4s %13s %5s\n", "line", "executions", "lanes");
    PlanText text;
    for (int line = 1; line < profile->line_count && source_next_line(&source, &text); line++) {
        const LineProfile *counts = &profile->lines[line];
        char numbers[40] = "";
        if (counts->warps > 0)
            snprintf(numbers, sizeof numbers, "%" PRIu64 " %4.0f%%", counts->threads,
                     100 * line_live_lanes(counts));
        printf("%4d %19s  %.*s\n", line, numbers, text.length, text.chars);
        const char *at = profile->ptx;
        for (int length = 0; with_ptx && (length = kernel_profile_next_ptx(&at, line));)
            printf("%34s%.*s\n", "| ", length, at);
    }
}

static json_t *json_of_launch(const LaunchProfile *launch)
{
    return json_pack("{ss s[iii] s[iii] sf si so* si si sf}", "kernel", launch->kernel, "grid",
                     launch->grid[0], launch->grid[1], launch->grid[2], "block", launch->block[0],
                     launch->block[1], launch->block[2], "milliseconds", launch->seconds * 1e3,
                     "registers", launch->registers, "spill_bytes",
                     launch->spill_bytes < 0 ? NULL : json_integer(launch->spill_bytes),
                     "local_bytes", launch->local_bytes, "shared_bytes", launch->shared_bytes,
                     "occupancy", launch->occupancy);
}

static json_t *json_of_line(const KernelProfile *profile, int line, PlanText text)
{
    const LineProfile *counts = &profile->lines[line];
    json_t *ptx = json_array();
    const char *at = profile->ptx;
    for (int length = 0; (length = kernel_profile_next_ptx(&at, line));)
        json_array_append_new(ptx, json_stringn(at, (size_t)length));
    return json_pack("{si so? sI so? sb so}", "line", line, "source",
                     json_stringn(text.chars, (size_t)text.length), "executions",
                     (json_int_t)counts->threads, "live_lanes",
                     counts->warps ? json_real(line_live_lanes(counts)) : NULL, "makes_doubles",
                     counts->makes_doubles, "ptx", ptx);
}

json_t *profile_to_json(const KernelProfile *profile, const char *source)
{
    const ProfileSummary *summary = &profile->summary;
    json_t *launches = json_array(), *lines = json_array();
    for (int index = 0; index < summary->launch_count; index++)
        json_array_append_new(launches, json_of_launch(&summary->launches[index]));
    PlanText text;
    for (int line = 1; line < profile->line_count && source_next_line(&source, &text); line++)
        json_array_append_new(lines, json_of_line(profile, line, text));
    return json_pack("{so so so?}", "launches", launches, "lines", lines, "note",
                     *summary->note ? json_string(summary->note) : NULL);
}
