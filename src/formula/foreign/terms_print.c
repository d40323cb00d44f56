/* Prints terms in our formula language. One that is used twice, or lies deep, gets a name. */
#include "formula/foreign/terms.h"

#include "base/memory.h"
#include "formula/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How tightly a text holds together. */
typedef enum {
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER,
    BINDS_ATOM,
} Binds;

typedef struct {
    Text text;
    Binds binds;
    int depth, uses;
} Printed;

static void add_operand(Text *text, const Printed *operand, Binds needed)
{
    text_add(text, operand->binds < needed ? "(%s)" : "%s", text_string(&operand->text));
}

static Binds print_constant(Text *text, double re, double im)
{
    if (re != 0 || im == 0)
        text_add_double(text, re + 0.0);
    if (im == 0)
        return re < 0 ? BINDS_PRODUCT : BINDS_ATOM;
    text_add(text, "%s", im < 0 ? "-" : re != 0 ? "+" : "");
    if (fabs(im) != 1)
        text_add_double(text, fabs(im));
    text_add(text, "i");
    return re != 0 ? BINDS_SUM : im == 1 ? BINDS_ATOM : BINDS_PRODUCT;
}

static Binds print_binary(Text *text, TermKind kind, const Printed *a, const Printed *b)
{
    Binds binds = kind == TERM_POWER      ? BINDS_POWER
                  : kind >= TERM_MULTIPLY ? BINDS_PRODUCT
                                          : BINDS_SUM;
    bool is_negative = text_string(&b->text)[0] == '-' && b->binds > BINDS_SUM;
    add_operand(text, a, kind == TERM_POWER ? BINDS_ATOM : binds);
    if (kind != TERM_ADD || !is_negative)
        text_add(text, "%c", "+-*/^"[kind - TERM_ADD]);
    add_operand(text, b, kind == TERM_SUBTRACT && is_negative ? BINDS_ATOM : binds + 1);
    return binds;
}

static Binds print_term(Text *text, const Term *term, const Printed *all, PrintStyle style)
{
    static const char *const leaves[] = {
        [TERM_Z] = "z", [TERM_W] = "w", [TERM_ZPREV] = "zprev", [TERM_PIXEL] = "c", [TERM_C] = "c"};
    const Printed *a = &all[term->operands[0]];
    const Printed *b = &all[term->operands[1]];
    const char *first = text_string(&a->text);
    switch (term->kind) {
    case TERM_CONSTANT:
        return print_constant(text, term->re, style.mirrored ? -term->im : term->im);
    case TERM_NEGATE:
        text_add(text, "-");
        add_operand(text, a, BINDS_POWER);
        return BINDS_PRODUCT;
    case TERM_NORM:
        text_add(text, "re(%s)^2+im(%s)^2", first, first);
        return BINDS_SUM;
    case TERM_FUNCTION: {
        /* Every other function commutes with the conjugate. */
        bool negated = style.mirrored && (!strcmp(term->name, "im") || !strcmp(term->name, "flip"));
        text_add(text, "%s%s(%s)", negated ? "-" : "", term->name, first);
        return negated ? BINDS_PRODUCT : BINDS_ATOM;
    }
    case TERM_IF_LESS:
        text_add(text, "if(%s < %s, %s, %s)", first, text_string(&b->text),
                 text_string(&all[term->operands[2]].text),
                 text_string(&all[term->operands[3]].text));
        return BINDS_ATOM;
    default:
        if (term->kind >= TERM_ADD)
            return print_binary(text, term->kind, a, b);
        text_add(text, "%s",
                 term->kind == TERM_PIXEL && style.julia ? "pixel" : leaves[term->kind]);
        return BINDS_ATOM;
    }
}

static bool check_term(const Term *term, Error *error)
{
    if (term->kind == TERM_UNKNOWN)
        return REFUSE(error, "it uses %s", term->name);
    if (term->kind == TERM_FLOOR)
        return REFUSE(error, "it rounds a value that varies");
    return term->kind != TERM_CONSTANT || hypot(term->re, term->im) <= MAX_FORMULA_CONSTANT ||
           REFUSE(error, "with these parameters, a constant is undefined or above 1e300");
}

static void count_uses(Printed *all, const Terms *terms)
{
    for (int index = terms->count - 1; index > 0; index--) {
        const Term *term = &terms->items[index];
        for (int operand = 0; all[index].uses > 0 && operand < TERM_OPERANDS; operand++)
            all[term->operands[operand]].uses += term->kind == TERM_NORM ? 2 : 1;
    }
}

bool terms_print(Text *text, const Terms *terms, int z, int w, PrintStyle style, Error *error)
{
    const int max_depth = MAX_FORMULA_NESTING / 2;
    const size_t short_text = 6;
    Printed *all = xcalloc((size_t)terms->count, sizeof *all);
    all[z].uses++;
    if (w >= 0) /* it gets a name, since after the comma z is the new one */
        all[w].uses += 2;
    count_uses(all, terms);
    bool ok = !terms->full || REFUSE(error, "it is too long");
    for (int index = 0, names = 0; ok && index < terms->count; index++) {
        const Term *term = &terms->items[index];
        Printed *printed = &all[index];
        ok = printed->uses == 0 || check_term(term, error);
        if (!ok || printed->uses == 0)
            continue;
        printed->binds = print_term(&printed->text, term, all, style);
        for (int operand = 0; operand < TERM_OPERANDS; operand++)
            printed->depth = int_max(printed->depth, all[term->operands[operand]].depth + 1);
        if (index == w || printed->depth > max_depth ||
            (printed->uses > 1 && printed->text.length > short_text &&
             term->kind != TERM_CONSTANT)) {
            text_add(text, "t%d := %s, ", ++names, printed->text.chars);
            text_free(&printed->text);
            *printed = (Printed){.binds = BINDS_ATOM};
            text_add(&printed->text, "t%d", names);
        }
        ok = printed->text.length + text->length <= MAX_FORMULA_BYTES ||
             REFUSE(error, "it is too long");
    }
    text_add(text, "%s%s%s", text_string(&all[z].text), w >= 0 ? ", w = " : "",
             w >= 0 ? text_string(&all[w].text) : "");
    for (int index = 0; index < terms->count; index++)
        text_free(&all[index].text);
    free(all);
    return ok;
}
