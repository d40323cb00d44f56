/* What the parts of the reader of Fractint's files share. */
#ifndef IO_IMPORT_PAR_PARTS_H
#define IO_IMPORT_PAR_PARTS_H

#include "io/import/par_entries.h"

typedef enum {
    KEY_RESET,
    KEY_TYPE,
    KEY_FORMULANAME,
    KEY_FORMULAFILE,
    KEY_FUNCTION,
    KEY_PARAMS,
    KEY_ISMAND,
    KEY_INITORBIT,
    KEY_INVERT,
    KEY_MAXITER,
    KEY_BAILOUT,
    KEY_BAILOUTEST,
    KEY_CORNERS,
    KEY_CENTER_MAG,
    KEY_COLORS,
    KEY_MAP,
    KEY_INSIDE,
    KEY_OUTSIDE,
    KEY_LOGMAP,
    KEY_LOGMODE,
    KEY_DECOMP,
    KEY_BIOMORPH,
    KEY_POTENTIAL,
    KEY_COUNT,
} ParKey;

/* The fields of assets/foreign/fractint.txt. */
enum {
    TYPE_PARAMS = 1,
    TYPE_CORNERS,
    TYPE_BAILOUT,
    TYPE_FUNCTIONS,
    TYPE_UNCOUNTED,
    TYPE_FORMULA,
    TYPE_COLOUR,
};

enum {
    PAR_COLOURS = 256,
    PAR_PARAMS = 10,
};

typedef struct {
    char *values[KEY_COUNT]; /* in lower case but for the colours; NULL if the entry lacks it */
    int lines[KEY_COUNT];
    Row type; /* all its fields are empty for a formula from a file */
    double params[PAR_PARAMS];
    double bailout, potential[3];
    int version;  /* of Fractint, such as 1960 */
    int biomorph; /* negative for none */
} ParSettings;

/* Puts the key and its line before the message, and returns false. */
bool par_blame(const ParSettings *settings, ParKey key, Error *error);

/* Whether the key has this value. */
bool par_is(const ParSettings *settings, ParKey key, const char *value);

/* Reads a/b/c. Those that it lacks stay as they were. Returns how many it has, or -1. */
int par_read_numbers(const ParSettings *settings, ParKey key, double *numbers, int max,
                     Error *error);

/* Finds the text of a formula: among the file's own entries, or in a .frm file. */
bool par_find_formula(const Import *import, const ParSettings *settings, const ParEntries *own,
                      Text *script, Error *error);

/* It comes after the view. */
bool par_set_formula(Import *import, ParSettings *settings, const char *script,
                     Translation *translation, Error *error);

bool par_read_palette(Import *import, const ParSettings *settings, bool *has_colours, Error *error);

/* Whether the colours need the z at which an orbit ends. */
bool par_needs_last_z(const ParSettings *settings);

/* It comes after the formula. */
bool par_set_look(Import *import, const ParSettings *settings, const Translation *translation,
                  Error *error);

#endif
