#include "scene/look.h"

#include "base/ascii.h"
#include "base/file.h"
#include "scene/presets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const COLOURING_NAMES[] = {"smooth", "histogram", "distance", "relief", NULL};

static bool replace_layers(Look *look, const char *text, bool may_read_files, Error *error)
{
    Layers layers = {0};
    if (!layers_add(&layers, &look->palette, text, may_read_files, error))
        return false;
    look->layers = layers;
    return true;
}

static bool load_named(Look *look, int index, Error *error)
{
    Text text = {0};
    preset_text(&text, NAMED_LOOKS, index);
    bool ok = replace_layers(look, text.chars, false, error);
    text_free(&text);
    return ok;
}

/* A look's name wins over a file of that name. */
bool look_is_file(const char *source)
{
    Error unknown;
    return preset_find(NAMED_LOOKS, source, &unknown) < 0 && access(source, F_OK) == 0;
}

/* Such a text is more likely a slip in a name or a path than in an expression. */
static bool is_one_word(const char *text)
{
    return !strpbrk(text, "=;*+(^ ");
}

bool look_load(Look *look, const char *source, bool may_read_files, Error *error)
{
    Error choices;
    int index = preset_find(NAMED_LOOKS, source, &choices);
    if (index >= 0)
        return load_named(look, index, error);
    if (!may_read_files || !look_is_file(source))
        return replace_layers(look, source, may_read_files, error) ||
               (is_one_word(source) &&
                REFUSE(error, "no such look, file or source; %s", choices.message));
    char *text = file_read_text(source, error);
    bool ok = text && replace_layers(look, text, true, error);
    free(text);
    return ok;
}

int look_index(const Look *look, int count)
{
    Look named = *look;
    Preset entry;
    Error none; /* a test loads them all */
    for (int index = 0; index < count && preset_at(NAMED_LOOKS, index, &entry); index++) {
        if (load_named(&named, index, &none) && layers_equal(&named.layers, &look->layers))
            return index;
    }
    return -1;
}

int look_cycle_length(const Look *look, const Layer *layer)
{
    bool has_palette = layer->colours.kind == COLOURS_OF_PALETTE;
    i64 length = layer->cycle_length == 0 && has_palette ? look->cycle_length : layer->cycle_length;
    double density = layer->density * (has_palette ? look->density : 1);
    return length == 0 ? 0 : (int)fmin(fmax(round((double)length / density), 1), 1e9);
}

bool look_uses_palette(const Look *look)
{
    bool uses = false;
    for (int index = 0; index < look->layers.count; index++)
        uses |= look->layers.items[index].colours.kind == COLOURS_OF_PALETTE;
    return uses;
}

unsigned look_sources(const Look *look)
{
    unsigned sources = look->shade_interior ? 1U << SOURCE_NEAREST : 0;
    for (int index = 0; index < look->layers.count; index++)
        sources |= layer_sources(&look->layers.items[index]);
    return sources;
}

static unsigned layer_channels(const Layers *layers, int index)
{
    const Layer *layer = &layers->items[index];
    unsigned sources = layer_sources(layer);
    bool has_distance = sources & (1 << SOURCE_DISTANCE | 1 << SOURCE_OUTLINE);
    unsigned outside = (sources >> SOURCE_STRIPES & ((1 << STATISTIC_TRAP) - 1))
                       << CHANNEL_STATISTICS;
    if (sources & 1 << SOURCE_TRAP)
        outside |= 1U << (CHANNEL_STATISTICS + STATISTIC_TRAP + layers_trap_of(layers, index));
    if (has_distance || sources & 1 << SOURCE_SLOPE || !isnan(layer->light))
        outside |= CHANNELS_GRADIENT;
    if (sources & (1 << SOURCE_ANGLE | 1 << SOURCE_DECOMPOSITION | 1 << SOURCE_FIELD))
        outside |= 1 << CHANNEL_ANGLE;
    unsigned inside = sources & 1 << SOURCE_NEAREST ? CHANNELS_MIN_NORM : 0;
    if (sources & (1 << SOURCE_RE | 1 << SOURCE_IM)) {
        outside |= CHANNELS_LAST;
        inside |= CHANNELS_AT_LIMIT;
    }
    if (has_distance || sources >> SOURCE_PERIOD)
        inside |= CHANNELS_CYCLE;
    int where = layer_where(layer);
    return (where & WHERE_OUTSIDE ? outside : 0) | (where & WHERE_INSIDE ? inside : 0);
}

unsigned look_channels(const Look *look)
{
    unsigned channels = look->shade_interior ? CHANNELS_MIN_NORM : 0;
    for (int index = 0; index < look->layers.count; index++)
        channels |= layer_channels(&look->layers, index);
    return channels;
}

bool look_has_ranges(const Look *look, const IterationStats *stats)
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
