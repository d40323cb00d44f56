/* Follows the user's own kernel as its file is saved, and shows what is wrong with it. */
#ifndef VIEWER_KERNEL_RELOAD_H
#define VIEWER_KERNEL_RELOAD_H

#include "scene/scene.h"
#include "viewer/notice.h"
#include "viewer/ui/draw2d.h"

typedef struct {
    Notice *notice;
    const char *path; /* as --kernel gave it; may be NULL */
    bool is_source;   /* and not a picture or a scene that carries one */
    double next_read;
    int failed_reads; /* in a row */
    bool failed;
    bool halted; /* it has failed, and would run if the scene were drawn */
    Error failure;
    i64 limit; /* that the scene had then */
} KernelReload;

void kernel_reload_init(KernelReload *reload, const char *path, Notice *notice);

/* Keeps the scene's kernel as its file has it. `in_use` says whether the device runs it. Returns
 * whether the scene is to be drawn afresh. */
bool kernel_reload_update(KernelReload *reload, Scene *scene, bool in_use);

/* Halts the kernel until its file, the limit or the device changes. */
void kernel_reload_report(KernelReload *reload, const Scene *scene, const Error *error);

void kernel_reload_draw(const KernelReload *reload, const Draw2d *draw, Box area);

#endif
