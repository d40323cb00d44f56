#include "render/kernel_profile.h"

#include "base/ascii.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

bool kernel_profile_measure(KernelProfile *profile, WorkerLink *link, const Scene *scene,
                            const DeviceInfo *device, i64 limit, unsigned wants, Error *error)
{
    Precision precision = precision_choose(scene, device);
    WorkerOrder order = {wants, precision.bits, kernel_whole_picture(scene, precision),
                         .inputs = kernel_inputs(scene)};
    order.slice.limit = limit;
    order.slice.steps = (int)limit;
    order.inputs.frame = 0;
    memcpy(order.name, scene->kernel_name, sizeof order.name);
    *profile = (KernelProfile){0};
    if (!worker_link_ask(link, device, order, scene->kernel, error))
        return false;
    WorkerReply *reply = &link->reply;
    *profile = (KernelProfile){reply->summary,
                               reply->parts[PART_LINES],
                               (int)(reply->sizes[PART_LINES] / sizeof(LineProfile)),
                               reply->parts[PART_PTX],
                               reply->parts[PART_MAP],
                               scene->width,
                               scene->height};
    memset(reply->parts, 0, sizeof reply->parts);
    return true;
}

void kernel_profile_destroy(KernelProfile *profile)
{
    free(profile->lines);
    free(profile->ptx);
    free(profile->map);
    *profile = (KernelProfile){0};
}

void kernel_profile_describe_doubles(const KernelProfile *profile, Text *text)
{
    const int max_listed = 6;
    Text list = {0};
    int count = 0;
    for (int line = 1; line < profile->line_count; line++) {
        if (profile->lines[line].makes_doubles && count++ < max_listed)
            text_add(&list, "%s%d", count > 1 ? ", " : "", line);
    }
    if (count > 0)
        text_add(text,
                 "Floats become doubles on line%s %s%s. Write 0.5f, not 0.5: doubles are up to 64 "
                 "times as slow.",
                 count > 1 ? "s" : "", list.chars, count > max_listed ? " and more" : "");
    text_free(&list);
}

void launch_profile_describe(const LaunchProfile *launch, Text *text)
{
    text_add(text, "%d registers, ", launch->registers);
    if (launch->spill_bytes > 0)
        text_add(text, "%d bytes spilled, ", launch->spill_bytes);
    text_add(text, "%s", launch->spill_bytes == 0 ? "no spills, " : "");
    if (launch->local_bytes > 0)
        text_add(text, "%d bytes local, ", launch->local_bytes);
    text_add(text, "%d bytes shared, %d%% occupancy", launch->shared_bytes,
             (int)lround(100 * launch->occupancy));
}

int kernel_profile_next_ptx(const char **at, int line)
{
    if (*at && **at && !ascii_is_digit(**at))
        *at = strchr(*at, '\n') + 1;
    for (char *text = NULL; *at && **at; *at = strchr(*at, '\n') + 1) {
        if (strtol(*at, &text, 10) == line) {
            *at = text + 1;
            return (int)strcspn(*at, "\n");
        }
    }
    return 0;
}

bool source_next_line(const char **rest, PlanText *line)
{
    *line = (PlanText){*rest, (int)strcspn(*rest, "\r\n")};
    *rest += line->length;
    *rest += strncmp(*rest, "\r\n", 2) == 0 ? 2 : **rest != '\0';
    return *line->chars != '\0';
}
