/* Its colour methods and slopes, as layers. It takes the slope of the count from neighbouring
 * pixels, and we from the distance estimate. */
#include "io/import/kfr_parts.h"

#include "base/ascii.h"
#include "base/util.h"

#include <math.h>
#include <string.h>

enum {
    METHOD_STANDARD = 0,
    METHOD_STRETCHED = 4,
    DIFFERENCES_TRADITIONAL = 0,
    DIFFERENCES_ANALYTIC = 7,
    DIGITS = 7,
};

/* By ColorMethod. N stands for the count, G for its slope, and D for IterDiv. */
static const char *const METHODS[] = {
    "N",
    "sqrt(N)",
    "N^(1/3)",
    "log(max(N,1))",
    "smooth",
    "min(G,1024)",
    "sqrt(G)+step(sqrt(G)-D)*(N-sqrt(G))",
    "log(G+1)",
    "min(sqrt(G),1024)",
    "log(1+log(1+N))",
    "atan2(N,1)",
    "sqrt(sqrt(N))",
};

/* Over the distance in heights, this is the count's slope in a picture 640 pixels wide. */
static double slope_factor(const Scene *scene, const KfrSettings *settings)
{
    double per_step =
        settings->differences == DIFFERENCES_ANALYTIC ? 1 : log(scene->view.formula.degree);
    return (double)scene->width / scene->height / 640 / per_step;
}

static void add_method(Text *layers, const Scene *scene, const KfrSettings *settings,
                       double divisor)
{
    double weight = settings->differences == DIFFERENCES_ANALYTIC      ? 1
                    : settings->differences == DIFFERENCES_TRADITIONAL ? 3.6
                                                                       : 2.828;
    text_add(layers, "%s", settings->smooth > 0 ? "" : "floor((");
    for (const char *at = METHODS[(int)settings->color_method]; *at; at++) {
        if (*at == 'G') {
            text_add_rounded(layers, weight * slope_factor(scene, settings), DIGITS);
            text_add(layers, "/max(distance,1e-12)");
        } else if (*at == 'D') {
            text_add_rounded(layers, divisor, DIGITS);
        } else if (*at == 'N') {
            text_add(layers, "%s", settings->flat > 0 ? "n" : "count");
        } else {
            text_add(layers, "%c", *at);
        }
    }
    if (settings->smooth == 0) {
        text_add(layers, ")/");
        text_add_rounded(layers, divisor, DIGITS);
        text_add(layers, ")");
    }
    bool is_stretched = settings->color_method == METHOD_STRETCHED;
    text_add(layers, is_stretched ? " transfer=linear density=" : " range=0,");
    text_add_rounded(layers,
                     is_stretched ? clamp(1 / divisor, 0.001, 1000)
                                  : KFR_RING_ENTRIES * (settings->smooth > 0 ? divisor : 1),
                     DIGITS);
}

static const char SLOPES_START[] = "atan2(cos(2pi*(slope+";

static void add_slopes(Text *layers, const Scene *scene, const KfrSettings *settings)
{
    text_add(layers, "; %s", SLOPES_START);
    text_add_rounded(layers, fmod(settings->slope_angle, 360) / 360, DIGITS);
    text_add(layers, "))*");
    text_add_rounded(layers, settings->slope_power * slope_factor(scene, settings), DIGITS);
    text_add(layers, ",distance) range=-1.570796,1.570796 "
                     "gradient=#fff@0,#fff0@0.5,#0000@0.5,#000@1,linear opacity=");
    text_add_rounded(layers, settings->slope_ratio / 100, DIGITS);
}

static unsigned char mix_level(int from, int to, double weight)
{
    return (unsigned char)lround(from + weight * (to - from));
}

/* It goes from one colour to the next along a cosine, in sRGB. Short straight lines follow that. */
static void ease_colours(Palette *palette)
{
    const int max_pieces = 8;
    const Palette given = *palette;
    int pieces = int_min(KFR_RING_ENTRIES / given.stop_count, max_pieces);
    palette->linear = true;
    palette->stop_count *= pieces;
    for (int index = 0; index < palette->stop_count; index++) {
        Stop from = given.stops[index / pieces];
        Stop to = given.stops[(index / pieces + 1) % given.stop_count];
        double weight = (1 - cos(PI * (index % pieces) / pieces)) / 2;
        palette->stops[index] = (Stop){.r = mix_level(from.r, to.r, weight),
                                       .g = mix_level(from.g, to.g, weight),
                                       .b = mix_level(from.b, to.b, weight)};
    }
}

bool kfr_set_look(Import *import, const KfrSettings *settings, Error *error)
{
    const double min_divisor = 1e-12, max_cycle = 1e6;
    Scene *scene = import->scene;
    double divisor = settings->iter_div < min_divisor ? 1 : settings->iter_div;
    double cycle = KFR_RING_ENTRIES * divisor;
    bool is_cycle = settings->color_method == METHOD_STANDARD && settings->smooth > 0 &&
                    settings->flat == 0 && cycle <= max_cycle &&
                    fabs(cycle - round(cycle)) < 1e-3 * fmin(cycle, 1);
    Text layers = {0};
    if (settings->has_colours && !is_cycle)
        add_method(&layers, scene, settings, divisor);
    else
        text_add(&layers, "smooth");
    if (settings->has_colours) {
        ease_colours(&scene->look.palette);
        scene->look.cycle_length = is_cycle ? (i64)round(cycle) : AUTOMATIC;
        scene->look.offset = fmod(settings->color_offset / KFR_RING_ENTRIES, 1);
    }
    if (settings->slopes > 0)
        add_slopes(&layers, scene, settings);
    bool ok = import_set_layers(import, &layers, error);
    text_free(&layers);
    return ok;
}

/* The number after the last such character, or 0. */
static double number_after(const char *text, char character)
{
    const char *at = strrchr(text, character);
    return at ? ascii_strtod(at + 1, &at) : 0;
}

/* Takes the numbers from the layers, as if these settings had made them. */
static void read_numbers(const Scene *scene, KfrSettings *settings)
{
    const Layers *layers = &scene->look.layers;
    const Layer *first = layers->items, *last = first + layers->count - 1;
    settings->iter_div = settings->color_method == METHOD_STRETCHED ? 1 / first->density
                         : settings->smooth > 0 ? first->range[1] / KFR_RING_ENTRIES
                                                : number_after(first->source, '/');
    settings->slopes = strncmp(last->source, SLOPES_START, strlen(SLOPES_START)) == 0;
    settings->slope_angle = 360 * number_after(last->source, '+');
    settings->slope_power = number_after(last->source, '*') / slope_factor(scene, settings);
    settings->slope_ratio = 100 * last->opacity;
}

static bool gives_layers(const Scene *scene, const KfrSettings *settings, bool is_cycle)
{
    Text text = {0};
    if (is_cycle)
        text_add(&text, "smooth");
    else
        add_method(&text, scene, settings, settings->iter_div);
    if (settings->slopes > 0)
        add_slopes(&text, scene, settings);
    Look tried = scene->look;
    Error other;
    bool same = look_load(&tried, text.chars, false, &other) &&
                layers_equal(&tried.layers, &scene->look.layers);
    text_free(&text);
    return same;
}

bool kfr_find_look(const Scene *scene, KfrSettings *settings)
{
    static const int differences[] = {DIFFERENCES_TRADITIONAL, 1, DIFFERENCES_ANALYTIC};
    const Look *look = &scene->look;
    KfrSettings tried = *settings;
    for (int index = 0; index < LENGTH(METHODS) * LENGTH(differences) * 4; index++) {
        int method = index / 4 / LENGTH(differences);
        tried.color_method = method;
        tried.differences = differences[index / 4 % LENGTH(differences)];
        tried.smooth = !(index & 2);
        tried.flat = index & 1;
        read_numbers(scene, &tried);
        bool is_cycle = index == 0 && gives_layers(scene, &tried, true);
        if (is_cycle || (tried.iter_div > 0 && gives_layers(scene, &tried, false))) {
            tried.iter_div = is_cycle ? settings->iter_div : tried.iter_div / look->density;
            *settings = tried;
            return true;
        }
    }
    return false;
}
