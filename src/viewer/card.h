/* A few lines of text on a dark panel, which is legible on any picture. Zero is an empty card. */
#ifndef VIEWER_CARD_H
#define VIEWER_CARD_H

#include "viewer/ink.h"

enum {
    CARD_LINES = 16,
    CARD_COLUMNS = 200,
};

typedef struct {
    int wrap; /* longer lines are broken at a space; 0 is CARD_COLUMNS */
    int count;
    char lines[CARD_LINES][CARD_COLUMNS + 1];
    Tint tints[CARD_LINES];
} Card;

PRINTF_LIKE(3) void card_add(Card *card, Tint tint, const char *format, ...);

/* Aligns the card within the area: 0 is left or top, 0.5 the middle, 1 right or bottom.
 * Returns where it went. */
Box card_draw(const Card *card, const Ink *ink, Box area, float across, float down);

#endif
