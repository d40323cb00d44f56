/* The types of option for the parts of a scene that are more than a number or a choice. */
#ifndef SCENE_SCENE_TYPES_H
#define SCENE_SCENE_TYPES_H

#include "scene/option_types.h"
#include "scene/scene.h"

extern const OptionType OPTION_JULIA, OPTION_MANDELBROT, OPTION_FORMULA, OPTION_POINT, OPTION_ZOOM,
    OPTION_STRETCH, OPTION_ESCAPE_RADIUS, OPTION_GRADE;

#define JULIA(member) OPTION_FIELD(OPTION_JULIA, View, member)
#define MANDELBROT(member) OPTION_FIELD(OPTION_MANDELBROT, View, member)
#define FORMULA(member) OPTION_FIELD(OPTION_FORMULA, Formula, member)
#define POINT(member) OPTION_FIELD(OPTION_POINT, Point, member)

/* The range is given as powers of ten, since it is beyond a double's. */
#define ZOOM(member, low, high) \
    OPTION_FIELD(OPTION_ZOOM, Decimal, member), .min = (low), .max = (high)

#define STRETCH(member, low, high) \
    OPTION_FIELD(OPTION_STRETCH, View, member), .min = (low), .max = (high)

/* Its field is the whole scene, since "none" is a property of the view. */
#define ESCAPE_RADIUS(low, high) .type = &OPTION_ESCAPE_RADIUS, .min = (low), .max = (high)

/* Its field is the whole scene, which decides whether the grade still holds. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): an initialiser cannot have them */
#define GRADE .type = &OPTION_GRADE

#endif
