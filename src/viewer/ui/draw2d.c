#include "viewer/ui/draw2d.h"

#include "base/assets.h"

#include <math.h>
#include <stdlib.h>

enum {
    FONT_PIXELS = 18,  /* at scale 1 */
    DISC_SIDE = 16,    /* in the atlas's bottom left corner; its middle is the solid colour */
    ATLAS_GLYPHS = 14, /* to a side */
};

bool draw2d_init(Draw2d *draw, Error *error)
{
    *draw = (Draw2d){.program = gl_program("draw2d", error), .atlas = gl_texture()};
    return draw->program != 0;
}

void draw2d_destroy(Draw2d *draw)
{
    glDeleteProgram(draw->program);
    glDeleteTextures(1, &draw->atlas);
}

static void bake_disc(unsigned char *corner, int side)
{
    const double radius = DISC_SIDE / 2.0;
    for (int y = 0; y < DISC_SIDE; y++) {
        for (int x = 0; x < DISC_SIDE; x++) {
            double inside = (radius - hypot(x + 0.5 - radius, y + 0.5 - radius)) / 2;
            corner[y * side + x] = (unsigned char)(255 * fmin(fmax(inside, 0), 1));
        }
    }
}

static void bake_atlas(Draw2d *draw, int pixels)
{
    int side = ATLAS_GLYPHS * pixels + DISC_SIDE;
    unsigned char *atlas = calloc((size_t)side, (size_t)side);
    stbtt_pack_context packing;
    if (!atlas || !stbtt_PackBegin(&packing, atlas, side, side - DISC_SIDE - 1, 0, 1, NULL)) {
        free(atlas);
        return;
    }
    stbtt_PackFontRange(&packing, asset_find("fonts/JetBrainsMono-Medium.ttf")->data, 0,
                        (float)pixels, FIRST_GLYPH, GLYPH_COUNT, draw->glyphs);
    stbtt_PackEnd(&packing);
    bake_disc(atlas + (size_t)(side - DISC_SIDE) * (size_t)side, side);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA8, side, side, 0, GL_ALPHA, GL_UNSIGNED_BYTE, atlas);
    free(atlas);
    draw->font_pixels = pixels;
    draw->atlas_side = side;
    draw->cell = roundf(draw->glyphs[0].xadvance);
    draw->line = roundf((float)pixels * 1.08F);
    draw->baseline = roundf((float)pixels * 0.8F);
}

void draw2d_begin(Draw2d *draw, int window_width, int window_height, double scale)
{
    int pixels = (int)lround(FONT_PIXELS * scale);
    glBindTexture(GL_TEXTURE_2D, draw->atlas);
    if (pixels != draw->font_pixels)
        bake_atlas(draw, pixels);
    draw->width = (float)window_width;
    draw->height = (float)window_height;
    glViewport(0, 0, window_width, window_height);
    glUseProgram(draw->program);
    glUniform2f(glGetUniformLocation(draw->program, "window"), draw->width, draw->height);
}

static void begin_quads(Rgba colour)
{
    glColor4ub((GLubyte)(colour >> 24), (GLubyte)(colour >> 16), (GLubyte)(colour >> 8),
               (GLubyte)colour);
    glBegin(GL_QUADS);
}

/* (u, v) runs from 0 to 1 over the disc. */
static void disc_vertex(const Draw2d *draw, float x, float y, float u, float v)
{
    float extent = (float)DISC_SIDE / (float)draw->atlas_side;
    glTexCoord2f(u * extent, 1 - v * extent);
    glVertex2f(x, y);
}

/* The disc is cut in four, and its middle lines stretched between the quarters. */
static void rounded_box(const Draw2d *draw, Box box, float radius, Rgba colour)
{
    const float xs[] = {box.x, box.x + radius, box.x + box.width - radius, box.x + box.width};
    const float ys[] = {box.y, box.y + radius, box.y + box.height - radius, box.y + box.height};
    const float parts[] = {0, 0.5F, 0.5F, 1};
    begin_quads(colour);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            for (int corner = 0; corner < 4; corner++) {
                int across = column + (corner == 1 || corner == 2);
                int down = row + corner / 2;
                disc_vertex(draw, xs[across], ys[down], parts[across], parts[down]);
            }
        }
    }
    glEnd();
}

void draw2d_box(const Draw2d *draw, Box box, Rgba colour)
{
    rounded_box(draw, box, 0, colour);
}

void draw2d_panel(const Draw2d *draw, Box box, Rgba colour)
{
    rounded_box(draw, box, draw->cell, colour);
}

void draw2d_disc(const Draw2d *draw, float x, float y, float radius, Rgba colour)
{
    rounded_box(draw, (Box){x - radius, y - radius, 2 * radius, 2 * radius}, radius, colour);
}

void draw2d_cover(const Draw2d *draw, GLuint texture)
{
    glUseProgram(0);
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture);
    begin_quads(0xffffffff);
    for (int corner = 0; corner < 4; corner++) {
        int across = corner == 1 || corner == 2, down = corner / 2;
        glTexCoord2i(across, down);
        glVertex2i(2 * across - 1, 1 - 2 * down);
    }
    glEnd();
    glDisable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, draw->atlas);
    glUseProgram(draw->program);
}

void draw2d_frame(const Draw2d *draw, Box box)
{
    for (int ring = 2; ring > 0; ring--) {
        float out = (float)ring;
        Box outer = {box.x - out, box.y - out, box.width + 2 * out, box.height + 2 * out};
        Rgba colour = ring == 1 ? RGBA_TEXT : RGBA_SHADOW;
        draw2d_box(draw, (Box){outer.x, outer.y, outer.width, 1}, colour);
        draw2d_box(draw, (Box){outer.x, outer.y + outer.height - 1, outer.width, 1}, colour);
        draw2d_box(draw, (Box){outer.x, outer.y, 1, outer.height}, colour);
        draw2d_box(draw, (Box){outer.x + outer.width - 1, outer.y, 1, outer.height}, colour);
    }
}

/* Two strips that fade from the line's middle, which smooths its edges. */
void draw2d_line(const Draw2d *draw, float x0, float y0, float x1, float y1, float thickness,
                 Rgba colour)
{
    const float edge = 0.12F; /* where the disc begins to fade */
    float reach = thickness / fmaxf(hypotf(x1 - x0, y1 - y0), 1e-3F);
    begin_quads(colour);
    for (int side = -1; side <= 1; side += 2) {
        float dx = (float)side * (y1 - y0) * reach;
        float dy = (float)side * (x0 - x1) * reach;
        disc_vertex(draw, x0, y0, 0.5F, 1 - 1.5F * edge);
        disc_vertex(draw, x1, y1, 0.5F, 1 - 1.5F * edge);
        disc_vertex(draw, x1 + dx, y1 + dy, 0.5F, 1.05F);
        disc_vertex(draw, x0 + dx, y0 + dy, 0.5F, 1.05F);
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

void draw2d_text(const Draw2d *draw, float x, float y, const char *text, int bytes, Rgba colour)
{
    begin_quads(colour);
    for (const unsigned char *at = (const unsigned char *)text; bytes > 0 && *at; at++, bytes--) {
        if ((*at & 0xc0) == 0x80)
            continue;
        int code = *at < 0x80 ? *at : *at <= 0xc3 ? (*at & 3) << 6 | (at[1] & 0x3f) : '?';
        float pen_x = roundf(x);
        float pen_y = roundf(y) + draw->baseline;
        stbtt_aligned_quad quad;
        stbtt_GetPackedQuad(draw->glyphs, draw->atlas_side, draw->atlas_side,
                            code < FIRST_GLYPH ? 0 : code - FIRST_GLYPH, &pen_x, &pen_y, &quad, 1);
        add_glyph(&quad);
        x += draw->cell;
    }
    glEnd();
}
