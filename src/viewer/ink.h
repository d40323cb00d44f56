/* Text and simple shapes over the picture. */
#ifndef VIEWER_INK_H
#define VIEWER_INK_H

#include "viewer/gl.h"

#include <stb_truetype.h>
#include <stdint.h>

enum {
    FIRST_GLYPH = ' ',
    GLYPH_COUNT = 0x100 - FIRST_GLYPH,
};

/* 0xRRGGBBAA */
typedef uint32_t Tint;

#define TINT_PANEL 0x0c0e14d8U
#define TINT_SHEET 0x0c0e14f4U
#define TINT_TEXT 0xf2f4f8ffU
#define TINT_DIM 0xa9b1c0ffU
#define TINT_ACCENT 0xffcf5cffU
#define TINT_WARNING 0xff9d8affU
#define TINT_SHADOW 0x000000a0U
#define TINT_HOVER 0xffffff28U

typedef struct {
    GLuint program, atlas;
    int font_pixels, atlas_side;
    float cell, line, baseline; /* a character's width, a line's height, and its ascent */
    stbtt_packedchar glyphs[GLYPH_COUNT];
} Ink;

bool ink_init(Ink *ink, Error *error);
void ink_clear(Ink *ink);

/* Comes before the drawing calls of each frame. The font is drawn afresh for each scale. */
void ink_begin(Ink *ink, int window_width, int window_height, double scale);

void ink_box(const Ink *ink, Box box, Tint tint);
void ink_panel(const Ink *ink, Box box, Tint tint); /* with round corners */
void ink_disc(const Ink *ink, float x, float y, float radius, Tint tint);
void ink_line(const Ink *ink, float x0, float y0, float x1, float y1, float thickness, Tint tint);

/* A border outside the box, which shows on any ground. */
void ink_frame(const Ink *ink, Box box);

/* One line of UTF-8, with its top at y. Characters beyond Latin-1 show as a question mark. */
void ink_text(const Ink *ink, float x, float y, const char *text, int bytes, Tint tint);

#endif
