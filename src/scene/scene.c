#include "scene/scene.h"

#include "base/memory.h"
#include "base/util.h"
#include "scene/options.h"

#include <math.h>
#include <stdlib.h>

void scene_init(Scene *scene)
{
    *scene = (Scene){0};
    view_init(&scene->view);
    grade_init(&scene->grade);
    options_set_defaults(SCENE_OPTIONS, scene);
    view_go_home(&scene->view);
}

void scene_destroy(Scene *scene)
{
    view_destroy(&scene->view);
    grade_destroy(&scene->grade);
    scene_set_kernel(scene, NULL);
}

void scene_copy(Scene *to, const Scene *from)
{
    View view = to->view;
    Point orbit_center = to->grade.orbit_center;
    char *kernel = to->kernel;
    *to = *from;
    to->view = view;
    to->grade.orbit_center = orbit_center;
    to->kernel = kernel;
    view_copy(&to->view, &from->view);
    point_copy(&to->grade.orbit_center, &from->grade.orbit_center);
    scene_set_kernel(to, from->kernel);
}

void scene_set_kernel(Scene *scene, const char *text)
{
    char *copy = text ? xstrdup(text) : NULL;
    free(scene->kernel);
    scene->kernel = copy;
}

int scene_family(const Scene *scene)
{
    return scene->kernel ? FAMILY_USER : view_family(&scene->view);
}

void scene_set_escape_radius(Scene *scene, double radius)
{
    scene->view.unbounded = isinf(radius);
    scene->escape_radius = fmin(radius, MAX_ESCAPE_RADIUS);
}

void scene_suit_formula(Scene *scene, const Formula *before)
{
    const double usual_radius = 256;
    double radius = scene->view.formula.escape_radius;
    if (radius != before->escape_radius)
        scene_set_escape_radius(scene, radius > 0 ? radius : usual_radius);
}

void scene_resize(Scene *scene, int width, int height)
{
    Look *look = &scene->look;
    if (look_sources(look) & 1 << SOURCE_OUTLINE)
        look->line_width =
            clamp(look->line_width * height / scene->height, MIN_LINE_WIDTH, MAX_LINE_WIDTH);
    scene->width = width;
    scene->height = height;
}
