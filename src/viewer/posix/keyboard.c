#include "viewer/keyboard.h"

#include <GL/glx.h>
#include <X11/XKBlib.h>
#include <X11/Xlibint.h>
#include <xkbcommon/xkbcommon.h>

enum {
    KEYCODE_OFFSET = 8, /* from Linux's key codes to X's */
};

static bool is_latin_layout(Display *display, unsigned group)
{
    for (int scancode = SCANCODE_A; scancode <= SCANCODE_L; scancode++) {
        KeySym symbol = NoSymbol;
        XkbLookupKeySym(display, (KeyCode)(scancode + KEYCODE_OFFSET), XkbBuildCoreState(0, group),
                        NULL, &symbol);
        if (symbol >= XK_a && symbol <= XK_z)
            return true;
    }
    return false;
}

static unsigned character_of(const XKeyEvent *event, KeySym *symbol)
{
    XkbLookupKeySym(event->display, (KeyCode)event->keycode, event->state, NULL, symbol);
    /* freeglut composes nothing, and formulas need this one. */
    return *symbol == XK_dead_circumflex ? '^' : xkb_keysym_to_utf32((xkb_keysym_t)*symbol);
}

/* freeglut has no hook for raw events, and drops a key for which this gives no text. It is the only
 * caller, and the linker gives it ours in place of Xlib's. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int XLookupString(XKeyEvent *event, char *text, int size, KeySym *symbol, XComposeStatus *status)
{
    (void)status;
    KeySym found = NoSymbol;
    unsigned character = character_of(event, &found);
    event->state &= ~(unsigned)LockMask; /* freeglut would also count it as Shift */
    unsigned unlocked = character_of(event, &found);
    int key = keyboard_translate((Keystroke){
        .scancode = (int)event->keycode - KEYCODE_OFFSET,
        .typed = unlocked < KEY_NOT_ASCII ? (int)unlocked : 0,
        .character = character,
        .shift = event->state & ShiftMask,
        .control = event->state & ControlMask,
        .latin_layout = is_latin_layout(event->display, XkbGroupForCoreState(event->state)),
    });
    if (symbol)
        *symbol = found;
    if (key == 0 || size < 1)
        return 0;
    text[0] = (char)key;
    return 1;
}

static Bool (*decode_event)(Display *, XEvent *, xEvent *);

/* freeglut counts Caps Lock as Shift, which would turn every drag into a box. */
static Bool decode_button_press(Display *display, XEvent *event, xEvent *wire)
{
    Bool ok = decode_event(display, event, wire);
    event->xbutton.state &= ~(unsigned)LockMask;
    return ok;
}

void keyboard_attach(void)
{
    Display *display = glXGetCurrentDisplay(); /* none with a freeglut for Wayland */
    if (display)
        decode_event = XESetWireToEvent(display, ButtonPress, decode_button_press);
}
