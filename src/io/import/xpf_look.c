/* XaoS gives each pixel a number, which picks its colour. Here a layer's source computes the same.
 */
#include "io/import/xpf_parts.h"

#include "base/util.h"

#include <string.h>

/* By mode; NULL where no layer can follow it. N stands for XaoS's count, X and Y for the last z,
 * and L for the limit. */
static const char *const OUTSIDE_RULES[] = {
    "N",
    "N+X",
    "N+Y",
    "N+X/Y",
    "N+X+Y+X/Y",
    "N+step(Y)*(L-2*N)",
    "N+step(2-min(abs(X),abs(Y)))*(L-2*N)",
    "16*sqrt(log(X*X+Y*Y)/N)",
    "(atan2(X,Y)/(2pi)+0.75)*78.125",
    "N+max(min(count-n,1),step(0.5-N))",
};

static const char *const INSIDE_RULES[] = {
    NULL,
    "(X*X+Y*Y)*floor(L/2)+1",
    "(atan2(X,Y)/(2pi)+0.75)*78.125",
    "0.39+10*X/Y",
    NULL,
    NULL,
    "256*(X*X+Y*Y)*cos(X*X)",
    "256*sin(X*X-Y*Y)",
    NULL,
    ("(atan2(Y+mod(trunc(40*X)+trunc(40*Y),2)*(X-Y),X+mod(trunc(40*X)+trunc(40*Y),2)*(Y-X))/"
     "(2pi)+0.75)*78.125"),
};

enum {
    MODE_BINARY = 5,
    MODE_BIOMORPHS = 6,
    MODE_SMOOTH = 9,
};

static const char *rule_of(const char *const *rules, int count, int mode)
{
    return mode < count ? rules[mode] : NULL;
}

bool xpf_needs_last_z(const XpfColours *colours)
{
    return colours->is_magnet || (colours->outside > 0 && colours->outside < MODE_SMOOTH) ||
           rule_of(INSIDE_RULES, LENGTH(INSIDE_RULES), colours->inside);
}

typedef struct {
    const Import *import;
    const XpfColours *colours;
    int count_offset;
    double scale; /* of the last z */
} Side;

static void add_rule(Text *source, const Side *side, const char *rule)
{
    for (; *rule; rule++) {
        if (*rule == 'N')
            import_add_count(source, side->count_offset);
        else if (*rule == 'X' || *rule == 'Y')
            import_add_last(source, side->import, *rule == 'X' ? "re" : "im", side->scale);
        else if (*rule == 'L')
            text_add(source, "%lld", (long long)side->import->scene->iterations);
        else
            text_add(source, "%c", *rule);
    }
}

static void add_layer(Text *layers, const Side *side, const char *rule, int turn, const char *where)
{
    bool is_count = strcmp(rule, "N") == 0;
    text_add(layers, is_count ? "max(" : "mod(");
    add_rule(layers, side, rule);
    text_add(layers, "%s", is_count ? ",0)" : "");
    if (side->colours->shift + is_count != 0)
        text_add(layers, "%+d", side->colours->shift + is_count);
    if (!is_count)
        text_add(layers, ",%d)+1", XPF_PALETTE_COLOURS);
    text_add(layers, " range=0,%d%s;", turn, where);
}

/* An escape's count is taken from the limit, and its z is made 50 times smaller. */
static void add_for_magnet(Text *changed, const char *rule)
{
    const char *const escapes = "step(abs(X)+abs(Y)-2)";
    /* These two take the count from the limit too, which undoes that. */
    if (rule == OUTSIDE_RULES[MODE_BINARY]) {
        text_add(changed, "N+abs(%s-step(Y))*(L-2*N)", escapes);
        return;
    }
    if (rule == OUTSIDE_RULES[MODE_BIOMORPHS]) {
        text_add(changed, "L-N-%s*step(100-min(abs(X),abs(Y)))*(L-2*N)", escapes);
        return;
    }
    if (*rule == 'N')
        text_add(changed, "%s*(L-1-2*N)+", escapes);
    text_add(changed, "%s", rule);
    if (strcmp(rule, "N+X") == 0 || strcmp(rule, "N+Y") == 0)
        text_add(changed, "*(1-0.98*step(abs(%c)-2))", rule[2]);
}

bool xpf_set_look(Import *import, const XpfColours *colours, const Translation *translation,
                  Error *error)
{
    Scene *scene = import->scene;
    const char *outside = rule_of(OUTSIDE_RULES, LENGTH(OUTSIDE_RULES), colours->outside);
    const char *inside = rule_of(INSIDE_RULES, LENGTH(INSIDE_RULES), colours->inside);
    bool is_smooth = colours->outside == MODE_SMOOTH;
    if (!outside || (is_smooth && translation->has_own_test))
        import_ignore(import, "outcoloring");
    if (!inside && colours->inside > 0)
        import_ignore(import, "incoloring");
    /* XaoS smooths neither a user's formula nor Newton's, and we cannot smooth a test of its own.
     */
    bool lacks_smooth =
        colours->is_users || translation->tolerance > 0 || translation->has_own_test;
    outside = !outside || (is_smooth && lacks_smooth) ? "N" : outside;
    double reach = (double)scene->iterations * (inside ? 2 : 1) + 300 + colours->shift;
    int turn = xpf_set_palette(&scene->look, colours, reach);
    Side side = {import, colours, translation->count_offset - colours->uncounted,
                 translation->last_z_scale};
    Text layers = {0}, rule = {0};
    if (colours->is_magnet)
        add_for_magnet(&rule, outside);
    else
        text_add(&rule, "%s", outside);
    add_layer(&layers, &side, rule.chars, turn, "");
    side.scale = 1;
    if (inside) {
        add_layer(&layers, &side, inside, turn, " where=inside");
        scene->iterations = i64_max(scene->iterations - translation->count_offset, 1);
    }
    bool ok = import_set_layers(import, &layers, error);
    text_free(&layers);
    text_free(&rule);
    return ok;
}
