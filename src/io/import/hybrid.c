#include "io/import/hybrid.h"

int hybrid_fold(Terms *terms, int z, Folds folds)
{
    z = term_fold(terms, z, folds.abs_x, folds.abs_y);
    z = folds.neg_x != folds.neg_y ? term_call(terms, "conj", z) : z;
    return folds.neg_x ? term_of(terms, TERM_NEGATE, z, TERM_ZERO) : z;
}

bool hybrid_add(Text *formula, const Import *import, Terms *terms, int z, Error *error)
{
    text_add(formula, "%s", formula->length > 0 ? "; " : "");
    return terms_print(formula, terms, term_of(terms, TERM_ADD, z, term_leaf(terms, TERM_PIXEL)),
                       -1, (PrintStyle){.mirrored = import->mirrored}, error);
}

bool hybrid_finish(Import *import, const Text *formula, Error *error)
{
    View *view = &import->scene->view;
    if (!formula_parse(&view->formula, text_string(formula), error))
        return false;
    view->tolerance = view->formula.converges ? 0 : AUTOMATIC_TOLERANCE;
    return view->formula.centred || import_set(import, "start", "0", error);
}
