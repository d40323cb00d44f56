/* The parser of Fractint's formula language: statements that start an orbit, a colon, statements
 * that take a step, and last a test that holds while the orbit goes on. It runs them on terms. */
#ifndef FORMULA_FOREIGN_SCRIPT_H
#define FORMULA_FOREIGN_SCRIPT_H

#include "formula/foreign/terms.h"

enum {
    MAX_SCRIPT_BYTES = 1 << 15,
    MAX_SCRIPT_VARIABLES = 128,
    SCRIPT_FUNCTIONS = 4,
    VARIABLE_TEST = 0, /* the value of the last statement */
    VARIABLE_Z,
    VARIABLE_LAST_SQUARE,
};

typedef struct {
    const char *prologue;                    /* statements that give the parameters their values */
    const char *text;                        /* without comments */
    const char *functions[SCRIPT_FUNCTIONS]; /* the names that fn1 to fn4 stand for */
    /* An expression of XaoS's, which is the value of `user` in the text. May be NULL. */
    const char *user;
    const char *user_start; /* likewise, of `userstart` */
} ScriptSource;

typedef struct {
    Terms terms;
    int count;                        /* of the variables */
    int starts[MAX_SCRIPT_VARIABLES]; /* their values before the first step */
    int olds[MAX_SCRIPT_VARIABLES];   /* the terms that stand for them before any step, */
    int nexts[MAX_SCRIPT_VARIABLES];  /* and their values after it */
} Script;

/* `pixel` is the point, and `julia_c` a Julia set's constant. Destroy the terms even on refusal. */
bool script_read(Script *script, const ScriptSource *source, Error *error);

#endif
