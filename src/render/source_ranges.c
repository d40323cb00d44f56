#include "render/source_ranges.h"

#include "kernels/colour/sources.h"
#include "render/sample_grid.h"
#include "render/style.h"

#include <stdlib.h>
#include <string.h>

bool source_ranges_suffice(const Look *look, const IterationStats *stats)
{
    for (int index = 0; index < look->layers.count; index++) {
        const Layer *layer = &look->layers.items[index];
        bool from_lowest = layer_sources(layer) & (1 << SOURCE_SMOOTH | 1 << SOURCE_BANDS) &&
                           !(layer_is_by_count(layer) && look_cycle_length(look, layer) > 0);
        if ((from_lowest && !stats) ||
            (layer_is_ranged(layer) &&
             !(stats && iteration_stats_range(stats, layer_source_key(layer)))))
            return false;
    }
    return true;
}

/* The prepass's samples, on the host. */
typedef struct {
    int count;
    Sample samples[PREPASS_PIXELS];
    float channels[PREPASS_PIXELS * CHANNEL_COUNT];
    float values[PREPASS_PIXELS];
    PaintParams paint;
} Survey;

static void scale_channel(Survey *survey, Channel channel, float factor)
{
    SampleBuffers buffers = {.channels = survey->channels};
    for (int pixel = 0; survey->paint.format.slots[channel] >= 0 && pixel < survey->count; pixel++)
        *channel_address(&survey->paint.format, &buffers, pixel, channel) *= factor;
}

/* Its cells become square pixels, as many to the view's height whatever the image's size. */
static bool read_survey(Survey *survey, const Scene *scene, const IterationStats *stats,
                        const Prepass *prepass, Device *device, Error *error)
{
    const double height = 1024;
    const SampleStore *store = &prepass->samples;
    survey->count = prepass_pixels(prepass);
    survey->paint = style_params(scene, stats);
    survey->paint.format = store->format;
    survey->paint.image_height = (float)height;
    survey->paint.line_width = (float)(scene->look.line_width * height / scene->height);
    size_t size = (size_t)survey->count * (size_t)store->format.channels_per_pixel * sizeof(float);
    if (!sample_store_read(store, device, survey->samples, survey->count, error) ||
        (size > 0 &&
         !device->ops->download(device, survey->channels, store->channels.memory, size, error)))
        return false;
    SampleGrid grid = sample_grid_across_view(scene, PREPASS_SIDE);
    bool has_own_up = DERIVATIVE_COUNT(true, prepass->launch.family) == 2;
    scale_channel(survey, CHANNEL_GRADIENT_X, (float)(grid.units_across / height));
    scale_channel(survey, CHANNEL_GRADIENT_Y,
                  (float)((has_own_up ? grid.units_down : grid.units_across) / height));
    scale_channel(survey, CHANNEL_INTERIOR_DISTANCE, (float)(height / grid.units_across));
    return true;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void measure(SourceRange *range, Survey *survey, const PaintLayer *layer)
{
    SampleBuffers buffers = {.channels = survey->channels};
    int count = 0;
    for (int pixel = 0; pixel < survey->count; pixel++) {
        PaintPixel at = paint_pixel_of(&survey->paint, &buffers, pixel, survey->samples[pixel]);
        if (layer->where & (at.escaped ? WHERE_OUTSIDE : WHERE_INSIDE))
            survey->values[count++] = layer_value(&survey->paint, &buffers, layer, &at);
    }
    qsort(survey->values, (size_t)count, sizeof *survey->values, compare_floats);
    for (int index = 0; index < QUANTILES; index++) {
        double fraction = (double)index / (QUANTILES - 1);
        range->quantiles[index] =
            count > 0 ? survey->values[(int)((0.01 + 0.98 * fraction) * count)] : (float)fraction;
    }
}

bool source_ranges_fill(IterationStats *stats, const Scene *scene, const Prepass *prepass,
                        Device *device, Error *error)
{
    SourceRange ranges[MAX_LAYERS] = {0};
    SourceRange *range = ranges;
    Survey *survey = NULL;
    bool ok = true;
    for (int index = 0; ok && index < scene->look.layers.count; index++) {
        const Layer *layer = &scene->look.layers.items[index];
        if (!layer_is_ranged(layer))
            continue;
        range->key = layer_source_key(layer);
        const SourceRange *known = iteration_stats_range(stats, range->key);
        if (!known && !survey)
            ok = ((survey = calloc(1, sizeof *survey)) || OUT_OF_MEMORY(error)) &&
                 read_survey(survey, scene, stats, prepass, device, error);
        if (known) {
            *range = *known;
        } else if (ok) {
            PaintLayer source = style_source(&scene->look.layers, index);
            measure(range, survey, &source);
        }
        range++;
    }
    free(survey);
    memcpy(stats->ranges, ranges, sizeof ranges);
    return ok;
}
