/* Dear ImGui, as much of it as the viewer needs. It does the windows, scrolling, text editing and
 * drawing. The caller lays out every widget, by giving it a Box. An id tells a widget from the
 * others of its window, from one frame to the next. */
#ifndef VIEWER_UI_GUI_H
#define VIEWER_UI_GUI_H

#include "viewer/ui/box.h"

typedef struct {
    const void *font; /* TrueType, which must outlive the GUI */
    int font_bytes;
    float scale;
    const char *(*read_clipboard)(void *context);
    void (*write_clipboard)(void *context, const char *text);
    void *context;
} GuiConfig;

/* There is one GUI at most. Both need OpenGL. */
void gui_open(const GuiConfig *config);
void gui_close(void);

/* This many pixels at scale 1, as whole pixels at the present scale. */
float gui_size(float pixels);

/* ---- Input. Run a frame after each, or a quick press and release would be lost. ---- */

typedef enum {
    GUI_KEY_TAB,
    GUI_KEY_LEFT,
    GUI_KEY_RIGHT,
    GUI_KEY_HOME,
    GUI_KEY_END,
    GUI_KEY_DELETE,
    GUI_KEY_BACKSPACE,
    GUI_KEY_ENTER,
    GUI_KEY_ESCAPE,
    GUI_KEY_A,
    GUI_KEY_C,
    GUI_KEY_V,
    GUI_KEY_X,
    GUI_KEY_Y,
    GUI_KEY_Z,
    GUI_KEY_COUNT,
} GuiKey;

void gui_move(int x, int y);
void gui_button(bool down);
void gui_wheel(int notches);
void gui_modifiers(bool shift, bool control);
void gui_key(GuiKey key, bool down);
void gui_character(unsigned code_point);

bool gui_has_pointer(void);
bool gui_has_keyboard(void); /* a field is being edited */
bool gui_has_popup(void);
bool gui_is_dragging(void);

/* ---- Frames and layout ---- */

void gui_begin_frame(int width, int height, double seconds);
void gui_end_frame(void);
void gui_draw(void); /* the last frame */

/* One that floats has round corners, and lies over the others. */
void gui_begin_window(const char *id, Box box, float padding, bool floats);
void gui_end_window(void);

/* A part of a window that scrolls. */
void gui_begin_list(const char *id, Box box);
void gui_end_list(void);

/* The next strip of the window or the list, over its whole width. */
Box gui_take(float height);

/* What lies below the strips that were taken, as if it had not scrolled. */
Box gui_rest(void);

/* ---- Widgets ---- */

typedef struct {
    bool visible, hovered, pressed, held, clicked, double_clicked;
    bool fine;  /* Shift is down */
    float x, y; /* of the pointer */
} GuiArea;

/* It draws nothing. */
GuiArea gui_area(const char *id, int index, Box box);

typedef struct {
    const char *text; /* NULL unless it has just changed; it lasts until the next field */
    bool hovered, active, entered, finished;
} GuiEdit;

/* With `focus` it takes the keyboard, and has the caret at its end. */
GuiEdit gui_field(const char *id, Box box, const char *text, const char *hint, bool focus);

/* A list that drops from the box once `opens` was true. Returns the index chosen, or -1. */
int gui_choose(const char *id, Box box, bool opens, const char *const *choices);

/* Takes a strip. The levels are red, green, blue and opacity. Returns whether they changed. */
bool gui_colour_picker(const char *id, float *levels, bool with_opacity);

/* ---- Drawing ---- */

void gui_fill(Box box, Rgba colour, float radius);
void gui_outline(Box box, Rgba colour, float radius);
void gui_ramp(Box box, Rgba left, Rgba right);
void gui_line(float x0, float y0, float x1, float y1, Rgba colour);
void gui_image(Box box, unsigned texture);

/* One line, cut to fit. `across` is 0 for the left, 0.5 for the middle and 1 for the right. */
void gui_label(Box box, const char *text, Rgba colour, float across);
float gui_label_width(const char *text);

/* Wrapped to the box's width. */
void gui_paragraph(Box box, const char *text, Rgba colour);
float gui_paragraph_height(const char *text, float width);

#endif
