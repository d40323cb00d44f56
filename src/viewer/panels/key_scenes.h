/* The key scenes of a film, in the Export panel. */
#ifndef VIEWER_PANELS_KEY_SCENES_H
#define VIEWER_PANELS_KEY_SCENES_H

#include "viewer/export_queue.h"
#include "viewer/panels/form.h"

/* Zero is the start. */
typedef struct {
    int selected;
    double scrubbed; /* the part of the film that was last shown */
} KeyScenes;

void key_scenes_show(KeyScenes *panel, ExportQueue *queue, Form *form);

#endif
