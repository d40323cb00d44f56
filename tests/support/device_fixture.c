#include "support/device_fixture.h"

#include <math.h>

Device *device;

int open_device(void **state)
{
    (void)state;
    device = open_best_device();
    return device == NULL;
}

int close_device(void **state)
{
    (void)state;
    device_close(device);
    return 0;
}

void descend(Scene *scene, double depth, uint64_t *seed)
{
    const double octaves_per_hop = 3;
    Scene probe = scene_of("--size=16x16 --cycle-length=9"); /* so that it needs no prepass */
    view_copy(&probe.view, &scene->view);
    probe.iterations = scene->iterations;
    while (view_depth(&probe.view) < depth - 1e-6) {
        Image image = image_draw(device, &probe, (RenderOptions){0});
        int best = 0;
        for (int tried = 0; tried < 100; tried++) {
            int pixel = (int)(random_fraction(seed) * 256);
            best = (int)sample_escape_count(image.samples[pixel]) >
                           (int)sample_escape_count(image.samples[best])
                       ? pixel
                       : best;
        }
        image_free(&image);
        int row = best / 16;
        view_point_at(&probe.view, offset_of_pixel(best % 16 + 0.5, row + 0.5, 16, 16),
                      &probe.view.center);
        view_set_depth(&probe.view, fmin(view_depth(&probe.view) + octaves_per_hop, depth));
    }
    view_copy(&scene->view, &probe.view);
    scene_destroy(&probe);
}
