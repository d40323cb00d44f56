#include "viewer/keyboard.h"

#include "base/util.h"

#include <ctype.h>
#include <string.h>

int keyboard_us_character(int scancode, bool shift)
{
    static const struct {
        int first_scancode;
        const char *plain, *shifted;
    } rows[] = {
        {0x02, "1234567890-=", "!@#$%^&*()_+"},
        {0x10, "qwertyuiop[]", "QWERTYUIOP{}"},
        {SCANCODE_A, "asdfghjkl;'`", "ASDFGHJKL:\"~"},
        {0x2b, "\\zxcvbnm,./", "|ZXCVBNM<>?"},
    };
    for (int row = 0; row < LENGTH(rows); row++) {
        int index = scancode - rows[row].first_scancode;
        if (index >= 0 && index < (int)strlen(rows[row].plain))
            return (shift ? rows[row].shifted : rows[row].plain)[index];
    }
    return 0;
}

static unsigned last_character;

unsigned keyboard_last_character(void)
{
    return last_character;
}

int keyboard_translate(Keystroke stroke)
{
    last_character = stroke.character;
    const int control_mask = 0x1f;
    int us = stroke.latin_layout ? 0 : keyboard_us_character(stroke.scancode, stroke.shift);
    /* Greek and Hebrew put punctuation on Q, and right-to-left layouts mirror the brackets. */
    bool use_us = us && (!stroke.typed || isalpha(us) || strchr("()[]{}<>", us));
    int key = use_us ? us : stroke.typed;
    if (key == 0 && stroke.character >= KEY_NOT_ASCII)
        return KEY_NOT_ASCII;
    return stroke.control && (isalpha(key) || key == '[') ? key & control_mask : key;
}
