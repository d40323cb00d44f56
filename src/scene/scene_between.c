#include "scene/scene_between.h"

#include "base/memory.h"
#include "base/util.h"
#include "scene/option_types.h"
#include "scene/options.h"
#include "scene/palette_table.h"

#include <stdlib.h>
#include <string.h>

static double mix(double from, double to, double fraction)
{
    return from == to || isnan(from) || fraction >= 1 ? to : from + (to - from) * fraction;
}

/* On a logarithmic scale the result is rounded, so that every platform's pow gives the same. */
static double mix_on_scale(const Option *option, double from, double to, double fraction)
{
    if (option->scale != SCALE_LOG || from == to || fraction >= 1 || from <= 0 || to <= 0)
        return mix(from, to, fraction);
    return clamp((float)(from * pow(to / from, fraction)), option->min, option->max);
}

static void mix_options(const Option *table, void *between, const void *from, const void *to,
                        double fraction)
{
    for (const Option *option = table; option->name; option++) {
        void *field = (char *)between + option->offset;
        const void *first = (const char *)from + option->offset;
        const void *last = (const char *)to + option->offset;
        if (option->type == &OPTION_REAL && option->group != GROUP_VIEW)
            *(double *)field =
                mix_on_scale(option, *(const double *)first, *(const double *)last, fraction);
        if (option->type != &OPTION_COUNT_OR_AUTO)
            continue;
        i64 counts[] = {*(const i64 *)first, *(const i64 *)last};
        if (counts[0] != counts[1] && counts[0] != AUTOMATIC && counts[1] != AUTOMATIC)
            *(i64 *)field =
                llround(mix_on_scale(option, (double)counts[0], (double)counts[1], fraction));
    }
}

static int mix_rgb(int from, int to, double fraction)
{
    int rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (int)lround(mix(from >> shift & 0xff, to >> shift & 0xff, fraction)) << shift;
    return rgb;
}

static unsigned char mix_level(double from, double to, double fraction)
{
    return (unsigned char)lround(mix(from, to, fraction));
}

static void mix_layer(Layers *between, const Layers *from, int index, double fraction)
{
    const Layer *first = &from->items[index];
    const Layer last = between->items[index];
    Layer *layer = &between->items[index];
    mix_options(LAYER_OPTIONS, layer, first, &last, fraction);
    layer->light = mix(first->light, last.light, fraction);
    layer->tint = mix_rgb(first->tint, last.tint, fraction);
    for (int part = 0; part < 2; part++) {
        layer->range[part] = mix(first->range[part], last.range[part], fraction);
        layer->at[part] = mix(first->at[part], last.at[part], fraction);
    }
    if (first->colours.stop_count != last.colours.stop_count ||
        first->colours.positioned != last.colours.positioned)
        return;
    for (int stop = 0; stop < last.colours.stop_count; stop++) {
        Stop a = from->stops[first->colours.first_stop + stop];
        Stop *b = &between->stops[last.colours.first_stop + stop];
        *b = (Stop){mix_level(a.r, b->r, fraction), mix_level(a.g, b->g, fraction),
                    mix_level(a.b, b->b, fraction),
                    mix_level(a.transparency, b->transparency, fraction),
                    (uint16_t)lround(mix(a.position, b->position, fraction))};
    }
}

static void fade_palette(Palette *between, const Palette *from, const Palette *to, double fraction)
{
    Colour(*tables)[PALETTE_SIZE + 1] = xmalloc(2 * sizeof *tables);
    palette_table(tables[0], from);
    palette_table(tables[1], to);
    *between = (Palette){.stop_count = PALETTE_SIZE, .linear = true};
    for (int entry = 0; entry < PALETTE_SIZE; entry++) {
        Colour a = tables[0][entry], b = tables[1][entry];
        between->stops[entry] = (Stop){
            mix_level(255 * a.r, 255 * b.r, fraction), mix_level(255 * a.g, 255 * b.g, fraction),
            mix_level(255 * a.b, 255 * b.b, fraction),
            .transparency = mix_level(255 - 255 * a.alpha, 255 - 255 * b.alpha, fraction)};
    }
    free(tables);
}

void scene_between(Scene *between, const Scene *from, const Scene *to, double fraction)
{
    Look *look = &between->look;
    *look = to->look;
    between->iterations = to->iterations;
    between->precision = to->precision;
    mix_options(SCENE_OPTIONS, between, from, to, fraction);
    between->escape_radius = mix_on_scale(option_find(SCENE_OPTIONS, "escape-radius"),
                                          from->escape_radius, to->escape_radius, fraction);
    look->interior_rgb = mix_rgb(from->look.interior_rgb, to->look.interior_rgb, fraction);
    for (int index = 0; index < int_min(look->layers.count, from->look.layers.count); index++) {
        if (strcmp(look->layers.items[index].source, from->look.layers.items[index].source) == 0)
            mix_layer(&look->layers, &from->look.layers, index, fraction);
    }
    if (fraction <= 0)
        look->palette = from->look.palette;
    else if (fraction < 1 && !palette_equal(&from->look.palette, &to->look.palette))
        fade_palette(&look->palette, &from->look.palette, &to->look.palette, fraction);
}
