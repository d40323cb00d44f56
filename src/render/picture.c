#include "render/picture.h"

#include "base/system.h"

#include <stdint.h>
#include <stdlib.h>

void picture_init(Picture *picture, Device *device)
{
    *picture = (Picture){.last_share = 1};
    renderer_init(&picture->renderer, device, &picture->references, false);
}

void picture_clear(Picture *picture)
{
    renderer_clear(&picture->renderer);
    buffer_release(&picture->pixels, picture->renderer.device);
    store_close(&picture->references);
}

static size_t pixel_bytes(const Picture *picture, int channel_bits)
{
    return (size_t)renderer_pixels(&picture->renderer) * 4 * (size_t)channel_bits / 8;
}

bool picture_may_go_on(const Picture *picture, Error *error)
{
    bool cancelled = picture->progress && progress_cancelled(picture->progress);
    return (!cancelled && !interrupt_requested()) || FAIL(error, "interrupted");
}

static bool finish(Picture *picture, Work (*step)(Renderer *, double, Error *), Error *error)
{
    const double glance_seconds = 0.05;
    Work work = WORK_BUSY;
    while ((work = step(&picture->renderer, clock_now() + glance_seconds, error)) == WORK_BUSY) {
        if (!picture_may_go_on(picture, error))
            return false;
        if (picture->progress)
            progress_report(picture->progress,
                            picture->first_share + (picture->last_share - picture->first_share) *
                                                       renderer_share(&picture->renderer));
    }
    return work == WORK_DONE;
}

bool picture_draw(Picture *picture, Region region, int channel_bits, Error *error)
{
    Renderer *renderer = &picture->renderer;
    if (!picture_may_go_on(picture, error))
        return false;
    renderer_draw(renderer, region, renderer->scene.samples);
    bool good = buffer_reserve(&picture->pixels, renderer->device,
                               pixel_bytes(picture, channel_bits), error) &&
                finish(picture, renderer_advance, error) &&
                renderer_paint(renderer, picture->pixels.memory, channel_bits, error) &&
                finish(picture, renderer_settle, error);
    if (good && picture->progress)
        progress_report(picture->progress, picture->last_share);
    return good;
}

bool picture_read_pixels(Picture *picture, void *pixels, int channel_bits, Error *error)
{
    Device *device = picture->renderer.device;
    return device->ops->download(device, pixels, picture->pixels.memory,
                                 pixel_bytes(picture, channel_bits), error);
}

int pixels_differing(const Sample *samples, const uint32_t *pixels, size_t count)
{
    int differing = 0;
    for (size_t pixel = 0; pixel < count; pixel++)
        differing += samples[pixel].count != samples[count + pixel].count ||
                     pixels[pixel] != pixels[count + pixel];
    return differing;
}

bool picture_compare(Picture *a, Picture *b, int *differing, Error *error)
{
    size_t count = (size_t)renderer_pixels(&a->renderer);
    Sample *samples = malloc(2 * count * sizeof *samples);
    uint32_t *pixels = malloc(2 * count * sizeof *pixels);
    bool good = ((samples && pixels) || OUT_OF_MEMORY(error)) &&
                renderer_read(&a->renderer, samples, error) &&
                renderer_read(&b->renderer, samples + count, error) &&
                picture_read_pixels(a, pixels, 8, error) &&
                picture_read_pixels(b, pixels + count, 8, error);
    *differing = good ? pixels_differing(samples, pixels, count) : 0;
    free(samples);
    free(pixels);
    return good;
}
