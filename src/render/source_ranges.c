#include "render/source_ranges.h"

#include "kernels/colour/sources.h"
#include "render/sample_grid.h"
#include "render/style.h"

#include <stdlib.h>
#include <string.h>

/* The prepass's samples, on the host. */
typedef struct {
    int count;
    Sample samples[PREPASS_PIXELS];
    float channels[PREPASS_PIXELS * CHANNEL_COUNT];
    PaintPixel pixels[PREPASS_PIXELS];
    float values[PREPASS_PIXELS], spare[PREPASS_PIXELS];
    PaintParams paint;
} HostSamples;

static void scale_channel(HostSamples *host, Channel channel, float factor)
{
    SampleBuffers buffers = {.channels = host->channels};
    for (int pixel = 0; host->paint.format.slots[channel] >= 0 && pixel < host->count; pixel++)
        *channel_address(&host->paint.format, &buffers, pixel, channel) *= factor;
}

/* Its cells become square pixels, as many to the view's height whatever the image's size. */
static bool read_samples(HostSamples *host, const Scene *scene, const IterationStats *stats,
                         const Prepass *prepass, Device *device, Error *error)
{
    const double height = 1024;
    const SampleStore *store = &prepass->samples;
    host->count = prepass_pixels(prepass);
    host->paint = style_params(scene, stats);
    host->paint.format = store->format;
    host->paint.image_height = (float)height;
    host->paint.line_width = (float)(scene->look.line_width * height / scene->height);
    size_t size = (size_t)host->count * (size_t)store->format.channels_per_pixel * sizeof(float);
    if (!sample_store_read(store, device, host->samples, host->count, error) ||
        (size > 0 &&
         !device->ops->download(device, host->channels, store->channels.memory, size, error)))
        return false;
    SampleGrid grid = sample_grid_across_view(scene, PREPASS_SIDE);
    bool has_own_up = DERIVATIVE_COUNT(true, prepass->launch.family) == 2;
    scale_channel(host, CHANNEL_GRADIENT_X, (float)(grid.units_across / height));
    scale_channel(host, CHANNEL_GRADIENT_Y,
                  (float)((has_own_up ? grid.units_down : grid.units_across) / height));
    scale_channel(host, CHANNEL_INTERIOR_DISTANCE, (float)(height / grid.units_across));
    SampleBuffers buffers = {.channels = host->channels};
    for (int pixel = 0; pixel < host->count; pixel++)
        host->pixels[pixel] = paint_pixel_of(&host->paint, &buffers, pixel, host->samples[pixel]);
    return true;
}

/* Of an integer that is in the same order as the float. */
static unsigned byte_of(float value, int shift)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits >> 31 ? ~bits : bits | 1U << 31) >> shift & 0xff;
}

/* qsort would take longer than a GPU does for the whole frame. */
static void radix_sort(float *values, float *spare, int count)
{
    for (int shift = 0; shift < 32; shift += 8) {
        int starts[0x101] = {0};
        for (int index = 0; index < count; index++)
            starts[byte_of(values[index], shift) + 1]++;
        for (int byte = 1; byte < 0x100; byte++)
            starts[byte] += starts[byte - 1];
        for (int index = 0; index < count; index++)
            spare[starts[byte_of(values[index], shift)]++] = values[index];
        memcpy(values, spare, (size_t)count * sizeof *values);
    }
}

static void measure(SourceRange *range, HostSamples *host, const PaintLayer *layer)
{
    SampleBuffers buffers = {.channels = host->channels};
    int count = 0;
    for (const PaintPixel *at = host->pixels; at < host->pixels + host->count; at++) {
        if (layer->where & (at->escaped ? WHERE_OUTSIDE : WHERE_INSIDE))
            host->values[count++] = layer_value(&host->paint, &buffers, layer, at);
    }
    radix_sort(host->values, host->spare, count);
    for (int index = 0; index < QUANTILES; index++) {
        double fraction = (double)index / (QUANTILES - 1);
        range->quantiles[index] =
            count > 0 ? host->values[(int)((0.01 + 0.98 * fraction) * count)] : (float)fraction;
    }
}

bool source_ranges_fill(IterationStats *stats, const Scene *scene, const Prepass *prepass,
                        Device *device, Error *error)
{
    SourceRange ranges[MAX_LAYERS] = {0};
    SourceRange *range = ranges;
    HostSamples *host = NULL;
    bool ok = true;
    for (int index = 0; ok && index < scene->look.layers.count; index++) {
        const Layer *layer = &scene->look.layers.items[index];
        if (!layer_is_ranged(layer))
            continue;
        range->key = layer_source_key(layer);
        const SourceRange *known = iteration_stats_range(stats, range->key);
        if (!known && !host)
            ok = ((host = malloc(sizeof *host)) || OUT_OF_MEMORY(error)) &&
                 read_samples(host, scene, stats, prepass, device, error);
        if (known) {
            *range = *known;
        } else if (ok) {
            PaintLayer source = style_source(&scene->look.layers, index);
            measure(range, host, &source);
        }
        range++;
    }
    free(host);
    memcpy(stats->ranges, ranges, sizeof ranges);
    return ok;
}
