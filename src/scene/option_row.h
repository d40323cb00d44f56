/* One row of a table of options, and what every reader and writer of options does with it.
 * A row describes a field of its table's owner: a Scene for SCENE_OPTIONS, and a CliArgs for
 * SETTINGS. A table ends with a row that has no name. */
#ifndef SCENE_OPTION_ROW_H
#define SCENE_OPTION_ROW_H

#include "base/text.h"

#include <stddef.h>

enum {
    MAX_OPTIONS = 64, /* in one table */
};

typedef struct Option Option;

/* How one kind of value is read, written and compared. option_types.h has the types. */
typedef struct {
    /* A refusal says what is accepted. */
    bool (*parse)(const Option *option, void *field, const char *text, Error *error);
    /* Returns false if the option does not apply, as --julia does not to the Mandelbrot set. */
    bool (*print)(const Option *option, const void *field, Text *text);
    bool (*equal)(const void *a, const void *b);
    /* Prints the row's `min` or `max`. NULL if the type has no range. */
    void (*print_limit)(Text *text, double limit);

    /* In a scene file, if not as above: a value there may not depend on another file. */
    bool (*parse_saved)(const Option *option, void *field, const char *text, Error *error);
    bool (*print_saved)(const Option *option, const void *field, Text *text);

    /* Whether this value names a file to be read. NULL if none can. */
    bool (*reads_file)(const char *text);
    bool writes_file;
    bool takes_colour;     /* such as #102030 */
    bool is_flag;          /* it takes no value */
    bool repeats;          /* each use adds to the value, which is a list that `separator` joins */
    const char *keyword;   /* a word that may stand for a value, such as "auto" */
    const char *separator; /* joins the two parts of a JSON array; NULL means a comma */
} OptionType;

/* How a slider should spread the range. */
typedef enum {
    SCALE_LINEAR,
    SCALE_LOG,
} OptionScale;

/* What an option is about. */
typedef enum {
    GROUP_NONE, /* it has a meaning only on the command line */
    GROUP_FRACTAL,
    GROUP_VIEW,
    GROUP_LOOK,
    GROUP_EXPORT,
    GROUP_DEVICE,
} OptionGroup;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its order is for the reader */
struct Option {
    const char *name;
    const char *spelling;    /* another name, accepted everywhere */
    const char *prompt_name; /* another, accepted only by scene_args_apply */
    char letter;             /* as in -o */

    /* The macros of option_types.h set these two. */
    const OptionType *type;
    size_t offset;

    double min, max;
    OptionScale scale;
    double
        slider[2]; /* the part of the range that a slider covers; with none, it has only a field */
    const char *const *choices; /* these end with NULL */
    const int *values;          /* what each choice stores; NULL means its index */
    const char *presets;        /* the list of presets.h that the value is a name from */
    const char *wanted;         /* for an empty value: "give ..." */

    /* The default, as it would be typed. NULL leaves the field as its owner made it. */
    const char *initial;
    const char *viewer_initial; /* if the viewer's differs */

    OptionGroup group;
    const char *argument; /* its placeholder in the help; NULL lists the choices */
    const char *help;     /* see option_help.h for {min}, {default} and the like */

    /* For a scene's options. */
    unsigned invalidates; /* the CHANGE_ flag of scene_diff.h */
    const char *excludes; /* the option that chooses a different set */
    const char *replaces; /* one that sets the same, so that the later of the two holds */
    bool omit_default;    /* written only when changed, so older releases read the scene quietly */
    bool before_file;     /* the readers of scene files need it, so it is applied first too */
    bool varies_bench;    /* `bench` takes it, in place of each scene's own */

    /* For the others: the commands that take it. */
    unsigned commands;
};

/* Whether this is the option's name or its other spelling, in either letter case. */
bool option_is_named(const Option *option, const char *name);

/* NULL if there is none. */
const Option *option_find(const Option *table, const char *name);

/* A refusal leaves a scene as it was. */
bool option_parse(const Option *option, void *owner, const char *text, Error *error);

/* The same, but a refusal names the option and quotes the text. */
bool option_apply(const Option *option, void *owner, const char *text, Error *error);

/* Adds the value, as option_parse reads it. Returns false if there is none to write. */
bool option_print(const Option *option, const void *owner, Text *text);

/* As a scene file holds it. */
bool option_parse_saved(const Option *option, void *owner, const char *text, Error *error);
bool option_print_saved(const Option *option, const void *owner, Text *text);

/* Cuts the first value from the text of an option, in place. `*rest` is NULL after the last, and
 * only an option that repeats has more than one. */
char *option_next_value(const Option *option, char **rest);

/* Whether a printed value is left out of a scene that is written. */
bool option_omits(const Option *option, const Text *value);

bool option_equal(const Option *option, const void *owner, const void *other);

void options_set_defaults(const Option *table, void *owner);

/* Changes only the options whose default differs in the viewer. */
void options_set_viewer_defaults(const Option *table, void *owner);

/* Puts the option and its text before a message about them. */
void option_blame(Error *error, const char *name, const char *text);

#endif
