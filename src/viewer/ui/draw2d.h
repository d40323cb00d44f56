/* Text and simple shapes over the picture. */
#ifndef VIEWER_UI_DRAW2D_H
#define VIEWER_UI_DRAW2D_H

#include "viewer/gl.h"

#include <stb_truetype.h>

enum {
    FIRST_GLYPH = ' ',
    GLYPH_COUNT = 0x100 - FIRST_GLYPH,
};

typedef struct {
    GLuint program, atlas;
    int font_pixels, atlas_side;
    float width, height;        /* of the window */
    float cell, line, baseline; /* a character's width, a line's height, and its ascent */
    stbtt_packedchar glyphs[GLYPH_COUNT];
} Draw2d;

bool draw2d_init(Draw2d *draw, Error *error);
void draw2d_destroy(Draw2d *draw);

/* Comes before the drawing calls of each frame. The font is drawn afresh for each scale. */
void draw2d_begin(Draw2d *draw, int window_width, int window_height, double scale);

void draw2d_box(const Draw2d *draw, Box box, Rgba colour);
void draw2d_panel(const Draw2d *draw, Box box, Rgba colour); /* with round corners */
void draw2d_disc(const Draw2d *draw, float x, float y, float radius, Rgba colour);
void draw2d_line(const Draw2d *draw, float x0, float y0, float x1, float y1, float thickness,
                 Rgba colour);

/* Lays a texture over the whole picture. Its colours are multiplied by their opacity. */
void draw2d_cover(const Draw2d *draw, GLuint texture);

/* A border outside the box, which shows on any background. */
void draw2d_frame(const Draw2d *draw, Box box);

/* One line of UTF-8, with its top at y. Characters beyond Latin-1 show as a question mark. */
void draw2d_text(const Draw2d *draw, float x, float y, const char *text, int bytes, Rgba colour);

#endif
