/* Shows a profile over the picture: its main figures, and one of its maps. */
#ifndef VIEWER_OVERLAYS_PROFILE_OVERLAY_H
#define VIEWER_OVERLAYS_PROFILE_OVERLAY_H

#include "viewer/kernel_lab.h"
#include "viewer/ui/draw2d.h"

typedef enum {
    PROFILE_MAP_NONE,
    PROFILE_MAP_CYCLES,
    PROFILE_MAP_MULTIPROCESSORS,
    PROFILE_MAP_ORDER,
    PROFILE_MAP_COUNT,
} ProfileMap;

/* To begin, set the lab and zero the rest. */
typedef struct {
    const KernelLab *lab;
    ProfileMap wanted;
    ProfileMap made; /* in the texture, */
    unsigned serial; /* and of which profile */
    GLuint texture;
    char legend[160];
} ProfileOverlay;

void profile_overlay_close(ProfileOverlay *overlay);
void profile_overlay_draw_map(ProfileOverlay *overlay, const Draw2d *draw, Box area);
void profile_overlay_draw_figures(const ProfileOverlay *overlay, const Draw2d *draw, Box area);

#endif
