/* Rows of controls that change the live scene. Each is made from a row of an option table, and its
 * value passes through that option's parser, so a panel accepts and refuses what a command does. */
#ifndef VIEWER_PANELS_FORM_H
#define VIEWER_PANELS_FORM_H

#include "scene/option_row.h"
#include "viewer/action.h"
#include "viewer/live_scene.h"
#include "viewer/thumbnails.h"
#include "viewer/ui/controls.h"

typedef struct {
    char text[48];
} ControlId;

typedef struct {
    LiveScene *live;
    Thumbnails *thumbnails;
    const Action *actions;
    const Action *chosen; /* for its owner to run */
    Text help;            /* about what the pointer is on */
    bool wants_unicode;   /* the field being edited is a name, and no number or formula */
    bool shows_keys;      /* the rows of this page have a column for them */
    bool over_field;      /* the pointer is on the last field */

    Scene draft;
    bool step_begun;   /* since the last press of a button or a key */
    ControlId typing;  /* whose text is `typed`, and not its value */
    ControlId last;    /* that gave `result` */
    ControlId refused; /* under which `error` shows */
    ControlId picking; /* whose colour picker is open */
    Text typed, result;
    bool result_was_typed;
    Error error;
    float levels[4];                      /* of the colour picker, which are finer than a Stop's */
    bool result_was_entered, wants_focus; /* the refused field keeps the keyboard after Enter */
} Form;

void form_init(Form *form, LiveScene *live, Thumbnails *thumbnails, const Action *actions);
void form_destroy(Form *form);
void form_begin_frame(Form *form);

/* Drops any error, and the text that caused it. */
void form_forget(Form *form);

/* ---- Changing the scene. All changes between two presses are one step of undo. ---- */

/* A copy of the scene, to be changed and committed. */
Scene *form_draft(Form *form);
void form_commit(Form *form);

/* Shows the error under the control that last gave a result. */
void form_refuse(Form *form, const Error *error);

/* Commits the draft, or else refuses. */
void form_conclude(Form *form, bool ok, const Error *error);

/* ---- Controls. Those that return text give the user's new value, or NULL. ---- */

PRINTF_LIKE(3) void form_explain(Form *form, bool hovered, const char *format, ...);

/* Takes a row, and returns what its label leaves of it. */
Box form_label(Form *form, const char *label, const char *help);

const char *form_field(Form *form, const char *id, Box box, const char *value, const char *hint);

/* The same for a file's name, in any alphabet. */
const char *form_name_field(Form *form, const char *id, Box box, const char *value,
                            const char *hint);

/* Takes a strip, if that control was refused. */
void form_show_error(Form *form, const char *id);

/* For one who makes a result without a field, and may have to refuse it. */
void form_blame(Form *form, const char *id);

/* A whole row, with its error. It is a list, a slider or a field, as the option says. */
const char *form_row(Form *form, const Option *option, const void *owner);

/* The row of a scene's option, which also applies its value. */
void form_option(Form *form, const char *name);

/* Returns whether the colour changed. */
bool form_colour_picker(Form *form, Stop *colour, bool with_opacity);

/* A button for the action of this key. `label` may be NULL. */
void form_action(Form *form, Box box, int key, const char *label, bool lit);

void form_picture(Form *form, Box box, ThumbnailKind kind, const char *text);

/* A picture with a caption, in a grid of control_tile_box. */
GuiArea form_tile(Form *form, Box tile, ThumbnailKind kind, const char *name, bool current);

bool form_has_refused(const Form *form, const char *id);

#endif
