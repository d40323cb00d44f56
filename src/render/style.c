/* Palettes are interpolated in Oklab (Björn Ottosson, 2020), where equal steps look equal. Only the
 * kernels' own functions are used, so that the tables have the same bytes on every platform. */
#include "render/style.h"

#include "base/util.h"
#include "kernels/colour/paint.h"

#include <math.h>
#include <string.h>

typedef struct {
    float parts[3];
} Triple;

static const float RGB_TO_CONES[3][3] = {{0.4122214708F, 0.5363325363F, 0.0514459929F},
                                         {0.2119034982F, 0.6806995451F, 0.1073969566F},
                                         {0.0883024619F, 0.2817188376F, 0.6299787005F}};
static const float CONES_TO_RGB[3][3] = {{4.0767416621F, -3.3077115913F, 0.2309699292F},
                                         {-1.2684380046F, 2.6097574011F, -0.3413193965F},
                                         {-0.0041960863F, -0.7034186147F, 1.7076147010F}};

static Triple transform(const float matrix[3][3], Triple from)
{
    Triple to;
    for (int row = 0; row < 3; row++)
        to.parts[row] = matrix[row][0] * from.parts[0] + matrix[row][1] * from.parts[1] +
                        matrix[row][2] * from.parts[2];
    return to;
}

/* Oklab is a linear map of these cube roots, so interpolating them is interpolating it. */
static Triple perceptual(Stop stop)
{
    Triple light = {{srgb_to_linear((float)stop.r / 255), srgb_to_linear((float)stop.g / 255),
                     srgb_to_linear((float)stop.b / 255)}};
    Triple cones = transform(RGB_TO_CONES, light);
    for (int part = 0; part < 3; part++)
        cones.parts[part] = portable_exp2(portable_log2(cones.parts[part]) / 3);
    return cones;
}

static Colour displayable(Triple roots)
{
    for (int part = 0; part < 3; part++)
        roots.parts[part] *= roots.parts[part] * roots.parts[part];
    Triple light = transform(CONES_TO_RGB, roots);
    return colour_make(linear_to_srgb(float_max(light.parts[0], 0)),
                       linear_to_srgb(float_max(light.parts[1], 0)),
                       linear_to_srgb(float_max(light.parts[2], 0)), 1);
}

/* A Catmull-Rom spline from b to c: it has no corners, which would show as bands. */
static float spline(float a, float b, float c, float d, float t)
{
    return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
}

void style_palette(PaintTables *tables, const Palette *palette)
{
    int count = palette->stop_count;
    Triple ring[MAX_PALETTE_STOPS + 3] = {0};
    for (int index = 0; index < count + 3; index++)
        ring[index] = perceptual(palette->stops[(index + count - 1) % count]);
    for (int entry = 0; entry < PALETTE_SIZE; entry++) {
        const Triple *near = &ring[entry * count / PALETTE_SIZE];
        float fraction = (float)(entry * count % PALETTE_SIZE) / PALETTE_SIZE;
        Triple mixed;
        for (int part = 0; part < 3; part++)
            mixed.parts[part] = spline(near[0].parts[part], near[1].parts[part],
                                       near[2].parts[part], near[3].parts[part], fraction);
        tables->palette[entry] = displayable(mixed);
    }
    tables->palette[PALETTE_SIZE] = tables->palette[0];
}

void style_histogram(PaintTables *tables, const IterationStats *stats)
{
    memcpy(tables->cdf, stats->cdf, sizeof tables->cdf);
}

float style_escape_level(const Scene *scene)
{
    return portable_log2(portable_log2((float)(scene->escape_radius * scene->escape_radius)));
}

unsigned style_channels(const Scene *scene, const Look *look)
{
    if (scene->kernel) /* it gives no derivative */
        return 1U << CHANNEL_COLOUR;
    return colouring_channels(look->colouring) | (look->shade_interior ? CHANNELS_MIN_NORM : 0U) |
           (view_converges(&scene->view) ? 1U << CHANNEL_ROOT : 0U);
}

PaintParams style_params(const Scene *scene, const IterationStats *stats)
{
    const Look *look = &scene->look;
    int cycle_length = look->cycle_length == AUTOMATIC
                           ? 0
                           : int_max((int)lround((double)look->cycle_length / look->density), 1);
    /* Smooth colouring takes a little of the histogram too: deep views have wide plateaus of
     * nearly equal counts, which would else be flat. */
    bool equalised = look->colouring == COLOURING_HISTOGRAM;
    unsigned channels = style_channels(scene, look);
    return (PaintParams){
        .colouring =
            colouring_channels(look->colouring) & ~channels ? COLOURING_SMOOTH : look->colouring,
        .interior = channels & CHANNELS_MIN_NORM ? INTERIOR_SHADED : look->interior_rgb,
        .cycle_length = cycle_length,
        .base_count = stats->base_count,
        .base_fraction = stats->base_fraction,
        .inverse_spread = 1 / (cycle_length ? (float)cycle_length : stats->spread),
        .logarithm_turns = (float)(look->density * (equalised ? 0 : 0.13)),
        .histogram_turns = (float)(look->density * (equalised ? 0.9 : 0.3)),
        .offset = (float)look->offset,
        .escape_level = style_escape_level(scene),
        .image_height = (float)scene->height,
        .line_width = (float)look->line_width,
    };
}
