/* How much rounding a view can bear under direct iteration. docs/deep-zoom.md has the reasoning. */
#ifndef RENDER_ROUNDING_H
#define RENDER_ROUNDING_H

#include "deep/dynamics.h"
#include "scene/scene.h"

/* Each number is the largest unit roundoff, such as 2^-24 for fp32, that keeps its promise. */
typedef struct {
    double anywhere;        /* pixels all over the view are right */
    double near_critical;   /* so are those whose orbits pass close to a critical point */
    double invisible;       /* nothing is wrong that the eye could see */
    double resolves_pixels; /* neighbouring pixels get different coordinates */
    bool near_parabolic;    /* an orbit of a Julia set may be in a parabolic gate */
} RoundingBounds;

/* For z^2 + c the dynamics may be closed. */
RoundingBounds rounding_bounds(const Scene *scene, const Dynamics *dynamics);

/* Whether the view is so much smaller than its set that perturbation gains precision all over. */
bool view_is_narrow(const View *view);

/* The largest unit roundoffs at which a stretch leaves pixels right, and not visibly wrong. */
typedef struct {
    double right, invisible;
} StretchBounds;

StretchBounds rounding_stretch_bounds(const Scene *scene);

#endif
