/* Fractint gives each pixel a whole number, and that picks one of 256 colours. Here a layer's
 * source computes the same number. */
#include "io/import/par_parts.h"

#include "base/util.h"
#include "scene/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIGITS = 8,
};

typedef struct {
    Import *import;
    const ParSettings *settings;
    const Translation *translation;
    int logmap; /* 1 is logarithmic, and more is that from this count on; below -1, by a root */
    double limit;
} Colouring;

/* In a rule, N stands for Fractint's count, X and Y for the last z, A for its angle in turns, H
 * for the colours to half a turn, and L for the limit. */
typedef struct {
    const char *name, *rule;
} Method;

static const Method OUTSIDE_METHODS[] = {
    {"iter", "N"},
    {"real", "N+trunc(X)+7"},
    {"imag", "N+trunc(Y)+7"},
    {"summ", "N+trunc(X+Y)"},
    {"mult", "trunc(N*X/Y)"},
    {"atan", "floor(2*H*min(angle,1-angle))"},
    {"tdis", "floor(length)"},
    {0},
};

static const Method INSIDE_METHODS[] = {
    {"maxiter", "L"},
    {"period", "period+L*step(1-period)"},
    {"zmag", "floor((X*X+Y*Y)*floor(L/2)+1)"},
    {"atan", "floor(abs(atan2(Y,X))*H/pi)"},
    {"bof60", "floor(75*2^(-8*nearest))"},
    {0},
};

static const char *rule_of(const Method *methods, const char *name)
{
    while (methods->name && strcmp(methods->name, name) != 0)
        methods++;
    return methods->rule;
}

bool par_needs_last_z(const ParSettings *settings)
{
    const char *outside = settings->values[KEY_OUTSIDE];
    return (outside && rule_of(OUTSIDE_METHODS + 1, outside) &&
            !par_is(settings, KEY_OUTSIDE, "tdis")) ||
           par_is(settings, KEY_INSIDE, "zmag") || par_is(settings, KEY_INSIDE, "atan") ||
           settings->values[KEY_DECOMP] || settings->biomorph >= 0 || settings->potential[0] != 0 ||
           *settings->type.fields[TYPE_COLOUR];
}

static void add_rule(Text *source, const Colouring *colouring, const char *rule, double scale)
{
    for (; *rule; rule++) {
        if (*rule == 'N')
            import_add_count(source, colouring->translation->count_offset);
        else if (*rule == 'X' || *rule == 'Y')
            import_add_last(source, colouring->import, *rule == 'X' ? "re" : "im", scale);
        else if (*rule == 'A')
            text_add(source, "%s", colouring->import->mirrored ? "(1-angle)" : "angle");
        else if (*rule == 'H')
            text_add(source, "%d", colouring->settings->version > 2002 ? PAR_COLOURS : 180);
        else if (*rule == 'L')
            text_add(source, "%.0f", colouring->limit);
        else
            text_add(source, "%c", *rule);
    }
}

/* Low counts keep a colour each, until the curve rises more slowly than that. */
static void add_logmap(Text *layer, const Colouring *colouring, const char *index)
{
    int logmap = colouring->logmap;
    double lowest = fmin(abs(logmap) > 1 ? abs(logmap) : 0, colouring->limit - 2);
    double span = fmax(colouring->limit - lowest, 2);
    double slope = (PAR_COLOURS - (lowest > 0 ? 2 : 1)) / (logmap < -1 ? sqrt(span) : log(span));
    Text above = {0};
    text_add(&above, "max(%s-%.0f,%d)", index, fmax(lowest, 0), logmap >= -1);
    bool starts_at_two = logmap < -1 || (lowest > 0 && colouring->settings->version < 2002);
    if (logmap != -1)
        text_add(layer, "min(%s%s,", above.chars, starts_at_two ? "+1" : "");
    text_add(layer, "floor(");
    text_add_rounded(layer, slope, DIGITS);
    text_add(layer, "*%s(%s))+1%s", logmap < -1 ? "sqrt" : "log", above.chars,
             logmap != -1 ? ")" : "");
    text_free(&above);
}

/* Past the last colour it goes on from colour 1. */
static void add_layer(Text *layers, const Colouring *colouring, const char *rule, bool inside,
                      int least)
{
    Text index = {0};
    add_rule(&index, colouring, rule, inside ? 1 : colouring->translation->last_z_scale);
    if (colouring->logmap)
        add_logmap(layers, colouring, index.chars);
    else if (least > 0)
        text_add(layers, "mod(max(%s,1)-1,255)+1", index.chars);
    else
        text_add(layers, "min(mod(%s-1,255)+1,%s)", index.chars, index.chars);
    text_add(layers, " range=0,%d%s;", PAR_COLOURS, inside ? " where=inside" : "");
    text_free(&index);
}

/* Where a method's number is below 1 or above the limit, this covers it. */
static void add_out_of_range(Text *layers, const Colouring *colouring, const char *rule)
{
    Stop stop = colouring->import->scene->look.palette.stops[colouring->settings->version > 1960];
    Text index = {0};
    add_rule(&index, colouring, rule, colouring->translation->last_z_scale);
    text_add(layers, "step(%s)*step(%.0f-(%s)) range=0,1 gradient=", index.chars,
             colouring->limit + 1, index.chars);
    for (int end = 0; end < 2; end++)
        text_add(layers, "#%02x%02x%02x%s", stop.r, stop.g, stop.b, end ? "00@1;" : "@0,");
    text_free(&index);
}

static bool is_colour(int *index, const char *value)
{
    Error other; /* a method's name */
    return parse_int(index, value, 0, PAR_COLOURS - 1, &other);
}

static void ignore_method(Import *import, const char *key, const char *value)
{
    char setting[48];
    snprintf(setting, sizeof setting, "%s=%.20s", key, value);
    import_ignore(import, setting);
}

static void add_potential(Text *rule, const double *potential)
{
    text_add(rule, "min(floor(");
    text_add_rounded(rule, potential[0] - 1, DIGITS);
    text_add(rule, "-");
    text_add_rounded(rule, potential[1], DIGITS);
    text_add(rule, "*sqrt(log(X*X+Y*Y)/2^(N+2))),255)");
}

/* Returns whether it is other than the plain count. */
static bool write_outside(Text *rule, const Colouring *colouring, int sectors)
{
    const ParSettings *settings = colouring->settings;
    const char *outside = settings->values[KEY_OUTSIDE] ? settings->values[KEY_OUTSIDE] : "iter";
    const char *method = rule_of(OUTSIDE_METHODS, outside);
    const char *own = settings->type.fields[TYPE_COLOUR];
    if (!method && !import_equals(outside, -1))
        ignore_method(colouring->import, "outside", outside);
    method = method ? method : "N";
    if (*own) {
        for (; *own; own++) {
            if (*own == 'N')
                text_add_rounded(rule, clamp(settings->params[0], -1e3, 1e3), DIGITS);
            else
                text_add(rule, "%c", *own);
        }
    } else if (settings->potential[0] != 0) {
        add_potential(rule, settings->potential);
    } else if (sectors > 0) {
        text_add(rule, "floor(%d*A)+%d", sectors, sectors < PAR_COLOURS);
    } else if (settings->biomorph >= 0) {
        text_add(rule, "N+(%d-N)*step(", settings->biomorph);
        text_add_rounded(rule, sqrt(settings->bailout), DIGITS);
        text_add(rule, "-min(abs(X),abs(Y)))");
    } else {
        text_add(rule, "%s", method);
    }
    return strcmp(rule->chars, "N") != 0;
}

/* Returns whether it has added a layer. */
static bool add_inside(Text *layers, Colouring *colouring, bool has_colours)
{
    Scene *scene = colouring->import->scene;
    const ParSettings *settings = colouring->settings;
    const char *inside = settings->values[KEY_INSIDE] ? settings->values[KEY_INSIDE] : "1";
    const char *rule = rule_of(INSIDE_METHODS, import_equals(inside, -1) ? "maxiter" : inside);
    int index = 0;
    if (rule)
        add_layer(layers, colouring, rule, true, 0);
    else if (!is_colour(&index, inside))
        ignore_method(colouring->import, "inside", inside);
    Stop stop = scene->look.palette.stops[index];
    if (has_colours)
        scene->look.interior_rgb = stop.r << 16 | stop.g << 8 | stop.b;
    /* z at the limit depends on just which step that is. */
    if (rule && strchr(rule, 'X'))
        scene->iterations =
            i64_max(scene->iterations - 1 - colouring->translation->count_offset, 1);
    return rule != NULL;
}

static bool read_logmap(Colouring *colouring, Error *error)
{
    const ParSettings *settings = colouring->settings;
    const char *value = settings->values[KEY_LOGMAP];
    colouring->logmap = !value || *value == 'n' ? 0 : *value == 'y' ? 1 : *value == 'o' ? -1 : 0;
    if (value && !strchr("nyo", *value) &&
        !parse_int(&colouring->logmap, value, -2000000000, 2000000000, error))
        return par_blame(settings, KEY_LOGMAP, error);
    return true;
}

bool par_set_look(Import *import, const ParSettings *settings, const Translation *translation,
                  Error *error)
{
    double sectors = 0;
    bool has_colours = false;
    Colouring colouring = {import, settings, translation,
                           .limit = (double)import->scene->iterations};
    if (!par_read_palette(import, settings, &has_colours, error) ||
        !read_logmap(&colouring, error) ||
        par_read_numbers(settings, KEY_DECOMP, &sectors, 1, error) < 0)
        return false;
    Text rule = {0}, layers = {0};
    int flat = 0;
    bool is_flat = settings->values[KEY_OUTSIDE] && is_colour(&flat, settings->values[KEY_OUTSIDE]);
    bool is_special =
        is_flat || write_outside(&rule, &colouring, (int)clamp(sectors, 0, PAR_COLOURS));
    if (is_flat) {
        text_add(&layers, "%d range=0,%d;", flat, PAR_COLOURS);
    } else if (!is_special && (abs(colouring.logmap) == 2 ||
                               (colouring.logmap && par_is(settings, KEY_LOGMODE, "auto")))) {
        /* The map then starts at the view's own lowest count. */
        colouring.logmap = colouring.logmap > 0 ? 1 : -2;
        add_layer(&layers, &colouring, "bands", false, 1);
    } else {
        add_layer(&layers, &colouring, rule.chars, false,
                  sectors > 0 || settings->biomorph >= 0 ? 0 : 1);
        const char *outside = settings->values[KEY_OUTSIDE];
        if (is_special && outside && rule_of(OUTSIDE_METHODS, outside) && has_colours)
            add_out_of_range(&layers, &colouring, rule_of(OUTSIDE_METHODS, outside));
    }
    is_special |= add_inside(&layers, &colouring, has_colours);
    bool ok = !(has_colours || is_special || colouring.logmap) ||
              import_set_layers(import, &layers, error);
    text_free(&rule);
    text_free(&layers);
    return ok;
}
