#include "scene/layers.h"

#include "base/ascii.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/util.h"
#include "scene/expression.h"
#include "scene/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SOURCES_OF_INTERIOR = (1 << STEP_CONSTANT) - (1 << SOURCE_NEAREST),
    SOURCES_OF_BOTH_SIDES = 1 << SOURCE_FLAT | 1 << SOURCE_DISTANCE | 1 << SOURCE_OUTLINE,
    /* The others have a range of their own. */
    SOURCES_TO_RANGE = 1 << SOURCE_SMOOTH | 1 << SOURCE_BANDS | 1 << SOURCE_COUNT | 1 << SOURCE_N |
                       1 << SOURCE_RE | 1 << SOURCE_IM | 1 << SOURCE_DISTANCE |
                       ((2 << SOURCE_TRAP) - (1 << SOURCE_STRIPES)),
};

unsigned layer_sources(const Layer *layer)
{
    unsigned sources = 0;
    for (int step = 0; step < layer->expression.length; step++) {
        int kind = layer->expression.steps[step].kind;
        sources |= kind < STEP_CONSTANT ? 1U << kind : 0;
    }
    return sources;
}

int layer_where(const Layer *layer)
{
    unsigned sources = layer_sources(layer);
    if (layer->where != WHERE_AUTO)
        return layer->where;
    if (!(sources & SOURCES_OF_INTERIOR))
        return WHERE_OUTSIDE;
    return sources & ~(unsigned)(SOURCES_OF_INTERIOR | SOURCES_OF_BOTH_SIDES) ? WHERE_BOTH
                                                                              : WHERE_INSIDE;
}

bool layer_is_by_count(const Layer *layer)
{
    bool is_count = layer->expression.length == 1 &&
                    layer_sources(layer) & (1 << SOURCE_SMOOTH | 1 << SOURCE_BANDS);
    return is_count && (layer->cycle_length > 0 ||
                        (isnan(layer->range[0]) && layer->transfer != TRANSFER_LINEAR &&
                         layer->transfer != TRANSFER_ROOT));
}

bool layer_is_ranged(const Layer *layer)
{
    bool is_flat = layer->colours.kind == COLOURS_OWN && layer->colours.stop_count == 1;
    if (is_flat || layer_is_by_count(layer))
        return false;
    return layer->transfer == TRANSFER_HISTOGRAM ||
           (isnan(layer->range[0]) &&
            (layer->expression.length > 1 || layer_sources(layer) & SOURCES_TO_RANGE));
}

uint32_t layer_source_key(const Layer *layer)
{
    const double numbers[] = {layer_where(layer), layer->frequency, layer->memory, layer->shape,
                              layer->at[0],       layer->at[1],     layer->turn,   layer->radius};
    uint64_t hash = hash_bytes(HASH_START, layer->source, strlen(layer->source));
    uint64_t bits[LENGTH(numbers)];
    memcpy(bits, numbers, sizeof bits);
    return (uint32_t)hash_bytes(hash, bits, sizeof bits) | 1;
}

/* Whether two layers that read this statistic can share it. */
static bool same_statistic(const Layer *a, const Layer *b, int source)
{
    if (a->memory != b->memory)
        return false;
    if (source == SOURCE_STRIPES)
        return a->frequency == b->frequency;
    return source != SOURCE_TRAP ||
           (a->shape == b->shape && a->at[0] == b->at[0] && a->at[1] == b->at[1] &&
            a->turn == b->turn && a->radius == b->radius);
}

/* Among the different settings that the layers have of this statistic, which is this layer's. */
static int variant_of(const Layers *layers, int index, int source)
{
    const Layer *variants[MAX_LAYERS];
    int count = 0;
    int variant = 0;
    for (const Layer *layer = layers->items; layer <= layers->items + index; layer++) {
        variant = 0;
        if (!(layer_sources(layer) >> source & 1))
            continue;
        while (variant < count && !same_statistic(variants[variant], layer, source))
            variant++;
        if (variant == count)
            variants[count++] = layer;
    }
    return variant;
}

int layers_trap_of(const Layers *layers, int index)
{
    return variant_of(layers, index, SOURCE_TRAP);
}

static bool check_statistics(const Layers *layers, Error *error)
{
    for (int source = SOURCE_STRIPES; source < SOURCE_LENGTH; source++) {
        if (variant_of(layers, layers->count - 1, source) > 0)
            return REFUSE(error, "the layers share one '%s'; give them the same %smemory",
                          SOURCE_NAMES[source], source == SOURCE_STRIPES ? "frequency and " : "");
    }
    return layers_trap_of(layers, layers->count - 1) < MAX_TRAPS ||
           REFUSE(error, "a look has at most %d different traps", MAX_TRAPS);
}

static bool read_palette(Palette *palette, const char *text, bool may_read_files, Error *error)
{
    return may_read_files || !palette_is_file(text)
               ? palette_load(palette, text, error)
               : REFUSE(error, "a scene holds a list such as #102030,#ffe0c0, or a name");
}

static bool read_gradient(Layers *layers, Layer *layer, const char *text, bool may_read_files,
                          Error *error)
{
    static const char *const words[] = {"palette", "grey", "gray", NULL};
    int word = 0;
    Error other;
    if (parse_choice(&word, text, words, &other)) {
        layer->colours = (LayerColours){.kind = word == 0 ? COLOURS_OF_PALETTE : COLOURS_GREY};
        return true;
    }
    Palette gradient = {.stop_count = 1};
    if (!palette_read_colour(gradient.stops, text) &&
        !read_palette(&gradient, text, may_read_files, error))
        return false;
    if (parse_choice(&word, text, PALETTE_NAMES, &other)) {
        layer->colours = (LayerColours){COLOURS_BUILT_IN, .built_in = word};
        return true;
    }
    if (layers->stop_count + gradient.stop_count > MAX_PALETTE_STOPS)
        return REFUSE(error, "the layers' gradients have more than %d colours", MAX_PALETTE_STOPS);
    layer->colours = (LayerColours){COLOURS_OWN,         0,
                                    layers->stop_count,  gradient.stop_count,
                                    gradient.positioned, gradient.linear};
    memcpy(layers->stops + layers->stop_count, gradient.stops,
           (size_t)gradient.stop_count * sizeof(Stop));
    layers->stop_count += gradient.stop_count;
    return true;
}

void layer_gradient(const Layers *layers, const Layer *layer, Palette *gradient)
{
    const LayerColours *colours = &layer->colours;
    *gradient = (Palette){.stop_count = colours->stop_count,
                          .positioned = colours->positioned,
                          .linear = colours->linear};
    memcpy(gradient->stops, layers->stops + colours->first_stop,
           (size_t)colours->stop_count * sizeof(Stop));
    Error none;
    if (colours->kind == COLOURS_BUILT_IN)
        palette_load(gradient, PALETTE_NAMES[colours->built_in], &none);
}

/* Cuts the text where the next NAME= begins, and returns that; NULL if there is none. */
static char *cut_at_setting(char *text)
{
    for (char *equals = text; (equals = strchr(equals, '=')); equals++) {
        char *end = equals;
        while (end > text && ascii_is_space(end[-1]))
            end--;
        char *name = end;
        while (name > text && (ascii_is_alpha(name[-1]) || name[-1] == '-'))
            name--;
        if (name < end && name > text && ascii_is_space(name[-1])) {
            name[-1] = '\0';
            return name;
        }
    }
    return NULL;
}

static bool apply_setting(Layers *layers, Layer *layer, const char *name, const char *value,
                          bool may_read_files, Error *error)
{
    static const char *const of_gradient[] = {"gradient", "colour", "color", NULL};
    const Option *option = option_find(LAYER_OPTIONS, name);
    int word = 0;
    if (option)
        return option_parse(option, layer, value, error) || LOCATE(error, "%s", option->name);
    if (parse_choice(&word, name, of_gradient, error))
        return read_gradient(layers, layer, value, may_read_files, error) ||
               LOCATE(error, "%s", name);
    Text names = {0};
    for (option = LAYER_OPTIONS; option->name; option++)
        text_add_item(&names, option->name);
    error_set(error, ERROR_INPUT, "'%.20s' is no setting; choose from gradient, %s", name,
              names.chars);
    text_free(&names);
    return false;
}

static bool read_layer(Layers *layers, char *text, bool may_read_files, Error *error)
{
    if (layers->count == MAX_LAYERS)
        return REFUSE(error, "a look has at most %d layers", MAX_LAYERS);
    Layer *layer = &layers->items[layers->count++];
    *layer = (Layer){0};
    options_set_defaults(LAYER_OPTIONS, layer);
    char *rest = cut_at_setting(text);
    char *source = string_trim(text);
    if (strchr(source, '='))
        return REFUSE(error, "a layer begins with its source, such as smooth, stripes or flat");
    for (char *at = source; *at; at++)
        *at = ascii_to_lower(*at);
    if (!expression_parse(&layer->expression, source, error))
        return false;
    snprintf(layer->source, sizeof layer->source, "%s", source);
    while (rest) {
        char *name = strsep(&rest, "=");
        char *value = rest;
        rest = cut_at_setting(value);
        if (!apply_setting(layers, layer, string_trim(name), string_trim(value), may_read_files,
                           error))
            return false;
    }
    return check_statistics(layers, error);
}

static bool read_statement(Layers *layers, Palette *palette, char *text, bool may_read_files,
                           Error *error)
{
    static const char keyword[] = "palette";
    text = string_trim(text);
    if (ascii_case_starts_with(text, keyword) && *string_trim(text + strlen(keyword)) == '=')
        return read_palette(palette, string_trim(strchr(text, '=') + 1), may_read_files, error) ||
               LOCATE(error, "%s", keyword);
    int number = layers->count + 1;
    return !*text || read_layer(layers, text, may_read_files, error) ||
           LOCATE(error, "layer %d", number);
}

/* A colour's # has a digit or a letter after it, and a comment's does not. */
static void cut_comment(char *line)
{
    for (char *at = line; *at; at++) {
        if (*at == '#' && (at == line || !ascii_is_alnum(at[1]))) {
            *at = '\0';
            return;
        }
    }
}

bool layers_add(Layers *layers, Palette *palette, const char *text, bool may_read_files,
                Error *error)
{
    Layers more = *layers;
    Palette named = *palette;
    char *copy = xstrdup(text);
    bool ok = true;
    char *rest = copy;
    for (char *line = NULL; ok && (line = string_next_line(&rest));) {
        cut_comment(line);
        while (ok && line)
            ok = read_statement(&more, &named, strsep(&line, ";"), may_read_files, error);
    }
    free(copy);
    if (!ok || (more.count == layers->count &&
                !REFUSE(error, "there is no layer; write one such as 'stripes frequency=5'")))
        return false;
    *layers = more;
    *palette = named;
    return true;
}

static void print_gradient(Text *text, const Layers *layers, const Layer *layer)
{
    if (layer->colours.kind == COLOURS_OF_PALETTE)
        return;
    Palette gradient;
    layer_gradient(layers, layer, &gradient);
    text_add(text, " gradient=%s", layer->colours.kind == COLOURS_GREY ? "grey" : "");
    palette_print_whole(text, &gradient);
}

void layer_print(Text *text, const Layers *layers, int index)
{
    const Layer *layer = &layers->items[index];
    Layer usual = {0};
    options_set_defaults(LAYER_OPTIONS, &usual);
    text_add(text, "%s", layer->source);
    for (const Option *option = LAYER_OPTIONS; option->name; option++) {
        if (option_equal(option, layer, &usual))
            continue;
        text_add(text, " %s=", option->name);
        option_print(option, layer, text);
    }
    print_gradient(text, layers, layer);
    text_add(text, ";");
}

void layers_print(Text *text, const Layers *layers)
{
    for (int index = 0; index < layers->count; index++) {
        text_add(text, "%s", index > 0 ? " " : "");
        layer_print(text, layers, index);
    }
}

bool layers_splice(Layers *layers, int index, int removed, const char *text, Error *error)
{
    Text whole = {0};
    for (int kept = 0; kept < index; kept++)
        layer_print(&whole, layers, kept);
    text_add(&whole, "%s;", text);
    for (int kept = index + removed; kept < layers->count; kept++)
        layer_print(&whole, layers, kept);
    Layers spliced = {0};
    Palette unused = {0};
    bool ok = layers_add(&spliced, &unused, whole.chars, false, error);
    if (ok)
        *layers = spliced;
    text_free(&whole);
    return ok;
}

static bool colours_equal(const Layers *a, const Layers *b, int index)
{
    const LayerColours *first = &a->items[index].colours;
    const LayerColours *second = &b->items[index].colours;
    return first->kind == second->kind && first->built_in == second->built_in &&
           first->stop_count == second->stop_count && first->positioned == second->positioned &&
           first->linear == second->linear &&
           memcmp(a->stops + first->first_stop, b->stops + second->first_stop,
                  (size_t)first->stop_count * sizeof(Stop)) == 0;
}

bool layers_equal(const Layers *a, const Layers *b)
{
    bool same = a->count == b->count;
    for (int index = 0; same && index < a->count; index++) {
        same = strcmp(a->items[index].source, b->items[index].source) == 0 &&
               colours_equal(a, b, index);
        for (const Option *option = LAYER_OPTIONS; same && option->name; option++)
            same = option_equal(option, &a->items[index], &b->items[index]);
    }
    return same;
}
