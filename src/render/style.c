/* Only the kernels' own functions are used here, so that all platforms give the same bytes. */
#include "render/style.h"

#include "base/memory.h"
#include "base/util.h"
#include "deep/bla_statistics.h"
#include "kernels/colour/paint.h"
#include "scene/palette_table.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

float style_escape_level(const Scene *scene)
{
    return escape_level_of((float)(scene->escape_radius * scene->escape_radius));
}

unsigned style_channels(const Scene *scene, const Look *look)
{
    if (scene->kernel) /* it gives none of the others */
        return 1U << CHANNEL_COLOUR;
    return look_channels(look) | (view_converges(&scene->view) ? 1U << CHANNEL_ROOT : 0U);
}

static float sine_of(double degrees)
{
    return portable_sine((float)(degrees / 360));
}

static void add_statistic(StatisticsSpec *spec, int kind, const Layer *layer)
{
    const double log2_of_e = 1.4426950408889634;
    spec->kinds |= 1U << kind;
    spec->fades[kind] =
        portable_exp2((float)((kind < STATISTIC_TRAP ? -1 : 2) * log2_of_e / layer->memory));
    if (kind == STATISTIC_LENGTH)
        spec->fades[kind] = 1;
    if (kind == STATISTIC_STRIPES)
        spec->stripe_frequency = layer->frequency;
    if (kind >= STATISTIC_TRAP)
        spec->traps[kind - STATISTIC_TRAP] = (Trap){layer->shape,         (float)layer->at[0],
                                                    (float)layer->at[1],  sine_of(layer->turn + 90),
                                                    sine_of(layer->turn), (float)layer->radius};
}

StatisticsSpec style_statistics(const Scene *scene, const Look *look)
{
    unsigned channels = style_channels(scene, look);
    StatisticsSpec spec = {.kinds = channels & CHANNELS_CYCLE ? STATISTICS_OF_CYCLE : 0,
                           .converges = view_converges(&scene->view)};
    for (int index = 0; index < look->layers.count; index++) {
        const Layer *layer = &look->layers.items[index];
        for (int source = SOURCE_STRIPES; source <= SOURCE_TRAP; source++) {
            int kind = source - SOURCE_STRIPES;
            if (!(layer_sources(layer) >> source & 1))
                continue;
            kind += source == SOURCE_TRAP ? layers_trap_of(&look->layers, index) : 0;
            if (channels >> (CHANNEL_STATISTICS + kind) & 1)
                add_statistic(&spec, kind, layer);
        }
    }
    spec.min_at_period = 2 * statistics_window(&spec);
    return spec;
}

bool style_statistics_serve(const StatisticsSpec *have, const StatisticsSpec *wanted)
{
    bool serves = !(wanted->kinds & ~have->kinds) &&
                  (!wanted->stripe_frequency || wanted->stripe_frequency == have->stripe_frequency);
    for (int kind = 0; kind < STATISTIC_COUNT; kind++) {
        if (!(wanted->kinds >> kind & 1))
            continue;
        const Trap *a = &have->traps[kind > STATISTIC_TRAP];
        const Trap *b = &wanted->traps[kind > STATISTIC_TRAP];
        serves = serves && have->fades[kind] == wanted->fades[kind] &&
                 (kind < STATISTIC_TRAP ||
                  (a->shape == b->shape && a->re == b->re && a->im == b->im &&
                   a->cosine == b->cosine && a->sine == b->sine && a->radius == b->radius));
    }
    return serves;
}

static bool has_palette(const Layer *layer)
{
    return layer->colours.kind == COLOURS_OF_PALETTE;
}

static double density_of(const Look *look, const Layer *layer)
{
    return layer->density * (has_palette(layer) ? look->density : 1);
}

static float offset_of(const Look *look, const Layer *layer)
{
    return (float)(layer->offset + (has_palette(layer) ? look->offset : 0));
}

/* The automatic transfer takes a little of the histogram: deep views have wide plateaus of nearly
 * equal counts, which would else be flat. */
static CountScale count_scale(const Look *look, const Layer *layer, const IterationStats *stats)
{
    static const double weights[][2] = {
        [TRANSFER_AUTO] = {0.13, 0.3}, [TRANSFER_LOG] = {0.2, 0}, [TRANSFER_HISTOGRAM] = {0, 0.9}};
    int cycle_length = look_cycle_length(look, layer);
    double density = density_of(look, layer);
    return (CountScale){cycle_length, 1 / (cycle_length ? (float)cycle_length : stats->spread),
                        (float)(density * weights[layer->transfer][0]),
                        (float)(density * weights[layer->transfer][1])};
}

/* The direction is scaled to a square, which makes that of a diagonal exact. */
static Light light_of(const Layer *layer)
{
    const float diagonal = 0.70710678F;
    if (isnan(layer->light))
        return (Light){0};
    bool on_diagonal = fmod(fabs(layer->light), 90) == 45;
    float x = sine_of(layer->light + 90);
    float y = -sine_of(layer->light);
    float larger = on_diagonal ? diagonal : fmaxf(fabsf(x), fabsf(y));
    return (Light){
        .tint = colour_unpack(layer->tint),
        .x = on_diagonal ? copysignf(1, x) : x / larger,
        .y = on_diagonal ? copysignf(1, y) : y / larger,
        .scale = larger * (sine_of(90 - layer->height) / sine_of(45)),
        .bias = 3 * fminf(sine_of(45) - sine_of(layer->height), 0),
        .depth = (float)layer->depth,
        .highlight = (float)layer->highlight,
        .shadow = (float)layer->shadow,
        .shine = (float)layer->shine,
    };
}

PaintLayer style_source(const Layers *layers, int index)
{
    const Layer *layer = &layers->items[index];
    return (PaintLayer){.source = layer->expression,
                        .where = layer_where(layer),
                        .frequency = layer->frequency,
                        .trap = layers_trap_of(layers, index)};
}

/* Successive periods are a golden angle apart. */
static void set_range(PaintLayer *paint, const Layer *layer, const IterationStats *stats)
{
    const float periods_per_turn = 2.618034F;
    const SourceRange *measured =
        layer_is_ranged(layer) ? iteration_stats_range(stats, layer_source_key(layer)) : NULL;
    float high = layer_sources(layer) == 1 << SOURCE_PERIOD ? periods_per_turn : 1;
    if (measured)
        memcpy(paint->quantiles, measured->quantiles, sizeof paint->quantiles);
    if (!isnan(layer->range[0])) {
        paint->low = (float)layer->range[0];
        high = (float)layer->range[1];
    } else if (measured && paint->quantiles[QUANTILES - 1] - paint->quantiles[0] > 1e-30F) {
        paint->low = paint->quantiles[0];
        high = paint->quantiles[QUANTILES - 1];
    }
    paint->inverse_range = 1 / (high - paint->low);
}

/* A gradient with two ends of its own does not repeat. */
static int wrap_of(const Layers *layers, const Layer *layer)
{
    const LayerColours *colours = &layer->colours;
    bool has_ends =
        colours->kind == COLOURS_GREY ||
        (colours->positioned &&
         layers->stops[colours->first_stop + colours->stop_count - 1].position == STOP_POSITIONS);
    return layer->wrap != WRAP_AUTO ? layer->wrap : has_ends ? WRAP_CLAMP : WRAP_REPEAT;
}

static PaintLayer paint_layer(const Scene *scene, int index, const IterationStats *stats)
{
    const Look *look = &scene->look;
    const Layer *layer = &look->layers.items[index];
    PaintLayer paint = style_source(&look->layers, index);
    paint.light = light_of(layer);
    paint.by_count = layer_is_by_count(layer);
    paint.by_root =
        paint.by_count && has_palette(layer) && style_channels(scene, look) & 1 << CHANNEL_ROOT;
    paint.scale = count_scale(look, layer, stats);
    paint.transfer = layer->transfer;
    paint.wrap = wrap_of(&look->layers, layer);
    paint.blend = layer->blend;
    paint.density = (float)density_of(look, layer);
    paint.offset = offset_of(look, layer);
    paint.opacity = (float)layer->opacity;
    set_range(&paint, layer, stats);
    if (layer->colours.kind == COLOURS_GREY)
        paint.gradient = GRADIENT_GREY;
    if (layer->colours.kind == COLOURS_OWN && layer->colours.stop_count == 1) {
        paint.gradient = GRADIENT_FLAT;
        paint.colour = stop_colour(look->layers.stops[layer->colours.first_stop]);
    }
    return paint;
}

/* It lies under the look's own layers. */
static PaintLayer interior_shading(const Look *look)
{
    return (PaintLayer){.source = {1, {{.kind = SOURCE_NEAREST}}},
                        .where = WHERE_INSIDE,
                        .wrap = WRAP_REPEAT,
                        .inverse_range = 1,
                        .density = 1,
                        .offset = (float)look->offset,
                        .opacity = 0.45F};
}

static bool shades_interior(const Scene *scene)
{
    return scene->look.shade_interior && !scene->kernel;
}

/* The user's kernel gives only counts, so of a look that needs more it has at most the first layer.
 */
static int usable_layers(const Scene *scene)
{
    const unsigned of_counts = (2 << SOURCE_FRACTION) - 1;
    const Layers *layers = &scene->look.layers;
    if (!scene->kernel || !look_channels(&scene->look))
        return layers->count;
    return layer_sources(layers->items) & ~of_counts ? 0 : 1;
}

static bool is_plain(const Scene *scene)
{
    const Look *look = &scene->look;
    const Layer *layer = look->layers.items;
    if (usable_layers(scene) == 0)
        return true;
    bool plain = usable_layers(scene) == 1 && !shades_interior(scene) &&
                 (scene->kernel || (!view_converges(&scene->view) && isnan(layer->light))) &&
                 layer_sources(layer) == 1 << SOURCE_SMOOTH && layer_is_by_count(layer) &&
                 has_palette(layer) && layer_where(layer) == WHERE_OUTSIDE &&
                 layer->wrap <= WRAP_REPEAT && layer->blend == BLEND_NORMAL && layer->opacity == 1;
    for (int stop = 0; plain && stop < look->palette.stop_count; stop++)
        plain = look->palette.stops[stop].transparency == 0;
    return plain;
}

bool style_follows_range(const Scene *scene)
{
    const Look *look = &scene->look;
    const Layer *layer = look->layers.items;
    return layer_is_by_count(layer) && has_palette(layer) && look_cycle_length(look, layer) == 0 &&
           layer->wrap <= WRAP_REPEAT && look->lock.state == LOCK_OFF &&
           !view_converges(&scene->view);
}

double style_mean_turns(const Scene *scene, const IterationStats *stats, const double *counts,
                        int count)
{
    PaintTables *tables = xmalloc(sizeof *tables);
    memcpy(tables->cdf, stats->cdf, sizeof tables->cdf);
    PaintParams paint = style_params(scene, stats);
    paint.format.has_high_counts = true;
    double sum = 0;
    for (int index = 0; index < count; index++)
        sum += count_turns(&paint, paint.scale, tables, (i64)counts[index],
                           (float)fmod(counts[index], 1));
    free(tables);
    return sum / count;
}

static void set_gradient(StyleTables *style, int slot, const Palette *gradient)
{
    if (!palette_equal(gradient, &style->gradients[slot]))
        palette_table(style->tables.gradients[slot], gradient);
    style->gradients[slot] = *gradient;
}

size_t style_tables(StyleTables *style, const Scene *scene, const IterationStats *stats)
{
    const Layers *layers = &scene->look.layers;
    PaintTables *tables = &style->tables;
    memcpy(tables->cdf, stats->cdf, sizeof tables->cdf);
    set_gradient(style, 0, &scene->look.palette);
    int gradients = 1;
    PaintLayer *paint = tables->layers;
    if (shades_interior(scene))
        *paint++ = interior_shading(&scene->look);
    for (int index = 0; index < usable_layers(scene); index++, paint++) {
        *paint = paint_layer(scene, index, stats);
        if (paint->gradient < 0 || has_palette(&layers->items[index]))
            continue;
        Palette gradient;
        layer_gradient(layers, &layers->items[index], &gradient);
        paint->gradient = gradients++;
        set_gradient(style, paint->gradient, &gradient);
    }
    return offsetof(PaintTables, gradients) + (size_t)gradients * sizeof *tables->gradients;
}

PaintParams style_params(const Scene *scene, const IterationStats *stats)
{
    const Look *look = &scene->look;
    const Layer smooth = {.density = 1};
    const Layer *first = usable_layers(scene) > 0 ? look->layers.items : &smooth;
    return (PaintParams){
        .layer_count = usable_layers(scene) + shades_interior(scene),
        .is_plain = is_plain(scene),
        .scale = count_scale(look, first, stats),
        .offset = offset_of(look, first),
        .interior = look->shade_interior ? 0 : look->interior_rgb,
        .degree = (int)clamp(round(scene->view.formula.degree), 2, 1 << 10),
        .base_count = stats->base_count,
        .base_fraction = stats->base_fraction,
        .escape_level = style_escape_level(scene),
        .image_height = (float)scene->height,
        .line_width = (float)look->line_width,
    };
}
