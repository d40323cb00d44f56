#include "viewer/frame_cache.h"

#include "base/util.h"

#include <math.h>
#include <stdlib.h>

/* An offset in the present view, mapped by to_frame, plus shift, is the offset in the cached
 * frame's. */
typedef struct {
    const CachedFrame *frame;
    Matrix to_frame;
    Offset shift;
    double coarseness; /* the size of its pixels on the screen, and at least 1 */
    bool related;      /* it is near enough to the present view to be moved and scaled */
} Reprojection;

void frame_cache_init(FrameCache *frames)
{
    *frames = (FrameCache){0};
    for (CachedFrame *frame = frames->frames; frame < frames->frames + FRAME_COUNT; frame++) {
        frame->texture = gl_texture();
        view_init(&frame->view);
    }
}

void frame_cache_destroy(FrameCache *frames)
{
    for (CachedFrame *frame = frames->frames; frame < frames->frames + FRAME_COUNT; frame++) {
        glDeleteTextures(1, &frame->texture);
        view_destroy(&frame->view);
    }
}

void frame_cache_begin(FrameCache *frames, const Scene *scene, int stride)
{
    CachedFrame *frame = &frames->frames[FRAME_GROWING];
    int columns = divide_up(scene->width, stride);
    int rows = divide_up(scene->height, stride);
    glBindTexture(GL_TEXTURE_2D, frame->texture);
    if (columns != frame->columns || rows != frame->rows)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, columns, rows, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    *frame = (CachedFrame){frame->texture, columns,      rows,          ++frames->serial,
                           frame->view,    scene->width, scene->height, stride};
    view_copy(&frame->view, &scene->view);
}

void frame_cache_complete(FrameCache *frames)
{
    CachedFrame complete = frames->frames[FRAME_GROWING];
    CachedFrame *slot = &frames->frames[complete.stride == 1 ? FRAME_SHARP : FRAME_DRAFT];
    frames->frames[FRAME_GROWING] = *slot;
    frames->frames[FRAME_GROWING].serial = 0;
    *slot = complete;
    if (complete.stride == 1)
        frames->frames[FRAME_DRAFT].serial = 0;
}

const CachedFrame *frame_cache_newest(const FrameCache *frames)
{
    return &frames->frames[frames->frames[FRAME_DRAFT].serial ? FRAME_DRAFT : FRAME_SHARP];
}

unsigned char *cached_frame_read(const CachedFrame *frame, Error *error)
{
    unsigned char *pixels = calloc((size_t)frame->columns * (size_t)frame->rows, 4);
    if (!pixels) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    glBindTexture(GL_TEXTURE_2D, frame->texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return pixels;
}

void frame_cache_outdate(FrameCache *frames)
{
    frames->first_current = frames->serial + 1;
}

static Reprojection reproject(const FrameCache *frames, const CachedFrame *frame, const View *view,
                              Box box)
{
    const double max_octaves = 12;
    const double max_heights_apart = 50;
    const double outdated = 1e9;
    Reprojection reprojection = {frame, {{1, 0}, {0, 1}}, {0, 0}, outdated, true};
    double scale = 1;
    if (!view_equal(view, &frame->view)) {
        double octaves = view_depth(&frame->view) - view_depth(view);
        Offset shift = view_offset_of(&frame->view, &view->center);
        /* With nothing in common, a frame stays put until another comes. */
        reprojection.related = view->julia == frame->view.julia && fabs(octaves) < max_octaves &&
                               hypot(shift.x, shift.y) < max_heights_apart * fmax(exp2(octaves), 1);
        if (!reprojection.related)
            return reprojection;
        Matrix reshape = matrix_multiply(view_to_screen(&frame->view), view_to_plane(view));
        reprojection.to_frame = matrix_scale(reshape, exp2(octaves));
        /* Along the axis that is magnified most. Rounded, so that frames which only differ in their
         * rotation stay in the order of their age. */
        scale = exp2(octaves) / (float)matrix_norm(reshape);
        reprojection.shift = shift;
    }
    if (frame->serial >= frames->first_current)
        reprojection.coarseness =
            fmax(frame->stride * (double)box.height / frame->height / scale, 1);
    return reprojection;
}

static int coarsest_first(const void *first, const void *second)
{
    const Reprojection *a = first;
    const Reprojection *b = second;
    if (a->coarseness != b->coarseness)
        return compare_doubles(&b->coarseness, &a->coarseness);
    return a->frame->serial < b->frame->serial ? -1 : 1;
}

static void draw_frame(const Reprojection *reprojection, GLuint program, Box box, bool fills)
{
    const CachedFrame *frame = reprojection->frame;
    float aspect = box.width / box.height;
    float across = (float)(frame->columns * frame->stride);
    float down = (float)(frame->rows * frame->stride);
    float width = (float)frame->width;
    float height = (float)frame->height;
    glUniform2f(glGetUniformLocation(program, "to_clip"), 2 / aspect, 2);
    Matrix m = reprojection->to_frame;
    const float columns[] = {(float)m.right.x, (float)m.right.y, (float)m.up.x, (float)m.up.y};
    glUniformMatrix2fv(glGetUniformLocation(program, "to_frame"), 1, GL_FALSE, columns);
    glUniform2f(glGetUniformLocation(program, "shift"), (float)reprojection->shift.x,
                (float)reprojection->shift.y);
    glUniform4f(glGetUniformLocation(program, "to_texture"), height / across, -height / down,
                width / 2 / across, height / 2 / down);
    glUniform1f(glGetUniformLocation(program, "outside"), fills ? 1 : 0);

    /* A frame that fits pixel for pixel must not be touched by filtering. */
    bool fits = frame->stride == 1 && width == box.width && height == box.height &&
                m.right.x == 1 && m.right.y == 0 && m.up.x == 0 && reprojection->shift.x == 0 &&
                reprojection->shift.y == 0;
    glBindTexture(GL_TEXTURE_2D, frame->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, fits ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, fits ? GL_NEAREST : GL_LINEAR);
    glRectf(-aspect / 2, -0.5F, aspect / 2, 0.5F);
}

void frame_cache_draw(const FrameCache *frames, GLuint program, const View *view, Box box,
                      int window_height)
{
    Reprojection reprojections[FRAME_COUNT];
    size_t count = 0;
    for (const CachedFrame *frame = frames->frames; frame < frames->frames + FRAME_COUNT; frame++) {
        if (frame->serial > 0)
            reprojections[count++] = reproject(frames, frame, view, box);
    }
    qsort(reprojections, count, sizeof *reprojections, coarsest_first);

    /* The newest complete frame lies under the rest, with its edges stretched to fill the box. */
    const CachedFrame *base = frame_cache_newest(frames);
    glViewport((GLint)box.x, window_height - (GLint)(box.y + box.height), (GLsizei)box.width,
               (GLsizei)box.height);
    glUseProgram(program);
    for (size_t index = 0; index < count; index++) {
        if (reprojections[index].frame == base)
            draw_frame(&reprojections[index], program, box, true);
    }
    for (size_t index = 0; index < count; index++) {
        const Reprojection *reprojection = &reprojections[index];
        bool superseded =
            reprojection->frame->serial < base->serial &&
            (!reprojection->related || reprojection->frame->serial < frames->first_current);
        if (!superseded && (reprojection->frame != base || index > 0))
            draw_frame(reprojection, program, box, false);
    }
}
