#include "viewer/ink.h"

#include "base/assets.h"

#include <math.h>
#include <stdlib.h>

enum {
    FONT_PIXELS = 18,  /* at scale 1 */
    DISC_SIDE = 16,    /* in the atlas's bottom left corner; its middle is the solid colour */
    ATLAS_GLYPHS = 14, /* to a side */
};

bool ink_init(Ink *ink, Error *error)
{
    *ink = (Ink){.program = gl_program("ink", error), .atlas = gl_texture()};
    return ink->program != 0;
}

void ink_clear(Ink *ink)
{
    glDeleteProgram(ink->program);
    glDeleteTextures(1, &ink->atlas);
}

static void draw_disc(unsigned char *corner, int side)
{
    const double radius = DISC_SIDE / 2.0;
    for (int y = 0; y < DISC_SIDE; y++) {
        for (int x = 0; x < DISC_SIDE; x++) {
            double inside = (radius - hypot(x + 0.5 - radius, y + 0.5 - radius)) / 2;
            corner[y * side + x] = (unsigned char)(255 * fmin(fmax(inside, 0), 1));
        }
    }
}

static void bake(Ink *ink, int pixels)
{
    int side = ATLAS_GLYPHS * pixels + DISC_SIDE;
    unsigned char *atlas = calloc((size_t)side, (size_t)side);
    stbtt_pack_context packing;
    if (!atlas || !stbtt_PackBegin(&packing, atlas, side, side - DISC_SIDE - 1, 0, 1, NULL)) {
        free(atlas);
        return;
    }
    stbtt_PackFontRange(&packing, asset_find("fonts/JetBrainsMono-Medium.ttf")->data, 0,
                        (float)pixels, FIRST_GLYPH, GLYPH_COUNT, ink->glyphs);
    stbtt_PackEnd(&packing);
    draw_disc(atlas + (size_t)(side - DISC_SIDE) * (size_t)side, side);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA8, side, side, 0, GL_ALPHA, GL_UNSIGNED_BYTE, atlas);
    free(atlas);
    ink->font_pixels = pixels;
    ink->atlas_side = side;
    ink->cell = roundf(ink->glyphs[0].xadvance);
    ink->line = roundf((float)pixels * 1.08F);
    ink->baseline = roundf((float)pixels * 0.8F);
}

void ink_begin(Ink *ink, int window_width, int window_height, double scale)
{
    int pixels = (int)lround(FONT_PIXELS * scale);
    glBindTexture(GL_TEXTURE_2D, ink->atlas);
    if (pixels != ink->font_pixels)
        bake(ink, pixels);
    glViewport(0, 0, window_width, window_height);
    glUseProgram(ink->program);
    glUniform2f(glGetUniformLocation(ink->program, "window"), (float)window_width,
                (float)window_height);
}

static void begin_quads(Tint tint)
{
    glColor4ub((GLubyte)(tint >> 24), (GLubyte)(tint >> 16), (GLubyte)(tint >> 8), (GLubyte)tint);
    glBegin(GL_QUADS);
}

/* (u, v) runs from 0 to 1 over the disc. */
static void disc_vertex(const Ink *ink, float x, float y, float u, float v)
{
    float share = (float)DISC_SIDE / (float)ink->atlas_side;
    glTexCoord2f(u * share, 1 - v * share);
    glVertex2f(x, y);
}

/* The disc is cut in four, and its middle lines stretched between the quarters. */
static void rounded_box(const Ink *ink, Box box, float radius, Tint tint)
{
    const float xs[] = {box.x, box.x + radius, box.x + box.width - radius, box.x + box.width};
    const float ys[] = {box.y, box.y + radius, box.y + box.height - radius, box.y + box.height};
    const float parts[] = {0, 0.5F, 0.5F, 1};
    begin_quads(tint);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            for (int corner = 0; corner < 4; corner++) {
                int across = column + (corner == 1 || corner == 2);
                int down = row + corner / 2;
                disc_vertex(ink, xs[across], ys[down], parts[across], parts[down]);
            }
        }
    }
    glEnd();
}

void ink_box(const Ink *ink, Box box, Tint tint)
{
    rounded_box(ink, box, 0, tint);
}

void ink_panel(const Ink *ink, Box box, Tint tint)
{
    rounded_box(ink, box, ink->cell, tint);
}

void ink_disc(const Ink *ink, float x, float y, float radius, Tint tint)
{
    rounded_box(ink, (Box){x - radius, y - radius, 2 * radius, 2 * radius}, radius, tint);
}

void ink_frame(const Ink *ink, Box box)
{
    for (int ring = 2; ring > 0; ring--) {
        float out = (float)ring;
        Box outer = {box.x - out, box.y - out, box.width + 2 * out, box.height + 2 * out};
        Tint tint = ring == 1 ? TINT_TEXT : TINT_SHADOW;
        ink_box(ink, (Box){outer.x, outer.y, outer.width, 1}, tint);
        ink_box(ink, (Box){outer.x, outer.y + outer.height - 1, outer.width, 1}, tint);
        ink_box(ink, (Box){outer.x, outer.y, 1, outer.height}, tint);
        ink_box(ink, (Box){outer.x + outer.width - 1, outer.y, 1, outer.height}, tint);
    }
}

/* Two strips that fade from the line's middle, which smooths its edges. */
void ink_line(const Ink *ink, float x0, float y0, float x1, float y1, float thickness, Tint tint)
{
    const float edge = 0.12F; /* where the disc begins to fade */
    float reach = thickness / fmaxf(hypotf(x1 - x0, y1 - y0), 1e-3F);
    begin_quads(tint);
    for (int side = -1; side <= 1; side += 2) {
        float dx = (float)side * (y1 - y0) * reach;
        float dy = (float)side * (x0 - x1) * reach;
        disc_vertex(ink, x0, y0, 0.5F, 1 - 1.5F * edge);
        disc_vertex(ink, x1, y1, 0.5F, 1 - 1.5F * edge);
        disc_vertex(ink, x1 + dx, y1 + dy, 0.5F, 1.05F);
        disc_vertex(ink, x0 + dx, y0 + dy, 0.5F, 1.05F);
    }
    glEnd();
}

static void add_glyph(const stbtt_aligned_quad *quad)
{
    for (int corner = 0; corner < 4; corner++) {
        bool right = corner == 1 || corner == 2;
        glTexCoord2f(right ? quad->s1 : quad->s0, corner / 2 ? quad->t1 : quad->t0);
        glVertex2f(right ? quad->x1 : quad->x0, corner / 2 ? quad->y1 : quad->y0);
    }
}

void ink_text(const Ink *ink, float x, float y, const char *text, int bytes, Tint tint)
{
    begin_quads(tint);
    for (const unsigned char *at = (const unsigned char *)text; bytes > 0 && *at; at++, bytes--) {
        if ((*at & 0xc0) == 0x80)
            continue;
        int code = *at < 0x80 ? *at : *at <= 0xc3 ? (*at & 3) << 6 | (at[1] & 0x3f) : '?';
        float pen_x = roundf(x);
        float pen_y = roundf(y) + ink->baseline;
        stbtt_aligned_quad quad;
        stbtt_GetPackedQuad(ink->glyphs, ink->atlas_side, ink->atlas_side,
                            code < FIRST_GLYPH ? 0 : code - FIRST_GLYPH, &pen_x, &pen_y, &quad, 1);
        add_glyph(&quad);
        x += ink->cell;
    }
    glEnd();
}
