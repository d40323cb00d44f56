/* A zoom assembled from an exponential map (Robert Munafo's, as Claude Heiland-Allen's zoomasm uses
 * it): each doubling is iterated once, as a ring about the centre, and every frame is looked up in
 * the rings. Frames are coloured after that, so their pace, rotation and colours are free. */
#ifndef VIDEO_ZOOM_MAP_H
#define VIDEO_ZOOM_MAP_H

#include "video/frames.h"

typedef struct {
    Frames *frames;
    double shutter; /* the part of the time between two frames that each one shows */
    Scene part;     /* that was last iterated */
    const Scene *deepest;
    double first_depth;
    int last_octave;
    MapLookup shape;
    int held[MAP_STRIPS + 1]; /* the octave in each slot, and that of the core; -1 for none */
    bool on_fallback;         /* they were drawn after the CPU took over */
} ZoomMap;

/* Refuses, with the reason, a film that is no zoom into one point of one picture. */
bool zoom_map_suits(const Timeline *timeline, Error *error);

/* Whether such a film is much faster so. That does not depend on the device. */
bool zoom_map_pays(const Timeline *timeline, int frame_count);

void zoom_map_init(ZoomMap *map, Frames *frames, double shutter);
void zoom_map_destroy(ZoomMap *map);

/* Iterates what the frame needs, turns the frames to it, and says how it is to be painted. It comes
 * after frames_prepass. */
bool zoom_map_prepare(ZoomMap *map, int frame, OfflineRenderer *offline, RenderOptions *options,
                      MapRegion *region, Error *error);

/* Whether the map was lost since then, because the CPU took over. The frame must then be done
 * again. */
bool zoom_map_is_lost(const ZoomMap *map, const OfflineRenderer *offline);

#endif
