#include "viewer/card.h"

#include "kernels/dialect.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void card_add(Card *card, Tint tint, const char *format, ...)
{
    char text[CARD_LINES * CARD_COLUMNS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t wrap = card->wrap > 0 && card->wrap < CARD_COLUMNS ? (size_t)card->wrap : CARD_COLUMNS;
    for (const char *rest = text; *rest && card->count < CARD_LINES;) {
        size_t length = strcspn(rest, "\n");
        if (length > wrap) {
            for (length = wrap; length > 0 && rest[length] != ' ';)
                length--;
            length = length > 0 ? length : wrap;
        }
        snprintf(card->lines[card->count], CARD_COLUMNS + 1, "%.*s", (int)length, rest);
        card->tints[card->count++] = tint;
        rest += length + (rest[length] == ' ' || rest[length] == '\n');
    }
}

static int characters_in(const char *utf8)
{
    int count = 0;
    for (; *utf8; utf8++)
        count += (*utf8 & 0xc0) != 0x80;
    return count;
}

Box card_draw(const Card *card, const Ink *ink, Box area, float across, float down)
{
    int columns = 0;
    for (int line = 0; line < card->count; line++)
        columns = int_max(characters_in(card->lines[line]), columns);
    float inset = roundf(ink->line * 0.4F);
    Box box = {0, 0, (float)(columns + 3) * ink->cell, (float)card->count * ink->line + 2 * inset};
    box.x = roundf(area.x + (area.width - box.width) * across);
    box.y = roundf(area.y + (area.height - box.height) * down);
    if (card->count > 0)
        ink_panel(ink, box, TINT_PANEL);
    for (int line = 0; line < card->count; line++)
        ink_text(ink, box.x + 1.5F * ink->cell, box.y + inset + (float)line * ink->line,
                 card->lines[line], CARD_COLUMNS, card->tints[line]);
    return box;
}
