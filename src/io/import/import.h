/* What the readers of every kind of scene file share. */
#ifndef IO_IMPORT_IMPORT_H
#define IO_IMPORT_IMPORT_H

#include "formula/foreign/translate.h"
#include "scene/scene.h"

typedef struct {
    Scene *scene;      /* holds the defaults; a reader that refuses leaves it half changed */
    const char *path;  /* for finding the files that this one names; may be NULL */
    const char *entry; /* which entry of a .par or .frm file; may be NULL */
    Text ignored;      /* the names of the settings that would have changed the picture */
    bool mirrored;     /* see import_set_axes */
} Import;

/* A reader may cut its text up in place. */
typedef bool Reader(Import *import, char *text, Error *error);

void import_ignore(Import *import, const char *name);

/* Parses the text as one of SCENE_OPTIONS. */
bool import_set(Import *import, const char *option, const char *text, Error *error);
bool import_set_number(Import *import, const char *option, double value, Error *error);

/* Each part is a plain number. */
bool import_point(Point *point, const char *re, const char *im, Error *error);

/* Sets the zoom of a view whose height is `factor` times the length of (across, up). */
bool import_set_height(Import *import, const Decimal *across, const Decimal *up, double factor,
                       Error *error);

/* From a step on the other program's screen, with y up, to one in its plane. This sets the rotation
 * and the stretch, and divides the zoom by the scale. A stretch below `noticeable` counts as none.
 *
 * Our views never reflect. If this does, the centre is conjugated and import->mirrored is set: the
 * conjugate of the formula, c included, then gives exactly that picture. */
bool import_set_axes(Import *import, Matrix to_plane, double noticeable, Error *error);

/* Anticlockwise; a stretch along an axis at this angle; and a reflection in the real axis. */
Matrix import_turn(double degrees);
Matrix import_stretch(double factor, double degrees);
Matrix import_reflection(void);

/* Gives the scene a script's formula, start, plane, escape radius and tolerance. It comes after the
 * axes, and after the view has the script's Julia constant. A refusal names the formula by `name`.
 * The translation holds no memory afterwards. */
bool import_translate(Import *import, TranslationSource source, const char *name,
                      Translation *translation, Error *error);

/* Adds the statement name=(re,im) to a script. */
void import_define(Text *script, const char *name, double re, double im);

/* Replaces the look's layers. */
bool import_set_layers(Import *import, const Text *layers, Error *error);

/* For a layer's source: the other program's count, and a part of its last z, "re" or "im". */
void import_add_count(Text *source, int offset);
void import_add_last(Text *source, const Import *import, const char *part, double scale);

enum {
    MAX_ROW_FIELDS = 8,
};

/* A line of a table in assets/foreign. A field that it lacks is empty. */
typedef struct {
    char text[512];
    char *fields[MAX_ROW_FIELDS];
} Row;

bool import_find_row(Row *row, const char *table, const char *key);

/* Cuts a/b/c up in place, and returns how many there are. The other `parts` stay as they were. */
int import_split(char *list, const char **parts, int max);

/* Whether the text is a number with this value. */
bool import_equals(const char *text, double value);

#define LACKS_FORMULA(error, format, ...)                                                \
    REFUSE(error, "the formula is " format ", which Juliascope cannot take from a file", \
           __VA_ARGS__)

#endif
