#include "viewer/viewer.h"

#include "viewer/pane.h"

#include <math.h>
#include <string.h>

enum {
    TILE_SIDE = 64,
};

/* Draws a tile the way the viewer does, and reads it back from its texture. */
static bool draw_tile(Pane *pane, GLuint *pixels, Error *error)
{
    Scene scene;
    scene_init(&scene);
    scene.width = scene.height = TILE_SIDE;
    scene.precision = 32;
    Work work = WORK_BUSY;
    while (work == WORK_BUSY)
        work = pane_update(pane, &scene, false, INFINITY, error);
    scene_clear(&scene);
    if (work == WORK_DONE)
        pane_read_frame(pane, pixels);
    return work == WORK_DONE;
}

static void examine_interop(Findings *findings, Pane *gpu, Pane *cpu)
{
    GLuint pixels[2][TILE_SIDE * TILE_SIDE];
    Error error;
    if (!draw_tile(gpu, pixels[0], &error) || !draw_tile(cpu, pixels[1], &error))
        findings_add(findings, FINDING_PROBLEM, "interop", error.message);
    else if (cpu->device->info.fused && memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0)
        findings_add(
            findings, FINDING_PROBLEM, "interop",
            "the GPU's pixels reach OpenGL changed; update the driver, or use --device cpu");
    else if (gpu->canvas.shared)
        findings_ok(findings, "interop", "CUDA paints straight into OpenGL's pixel buffer");
    else
        findings_add(findings, FINDING_NOTE, "interop", gpu->canvas.why_not_shared.message);
}

void viewer_examine_graphics(Findings *findings)
{
    Error error;
    if (!gl_open_window(TILE_SIDE, TILE_SIDE, &error)) {
        findings_add(findings, FINDING_NOTE, "opengl", error.message);
        return;
    }
    glutHideWindow();
    findings_ok(findings, "opengl", "%s, on %s", glGetString(GL_VERSION), glGetString(GL_RENDERER));
    ReferenceStore references = {0};
    Pane gpu = {0};
    Pane cpu = {0};
    if (pane_open(&gpu, (DeviceChoice){.kind = DEVICE_CUDA}, &references, &error) &&
        pane_open(&cpu, (DeviceChoice){.kind = DEVICE_CPU}, &references, &error))
        examine_interop(findings, &gpu, &cpu);
    else
        findings_add(findings, FINDING_NOTE, "interop", "not tried, since CUDA is not in use");
    pane_close(&gpu);
    pane_close(&cpu);
    store_close(&references);
    glutExit();
}
