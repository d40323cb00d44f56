/* freeglut reports the text that a key types, which Caps Lock changes, and which a non-Latin layout
 * leaves empty. Here keys are translated before its callbacks get them. */
#ifndef VIEWER_KEYBOARD_H
#define VIEWER_KEYBOARD_H

#include <stdbool.h>

/* The keys that the actions and the prompt get are ASCII characters, or these. */
#define CONTROL(letter) ((letter) - 'a' + 1)
#define SPECIAL(glut_key) (0x100 + (glut_key))

enum {
    KEY_BACKSPACE = 8,
    KEY_TAB = 9,
    KEY_ENTER = 13,
    KEY_ESCAPE = 27,
    KEY_DELETE = 127,
    KEY_NOT_ASCII = 0x80, /* keyboard_last_character has it */
};

/* Scancodes are the PC's set 1, which Windows reports and Linux's key codes follow. */
enum {
    SCANCODE_A = 0x1e,
    SCANCODE_L = 0x26,
};

typedef struct {
    int scancode;
    int typed;          /* in ASCII, as if Caps Lock and Ctrl were off; else 0 */
    unsigned character; /* in Unicode, as a text editor would take it; else 0 */
    bool shift, control;
    bool latin_layout; /* one of the keys from SCANCODE_A to SCANCODE_L types a Latin letter */
} Keystroke;

/* What a US keyboard types there. 0 outside its four rows of characters. */
int keyboard_us_character(int scancode, bool shift);

/* The ASCII character that the actions and the prompt get, or 0. */
int keyboard_translate(Keystroke stroke);

/* Of the last keystroke, for text that is no command or number, such as a file's name. */
unsigned keyboard_last_character(void);

/* Starts the translation. Needs an open window. */
void keyboard_attach(void);

#endif
