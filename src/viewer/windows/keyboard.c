#include "viewer/keyboard.h"

#include <windows.h>

enum {
    KEY_COUNT = 256,
    KEY_DOWN = 0x80,
    KEEP_DEAD_KEYS = 4, /* a flag of ToUnicode */
};

static WNDPROC glut_procedure;

/* The last character is the key's own; a dead key that waits comes before it. */
static unsigned character_of(UINT virtual_key, int scancode, const BYTE *state)
{
    WCHAR text[8] = {0};
    int length =
        ToUnicode(virtual_key, (UINT)scancode, state, text, ARRAYSIZE(text), KEEP_DEAD_KEYS);
    return length == 0 ? 0 : text[length > 0 ? length - 1 : 0];
}

static bool is_latin_layout(void)
{
    static const BYTE released[KEY_COUNT];
    for (int scancode = SCANCODE_A; scancode <= SCANCODE_L; scancode++) {
        unsigned typed =
            character_of(MapVirtualKeyW((UINT)scancode, MAPVK_VSC_TO_VK), scancode, released);
        if (typed >= 'a' && typed <= 'z')
            return true;
    }
    return false;
}

static int translate(UINT virtual_key, int scancode)
{
    BYTE state[KEY_COUNT] = {0};
    GetKeyboardState(state);
    /* Ctrl with Alt is AltGr. */
    bool control = (state[VK_CONTROL] & KEY_DOWN) && !(state[VK_MENU] & KEY_DOWN);
    if (control)
        state[VK_CONTROL] = state[VK_LCONTROL] = state[VK_RCONTROL] = 0;
    unsigned character = character_of(virtual_key, scancode, state);
    state[VK_CAPITAL] = 0;
    unsigned unlocked = character_of(virtual_key, scancode, state);
    return keyboard_translate((Keystroke){
        .scancode = scancode,
        .typed = unlocked < KEY_NOT_ASCII ? (int)unlocked : 0,
        .character = character,
        .shift = state[VK_SHIFT] & KEY_DOWN,
        .control = control,
        .latin_layout = is_latin_layout(),
    });
}

/* For the rows of characters, freeglut gets our WM_CHAR in place of the system's. */
static LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM key, LPARAM details)
{
    static bool translated;
    if (message == WM_KEYDOWN || message == WM_SYSKEYDOWN) {
        int scancode = LOBYTE(HIWORD(details));
        translated = message == WM_KEYDOWN && key != VK_PACKET &&
                     !(HIWORD(details) & KF_EXTENDED) && keyboard_us_character(scancode, false);
        int character = translated ? translate((UINT)key, scancode) : 0;
        if (character)
            return CallWindowProcA(glut_procedure, window, WM_CHAR, (WPARAM)character, details);
    }
    if (message == WM_CHAR && translated)
        return 0;
    if (message == WM_CHAR && key < KEY_NOT_ASCII) /* for keyboard_last_character */
        keyboard_translate((Keystroke){.character = (unsigned)key, .latin_layout = true});
    return CallWindowProcA(glut_procedure, window, message, key, details);
}

void keyboard_attach(void)
{
    HWND window = WindowFromDC(wglGetCurrentDC());
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Windows returns it */
    glut_procedure = (WNDPROC)SetWindowLongPtrA(window, GWLP_WNDPROC, (LONG_PTR)procedure);
}
