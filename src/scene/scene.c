#include "scene/scene.h"

void scene_init(Scene *scene)
{
    *scene = (Scene){
        .width = 1920,
        .height = 1080,
        .escape_radius = 256,
        .samples = 1,
        .look = {.colouring = COLOURING_SMOOTH, .density = 1},
    };
    view_init(&scene->view);
    palette_step(&scene->look.palette, 0);
}

void scene_clear(Scene *scene)
{
    view_clear(&scene->view);
}

void scene_copy(Scene *to, const Scene *from)
{
    View own = to->view;
    *to = *from;
    to->view = own;
    view_copy(&to->view, &from->view);
}

bool scene_same_counts(const Scene *a, const Scene *b)
{
    return view_equal(&a->view, &b->view) && a->width == b->width && a->height == b->height &&
           a->iterations == b->iterations && a->escape_radius == b->escape_radius &&
           a->precision == b->precision;
}

bool look_equal(const Look *a, const Look *b)
{
    return a->colouring == b->colouring && a->shade_interior == b->shade_interior &&
           a->cycle_length == b->cycle_length && a->density == b->density &&
           a->offset == b->offset && palette_equal(&a->palette, &b->palette);
}

bool look_is_detailed(const Look *look)
{
    return look->colouring >= COLOURING_DISTANCE || look->shade_interior;
}
