/* Smooth palettes are interpolated in Oklab (Björn Ottosson, 2020), where equal steps look equal.
 * Only the kernels' own functions are used, so that the tables have the same bytes on every
 * platform. */
#include "scene/palette_table.h"

#include "kernels/colour/paint.h"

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

Colour stop_colour(Stop stop)
{
    return colour_make((float)stop.r / 255, (float)stop.g / 255, (float)stop.b / 255,
                       1 - (float)stop.transparency / 255);
}

/* Stop `index` of the ring, which may be one of the turn before or after. */
static Stop ring_stop(const Palette *palette, int index)
{
    return palette->stops[(index + 2 * palette->stop_count) % palette->stop_count];
}

static int ring_position(const Palette *palette, int index)
{
    int turns = (index + 2 * palette->stop_count) / palette->stop_count - 2;
    return ring_stop(palette, index).position + turns * STOP_POSITIONS;
}

/* With uneven stops, each outer point of the spline is moved to where it gives the same slope.
 * Beyond a sharp edge, the slope is that of the segment itself. */
static float outer_point(float outer, float near, float far, int outer_width, int width)
{
    if (outer_width == 0)
        return 2 * near - far;
    return far + (outer - far) * 2 * (float)width / (float)(width + outer_width);
}

/* Between stop `index` and the next. `near` has the four round them, in Oklab. */
static Colour colour_between(const Palette *palette, int index, const Triple *near, float fraction)
{
    Colour from = stop_colour(ring_stop(palette, index));
    Colour to = stop_colour(ring_stop(palette, index + 1));
    Colour colour = colour_mix(from, to, fraction);
    if (!palette->linear) {
        int widths[3];
        for (int side = 0; side < 3; side++)
            widths[side] =
                ring_position(palette, index + side) - ring_position(palette, index + side - 1);
        Triple mixed;
        for (int part = 0; part < 3; part++) {
            float a = near[0].parts[part], b = near[1].parts[part];
            float c = near[2].parts[part], d = near[3].parts[part];
            mixed.parts[part] = palette->positioned
                                    ? spline(outer_point(a, b, c, widths[0], widths[1]), b, c,
                                             outer_point(d, c, b, widths[2], widths[1]), fraction)
                                    : spline(a, b, c, d, fraction);
        }
        colour = displayable(mixed);
    }
    colour.alpha = float_mix(from.alpha, to.alpha, fraction);
    return colour;
}

/* Moves `index` on to the last stop that is not past the position, and gives the fraction of the
 * way to the next. At the very end, it stays before a stop that is there. */
static float find_segment(const Palette *palette, int *index, float position)
{
    while ((float)ring_position(palette, *index + 1) <= position &&
           ring_position(palette, *index + 1) < STOP_POSITIONS)
        ++*index;
    int from = ring_position(palette, *index);
    return (position - (float)from) / (float)int_max(ring_position(palette, *index + 1) - from, 1);
}

void palette_table(Colour *table, const Palette *palette)
{
    int count = palette->stop_count;
    Triple ring[MAX_PALETTE_STOPS + 4] = {0}; /* from stop -2 */
    for (int index = 0; index < count + 4; index++)
        ring[index] = perceptual(ring_stop(palette, index - 2));
    for (int entry = 0, index = -1; entry <= PALETTE_SIZE; entry++) {
        float fraction = (float)(entry * count % PALETTE_SIZE) / PALETTE_SIZE;
        if (palette->positioned)
            fraction = find_segment(palette, &index, (float)entry * STOP_POSITIONS / PALETTE_SIZE);
        else
            index = entry * count / PALETTE_SIZE % count;
        table[entry] = colour_between(palette, index, ring + index + 1, fraction);
    }
}

Stop palette_stop_at(const Palette *palette, int position)
{
    int index = -1;
    float fraction = find_segment(palette, &index, (float)position);
    Triple near[4];
    for (int stop = 0; stop < 4; stop++)
        near[stop] = perceptual(ring_stop(palette, index + stop - 1));
    Colour colour = colour_between(palette, index, near, fraction);
    return (Stop){(unsigned char)quantise(colour.r, 255), (unsigned char)quantise(colour.g, 255),
                  (unsigned char)quantise(colour.b, 255),
                  (unsigned char)quantise(1 - colour.alpha, 255), (uint16_t)position};
}
