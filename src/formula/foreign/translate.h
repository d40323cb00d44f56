/* Turns another program's script into one of our formulas, with its start and its way to stop. */
#ifndef FORMULA_FOREIGN_TRANSLATE_H
#define FORMULA_FOREIGN_TRANSLATE_H

#include "formula/foreign/script.h"

typedef struct {
    ScriptSource script;
    double julia_c[2];
    double center[2], reach; /* of the view: the pixels at which the script is tried */
    bool mirrored;           /* as in PrintStyle */
    bool tests_start; /* an orbit that starts outside has the count 0; in Fractint it steps first */
    bool keeps_last_z; /* the colours need it */
} TranslationSource;

typedef struct {
    Text formula, start;
    bool julia;
    bool has_own_c; /* its Julia constant is not the source's, but this: */
    double c[2];
    double escape_radius, tolerance;
    /* The test is neither of those two, so the formula itself makes it, and throws an orbit that
     * fails it out past the radius. With keeps_last_z, that multiplies z by last_z_scale. */
    bool has_own_test;
    double last_z_scale;
    int count_offset; /* the script's count, less ours */
} Translation;

/* A refusal gives the cause as a clause, such as "it uses rand". Destroy the result even then. */
bool translate(Translation *translation, const TranslationSource *source, Error *error);
void translation_destroy(Translation *translation);

#endif
