#include "viewer/panels/device_panel.h"

#include "base/system.h"
#include "cli/doctor.h"
#include "viewer/ui/format.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define RGBA_CPU 0x7cc4ffffU

void device_panel_destroy(DevicePanel *panel)
{
    task_close(&panel->doctor);
    json_decref(panel->report.list);
}

static bool examine(void *report, Progress *progress, Error *error)
{
    (void)progress;
    bool ok = doctor_examine_devices(report, error);
    interrupt_catch();
    return ok;
}

void device_panel_update(DevicePanel *panel, Tick *tick)
{
    Error error;
    if (panel->doctor.running && task_wait(&panel->doctor, 0, &error) == WORK_FAILED)
        notice_warn(panel->devices->notice, &error);
    tick->busy |= panel->doctor.running;
}

static void show_devices(DeviceSwitch *devices, Form *form)
{
    const SplitView *split = devices->split;
    const DeviceInfo *in_use = viewport_status(split_view_front(split)).device;
    if (control_item("CPU", viewport_status(&split->cpu).device->name, -1, control_row(),
                     in_use->is_host)
            .clicked)
        device_switch_choose_cpu(devices);
    device_switch_list_gpus(devices);
    for (int index = 0; index < devices->gpu_count; index++) {
        const DeviceListing *gpu = &devices->gpus[index];
        in_use = viewport_status(split_view_front(split)).device;
        if (control_item(device_label(gpu->kind), gpu->name, index, control_row(),
                         gpu->kind == in_use->kind && gpu->index == in_use->index)
                .clicked)
            device_switch_choose_gpu(devices, index, &form->live->shown);
    }
    if (!split->gpu.renderer && split->why_no_gpu.message[0])
        control_text(split->why_no_gpu.message, RGBA_FAINT);
    Box row = control_row();
    form_action(form, box_column(row, 0, 2), 'b', "Side by side", split->comparing);
    form_action(form, box_column(row, 1, 2), 'l', "Idle lanes", false);
    form_option(form, "precision");
}

static void show_fact(Form *form, const char *label, const char *value, const char *help)
{
    gui_label(form_label(form, label, help), value, RGBA_TEXT, 0);
}

/* The scale is logarithmic, since a CPU and a GPU are so far apart. */
static float height_of(Box graph, double seconds)
{
    const double decades = 5;
    return graph.y + graph.height * (float)fmin(fmax(-log10(seconds) / decades, 0), 1);
}

static void draw_times(Box graph, const Viewport *viewport, Rgba colour)
{
    float pitch = graph.width / (RECENT_FRAMES - 1);
    float later = 0;
    for (unsigned age = 0;
         viewport->renderer && age < RECENT_FRAMES && age < viewport->timed_frames; age++) {
        float x = graph.x + graph.width - pitch * (float)age;
        float y = height_of(
            graph, viewport->recent_seconds[(viewport->timed_frames - 1 - age) % RECENT_FRAMES]);
        gui_line(x - (age ? 0 : pitch), y, x + (age ? pitch : 0), age ? later : y, colour);
        later = y;
    }
}

static void show_graph(const SplitView *split)
{
    static const char *const marks[] = {"100 ms", "10 ms", "1 ms", "0.1 ms", NULL};
    Box whole = gui_take(gui_size(120));
    gui_fill(whole, RGBA_CONTROL, gui_size(4));
    Box graph = box_inset(whole, 6, 0);
    Box scale = box_cut_left(&graph, 50);
    for (int mark = 0; marks[mark]; mark++) {
        float y = roundf(height_of(graph, pow(10, -1 - mark)));
        gui_fill((Box){graph.x, y, graph.width, 1}, RGBA_RAISED, 0);
        gui_label((Box){scale.x, y, scale.width, 1}, marks[mark], RGBA_FAINT, 1);
    }
    gui_label((Box){graph.x, graph.y, graph.width, gui_size(20)}, "CPU", RGBA_CPU, 0);
    if (split->gpu.renderer)
        gui_label((Box){graph.x + gui_size(36), graph.y, graph.width, gui_size(20)}, "GPU",
                  RGBA_ACCENT, 0);
    draw_times(graph, &split->cpu, RGBA_CPU);
    draw_times(graph, &split->gpu, RGBA_ACCENT);
}

static void show_times(const SplitView *split, Form *form, double own_seconds)
{
    const Viewport *front = split_view_front(split);
    RenderStatus status = viewport_status(front);
    control_heading("Frames");
    show_graph(split);
    show_fact(form, "kernel", format_seconds(front->kernel_seconds).text,
              "To iterate and colour every pixel");
    show_fact(form, "copy", format_seconds(front->copy_seconds).text,
              "To bring the pixels into OpenGL's texture");
    show_fact(form, "panels", format_seconds(own_seconds).text,
              "To lay out and draw these controls");
    if (status.compile_seconds > 0)
        show_fact(form, "compiled in", format_seconds(status.compile_seconds).text,
                  "The last kernel that was compiled as the program ran");
    show_fact(form, "arithmetic", precision_name(status.precision), "Of each pixel");
    control_text(format_route(&status).text, RGBA_DIM);
    if (status.why_no_interop)
        control_text(status.why_no_interop->message, RGBA_FAINT);
}

static const char *field_of(const json_t *finding, const char *key)
{
    return json_string_value(json_object_get(finding, key));
}

static void show_doctor(DevicePanel *panel, Form *form)
{
    control_heading("Doctor");
    GuiArea area =
        control_button(panel->doctor.running ? "Examining\u2026" : "Examine every device", NULL,
                       control_row(), false);
    form_explain(form, area.hovered, "Tests each device against the CPU, and gives cures");
    if (area.clicked && !panel->doctor.running) {
        json_decref(panel->report.list);
        panel->report = (DoctorReport){.list = json_array()};
        Error error;
        if (!task_start(&panel->doctor, examine, &panel->report, &error))
            notice_warn(panel->devices->notice, &error);
    }
    for (size_t index = 0; !panel->doctor.running && index < json_array_size(panel->report.list);
         index++) {
        const json_t *finding = json_array_get(panel->report.list, index);
        const char *cure = field_of(finding, "cure");
        const char *verdict = field_of(finding, "status");
        Text line = {0};
        text_add(&line, "%s: %s%s%s", field_of(finding, "topic"), field_of(finding, "detail"),
                 cure ? ". Cure: " : "", cure ? cure : "");
        control_text(line.chars, strcmp(verdict, "ok") == 0     ? RGBA_TEXT
                                 : strcmp(verdict, "note") == 0 ? RGBA_FAINT
                                                                : RGBA_WARNING);
        text_free(&line);
    }
}

void device_panel_show(DevicePanel *panel, Form *form, double own_seconds)
{
    gui_begin_list("device", gui_rest());
    show_devices(panel->devices, form);
    show_times(panel->devices->split, form, own_seconds);
    show_doctor(panel, form);
    gui_end_list();
}
