#include "viewer/overlays/profile_overlay.h"

#include "base/util.h"
#include "viewer/ui/text_box.h"

#include <math.h>

void profile_overlay_close(ProfileOverlay *overlay)
{
    glDeleteTextures(1, &overlay->texture);
}

/* A start is measured from any other pixel's, since the clock wraps round. */
static double value_of(ProfileMap map, const PixelProfile *pixel, const PixelProfile *other)
{
    return map == PROFILE_MAP_CYCLES  ? log2(pixel->cycles)
           : map == PROFILE_MAP_ORDER ? (double)(int32_t)(pixel->start - other->start)
                                      : pixel->multiprocessor;
}

static void colour_pixel(unsigned char *rgba, ProfileMap map, double value, double fraction)
{
    const double opacity = 0.85, golden_turn = 0.618034;
    const double heat[] = {3 * fraction, 3 * fraction - 1, fmax(3 * fraction - 2, 0.35 - fraction)};
    for (int channel = 0; channel < 3; channel++) {
        double level = map == PROFILE_MAP_MULTIPROCESSORS
                           ? 0.55 + 0.45 * cos(2 * PI * (value * golden_turn + channel / 3.0))
                           : heat[channel];
        rgba[channel] = (unsigned char)(255 * opacity * clamp(level, 0, 1));
    }
    rgba[3] = (unsigned char)(255 * opacity);
}

static void write_legend(ProfileOverlay *overlay, double min, double max)
{
    char *legend = overlay->legend;
    size_t size = sizeof overlay->legend;
    if (min > max)
        snprintf(legend, size, "No map: no kernel's own body writes a pixel");
    else if (overlay->made == PROFILE_MAP_CYCLES)
        snprintf(legend, size,
                 "Clock cycles until each pixel was written: from %.0f (dark) to %.0f (white)",
                 exp2(min), exp2(max));
    else if (overlay->made == PROFILE_MAP_ORDER)
        snprintf(legend, size,
                 "When each block started: from first (dark) to %.0f \u00b5s later (white)",
                 (max - min) / 1e3);
    else
        snprintf(legend, size,
                 "Which multiprocessor (SM) drew each pixel: a colour for each, from %.0f to %.0f",
                 min, max);
}

static void make_texture(ProfileOverlay *overlay)
{
    const KernelProfile *profile = &overlay->lab->profile;
    size_t count = (size_t)profile->width * (size_t)profile->height;
    const PixelProfile *first = NULL;
    double min = INFINITY, max = -INFINITY;
    for (const PixelProfile *pixel = profile->map; pixel < profile->map + count; pixel++) {
        if (pixel->cycles == 0)
            continue;
        first = first ? first : pixel;
        double value = value_of(overlay->wanted, pixel, first);
        min = value < min ? value : min;
        max = value > max ? value : max;
    }
    unsigned char(*pixels)[4] = calloc(count + 1, sizeof *pixels);
    for (size_t index = 0; pixels && first && index < count; index++) {
        double value = value_of(overlay->wanted, &profile->map[index], first);
        if (profile->map[index].cycles > 0)
            colour_pixel(pixels[index], overlay->wanted, value,
                         (value - min) / fmax(max - min, 1e-9));
    }
    glDeleteTextures(1, &overlay->texture);
    overlay->texture = gl_texture();
    if (pixels)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, profile->width, profile->height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels);
    free(pixels);
    overlay->made = overlay->wanted;
    overlay->serial = overlay->lab->serial;
    write_legend(overlay, min, max);
}

void profile_overlay_draw_map(ProfileOverlay *overlay, const Draw2d *draw, Box area)
{
    const KernelLab *lab = overlay->lab;
    if (overlay->wanted == PROFILE_MAP_NONE || !lab->is_current || !lab->profile.map)
        return;
    if (overlay->made != overlay->wanted || overlay->serial != lab->serial)
        make_texture(overlay);
    draw2d_cover(draw, overlay->texture);
    TextBox text = {.wrap = (int)fmaxf(area.width / draw->cell - 4, 1)};
    text_box_add(&text, RGBA_ACCENT, "%s", overlay->legend);
    text_box_draw(&text, draw, area, 0, 1);
}

void profile_overlay_draw_figures(const ProfileOverlay *overlay, const Draw2d *draw, Box area)
{
    const KernelLab *lab = overlay->lab;
    const ProfileSummary *summary = &lab->profile.summary;
    if (lab->serial == 0)
        return;
    TextBox box = {.wrap = (int)clamp(area.width / draw->cell - 4, 1, 72)};
    Text time = {0}, doubles = {0};
    kernel_lab_describe_time(lab, &time);
    kernel_profile_describe_doubles(&lab->profile, &doubles);
    if (time.length > 0)
        text_box_add(&box, lab->is_current ? RGBA_ACCENT : RGBA_FAINT, "%s", time.chars);
    for (const LaunchProfile *launch = summary->launches;
         launch < summary->launches + summary->launch_count; launch++) {
        Text line = {0};
        launch_profile_describe(launch, &line);
        text_box_add(&box, RGBA_TEXT, "%s: %s", launch->kernel, line.chars);
        text_free(&line);
    }
    if (doubles.length > 0)
        text_box_add(&box, RGBA_WARNING, "%s", doubles.chars);
    if (*summary->note)
        text_box_add(&box, RGBA_WARNING, "%s", summary->note);
    if (lab->profile.lines)
        text_box_add(&box, RGBA_DIM, "Tab: each line's counts and PTX  \u00b7  I: maps");
    area.y += 2.5F * draw->line; /* below the line of status */
    text_box_draw(&box, draw, area, 0, 0);
    text_free(&time);
    text_free(&doubles);
}
